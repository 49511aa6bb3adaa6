// Package check gives the cluster's verdicts, with the same core as the webhooks: on files, on what is stored, and on one name.
package check

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/hostfence/hostfence/internal/cli/cluster"
	"github.com/hostfence/hostfence/internal/gateway/translate"
	"github.com/hostfence/hostfence/internal/hosts/claims"
)

// Options say which files to judge.
type Options struct {
	Paths []string
	Stdin io.Reader
	// Namespace and Tenant are for an object that has no other. Tenant may be empty.
	Namespace, Tenant string
}

// Files adds the files to the snapshot, and judges them. If it has a Client, each object is a request to that cluster.
func Files(ctx context.Context, s *cluster.Snapshot, o Options) (Report, *cluster.State, error) {
	in := read(s, o)
	state, err := s.Load(ctx, in.scope(o.Tenant))
	if err != nil {
		return Report{}, nil, err
	} else if state.NotInstalled {
		return Report{}, nil, cluster.ErrNotInstalled
	}
	report, err := in.check(ctx, state, o.Tenant)
	return report, state, err
}

// scope is what the verdicts depend on in a cluster.
func (in *input) scope(tenant string) cluster.Scope {
	scope, namespaces := cluster.Scope{Reach: cluster.Visible, Tenant: tenant}, sets.New[string]()
	for _, o := range slices.Concat(in.objects, in.hostless) {
		namespaces.Insert(o.Namespace)
		translate.Check(o.gateway, translate.Scope{GatewaySettings: in.Gateway}, func(parent claims.Ref) bool {
			scope.Parents = append(scope.Parents, parent)
			return false
		})
	}
	for _, o := range in.subjects {
		namespaces.Insert(o.Namespace)
	}
	for _, p := range in.placements {
		namespaces.Insert(p.Namespace)
	}
	scope.Namespaces = sets.List(namespaces)
	return scope
}

// A checker judges one input.
type checker struct {
	*cluster.State
	*findings
	// fallback is the tenant of the namespaces that have no other.
	fallback string
	// unresolved has the Tenants whose policy holds a variable.
	unresolved map[*cluster.Tenant]bool
	// variables has each Tenant's fields that are refused because they hold one.
	variables map[*cluster.Tenant][]string
	// admitted counts the requests that passed.
	admitted    int
	unconfirmed bool
}

func (in *input) check(ctx context.Context, state *cluster.State, fallback string) (Report, error) {
	c := &checker{State: state, findings: in.findings, fallback: fallback, unresolved: map[*cluster.Tenant]bool{}, variables: map[*cluster.Tenant][]string{}}
	empty := in.holdsNoObject()
	c.checkTenants(ctx)
	if err := c.checkQuotas(ctx, in.quotas); err != nil {
		return Report{}, err
	}
	if t := c.Tenants[fallback]; t.FromFile() && empty && len(c.kept) == 0 {
		c.report(tenantFinding(t, Warning, "", reasonNoInput, "the input holds no object to judge for this tenant; add its manifests with -f."))
	}
	pass := c.Judge().NewPass()
	for _, o := range in.objects {
		hosts, err := c.judgeHosts(ctx, pass, o)
		if err != nil {
			return Report{}, err
		}
		if o.notJudged != nil {
			hosts = append(slices.DeleteFunc(hosts, isNotJudged), *o.notJudged)
		}
		c.report(hosts...)
	}
	c.checkPlacements(in.placements)
	for _, o := range slices.Concat(in.objects, in.hostless) {
		c.report(c.judgeForGateway(o)...)
	}
	err := c.checkRules(ctx, in.subjects)
	n := c.summary
	n.Unreadable, n.Violations, n.Warnings, n.NotJudged = c.counts[Unreadable], c.counts[Violation], c.counts[Warning], c.counts[NotJudged]
	n.Tenants, n.Judged = len(c.Tenants), n.Objects-n.NotJudged
	return Report{Summary: n, Findings: c.list(), Unconfirmed: c.unconfirmed}, cmp.Or(err, ctx.Err())
}

func (c *checker) judgeForGateway(o *object) (all []Finding) {
	if o.gateway == nil {
		return nil
	}
	var unknown claims.Ref
	find := func(ref claims.Ref) *claims.Object {
		parent := c.Inventory.Object(ref)
		if parent == nil && !c.Absent[ref] {
			unknown = ref
		}
		return parent
	}
	tenant, _ := c.Inventory.TenantOf(o.Namespace)
	scope, level := translate.Scope{GatewaySettings: c.Gateway, InTenant: tenant != ""}, Violation
	consequence, certain := scope.Consequence(o.gateway)
	if !certain {
		level = Warning
	}
	for _, f := range translate.Check(o.gateway, scope, func(ref claims.Ref) bool { return claims.ClassOf(ref, find) == c.Gateway.ClassName }) {
		all = append(all, o.finding(level, f.Field, f.Reason, f.Detail+" "+consequence))
	}
	if len(all) > 0 || unknown.Name == "" {
		return all
	}
	// Most Gateways are another vendor's, so this fails nothing.
	for _, f := range translate.Check(o.gateway, scope, func(ref claims.Ref) bool {
		parent := c.Inventory.Object(ref)
		return ref == unknown || (parent != nil && parent.Gateway != nil && *parent.Gateway == unknown)
	}) {
		all = append(all, o.finding(Note, f.Field, reasonNoParent,
			fmt.Sprintf("%s This matters only if %s, which is not in the input, has class %q.", f.Detail, unknown, c.Gateway.ClassName)))
	}
	return all
}

func (c *checker) noTenantMessage(namespace string) string {
	if c.HasNamespace(namespace) {
		return fmt.Sprintf("namespace %q has no tenant's label, so no policy applies; if it is a tenant's, label it, or add the Tenant that lists it with -f.", namespace)
	}
	return fmt.Sprintf("no tenant is known for namespace %q; add its Tenant or Namespace with -f, or use --tenant or --live.", namespace)
}

func unreadTenantMessage(tenant string) string {
	return fmt.Sprintf("its Tenant %q could not be read; add it with -f.", tenant)
}
