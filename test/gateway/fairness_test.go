package gateway

import (
	"io"
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

var _ = Describe("Fair share", func() {
	It("refuses requests past a tenant's limit, tells that tenant, and serves the others", func() {
		cluster.Configure(ctx, func(spec *v1alpha1.HostfenceConfigSpec) { spec.Limits.RequestsPerTenant = 1 })
		noisy, bystander := newSite(), newSite()
		endless := cluster.NewBackend(ctx, noisy.Namespace, "endless", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.WriteString(w, "begun")
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		}))
		route := noisy.serve(Rule("/", noisy.web), Rule("/stream", endless.Ref()))
		bystander.serve()

		req, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+noisy.host+"/stream", nil)
		Expect(err).NotTo(HaveOccurred())
		stream, err := anyone.Transport.RoundTrip(req)
		Expect(err).NotTo(HaveOccurred())
		defer func() { _ = stream.Body.Close() }()
		expectOnBoth(noisy.host, HaveStatus(503))
		Expect(send("GET", "http://"+bystander.host)).To(ComeFrom(bystander.Name))
		Eventually(func() ([]corev1.Event, error) {
			var events corev1.EventList
			err := cluster.List(ctx, &events, client.InNamespace(noisy.Namespace), client.MatchingFields{"involvedObject.name": route.Name, "reason": "LimitExceeded"})
			return events.Items, err
		}).Should(ContainElement(HaveField("Message", Mention("limit of 1 requests in flight", "limits.requestsPerTenant"))))
		Eventually(metric).WithArguments("hostfence_gateway_limited_total", controlplane.Labels{"limit": "requestsPerTenant"}).Should(BeNumerically(">=", 2))
	})

	It("comes to rest with a Gateway whose namespace was force-deleted", func() {
		s := newSite()
		s.serve()
		namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.Namespace}}
		Expect(cluster.Delete(ctx, namespace)).To(Succeed())
		Eventually(func(g Gomega) {
			g.Expect(cluster.Get(ctx, client.ObjectKeyFromObject(namespace), namespace)).To(Succeed())
			namespace.Spec.Finalizers = nil
			g.Expect(cluster.SubResource("finalize").Update(ctx, namespace)).To(Succeed())
		}).Should(Succeed())
		awaitOnBoth(s.host, HaveStatus(404))
		Expect(cluster.Get(ctx, client.ObjectKeyFromObject(s.gateway), s.gateway)).To(Succeed())
		// The manager's last word on the namespace wakes the gateway too.
		Eventually(func() int32 { return s.Stored(ctx).Status.NamespaceCount }).Should(BeZero())

		loads := func() float64 { return reconciles("nginx") }
		Consistently(loads, "1s", "100ms").Should(Equal(atRest(loads)))
	})

	It("has a liveness check of NGINX", func() {
		Expect(gateway.Probe(ctx, "/healthz/nginx")).To(Succeed())
	})
})
