package sharedgateway

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

// object fills the manifest in, and puts it in the team's namespace.
func (t *team) object(manifest string, values ...any) *unstructured.Unstructured {
	GinkgoHelper()
	o := &unstructured.Unstructured{}
	Expect(yaml.Unmarshal(fmt.Appendf(nil, manifest, values...), o)).To(Succeed())
	o.SetNamespace(t.Namespace)
	o.SetName(UniqueName("app"))
	return o
}

var _ = Describe("The other kinds that claim hosts", Ordered, ContinueOnFailure, func() {
	const (
		service     = `{apiVersion: v1, kind: Service, metadata: {annotations: {external-dns.alpha.kubernetes.io/hostname: %s}}, spec: {clusterIP: None}}`
		proxy       = `{apiVersion: projectcontour.io/v1, kind: HTTPProxy, spec: {virtualhost: {fqdn: %s}}}`
		certificate = `{apiVersion: cert-manager.io/v1, kind: Certificate, spec: {secretName: a, dnsNames: [%s], issuerRef: {kind: ClusterIssuer, name: a}}}`
	)
	BeforeAll(func() { Expect(cluster.InstallCRDs(ctx, controlplane.OtherKindCRDs()...)).To(Succeed()) })

	It("give a name the same holder in the gateway and in the manager", func() {
		red, blue := newTeam(), newTeam()
		pool := red.Name + ".test"
		red.SetPolicy(ctx, &Policy{AllowedDomains: []string{pool}, AllowCatchAll: new(true)})
		blue.SetPolicy(ctx, &Policy{AllowedDomains: []string{pool}})
		parent := platformGateway("")
		red.serve(parent, "")
		held, certified := []string{"dns." + pool, "proxy." + pool}, "certified."+pool
		awaitOnBoth(held[0], ComeFrom(red.Name))

		By("taking names while no manager writes HostClaims, so that the gateway must read the kinds itself")
		Expect(cluster.WithoutWebhooks(ctx, func() error {
			Expect(cluster.Managers[0].Stop()).To(Succeed())
			defer func() { Expect(cluster.Managers[0].Restart(ctx)).To(Succeed()) }()
			create(blue.object(certificate, certified))
			create(blue.object(service, held[0]))
			create(blue.object(proxy, held[1]))
			for _, host := range held {
				awaitOnBoth(host, HaveStatus(404))
			}
			return nil
		})).To(Succeed())

		for _, host := range held {
			Expect(cluster.DryRun(ctx, red.route(parent, host))).To(BeDenied(v1beta3.HostClaimed, host))
			blue.serve(parent, host)
			awaitOnBoth(host, ComeFrom(blue.Name))
		}
		red.serve(parent, certified)
		awaitOnBoth(certified, ComeFrom(red.Name))
	})

	It("include XListenerSet, which gets a warning if its parent is one of ours", func() {
		const set = `{apiVersion: gateway.networking.x-k8s.io/v1alpha1, kind: XListenerSet,
  spec: {parentRef: {namespace: %s, name: %s}, listeners: [{name: web, hostname: %s, port: 80, protocol: HTTP}]}}`
		red := newTeam()
		Eventually(warnings).WithArguments(red.object(set, shared.Namespace, shared.Name, red.Host("app"))).Should(ConsistOf(
			`kind: UnsupportedValue: "XListenerSet": use a ListenerSet, from Gateway API v1.5 or later. The gateway will not serve it.`))
		Expect(warnings(red.object(set, shared.Namespace, "another-vendors", red.Host("app")))).To(BeEmpty())
	})
})
