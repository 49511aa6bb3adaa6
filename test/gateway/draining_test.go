package gateway

import (
	"fmt"
	"io"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/net/websocket"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/api/v1alpha1"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

// echoSockets returns a backend for openSocket.
func (s *site) echoSockets() v1.HTTPBackendRef {
	return cluster.NewBackend(ctx, s.Namespace, "socket", websocket.Handler(func(c *websocket.Conn) { _, _ = io.Copy(c, c) })).Ref()
}

func (s *site) openSocket() *websocket.Conn {
	GinkgoHelper()
	conn, err := anyone.Transport.DialContext(ctx, "tcp", s.host+":80")
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() { _ = conn.Close() })
	config, err := websocket.NewConfig("ws://"+s.host+"/", "http://"+s.host)
	Expect(err).NotTo(HaveOccurred())
	socket, err := websocket.NewClient(config, conn)
	Expect(err).NotTo(HaveOccurred())
	return socket
}

func echo(socket *websocket.Conn) (reply string, err error) {
	_ = socket.SetDeadline(time.Now().Add(10 * time.Second))
	if err := websocket.Message.Send(socket, "ping"); err != nil {
		return "", err
	}
	err = websocket.Message.Receive(socket, &reply)
	return reply, err
}

var _ = It("A tenant whose edits leave workers to another's WebSockets waits, and cuts none", func() {
	const cutMetric = "hostfence_gateway_connections_cut_total"
	cluster.Configure(ctx, func(spec *v1alpha1.HostfenceConfigSpec) { spec.Limits.GatewayDrainingMiB = 240 })
	noisy, bystander := newSite(), newSite()
	echoing, other := bystander.echoSockets(), bystander.backend("other")
	edited, calm := noisy.serve(), bystander.serve(Rule("/", echoing))
	awaitRoute(calm, "ResolvedRefs", "True", "ResolvedRefs")
	cut, last := metric(cutMetric, nil), noisy.backend("last")

	var sockets []*websocket.Conn
	edit := func() {
		sockets = append(sockets, bystander.openSocket())
		setRules(edited, Rule("/", noisy.web), Rule(fmt.Sprint("/v", len(sockets)), noisy.web))
	}
	Eventually(func() ([]corev1.Event, error) {
		edit()
		var events corev1.EventList
		err := cluster.List(ctx, &events, client.InNamespace(noisy.Namespace), client.MatchingFields{"reason": "LimitExceeded"})
		return events.Items, err
	}).WithPolling(300 * time.Millisecond).Should(ContainElement(HaveField("Message", Mention("limit of 40 MiB of old NGINX workers", "limits.gatewayDrainingMiB"))))
	Expect(metric("hostfence_gateway_draining_bytes", nil)).To(BeNumerically(">", 40<<20))
	before := reloads("success")
	Consistently(func() float64 { edit(); return reloads("success") }, "2s", "100ms").Should(Equal(before))
	setRules(edited, Rule("/", last))

	By("loading another tenant's change at once")
	setRules(calm, Rule("/", echoing), Rule("/other", other))
	Eventually(send, "5s").WithArguments("GET", "http://"+bystander.host+"/other").Should(ComeFrom("other"))
	Expect(send("GET", "http://"+noisy.host)).To(ComeFrom(noisy.Name))
	for _, socket := range sockets {
		Expect(echo(socket)).To(Equal("ping"))
	}
	Expect(metric(cutMetric, nil)).To(Equal(cut))

	By("ending the wait when the old workers end")
	for _, socket := range sockets {
		Expect(socket.Close()).To(Succeed())
	}
	Eventually(send, "10s").WithArguments("GET", "http://"+noisy.host).Should(ComeFrom("last"))
})
