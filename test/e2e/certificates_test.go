//go:build e2e

package e2e

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509/pkix"
	"encoding/base64"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
)

// certificateFor is the label of the Certificates and Secrets that hostfence keeps for a tenant's routes.
const certificateFor = "hostfence.dev/certificate-for"

// certificatesFor returns the hosts for which hostfence has ordered a certificate on behalf of the team.
func certificatesFor(ctx context.Context, t *team) []string {
	GinkgoHelper()
	return strings.Fields(kubectl(ctx, "get", "certificates", "--namespace="+hostfence.namespace, "--selector="+certificateFor+"="+t.name,
		"--output=jsonpath={.items[*].spec.dnsNames[*]}"))
}

// deleteCertificatesFor deletes what hostfence would keep for days. It waits for the Challenges, whose finalizers need cert-manager.
func deleteCertificatesFor(ctx context.Context, t *team) {
	GinkgoHelper()
	kubectl(ctx, "delete", "certificates,secrets", "--namespace="+hostfence.namespace, "--selector="+certificateFor+"="+t.name)
	Eventually(kubectl).WithArguments(ctx, "get", "challenges", "--namespace="+hostfence.namespace, "--output=jsonpath={.items[*].spec.dnsName}").
		ShouldNot(ContainSubstring(t.domain))
}

// certificateReady returns that condition of a route with one parent, as the team's developer sees it. It is zero while there is none.
func (t *team) certificateReady(ctx context.Context, route client.Object) metav1.Condition {
	GinkgoHelper()
	stored := &gatewayv1.HTTPRoute{}
	Expect(t.developer.Get(ctx, client.ObjectKeyFromObject(route), stored)).To(Succeed())
	for _, parent := range stored.Status.Parents {
		if c := meta.FindStatusCondition(parent.Conditions, "hostfence.dev/CertificateReady"); c != nil {
			return *c
		}
	}
	return metav1.Condition{}
}

// requestsFor builds a Certificate and a CertificateRequest by which the team asks the issuer itself for the host.
func (a *authority) requestsFor(t *team, host string) []client.Object {
	GinkgoHelper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	Expect(err).NotTo(HaveOccurred())
	csr, err := cert.MakeCSR(key, &pkix.Name{}, []string{host}, nil)
	Expect(err).NotTo(HaveOccurred())
	a.values["NAMESPACE"], a.values["HOST"], a.values["CSR"] = t.namespace, host, base64.StdEncoding.EncodeToString(csr)
	return a.manifest("requests.yaml")
}
