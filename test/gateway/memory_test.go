package gateway

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/prometheus/procfs"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/internal/testing/controlplane"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
	"github.com/hostfence/hostfence/internal/testing/traffic"
)

// peakMiB is the most memory that the gateway's own process has had.
func peakMiB(g *controlplane.Gateway) uint64 {
	GinkgoHelper()
	proc, err := procfs.NewProc(g.PID())
	Expect(err).NotTo(HaveOccurred())
	status, err := proc.NewStatus()
	Expect(err).NotTo(HaveOccurred())
	return status.VmHWM >> 20
}

var _ = DescribeTable("Objects that nothing refers to take no memory, neither in the first list nor later", func(streamsLists string) {
	GinkgoT().Setenv("KUBE_FEATURE_WatchListClient", streamsLists)
	GinkgoT().Setenv("GOGC", "100")
	start := func() *controlplane.Gateway {
		g, err := cluster.StartGateway(ctx, controlplane.GatewayOptions{})
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(g.Stop)
		return g
	}
	s, large := newSite(), strings.Repeat("x", 900_000)
	s.serve()
	running := start()
	before := peakMiB(running)

	for _, kind := range []client.Object{&corev1.Secret{}, &corev1.ConfigMap{}} {
		DeferCleanup(func() error { return cluster.DeleteAllOf(ctx, kind, client.InNamespace(s.Namespace)) })
	}
	for i := range 120 {
		meta := metav1.ObjectMeta{Namespace: s.Namespace, Name: fmt.Sprint("unused-", i)}
		Expect(cluster.Create(ctx, &corev1.Secret{ObjectMeta: meta, Type: corev1.SecretTypeTLS, StringData: map[string]string{"tls.crt": large, "tls.key": ""}})).To(Succeed())
		if i < 60 {
			Expect(cluster.Create(ctx, &corev1.ConfigMap{ObjectMeta: meta, Data: map[string]string{"ca.crt": large}})).To(Succeed())
		}
	}
	// A gateway that serves this site's certificate has seen the Secrets before it.
	last := newSite()
	last.serve()
	for name, g := range map[string]*controlplane.Gateway{"running": running, "started later": start()} {
		Eventually(traffic.NewClient(g, ca).Send).WithArguments(ctx, "GET", "https://"+last.host, "").Should(ComeFrom(last.Name))
		AddReportEntry(name, fmt.Sprintf("from %d to %d MiB", before, peakMiB(g)))
		Expect(peakMiB(g)).To(BeNumerically("<", before+20), name)
	}
},
	Entry("where lists are streamed", "true"),
	Entry("where lists come in pages", "false"),
)
