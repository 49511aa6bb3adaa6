package tenants

import (
	"fmt"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

func events(namespace string) []corev1.Event {
	GinkgoHelper()
	var list corev1.EventList
	Expect(cluster.List(ctx, &list, client.InNamespace(namespace), client.MatchingFields{"type": corev1.EventTypeWarning})).To(Succeed())
	return list.Items
}

func violationGauge(t team) float64 {
	return cluster.Metrics(ctx).Sum("hostfence_tenant_violations", controlplane.Labels{"tenant": t.Name})
}

var _ = Describe("The audit", func() {
	violation := func(kind string, object client.Object, host string) v1beta3.HostViolation {
		return v1beta3.HostViolation{Kind: kind, Namespace: object.GetNamespace(), Name: object.GetName(), Host: host, Reason: v1beta3.HostNotAllowed}
	}

	It("reports an object older than the policy in the status, an Event and the gauge, until it goes", func() {
		t := newTeam("dev").onboard()
		ingress := Ingress(t.ns("dev"), t.host("kept"), t.host("old"))
		Expect(cluster.Create(ctx, ingress)).To(Succeed())
		Expect(cluster.Create(ctx, Route(t.ns("dev"), t.host("kept")))).To(Succeed())
		Eventually(t.status).Should(HaveField("Hosts", v1beta3.HostsStatus{Mode: v1beta3.ModeEnforce, InUse: 2}))
		Expect(t.await(v1beta3.ConditionHostsCompliant, metav1.ConditionTrue).Reason).To(Equal("NoViolations"))

		t.change(func(s *v1beta3.TenantSpec) { s.HostValidationConfig = &Policy{Allowed: []string{t.host("kept")}} })
		Expect(t.await(v1beta3.ConditionHostsCompliant, metav1.ConditionFalse).Reason).To(Equal("ViolationsFound"))
		Expect(t.status().Hosts.Violations).To(ConsistOf(violation("Ingress", ingress, t.host("old"))))
		Expect(violationGauge(t)).To(BeEquivalentTo(1))
		Eventually(events).WithArguments(t.ns("dev")).Should(ConsistOf(And(
			HaveField("Type", "Warning"), HaveField("Reason", "HostNotAllowed"),
			HaveField("InvolvedObject.UID", ingress.UID), HaveField("Message", Mention(t.host("old"))))))
		Expect(kubectl("", "describe", "ingress", "-n", ingress.Namespace, ingress.Name)).To(Mention("HostNotAllowed"))
		t.await(v1beta3.ConditionEnforced, metav1.ConditionTrue)
		Expect(strings.Fields(kubectl("", "get", "tenants"))).To(HaveExactElements(
			"NAME", "READY", "NAMESPACES", "HOSTS", "VIOLATIONS", "MODE", "ENFORCED", "SUSPENDED", "AGE", t.Name, "True", "1", "2", "1", "Enforce", "True", HaveSuffix("s")))

		Expect(cluster.Delete(ctx, ingress)).To(Succeed())
		Eventually(t.status).Should(HaveField("Hosts", v1beta3.HostsStatus{Mode: v1beta3.ModeEnforce, InUse: 1}))
		Expect(violationGauge(t)).To(BeZero())
	})

	It("reports an object admitted while the webhook was off, and what a deleted Tenant leaves behind", func() {
		t := newTeam("dev").onboard()
		route := Route(t.ns("dev"), t.outside("app"))
		Expect(cluster.WithoutWebhooks(ctx, func() error { return cluster.Create(ctx, route) })).To(Succeed())
		Eventually(t.status).Should(HaveField("Hosts.Violations", ConsistOf(violation("Route", route, t.outside("app")))))
		Expect(violationGauge(t)).To(BeEquivalentTo(1))
		t.remove()
		Eventually(violationGauge).WithArguments(t).Should(BeZero())

		orphaned := func() float64 {
			return cluster.Metrics(ctx).Sum("hostfence_orphaned_names", controlplane.Labels{"tenant": t.Name})
		}
		Eventually(orphaned).Should(BeEquivalentTo(1))
		rows, err := cluster.Run(ctx, "", cluster.Managers[0].Binary(), "audit", "--tenant", t.Name)
		Expect(err).To(MatchError("exit status 1"))
		Expect(rows).To(Mention(t.outside("app"), route.Name, "TenantNotFound", "1 host: 1 violation"))
		Expect(cluster.Delete(ctx, route)).To(Succeed())
		Eventually(orphaned).Should(BeZero())
	})

	It("reports a route without hostnames whose listener changed later", func() {
		t := newTeam("dev").onboard()
		gateway, route := Gateway(cluster.NewNamespace(ctx, ""), t.host("app")), HTTPRoute(t.ns("dev"))
		route.Spec.ParentRefs = []gatewayv1.ParentReference{ParentRef(gateway, "listener-0")}
		Expect(cluster.Create(ctx, gateway)).To(Succeed())
		Eventually(cluster.Create).WithArguments(ctx, route).Should(Succeed())
		Eventually(t.status).Should(HaveField("Hosts", v1beta3.HostsStatus{Mode: v1beta3.ModeEnforce, InUse: 1}))

		Expect(cluster.Edit(ctx, gateway, func() { gateway.Spec.Listeners[0].Hostname = new(gatewayv1.Hostname(t.outside("moved"))) })).To(Succeed())
		Eventually(t.status).Should(HaveField("Hosts.Violations", ConsistOf(violation("HTTPRoute", route, t.outside("moved")))))
	})

	It("takes a burst in Warn mode with few status writes, lists the first 50, and raises one Event each", func() {
		const burst = 120
		t := newTeam("dev")
		t.Spec.HostValidationConfig.Mode = v1beta3.ModeWarn
		t.onboard()
		before, began := writes("PUT", "PATCH"), time.Now()
		var want []v1beta3.HostViolation
		for i := range burst {
			ingress := Ingress(t.ns("dev"), fmt.Sprintf("app%d.%s.example.net", i, t.Name))
			Expect(cluster.Create(ctx, ingress)).To(Succeed())
			want = append(want, violation("Ingress", ingress, ingress.Spec.Rules[0].Host))
		}
		slices.SortFunc(want, func(a, b v1beta3.HostViolation) int { return strings.Compare(a.Name, b.Name) })
		Eventually(t.status).Should(HaveField("Hosts", v1beta3.HostsStatus{
			Mode: v1beta3.ModeWarn, InUse: burst, ViolationCount: burst, Violations: want[:50], EventsRaised: true,
		}))
		// The bound follows the burst's length, so a slow machine does not fail it. The namespace's label for warnings is a write too.
		Expect(writes("PUT", "PATCH") - before).To(BeNumerically("<=", 5+time.Since(began).Seconds()))
		Eventually(events).WithArguments(t.ns("dev")).Should(HaveLen(burst))
	})
})
