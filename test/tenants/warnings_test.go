package tenants

import (
	"context"
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

var _ = Describe("A dry run of a Tenant", func() {
	creating := func(t team) []string {
		GinkgoHelper()
		return Warnings(ctx, func(ctx context.Context) error { return cluster.DryRun(ctx, t.Tenant) })
	}
	switching := func(t team, policy *Policy) []string {
		GinkgoHelper()
		return Warnings(ctx, func(ctx context.Context) error {
			return t.write(ctx, func(s *v1beta3.TenantSpec) { s.HostValidationConfig = policy }, client.DryRunAll)
		})
	}
	publish := func(namespace, host string) (impact string) {
		GinkgoHelper()
		ingress := Ingress(namespace, host)
		Expect(cluster.Create(ctx, ingress)).To(Succeed())
		return fmt.Sprintf("Impact: Ingress %s/%s would be in violation: HostNotAllowed for %q.", namespace, ingress.Name, host)
	}

	It("names the objects that a tighter policy would break, and only those", func() {
		t := newTeam("dev").onboard()
		publish(t.ns("dev"), t.host("kept"))
		impact := publish(t.ns("dev"), t.host("old"))
		tighter := &Policy{Allowed: []string{t.host("kept")}}
		Eventually(switching).WithArguments(t, tighter).Should(ConsistOf(impact))
		Expect(t.stored().Generation).To(Equal(t.Generation))

		By("not repeating a violation that is already there")
		t.change(func(s *v1beta3.TenantSpec) { s.HostValidationConfig = tighter })
		Expect(switching(t, &Policy{Allowed: []string{t.host("kept"), t.host("new")}})).To(BeEmpty())
	})

	It("names the objects in a namespace that it would adopt", func() {
		t, existing := newTeam("dev"), cluster.NewNamespace(ctx, "")
		t.Spec.Namespaces.WithoutTenantPrefix = []string{existing}
		impact := publish(existing, t.Name+".example.net")
		Eventually(creating).WithArguments(t).Should(ConsistOf(impact))
		Expect(namespace(existing).Labels).NotTo(HaveKey(TenantLabel))
		Expect(lookUp(named(t.ns("dev")))).To(beGone())
	})

	It("names what Warn mode has tolerated when that ends, and counts what it leaves out", func() {
		t := newTeam("dev")
		enforcing := t.Spec.HostValidationConfig.DeepCopy()
		t.Spec.HostValidationConfig.Mode = v1beta3.ModeWarn
		t.onboard()
		var impacts []string
		for i := range 10 {
			impacts = append(impacts, publish(t.ns("dev"), fmt.Sprintf("app%d.%s.example.net", i, t.Name)))
		}
		Eventually(switching).WithArguments(t, enforcing).Should(ContainElement("Impact: 2 more are not shown."))
		Expect(switching(t, enforcing)[:8]).To(HaveEach(BeElementOf(impacts)))
	})

	It("names an overlap with another tenant, unless both share the name", func() {
		first, second := newTeam().onboard(), newTeam()
		host := first.host("api")
		overlap := ConsistOf(Mention("Overlap", host, first.Name))
		second.Spec.HostValidationConfig = &Policy{AllowedDomains: []string{host}}
		Eventually(creating).WithArguments(second).Should(overlap)
		second.Spec.HostValidationConfig = &Policy{Allowed: []string{host}, Shared: []string{host}}
		Expect(creating(second)).To(overlap)

		first.change(func(s *v1beta3.TenantSpec) { s.HostValidationConfig.Shared = []string{host} })
		Eventually(creating).WithArguments(second).Should(BeEmpty())
	})

	It("finds two overlapping regexes normal", func() {
		first, second := newTeam(), newTeam()
		first.Spec.HostValidationConfig = &Policy{AllowedRegex: `^[a-z]+\.apps\.example\.org$`}
		second.Spec.HostValidationConfig = first.Spec.HostValidationConfig
		first.onboard()
		Expect(creating(second)).To(BeEmpty())
	})

	DescribeTable("warns of",
		func(policy Policy, words ...string) {
			t := newTeam()
			t.Spec.HostValidationConfig = &policy
			Expect(creating(t)).To(ContainElement(Mention(words...)))
		},
		Entry("a regex without a dot before the domain", Policy{AllowedRegex: `^.*acme\.com$`}, "allowedRegex", "evilacme.com"),
		Entry("an unescaped dot", Policy{AllowedRegex: `^app.acme\.com$`}, "allowedRegex", "app-acme.com"),
		Entry("a regex that is open at the end", Policy{AllowedRegex: `^acme\..*$`}, "allowedRegex", "acme.evil.com"),
		Entry("a regex that admits no name", Policy{AllowedRegex: `\.acme\.com$`}, "allowedRegex", `[a-z0-9-]+\.acme\.com$`),
		Entry("a public suffix", Policy{AllowedDomains: []string{"co.uk"}}, "allowedDomains[0]", "public suffix"),
		Entry("an exclusive public suffix", Policy{ExclusiveDomains: []string{"co.uk"}}, "exclusiveDomains[0]", "public suffix"),
		Entry("a grant by omission", Policy{DenyWildcards: new(true)}, "no grant"),
		Entry("a cancelled wildcard", Policy{Allowed: []string{"*.acme.com"}, DenyWildcards: new(true)}, "allowed[0]", "denyWildcards"),
	)

	DescribeTable("draws no warning for the sample",
		func(file, name string) {
			Expect(kubectl("", "apply", "--dry-run=server", "-f", "config/samples/"+file)).To(
				Equal("tenant.tenantoperator.stakater.com/" + name + " created (server dry run)"))
		},
		Entry(nil, "tenant.yaml", "tenant-sample"),
		Entry(nil, "onboarding.yaml", "red"),
	)
})
