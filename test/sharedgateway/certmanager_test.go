package sharedgateway

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/internal/gateway/certmanager"
	"github.com/hostfence/hostfence/internal/gateway/issuance"
	"github.com/hostfence/hostfence/internal/scheme"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
)

const certManagerCRDs controlplane.CRDs = "github.com/cert-manager/cert-manager@v1.21.3 deploy/crds/*.yaml Certificate CertificateRequest Order Challenge"

// certManager writes what cert-manager's controller would.
type certManager struct{ client.Client }

func newCertManager() certManager {
	GinkgoHelper()
	s := scheme.New()
	certmanager.AddToScheme(s)
	c, err := client.New(cluster.Admin.Config, client.Options{Scheme: s})
	Expect(err).NotTo(HaveOccurred())
	return certManager{c}
}

func (cm certManager) certificates(t *team) ([]certmanager.Certificate, error) {
	var list certmanager.CertificateList
	err := cm.List(ctx, &list, client.InNamespace(controlplane.Namespace), client.MatchingLabels{issuance.TenantLabel: t.Name})
	return list.Items, err
}

// awaitCertificate expects that the team gets one, for the host.
func (cm certManager) awaitCertificate(t *team, host string) *certmanager.Certificate {
	GinkgoHelper()
	var all []certmanager.Certificate
	Eventually(func() (_ []certmanager.Certificate, err error) {
		all, err = cm.certificates(t)
		return all, err
	}).Should(ConsistOf(HaveField("Spec.DNSNames", ConsistOf(host))))
	return &all[0]
}

// startChallenge creates the Certificate's request, its Order and its Challenge.
func (cm certManager) startChallenge(c *certmanager.Certificate) client.Object {
	GinkgoHelper()
	var owner client.Object = c
	for _, step := range []struct {
		object client.Object
		spec   string
	}{
		{&certmanager.CertificateRequest{}, `"request": "Y3Ny"`},
		{&certmanager.Order{}, `"request": "Y3Ny"`},
		{&certmanager.Challenge{}, `"authorizationURL": "a", "dnsName": "d", "key": "k", "solver": {}, "token": "t", "type": "HTTP-01", "url": "u"`},
	} {
		ownerKind, err := cm.GroupVersionKindFor(owner)
		Expect(err).NotTo(HaveOccurred())
		kind, err := cm.GroupVersionKindFor(step.object)
		Expect(err).NotTo(HaveOccurred())
		step.object.SetNamespace(c.Namespace)
		step.object.SetName(c.Name)
		// The Go types lack the spec, which the CRDs require.
		manifest := fmt.Appendf(nil, `{"apiVersion": %q, "kind": %q, "metadata": {"name": %q}, "spec": {"issuerRef": {"name": "acme"}, %s}}`, kind.GroupVersion(), kind.Kind, c.Name, step.spec)
		Expect(cm.Patch(ctx, step.object, client.RawPatch(types.ApplyPatchType, manifest), client.FieldOwner("cert-manager"))).To(Succeed())
		unowned := step.object.DeepCopyObject().(client.Object)
		step.object.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(owner, ownerKind)})
		Expect(cm.Patch(ctx, step.object, client.MergeFrom(unowned))).To(Succeed())
		owner = step.object
	}
	return owner
}

func (cm certManager) setStatus(object client.Object, status string) {
	GinkgoHelper()
	Expect(cm.Status().Patch(ctx, object, client.RawPatch(types.MergePatchType, []byte(`{"status": `+status+`}`)))).To(Succeed())
}

// issue writes the Certificate's Secret. The common name is the Secret's own.
func (cm certManager) issue(c *certmanager.Certificate, until time.Time) {
	GinkgoHelper()
	secret, err := ca.SecretUntil(c.Namespace, c.Spec.SecretName, until, c.Spec.DNSNames...)
	Expect(err).NotTo(HaveOccurred())
	if err = cm.Create(ctx, secret); apierrors.IsAlreadyExists(err) {
		err = cm.Update(ctx, secret)
	}
	Expect(err).NotTo(HaveOccurred())
	cm.setStatus(c, `{"conditions": [{"type": "Ready", "status": "True"}]}`)
}
