package issuance_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/hostfence/hostfence/internal/gateway/certmanager"
	"github.com/hostfence/hostfence/internal/gateway/issuance"
)

func ownedBy(owner, uid types.UID, age time.Duration) metav1.ObjectMeta {
	return metav1.ObjectMeta{UID: uid, CreationTimestamp: metav1.NewTime(now.Add(-age)), OwnerReferences: []metav1.OwnerReference{{UID: owner, Controller: new(true)}}}
}

// status takes conditions written as "Ready=False message".
func status(conditions ...string) (s certmanager.Status) {
	for _, text := range conditions {
		kind, rest, _ := strings.Cut(text, "=")
		holds, message, _ := strings.Cut(rest, " ")
		s.Conditions = append(s.Conditions, metav1.Condition{Type: kind, Status: metav1.ConditionStatus(holds), Message: message})
	}
	return s
}

func TestCondition(t *testing.T) {
	type (
		acme = certmanager.ACMEStatus
		uses = []issuance.Use
	)
	a := need("red", "a.test")
	// attempt has a's Certificate with its present request, and the failed request before that.
	attempt := func(certificate, request certmanager.Status, order, challenge acme) issuance.Observed {
		c := stored(a, day, 0)
		c.Status = certificate
		return issuance.Observed{
			Installed: true, Read: true, Certificates: certificates{c},
			Requests: []certmanager.CertificateRequest{
				{ObjectMeta: ownedBy(c.UID, "request", 0), Status: request}, {ObjectMeta: ownedBy(c.UID, "earlier", day), Status: status("Denied=True Long ago")},
			},
			Orders:     []certmanager.Order{{ObjectMeta: ownedBy("request", "order", 0), Status: order}},
			Challenges: []certmanager.Challenge{{ObjectMeta: ownedBy("order", "challenge", 0), Status: challenge}, {ObjectMeta: ownedBy("another", "", 0), Status: acme{Reason: "Not ours"}}},
		}
	}
	others := func(ages ...time.Duration) issuance.Observed {
		o := issuance.Observed{Installed: true, Read: true}
		for _, age := range ages {
			o.Certificates = append(o.Certificates, stored(need("red", "other.test"), age, 0))
		}
		return o
	}
	until := func(left time.Duration) issuance.Use {
		return issuance.Use{Host: a.Host, Name: a.Name(), NotAfter: now.Add(left)}
	}
	issuing, waiting, none := status("Ready=False No Secret", "Issuing=True No Secret"), status("Ready=False Waiting on the order"), status()
	ready, unserved := attempt(status("Ready=True"), none, acme{}, acme{}), issuance.Use{Host: a.Host, Name: a.Name()}
	renewing := attempt(status("Ready=True", "Issuing=True"), waiting, acme{}, acme{State: "pending", Reason: "no such host"})
	stuck := others(day, day)
	stuck.Certificates[0].Status, stuck.Certificates[1].Status = issuing, issuing
	const exactOnly = `"*": certificates are issued for exact names only; list each in spec.hostnames.`

	for name, c := range map[string]struct {
		observed issuance.Observed
		// uses is unserved if it is nil.
		uses uses
		want string
	}{
		"served":                         {ready, uses{until(day)}, "True CertificateReady Every name has a certificate."},
		"covered by a given certificate": {issuance.Observed{}, uses{{Host: "b.test", NotAfter: now.Add(day)}}, "True CertificateReady Every name has a certificate."},
		"issued, and not loaded":         {ready, nil, `False Pending "a.test": the gateway has not loaded its certificate yet.`},
		"issued, and unusable": {
			ready, uses{{Host: a.Host, Name: a.Name(), Unusable: "it is weak"}}, `False IssuanceFailed "a.test": the issued Secret cannot be served: it is weak.`,
		},
		"no cert-manager": {issuance.Observed{}, nil, `False CertManagerMissing "a.test": cert-manager is not installed; ask your platform team to install it.`},
		"not listed":      {issuance.Observed{Installed: true}, nil, `False Pending "a.test": the gateway has not been able to list its Certificates yet.`},
		"not created":     {others(), nil, `False Pending "a.test": its Certificate is about to be created.`},
		"refused by a webhook": {
			issuance.Observed{Installed: true, Read: true, CreateErrors: map[string]string{a.Name(): "denied"}}, nil,
			`False IssuanceFailed "a.test": the gateway cannot create its Certificate: denied.`,
		},
		"at the day's limit": {others(0, 0), nil, `False LimitExceeded "a.test": tenant "red" has had its limit of 2 new certificates in 24 hours; ` +
			`wait, or ask your platform team to raise limits.newCertificatesPerDay.`},
		"at the total limit": {others(day, day, day), nil, `False LimitExceeded "a.test": tenant "red" has its limit of 3 certificates, among which an unused one ` +
			`counts for up to 7 days; remove names, or ask your platform team to raise limits.certificatesPerTenant.`},
		"at the limit of pending ones": {stuck, nil, `False LimitExceeded "a.test": tenant "red" has its limit of 2 certificates that are not issued yet, among which an unused one ` +
			`counts for a day; wait, correct their names' DNS, or ask your platform team to raise limits.pendingCertificatesPerTenant.`},
		"not seen by cert-manager": {attempt(none, none, acme{}, acme{}), nil, `False Pending "a.test": cert-manager has not issued it yet.`},
		"only the request knows of a missing issuer": {
			attempt(issuing, status("Ready=False No such issuer"), acme{}, acme{}), nil, `False Pending "a.test": cert-manager says: No such issuer.`,
		},
		"or of a denial": {attempt(issuing, status("Denied=True By policy."), acme{}, acme{}), nil, `False IssuanceFailed "a.test": cert-manager says: By policy.`},
		"only the Order knows of a rate limit": {
			attempt(issuing, waiting, acme{State: "errored", Reason: "429"}, acme{State: "valid", Reason: "Authorized"}), nil, `False IssuanceFailed "a.test": cert-manager says: 429.`,
		},
		"only the Challenge knows why the Order is invalid": {
			attempt(status("Issuing=False Invalid order"), waiting, acme{State: "invalid"}, acme{State: "invalid", Reason: "CAA\n\x1bforbids"}), nil,
			`False IssuanceFailed "a.test": cert-manager says: CAA forbids.`,
		},
		"a long error is cut": {
			attempt(status("Issuing=False x"+strings.Repeat("é", 400)), none, acme{}, acme{}), nil, `False IssuanceFailed "a.test": cert-manager says: x` + strings.Repeat("é", 299) + " [cut].",
		},
		"renewal is stuck": {
			renewing, uses{until(day)}, `True RenewalPending "a.test": its certificate is valid until 2030-01-11T00:00:00Z, and not renewed yet; cert-manager says: no such host.`,
		},
		"and then too late": {
			renewing, uses{until(-day)}, `False CertificateExpired "a.test": its certificate expired at 2030-01-09T00:00:00Z, and is still served; cert-manager says: no such host.`,
		},
		"the worst hosts come first, and ten are shown": {
			ready, append(uses{unserved}, slices.Repeat(uses{{}}, 10)...), "False NoExactName " + strings.Repeat(exactOnly+" ", 10) + "1 more are not shown.",
		},
	} {
		if c.uses == nil {
			c.uses = uses{unserved}
		}
		got := issuance.Condition(c.uses, issuance.Obstacles(issuance.Demand{Needs: needs{a}}, c.observed, limits, now), now, 1)
		if text := fmt.Sprint(got.Status, " ", got.Reason, " ", got.Message); text != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, text, c.want)
		}
	}
}
