package issuance_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/internal/gateway/certmanager"
	"github.com/hostfence/hostfence/internal/gateway/issuance"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
)

const day = 24 * time.Hour

var (
	now    = time.Date(2030, 1, 10, 0, 0, 0, 0, time.UTC)
	shared = types.NamespacedName{Namespace: "platform", Name: "shared"}
	limits = v1alpha1.Limits{CertificatesPerTenant: 3, NewCertificatesPerDay: 2, PendingCertificatesPerTenant: 2}
)

type (
	needs        = []issuance.Need
	certificates = []certmanager.Certificate
)

func need(tenant string, host hostname.Name) issuance.Need {
	return issuance.Need{Host: host, Tenant: tenant, Issuer: "acme", Gateway: shared}
}

// stored is the issued Certificate of the need. It has been unused for the given time, unless that is zero.
func stored(n issuance.Need, age, unused time.Duration) certmanager.Certificate {
	c := issuance.Decide(issuance.Demand{Needs: needs{n}}, true, nil, limits, now).Create[0]
	c.UID, c.CreationTimestamp, c.Status.NotAfter = types.UID(c.Name), metav1.NewTime(now.Add(-age)), &metav1.Time{Time: now.Add(day)}
	if unused > 0 {
		c.Annotations[issuance.UnusedAnnotation] = now.Add(-unused).Format(time.RFC3339)
	}
	return *c
}

func summary(p issuance.Plan) (lines []string) {
	of := func(c *certmanager.Certificate) string {
		return c.Labels[issuance.TenantLabel] + "/" + c.Spec.DNSNames[0]
	}
	for _, c := range p.Create {
		lines = append(lines, "create "+of(c))
	}
	for _, e := range p.Edit {
		lines = append(lines, fmt.Sprintf("edit %s: on %s, unused since %q", of(e.To), e.To.Annotations[certmanager.ParentNameAnnotation], e.To.Annotations[issuance.UnusedAnnotation]))
	}
	for _, c := range p.Delete {
		lines = append(lines, "delete "+of(c))
	}
	for _, name := range p.DeleteSecrets {
		lines = append(lines, "delete Secret "+name)
	}
	if !p.Next.IsZero() {
		lines = append(lines, "again in "+p.Next.Sub(now).String())
	}
	return lines
}

func TestDecide(t *testing.T) {
	a, b, c, d := need("red", "a.test"), need("red", "b.test"), need("red", "c.test"), need("red", "d.test")
	idle, elsewhere, reissued := a, a, a
	idle.Idle, elsewhere.Gateway.Name, reissued.Issuer = true, "other", "private"
	neverIssued, foreign := stored(a, 2*day, day), stored(a, 30*day, 8*day)
	neverIssued.Status.NotAfter, foreign.Labels = nil, nil
	stuck, failed := stored(a, 2*day, 0), stored(a, 2*day, 0)
	stuck.Status, failed.Status = status("Issuing=True"), status("Issuing=False")
	overdue, broken := certificates{stored(a, 30*day, 7*day)}, map[types.NamespacedName]bool{shared: true}
	secret := func(age time.Duration, inUse bool) map[string]issuance.Secret {
		return map[string]issuance.Secret{a.Name(): {Created: now.Add(-age), InUse: inUse}}
	}
	const inUse = `edit red/a.test: on shared, unused since ""`

	for name, test := range map[string]struct {
		issuance.Demand
		incomplete bool
		stored     certificates
		want       []string
	}{
		"a need that has its Certificate costs no write": {Demand: issuance.Demand{Needs: needs{a}}, stored: certificates{stored(a, day, 0)}},
		"a route that is not accepted gets none":         {Demand: issuance.Demand{Needs: needs{idle}}},
		"but keeps the one that it has":                  {Demand: issuance.Demand{Needs: needs{idle}}, stored: overdue, want: []string{inUse}},
		"the solver follows the route to another Gateway": {
			Demand: issuance.Demand{Needs: needs{elsewhere}}, stored: overdue, want: []string{`edit red/a.test: on other, unused since ""`},
		},
		"the oldest routes get the day's certificates, and other tenants theirs": {
			Demand: issuance.Demand{Needs: needs{c, b, a, need("blue", "e.test")}},
			want:   []string{"create red/c.test", "create red/b.test", "create blue/e.test", "again in 24h0m0s"},
		},
		"an unused certificate still counts for the day": {
			Demand: issuance.Demand{Needs: needs{b, c}}, stored: certificates{stored(a, 20*time.Hour, time.Hour), stored(b, time.Hour, 0)}, want: []string{"again in 4h0m0s"},
		},
		"yesterday's count only in the total": {
			Demand: issuance.Demand{Needs: needs{a, b, c, d}}, stored: certificates{stored(a, day, 0), stored(b, day, 0)}, want: []string{"create red/c.test", "again in 24h0m0s"},
		},
		"one that is stuck leaves room for fewer": {
			Demand: issuance.Demand{Needs: needs{a, b, c}}, stored: certificates{stuck}, want: []string{"create red/b.test", "again in 24h0m0s"},
		},
		"one that has failed does not": {
			Demand: issuance.Demand{Needs: needs{a, b, c}}, stored: certificates{failed}, want: []string{"create red/b.test", "create red/c.test"},
		},
		"the platform has no limit": {
			Demand: issuance.Demand{Needs: needs{need("", "a.test"), need("", "b.test"), need("", "c.test")}}, want: []string{"create /a.test", "create /b.test", "create /c.test"},
		},
		"an unused one is marked":                    {stored: certificates{stored(a, day, 0)}, want: []string{`edit red/a.test: on shared, unused since "2030-01-10T00:00:00Z"`}},
		"it stays for a week":                        {stored: certificates{stored(a, 30*day, 6*day)}, want: []string{"again in 24h0m0s"}},
		"and then goes":                              {stored: overdue, want: []string{"delete red/a.test"}},
		"one that was never issued goes after a day": {stored: certificates{neverIssued}, want: []string{"delete red/a.test"}},
		"a new holder gets its own, and the old one goes after a day": {
			Demand: issuance.Demand{Needs: needs{need("blue", "a.test")}}, stored: certificates{stored(a, 30*day, day)}, want: []string{"create blue/a.test", "delete red/a.test"},
		},
		"an earlier issuer's stays while it is served": {
			Demand: issuance.Demand{Needs: needs{reissued}, Secrets: secret(30*day, true)}, stored: overdue, want: []string{"create red/a.test", inUse},
		},
		"an incomplete snapshot prunes nothing":   {incomplete: true, stored: overdue},
		"nor does a broken Gateway":               {Demand: issuance.Demand{Broken: broken}, stored: overdue, want: []string{inUse}},
		"somebody else's Certificate is let be":   {Demand: issuance.Demand{Secrets: secret(30*day, false)}, stored: certificates{foreign}},
		"a Secret without a Certificate goes":     {Demand: issuance.Demand{Secrets: secret(7*day, false)}, want: []string{"delete Secret " + a.Name()}},
		"unless it is new":                        {Demand: issuance.Demand{Secrets: secret(6*day, false)}, want: []string{"again in 24h0m0s"}},
		"or in use":                               {Demand: issuance.Demand{Secrets: secret(7*day, true)}},
		"or may be that of a broken Gateway":      {Demand: issuance.Demand{Secrets: secret(7*day, false), Broken: broken}},
		"or that of a namespace that is not read": {Demand: issuance.Demand{Secrets: secret(7*day, false)}, incomplete: true},
	} {
		if diff := cmp.Diff(test.want, summary(issuance.Decide(test.Demand, !test.incomplete, test.stored, limits, now))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
