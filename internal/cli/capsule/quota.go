package capsule

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hostfence/hostfence/api/v1beta1"
)

// A budget is one of a tenant's ResourceQuotas.
type budget struct {
	field string
	corev1.ResourceQuotaSpec
}

func (b budget) isUnscoped() bool { return len(b.Scopes) == 0 && b.ScopeSelector == nil }

// convertQuota merges the budgets that have the same scopes, since a Quota has only one set. It prefers those with none.
func (c *converter) convertQuota() {
	spec := v1beta1.QuotaSpec{LimitRange: c.limitRange()}
	if all := c.budgets(); len(all) > 0 {
		kept := all[max(0, slices.IndexFunc(all, budget.isUnscoped))]
		spec.ResourceQuota = corev1.ResourceQuotaSpec{Scopes: kept.Scopes, ScopeSelector: kept.ScopeSelector}
		for _, b := range all {
			if slices.Equal(b.Scopes, kept.Scopes) && equality.Semantic.DeepEqual(b.ScopeSelector, kept.ScopeSelector) {
				spec.ResourceQuota.Hard = lower(spec.ResourceQuota.Hard, b.Hard)
			} else {
				c.note(Looser, b.field, "left out, since a Quota has one set of scopes, here those of %s. Keep it as a ResourceQuota in each namespace.", kept.field)
			}
		}
	} else if spec.LimitRange == nil {
		return
	}
	c.Quota = &v1beta1.Quota{ObjectMeta: metav1.ObjectMeta{Name: c.Tenant.Name}, Spec: spec}
	c.Quota.SetGroupVersionKind(v1beta1.GroupVersion.WithKind("Quota"))
	c.to.Quota = c.Quota.Name
}

func (c *converter) budgets() (all []budget) {
	s := c.from.Spec
	for i, item := range s.ResourceQuotas.Items {
		all = append(all, budget{indexed("spec.resourceQuotas.items", i), item})
	}
	if scope := s.ResourceQuotas.Scope; scope != "" && scope != "Tenant" && len(all) > 0 {
		c.note(Stricter, "spec.resourceQuotas.scope", "what each namespace could use is now the limit of all together. Raise the Quota before you apply it.")
	}
	for i, r := range s.Rules {
		for j, q := range r.Quota {
			if field := indexed(indexed("spec.rules", i)+".quota", j); selects(r.NamespaceSelector) {
				c.note(Looser, field, "left out, since a Quota counts all of a tenant's namespaces. Give those that match namespaceSelector a Tenant of their own.")
			} else {
				all = append(all, budget{field, q.ResourceQuotaSpec})
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(c.from.Annotations)) {
		// The key ends in <plural>.<group>_<version>.
		if counted, found := strings.CutPrefix(key, countPrefix); found {
			field := "metadata.annotations[" + key + "]"
			name, _, _ := strings.Cut(counted, "_")
			if limit, err := resource.ParseQuantity(c.from.Annotations[key]); err == nil {
				all = append(all, budget{field, corev1.ResourceQuotaSpec{Hard: corev1.ResourceList{corev1.ResourceName("count/" + name): limit}}})
			} else {
				c.note(Looser, field, "%q is left out, since it is no number. Add the limit to the Quota.", c.from.Annotations[key])
			}
		}
	}
	return slices.DeleteFunc(all, func(b budget) bool { return len(b.Hard) == 0 })
}

// limitRange merges the limits of each type, since a LimitRange has each once. It is nil if there are none.
func (c *converter) limitRange() *corev1.LimitRangeSpec {
	var limits []corev1.LimitRangeItem
	for i, item := range c.from.Spec.LimitRanges.Items {
		for j, next := range item.Limits {
			at := slices.IndexFunc(limits, func(l corev1.LimitRangeItem) bool { return l.Type == next.Type })
			if at < 0 {
				limits = append(limits, next)
				continue
			}
			l := &limits[at]
			l.Min, l.Max, l.MaxLimitRequestRatio = higher(l.Min, next.Min), lower(l.Max, next.Max), lower(l.MaxLimitRequestRatio, next.MaxLimitRequestRatio)
			l.Default = within(lower(l.Default, next.Default), l.Min, l.Max)
			l.DefaultRequest = within(lower(l.DefaultRequest, next.DefaultRequest), l.Min, lower(l.Max, l.Default))
			c.note(Changed, indexed(indexed("spec.limitRanges.items", i)+".limits", j), "merged with the earlier limits of type %q, keeping the tighter bounds and the lower defaults within them.", next.Type)
		}
	}
	if len(limits) == 0 {
		return nil
	}
	return &corev1.LimitRangeSpec{Limits: limits}
}

func lower(a, b corev1.ResourceList) corev1.ResourceList { return merged(a, b, -1) }

func higher(a, b corev1.ResourceList) corev1.ResourceList { return merged(a, b, 1) }

// merged has the resources of both lists. Where both have one, b wins if it compares to a as sign says.
func merged(a, b corev1.ResourceList, sign int) corev1.ResourceList {
	result := corev1.ResourceList{}
	maps.Copy(result, a)
	for name, amount := range b {
		if other, both := a[name]; !both || amount.Cmp(other) == sign {
			result[name] = amount
		}
	}
	return result
}

func within(amounts, low, high corev1.ResourceList) corev1.ResourceList {
	bounded := lower(higher(amounts, low), high)
	for name := range amounts {
		amounts[name] = bounded[name]
	}
	return amounts
}
