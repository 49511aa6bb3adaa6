package install

import (
	"crypto/tls"
	"io"
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

func (s *site) securitySpecs() {
	It("has a Pod that passes the restricted profile", func() { s.expectRestricted(s.deployment) })

	It("serves metrics only to a reader bound to hostfence-metrics-reader", func() {
		s.kubectl("create", "serviceaccount", "scraper", "--namespace=default")
		s.kubectl("create", "serviceaccount", "bystander", "--namespace=default")
		s.kubectl("create", "clusterrolebinding", "scraper", "--clusterrole=hostfence-metrics-reader", "--serviceaccount=default:scraper")
		Expect(s.scrape("")).To(HavePrefix("401 "))
		Expect(s.scrape(s.kubectl("create", "token", "bystander", "--namespace=default"))).To(HavePrefix("403 "))
		Expect(s.scrape(s.kubectl("create", "token", "scraper", "--namespace=default"))).To(And(HavePrefix("200 "), ContainSubstring("\nhostfence_")))
	})

	It("lets the manager copy a Secret, and read none outside its own namespace and those with copies", func() {
		manager, err := s.ServiceAccount(ctx, s.namespace, s.deployment.Spec.Template.Spec.ServiceAccountName)
		Expect(err).NotTo(HaveOccurred())
		source := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: "offered", Labels: map[string]string{"hostfence.dev/copyable": "true"}}}
		Expect(s.Create(ctx, source)).To(Succeed())
		team := s.AbsentTenant(ctx)
		tenant := team.Object(nil)
		tenant.Spec.Copies = []v1beta3.Copy{{Kind: "Secret", Name: source.Name}}
		Eventually(s.Create).WithArguments(ctx, tenant).Should(Succeed())
		team.AwaitReady(ctx, metav1.ConditionTrue)
		Expect(s.Get(ctx, client.ObjectKey{Namespace: team.Namespace, Name: source.Name}, &corev1.Secret{})).To(Succeed())

		for _, namespace := range []string{"default", s.team.Namespace} {
			Expect(manager.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: "other"}, &corev1.Secret{})).To(MatchError(ContainSubstring(`cannot get resource "secrets"`)))
			Expect(manager.Client.List(ctx, &corev1.SecretList{}, client.InNamespace(namespace))).To(MatchError(ContainSubstring(`cannot list resource "secrets"`)))
		}
		Expect(manager.Client.List(ctx, &corev1.SecretList{}, client.MatchingFields{"metadata.name": s.secret})).
			To(MatchError(ContainSubstring(`cannot list resource "secrets"`)))
	})
}

func (s *site) expectRestricted(deployment *appsv1.Deployment) {
	GinkgoHelper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		Name: UniqueName("restricted"), Labels: map[string]string{"pod-security.kubernetes.io/enforce": "restricted"},
	}}
	Expect(s.Create(ctx, namespace)).To(Succeed())
	template := deployment.Spec.Template.DeepCopy()
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.Namespace, pod.Name = namespace.Name, deployment.Name
	Expect(s.DryRun(ctx, pod)).To(Succeed())

	pod.Spec.SecurityContext = nil
	Expect(s.DryRun(ctx, pod)).To(MatchError(ContainSubstring(`violates PodSecurity "restricted`)), "the profile is not being enforced")
}

// scrape returns the status and the body. An empty token is an anonymous reader.
func (s *site) scrape(token string) string {
	GinkgoHelper()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "https://"+s.Managers[0].MetricsAddress+"/metrics", nil)
	Expect(err).NotTo(HaveOccurred())
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	// The metrics certificate is self-signed.
	transport := &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, DisableKeepAlives: true}
	response, err := transport.RoundTrip(request)
	Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	Expect(err).NotTo(HaveOccurred())
	return response.Status + "\n" + string(body)
}
