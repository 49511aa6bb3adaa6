package quota

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// A Quantity's own arithmetic works in place, on memory that its copies may share. These functions return new values.

func plus(a, b resource.Quantity) resource.Quantity {
	a = a.DeepCopy()
	a.Add(b)
	return a
}

func minus(a, b resource.Quantity) resource.Quantity {
	a = a.DeepCopy()
	a.Sub(b)
	return a
}

func exceeds(a, b resource.Quantity) bool { return a.Cmp(b) > 0 }

func larger(a, b resource.Quantity) resource.Quantity {
	if exceeds(b, a) {
		return b
	}
	return a
}

func smaller(a, b resource.Quantity) resource.Quantity {
	if exceeds(a, b) {
		return b
	}
	return a
}

// part is about one nth of amount, and never more than all of it. Only CPU comes in fractions.
func part(name corev1.ResourceName, amount resource.Quantity, n int) resource.Quantity {
	if n == 1 {
		return amount
	}
	nth := resource.NewQuantity(max(0, amount.Value()/int64(n)), amount.Format)
	if name == corev1.ResourceCPU || name == corev1.ResourceRequestsCPU || name == corev1.ResourceLimitsCPU {
		nth = resource.NewMilliQuantity(max(0, amount.MilliValue()/int64(n)), amount.Format)
	}
	return smaller(*nth, amount)
}

// sum returns a new list.
func sum(a, b corev1.ResourceList) corev1.ResourceList {
	total := overlay(a)
	for name, amount := range b {
		total[name] = plus(total[name], amount)
	}
	return total
}

// Above returns by how much a exceeds b, for the resources in which it does.
func Above(a, b corev1.ResourceList) corev1.ResourceList {
	more := corev1.ResourceList{}
	for name, amount := range a {
		if exceeds(amount, b[name]) {
			more[name] = minus(amount, b[name])
		}
	}
	return more
}

func names(list corev1.ResourceList) []corev1.ResourceName { return slices.Sorted(maps.Keys(list)) }

// format writes "pods=5,requests.cpu=500m". config/policy/quota-share.yaml reads that too.
func format(list corev1.ResourceList) string {
	var entries []string
	for _, name := range names(list) {
		entries = append(entries, string(name)+"="+new(list[name]).String())
	}
	return strings.Join(entries, ",")
}

// parse leaves out what it cannot read, which then counts as zero.
func parse(text string) corev1.ResourceList {
	list := corev1.ResourceList{}
	for entry := range strings.SplitSeq(text, ",") {
		name, value, _ := strings.Cut(entry, "=")
		if amount, err := resource.ParseQuantity(value); err == nil && amount.Sign() >= 0 {
			list[corev1.ResourceName(name)] = amount
		}
	}
	return list
}
