package e2e

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

func (s *scene) platformSpecs() {
	namespaceOf := func(ctx context.Context, t *team) *corev1.Namespace {
		GinkgoHelper()
		namespace := &corev1.Namespace{}
		Expect(s.platform.Get(ctx, client.ObjectKey{Name: t.namespace}, namespace)).To(Succeed())
		return namespace
	}

	It("creates a Tenant's namespaces and reports them", func(ctx context.Context) {
		Expect(namespaceOf(ctx, s.red).Labels).To(HaveKeyWithValue(TenantLabel, s.red.name))
		Expect(s.stored(ctx, s.red).Status.DeployedNamespaces).To(ConsistOf(s.red.namespace))
	})

	It("refuses a malformed policy and names the field", func(ctx context.Context) {
		Expect(s.change(ctx, s.red, func(spec *v1beta3.TenantSpec) { spec.HostValidationConfig.AllowedRegex = "(" })).
			To(BeRefused("spec.hostValidationConfig.allowedRegex"))
	})

	It("leaves namespaces outside the tenants alone", func(ctx context.Context) {
		Expect(try(ctx, s.platform, Ingress("default", s.red.host("platform")))).To(Succeed())
	})

	It("gives a host that two tenants may use to the first", func(ctx context.Context) {
		pool := "pool-" + s.red.domain
		for _, t := range []*team{s.red, s.blue} {
			Expect(s.change(ctx, t, func(spec *v1beta3.TenantSpec) { spec.HostValidationConfig.AllowedDomains = []string{t.domain, pool} })).To(Succeed())
			create(ctx, t.developer, Ingress(t.namespace, t.name+"."+pool))
		}
		Eventually(try).WithArguments(ctx, s.blue.developer, Ingress(s.blue.namespace, s.red.name+"."+pool)).Should(BeDenied(v1beta3.HostClaimed))
	})

	It("reports what a tighter policy would deny, and deletes nothing", func(ctx context.Context) {
		old := Ingress(s.blue.namespace, s.blue.host("old"))
		create(ctx, s.blue.developer, old)
		Expect(s.change(ctx, s.blue, func(spec *v1beta3.TenantSpec) {
			spec.HostValidationConfig = &Policy{Allowed: []string{s.blue.host("new")}}
		})).To(Succeed())
		Eventually(func() []v1beta3.HostViolation { return s.stored(ctx, s.blue).Status.Hosts.Violations }).Should(ContainElement(v1beta3.HostViolation{
			Kind: "Ingress", Namespace: old.Namespace, Name: old.Name, Host: s.blue.host("old"), Reason: v1beta3.HostNotAllowed,
		}))
		Eventually(try).WithArguments(ctx, s.blue.developer, Ingress(s.blue.namespace, s.blue.host("other"))).Should(BeDenied(v1beta3.HostNotAllowed))
		Expect(s.platform.Get(ctx, client.ObjectKeyFromObject(old), old)).To(Succeed())
	})

	It("admits a host outside the policy in Warn mode", func(ctx context.Context) {
		Expect(s.change(ctx, s.blue, func(spec *v1beta3.TenantSpec) { spec.HostValidationConfig.Mode = v1beta3.ModeWarn })).To(Succeed())
		Eventually(try).WithArguments(ctx, s.blue.developer, Ingress(s.blue.namespace, s.blue.host("other"))).Should(Succeed())
	})

	It("takes access away with the Tenant, and keeps the namespace fenced", func(ctx context.Context) {
		s.remove(ctx, s.blue.tenant())
		ingress := Ingress(s.blue.namespace, s.blue.host("new"))
		Eventually(try).WithArguments(ctx, s.blue.developer, ingress).Should(MatchError(ContainSubstring(`cannot create resource "ingresses"`)))
		Eventually(try).WithArguments(ctx, s.platform, ingress).Should(BeDenied(v1beta3.TenantNotFound))
		Expect(namespaceOf(ctx, s.blue).DeletionTimestamp).To(BeNil())
	})

	It("purges the namespaces of a Tenant that asks for it", func(ctx context.Context) {
		Expect(s.change(ctx, s.red, func(spec *v1beta3.TenantSpec) { spec.Namespaces.OnDeletePurgeNamespaces = new(true) })).To(Succeed())
		Eventually(s.stored).WithArguments(ctx, s.red).Should(HaveField("Finalizers", ContainElement("hostfence.dev/purge-namespaces")))
		s.remove(ctx, s.red.tenant())
		Expect(namespaceOf(ctx, s.red).DeletionTimestamp).NotTo(BeNil())
	})
}
