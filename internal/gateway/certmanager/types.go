// Package certmanager has the fields of cert-manager's kinds that the gateway reads or writes.
// The types lack every other field, so a stored object must be patched, never updated.
//
// +kubebuilder:object:generate=true
package certmanager

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion has Certificates and CertificateRequests, and acmeGroupVersion Orders and Challenges.
var (
	GroupVersion     = schema.GroupVersion{Group: "cert-manager.io", Version: "v1"}
	acmeGroupVersion = schema.GroupVersion{Group: "acme.cert-manager.io", Version: "v1"}
)

// These annotations of a Certificate name the parent of its solver's HTTPRoute.
const (
	ParentKindAnnotation      = "acme.cert-manager.io/http01-parentrefkind"
	ParentNameAnnotation      = "acme.cert-manager.io/http01-parentrefname"
	ParentNamespaceAnnotation = "acme.cert-manager.io/http01-parentrefnamespace"
)

// AddToScheme registers the kinds.
func AddToScheme(s *runtime.Scheme) {
	s.AddKnownTypes(GroupVersion, &Certificate{}, &CertificateList{}, &CertificateRequest{}, &CertificateRequestList{})
	s.AddKnownTypes(acmeGroupVersion, &Order{}, &OrderList{}, &Challenge{}, &ChallengeList{})
	metav1.AddToGroupVersion(s, GroupVersion)
	metav1.AddToGroupVersion(s, acmeGroupVersion)
}

// Certificate has cert-manager keep a Secret issued and renewed.
// +kubebuilder:object:root=true
type Certificate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
	Spec              CertificateSpec `json:"spec"`
	Status            Status          `json:"status,omitzero"`
}

type CertificateSpec struct {
	DNSNames       []string       `json:"dnsNames"`
	IssuerRef      IssuerRef      `json:"issuerRef"`
	PrivateKey     PrivateKey     `json:"privateKey"`
	SecretName     string         `json:"secretName"`
	SecretTemplate SecretTemplate `json:"secretTemplate"`
}

type IssuerRef struct {
	Group string `json:"group"`
	Kind  string `json:"kind"`
	Name  string `json:"name"`
}

type PrivateKey struct {
	Algorithm      string `json:"algorithm"`
	RotationPolicy string `json:"rotationPolicy"`
}

type SecretTemplate struct {
	Labels map[string]string `json:"labels,omitempty"`
}

// Status is that of a Certificate or a CertificateRequest.
type Status struct {
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// NotAfter is set once a Certificate has been issued.
	NotAfter *metav1.Time `json:"notAfter,omitempty"`
}

// CertificateRequest is one attempt to issue the Certificate that owns it.
// +kubebuilder:object:root=true
type CertificateRequest struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
	Status            Status `json:"status,omitzero"`
}

// Order asks an ACME server for the CertificateRequest that owns it.
// +kubebuilder:object:root=true
type Order struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
	Status            ACMEStatus `json:"status,omitzero"`
}

// Challenge proves control of a name for the Order that owns it.
// +kubebuilder:object:root=true
type Challenge struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
	Status            ACMEStatus `json:"status,omitzero"`
}

// ACMEStatus is that of an Order or a Challenge. Reason is a sentence.
type ACMEStatus struct {
	State  string `json:"state,omitempty"`
	Reason string `json:"reason,omitempty"`
}

// +kubebuilder:object:root=true
type CertificateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []Certificate `json:"items"`
}

// +kubebuilder:object:root=true
type CertificateRequestList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []CertificateRequest `json:"items"`
}

// +kubebuilder:object:root=true
type OrderList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []Order `json:"items"`
}

// +kubebuilder:object:root=true
type ChallengeList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []Challenge `json:"items"`
}
