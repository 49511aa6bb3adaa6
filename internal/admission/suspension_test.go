package admission_test

import (
	"testing"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/admission"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
)

func TestASuspendedTenantAddsNoHost(t *testing.T) {
	const denied = "denied spec.rules[0].host TenantSuspended"
	red := withHosts("red", config{AllowedDomains: []string{"apps.dev"}, Mode: v1beta3.ModeWarn})
	red.Spec.Suspended = &v1beta3.Suspension{}
	judge := newJudge(red, withHosts("blue", config{AllowedDomains: []string{"apps.dev"}}))
	certifying := func(kind string, host hostname.Name) *claims.Object {
		o := ingress("red", "web", 3, version(host))
		o.Group, o.Kind, o.Claims[0].Certificate = claims.CertManagerGroup, kind, true
		return o
	}
	site := ingress("red", "site", 1, version("red.apps.dev"))
	judge.Inventory.SetObject(site)
	judge.Inventory.SetObject(certifying("Certificate", "red.apps.dev"))

	for sentence, c := range map[string]struct {
		stored admission.Version
		next   *claims.Object
		want   string
	}{
		"a granted name is refused":       {next: ingress("red", "new", 2, version("new.apps.dev")), want: denied},
		"so is one that Warn would admit": {next: ingress("red", "new", 2, version("other.dev")), want: denied},
		"an object keeps its names":       {stored: version("red.apps.dev"), next: site},
		"a stored Certificate is renewed": {next: certifying("CertificateRequest", "red.apps.dev")},
		"no other name is certified":      {next: certifying("CertificateRequest", "new.apps.dev"), want: denied},
		"another tenant gets no name":     {next: ingress("blue", "new", 2, version("red.apps.dev")), want: "denied spec.rules[0].host HostClaimed"},
	} {
		write := admission.HostWrite{Policy: judge.Inventory.Policy(c.next.Namespace), Object: c.next.Ref, Stored: c.stored, Next: admission.Version{Claims: c.next.Claims}, DryRun: true}
		if review, err := judge.Hosts(t.Context(), write); err != nil || describe(review) != c.want {
			t.Errorf("%s: got %q, %v; want %q", sentence, describe(review), err, c.want)
		}
	}
	p := judge.Inventory.Policy("red")
	if review, err := judge.NewPass().Stored(t.Context(), p, site, site.Claims); err != nil || describe(review) != "" {
		t.Errorf("a stored object is in violation: %q, %v", describe(review), err)
	}
	if review, err := judge.NewPass().New(t.Context(), p, site, site.Claims); err != nil || describe(review) != denied {
		t.Errorf("an object from a file: got %q, %v", describe(review), err)
	}
}
