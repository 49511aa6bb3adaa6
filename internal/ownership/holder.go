package ownership

import (
	"iter"
	"slices"

	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/hosts/policy"
)

// evaluator makes one decision from one World.
type evaluator struct {
	World
	// overruled becomes Decision.Overruled.
	overruled []string
}

// holder picks the winner among the claimants of one name. If another of them has the
// record, it notes that tenant as overruled.
func (e *evaluator) holder(all []claimant) (best claimant, found bool) {
	for _, p := range all {
		if p.canHold() && (!found || byRight(p, best) < 0) && !e.blocked(p).Exists() && !e.yieldsToEarlier(p, all) {
			best, found = p, true
		}
	}
	for _, p := range all {
		if p.recorded && (!found || p.tenant() != best.tenant()) {
			e.overrule(p)
		}
	}
	return best, found
}

// yieldsToEarlier reports whether p has only an exception, and another tenant had the name before it, by any right.
func (e *evaluator) yieldsToEarlier(p claimant, all []claimant) bool {
	return p.excepted && slices.ContainsFunc(all, func(other claimant) bool {
		return other.canHold() && bySeniority(other, p) < 0 && !e.blocked(other).Exists()
	})
}

func (e *evaluator) overrule(p claimant) {
	if p.recorded && !slices.Contains(e.overruled, p.tenant()) {
		e.overruled = append(e.overruled, p.tenant())
	}
}

// blocked finds what keeps the name from p even if no other tenant uses it: another tenant
// lists it or has it in an exclusive domain, or an object that cannot hold it used it first.
// None blocks a tenant that lists the name itself.
func (e *evaluator) blocked(p claimant) (c Conflict) {
	if p.rank() == policy.Listed {
		return c
	}
	name := p.host.Name
	for _, tenant := range e.ListedBy(name) {
		other := e.Policy(tenant)
		if tenant != p.tenant() && lists(other, name) && !Shares(p.policy, other, name) && (!c.Exists() || tenant < c.Holder) {
			c = Conflict{Reserved, tenant}
		}
	}
	if c.Exists() {
		return c
	}
	owners := ExclusiveOwners(e, name)
	if slices.Contains(owners, p.tenant()) {
		return c
	}
	for _, owner := range owners {
		if !Shares(p.policy, e.Policy(owner), name) {
			return Conflict{InExclusiveDomain, owner}
		}
	}
	if p.recorded || name.IsWildcard() {
		return c
	}
	for _, use := range e.Uses(name) {
		switch {
		case p.used && use.Object.Age.Compare(p.since) >= 0:
		case use.Outside():
			return Conflict{UsedOutside, use.Object.Ref.String()}
		case !p.displaces() && e.usedWithoutRight(use, p):
			return Conflict{Held, use.Tenant}
		}
	}
	return c
}

// usedWithoutRight reports whether the use of p's name is another tenant's, whose policy does not admit it.
// Such an object still takes traffic, so only a tenant with a grant gets the name from it.
func (e *evaluator) usedWithoutRight(use Use, p claimant) bool {
	if use.Tenant == "" || use.Tenant == p.tenant() || use.Solver {
		return false
	}
	other := e.Policy(use.Tenant)
	return other.Hosts != nil && !Shares(p.policy, other, p.host.Name) && rightOf(other, p.host.Name, use.Generated, use.Warn) == ""
}

// rivals yields the other tenants that hold a wildcard over p's name, or a name under p's
// wildcard.
//
// It leaves out a pair in which the inner name is shared by both tenants, or listed or exclusive
// to its own. If red holds *.example.com and blue lists shop.example.com, they are not rivals.
func (e *evaluator) rivals(p claimant) iter.Seq[claimant] {
	return func(yield func(claimant) bool) {
		visit := func(name hostname.Name) bool {
			if name == p.host.Name || !e.involvesOthers(name, p.tenant()) {
				return true
			}
			rival, held := e.holder(claimants(e, name))
			if !held || rival.tenant() == p.tenant() || !rival.host.Overlaps(p.host) {
				return true
			}
			inner := p
			if p.host.Covers(name) {
				inner = rival
			}
			return inner.rank() >= policy.Exclusive || Shares(p.policy, rival.policy, inner.host.Name) || yield(rival)
		}
		for domain := range p.host.Name.Ancestors() {
			if !visit(domain.Wildcard()) {
				return
			}
		}
		if p.host.Name.IsWildcard() {
			for name := range e.Below(p.host) {
				if !visit(name) {
					return
				}
			}
		}
	}
}

func (e *evaluator) involvesOthers(name hostname.Name, tenant string) bool {
	record := e.Record(name)
	return (record != nil && record.Tenant != tenant) ||
		slices.ContainsFunc(e.Uses(name), func(u Use) bool { return u.Tenant != tenant && u.Tenant != "" })
}

// keepsName reports whether p, the winner for its own name, also beats every rival with an
// overlapping name or wildcard. If p has the record, that is assumed, since the record of a
// loser is soon released.
func (e *evaluator) keepsName(p claimant) bool {
	if p.recorded {
		return true
	}
	for rival := range e.rivals(p) {
		if byArrival(rival, p) < 0 {
			return false
		}
	}
	return true
}
