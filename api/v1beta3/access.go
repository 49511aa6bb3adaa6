package v1beta3

// AccessControl says who works in a tenant's namespaces. Every member may also
// read this one Tenant.
type AccessControl struct {
	// owners are bound to the admin role, and may manage Gateways and routes.
	// +optional
	Owners Members `json:"owners,omitzero"`

	// editors are bound to the edit role, and may manage routes.
	// +optional
	Editors Members `json:"editors,omitzero"`

	// viewers are bound to the view role, and may read Gateways and routes.
	// +optional
	Viewers Members `json:"viewers,omitzero"`

	// bindings give a role in some of the tenant's namespaces, or one of the platform's ClusterRoles.
	// Those in the HostfenceConfig's tenants.defaults are added to these.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=256
	Bindings []Binding `json:"bindings,omitzero" defaults:"add"`

	// ownersMayBind lets members name users and groups in RoleBindings of their own, which stay when a member is
	// removed. Otherwise they bind only ServiceAccounts. Groups that mean everybody are refused either way.
	// +optional
	OwnersMayBind *bool `json:"ownersMayBind,omitempty" rule:"ownersMayBind"`
}

// Members names users and groups as the cluster's authenticator does.
type Members struct {
	// users are user names.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10000
	// +kubebuilder:validation:items:MaxLength=1024
	Users []string `json:"users,omitzero"`

	// groups are group names.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10000
	// +kubebuilder:validation:items:MaxLength=1024
	Groups []string `json:"groups,omitzero"`
}

// Binding gives users and groups either a role or a clusterRole, within the tenant.
type Binding struct {
	// users are user names.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10000
	// +kubebuilder:validation:items:MaxLength=1024
	Users []string `json:"users,omitzero"`

	// groups are group names.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10000
	// +kubebuilder:validation:items:MaxLength=1024
	Groups []string `json:"groups,omitzero"`

	// role is owner, editor or viewer, with its rights on routes.
	// +optional
	Role Role `json:"role,omitempty"`

	// clusterRole names a ClusterRole on which the platform has given the manager the verb bind.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	ClusterRole string `json:"clusterRole,omitempty"`

	// namespaces are full names, in which * stands for any text. Unset, it means all of the tenant's.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=253
	Namespaces []string `json:"namespaces,omitzero"`
}

// Role is one of the roles that hostfence defines.
//
// +kubebuilder:validation:Enum=owner;editor;viewer
type Role string

// The roles give what owners, editors and viewers have.
const (
	RoleOwner  Role = "owner"
	RoleEditor Role = "editor"
	RoleViewer Role = "viewer"
)
