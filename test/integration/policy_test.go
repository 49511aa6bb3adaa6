package integration

import (
	"regexp"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

var _ = Describe("A host policy", func() {
	var t *Tenant
	BeforeEach(func() { t = cluster.NewTenant(ctx) })
	try := func(host string) error { return cluster.DryRun(ctx, Ingress(t.Namespace, host)) }

	It("admits a name if any one grant does", func() {
		t.SetPolicy(ctx, &Policy{
			Allowed:        []string{t.Host("listed")},
			AllowedDomains: []string{t.Host("domain")},
			AllowedRegex:   `APP[0-9]+\.` + regexp.QuoteMeta(t.Domain),
		})
		for _, label := range []string{"listed", "domain", "a.b.domain", "*.domain", "app1"} {
			Expect(try(t.Host(label))).To(Succeed())
		}
		for _, host := range []string{t.Host("a.listed"), t.Host("otherdomain"), t.Host("myapp1"), t.Host("app1") + ".example.net"} {
			Expect(try(host)).To(BeDenied(v1beta3.HostNotAllowed, host))
		}
	})

	It("compares a listed wildcard as written", func() {
		t.SetPolicy(ctx, &Policy{Allowed: []string{t.Host("*")}})
		Expect(try(t.Host("*"))).To(Succeed())
		Expect(try(t.Host("app"))).To(BeDenied(v1beta3.HostNotAllowed, t.Host("app")))
	})

	It("grants no wildcard by regex", func() {
		t.SetPolicy(ctx, &Policy{AllowedRegex: `.+\.` + regexp.QuoteMeta(t.Domain)})
		Expect(try(t.Host("*"))).To(BeDenied(v1beta3.HostNotAllowed, t.Host("*")))
	})

	It("denies even a listed wildcard with denyWildcards", func() {
		t.SetPolicy(ctx, &Policy{Allowed: []string{t.Host("*")}, DenyWildcards: new(true)})
		Expect(try(t.Host("*"))).To(BeDenied(v1beta3.WildcardDenied, t.Host("*")))
	})

	It("admits every name when there is none, and a catch-all only with allowCatchAll", func() {
		t.SetPolicy(ctx, nil)
		Expect(createWarnings(Ingress(t.Namespace, t.Outside("app"), t.Outside("*.all")))).To(BeEmpty())
		Expect(cluster.Create(ctx, Ingress(t.Namespace, ""))).To(BeDenied(v1beta3.HostRequired, "spec.rules[0].host", "allowCatchAll: true in the Tenant's spec.hostValidationConfig"))
		t.SetPolicy(ctx, &Policy{AllowCatchAll: new(true)})
		Expect(createWarnings(Ingress(t.Namespace, t.Outside("more"), ""))).To(BeEmpty())
	})

	It("grants nothing to another tenant", func() {
		other := cluster.NewTenant(ctx)
		Expect(try(other.Host("app"))).To(BeDenied(v1beta3.HostNotAllowed, other.Host("app")))
	})

	It("applies to a namespace as soon as the API server sees its label", func() {
		namespace := &corev1.Namespace{}
		Expect(cluster.Get(ctx, client.ObjectKey{Name: cluster.NewNamespace(ctx, "")}, namespace)).To(Succeed())
		Expect(cluster.Edit(ctx, namespace, func() { namespace.Labels[TenantLabel] = t.Name })).To(Succeed())
		Eventually(cluster.DryRun).WithArguments(ctx, Ingress(namespace.Name, t.Outside("app"))).Should(BeDenied(v1beta3.HostNotAllowed))
	})

	It("applies to the first request in a new namespace", func() {
		for range 10 {
			ingress := Ingress(cluster.NewNamespace(ctx, t.Name), t.Outside("app"))
			Expect(cluster.Create(ctx, ingress)).To(BeDenied(v1beta3.HostNotAllowed))
		}
	})

	Describe("in Warn mode", func() {
		DescribeTable("turns a denial into a warning",
			func(label string, denyWildcards bool, reason v1beta3.HostReason) {
				t.SetPolicy(ctx, &Policy{Allowed: []string{t.Host("app")}, DenyWildcards: new(denyWildcards), Mode: v1beta3.ModeWarn})
				ingress := Ingress(t.Namespace, t.Host("app"), "")
				if label != "" {
					ingress.Spec.Rules[1].Host = t.Host(label)
				}
				Expect(createWarnings(ingress)).To(ConsistOf(Mention("spec.rules[1].host", string(reason), "Warn mode")))
			},
			Entry("for HostNotAllowed", "other", false, v1beta3.HostNotAllowed),
			Entry("for WildcardDenied", "*", true, v1beta3.WildcardDenied),
			Entry("for HostRequired", "", false, v1beta3.HostRequired),
		)

		It("still denies a malformed name", func() {
			t.SetPolicy(ctx, &Policy{AllowedDomains: []string{t.Domain}, Mode: v1beta3.ModeWarn})
			ingress := Ingress(t.Namespace, t.Host("app"))
			ingress.Annotations = map[string]string{hostAnnotation: t.Host("a.*")}
			Expect(cluster.Create(ctx, ingress)).To(BeDenied(v1beta3.HostInvalid))
		})
	})
})
