package suggest

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/hostfence/hostfence/internal/cli/cluster"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/tenancy"
)

// Grouping says which namespaces outside every tenant belong together.
type Grouping struct {
	// Label is the key whose value names a namespace's group. A namespace without it is a group of its own.
	Label string
	// Exclude has patterns, as in path.Match, for the namespaces that stay the platform's.
	Exclude []string
}

// Groups has the tenant that each namespace is in, or would be in. The platform's namespaces are missing.
type Groups map[string]string

// Members returns the namespaces of each group, sorted.
func (g Groups) Members() map[string][]string {
	members := map[string][]string{}
	for _, namespace := range slices.Sorted(maps.Keys(g)) {
		members[g[namespace]] = append(members[g[namespace]], namespace)
	}
	return members
}

// Groups puts every namespace in a group, except the platform's. The notes explain each choice that the grouping alone does not.
func (by Grouping) Groups(s *cluster.State) (groups Groups, notes []string) {
	groups = maps.Clone(s.TenantOf)
	maps.DeleteFunc(groups, func(name, tenant string) bool { return s.Namespaces[name].Terminating && s.Tenant(tenant) == nil })
	taken := sets.New(s.TenantNames()...).Insert(slices.Collect(maps.Values(groups))...)
	labelled, alone, gateways := map[string][]string{}, []string{}, gatewayNamespaces(s)
	for _, name := range slices.Sorted(maps.Keys(s.Namespaces)) {
		switch ns := s.Namespaces[name]; {
		case groups[name] != "", !ns.Stored, ns.Terminating, tenancy.MatchesAny(by.Exclude, name), tenancy.Listed{Name: name}.Check(s.Namespace) != nil:
		case ns.Labels[by.Label] != "":
			labelled[ns.Labels[by.Label]] = append(labelled[ns.Labels[by.Label]], name)
		case gateways[name]:
			notes = append(notes, fmt.Sprintf("Namespace %q has Gateways and no routes, so it is left to the platform.", name))
		default:
			alone = append(alone, name)
		}
	}
	add := func(tenant string, namespaces ...string) {
		taken.Insert(tenant)
		for _, namespace := range namespaces {
			groups[namespace] = tenant
		}
	}
	// A value that is a Tenant's name as it stands comes first, so that "Shop" cannot take the name from "shop".
	for _, value := range slices.Sorted(maps.Keys(labelled)) {
		if tenantName(value) != value {
			continue
		}
		if s.Tenant(value) != nil {
			notes = append(notes, fmt.Sprintf("Tenant %q exists, and its members get access to what its draft adds: %s.", value, strings.Join(labelled[value], ", ")))
		}
		add(value, labelled[value]...)
		delete(labelled, value)
	}
	for _, value := range slices.Sorted(maps.Keys(labelled)) {
		add(unusedName(tenantName(value), taken), labelled[value]...)
	}
	for _, namespace := range alone {
		add(unusedName(namespace, taken), namespace)
	}
	if by.Label != "" && len(alone) > 0 {
		notes = append(notes, fmt.Sprintf("These namespaces have no label %q, so each is a group of its own: %s.", by.Label, strings.Join(alone, ", ")))
	}
	return groups, notes
}

// gatewayNamespaces is true for those that have listeners, and beside them at most DNS records, certificates and a redirect for every host.
// They stay the platform's: a tenant's listener would hold its names, and keep other tenants' routes from attaching.
func gatewayNamespaces(s *cluster.State) map[string]bool {
	only, kinds, objects := map[string]bool{}, claims.KindsByName(), slices.Concat(s.Stored, s.Parents)
	for _, o := range objects {
		if o.Listeners != nil {
			only[o.Namespace] = true
		}
	}
	for _, o := range objects {
		kind, _ := s.Extractor.Find(kinds, o.GroupKind())
		if !kind.OnlyPublishes() && isSite(o) {
			delete(only, o.Namespace)
		}
	}
	return only
}

// isSite reports whether the object answers requests, for names of its own or for those of its listener.
func isSite(o *claims.Object) bool {
	hostless := len(o.Parents) > 0 || slices.ContainsFunc(o.Claims, func(c claims.Claim) bool {
		return c.CatchAll && (c.Source == claims.FromRule || c.Source == claims.FromDefaultBackend) && !c.Certificate
	})
	return hostless && o.Listeners == nil && !o.OnlyRedirects || slices.ContainsFunc(o.Claims, func(c claims.Claim) bool { return serves(o, c) })
}

var notInName = regexp.MustCompile(`[^a-z0-9-]`)

// tenantName spells a label's value, such as Team_A, as a name.
func tenantName(value string) string { return notInName.ReplaceAllString(strings.ToLower(value), "-") }

// unusedName adds -2, -3 and so on to a name that is taken, within a name's length.
func unusedName(name string, taken sets.Set[string]) string {
	candidate := name
	for i := 2; taken.Has(candidate); i++ {
		suffix := fmt.Sprint("-", i)
		candidate = name[:min(len(name), validation.DNS1123LabelMaxLength-len(suffix))] + suffix
	}
	return candidate
}
