// Package quota divides one budget among a tenant's namespaces.
//
// Kubernetes does the counting. Each namespace has a ResourceQuota with the tenant's full limits, and on it
// a share: what the namespace may use. The shares add up to at most the budget, so growth
// within them cannot overshoot. Take moves budget to a namespace that is about to need more, and
// Balance follows a change of the budget or of the namespaces. Package ledger stores what they decide.
package quota

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/hostfence/hostfence/api/v1beta1"
)

// ObjectName is the name of the ResourceQuota and of the LimitRange in each namespace.
const ObjectName = "hostfence-quota"

// InterimName is that of a ResourceQuota which admits nothing, and exists only while the namespace's own is replaced.
const InterimName = ObjectName + "-interim"

// InheritedLabel marks a ResourceQuota or LimitRange that a namespace brought along to a Tenant whose Quota is missing.
const InheritedLabel = "hostfence.dev/inherited"

// ResourceQuota returns the spec for each namespace, as the API server will store it. It is nil if q is nil or sets no limit.
func ResourceQuota(q *v1beta1.Quota) *corev1.ResourceQuotaSpec {
	if q == nil || len(q.Spec.ResourceQuota.Hard) == 0 {
		return nil
	}
	spec := q.Spec.ResourceQuota.DeepCopy()
	roundUp(spec.Hard)
	return spec
}

// Counted reports whether Kubernetes has counted a ResourceQuota. Until then it enforces nothing.
func Counted(q *corev1.ResourceQuota) bool { return len(q.Status.Hard) > 0 }

// LimitRange returns the spec for each namespace, as the API server will store it. It is nil if q is nil or has none.
func LimitRange(q *v1beta1.Quota) *corev1.LimitRangeSpec {
	if q == nil || q.Spec.LimitRange == nil || len(q.Spec.LimitRange.Limits) == 0 {
		return nil
	}
	spec := q.Spec.LimitRange.DeepCopy()
	for i := range spec.Limits {
		l := &spec.Limits[i]
		roundUp(l.Max, l.Min, l.Default, l.DefaultRequest, l.MaxLimitRequestRatio)
		if l.Type == corev1.LimitTypeContainer {
			l.Default = overlay(l.Max, l.Default)
			l.DefaultRequest = overlay(l.Min, l.Default, l.DefaultRequest)
		}
	}
	return spec
}

func roundUp(lists ...corev1.ResourceList) {
	for _, list := range lists {
		for name, amount := range list {
			amount.RoundUp(resource.Milli)
			list[name] = amount
		}
	}
}

// overlay returns a new list, in which the later ones win.
func overlay(lists ...corev1.ResourceList) corev1.ResourceList {
	all := corev1.ResourceList{}
	for _, list := range lists {
		maps.Copy(all, list)
	}
	return all
}

// NotFound says what follows from naming a Quota that does not exist.
func NotFound(name string) string {
	return fmt.Sprintf("There is no Quota %.253q. Until it is created, any earlier limits stay and no new namespace is opened to members.", name)
}

// Last rebuilds a missing Quota from a tenant's ResourceQuotas and LimitRanges. They differ only if the Quota
// went while an edit was spreading. That goes in the order of the namespaces' names, so the first one counts.
// An inherited one is no limit of the tenant's other namespaces.
func Last(quotas []corev1.ResourceQuota, limits []corev1.LimitRange) *v1beta1.Quota {
	last := &v1beta1.Quota{}
	quotas = slices.DeleteFunc(slices.Clone(quotas), func(q corev1.ResourceQuota) bool { return q.Name != ObjectName || q.Labels[InheritedLabel] != "" })
	limits = slices.DeleteFunc(slices.Clone(limits), func(l corev1.LimitRange) bool { return l.Labels[InheritedLabel] != "" })
	if len(quotas) > 0 {
		last.Spec.ResourceQuota = slices.MinFunc(quotas, func(a, b corev1.ResourceQuota) int { return cmp.Compare(a.Namespace, b.Namespace) }).Spec
	}
	if len(limits) > 0 {
		last.Spec.LimitRange = new(slices.MinFunc(limits, func(a, b corev1.LimitRange) int { return cmp.Compare(a.Namespace, b.Namespace) }).Spec)
	}
	return last
}

// Pending returns the namespaces in which q is not in force, given the tenant's ResourceQuotas and LimitRanges.
// Those that are lacking have no LimitRange, or no ResourceQuota that is counted. The outdated ones enforce other
// limits. A namespace that is being deleted gets no new object, and so lacks none.
func Pending(q *v1beta1.Quota, namespaces map[string]*corev1.Namespace, quotas []corev1.ResourceQuota, limits []corev1.LimitRange) (lacking, outdated sets.Set[string]) {
	lacking, outdated = sets.New[string](), sets.New[string]()
	// compare takes, for each namespace that has the object, whether it is up to date.
	compare := func(upToDate map[string]bool) {
		for name, ns := range namespaces {
			if current, has := upToDate[name]; has && !current {
				outdated.Insert(name)
			} else if !has && ns.DeletionTimestamp == nil {
				lacking.Insert(name)
			}
		}
	}
	if spec := ResourceQuota(q); spec != nil {
		upToDate := map[string]bool{}
		for i := range quotas {
			if stored := &quotas[i]; stored.Name == InterimName {
				outdated.Insert(stored.Namespace)
			} else if stored.Name == ObjectName && Counted(stored) {
				upToDate[stored.Namespace] = equality.Semantic.DeepEqual(stored.Spec, *spec) && equality.Semantic.DeepEqual(stored.Status.Hard, spec.Hard)
			}
		}
		compare(upToDate)
	}
	if spec := LimitRange(q); spec != nil {
		upToDate := map[string]bool{}
		for i := range limits {
			upToDate[limits[i].Namespace] = equality.Semantic.DeepEqual(limits[i].Spec, *spec)
		}
		compare(upToDate)
	}
	return lacking, outdated
}
