package monitoring

import (
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
	"github.com/hostfence/hostfence/internal/testing/traffic"
)

// A series with labels exists only once its event has happened. These cause the events.

func failToReachTheManager(t *Tenant) {
	GinkgoHelper()
	Expect(cluster.Managers[0].Stop()).To(Succeed())
	Expect(cluster.DryRun(ctx, Ingress(t.Namespace, t.Host("down")))).To(MatchError(ContainSubstring("failed calling webhook")))
	Expect(cluster.Managers[0].Restart(ctx)).To(Succeed())
}

func denyAndFailToJudge(t *Tenant) {
	GinkgoHelper()
	Eventually(func() error { return cluster.DryRun(ctx, Ingress(t.Namespace, t.Outside("a"))) }).Should(BeDenied(v1beta3.HostNotAllowed))
	whileManagerCannotCreate("hostclaims", func() {
		// Admission always writes a wildcard's HostClaim, but an uncontested name's only just after its Tenant has changed.
		Eventually(func() error {
			return cluster.Create(ctx, Ingress(t.Namespace, t.Host("*."+UniqueName("b"))))
		}).Should(MatchError(ContainSubstring("hostclaims")))
	})
}

func giveATenantAQuota() {
	GinkgoHelper()
	must(cluster.Kubectl(ctx, "", "apply", "-f", "config/samples/quota.yaml"))
	tenant := &v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: UniqueName("team")}}
	tenant.Spec.Quota = "small"
	Expect(cluster.Create(ctx, tenant)).To(Succeed())
	must(cluster.Kubectl(ctx, "", "wait", "--for=condition=QuotaEnforced", "tenant/"+tenant.Name))
}

func orphanAName(manager target) {
	GinkgoHelper()
	t := cluster.NewTenant(ctx)
	Expect(cluster.Create(ctx, Ingress(t.Namespace, t.Host("left")))).To(Succeed())
	Expect(cluster.Delete(ctx, t.Object(nil))).To(Succeed())
	Eventually(func() float64 {
		_, families := manager.scrape()
		return controlplane.Metrics(families).Sum("hostfence_orphaned_names", nil)
	}).Should(BeEquivalentTo(1))
}

func callARouteService(t *Tenant) {
	GinkgoHelper()
	host, ca, stored := t.Host("shop"), must(traffic.NewCA()), t.Stored(ctx)
	Expect(cluster.Edit(ctx, stored, func() {
		stored.Spec.RouteServices.Hairpinning = v1beta3.Hairpinning{Enabled: new(true), Allowlist: []string{host}}
	})).To(Succeed())
	cluster.NewGateway(ctx, ca, t.Namespace, host)
	Expect(cluster.Create(ctx, &v1alpha1.RouteService{
		ObjectMeta: metav1.ObjectMeta{Namespace: t.Namespace, Name: "waf"},
		Spec:       v1alpha1.RouteServiceSpec{URL: "https://" + host + "/inspect"},
	})).To(Succeed())
	backend, route := cluster.NewBackend(ctx, t.Namespace, "waf", nil).Ref(), HTTPRoute(t.Namespace, host)
	route.Spec.Rules = []gatewayv1.HTTPRouteRule{Rule("/", backend), Rule("/inspect", backend)}
	route.Spec.Rules[0].Filters = []gatewayv1.HTTPRouteFilter{{
		Type:         gatewayv1.HTTPRouteFilterExtensionRef,
		ExtensionRef: &gatewayv1.LocalObjectReference{Group: "hostfence.dev", Kind: "RouteService", Name: "waf"},
	}}
	Expect(cluster.Create(ctx, route)).To(Succeed())

	client := traffic.NewClient(cluster.Gateways[0], ca)
	Eventually(func(g Gomega) {
		g.Expect(client.Send(ctx, http.MethodGet, "https://"+host, "")).To(ComeFrom("waf"))
		g.Expect(client.Send(ctx, http.MethodGet, "https://"+host, "", "X-Cf-Proxy-Signature: damaged", "X-Cf-Proxy-Metadata: damaged")).To(
			HaveField("Body", ContainSubstring("SignatureInvalid")))
	}).Should(Succeed())
}
