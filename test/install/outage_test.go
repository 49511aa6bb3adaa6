package install

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

func failToCall(webhook string) OmegaMatcher {
	return MatchError(ContainSubstring(`failed calling webhook "` + webhook + `.hostfence.dev"`))
}

// outageSpec stops every manager.
func (s *site) outageSpec() {
	It("refuses tenants' host writes while every manager is down, and lets the rest go on", func() {
		doomed := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.NewNamespace(ctx, s.team.Name)}}
		kept, dropped := Ingress(doomed.Name, s.team.Host("kept")), Ingress(doomed.Name, s.team.Host("dropped"))
		for _, ingress := range []client.Object{kept, dropped} {
			Eventually(func() error { return s.Create(ctx, ingress) }).Should(Succeed())
		}
		bundles := s.caBundles()
		s.kill()

		Expect(s.Create(ctx, Ingress(doomed.Name, s.team.Host("new")))).To(failToCall("hosts"))
		Expect(s.Edit(ctx, kept, func() { kept.Spec.Rules[0].Host = s.team.Host("moved") })).To(failToCall("changed-hosts"))
		Expect(s.team.WritePolicy(ctx, nil)).To(failToCall("tenants"))
		Expect(s.Edit(ctx, doomed, func() { doomed.Labels = map[string]string{TenantLabel: "other"} })).To(failToCall("namespaces"))

		Expect(s.Create(ctx, Ingress(s.NewNamespace(ctx, ""), "console.example.com"))).To(Succeed())
		Expect(s.Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: doomed.Name, Name: "settings"}})).To(Succeed())
		Expect(s.Edit(ctx, kept, func() {
			kept.Labels, kept.Annotations = map[string]string{"tier": "web"}, map[string]string{corev1.LastAppliedConfigAnnotation: "{}"}
			kept.Spec.Rules[0].HTTP.Paths[0].Backend.Service.Name = "next"
		})).To(Succeed())
		Expect(s.Delete(ctx, dropped)).To(Succeed())
		Expect(s.Delete(ctx, doomed)).To(Succeed())
		Eventually(s.Get).WithArguments(ctx, client.ObjectKeyFromObject(doomed), doomed).Should(MatchError(ContainSubstring("not found")))

		By("starting them again")
		Expect(s.RestartManagers(ctx)).To(Succeed())
		Expect(s.DryRun(ctx, Ingress(s.team.Namespace, s.team.Outside("shop")))).To(BeDenied(v1beta3.HostNotAllowed))
		Expect(s.caBundles()).To(Equal(bundles))
	})
}
