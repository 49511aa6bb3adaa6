package sharedgateway

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

// setSuspended suspends the team, or resumes it for nil.
func (t *team) setSuspended(s *v1beta3.Suspension) {
	GinkgoHelper()
	stored := t.Stored(ctx)
	edit(stored, func() { stored.Spec.Suspended = s })
	t.AwaitReady(ctx, metav1.ConditionTrue)
}

var _ = Describe("A suspended tenant on the platform's Gateway", func() {
	unpaid := &v1beta3.Suspension{Reason: "unpaid\"; } return 200 $host;\n"}
	unavailable := And(HaveStatus(503), HaveField("Body", Not(Mention("unpaid"))), HaveField("Header", Not(ContainElement(ContainElement(Mention("unpaid"))))))

	It("gets 503 for its names and keeps them, also once it is deleted, while no request of the other tenant fails", func() {
		red, blue := newTeam(), newTeam()
		app, rpc := red.Host("app"), red.Host("rpc")
		route := red.route(shared, app)
		route.Spec.Rules = []v1.HTTPRouteRule{Rule("/shop", red.web)}
		create(route)
		create(&v1.GRPCRoute{
			ObjectMeta: metav1.ObjectMeta{Namespace: red.Namespace, Name: "rpc"},
			Spec: v1.GRPCRouteSpec{
				CommonRouteSpec: route.Spec.CommonRouteSpec, Hostnames: []v1.Hostname{v1.Hostname(rpc)},
				Rules: []v1.GRPCRouteRule{{BackendRefs: []v1.GRPCBackendRef{{BackendRef: red.web.BackendRef}}}},
			},
		})
		blue.serve(shared, blue.Host("app"))
		awaitOnBoth(app+"/shop", ComeFrom(red.Name))
		finish := steadily(blue.Host("app"), blue.Name)

		red.setSuspended(unpaid)
		for _, url := range []string{app + "/shop", app + "/other", rpc + "/shop.Cart/Add"} {
			awaitOnBoth(url, unavailable)
		}
		await(route, "Accepted", "True", "Accepted")
		blue.SetPolicy(ctx, &Policy{AllowedDomains: []string{blue.Domain, red.Domain}})
		Expect(cluster.DryRun(ctx, blue.route(shared, app))).To(BeDenied(v1beta3.HostClaimed))

		By("resuming")
		red.setSuspended(nil)
		awaitOnBoth(app+"/shop", ComeFrom(red.Name))
		awaitOnBoth(app+"/other", HaveStatus(404))

		By("deleting the Tenant while it is suspended, and restarting the gateway")
		red.setSuspended(unpaid)
		awaitOnBoth(app+"/shop", unavailable)
		remove(red.Stored(ctx))
		finish()
		Expect(cluster.Gateways[0].Restart(ctx)).To(Succeed())
		awaitOnBoth(blue.Host("app"), ComeFrom(blue.Name))
		awaitOnBoth(app+"/shop", unavailable)
		Expect(cluster.DryRun(ctx, blue.route(shared, app))).To(BeDenied(v1beta3.HostClaimed))
	})
})
