package suggest

import (
	"maps"
	"slices"

	"github.com/hostfence/hostfence/internal/cli/check"
	"github.com/hostfence/hostfence/internal/cli/cluster"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/ownership"
)

// Use is one claim of a stored object.
type Use struct {
	claims.Claim
	Object *claims.Object
	// Group is empty for the platform.
	Group string
}

// contends reports whether the use can keep another group from its name, or lose the name to one.
func (u Use) contends() bool {
	if u.Group == "" {
		return serves(u.Object, u.Claim) && !u.Host.Name.IsWildcard()
	}
	return u.Contends()
}

// serves is false for a listener, a certificate and a solver, which only assist another object's site.
func serves(o *claims.Object, c claims.Claim) bool {
	return c.Routes() && ownership.Use{Object: o, Solver: c.Solver}.Outside()
}

// NameUses says who uses which name, taking each group of namespaces for a tenant.
type NameUses struct {
	state *cluster.State
	// byGroup has every claim, and byName those that contend. The oldest object comes first.
	byGroup map[string][]Use
	byName  map[hostname.Name][]Use
	// within has, for each domain, the groups that name it or anything under it.
	within map[hostname.Name]map[string]bool
	// published has the names that the platform puts in DNS for its Gateways. No site is served under them, so
	// they are never disputed. But the webhook gives a tenant such a name only if its Tenant lists it.
	published map[hostname.Name]bool
}

// UsesOf indexes the claims of the stored objects.
func UsesOf(s *cluster.State, groups Groups) *NameUses {
	n := &NameUses{state: s, byGroup: map[string][]Use{}, byName: map[hostname.Name][]Use{}, within: map[hostname.Name]map[string]bool{}}
	n.published = map[hostname.Name]bool{}
	gateways, objects := gatewayNamespaces(s), slices.Concat(s.Stored, s.Parents)
	slices.SortStableFunc(objects, func(a, b *claims.Object) int { return a.Age.Compare(b.Age) })
	for _, o := range objects {
		for _, claim := range s.Inventory.Resolve(o, groups) {
			n.add(Use{Claim: claim, Object: o, Group: groups[o.Namespace]}, gateways[o.Namespace])
		}
	}
	return n
}

func (n *NameUses) add(u Use, besideGateway bool) {
	name := u.Host.Name
	n.byGroup[u.Group] = append(n.byGroup[u.Group], u)
	switch uses := n.byName[name]; {
	case !u.contends():
	case u.Group == "" && besideGateway:
		n.published[name] = true
	case len(uses) == 0 || uses[len(uses)-1].Object != u.Object:
		n.byName[name] = append(uses, u)
	}
	for domain := name.Base(); domain != ""; domain = domain.Parent() {
		if n.within[domain] == nil {
			n.within[domain] = map[string]bool{}
		}
		n.within[domain][u.Group] = true
	}
}

// Dispute is a name that several groups use, and do not share.
type Dispute struct {
	Name hostname.Name
	// Uses has each object once, the oldest first.
	Uses []Use
}

// Disputes are sorted by name.
func (n *NameUses) Disputes() (all []Dispute) {
	for _, name := range slices.Sorted(maps.Keys(n.byName)) {
		if n.disputed(name) {
			all = append(all, Dispute{name, n.byName[name]})
		}
	}
	return all
}

func (n *NameUses) disputed(name hostname.Name) bool {
	uses, policyOf := n.byName[name], n.state.Inventory.Policy
	return slices.ContainsFunc(uses, func(u Use) bool {
		return u.Group != uses[0].Group && !ownership.Shares(policyOf(u.Group), policyOf(uses[0].Group), name)
	})
}

// underOthersWildcard reports whether another group's wildcard covers the name. Only an entry in allowed keeps such a name.
func (n *NameUses) underOthersWildcard(name hostname.Name, group string) bool {
	for domain := range name.Ancestors() {
		if wildcard := domain.Wildcard(); wildcard != name && slices.ContainsFunc(n.byName[wildcard], func(u Use) bool {
			return u.Group != group && u.Host.Covers(name)
		}) {
			return true
		}
	}
	return false
}

// MarkDisputed marks the hosts of namespaces that are still to be adopted, and whose name another group
// uses too. Between tenants, a dispute is a violation already.
func (n *NameUses) MarkDisputed(hosts []check.Host) {
	type key struct {
		name            hostname.Name
		kind, namespace string
		object          string
	}
	disputed := map[key]bool{}
	for _, d := range n.Disputes() {
		for _, u := range d.Uses {
			disputed[key{d.Name, u.Object.Kind, u.Object.Namespace, u.Object.Name}] = u.Group != ""
		}
	}
	for i, h := range hosts {
		hosts[i].Disputed = h.Tenant == "" && disputed[key{h.Claimed, h.Kind, h.Namespace, h.Name}]
	}
}
