package watch

import (
	"sync/atomic"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"

	"github.com/hostfence/hostfence/internal/claims"
	"github.com/hostfence/hostfence/internal/inventory"
)

// objectStore lets a reflector write straight into the inventory, so that no
// informer keeps a second, full copy of every object.
type objectStore struct {
	kind      claims.Kind
	extractor claims.Extractor
	inventory *inventory.Inventory
	synced    atomic.Bool
}

var _ cache.TransformingStore = (*objectStore)(nil)

// reduced is what the reflector holds of an object while the first list streams in.
type reduced struct{ object *claims.Object }

// GetObjectMeta gives the reflector its key.
func (r reduced) GetObjectMeta() metav1.Object {
	return &metav1.ObjectMeta{Namespace: r.object.Namespace, Name: r.object.Name}
}

func (s *objectStore) reduce(item any) *claims.Object {
	if r, done := item.(reduced); done {
		return r.object
	}
	return s.extractor.Extract(s.kind, item.(claims.Resource))
}

func (s *objectStore) Transformer() cache.TransformFunc {
	return func(item any) (any, error) { return reduced{s.reduce(item)}, nil }
}

func (s *objectStore) Add(item any) error { return s.Update(item) }

func (s *objectStore) Update(item any) error {
	s.inventory.SetObject(s.reduce(item))
	return nil
}

func (s *objectStore) Delete(item any) error {
	s.inventory.DeleteObject(s.reduce(item).Ref)
	return nil
}

func (s *objectStore) Replace(items []any, _ string) error {
	all := make([]*claims.Object, len(items))
	for i, item := range items {
		all[i] = s.reduce(item)
	}
	s.inventory.ReplaceKind(s.kind.Kind, all)
	s.synced.Store(true)
	return nil
}

func (s *objectStore) Resync() error { return nil }

func (s *objectStore) hasSynced() bool { return s.synced.Load() }
