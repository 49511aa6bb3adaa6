package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/cluster"
	"github.com/hostfence/hostfence/internal/cli/describe"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/hosts/policy"
	"github.com/hostfence/hostfence/internal/ownership"
)

// Explanation answers, in sentences, what a tenant can do with a name.
type Explanation struct {
	// Admitted is false if an object with the name would be denied.
	Admitted bool
	Verdict  string
	// Remedy is empty if nothing is in the way.
	Remedy  string
	Hairpin string
	// Required is empty unless the tenant's requests must pass a route service.
	Required string
}

// Explain judges the name as the host of a new Ingress. If the user sees too little of the cluster, it
// tries one in the namespace, or else in the tenant's first.
func Explain(ctx context.Context, s *cluster.State, tenant, namespace string, name hostname.Name) (Explanation, error) {
	p := policyIn(s, tenant, namespace)
	review, err := s.Judge().NewPass().New(ctx, p, &claims.Object{}, []claims.Claim{{Host: name.Reaching(hostname.OneLabel)}})
	if err != nil {
		return Explanation{}, err
	}
	f := review.Findings[0]
	var inherited v1beta3.Defaulted
	if t := s.Tenant(tenant); t != nil {
		inherited = t.Defaulted
	}
	e := Explanation{Admitted: !review.Denies(f), Hairpin: describe.Marked(hairpin(p, name), inherited.Sets("routeServices.hairpinning"))}
	if p.RequiredService.Name != "" {
		e.Required = describe.Marked(fmt.Sprintf("RouteService %q, first, for every request on hostfence's gateway", p.RequiredService), inherited.Sets("routeServices.required"))
	}
	if own := s.Inventory.Namespaces(tenant); len(own) > 0 && !slices.Contains(own, namespace) {
		namespace = own[0]
	}
	denial, unconfirmed := askWebhook(ctx, s, p, namespace, f)
	switch {
	case denial != "":
		e.Admitted, e.Verdict = false, fmt.Sprintf("no, %s: %s", v1beta3.HostClaimed, denial)
	case !e.Admitted:
		e.Verdict, e.Remedy = fmt.Sprintf("no, %s: %s", f.Reason, p.Violation(f).Detail), remedy(p, inherited, name, f)
	case f.Reason != "":
		e.Verdict, e.Remedy = fmt.Sprintf("%s, %s: %s", describe.Marked("only in Warn mode", p.FromDefaults("mode")), f.Reason, p.Violation(f).Detail), remedy(p, inherited, name, f)
	case p.ExceptionWarning(f) != "":
		exception, _ := p.Hosts.Exception(f.Claim)
		e.Verdict = describe.Marked("yes, but "+exception.Terms(), p.FromDefaults("exceptions"))
	case p.Hosts.Open():
		e.Verdict = "yes, because the policy has no grant, so every name passes"
	default:
		grant := p.Hosts.Grant(name)
		entry := fmt.Sprintf("%q", grant.Entry)
		if grant.Field == "allowedRegex" {
			entry = policy.Backquote(grant.Entry)
		}
		e.Verdict = describe.Marked(fmt.Sprintf("yes, by %s in %s", entry, grant.Field), p.FromDefaults(grant.Field))
	}
	if unconfirmed {
		e.Verdict += ", unless somebody else has it: you may neither see that nor try it in a dry run"
	}
	return e, nil
}

func remedy(p *policy.Policy, inherited v1beta3.Defaulted, name hostname.Name, f policy.Finding) string {
	where := fmt.Sprintf("%s of Tenant %q", configField, p.Tenant)
	if grants := p.DefaultGrants(); len(grants) > 0 {
		where += "; what it sets replaces the defaults' " + strings.Join(grants, " or ")
	}
	switch f.Reason {
	case v1beta3.HostNotAllowed:
		return fmt.Sprintf("add %q to allowed, or a domain above it to allowedDomains, in %s", name, where)
	case v1beta3.WildcardDenied:
		lift := "unset denyWildcards"
		if p.FromDefaults("denyWildcards") {
			lift = "set denyWildcards: false"
		}
		if p.Hosts.Open() || p.Hosts.Grant(name).Rank != policy.None {
			return lift + " in " + where
		}
		return fmt.Sprintf("%s and add %q to allowed in %s", lift, name, where)
	case v1beta3.TenantSuspended:
		switch {
		case !p.Exists():
			return fmt.Sprintf("create Tenant %q again, without spec.suspended", p.Tenant)
		case inherited.Sets("suspended"):
			return "take suspended out of " + v1beta3.DefaultsField
		}
		return fmt.Sprintf("take spec.suspended out of Tenant %q", p.Tenant)
	case v1beta3.HostClaimed:
		if f.Detail == (ownership.Conflict{Obstacle: ownership.UsedOutside}).Detail() {
			return fmt.Sprintf("remove the name from %s, or add it to allowed in %s", f.Holder, where)
		}
		return fmt.Sprintf("list %q in allowed of Tenant %q and not of %q, or in shared of both", name, p.Tenant, f.Holder)
	default:
		return ""
	}
}

