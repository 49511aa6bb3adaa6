package v1beta3

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// SelfService lets a tenant's owners create and delete namespaces named <tenant>-<anything>.
type SelfService struct {
	// max is how many such namespaces may exist at once, terminating ones included.
	// The API server writes 10 into a selfService that has none, and that wins over tenants.defaults.
	// +optional
	// +kubebuilder:default=10
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000
	Max int32 `json:"max,omitempty"`

	// allowedMetadata are the keys of the labels and annotations that owners may set on
	// them. A * stands for any text, as in example.com/*. An empty list allows none.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=317
	AllowedMetadata []string `json:"allowedMetadata,omitzero"`

	// defaultTTL is the time to live of a namespace that names none, such as 72h or 1h30m.
	// +optional
	// +kubebuilder:validation:MaxLength=32
	DefaultTTL string `json:"defaultTTL,omitempty"`

	// maxTTL is the longest time to live that an owner may ask for.
	// +optional
	// +kubebuilder:validation:MaxLength=32
	MaxTTL string `json:"maxTTL,omitempty"`
}

// NamespaceReservation is an admitted request for a self-service namespace. It counts towards
// max until hostfence has marked the namespace, or until the request can no longer succeed.
type NamespaceReservation struct {
	// name of the namespace.
	Name string `json:"name"`
	// uid that the API server gave the namespace.
	UID types.UID `json:"uid"`
	// time at which the request was admitted.
	Time metav1.Time `json:"time"`
}
