package audit

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/controllers/apply"
	"github.com/hostfence/hostfence/internal/audit"
	"github.com/hostfence/hostfence/internal/hosts/policy"
)

const (
	// countDelay is how long a count that was put off waits for its next try.
	countDelay = 3 * time.Second
	// maxListed bounds the violations in a status, and also the exceptions.
	maxListed = 50
)

func setStatus(pass *apply.Pass, p *policy.Policy, report audit.Report, expiring []policy.Exception, announced bool) {
	pass.Status.Hosts = v1beta3.HostsStatus{
		Mode:               v1beta3.ModeEnforce,
		InUse:              int32(len(report.InUse)),
		ViolationCount:     int32(len(report.Violations)),
		Violations:         listed(report),
		EventsRaised:       len(report.Violations) > 0 && announced,
		ExpiringExceptions: listedExceptions(expiring),
	}
	if p.Hosts != nil {
		pass.Status.Hosts.Mode = p.Hosts.Mode()
	}
	if len(report.Violations) == 0 {
		pass.SetCondition(v1beta3.ConditionHostsCompliant, true, v1beta3.ReasonNoViolations, "Every stored object would be admitted now.")
		return
	}
	message := fmt.Sprintf("Hosts of stored objects that would be denied now: %d. See status.hosts.violations.", len(report.Violations))
	if !announced {
		message += " Some have no Event yet."
	}
	pass.SetCondition(v1beta3.ConditionHostsCompliant, false, v1beta3.ReasonViolationsFound, message)
}

// writeStatus puts off a change of nothing but the count of names, while the tenant creates routes in a burst.
func (r *reconciler) writeStatus(ctx context.Context, pass *apply.Pass) error {
	stored, rest := pass.Tenant.Status, pass.Status
	rest.Hosts.InUse = stored.Hosts.InUse
	if pass.Status.Hosts.InUse != stored.Hosts.InUse && equality.Semantic.DeepEqual(rest, stored) && !r.feed.Pacer.Allow(pass.Tenant.Name) {
		pass.WakeAt(time.Now().Add(countDelay))
		return nil
	}
	return pass.WriteStatus(ctx)
}

func listed(report audit.Report) (all []v1beta3.HostViolation) {
	for _, v := range report.Violations[:min(len(report.Violations), maxListed)] {
		all = append(all, v.Status())
	}
	return all
}

// expiringExceptions returns those that are to be reported, and wakes the tenant when the next one is.
// The inventory wakes it when one ends.
func expiringExceptions(pass *apply.Pass, p *policy.Policy) []policy.Exception {
	horizon := time.Now().Add(policy.ExceptionNotice)
	if later := p.At(horizon).Exceptions(); len(later) > 0 {
		pass.WakeAt(later[0].Until.Add(-policy.ExceptionNotice))
	}
	return p.ExceptionsEndingBy(horizon)
}

func listedExceptions(ending []policy.Exception) (all []v1beta3.HostException) {
	for _, e := range ending[:min(len(ending), maxListed)] {
		all = append(all, v1beta3.HostException{Host: string(e.Host), Until: e.End(), Reason: e.Reason})
	}
	return all
}
