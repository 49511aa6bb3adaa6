package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/hosts/policy"
	"github.com/hostfence/hostfence/internal/ownership"
	"github.com/hostfence/hostfence/internal/tenancy"
)

// maxShown is the most warnings under one heading, Impact or Overlap.
const maxShown = 8

// Impact warns of the stored objects that would be in violation once t is written. next is
// t's compiled policy. If ctx ends first, a final warning says so.
func (a Auditor) Impact(ctx context.Context, t *v1beta3.Tenant, next *policy.Policy) []string {
	lines, stopped := a.impact(ctx, t, next)
	return shorten("Impact", lines, stopped)
}

// impact returns every warning, and the error of ctx if that ended first.
func (a Auditor) impact(ctx context.Context, t *v1beta3.Tenant, next *policy.Policy) ([]string, error) {
	members := a.judge.Inventory.Namespaces(t.Name)
	namespaces := slices.Clone(members)
	for _, l := range tenancy.Namespaces(t) {
		if tenant, exists := a.judge.Inventory.TenantOf(l.Name); exists && tenant == "" {
			namespaces = append(namespaces, l.Name)
		}
	}
	after, err := a.Tenant(ctx, next, namespaces)

	// Existing violations are not reported again, except on a change from Warn to Enforce.
	var before Report
	stored := a.judge.Inventory.Policy(t.Name)
	if len(after.Violations) > 0 && stored.Hosts != nil && !tightens(stored, next) && err == nil {
		before, err = a.Tenant(ctx, stored, members)
	}
	names := slices.Concat(next.Hosts.Allowed(), after.InUse)
	for _, domain := range next.ExclusiveDomains() {
		if stored.ExclusiveDomain(domain) != domain {
			names = append(names, domain, domain.Wildcard())
		}
	}
	lines := append(newViolations(before, after), a.moving(namespaces, t.Name).takeovers(ctx, next, names)...)
	return lines, cmp.Or(err, ctx.Err())
}

// Move warns of the stored objects that would be in violation once the namespace is the tenant's.
// If ctx ends first, a final warning says so.
func (a Auditor) Move(ctx context.Context, namespace, tenant string) []string {
	next := a.judge.Inventory.Policy(tenant)
	after, err := a.Tenant(ctx, next, []string{namespace})
	var before Report
	// What Warn mode only tolerated is worth a warning if the next tenant enforces it.
	if from, _ := a.judge.Inventory.TenantOf(namespace); from != "" && err == nil && !tightens(a.judge.Inventory.Policy(from), next) {
		before, err = a.Tenant(ctx, a.judge.Inventory.Policy(from), []string{namespace})
	}
	lines := append(newViolations(before, after), a.moving([]string{namespace}, tenant).takeovers(ctx, next, after.InUse)...)
	return shorten("Impact", lines, cmp.Or(err, ctx.Err()))
}

// tightens reports whether stored is in Warn mode and next is not.
func tightens(stored, next *policy.Policy) bool {
	warns := func(p *policy.Policy) bool { return p.Hosts != nil && p.Hosts.Mode() == v1beta3.ModeWarn }
	return warns(stored) && !warns(next)
}

func newViolations(before, after Report) (lines []string) {
	for _, v := range after.Violations {
		if _, old := slices.BinarySearchFunc(before.Violations, v, compare); !old {
			lines = append(lines, fmt.Sprintf("Impact: %s would be in violation: %s for %q.", v.Object, v.Reason, v.String()))
		}
	}
	return lines
}

// shorten cuts the warnings to maxShown, and adds one more if the search stopped early.
func shorten(heading string, lines []string, stopped error) []string {
	if more := len(lines) - maxShown; more > 0 {
		lines = append(lines[:maxShown], fmt.Sprintf("%s: %d more are not shown.", heading, more))
	}
	if stopped != nil {
		lines = append(lines, heading+": the check ran out of time, so there may be more.")
	}
	return lines
}

// takeovers warns of other tenants' objects that would lose one of the names, or a name that overlaps
// one, if next came into force.
func (a Auditor) takeovers(ctx context.Context, next *policy.Policy, names []hostname.Name) []string {
	var lines []string
	for name := range a.overlapping(ctx, names) {
		if !a.judge.Settings.Ownership || ctx.Err() != nil {
			break
		}
		var uses []ownership.Use
		a.judge.Inventory.Read(func(w ownership.World) { uses = slices.Clone(w.Uses(name)) })
		// The objects of one tenant that use the name alike share a verdict.
		loses := map[ownership.Use]bool{}
		for _, use := range uses {
			if use.Tenant == "" || use.Tenant == next.Tenant || a.judge.Moved[use.Object.Namespace] != "" || ctx.Err() != nil {
				continue
			}
			alike := use
			alike.Object = nil
			if _, known := loses[alike]; !known {
				c := claims.Claim{Host: name.Reaching(use.Reach), Generated: use.Generated, Warn: use.Warn, Solver: use.Solver, BeatsExactNames: use.BeatsExactNames}
				loses[alike] = a.wouldLose(use.Tenant, c, next)
			}
			if loses[alike] {
				lines = append(lines, fmt.Sprintf("Impact: %s of tenant %q would be in violation: %s for %q.", use.Object.Ref, use.Tenant, v1beta3.HostClaimed, name))
			}
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

func (a Auditor) wouldLose(tenant string, c claims.Claim, next *policy.Policy) (loses bool) {
	// A name that its own policy denies is that violation, whoever holds it. A solver may be admitted all the same.
	if p := a.judge.Inventory.Policy(tenant); !c.Solver && !ownership.AppliesTo(p, policy.Finding{Claim: c, Reason: p.Check(c)}) {
		return false
	}
	a.judge.Inventory.Read(func(current ownership.World) {
		loses = ownership.Decide(a.judge.Assuming(next).Apply(current), tenant, c).Conflict.Exists() && !ownership.Decide(current, tenant, c).Conflict.Exists()
	})
	return loses
}

// overlapping returns the names, the wildcards above them, and what is used under those that are wildcards.
func (a Auditor) overlapping(ctx context.Context, names []hostname.Name) map[hostname.Name]bool {
	all := map[hostname.Name]bool{}
	for _, name := range names {
		all[name] = true
		for domain := range name.Ancestors() {
			all[domain.Wildcard()] = true
		}
		if name.IsWildcard() && ctx.Err() == nil {
			a.judge.Inventory.Read(func(w ownership.World) {
				for below := range w.Below(name.Reaching(hostname.AnyDepth)) {
					all[below] = true
				}
			})
		}
	}
	return all
}
