package issuance

import (
	"fmt"
	"maps"
	"time"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/internal/gateway/certmanager"
)

const day = 24 * time.Hour

// Plan is the writes that are due.
type Plan struct {
	Create []*certmanager.Certificate
	Edit   []Edit
	// Delete has Certificates that go with their Secrets, and DeleteSecrets the names of Secrets whose Certificate is gone already.
	Delete        []*certmanager.Certificate
	DeleteSecrets []string
	// Next is when time alone changes the plan. It is zero for never.
	Next time.Time
	// refused says, by name, which limit keeps a Certificate from being created.
	refused map[string]string
}

// Edit is a change of a Certificate's annotations.
type Edit struct{ From, To *certmanager.Certificate }

// HasWrites reports whether anything is due.
func (p Plan) HasWrites() bool {
	return len(p.Create)+len(p.Edit)+len(p.Delete)+len(p.DeleteSecrets) > 0
}

// Decide compares the demand with the Certificates in its namespace. Unless complete is true, the demand may lack needs, and nothing counts as unused.
func Decide(d Demand, complete bool, stored []certmanager.Certificate, limits v1alpha1.Limits, now time.Time) Plan {
	p, others := Plan{refused: map[string]string{}}, map[string]*certmanager.Certificate{}
	used := map[string]allowance{}
	for i := range stored {
		c := &stored[i]
		if tenant, ours := c.Labels[TenantLabel]; ours && IsName(c.Name) {
			others[c.Name], used[tenant] = c, used[tenant].with(c.CreationTimestamp.Time, d.pending(c), now)
		}
	}
	for _, need := range d.Needs {
		name := need.Name()
		have, refusal := others[name], used[need.Tenant].refusal(need.Tenant, limits)
		delete(others, name)
		switch {
		case have != nil:
			p.annotate(have, need.annotations())
		case need.Idle:
		case refusal != "":
			p.refused[name] = refusal
			p.decideAgainAt(used[need.Tenant].growsAt)
		default:
			p.Create, used[need.Tenant] = append(p.Create, need.certificate(d.Namespace)), used[need.Tenant].with(now, true, now)
		}
	}
	if complete {
		p.prune(d, others, now)
		p.pruneSecrets(d, stored, now)
	}
	return p
}

// annotate sets the annotations, and removes UnusedAnnotation unless that is among them.
func (p *Plan) annotate(c *certmanager.Certificate, annotations map[string]string) {
	want := map[string]string{}
	maps.Copy(want, c.Annotations)
	delete(want, UnusedAnnotation)
	maps.Copy(want, annotations)
	if !maps.Equal(want, c.Annotations) {
		next := c.DeepCopy()
		next.Annotations = want
		p.Edit = append(p.Edit, Edit{c, next})
	}
}

func (p *Plan) decideAgainAt(at time.Time) {
	if !at.IsZero() && (p.Next.IsZero() || at.Before(p.Next)) {
		p.Next = at
	}
}

// allowance is what one tenant has used of its limits.
type allowance struct {
	total, today, pending int
	// growsAt is when the oldest of today's certificates is a day old.
	growsAt time.Time
}

func (a allowance) with(created time.Time, pending bool, now time.Time) allowance {
	a.total++
	if pending {
		a.pending++
	}
	if end := created.Add(day); end.After(now) {
		a.today++
		if a.growsAt.IsZero() || end.Before(a.growsAt) {
			a.growsAt = end
		}
	}
	return a
}

// refusal is empty if the tenant may have one more certificate.
func (a allowance) refusal(tenant string, limits v1alpha1.Limits) string {
	switch {
	case tenant == "":
	case a.total >= int(limits.CertificatesPerTenant):
		return fmt.Sprintf("tenant %q has its limit of %d certificates, among which an unused one counts for up to %d days; "+
			"remove names, or ask your platform team to raise limits.certificatesPerTenant", tenant, limits.CertificatesPerTenant, keepUnused/day)
	case a.today >= int(limits.NewCertificatesPerDay):
		return fmt.Sprintf("tenant %q has had its limit of %d new certificates in 24 hours; "+
			"wait, or ask your platform team to raise limits.newCertificatesPerDay", tenant, limits.NewCertificatesPerDay)
	case a.pending >= int(limits.PendingCertificatesPerTenant):
		return fmt.Sprintf("tenant %q has its limit of %d certificates that are not issued yet, among which an unused one counts for a day; "+
			"wait, correct their names' DNS, or ask your platform team to raise limits.pendingCertificatesPerTenant", tenant, limits.PendingCertificatesPerTenant)
	}
	return ""
}
