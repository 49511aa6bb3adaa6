package integration

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

var _ = Describe("A Tenant", func() {
	DescribeTable("is refused, on create and on update, with",
		func(policy Policy, field string) {
			refused := BeRefused("spec.hostValidationConfig." + field)
			t := cluster.AbsentTenant(ctx)
			Expect(cluster.Create(ctx, t.Object(&policy))).To(refused)
			Expect(cluster.Create(ctx, t.Object(nil))).To(Succeed())
			Expect(t.WritePolicy(ctx, &policy)).To(refused)
		},
		Entry("a regex that does not compile", Policy{AllowedRegex: "(app"}, "allowedRegex"),
		Entry("a URL", Policy{Allowed: []string{"a.example.com", "https://b.example.com"}}, "allowed[1]"),
		Entry("a port", Policy{Allowed: []string{"a.example.com:443"}}, "allowed[0]"),
		Entry("a wildcard in the middle", Policy{Allowed: []string{"a.*.example.com"}}, "allowed[0]"),
		Entry("a malformed domain", Policy{AllowedDomains: []string{"example..com"}}, "allowedDomains[0]"),
		Entry("a malformed shared name", Policy{Shared: []string{"example.com/path"}}, "shared[0]"),
		Entry("allowCatchAll beside denyWildcards", Policy{AllowCatchAll: new(true), DenyWildcards: new(true)}, "allowCatchAll"),
	)

	It("denies new hosts while it is missing, and admits them from the moment it exists", func() {
		t := cluster.AbsentTenant(ctx)
		ingress := Ingress(t.Namespace, t.Host("app"))
		Expect(cluster.Create(ctx, ingress)).To(BeDenied(v1beta3.TenantNotFound, t.Name))
		Expect(cluster.Create(ctx, t.Object(&Policy{AllowedDomains: []string{t.Domain}}))).To(Succeed())
		Expect(cluster.Create(ctx, ingress)).To(Succeed())
	})

	It("leaves its objects editable when deleted, and passes nothing on to a new Tenant of its name", func() {
		t := cluster.NewTenant(ctx)
		stored := Ingress(t.Namespace, t.Host("app"))
		Expect(cluster.Create(ctx, stored)).To(Succeed())
		generation := t.Stored(ctx).Generation

		Expect(cluster.Delete(ctx, t.Object(nil))).To(Succeed())
		Eventually(cluster.DryRun).WithArguments(ctx, Ingress(t.Namespace, t.Host("new"))).Should(BeDenied(v1beta3.TenantNotFound))
		Expect(cluster.Edit(ctx, stored, func() { stored.Labels = map[string]string{"edited": "true"} })).To(Succeed())

		Expect(cluster.Create(ctx, t.Object(&Policy{Allowed: []string{t.Outside("app")}}))).To(Succeed())
		Expect(t.Stored(ctx).Generation).To(Equal(generation), "only the UID tells the two apart")
		Expect(cluster.Create(ctx, Ingress(t.Namespace, t.Host("new")))).To(BeDenied(v1beta3.HostNotAllowed))
		Expect(cluster.Create(ctx, Ingress(t.Namespace, t.Outside("app")))).To(Succeed())
	})

	It("that was stored with a broken policy is not Ready and denies new hosts until it is repaired", func() {
		t := cluster.NewTenant(ctx)
		stored := Ingress(t.Namespace, t.Host("app"))
		Expect(cluster.Create(ctx, stored)).To(Succeed())
		Expect(cluster.WithoutWebhooks(ctx, func() error {
			return t.WritePolicy(ctx, &Policy{AllowedDomains: []string{t.Domain}, AllowedRegex: "(app", Mode: v1beta3.ModeWarn})
		})).To(Succeed())

		ready := t.AwaitReady(ctx, metav1.ConditionFalse)
		Expect(ready.Reason).To(Equal("PolicyInvalid"))
		Expect(ready.Message).To(ContainSubstring("spec.hostValidationConfig.allowedRegex"))
		ingress := Ingress(t.Namespace, t.Host("new"))
		Expect(cluster.Create(ctx, ingress)).To(BeDenied(v1beta3.PolicyInvalid, t.Name))
		Expect(cluster.Edit(ctx, stored, func() { stored.Labels = map[string]string{"edited": "true"} })).To(Succeed())

		t.SetPolicy(ctx, &Policy{AllowedDomains: []string{t.Domain}})
		Expect(cluster.Create(ctx, ingress)).To(Succeed())
	})
})
