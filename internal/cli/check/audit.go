package check

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/cluster"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/hosts/policy"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/tenancy/quota"
	"github.com/hostfence/hostfence/internal/tenancy/rulepolicy"
)

// Host is one object's use of one host. Its JSON is part of `audit -o json`.
type Host struct {
	// Tenant is empty outside every tenant.
	Tenant string `json:"tenant"`
	// Host is empty for LimitExceeded, which is about the whole object.
	Host      string `json:"host"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// Judged is false outside every tenant, and if the Tenant could not be read.
	Judged bool `json:"judged"`
	// Reason and Message are set for a violation, and Holder for HostClaimed.
	Reason  v1beta3.HostReason `json:"reason,omitempty"`
	Message string             `json:"message,omitempty"`
	Holder  string             `json:"holder,omitempty"`
	// Disputed is true outside every tenant, for a name that another group of namespaces uses too.
	Disputed bool `json:"disputed,omitempty"`

	// Claimed is the name that Host spells.
	Claimed hostname.Name `json:"-"`
	// Remedy is the change of the Tenants that would end the violation, if there is one. It may name the holder.
	Remedy string `json:"-"`
}

// Hosts returns every host of every stored object, by tenant and host. Objects outside
// every tenant come last, and are not judged. If ctx ends first, it returns the error.
func Hosts(ctx context.Context, s *cluster.State) ([]Host, error) {
	all := []Host{}
	pass := s.Judge().NewPass()
	for _, o := range s.Stored {
		tenant, _ := s.Inventory.TenantOf(o.Namespace)
		p, resolved := s.Inventory.Policy(tenant), s.Inventory.Resolve(o, nil)
		var findings []policy.Finding
		judged := tenant != "" && s.KnowsTenant(tenant)
		if judged {
			review, err := pass.Stored(ctx, p, o, resolved)
			if err != nil {
				return nil, err
			}
			findings = review.Findings
		}
		// Violations come first, so that removing the duplicates of a host keeps its violation.
		findings = slices.DeleteFunc(findings, func(f policy.Finding) bool { return f.Reason == "" })
		for _, c := range resolved {
			findings = append(findings, policy.Finding{Claim: c})
		}
		seen := map[string]bool{}
		for _, f := range findings {
			if seen[f.String()] {
				continue
			}
			seen[f.String()] = true
			h := Host{Tenant: tenant, Host: f.String(), Kind: o.Kind, Namespace: o.Namespace, Name: o.Name, Judged: judged, Reason: f.Reason, Holder: f.Holder, Claimed: f.Host.Name}
			if f.Reason != "" {
				h.Message = p.Violation(f).String()
				if t := s.Tenant(tenant); t != nil && h.Claimed != "" {
					h.Remedy = remedy(p, t.Defaulted, h.Claimed, f)
				}
			}
			all = append(all, h)
		}
	}
	slices.SortFunc(all, func(a, b Host) int {
		return cmp.Or(cmp.Compare(min(len(b.Tenant), 1), min(len(a.Tenant), 1)), cmp.Compare(a.Tenant, b.Tenant), cmp.Compare(a.Host, b.Host),
			cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return all, nil
}

// Breach is a stored value that its Tenant's rules would refuse now, a malformed entry
// of those rules, a suspension, or a Quota that does not exist. Its JSON is part of `audit -o json`.
type Breach struct {
	Tenant    string `json:"tenant"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	Field     string `json:"field"`
	Value     string `json:"value,omitempty"`
	Reason    string `json:"reason"`
	Message   string `json:"message"`
}

// Breaches judges what is stored in the namespace, for one tenant. Empty means all, for either.
// It keeps no object, and lists none if there is no such Tenant. Each of observers is shown every object that is listed.
func Breaches(ctx context.Context, s *cluster.State, namespace, only string, observers ...func(client.Object)) (all []Breach, err error) {
	if namespace != "" {
		only = cmp.Or(only, s.TenantOf[namespace])
	}
	rulesOf := RulesByTenant(s)
	unwanted := func(tenant string) bool { return tenant != only && only+namespace != "" }
	maps.DeleteFunc(rulesOf, func(tenant string, _ *Rules) bool { return unwanted(tenant) })
	rulesByNamespace := map[string]*Rules{}
	for name, tenant := range s.TenantOf {
		if r := rulesIn(s, rulesOf, tenant, name); r != nil && !unwanted(tenant) {
			rulesByNamespace[name] = r
		}
	}
	if len(rulesOf)+len(rulesByNamespace)+len(observers) == 0 {
		return nil, nil
	}
	for tenant, r := range rulesOf {
		if r.tenant.Spec.Suspended != nil {
			all = append(all, suspensionBreach(r.tenant))
		}
		for _, e := range r.Errors {
			all = append(all, Breach{Tenant: tenant, Kind: "Tenant", Name: tenant, Field: e.Field, Reason: v1beta3.ReasonSpecInvalid, Message: e.Error()})
		}
	}
	listIn := []string{namespace}
	if namespace == "" && only != "" && s.Partial { // A member may list only within their namespaces.
		listIn = s.Inventory.Namespaces(only)
	}
	for _, kind := range rulepolicy.Kinds() {
		judge := func(o client.Object) {
			for _, observe := range observers {
				observe(o)
			}
			if r := rulesByNamespace[o.GetNamespace()]; r != nil && !tenancy.IsOwnBinding(o) {
				for _, v := range r.StoredViolations(ctx, kind, o) {
					all = append(all, Breach{r.tenant.Name, kind.Kind, o.GetNamespace(), o.GetName(), v.Field, v.Value, v.Reason, v.String()})
				}
			}
		}
		for _, name := range listIn {
			if err := s.EachStored(ctx, kind, name, judge); err != nil {
				return nil, err
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Breach) int {
		return cmp.Or(cmp.Compare(a.Tenant, b.Tenant), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	})
	for _, tenant := range slices.Sorted(maps.Keys(rulesOf)) {
		if t := s.Tenants[tenant]; lacksQuota(t) {
			all = append(all, Breach{tenant, "Tenant", "", tenant, "spec.quota", t.Spec.Quota, v1beta3.ReasonQuotaNotFound, quota.NotFound(t.Spec.Quota)})
		}
	}
	return all, ctx.Err()
}

// lacksQuota goes by the stored status, since members may not read Quotas.
func lacksQuota(t *cluster.Tenant) bool {
	if t.Stored == nil || t.Stored.Spec.Quota != t.Spec.Quota {
		return false
	}
	c := meta.FindStatusCondition(t.Stored.Status.Conditions, v1beta3.ConditionQuotaEnforced)
	return c != nil && c.Reason == v1beta3.ReasonQuotaNotFound
}
