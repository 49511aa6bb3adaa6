package quota

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// Growth returns what the ResourceQuota will book when an object's Usage changes from before to next, and what it may book on top of that.
func Growth(q *corev1.ResourceQuota, next, before Usage) (amounts, extra corev1.ResourceList) {
	if !next.within(&q.Spec) {
		return nil, nil
	}
	if !before.within(&q.Spec) {
		before = Usage{}
	}
	amounts = Above(next.amounts, before.amounts)
	if next.perhaps != nil {
		extra = Above(next.perhaps(before, q.Spec.Hard), amounts)
	}
	unlimited := func(name corev1.ResourceName, _ resource.Quantity) bool {
		_, limited := q.Spec.Hard[name]
		return !limited
	}
	maps.DeleteFunc(amounts, unlimited)
	maps.DeleteFunc(extra, unlimited)
	return amounts, extra
}

func (u Usage) within(spec *corev1.ResourceQuotaSpec) bool {
	var terms []corev1.ScopedResourceSelectorRequirement
	for _, scope := range spec.Scopes {
		terms = append(terms, corev1.ScopedResourceSelectorRequirement{ScopeName: scope, Operator: corev1.ScopeSelectorOpExists})
	}
	if spec.ScopeSelector != nil {
		terms = append(terms, spec.ScopeSelector.MatchExpressions...)
	}
	return !slices.ContainsFunc(terms, func(term corev1.ScopedResourceSelectorRequirement) bool { return !u.meets(term) })
}

// meets holds if any one of the object's values does, as for a claim that is changing from one VolumeAttributesClass to another.
func (u Usage) meets(term corev1.ScopedResourceSelectorRequirement) bool {
	values, applies := u.scopes[term.ScopeName]
	listed := func(value string) bool { return slices.Contains(term.Values, value) }
	switch term.Operator {
	case corev1.ScopeSelectorOpIn:
		return slices.ContainsFunc(values, listed)
	case corev1.ScopeSelectorOpNotIn:
		return applies && (len(values) == 0 || slices.ContainsFunc(values, func(value string) bool { return !listed(value) }))
	case corev1.ScopeSelectorOpDoesNotExist:
		return applies && len(values) == 0
	default:
		return len(values) > 0
	}
}
