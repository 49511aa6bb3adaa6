package gateway

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/internal/testing/controlplane"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
	"github.com/hostfence/hostfence/internal/testing/traffic"
)

// statusWrites returns the API server's counters of requests for a Gateway API status.
func statusWrites() string {
	GinkgoHelper()
	text, err := cluster.Kubectl(ctx, "", "get", "--raw", "/metrics")
	Expect(err).NotTo(HaveOccurred())
	var counters []string
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "apiserver_request_total{") && strings.Contains(line, v1.GroupName) && strings.Contains(line, `subresource="status"`) {
			counters = append(counters, line)
		}
	}
	Expect(counters).NotTo(BeEmpty())
	return strings.Join(counters, "")
}

var _ = Describe("Status", func() {
	It("describes the class, the Gateway and its listeners", func() {
		class := &v1.GatewayClass{ObjectMeta: metav1.ObjectMeta{Name: "hostfence"}}
		await(class, func() []metav1.Condition { return class.Status.Conditions }, "Accepted", "True", "Accepted")
		Expect(class.Status.SupportedFeatures).To(ContainElement(v1.SupportedFeature{Name: "HTTPRoute"}))

		s := newSite()
		foreign := Gateway(s.Namespace, s.Host("foreign"))
		Expect(cluster.Create(ctx, foreign)).To(Succeed())
		s.serve()
		awaitGateway(s.gateway, "Programmed", "True", "Programmed")
		Expect(s.gateway.Status.Addresses).To(ConsistOf(v1.GatewayStatusAddress{Type: new(v1.IPAddressType), Value: "127.0.0.1"}))
		Eventually(func() ([]v1.ListenerStatus, error) {
			err := cluster.Get(ctx, client.ObjectKeyFromObject(s.gateway), s.gateway)
			return s.gateway.Status.Listeners, err
		}).Should(And(HaveLen(2), HaveEach(And(
			HaveField("AttachedRoutes", int32(1)), HaveField("SupportedKinds", ConsistOf(HaveField("Kind", v1.Kind("HTTPRoute")), HaveField("Kind", v1.Kind("GRPCRoute")))),
		))))

		created := foreign.ResourceVersion
		Expect(cluster.Get(ctx, client.ObjectKeyFromObject(foreign), foreign)).To(Succeed())
		Expect(foreign.ResourceVersion).To(Equal(created), "a Gateway of another class is left alone")
	})

	It("tells a second class of ours that it is not served, and leaves another controller's alone", func() {
		foreign := &v1.GatewayClass{ObjectMeta: metav1.ObjectMeta{Name: "foreign"}, Spec: v1.GatewayClassSpec{ControllerName: "example.org/other"}}
		second := &v1.GatewayClass{ObjectMeta: metav1.ObjectMeta{Name: "second"}, Spec: v1.GatewayClassSpec{ControllerName: "hostfence.dev/gateway"}}
		for _, class := range []*v1.GatewayClass{foreign, second} {
			Expect(cluster.Create(ctx, class)).To(Succeed())
			DeferCleanup(func() error { return cluster.Delete(ctx, class) })
		}
		await(second, func() []metav1.Condition { return second.Status.Conditions }, "Accepted", "False", "Unsupported")
		Expect(second.Status.Conditions).To(ConsistOf(HaveField("Message",
			`metadata.name: "second": hostfence serves only the class "hostfence"; use that one, or set gateway.className in the HostfenceConfig.`)))

		Expect(cluster.Get(ctx, client.ObjectKeyFromObject(foreign), foreign)).To(Succeed())
		Expect(foreign.Status.Conditions).To(ConsistOf(HaveField("Reason", "Pending")))
	})

	It("keeps another controller's entry, and drops its own with the parent", func() {
		s := newSite()
		route := s.serve()
		route.Status.Parents = append(route.Status.Parents, v1.RouteParentStatus{
			ParentRef: v1.ParentReference{Name: "other"}, ControllerName: "example.org/other",
			Conditions: []metav1.Condition{{Type: "Accepted", Status: "True", Reason: "Accepted", LastTransitionTime: metav1.Now()}},
		})
		Expect(cluster.Status().Update(ctx, route)).To(Succeed())
		theirs := *route.Status.Parents[1].DeepCopy()

		setRules(route, Rule("/a;", s.web))
		awaitRoute(route, "Accepted", "False", "UnsupportedValue")
		Expect(route.Status.Parents).To(And(HaveLen(2), ContainElement(theirs)))

		Expect(cluster.Delete(ctx, s.gateway)).To(Succeed())
		Eventually(func() ([]v1.RouteParentStatus, error) {
			var stored v1.HTTPRoute
			err := cluster.Get(ctx, client.ObjectKeyFromObject(route), &stored)
			return stored.Status.Parents, err
		}).Should(ConsistOf(theirs))
	})

	It("is written by one of two replicas that both serve, and not at all once it is settled", func() {
		second, err := cluster.StartGateway(ctx, controlplane.GatewayOptions{})
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(second.Stop)
		s, viaSecond := newSite(), traffic.NewClient(second, ca)
		route := s.serve()
		Eventually(viaSecond.Send).WithArguments(ctx, "GET", "https://"+s.host, "").Should(ComeFrom(s.Name))
		Expect(second.Metrics(ctx)).To(WithTransform(func(m controlplane.Metrics) float64 {
			return m.Sum("rest_client_requests_total", controlplane.Labels{"method": "PUT"})
		}, BeZero()))

		By("translating again with nothing to say")
		settled, passes := atRest(statusWrites), reconciles("gateway-status")
		Expect(cluster.Edit(ctx, route, func() { route.Labels = map[string]string{"edit": "once"} })).To(Succeed())
		Eventually(reconciles).WithArguments("gateway-status").Should(BeNumerically(">", passes))
		Consistently(statusWrites, "1200ms", "400ms").Should(Equal(settled))

		By("stopping the leader")
		DeferCleanup(gateway.Restart, ctx)
		Expect(gateway.Stop()).To(Succeed())
		setRules(route, Rule("/", s.backend("next")))
		awaitRoute(route, "Accepted", "True", "Accepted")
		Eventually(viaSecond.Send).WithArguments(ctx, "GET", "https://"+s.host, "").Should(ComeFrom("next"))
	})

	It("costs no traffic when the Lease is lost, and is written again once it is back", func() {
		s := newSite()
		route := s.serve()
		finish := steadily(s)
		role := &rbacv1.Role{}
		Expect(cluster.Get(ctx, client.ObjectKey{Namespace: controlplane.Namespace, Name: "hostfence-gateway"}, role)).To(Succeed())
		rules := role.Rules
		leading := func() float64 { return metric("leader_election_master_status", nil) }
		Expect(leading()).To(BeEquivalentTo(1))
		Expect(cluster.Edit(ctx, role, func() { role.Rules = nil })).To(Succeed())
		Eventually(leading, "30s", "200ms").Should(BeZero())

		setRules(route, Rule("/", s.web), Rule("/new", s.backend("new")))
		awaitOnBoth(s.host+"/new", ComeFrom("new"))
		Expect(cluster.Edit(ctx, role, func() { role.Rules = rules })).To(Succeed())
		awaitRoute(route, "Accepted", "True", "Accepted")
		finish()
	})
})
