//go:build e2e

package e2e

import (
	"context"
	"net/http"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

var _ = Describe("The manual's HTTPS, with every rule on and a required route service,", Label("cert-manager", "https", "gateway"), Ordered, ContinueOnFailure, func() {
	var (
		s                  *scene
		certManager        *authority
		t, rival, security *team
		https, overview    page
		v                  visitor
		www, serial        string
	)
	// routeFor builds a route on the shared Gateway.
	routeFor := func(team *team, host string) *gatewayv1.HTTPRoute {
		route := HTTPRoute(team.namespace, host)
		route.Spec.ParentRefs = []gatewayv1.ParentReference{{Name: "shared", Namespace: new(gatewayv1.Namespace(certManager.name))}}
		return route
	}
	// awaitSite returns the serial of the host's certificate.
	awaitSite := func(ctx context.Context, host string) string {
		GinkgoHelper()
		began := time.Now()
		Eventually(v.getWithBadge).WithArguments(ctx, "https://"+host+"/").WithTimeout(3 * time.Minute).Should(reach(t.namespace, "web"))
		AddReportEntry("served over verified HTTPS after", time.Since(began).Round(100*time.Millisecond).String())
		// Each request may meet another replica of the gateway.
		Eventually(v.get).WithArguments(ctx, "https://"+host+"/").MustPassRepeatedly(15).Should(HaveStatus(http.StatusUnauthorized))
		Eventually(v.getWithBadge).WithArguments(ctx, "http://"+host+"/cart").Should(And(HaveStatus(http.StatusFound),
			HaveField("Header", HaveKeyWithValue("Location", ConsistOf("https://"+host+"/cart")))))
		Expect(certManager.fetchedTokens(ctx, host)).To(HaveLen(1))
		serial, err := v.servedSerial(ctx, host)
		Expect(err).NotTo(HaveOccurred())
		return serial
	}
	haveCondition := func(status metav1.ConditionStatus, reason string, words ...string) types.GomegaMatcher {
		return And(HaveField("Status", status), HaveField("Reason", reason), HaveField("Message", Mention(words...)))
	}

	BeforeAll(func(ctx context.Context) {
		s = newScene(ctx)
		certManager = s.newAuthority(ctx)
		t = s.onboardUnderEveryRule(ctx, certManager.neighbour, "none")
		rival = s.onboard(ctx, "rival", func(rival *team, spec *v1beta3.TenantSpec) {
			spec.HostValidationConfig.AllowedDomains = []string{rival.domain, t.domain}
		})
		DeferCleanup(deleteCertificatesFor, t)
		www = t.host("www")
		pebble := certManager.start(ctx,
			[]corev1.HostAlias{gatewayAlias(ctx, www, t.host("shop"), t.host("intranet"))},
			[]corev1.HostAlias{gatewayAlias(ctx, www, t.host("shop"))})
		v = s.visitor(ctx, pebble)
		t.deployUnderEveryRule(ctx, certManager.neighbour, "web")
		security = s.requireFirewall(ctx, certManager.neighbour, t)

		names := strings.NewReplacer(
			"https://acme-v02.api.letsencrypt.org/directory", "https://pebble."+certManager.name+".svc:14000/dir\n    caBundle: "+certManager.values["CA_BUNDLE"],
			"letsencrypt", certManager.name, "namespace: platform", "namespace: "+certManager.name,
			"bakery-web", t.namespace, "bakery.example.org", t.domain)
		https, overview = page{"docs/gateway/https.md", names}, page{"docs/gateway/overview.md", names}
		certManager.add(ctx, https.example("ClusterIssuer", certManager.name), https.example("Gateway", "shared"), https.example("HTTPRoute", "to-https"))
		certManager.awaitIssuer(ctx, "1")
	})
	JustAfterEach(func(ctx context.Context) { certManager.showOnFailure(ctx) })

	It("serves a team that applies only a route, and keeps the key and the solver out of its namespace", func(ctx context.Context) {
		route := overview.example("HTTPRoute", "web")
		create(ctx, t.developer, route)
		serial = awaitSite(ctx, www)
		Eventually(t.certificateReady).WithArguments(ctx, route).Should(haveCondition(metav1.ConditionTrue, "CertificateReady"))

		Expect(kubectl(ctx, "get", "secrets,certificates,certificaterequests,orders,challenges", "--namespace="+t.namespace, "--output=name")).To(BeEmpty())
		// The solver has gone by now, and its Pod's Events tell where it ran.
		solverEvents := func(namespace string) string {
			return kubectl(ctx, "get", "events", "--namespace="+namespace, "--field-selector=involvedObject.kind=Pod", "--output=name")
		}
		Expect(solverEvents(hostfence.namespace)).To(ContainSubstring("cm-acme-http-solver"))
		Expect(solverEvents(t.namespace)).NotTo(ContainSubstring("cm-acme-http-solver"))
		Expect(t.developer.List(ctx, &corev1.SecretList{}, client.InNamespace(hostfence.namespace))).To(MatchError(Mention("forbidden", `cannot list resource "secrets"`)))
	})

	It("gives another tenant no certificate for that name", func(ctx context.Context) {
		for other, reason := range map[*team]v1beta3.HostReason{rival: v1beta3.HostClaimed, security: v1beta3.HostNotAllowed} {
			for _, object := range append(certManager.requestsFor(other, www), routeFor(other, www)) {
				Expect(other.developer.Create(ctx, object)).To(BeDenied(reason, www))
			}
			Expect(certificatesFor(ctx, other)).To(BeEmpty())
		}
	})

	It("serves the same certificate after the route is deleted and created again", func(ctx context.Context) {
		Expect(t.developer.Delete(ctx, overview.example("HTTPRoute", "web"))).To(Succeed())
		Eventually(s.visitor(ctx, nil).getWithBadge).WithArguments(ctx, "https://"+www+"/").MustPassRepeatedly(15).Should(HaveStatus(http.StatusNotFound))
		create(ctx, t.developer, overview.example("HTTPRoute", "web"))
		Expect(awaitSite(ctx, www)).To(Equal(serial))
		Expect(certificatesFor(ctx, t)).To(ConsistOf(www))
	})

	It("serves a team's own ListenerSet with a Certificate of its own", func(ctx context.Context) {
		for _, kind := range []string{"Certificate", "ListenerSet", "HTTPRoute"} {
			create(ctx, t.developer, https.example(kind, "shop"))
		}
		create(ctx, t.developer, https.example("HTTPRoute", "shop-to-https"))
		awaitSite(ctx, t.host("shop"))
		Expect(certificatesFor(ctx, t)).NotTo(ContainElement(t.host("shop")))
	})

	DescribeTable("shows the issuer's error on the route", func(ctx context.Context, label, reason string, words ...string) {
		route := routeFor(t, t.host(label))
		create(ctx, t.developer, route)
		Eventually(t.certificateReady).WithArguments(ctx, route).WithTimeout(3 * time.Minute).
			Should(haveCondition(metav1.ConditionFalse, reason, append(words, t.host(label))...))
		AddReportEntry("message", t.certificateReady(ctx, route).Message)
	},
		Entry("of a name that nobody can resolve", "typo", "Pending", "self check", "lookup"),
		Entry("of a name that only the authority cannot resolve", "intranet", "IssuanceFailed", "urn:ietf:params:acme:error"),
	)
})
