package apply

import (
	"reflect"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/internal/tenancy"
)

// CacheOptions limits the cache to what the manager reads. Of tenancy.Kinds it holds only the objects with
// hostfence's name or label. It holds no managed fields except hostfence's own on namespaces.
// Of somebody else's object with that label, which may be large, it holds only the name.
func CacheOptions(resync time.Duration) cache.Options {
	labelled, err := labels.Parse(tenancy.OwnerLabel)
	utilruntime.Must(err)
	selectors := map[client.Object]cache.ByObject{}
	for _, kind := range tenancy.Kinds() {
		selector := cache.ByObject{Label: labelled}
		if len(kind.Names()) == 1 {
			selector = cache.ByObject{Field: fields.OneTermEqualSelector("metadata.name", kind.OnlyName)}
		}
		selectors[clone(kind.Empty)] = selector
	}
	parts := &commonParts{}
	return cache.Options{SyncPeriod: &resync, ByObject: selectors, DefaultTransform: func(item any) (any, error) {
		trim(item)
		parts.deduplicateAll(item)
		return item, nil
	}}
}

func trim(item any) {
	switch o := item.(type) {
	case *corev1.Namespace:
		o.ManagedFields = slices.Clone(slices.DeleteFunc(o.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool {
			return !appliedByUs(entry) && !createdByUs(entry)
		}))
	case *metav1.PartialObjectMetadata:
		o.ManagedFields, o.Annotations = nil, nil
	case client.Object:
		o.SetManagedFields(nil)
		if kind := tenancy.KindOf(o); kind != nil {
			trimGiven(kind, o)
		}
	}
}

// trimGiven drops what Sync does not read from an object of one of tenancy.Kinds. Sync writes only differences, so that stays stored.
func trimGiven(kind *tenancy.Kind, o client.Object) {
	managed := kind.Manages(o)
	if !managed || !kind.Guard {
		o.SetAnnotations(nil)
	}
	// Sync may take over an object that has a guard's name and lacks the label.
	if managed || slices.Contains(kind.Names(), o.GetName()) {
		return
	}
	namespace, name, version := o.GetNamespace(), o.GetName(), o.GetResourceVersion()
	reflect.ValueOf(o).Elem().SetZero()
	o.SetNamespace(namespace)
	o.SetName(name)
	o.SetResourceVersion(version)
}
