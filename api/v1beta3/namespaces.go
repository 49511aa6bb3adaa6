package v1beta3

// Namespaces lists the namespaces that hostfence creates or adopts for a tenant.
type Namespaces struct {
	// withTenantPrefix creates the namespace <tenant>-<entry> for each entry.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10000
	// +kubebuilder:validation:items:MaxLength=253
	WithTenantPrefix []string `json:"withTenantPrefix,omitzero"`

	// withoutTenantPrefix creates a namespace of exactly each entry's name.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10000
	// +kubebuilder:validation:items:MaxLength=253
	WithoutTenantPrefix []string `json:"withoutTenantPrefix,omitzero"`

	// onDeletePurgeNamespaces makes deleting the Tenant delete the namespaces that
	// hostfence created for it. Adopted namespaces are never deleted.
	// +optional
	OnDeletePurgeNamespaces *bool `json:"onDeletePurgeNamespaces,omitempty"`

	// metadata is set on the tenant's namespaces.
	// +optional
	Metadata NamespaceMetadata `json:"metadata,omitzero"`

	// selfService lets the owners create and delete namespaces themselves.
	// +optional
	SelfService *SelfService `json:"selfService,omitempty"`

	// sandboxes gives each user among the owners and editors a namespace.
	// +optional
	Sandboxes *Sandboxes `json:"sandboxes,omitempty"`
}

// NamespaceMetadata holds the labels and annotations of a tenant's namespaces.
type NamespaceMetadata struct {
	// common is set on every namespace of the tenant.
	// +optional
	Common Metadata `json:"common,omitzero"`

	// specific is set on the namespaces that each entry names, and wins over common.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10000
	Specific []SpecificMetadata `json:"specific,omitzero"`

	// sandbox is set on every sandbox, and wins over common. In its values, TENANT.USERNAME
	// within double braces stands for the user.
	// +optional
	Sandbox *Metadata `json:"sandbox,omitempty"`
}

// Metadata is a set of labels and annotations.
type Metadata struct {
	// labels to set.
	// +optional
	// +kubebuilder:validation:MaxProperties=1000
	Labels map[string]string `json:"labels,omitempty"`

	// annotations to set.
	// +optional
	// +kubebuilder:validation:MaxProperties=1000
	Annotations map[string]string `json:"annotations,omitempty"`
}

// SpecificMetadata is metadata for some of a tenant's namespaces.
type SpecificMetadata struct {
	// namespaces are full names, prefix included.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10000
	// +kubebuilder:validation:items:MaxLength=253
	Namespaces []string `json:"namespaces,omitzero"`

	Metadata `json:",inline"`
}

// Sandboxes asks for a namespace per user.
type Sandboxes struct {
	// enabled creates <tenant>-<user>-sandbox for each user among the owners and editors.
	// +optional
	Enabled *bool `json:"enabled,omitempty"`

	// private binds nobody but its user in a sandbox.
	// +optional
	Private *bool `json:"private,omitempty"`
}
