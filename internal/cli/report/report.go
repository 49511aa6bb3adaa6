// Package report answers an auditor on one HTML page. Build turns what was read into a Page, with no client or clock,
// and Page.Write renders it.
package report

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/access"
	"github.com/hostfence/hostfence/internal/cli/check"
	"github.com/hostfence/hostfence/internal/cli/cluster"
)

// Input is all that was read and judged.
type Input struct {
	*cluster.State
	// Cluster is the name of the kubeconfig's context.
	Cluster string
	// Only is the tenant whose own page this is, or empty. Such a page does not say who else holds or uses a name.
	Only     string
	Hosts    []check.Host
	Breaches []check.Breach
	Access   access.Listing
	Use      Use
}

// Page is what the report shows.
type Page struct {
	Cluster, Only string
	At            time.Time
	// Unread names the resources that the user was refused.
	Unread []string
	// NotEnforced says why the self-check fails. It is empty if it does not.
	NotEnforced string
	Totals      Totals
	// Tenants has the worst first.
	Tenants []*Tenant
	// ClusterWide are the roles that hold in every namespace, without those that every cluster has.
	ClusterWide []Grant
	// Domains are the roots of the tree of names.
	Domains []*Domain
}

// Totals are the figures at the top of the page.
type Totals struct {
	NotReady, Violations, Disputes, Ending, Names int
}

// Party is whoever has or uses a name.
type Party struct {
	Name string
	// Colour counts from 1. It is 0 for a party that has no section on the page.
	Colour int
}

// colours is how many page.css has.
const colours = 8

// parties has the tenants that the page shows.
type parties map[string]Party

// of takes "" for what is outside every tenant.
func (all parties) of(tenant string) Party {
	if tenant == "" {
		return Party{Name: "outside every tenant"}
	}
	return cmp.Or(all[tenant], Party{Name: "another tenant"})
}

// Build gives the same page for the same input.
func Build(in Input) *Page {
	page := &Page{Cluster: in.Cluster, Only: in.Only, At: in.At.UTC(), ClusterWide: grantsOf(bindingsOf(in.Access.ClusterWide, ""), nil)}
	page.Unread = sets.List(sets.New(in.Unread()...).Insert(in.Access.Unread...))
	// A deleted Tenant's namespaces keep its label, and their objects.
	names := sets.New(in.TenantNames()...)
	for _, tenant := range in.TenantOf {
		names.Insert(tenant)
	}
	if in.Only != "" {
		names = sets.New(in.Only)
		in.Hosts = slices.DeleteFunc(slices.Clone(in.Hosts), func(h check.Host) bool { return h.Tenant != in.Only })
	}
	hosts := groupBy(in.Hosts, func(h check.Host) string { return h.Tenant })
	breaches := groupBy(in.Breaches, func(b check.Breach) string { return b.Tenant })
	bindings := bindingsByTenant(in.Access)
	shown := parties{}
	for i, name := range sets.List(names) {
		shown[name] = Party{name, i%colours + 1}
		t := in.tenant(shown[name], hosts[name], breaches[name], bindings[name])
		page.Tenants = append(page.Tenants, t)
		page.NotEnforced = cmp.Or(page.NotEnforced, notEnforced(in.Tenant(name)))
		page.Totals.Violations += t.ViolationCount
		page.Totals.Ending += len(t.Ending)
		if t.State.Tone == Bad {
			page.Totals.NotReady++
		}
	}
	slices.SortStableFunc(page.Tenants, worstFirst)
	page.Domains, page.Totals.Names, page.Totals.Disputes = in.tree(shown)
	return page
}

func notEnforced(t *v1beta3.Tenant) string {
	if t == nil {
		return ""
	}
	if c := meta.FindStatusCondition(t.Status.Conditions, v1beta3.ConditionEnforced); c != nil && c.Status != metav1.ConditionTrue {
		return c.Reason + ": " + c.Message
	}
	return ""
}

func groupBy[K comparable, T any](all []T, key func(T) K) map[K][]T {
	groups := map[K][]T{}
	for _, each := range all {
		groups[key(each)] = append(groups[key(each)], each)
	}
	return groups
}
