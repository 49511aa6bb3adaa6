package quota

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// A Request asks for room for one object.
type Request struct {
	Namespace string
	Growth    corev1.ResourceList
	// Extra is what Kubernetes may book on top of Growth. The object gets as much of it as is left, and neither waits nor is refused for it.
	Extra corev1.ResourceList
}

// Most is Growth and all of Extra.
func (r Request) Most() corev1.ResourceList { return sum(r.Growth, r.Extra) }

// A Verdict on a Request. If it has no excess, the object fits once the Plan is stored.
type Verdict struct {
	Excesses []Excess
	// Wait means that it is in excess only with objects that are not booked yet, and may never be. Decide again in a moment.
	Wait bool
}

// A Decision on a batch of requests.
type Decision struct {
	Plan
	// Verdicts are in the order of the requests.
	Verdicts []Verdict
	// Admitted is the growth of those that fit, by namespace.
	Admitted map[string]corev1.ResourceList
}

// An Excess is one resource of which a tenant would use more than its budget.
type Excess struct {
	Resource                 corev1.ResourceName
	Requested, Used, Allowed resource.Quantity
	// OfShare says that the Tenant is gone, and that Used and Allowed are the namespace's own.
	OfShare bool
}

// Detail words the excess for the tenant's members.
func (e Excess) Detail(tenant string) string {
	if e.OfShare {
		return fmt.Sprintf("tenant %q is deleted, so this namespace is held to its share. It requested %s, uses %s, and is allowed %s.", tenant, &e.Requested, &e.Used, &e.Allowed)
	}
	return fmt.Sprintf("tenant %q requested %s, uses %s in all its namespaces, and is allowed %s.", tenant, &e.Requested, &e.Used, &e.Allowed)
}

// Take admits the requests that fit in the budget, beside what each namespace has unbooked, and makes the shares cover them.
// Those that fit in their own share go first, since they need no write.
func (b Budget) Take(requests []Request, unbooked map[string]corev1.ResourceList) Decision {
	d := Decision{Verdicts: make([]Verdict, len(requests)), Admitted: map[string]corev1.ResourceList{}}
	m := move{Budget: b}
	m.namespaces = slices.Clone(b.namespaces)
	index, used, promised := map[string]int{}, b.Status(b.hard).Used, b.interim
	for i, ns := range b.namespaces {
		index[ns.name], m.namespaces[i].share = i, overlay(ns.share)
		m.needs = append(m.needs, sum(ns.used, unbooked[ns.name]))
		promised = sum(promised, m.needs[i])
	}

	decided := make([]bool, len(requests))
	for _, mayMove := range []bool{false, true} {
		for r, request := range requests {
			own, known := index[request.Namespace]
			if !known || decided[r] || !mayMove && len(Above(sum(m.needs[own], request.Most()), b.namespaces[own].share)) > 0 {
				continue
			}
			decided[r] = true
			if over := b.excesses(used, request.Growth); len(over) > 0 {
				d.Verdicts[r] = Verdict{Excesses: over}
			} else if over := b.excesses(promised, request.Growth); len(over) > 0 {
				d.Verdicts[r] = Verdict{Excesses: over, Wait: true}
			} else if granted := b.upToBudget(promised, request.Most()); len(granted) > 0 {
				m.needs[own], promised = sum(m.needs[own], granted), sum(promised, granted)
				d.Admitted[request.Namespace] = sum(d.Admitted[request.Namespace], granted)
			}
		}
	}

	shares := make([]corev1.ResourceList, len(m.namespaces))
	for i, ns := range m.namespaces {
		for name := range d.Admitted[ns.name] {
			if _, limited := b.hard[name]; limited && exceeds(m.needs[i][name], ns.share[name]) {
				m.gather(name, i)
			}
		}
		shares[i] = ns.share
	}
	d.Plan = b.planFor(shares)
	return d
}

func (b Budget) excesses(used, growth corev1.ResourceList) (all []Excess) {
	for _, name := range names(growth) {
		if hard, limited := b.hard[name]; limited && exceeds(plus(used[name], growth[name]), hard) {
			all = append(all, Excess{Resource: name, Requested: growth[name], Used: used[name], Allowed: hard})
		}
	}
	return all
}

// upToBudget returns as much of growth as fits beside used.
func (b Budget) upToBudget(used, growth corev1.ResourceList) corev1.ResourceList {
	fits := overlay(growth)
	for _, e := range b.excesses(used, growth) {
		fits[e.Resource] = minus(e.Allowed, e.Used)
	}
	return Above(fits, nil)
}

// PastShare judges growth where no share can move, as in a namespace whose Tenant is deleted.
func PastShare(stored *corev1.ResourceQuota, growth corev1.ResourceList) (excesses []Excess) {
	share := parse(stored.Annotations[ShareAnnotation])
	for _, name := range names(growth) {
		if used := stored.Status.Used[name]; exceeds(plus(used, growth[name]), share[name]) {
			excesses = append(excesses, Excess{Resource: name, Requested: growth[name], Used: used, Allowed: share[name], OfShare: true})
		}
	}
	return excesses
}

// move is a Budget whose shares are being changed.
type move struct {
	Budget
	// needs has what the namespace at each index uses, or is about to.
	needs []corev1.ResourceList
}

// gather makes the share at index own cover its need: from what is free, and then from what the others do not need.
// From each source it takes at least half, so that a namespace which keeps growing seldom has to ask.
func (m move) gather(name corev1.ResourceName, own int) {
	need, have := m.needs[own][name], m.namespaces[own].held(name)
	take := func(available resource.Quantity) resource.Quantity {
		taken := smaller(available, larger(minus(need, have), part(name, available, 2)))
		have = plus(have, taken)
		return taken
	}
	take(m.free(name)) // If the namespaces hold too much, this adds the difference to what the others must give up.

	spare := func(i int) resource.Quantity { return minus(m.namespaces[i].held(name), m.needs[i][name]) }
	var lenders []int
	for i := range m.namespaces {
		if i != own && new(spare(i)).Sign() > 0 {
			lenders = append(lenders, i)
		}
	}
	slices.SortStableFunc(lenders, func(i, j int) int { return new(spare(j)).Cmp(spare(i)) })
	for _, i := range lenders {
		if exceeds(need, have) {
			m.namespaces[i].share[name] = minus(m.namespaces[i].held(name), take(spare(i)))
		}
	}
	m.namespaces[own].share[name] = have
}
