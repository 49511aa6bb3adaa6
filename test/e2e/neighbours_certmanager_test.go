//go:build e2e

package e2e

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

// A site is a host behind one router. Its name is that of its Certificate and Secret.
type site struct {
	name, host string
	visitor    visitor
	// serial is that of the certificate that was last seen served.
	serial string
}

var _ = Describe("With every rule on, cert-manager", Label("cert-manager", "gateway"), Ordered, func() {
	var (
		s           *scene
		certManager *authority
		t           *team
		sites       []*site
	)
	// awaitNewCertificates also expects that Pebble has by now fetched so many tokens from each site.
	awaitNewCertificates := func(ctx context.Context, tokens int) {
		GinkgoHelper()
		for _, site := range sites {
			By("waiting for the certificate of the " + site.name)
			Eventually(func(g Gomega) {
				serial, err := site.visitor.servedSerial(ctx, site.host)
				g.Expect(serial, err).NotTo(Equal(site.serial))
				site.serial = serial
			}).WithTimeout(3 * time.Minute).Should(Succeed())
			Eventually(site.visitor.get).WithArguments(ctx, "https://"+site.host+"/").Should(reach(t.namespace, "web"))
			Expect(certManager.fetchedTokens(ctx, site.host)).To(HaveLen(tokens))
		}
		Eventually(kubectl).WithArguments(ctx, "get", "pods,services,ingresses,httproutes", "--namespace="+t.namespace,
			"--selector=acme.cert-manager.io/http01-solver", "--output=name").Should(BeEmpty())
	}

	BeforeAll(func(ctx context.Context) {
		s = newScene(ctx)
		traefik := s.startTraefik(ctx)
		certManager = s.newAuthority(ctx)
		t = s.onboardUnderEveryRule(ctx, certManager.neighbour, traefik.name)
		sites = []*site{{name: "ingress", host: t.host("ingress")}, {name: "gateway", host: t.host("gateway")}}

		values := certManager.values
		values["NAMESPACE"], values["INGRESS_HOST"], values["GATEWAY_HOST"] = t.namespace, sites[0].host, sites[1].host
		hosts := []corev1.HostAlias{alias(ctx, traefik.name, "traefik", sites[0].host), gatewayAlias(ctx, sites[1].host)}
		pebble := certManager.start(ctx, hosts, hosts)
		t.deployUnderEveryRule(ctx, certManager.neighbour, "web")
		awaitRollout(ctx, traefik.name, "traefik")
		sites[0].visitor, sites[1].visitor = s.visitorOf(ctx, traefik.name, "traefik", pebble), s.visitor(ctx, pebble)
		certManager.add(ctx, certManager.manifest("issuer.yaml")...)
		certManager.awaitIssuer(ctx, "1")
	})
	JustAfterEach(func(ctx context.Context) { certManager.showOnFailure(ctx) })

	It("is the only one who may run a solver", func(ctx context.Context) {
		name := metav1.ObjectMeta{Namespace: t.namespace, Name: "solver", Labels: map[string]string{"acme.cert-manager.io/http01-solver": "true"}}
		pod := &corev1.Pod{ObjectMeta: name, Spec: application(t.namespace, "solver", 1).Spec.Template.Spec}
		pod.Spec.Containers[0].Name, pod.Spec.Containers[0].Image = "acmesolver", image("ACME_SOLVER_IMG")
		Expect(try(ctx, t.developer, pod)).To(MatchError(Mention("RegistryNotAllowed", "ServiceAccountDenied", "PriorityClassNotAllowed")))
		service := &corev1.Service{ObjectMeta: name, Spec: corev1.ServiceSpec{Type: corev1.ServiceTypeNodePort, Ports: []corev1.ServicePort{{Port: 8089}}}}
		Expect(try(ctx, t.developer, service)).To(MatchError(Mention("NodePortDenied")))
	})

	It("gets certificates through Traefik and through the gateway, which serve them", func(ctx context.Context) {
		for _, object := range certManager.manifest("sites.yaml") {
			create(ctx, t.developer, object)
		}
		awaitNewCertificates(ctx, 1)
	})

	It("renews both, with a new validation", func(ctx context.Context) {
		// Pebble, at random, does not validate a name again for the same account.
		kubectl(ctx, "patch", "clusterissuer/"+certManager.name, "--type=merge", `--patch={"spec": {"acme": {"privateKeySecretRef": {"name": "second-account"}}}}`)
		certManager.awaitIssuer(ctx, "2")
		for _, site := range sites {
			kubectl(ctx, "wait", "certificate/"+site.name, "--namespace="+t.namespace, "--for=jsonpath={.status.revision}=1")
			// This condition is how cert-manager starts a renewal, when it is due or by `cmctl renew`.
			kubectl(ctx, "patch", "certificate/"+site.name, "--namespace="+t.namespace, "--subresource=status", "--type=json",
				`--patch=[{"op": "add", "path": "/status/conditions/-", "value": {"type": "Issuing", "status": "True", "reason": "ManuallyTriggered"}}]`)
		}
		awaitNewCertificates(ctx, 2)
	})
})
