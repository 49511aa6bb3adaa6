package quota

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// ShareAnnotation on a ResourceQuota holds its namespace's share of the budget. config/policy/quota-share.yaml holds it to that.
//
// The share is not the ResourceQuota's hard. After each change of that, Kubernetes counts the use again,
// forgets the objects that are booked and not yet stored, and so admits as many more.
const ShareAnnotation = "hostfence.dev/lease"

// ShareCovers reports whether the ResourceQuota's share is all of these limits.
func ShareCovers(q *corev1.ResourceQuota, hard corev1.ResourceList) bool {
	return len(Above(hard, parse(q.Annotations[ShareAnnotation]))) == 0
}

// Budget is a tenant's ResourceQuotas at one moment.
type Budget struct {
	// hard has the lowest limits, since the ResourceQuotas differ while an edit spreads.
	hard       corev1.ResourceList
	namespaces []namespace
	// interim is the use that only interim ResourceQuotas show. They have no scopes, so it may be too high, and never too low.
	interim corev1.ResourceList
}

// namespace has the figures of one ResourceQuota.
type namespace struct {
	name        string
	used, share corev1.ResourceList
}

// held is what no other namespace can count on: use can be above the share, as in a namespace that was just adopted.
func (ns namespace) held(name corev1.ResourceName) resource.Quantity {
	return larger(ns.used[name], ns.share[name])
}

// Read makes a Budget of one tenant's ResourceQuotas.
func Read(quotas []corev1.ResourceQuota) Budget {
	b := Budget{hard: corev1.ResourceList{}, interim: interimUse(quotas)}
	for i := range quotas {
		q := &quotas[i]
		if q.Name != ObjectName {
			continue
		}
		for name, limit := range q.Spec.Hard {
			if lowest, known := b.hard[name]; !known || exceeds(lowest, limit) {
				b.hard[name] = limit
			}
		}
		b.namespaces = append(b.namespaces, namespace{name: q.Namespace, used: q.Status.Used, share: parse(q.Annotations[ShareAnnotation])})
	}
	slices.SortFunc(b.namespaces, func(x, y namespace) int { return cmp.Compare(x.name, y.name) })
	return b
}

// Status returns the limits, and for each the sum over the namespaces.
func (b Budget) Status(hard corev1.ResourceList) *corev1.ResourceQuotaStatus {
	status := &corev1.ResourceQuotaStatus{Hard: hard, Used: corev1.ResourceList{}}
	for name := range hard {
		status.Used[name] = b.used(name)
	}
	return status
}

// Left is what remains of each limit. It is zero for one that was lowered below use.
func Left(figures *corev1.ResourceQuotaStatus) corev1.ResourceList {
	left := corev1.ResourceList{}
	for name, hard := range figures.Hard {
		left[name] = larger(minus(hard, figures.Used[name]), resource.Quantity{})
	}
	return left
}

func (b Budget) used(name corev1.ResourceName) resource.Quantity {
	total := b.interim[name]
	for _, ns := range b.namespaces {
		total = plus(total, ns.used[name])
	}
	return total
}

// free is what no namespace holds. It is negative if they hold too much.
func (b Budget) free(name corev1.ResourceName) resource.Quantity {
	left := minus(b.hard[name], b.interim[name])
	for _, ns := range b.namespaces {
		left = minus(left, ns.held(name))
	}
	return left
}

// A Change sets annotations of one namespace's ResourceQuota. It is sound only if that is still as it was read.
type Change struct {
	Namespace   string            `json:"namespace"`
	Annotations map[string]string `json:"annotations"`
}

// A Plan lowers some shares, and only then raises others.
type Plan struct {
	Lower, Raise []Change
}

// Empty reports whether there is nothing to write.
func (p Plan) Empty() bool { return len(p.Lower)+len(p.Raise) == 0 }

// planFor returns the writes that give each namespace the share at its index.
func (b Budget) planFor(shares []corev1.ResourceList) (p Plan) {
	for i, ns := range b.namespaces {
		kept, lowers, raises := corev1.ResourceList{}, false, false
		for name := range overlay(ns.share, shares[i]) {
			have, want := ns.share[name], shares[i][name]
			lowers, raises = lowers || exceeds(have, want), raises || exceeds(want, have)
			if _, wanted := shares[i][name]; wanted {
				kept[name] = smaller(have, want)
			}
		}
		if lowers {
			p.Lower = append(p.Lower, Change{ns.name, map[string]string{ShareAnnotation: format(kept)}})
		}
		if raises {
			p.Raise = append(p.Raise, Change{ns.name, map[string]string{ShareAnnotation: format(shares[i])}})
		}
	}
	return p
}

// Balance makes the shares add up to the budget, with each covering what its namespace uses.
// Once that holds it changes nothing, however use moves within the shares.
func (b Budget) Balance() Plan {
	shares := make([]corev1.ResourceList, len(b.namespaces))
	for i := range shares {
		shares[i] = corev1.ResourceList{}
	}
	for name := range b.hard {
		for i, amount := range b.divide(name) {
			shares[i][name] = amount
		}
	}
	return b.planFor(shares)
}

func (b Budget) divide(name corev1.ResourceName) []resource.Quantity {
	if len(b.namespaces) == 1 && len(b.interim) == 0 {
		return []resource.Quantity{b.hard[name]} // Its ResourceQuota is then all that is needed.
	}
	amounts, free := make([]resource.Quantity, len(b.namespaces)), b.free(name)
	overbooked := free.Sign() < 0
	if overbooked {
		free = minus(b.hard[name], b.used(name))
	}
	if free.Sign() < 0 {
		return amounts // As under one ResourceQuota, a tenant that is over its budget cannot even replace what it deletes.
	}
	for i, ns := range b.namespaces {
		kept, extra := ns.held(name), part(name, free, len(b.namespaces)-i)
		if overbooked {
			kept = ns.used[name]
		}
		amounts[i], free = plus(kept, extra), minus(free, extra)
	}
	return amounts
}
