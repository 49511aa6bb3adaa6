package install

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	. "github.com/hostfence/hostfence/test/fixture"
	"github.com/hostfence/hostfence/test/traffic"
)

var _ = Describe("The OLM bundle", Ordered, func() {
	o := &olm{site: &site{namespace: "operators"}}
	hostWebhooks := func() (*admissionv1.ValidatingWebhookConfiguration, error) {
		configuration := &admissionv1.ValidatingWebhookConfiguration{}
		return configuration, o.Get(ctx, client.ObjectKey{Name: "hostfence-hosts"}, configuration)
	}
	owner := func() *admissionv1.ValidatingWebhookConfiguration {
		GinkgoHelper()
		var list admissionv1.ValidatingWebhookConfigurationList
		Expect(o.List(ctx, &list, client.MatchingLabels{"olm.webhook-description-generate-name": "tenants.hostfence.dev"})).To(Succeed())
		Expect(list.Items).To(HaveLen(1))
		return &list.Items[0]
	}
	BeforeAll(func() {
		o.start()
		o.install()
		o.run()
	})

	o.runningSpecs()

	It("registers the host webhooks again if they are deleted", func() {
		old, err := hostWebhooks()
		Expect(err).NotTo(HaveOccurred())
		Expect(o.Delete(ctx, old)).To(Succeed())
		Eventually(hostWebhooks).Should(And(HaveField("UID", Not(Equal(old.UID))), HaveField("Webhooks", Equal(old.Webhooks))))
	})

	It("follows OLM's configuration when an upgrade replaces it and its CA bundle", func() {
		next, err := traffic.NewCA()
		Expect(err).NotTo(HaveOccurred())
		bundle, err := cert.EncodeCertificates(o.ca.Certificate, next.Certificate)
		Expect(err).NotTo(HaveOccurred())
		old := owner()
		replacement := old.DeepCopy()
		replacement.ObjectMeta = metav1.ObjectMeta{GenerateName: old.GenerateName, Labels: old.Labels}
		replacement.Webhooks[0].ClientConfig.CABundle = bundle
		o.create(replacement)
		Eventually(hostWebhooks).Should(And(
			HaveField("OwnerReferences", ConsistOf(HaveField("UID", replacement.UID))),
			HaveField("Webhooks", HaveEach(HaveField("ClientConfig.CABundle", bundle))),
		))
		Expect(o.Delete(ctx, old)).To(Succeed())
		Eventually(o.DryRun).WithArguments(ctx, Ingress(o.team.Namespace, o.team.Outside("shop"))).Should(BeDenied(v1beta3.HostNotAllowed))
	})

	It("takes up a renewed certificate during a stream of creates, and none fails", func() {
		o.expectRotation(o.service, func() {
			Expect(o.Update(ctx, o.issue())).To(Succeed())
			Expect(o.MountCertificate(ctx, o.deployment)).To(Succeed())
		})
	})

	o.outageSpec(true)

	It("leaves its host webhooks to the garbage collector, and its CRDs to `make uninstall`", func() {
		o.expectCleanRemoval(func() {
			o.kill()
			o.uninstall()
			o.expectUnfenced()
			o.make("uninstall")
		})
	})
})
