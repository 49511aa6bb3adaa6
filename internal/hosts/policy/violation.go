package policy

import (
	"fmt"
	"strings"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/hosts/claims"
)

// Violation is a claim that a tenant may not make, in words for its developer.
// Users' text in it is quoted, and it is always one line.
type Violation struct {
	Field  string
	Host   string
	Reason v1beta3.HostReason
	// Detail names the tenant and the host, and says what to do.
	Detail string
	// Stored is true if the object already made the claim before this request.
	Stored bool
	// Holder is Finding.Holder. It goes to the audit log, never into the message.
	Holder string
	// byKind is true if it is hosts.otherKinds, and not the Tenant, that is in Warn mode.
	byKind bool
}

// WhyAdmitted says why a violation that is only warned about does not refuse the request. It follows "because".
func (v Violation) WhyAdmitted() string {
	switch {
	case v.Stored:
		return "the object already had it"
	case v.byKind:
		return "the cluster's hosts.otherKinds is Warn"
	}
	return "the policy is in Warn mode"
}

func (v Violation) String() string { return v.Field + ": " + string(v.Reason) + ": " + v.Detail }

// Violation puts a finding that has a reason into words.
func (p *Policy) Violation(f Finding) Violation { return p.violation(f, true) }

func (p *Policy) violation(f Finding, withHint bool) Violation {
	subject := fmt.Sprintf("use %q", f.String())
	switch {
	case f.Reason == v1beta3.LimitExceeded:
		subject = "have this object"
	case f.Reason == v1beta3.TenantSuspended:
		subject = fmt.Sprintf("add %q", f.String())
	case f.CatchAll:
		subject = "take every host"
	}
	detail := fmt.Sprintf("tenant %q may not %s", p.Tenant, subject)
	if f.Detail != "" {
		detail += ": " + f.Detail
	} else {
		detail += p.explain(f, withHint)
	}
	return Violation{Field: f.Field, Host: f.String(), Reason: f.Reason, Detail: detail, Stored: !f.Added, Holder: f.Holder,
		byKind: f.Warn && p.Hosts != nil && !p.Hosts.warn}
}

// explain continues the sentence `tenant "t" may not use "h"`.
func (p *Policy) explain(f Finding, withHint bool) string {
	switch f.Reason {
	case v1beta3.TenantNotFound:
		return fmt.Sprintf(": the namespace's label %s names it, but there is no such Tenant. "+
			"Apply the Tenant first, or ask your platform team to create it or to correct the label.", v1beta3.TenantLabel)
	case v1beta3.TenantSuspended:
		if !withHint { // The reason may be long, and the first lines have it.
			return " while it is suspended."
		}
		return " while it is suspended: " + p.Suspended + " Ask your platform team."
	case v1beta3.PolicyInvalid:
		return fmt.Sprintf(": its policy is broken at %s, so no host can be added. "+
			"Ask your platform team to repair the Tenant.", p.Errors[0].Field)
	case v1beta3.HostInvalid:
		return ": " + f.Problem + "."
	case v1beta3.HostRequired:
		if p.Hosts.Open() { // No Allowance follows to say where the field is.
			return ". " + f.Problem + ", or ask your platform team for allowCatchAll: true in the Tenant's spec.hostValidationConfig."
		}
		return ". " + f.Problem + ", or ask your platform team for allowCatchAll."
	case v1beta3.WildcardDenied:
		cause := ": " + p.whoSets("denyWildcards") + " sets denyWildcards. "
		if f.CatchAll {
			return cause + f.Problem + "."
		}
		if f.Source == claims.FromPods {
			return cause + origin(f.Claim) + "Annotate a Service with a cluster IP instead."
		}
		return cause + origin(f.Claim) + "Name each host instead."
	default:
		text := ". " + origin(f.Claim)
		if withHint {
			text += p.Hosts.hint(f.Claim)
		}
		return strings.TrimSpace(text)
	}
}

// origin explains a host that the developer did not write in the field.
func origin(c claims.Claim) string {
	switch {
	case c.Source == claims.FromParent:
		return "The route has no spec.hostnames, so it takes this one from its parent's listener. "
	case c.Source == claims.FromParentRouter:
		return "A rule names no host, so it takes this one from the parent IngressRoute. "
	case c.Source == claims.FromPods:
		return "For a headless Service, external-dns also publishes a name under the annotation's for each Pod. "
	case c.Source == claims.FromStatus:
		return "The status names a host that the spec does not claim. "
	case c.Redirect:
		return "The annotation serves this name too, as a redirect: remove it if you do not need that. "
	case c.Host.Name.IsWildcard() && (c.Field == "spec.host" || c.Field == "spec.subdomain"):
		return "With wildcardPolicy Subdomain, a Route takes every name beside its own. "
	}
	return ""
}

// Denial is the message for a refused request: each violation on a line, then
// what the tenant may use.
func (p *Policy) Denial(denied []Violation) string {
	var lines []string
	if len(denied) > 1 {
		lines = append(lines, fmt.Sprintf("%d violations:", len(denied)))
	}
	needsAllowance := false
	for _, v := range denied {
		lines = append(lines, v.String())
		needsAllowance = needsAllowance || v.Reason == v1beta3.HostNotAllowed || v.Reason == v1beta3.HostRequired
	}
	if needsAllowance {
		lines = append(lines, p.Allowance()...)
	}
	return strings.Join(lines, "\n")
}

// Allowance says, in two lines, what the tenant may use and how to get more. It
// is nil for a policy without a grant.
func (p *Policy) Allowance() []string {
	if p.Hosts == nil || p.Hosts.Open() {
		return nil
	}
	more := fmt.Sprintf("For anything else, ask your platform team to extend spec.hostValidationConfig of Tenant %q. The Tenant must be applied first.", p.Tenant)
	return []string{"Allowed: " + p.Hosts.allowance + ".", strings.TrimSpace(p.DefaultGrantsNote() + " " + more)}
}

// maxWarnings keeps a response within what the API server passes on to a client.
const maxWarnings = 12

// Warnings are the lines for violations that did not refuse the request.
func Warnings(warned []Violation) []string { return warnings(warned, "Admitted") }

// WarningsBesideDenial are Warnings for a request that other violations refused.
func WarningsBesideDenial(warned []Violation) []string {
	return warnings(warned, "Not a reason for the denial,")
}

func warnings(warned []Violation, outcome string) []string {
	var lines []string
	for _, v := range warned[:min(len(warned), maxWarnings)] {
		lines = append(lines, v.String()+" "+outcome+" because "+v.WhyAdmitted()+".")
	}
	if more := len(warned) - maxWarnings; more > 0 {
		lines = append(lines, fmt.Sprintf("%d more violations are not shown.", more))
	}
	return lines
}
