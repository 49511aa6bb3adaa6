// Package issuance decides which cert-manager Certificates the gateway's routes get, and what their status says of them. It is pure.
//
// A Certificate and its Secret are named after the host, the tenant and the issuer. So a route that is created again finds its
// Secret, another tenant never does, and no spec is ever edited. The limits count the stored Certificates, and need no other record.
package issuance

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/hostfence/hostfence/internal/gateway/certmanager"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
)

const (
	// TenantLabel marks the Certificates and Secrets that are issued for routes. Its value is empty outside every tenant.
	TenantLabel = "hostfence.dev/certificate-for"
	// UnusedAnnotation has the time since which no route has needed a Certificate.
	UnusedAnnotation = "hostfence.dev/unused-since"
)

// Demand is what a translation asks of cert-manager.
type Demand struct {
	// Namespace is hostfence's own. It is empty if the class is another controller's, so that nothing is known.
	Namespace string
	// Needs have distinct names. That of the oldest route is first.
	Needs []Need
	// Secrets are the stored ones whose name passes IsName.
	Secrets map[string]Secret
	// Broken has the platform's Gateways with a listener that may have an issuer and is not served. Their routes' needs are not known.
	Broken map[types.NamespacedName]bool
}

// Need is a certificate that routes are served with.
type Need struct {
	Host hostname.Name
	// Tenant is empty outside every tenant, where no limit applies.
	Tenant, Issuer string
	// Gateway serves the solver.
	Gateway types.NamespacedName
	// Idle is true while none of its routes is accepted. A Certificate that exists is kept, and none is created.
	Idle bool
}

// Secret is one that cert-manager has written for a Need.
type Secret struct {
	UID     types.UID
	Created time.Time
	// InUse is true if the translation read it. That includes an earlier issuer's, which is served until the present one has issued.
	InUse bool
}

// NamePrefix is the part of Name that does not depend on the issuer.
func (n Need) NamePrefix() string {
	return fmt.Sprintf("route-%.10x", sha256.Sum256([]byte(n.Tenant+"/"+string(n.Host))))
}

// Name is that of the Certificate and of its Secret. It does not show the host, since metrics name Secrets.
func (n Need) Name() string {
	return fmt.Sprintf("%s-%.4x", n.NamePrefix(), sha256.Sum256([]byte(n.Issuer)))
}

var namePattern = regexp.MustCompile(`^route-[0-9a-f]{20}-[0-9a-f]{8}$`)

// IsName reports whether the name has the form of Need.Name.
func IsName(name string) bool { return namePattern.MatchString(name) }

func (n Need) certificate(namespace string) *certmanager.Certificate {
	return &certmanager.Certificate{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: n.Name(), Labels: map[string]string{TenantLabel: n.Tenant}, Annotations: n.annotations()},
		Spec: certmanager.CertificateSpec{
			DNSNames:       []string{string(n.Host)},
			IssuerRef:      certmanager.IssuerRef{Group: certmanager.GroupVersion.Group, Kind: "ClusterIssuer", Name: n.Issuer},
			PrivateKey:     certmanager.PrivateKey{Algorithm: "ECDSA", RotationPolicy: "Always"},
			SecretName:     n.Name(),
			SecretTemplate: certmanager.SecretTemplate{Labels: map[string]string{TenantLabel: n.Tenant}},
		},
	}
}

// annotations send the solver to the Gateway, so that the ClusterIssuer need not name one.
func (n Need) annotations() map[string]string {
	return map[string]string{
		certmanager.ParentKindAnnotation: "Gateway", certmanager.ParentNamespaceAnnotation: n.Gateway.Namespace, certmanager.ParentNameAnnotation: n.Gateway.Name,
	}
}

func (d Demand) neverIssued(c *certmanager.Certificate) bool {
	_, hasSecret := d.Secrets[c.Name]
	return !hasSecret && c.Status.NotAfter == nil
}

// pending reports whether cert-manager is at work on the first issuance. After a failure it rests for an hour or more.
func (d Demand) pending(c *certmanager.Certificate) bool {
	return d.neverIssued(c) && !meta.IsStatusConditionFalse(c.Status.Conditions, "Issuing")
}

func gatewayOf(c *certmanager.Certificate) types.NamespacedName {
	return types.NamespacedName{Namespace: c.Annotations[certmanager.ParentNamespaceAnnotation], Name: c.Annotations[certmanager.ParentNameAnnotation]}
}
