package audit_test

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/audit"
	"github.com/hostfence/hostfence/internal/hosts/policy"
	"github.com/hostfence/hostfence/internal/inventory"
	"github.com/hostfence/hostfence/internal/settings"
)

func TestOverlap(t *testing.T) {
	type config = v1beta3.HostValidationConfig
	names := func(all ...string) []string { return all }
	tenant := func(name string, c config) *v1beta3.Tenant {
		return &v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: v1beta3.TenantSpec{HostValidationConfig: &c}}
	}
	domain, exclusive, listed := config{AllowedDomains: names("a.dev")}, config{ExclusiveDomains: names("a.dev")}, config{Allowed: names("x.a.dev")}
	for sentence, c := range map[string]struct {
		other, had, next config
		want             string
	}{
		"one domain on two tenants is normal":     {other: domain, next: domain},
		"an entry that was there is not repeated": {other: domain, had: listed, next: config{Allowed: names("x.a.dev", "b.dev")}},
		"the placeholder is nobody's name":        {other: config{Allowed: names(policy.Placeholder)}, next: config{Allowed: names(policy.Placeholder)}},
		"a listing wins": {other: exclusive, next: listed,
			want: `Overlap: "x.a.dev" in allowed is also admitted by exclusiveDomains of tenant "blue". This entry is the stronger, so that tenant loses it.`},
		"two listings are equal": {other: listed, next: listed,
			want: `Overlap: "x.a.dev" in allowed is also admitted by allowed of tenant "blue". The first to use it holds it. To decide that, list it in one Tenant only.`},
		"a domain loses to an exclusive one": {other: exclusive, next: domain,
			want: `Overlap: "a.dev" in allowedDomains is also admitted by exclusiveDomains of tenant "blue". That entry is the stronger, so this tenant is refused it.`},
		"the deeper exclusive domain wins": {other: exclusive, next: config{ExclusiveDomains: names("x.a.dev")},
			want: `Overlap: "x.a.dev" in exclusiveDomains is also admitted by exclusiveDomains of tenant "blue". This entry is the stronger, so that tenant loses it.`},
		"and the shallower takes nothing from it": {other: exclusive, next: config{ExclusiveDomains: names("dev")}},
		"an exclusive domain cancels a domain under it": {other: domain, next: config{ExclusiveDomains: names("dev")},
			want: `Overlap: "dev" in exclusiveDomains keeps tenant "blue" out of its domain "a.dev". To leave it that domain, move it to that Tenant's exclusiveDomains.`},
	} {
		t.Run(sentence, func(t *testing.T) {
			inv := inventory.New()
			inv.SetTenant(tenant("blue", c.other))
			got := audit.New(inv, settings.Inputs{}.Settings()).OverlapWarnings(t.Context(), policy.For(tenant("red", c.had)), policy.For(tenant("red", c.next)))
			if strings.Join(got, "\n") != c.want {
				t.Errorf("got  %q\nwant %q", got, c.want)
			}
		})
	}
}
