package sharedgateway

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/gateway/certmanager"
	"github.com/hostfence/hostfence/internal/gateway/issuance"
	"github.com/hostfence/hostfence/internal/gateway/translate"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
	"github.com/hostfence/hostfence/internal/testing/traffic"
)

// These run first, because they begin without cert-manager's CRDs, which others install too.
var _ = Describe("A listener with an issuer", Ordered, SpecPriority(1), func() {
	const ready = issuance.ConditionType
	var (
		red, blue *team
		gateway   *v1.Gateway
		route     *v1.HTTPRoute
		host      string
		first     *certmanager.Certificate
		cm        certManager
		verifying *traffic.Client
	)
	issuing := func(namespace, host string) *v1.Gateway {
		g := Gateway(namespace, host)
		g.Spec.GatewayClassName = "hostfence"
		l := &g.Spec.Listeners[0]
		l.Protocol, l.Port = v1.HTTPSProtocolType, 443
		l.TLS = &v1.ListenerTLSConfig{Options: map[v1.AnnotationKey]v1.AnnotationValue{translate.IssuerOption: "acme"}}
		l.AllowedRoutes = &v1.AllowedRoutes{Namespaces: &v1.RouteNamespaces{From: new(v1.NamespacesFromSelector), Selector: &metav1.LabelSelector{
			MatchExpressions: []metav1.LabelSelectorRequirement{{Key: v1beta3.TenantLabel, Operator: metav1.LabelSelectorOpExists}},
		}}}
		return g
	}
	awaitMessage := func(r *v1.HTTPRoute, status metav1.ConditionStatus, reason, message string) {
		GinkgoHelper()
		Eventually(func() string { return await(r, ready, status, reason) }).Should(Equal(fmt.Sprintf("%q: %s.", r.Spec.Hostnames[0], message)))
	}

	BeforeAll(func() {
		red, blue, cm = newTeam(), newTeam(), newCertManager()
		verifying, host = traffic.NewClient(cluster.Gateways[0], ca), "www."+red.Name+".issued.test"
		red.SetPolicy(ctx, &Policy{AllowedDomains: []string{red.Name + ".issued.test"}})
		gateway = issuing(cluster.NewNamespace(ctx, ""), "*.issued.test")
		create(gateway)
		route = red.serve(gateway, host)
	})

	It("is refused to a tenant", func() {
		const message = `"hostfence.dev/cluster-issuer": only a Gateway outside every tenant may have this option; ` +
			`attach your route to one that has it, or name a Secret in certificateRefs.`
		own := issuing(blue.Namespace, blue.Host("own"))
		Expect(warnings(own)).To(ConsistOf("spec.listeners[0].tls.options: UnsupportedValue: " + message + " The gateway will not serve it."))
		create(own)
		Expect(await(own, "Accepted", "False", "ListenersNotValid")).To(HaveSuffix(message))
	})

	It("asks for a certificate once cert-manager arrives, serves its solver, and shows its errors", func() {
		awaitMessage(route, "False", "CertManagerMissing", "cert-manager is not installed; ask your platform team to install it")
		Expect(cluster.InstallCRDs(ctx, certManagerCRDs)).To(Succeed())
		first = cm.awaitCertificate(red, host)
		Expect(first.Spec.IssuerRef).To(Equal(certmanager.IssuerRef{Group: "cert-manager.io", Kind: "ClusterIssuer", Name: "acme"}))

		const path = "/.well-known/acme-challenge/token"
		solver := HTTPRoute(controlplane.Namespace, host)
		solver.Spec.ParentRefs = []v1.ParentReference{{
			Kind: new(v1.Kind(first.Annotations["acme.cert-manager.io/http01-parentrefkind"])), Name: v1.ObjectName(first.Annotations["acme.cert-manager.io/http01-parentrefname"]),
			Namespace: new(v1.Namespace(first.Annotations["acme.cert-manager.io/http01-parentrefnamespace"])),
		}}
		solver.Spec.Rules = []v1.HTTPRouteRule{Rule(path, cluster.NewBackend(ctx, controlplane.Namespace, "acme-solver", nil).Ref())}
		create(solver)
		Eventually(public.Send).WithArguments(ctx, "GET", "http://"+host+path, "").Should(ComeFrom("acme-solver"))

		challenge := cm.startChallenge(first)
		cm.setStatus(challenge, `{"state": "pending", "reason": "no such host"}`)
		awaitMessage(route, "False", "Pending", "cert-manager says: no such host")
		cm.setStatus(challenge, `{"state": "invalid", "reason": "CAA forbids it"}`)
		awaitMessage(route, "False", "IssuanceFailed", "cert-manager says: CAA forbids it")
	})

	It("serves what is issued, reports its expiry, and serves its renewal", func() {
		end := time.Now().Add(2 * time.Second).Truncate(time.Second)
		cm.issue(first, end)
		awaitMessage(route, "False", "CertificateExpired", "its certificate expired at "+end.UTC().Format(time.RFC3339)+", and is still served; ask your platform team to renew it")
		Expect(certificateOf(host)).To(Equal(first.Name))

		end = end.Add(time.Hour)
		cm.issue(first, end)
		await(route, ready, "True", "CertificateReady")
		Expect(verifying.Send(ctx, "GET", "https://"+host, "")).To(ComeFrom(red.Name))
		metrics, err := cluster.Gateways[0].Metrics(ctx)
		Expect(metrics.Sum("hostfence_gateway_certificate_expiry_timestamp_seconds", controlplane.Labels{"secret": first.Namespace + "/" + first.Name}), err).To(BeEquivalentTo(end.Unix()))
	})

	It("renews a suspended tenant's certificate", func() {
		const path = "/.well-known/acme-challenge/renewal"
		red.setSuspended(&v1beta3.Suspension{Reason: "unpaid"})
		Eventually(verifying.Send).WithArguments(ctx, "GET", "https://"+host, "").Should(HaveStatus(503))
		solver := HTTPRoute(controlplane.Namespace, host)
		solver.Spec.ParentRefs = []v1.ParentReference{ParentRef(gateway, "")}
		solver.Spec.Rules = []v1.HTTPRouteRule{Rule(path, cluster.NewBackend(ctx, controlplane.Namespace, "renewal-solver", nil).Ref())}
		create(solver)
		Eventually(public.Send).WithArguments(ctx, "GET", "http://"+host+path, "").Should(ComeFrom("renewal-solver"))

		end := time.Now().Add(2 * time.Hour).Truncate(time.Second)
		cm.issue(first, end)
		Eventually(func() (time.Time, error) {
			response, err := verifying.Get("https://" + host)
			if err != nil {
				return time.Time{}, err
			}
			return response.TLS.PeerCertificates[0].NotAfter, response.Body.Close()
		}).Should(BeTemporally("==", end))
		Expect(cm.certificates(red)).To(ConsistOf(And(HaveField("UID", first.UID), HaveField("Annotations", Not(HaveKey(issuance.UnusedAnnotation))))))
		red.setSuspended(nil)
		Eventually(verifying.Send).WithArguments(ctx, "GET", "https://"+host, "").Should(ComeFrom(red.Name))
	})

	It("does not issue again for a route that comes back, and keeps to the day's limit across a restart", func() {
		remove(route)
		Eventually(cm.certificates).WithArguments(red).Should(ConsistOf(HaveField("Annotations", HaveKey(issuance.UnusedAnnotation))))
		create(&v1alpha1.HostfenceConfig{ObjectMeta: metav1.ObjectMeta{Name: v1alpha1.ConfigName}, Spec: v1alpha1.HostfenceConfigSpec{Limits: v1alpha1.Limits{NewCertificatesPerDay: 1}}})
		Expect(cluster.Gateways[0].Restart(ctx)).To(Succeed())
		awaitMessage(red.serve(gateway, "more."+host), "False", "LimitExceeded", fmt.Sprintf(
			"tenant %q has had its limit of 1 new certificates in 24 hours; wait, or ask your platform team to raise limits.newCertificatesPerDay", red.Name))

		await(red.serve(gateway, host), ready, "True", "CertificateReady")
		Eventually(cm.certificates).WithArguments(red).Should(ConsistOf(And(HaveField("UID", first.UID), HaveField("Annotations", Not(HaveKey(issuance.UnusedAnnotation))))))
	})

	It("gives a name's new holder a new key, and deletes the old one with its Certificate", func() {
		blue.SetPolicy(ctx, &Policy{Allowed: []string{host}})
		moved := blue.route(gateway, host)
		Eventually(cluster.DryRun).WithArguments(ctx, moved).Should(Succeed())
		create(moved)
		second := cm.awaitCertificate(blue, host)
		await(moved, ready, "False", "Pending")
		Expect(certificateOf(host)).NotTo(Equal(first.Name))
		cm.issue(second, time.Now().Add(time.Hour))
		await(moved, ready, "True", "CertificateReady")
		Expect(certificateOf(host)).To(Equal(second.Name))

		Eventually(func() (map[string]string, error) {
			err := cm.Get(ctx, client.ObjectKeyFromObject(first), first)
			return first.Annotations, err
		}).Should(HaveKey(issuance.UnusedAnnotation))
		before := first.DeepCopy()
		first.Annotations[issuance.UnusedAnnotation] = time.Now().Add(-25 * time.Hour).Format(time.RFC3339)
		Expect(cm.Patch(ctx, first, client.MergeFrom(before))).To(Succeed())
		for _, gone := range []client.Object{&certmanager.Certificate{}, &corev1.Secret{}} {
			Eventually(cm.Get).WithArguments(ctx, client.ObjectKeyFromObject(first), gone).Should(MatchError(apierrors.IsNotFound, "not found"))
		}
		Expect(verifying.Send(ctx, "GET", "https://"+host, "")).To(ComeFrom(blue.Name))
	})
})
