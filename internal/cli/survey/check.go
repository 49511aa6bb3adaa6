package survey

import (
	"context"
	"fmt"
	"slices"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/admission"
	"github.com/hostfence/hostfence/internal/gateway/translate"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/policy"
)

// Check judges everything that came from files. Call it once. If ctx ends first, it returns the error.
func (s *Survey) Check(ctx context.Context) (Report, error) {
	found, summary := &s.findings, Summary{Tenants: len(s.tenants), Objects: s.judgedOnRead, OtherKinds: s.otherKinds}
	for _, name := range s.TenantNames() {
		for t := s.tenants[name]; t != nil && t.fromFile(); t = t.replaces {
			all := s.judgeTenant(ctx, t)
			if slices.ContainsFunc(all, isNotJudged) {
				summary.Objects++
			}
			s.report(all...)
		}
	}
	s.report(s.judgeDestinations()...)
	if t := s.tenants[s.fallback]; t != nil && t.fromFile() && s.holdsNoObject() && len(found.kept) == 0 {
		s.report(t.finding(Warning, "", reasonNoInput, "the input holds no object to judge for this tenant; add its manifests with -f."))
	}
	pass := s.judge().NewPass()
	for _, o := range s.objects {
		if o.referenceOnly {
			continue
		}
		summary.Objects++
		hosts, err := s.judgeHosts(ctx, pass, o)
		if err != nil {
			return Report{}, err
		}
		if o.notJudged != nil {
			hosts = append(slices.DeleteFunc(hosts, isNotJudged), *o.notJudged)
		}
		if reason, message := s.wrongNamespace(o.Namespace); reason != "" && o.namesNamespace {
			hosts = append(hosts, o.finding(Warning, "metadata.namespace", reason, message))
		}
		s.report(append(hosts, s.judgeForGateway(o)...)...)
	}
	for _, o := range s.hostless {
		s.report(s.judgeForGateway(o)...)
	}
	s.checkRules(ctx, &summary)
	summary.Unreadable, summary.Violations = found.counts[Unreadable], found.counts[Violation]
	summary.Warnings, summary.NotJudged = found.counts[Warning], found.counts[NotJudged]
	summary.Judged, summary.NotJudgedByReason = summary.Objects-summary.NotJudged, found.notJudged
	return Report{Summary: summary, Findings: found.list(s.Limits)}, ctx.Err()
}

func isNotJudged(f Finding) bool { return f.Level == NotJudged }

func (s *Survey) judge() admission.Judge {
	return admission.Judge{Inventory: s.Inventory, Settings: s.Settings}
}

func (o *object) finding(level Level, field, reason, message string) Finding {
	return finding(level, o.source.at(field), o.Ref, field, reason, message)
}

// judgeHosts returns the findings about the object's hosts. At most one of them is NotJudged.
func (s *Survey) judgeHosts(ctx context.Context, pass *admission.Pass, o *object) (all []Finding, err error) {
	tenant, _ := s.Inventory.TenantOf(o.Namespace)
	p := s.Inventory.Policy(tenant)
	switch {
	case tenant == "" && o.Listeners != nil && s.HasNamespace(o.Namespace) && len(s.tenants) > 0:
		return []Finding{o.finding(Note, "", reasonNoTenant, fmt.Sprintf("namespace %q has no tenant's label, so this counts as the platform's, to which no policy applies.", o.Namespace))}, nil
	case tenant == "":
		return []Finding{o.finding(NotJudged, "", reasonNoTenant, s.noTenantMessage(o.Namespace))}, nil
	case !s.KnowsTenant(tenant):
		return []Finding{o.finding(NotJudged, "", reasonNoTenant, fmt.Sprintf("its Tenant %q could not be read; add it with -f.", tenant))}, nil
	case s.tenants[tenant] != nil && s.tenants[tenant].unresolved:
		return []Finding{o.finding(NotJudged, "", reasonVariable, fmt.Sprintf("the policy of Tenant %q holds a variable; substitute variables first.", tenant))}, nil
	}
	var review policy.Review
	if o.request {
		review, err = s.admit(ctx, p, o)
	} else {
		review, err = pass.Stored(ctx, p, o.stored(), s.Inventory.Resolve(o.Object, nil))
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
		if denial := s.askWebhook(ctx, p, o.Namespace, f); denial != "" {
			all = append(all, aboutHost(Violation, f, string(v1beta3.HostClaimed), denial))
			continue
		}
		if warning := p.ExceptionWarning(f); warning != "" {
			all = append(all, aboutHost(Warning, f, reasonExcepted, warning))
		}
		if f.Reason == "" {
			continue
		}
		if parent, unknown := s.unknownParent(o, f); unknown {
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
		if f.CatchAll && s.needsRouteDomain(o, tenant, f.Field) {
			all = append(all, o.finding(NotJudged, f.Field, reasonNoRouteDomain, s.routeDomainMessage()))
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
		for _, w := range s.judge().WildcardWarnings(review) {
			found := o.finding(Warning, w.Field, reasonWildcard, w.Message)
			found.Tenant = tenant
			all = append(all, found)
		}
	}
	return all, nil
}

// unknownParent reports whether the only cause of the finding is a parent that the input lacks.
func (s *Survey) unknownParent(o *object, f policy.Finding) (claims.Ref, bool) {
	for _, p := range o.Parents {
		if p.Field == f.Field && (p.Section != "" || o.IsTraefikRouter()) && s.Inventory.Object(p.Ref) == nil && !s.absent[p.Ref] {
			return p.Ref, f.Reason == v1beta3.HostRequired || f.Reason == v1beta3.WildcardDenied
		}
	}
	return claims.Ref{}, false
}

func (s *Survey) gatewayScope(namespace string) translate.Scope {
	tenant, _ := s.Inventory.TenantOf(namespace)
	return translate.Scope{GatewaySettings: s.Gateway, InTenant: tenant != ""}
}

func (s *Survey) judgeForGateway(o *object) (all []Finding) {
	if o.gateway == nil {
		return nil
	}
	var unknown claims.Ref
	find := func(ref claims.Ref) *claims.Object {
		parent := s.Inventory.Object(ref)
		if parent == nil && !s.absent[ref] {
			unknown = ref
		}
		return parent
	}
	scope, level := s.gatewayScope(o.Namespace), Violation
	consequence, certain := scope.Consequence(o.gateway)
	if !certain {
		level = Warning
	}
	for _, f := range translate.Check(o.gateway, scope, func(ref claims.Ref) bool { return claims.ClassOf(ref, find) == s.Gateway.ClassName }) {
		all = append(all, o.finding(level, f.Field, f.Reason, f.Detail+" "+consequence))
	}
	if len(all) > 0 || unknown.Name == "" {
		return all
	}
	// Most Gateways are another vendor's, so this fails nothing.
	for _, f := range translate.Check(o.gateway, scope, func(ref claims.Ref) bool {
		parent := s.Inventory.Object(ref)
		return ref == unknown || (parent != nil && parent.Gateway != nil && *parent.Gateway == unknown)
	}) {
		all = append(all, o.finding(Note, f.Field, reasonNoParent,
			fmt.Sprintf("%s This matters only if %s, which is not in the input, has class %q.", f.Detail, unknown, s.Gateway.ClassName)))
	}
	return all
}
