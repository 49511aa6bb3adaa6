package suggest

import (
	"cmp"
	"maps"
	"slices"

	"golang.org/x/net/publicsuffix"

	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/hosts/policy"
)

// proposeDomains replaces names by domains that only the group uses: it removes the names, and returns
// the domains. It takes the deepest domain with at least two names: a.shop.dev and b.shop.dev become shop.dev.
func (n *NameUses) proposeDomains(group string, names map[hostname.Name]bool) (domains []string) {
	within := map[hostname.Name][]hostname.Name{}
	for name := range names {
		for domain := name.Base(); isRegistrable(domain); domain = domain.Parent() {
			within[domain] = append(within[domain], name)
		}
	}
	for _, domain := range slices.SortedFunc(maps.Keys(within), func(a, b hostname.Name) int { return cmp.Compare(b.Labels(), a.Labels()) }) {
		left := slices.DeleteFunc(within[domain], func(name hostname.Name) bool { return !names[name] })
		if len(left) < 2 || !n.isOwn(domain, group) {
			continue
		}
		for _, name := range left {
			delete(names, name)
		}
		domains = slices.DeleteFunc(domains, func(d string) bool { return hostname.Name(d).Under(domain) })
		domains = append(domains, string(domain))
	}
	return domains
}

// isOwn reports whether only the group has names or grants in the domain, and no router's domain is in it.
func (n *NameUses) isOwn(domain hostname.Name, group string) bool {
	s, below := n.state, "a."+domain
	has := func(name hostname.Name) bool { return name == domain || name.Under(domain) }
	if len(n.within[domain]) > 1 || slices.ContainsFunc(slices.Concat(s.Extractor.RouteDomains, s.Extractor.GeneratedDomains), has) {
		return false
	}
	return !slices.ContainsFunc(s.Inventory.GrantedWithin(domain), func(p *policy.Policy) bool { return p.Tenant != group }) &&
		!slices.ContainsFunc(s.Inventory.Candidates(below), func(p *policy.Policy) bool {
			return p.Tenant != group && p.Hosts.Grant(below).Rank != policy.None
		})
}

// isRegistrable is false for a public suffix, and for a domain such as kawasaki.jp whose every child is one.
func isRegistrable(domain hostname.Name) bool {
	suffix, _ := publicsuffix.PublicSuffix("x0." + string(domain))
	return len(suffix) < len(domain)
}

// foldIntoParents removes the largest groups of names with one parent domain until at most limit
// names are left, and returns those domains, sorted. For example, a.example.com and
// b.example.com become example.com.
func foldIntoParents(names map[hostname.Name]bool, limit int) (domains []string) {
	siblings := map[hostname.Name][]hostname.Name{}
	for name := range names {
		if isRegistrable(name.Parent()) {
			siblings[name.Parent()] = append(siblings[name.Parent()], name)
		}
	}
	for _, parent := range slices.SortedFunc(maps.Keys(siblings), func(a, b hostname.Name) int {
		return cmp.Or(cmp.Compare(len(siblings[b]), len(siblings[a])), cmp.Compare(a, b))
	}) {
		if len(names) <= limit {
			break
		}
		for _, name := range siblings[parent] {
			delete(names, name)
		}
		domains = append(domains, string(parent))
	}
	slices.Sort(domains)
	return domains
}
