package v1beta3

// A field of TenantSpec with the tag rule:"x" is a rule. The manager copies its value to the annotation
// rules.hostfence.dev/x of the tenant's namespaces, where config/policy/rules.yaml reads it.

// PoolKey is the label that puts a node in a pool, and the key of the taint that keeps others off it.
const PoolKey = "hostfence.dev/pool"

// AllowList is a list of permitted names.
type AllowList struct {
	// allowed admits only these. Unset or empty, it admits everything but a node pool. The entry "" admits an object that names none.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10000
	// +kubebuilder:validation:items:MaxLength=1024
	Allowed []string `json:"allowed,omitzero"`
}

// DenyList is a list of forbidden names.
type DenyList struct {
	// denied refuses these, and admits all others.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10000
	// +kubebuilder:validation:items:MaxLength=1024
	Denied []string `json:"denied,omitzero"`
}

// Network limits how a tenant's Pods can be reached.
type Network struct {
	// isolate keeps a NetworkPolicy in each namespace that shuts out other tenants. rulesMode does not affect it.
	// +optional
	Isolate *bool `json:"isolate,omitempty"`

	// allowFrom has the CIDRs that isolate admits too, such as the nodes' for an ingress controller on the host's network.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=64
	AllowFrom []string `json:"allowFrom,omitzero"`

	// denyNodePorts refuses Services of type NodePort, and LoadBalancers that allocate node ports.
	// +optional
	DenyNodePorts *bool `json:"denyNodePorts,omitempty" rule:"denyNodePorts"`

	// denyHostPorts refuses Pods with a hostPort or with hostNetwork.
	// +optional
	DenyHostPorts *bool `json:"denyHostPorts,omitempty" rule:"denyHostPorts"`

	// denyLoadBalancers refuses Services of type LoadBalancer.
	// +optional
	DenyLoadBalancers *bool `json:"denyLoadBalancers,omitempty" rule:"denyLoadBalancers"`

	// denyExternalNames refuses Services of type ExternalName.
	// +optional
	DenyExternalNames *bool `json:"denyExternalNames,omitempty" rule:"denyExternalNames"`

	// denyExternalIPs refuses Services with externalIPs. It is true unless it is written as false.
	// +optional
	DenyExternalIPs *bool `json:"denyExternalIPs,omitempty"`
}

// PodSecurityLevel is one of Kubernetes's Pod Security Standards.
// +kubebuilder:validation:Enum=privileged;baseline;restricted
type PodSecurityLevel string

// The levels, from the loosest to the strictest.
const (
	PodSecurityPrivileged PodSecurityLevel = "privileged"
	PodSecurityBaseline   PodSecurityLevel = "baseline"
	PodSecurityRestricted PodSecurityLevel = "restricted"
)

// PodSecurity chooses the Pod Security Standard of a tenant's namespaces.
type PodSecurity struct {
	// level is privileged, baseline or restricted. Without nodePools, privileged also permits nodeName and a toleration of every taint.
	// Unset, it is baseline, unless the namespace is labelled with a level, the cluster's default is restricted, or the cluster is OpenShift.
	// +optional
	Level PodSecurityLevel `json:"level,omitempty"`

	// version is the version of Kubernetes whose standard applies, such as v1.34, or latest.
	// +optional
	// +kubebuilder:validation:MaxLength=16
	// +kubebuilder:validation:Pattern=`^(latest|v1\.(0|[1-9][0-9]*))$`
	Version string `json:"version,omitempty"`
}
