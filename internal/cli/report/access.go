package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hostfence/hostfence/internal/cli/access"
	"github.com/hostfence/hostfence/internal/cli/describe"
)

// Grant is one role of one subject, with all the namespaces in which it has that from the same source.
type Grant struct {
	Kind, Subject, Role, Source, Where string
	// Caveat is empty for a role that is known to be in force.
	Caveat string
}

// binding is a Grant in one namespace.
type binding struct {
	Grant
	tenant, namespace string
}

func bindingsOf(rows []access.Row, caveat string) (all []binding) {
	for _, row := range rows {
		g := Grant{Kind: row.Kind, Subject: row.Subject, Role: row.Role, Source: row.From(), Caveat: caveat}
		if row.Suspended {
			g.Caveat = cmp.Or(caveat, "can only read")
		}
		all = append(all, binding{g, row.Tenant, row.Namespace})
	}
	return all
}

func bindingsByTenant(l access.Listing) map[string][]binding {
	all := slices.Concat(bindingsOf(l.Rows, ""), bindingsOf(l.Pending, "not bound yet"), bindingsOf(l.Unconfirmed, "unconfirmed"))
	return groupBy(all, func(b binding) string { return b.tenant })
}

// grantsOf sorts by subject. namespaces are all of the tenant's, sorted.
func grantsOf(bindings []binding, namespaces []string) (all []Grant) {
	where := map[Grant][]string{}
	for _, b := range bindings {
		if where[b.Grant] == nil {
			all = append(all, b.Grant)
		}
		where[b.Grant] = append(where[b.Grant], b.namespace)
	}
	for i, g := range all {
		in := slices.Compact(slices.Sorted(slices.Values(where[g])))
		all[i].Where = cmp.Or(strings.Join(in, ", "), "every namespace")
		if len(in) > 1 && slices.Equal(in, namespaces) {
			all[i].Where = "its " + describe.Plural(len(in), "namespace")
		}
	}
	slices.SortStableFunc(all, func(a, b Grant) int { return cmp.Compare(a.Subject, b.Subject) })
	return all
}
