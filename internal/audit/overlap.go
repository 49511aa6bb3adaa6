package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/hosts/policy"
)

// An Overlap is an entry of a policy that another tenant's grants admit too.
type Overlap struct {
	Message string
	// Delegated is true if the entry wins over the other's grant, which is how a name is delegated or moved.
	Delegated bool
}

// OverlapWarnings returns the first few Overlaps, which is all that a response has room for. It stops when ctx ends, and then says so.
func (a Auditor) OverlapWarnings(ctx context.Context, had, p *policy.Policy) []string {
	var lines []string
	for _, o := range a.Overlaps(ctx, had, p) {
		lines = append(lines, o.Message)
	}
	return shorten("Overlap", lines, ctx.Err())
}

// Overlaps returns the names and domains that p adds to the earlier policy had, and that another tenant is granted too, unless both share them.
func (a Auditor) Overlaps(ctx context.Context, had, p *policy.Policy) (all []Overlap) {
	before, after := listsOf(had), listsOf(p)
	for _, list := range []string{allowed, allowedDomains, exclusiveDomains} {
		for _, name := range after[list] {
			if _, old := slices.BinarySearch(before[list], name); old || name == policy.Placeholder || ctx.Err() != nil {
				continue
			}
			if o := a.overlapOf(ctx, p, entry{list, name}); o.Message != "" {
				all = append(all, o)
			}
		}
	}
	return all
}

// entry is a name in one list of a policy.
type entry struct {
	list string
	name hostname.Name
}

const allowed, allowedDomains, exclusiveDomains = "allowed", "allowedDomains", "exclusiveDomains"

// listsOf returns the sorted names in each list of the policy.
func listsOf(p *policy.Policy) map[string][]hostname.Name {
	if p.Hosts == nil {
		return nil
	}
	return map[string][]hostname.Name{allowed: p.Hosts.Allowed(), allowedDomains: p.Hosts.Domains(), exclusiveDomains: p.ExclusiveDomains()}
}

// overlapOf is about the first other tenant that the entry concerns. It is zero if there is none.
func (a Auditor) overlapOf(ctx context.Context, p *policy.Policy, e entry) Overlap {
	shares := func(p *policy.Policy) bool {
		return p.Hosts.Shares(e.name) || (e.list != allowed && p.Hosts.Shares(e.name.Wildcard()))
	}
	others := a.judge.Inventory.Candidates(e.name)
	if e.list == exclusiveDomains {
		others = append(a.judge.Inventory.GrantedWithin(e.name), others...)
	}
	for _, other := range others {
		if other.Tenant == p.Tenant || (shares(p) && shares(other)) || ctx.Err() != nil {
			continue
		}
		if i := slices.IndexFunc(other.Hosts.Domains(), func(d hostname.Name) bool { return d.Under(e.name) }); i >= 0 && e.list == exclusiveDomains {
			return Overlap{Message: fmt.Sprintf("Overlap: %q in %s keeps tenant %q out of its domain %q. To leave it that domain, move it to that Tenant's exclusiveDomains.",
				e.name, e.list, other.Tenant, other.Hosts.Domains()[i])}
		}
		grant := other.Hosts.Grant(e.name)
		if o := e.against(p, other, grant); o.Message != "" {
			o.Message = fmt.Sprintf("Overlap: %q in %s is also admitted by %s of tenant %q. %s", e.name, e.list, grant.Field, other.Tenant, o.Message)
			return o
		}
	}
	return Overlap{}
}

// against says who gets the entry's name, given the other tenant's grant for it. It is zero if that needs no warning.
func (e entry) against(p, other *policy.Policy, theirs policy.Grant) Overlap {
	mine := p.Hosts.Grant(e.name)
	// Both are the name or above it, so the longer is the deeper.
	deeper := cmp.Compare(len(p.ExclusiveDomain(e.name)), len(other.ExclusiveDomain(e.name)))
	switch {
	case theirs.Rank == policy.None:
		return Overlap{}
	case mine.Rank > theirs.Rank, mine.Rank == policy.Exclusive && theirs.Rank == policy.Exclusive && deeper > 0:
		return Overlap{Message: "This entry is the stronger, so that tenant loses it.", Delegated: true}
	case mine.Rank < theirs.Rank, mine.Rank == policy.Exclusive && deeper < 0:
		return Overlap{Message: "That entry is the stronger, so this tenant is refused it."}
	case mine.Rank == policy.Listed:
		return Overlap{Message: "The first to use it holds it. To decide that, list it in one Tenant only."}
	case mine.Rank == policy.Exclusive, theirs.Field == allowedDomains && theirs.Entry == string(e.name):
		return Overlap{}
	}
	return Overlap{Message: "The first to use a name holds it. To keep that tenant out, move the entry to exclusiveDomains."}
}
