package watch

import (
	"sync/atomic"

	"k8s.io/client-go/tools/cache"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/internal/hostclaim"
	"github.com/hostfence/hostfence/internal/inventory"
	"github.com/hostfence/hostfence/internal/ownership"
)

// recordStore writes HostClaims into the inventory in the order of their versions,
// which an informer's queue would not keep.
type recordStore struct {
	inventory *inventory.Inventory
	synced    atomic.Bool
}

var _ cache.TransformingStore = (*recordStore)(nil)

func (*recordStore) Transformer() cache.TransformFunc {
	return func(item any) (any, error) {
		c := item.(*v1alpha1.HostClaim)
		c.ManagedFields, c.Labels, c.Annotations = nil, nil, nil
		return c, nil
	}
}

func (s *recordStore) Add(item any) error { return s.Update(item) }

func (s *recordStore) Update(item any) error {
	if r := hostclaim.Record(item.(*v1alpha1.HostClaim)); r != nil {
		s.inventory.SetRecord(r.Host.Name, r, r.Version)
	}
	return nil
}

func (s *recordStore) Delete(item any) error {
	if r := hostclaim.Record(item.(*v1alpha1.HostClaim)); r != nil {
		s.inventory.SetRecord(r.Host.Name, nil, r.Version)
	}
	return nil
}

func (s *recordStore) Replace(items []any, version string) error {
	all := make([]*ownership.Record, 0, len(items))
	for _, item := range items {
		if r := hostclaim.Record(item.(*v1alpha1.HostClaim)); r != nil {
			all = append(all, r)
		}
	}
	s.inventory.ReplaceRecords(all, version)
	s.synced.Store(true)
	return nil
}

func (*recordStore) Resync() error { return nil }

func (s *recordStore) hasSynced() bool { return s.synced.Load() }
