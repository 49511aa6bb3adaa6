package watch

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/cache"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/inventory"
	"github.com/hostfence/hostfence/internal/ownership"
	"github.com/hostfence/hostfence/internal/ownership/hostclaim"
)

// store lets a reflector write straight into the inventory or the settings. An informer
// would keep a second, full copy of every object. None of its methods fails.
type store[T comparable] struct {
	// reduce returns what is kept of an object, or zero if it is not worth keeping.
	reduce func(claims.Resource) T
	set    func(T)
	// remove is also called for an update after which nothing is kept.
	remove  func(*reduced[T])
	replace func(all []T, version string)
	// created, if set, is called for each object that is kept and was not in a list.
	created func(T)
}

// reduced is what a reflector holds of an object until its list is complete.
type reduced[T comparable] struct {
	metav1.TypeMeta
	namespace, name string
	kept            T
}

// GetObjectMeta gives the reflector its key.
func (r *reduced[T]) GetObjectMeta() metav1.Object {
	return &metav1.ObjectMeta{Namespace: r.namespace, Name: r.name}
}

// DeepCopyObject need not copy, since nothing changes it.
func (r *reduced[T]) DeepCopyObject() runtime.Object { return r }

func (r *reduced[T]) isKept() bool { return r.kept != *new(T) }

func (s *store[T]) reduced(item any) *reduced[T] {
	if r, done := item.(*reduced[T]); done {
		return r
	}
	o := item.(claims.Resource)
	return &reduced[T]{namespace: o.GetNamespace(), name: o.GetName(), kept: s.reduce(o)}
}

func (s *store[T]) Transformer() cache.TransformFunc {
	return func(item any) (any, error) { return s.reduced(item), nil }
}

func (s *store[T]) Add(item any) error {
	r := s.reduced(item)
	if r.isKept() && s.created != nil {
		s.created(r.kept)
	}
	return s.Update(r)
}

func (s *store[T]) Update(item any) error {
	if r := s.reduced(item); r.isKept() {
		s.set(r.kept)
	} else {
		s.remove(r)
	}
	return nil
}

func (s *store[T]) Delete(item any) error {
	s.remove(s.reduced(item))
	return nil
}

func (s *store[T]) Replace(items []any, version string) error {
	var all []T
	for _, item := range items {
		if r := s.reduced(item); r.isKept() {
			all = append(all, r.kept)
		}
	}
	s.replace(all, version)
	return nil
}

func (*store[T]) Resync() error { return nil }

// objectStore keeps the claims of one kind's objects in the inventory, and tells the pacer of each new one.
func objectStore(kind claims.Kind, settings *liveSettings, into *inventory.Inventory, pacer *Pacer) *store[*claims.Object] {
	return &store[*claims.Object]{
		reduce: func(resource claims.Resource) *claims.Object {
			extractor, kind := settings.Settings().Extractor, kind
			// The platform may have changed its kind's fields.
			if current, found := extractor.Find(nil, kind.GroupKind); found {
				kind = current
			}
			o := extractor.Extract(kind, resource)
			if !kind.Keeps(o) {
				return nil
			}
			o.Intern()
			return o
		},
		set: into.SetObject,
		remove: func(r *reduced[*claims.Object]) {
			if ref := (claims.Ref{Group: kind.Group, Kind: kind.Kind, Namespace: r.namespace, Name: r.name}); into.Object(ref) != nil {
				into.DeleteObject(ref)
			}
		},
		replace: func(all []*claims.Object, _ string) { into.ReplaceKind(kind.GroupKind, all) },
		created: func(o *claims.Object) {
			tenant, _ := into.TenantOf(o.Namespace)
			pacer.routeCreated(tenant)
		},
	}
}

// recordStore writes HostClaims into the inventory in the order of their versions, which
// an informer's queue would not keep. It leaves out a HostClaim that is for no host.
func recordStore(into *inventory.Inventory) *store[*ownership.Record] {
	return &store[*ownership.Record]{
		reduce: func(o claims.Resource) *ownership.Record { return hostclaim.Record(o.(*v1alpha1.HostClaim)) },
		set:    func(r *ownership.Record) { into.SetRecord(r.Host.Name, r, r.Version) },
		remove: func(r *reduced[*ownership.Record]) {
			if r.isKept() {
				into.SetRecord(r.kept.Host.Name, nil, r.kept.Version)
			}
		},
		replace: into.ReplaceRecords,
	}
}

// smallStore keeps whole objects, for a kind that has few. After each change it passes all of them to changed.
func smallStore[T interface {
	comparable
	claims.Resource
}](changed func([]T)) *store[T] {
	var objects []T
	without := func(namespace, name string) []T {
		return slices.DeleteFunc(slices.Clone(objects), func(o T) bool { return o.GetNamespace() == namespace && o.GetName() == name })
	}
	replace := func(all []T, _ string) {
		objects = all
		changed(all)
	}
	return &store[T]{
		reduce:  func(o claims.Resource) T { return o.(T) },
		set:     func(o T) { replace(append(without(o.GetNamespace(), o.GetName()), o), "") },
		remove:  func(r *reduced[T]) { replace(without(r.namespace, r.name), "") },
		replace: replace,
	}
}