// hairpin says whether the Tenant lets calls to the name hairpin. It cannot say whether
// they will, because only the gateway knows whether it serves the name.
func hairpin(p *policy.Policy, name hostname.Name) string {
	switch h := p.Hairpinning; {
	case name.IsWildcard():
		return "no, a wildcard cannot be called"
	case !h.Enabled:
		return "no, hairpinning is off for this tenant"
	case h.Unrestricted():
		return "yes if the gateway serves the URL, whoever's route that is: there is no allowlist (CVE-2019-3789)"
	case h.Entry(name) == "":
		return "no, it is not on the hairpinning allowlist"
	default:
		return fmt.Sprintf("yes, by %q on the allowlist, if the gateway serves the URL from an entitled route", h.Entry(name))
	}
}

// maxUsersShown bounds the tenants that Users names.
const maxUsersShown = 10

// Holder says who holds the name, or whom it is reserved for.
func Holder(s *cluster.State, name hostname.Name) string {
	var reserved []string
	var r *ownership.Record
	var outside *claims.Object
	s.Inventory.Read(func(w ownership.World) {
		reserved, r = ownership.ReservedFor(w, name), w.Record(name)
		for _, use := range w.Uses(name) {
			if use.Outside() && (outside == nil || use.Object.Age.Compare(outside.Age) < 0) {
				outside = use.Object
			}
		}
		for domain := range name.Ancestors() {
			if above := w.Record(domain.Wildcard()); r == nil && reserved == nil && above != nil && above.Host.Covers(name) {
				r = above
			}
		}
	})
	switch {
	case reserved != nil && (r == nil || !slices.Contains(reserved, r.Tenant)):
		var all []string
		for _, tenant := range reserved {
			all = append(all, describeReserved(s, tenant, name))
		}
		return strings.Join(all, "; ")
	case r == nil && outside != nil:
		return fmt.Sprintf("no tenant; %s uses it, outside every tenant", outside.Ref)
	case r == nil:
		return "nobody"
	}
	text := fmt.Sprintf("tenant %q, since %s", r.Tenant, r.Since.UTC().Format(time.RFC3339))
	if r.Host.Name != name {
		text += fmt.Sprintf(", through %q", r.Host.Name)
	}
	return text
}

func describeReserved(s *cluster.State, tenant string, name hostname.Name) string {
	p := s.Inventory.Policy(tenant)
	text := fmt.Sprintf("tenant %q, by %q in exclusiveDomains", tenant, p.ExclusiveDomain(name))
	if p.Hosts != nil && p.Hosts.Grant(name).Rank == policy.Listed {
		text = fmt.Sprintf("tenant %q, by %q in allowed", tenant, name)
	}
	if len(s.Inventory.Namespaces(tenant)) == 0 {
		text += "; it has no namespaces, so the name is reserved for the platform"
	}
	return text
}

// Users says which tenants would be admitted for the name now.
func Users(ctx context.Context, s *cluster.State, name hostname.Name) (string, error) {
	var users, reserved []string
	s.Inventory.Read(func(w ownership.World) { reserved = ownership.ReservedFor(w, name) })
	for _, tenant := range s.TenantNames() {
		e, err := Explain(ctx, s, tenant, "", name)
		if err != nil {
			return "", err
		}
		switch {
		case !e.Admitted:
		case slices.Contains(reserved, tenant) && len(s.Inventory.Namespaces(tenant)) == 0:
			users = append(users, "objects outside every tenant")
		default:
			users = append(users, fmt.Sprintf("tenant %q", tenant))
		}
	}
	if more := len(users) - maxUsersShown; more > 0 {
		users = append(users[:maxUsersShown], fmt.Sprintf("and %d more", more))
	}
	return cmp.Or(strings.Join(users, ", "), "no tenant"), nil
}
