package check

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/admission"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/policy"
)

// judgeHosts returns the findings about the object's hosts. At most one of them is NotJudged.
func (c *checker) judgeHosts(ctx context.Context, pass *admission.Pass, o *object) (all []Finding, err error) {
	tenant, _ := c.Inventory.TenantOf(o.Namespace)
	p := policyIn(c.State, tenant, o.Namespace)
	switch {
	case tenant == "" && o.Listeners != nil && c.HasNamespace(o.Namespace) && len(c.Tenants) > 0:
		return []Finding{o.finding(Note, "", reasonNoTenant, fmt.Sprintf("namespace %q has no tenant's label, so this counts as the platform's, to which no policy applies.", o.Namespace))}, nil
	case tenant == "":
		return []Finding{o.finding(NotJudged, "", reasonNoTenant, c.noTenantMessage(o.Namespace))}, nil
	case !c.KnowsTenant(tenant):
		return []Finding{o.finding(NotJudged, "", reasonNoTenant, unreadTenantMessage(tenant))}, nil
	case c.unresolved[c.Tenants[tenant]]:
		return []Finding{o.finding(NotJudged, "", reasonVariable, fmt.Sprintf("the policy of Tenant %q holds a variable; substitute variables first.", tenant))}, nil
	}
	var review policy.Review
	if c.Client != nil {
		review, err = c.admit(ctx, p, o)
	} else {
		review, err = pass.New(ctx, p, o.Indexed, c.Inventory.Resolve(o.Object, nil))
	}
	if err != nil {
		return nil, err
	}
	aboutHost := func(level Level, f policy.Finding, reason, message string) Finding {
		found := o.finding(level, f.Field, reason, message)
		found.Tenant, found.Host = tenant, f.String()
		return found
	}
	for _, f := range review.Findings {
		denial, unconfirmed := askWebhook(ctx, c.State, p, o.Namespace, f)
		c.unconfirmed = c.unconfirmed || unconfirmed
		if denial != "" {
			all = append(all, aboutHost(Violation, f, string(v1beta3.HostClaimed), denial))
			continue
		}
		if warning := p.ExceptionWarning(f); warning != "" {
			all = append(all, aboutHost(Warning, f, reasonExcepted, warning))
		}
		if f.Reason == "" {
			continue
		}
		if parent, unknown := c.unknownParent(o, f); unknown {
			if !slices.ContainsFunc(all, isNotJudged) {
				fix := "set spec.hostnames"
				if o.IsTraefikRouter() {
					fix = "give each rule a Host"
				}
				all = append(all, o.finding(NotJudged, f.Field, reasonNoParent,
					fmt.Sprintf("the route takes its hostname from %s, which is not in the input; add it with -f, or %s.", parent, fix)))
			}
			continue
		}
		if f.CatchAll && c.needsRouteDomain(o, tenant, f.Field) {
			all = append(all, o.finding(NotJudged, f.Field, reasonNoRouteDomain, c.routeDomainMessage()))
			continue
		}
		v := p.Violation(f)
		found := aboutHost(Violation, f, string(v.Reason), v.Detail)
		if !review.Denies(f) {
			found.Level, found.Message = Warning, v.Detail+" Admitted because "+v.WhyAdmitted()+"."
		}
		if v.Holder != "" {
			found.Message += fmt.Sprintf(" The other side is %q.", v.Holder)
		}
		all = append(all, found)
	}
	if !slices.ContainsFunc(all, func(f Finding) bool { return f.Level == Violation }) {
		for _, w := range c.Judge().WildcardWarnings(review) {
			found := o.finding(Warning, w.Field, reasonWildcard, w.Message)
			found.Tenant = tenant
			all = append(all, found)
		}
	}
	return all, nil
}

// unknownParent reports whether the only cause of the finding is a parent that the input lacks.
func (c *checker) unknownParent(o *object, f policy.Finding) (claims.Ref, bool) {
	for _, p := range o.Parents {
		if p.Field == f.Field && (p.Section != "" || o.IsTraefikRouter()) && c.Inventory.Object(p.Ref) == nil && !c.Absent[p.Ref] {
			return p.Ref, f.Reason == v1beta3.HostRequired || f.Reason == v1beta3.WildcardDenied
		}
	}
	return claims.Ref{}, false
}

// needsRouteDomain reports whether a Route may well be admitted, once its router's domain is known.
func (c *checker) needsRouteDomain(o *object, tenant, field string) bool {
	t := c.Tenant(tenant)
	if o.Kind != "Route" || len(c.Extractor.RouteDomains) > 0 || t == nil {
		return false
	}
	if c.Client != nil {
		return c.RouteDomainsHidden && (field == "spec.subdomain" || field == "spec.host")
	}
	hosts := c.Inventory.Policy(tenant).Hosts
	return field == "spec.subdomain" || field == "spec.host" && hosts != nil && (hosts.Open() || ptr.Deref(t.Spec.HostValidationConfig.AllowGeneratedHosts, false))
}

func (c *checker) routeDomainMessage() string {
	if c.Client != nil {
		return "its host depends on the router's domain, which you may not read; give that with --route-domains."
	}
	return "its host depends on the router's domain; give that with --route-domains, or use --live."
}
