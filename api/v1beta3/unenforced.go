package v1beta3

import "k8s.io/apimachinery/pkg/runtime"

// UnenforcedSpec holds the fields of Multi-Tenant Operator that hostfence stores
// and does not act on. Setting one draws a warning and a status condition.
type UnenforcedSpec struct {
	// quota is stored and not acted on.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Quota string `json:"quota,omitempty"`

	// hibernation is stored and not acted on.
	// +optional
	// +kubebuilder:pruning:PreserveUnknownFields
	Hibernation *runtime.RawExtension `json:"hibernation,omitempty"`

	// storageClasses is stored and not acted on.
	// +optional
	StorageClasses *AllowList `json:"storageClasses,omitempty"`

	// ingressClasses is stored and not acted on.
	// +optional
	IngressClasses *AllowList `json:"ingressClasses,omitempty"`

	// podPriorityClasses is stored and not acted on.
	// +optional
	PodPriorityClasses *AllowList `json:"podPriorityClasses,omitempty"`

	// imageRegistries is stored and not acted on.
	// +optional
	ImageRegistries *AllowList `json:"imageRegistries,omitempty"`

	// serviceAccounts is stored and not acted on.
	// +optional
	ServiceAccounts *DenyList `json:"serviceAccounts,omitempty"`
}

// AllowList is a list of permitted names.
type AllowList struct {
	// allowed is stored and not acted on.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10000
	// +kubebuilder:validation:items:MaxLength=1024
	Allowed []string `json:"allowed,omitzero"`
}

// DenyList is a list of forbidden names.
type DenyList struct {
	// denied is stored and not acted on.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10000
	// +kubebuilder:validation:items:MaxLength=1024
	Denied []string `json:"denied,omitzero"`
}

// Sandboxes asks for a namespace per user.
type Sandboxes struct {
	// enabled is stored and not acted on.
	// +optional
	Enabled bool `json:"enabled,omitempty"`

	// private is stored and not acted on.
	// +optional
	Private bool `json:"private,omitempty"`
}
