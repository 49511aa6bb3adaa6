package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
)

// ConfigName is the name of a cluster's one HostfenceConfig.
const ConfigName = "cluster"

// HostfenceConfig holds the settings that the manager, the gateway and the command
// line share. It is optional.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,categories=hostfence
// +kubebuilder:subresource:status
// +kubebuilder:validation:XValidation:rule="self.metadata.name == 'cluster'",message="a cluster has one HostfenceConfig; set metadata.name to cluster"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Namespace",type=string,JSONPath=`.status.namespace`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type HostfenceConfig struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec is what the platform team has chosen.
	// +optional
	Spec HostfenceConfigSpec `json:"spec,omitzero"`

	// status is what the leading manager has made of it.
	// +optional
	Status HostfenceConfigStatus `json:"status,omitzero"`
}

// HostfenceConfigSpec is the settings. Every field has a default.
type HostfenceConfigSpec struct {
	// hosts says what claims a hostname.
	// +optional
	Hosts HostSettings `json:"hosts,omitzero"`

	// tenants says what every Tenant gives its members.
	// +optional
	Tenants TenantSettings `json:"tenants,omitzero"`

	// rules says what holds beside every Tenant's rules.
	// +optional
	Rules RuleSettings `json:"rules,omitzero"`

	// gateway says what hostfence's own gateway serves.
	// +optional
	Gateway GatewaySettings `json:"gateway,omitzero"`

	// limits bound what one tenant may cost the others.
	// +optional
	Limits Limits `json:"limits,omitzero"`
}

// TenantSettings says what every Tenant gives its members.
type TenantSettings struct {
	// readableByMembers lets members read their own Tenant and the GatewayClasses. The default is true.
	// It takes a ClusterRoleBinding for each Tenant, and the API server goes through those for every request.
	// +optional
	ReadableByMembers *bool `json:"readableByMembers,omitempty"`

	// namespacesVisible lets members list all namespaces. It is off by default, since it shows other teams' names.
	// +optional
	NamespacesVisible bool `json:"namespacesVisible,omitempty"`

	// defaults has the fields that hold for every Tenant that does not set them. TENANT.NAME within double braces
	// stands for its name. They stay in force after the HostfenceConfig is deleted: to end them, remove this field.
	// +optional
	Defaults *v1beta3.TenantSpec `json:"defaults,omitempty"`
}

// RuleSettings says what holds beside every Tenant's rules.
type RuleSettings struct {
	// platformImages are images that every tenant may run, such as injected sidecars. An entry is written as in a
	// Tenant's imageRegistries, with no tag: docker.io/istio/proxyv2.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=250
	PlatformImages []string `json:"platformImages,omitempty"`
}

// HostSettings says what claims a hostname.
type HostSettings struct {
	// routeDomains are the domains under which OpenShift's routers serve a Route's
	// subdomain and generate hosts. By default they are read from the cluster.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=1024
	RouteDomains []string `json:"routeDomains,omitempty"`

	// annotations are more annotation keys whose values are lists of hostnames.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=317
	Annotations []string `json:"annotations,omitempty"`

	// ownership gives every hostname one holder, recorded in a HostClaim. The default is true.
	// +optional
	Ownership *bool `json:"ownership,omitempty"`

	// otherKinds says how the kinds of other projects, such as Istio, Traefik and cert-manager, are judged. With Enforce,
	// the default, the Tenant's mode applies. With Warn, a name outside the policy is admitted with a warning, and another tenant's is denied.
	// +optional
	OtherKinds OtherKindsMode `json:"otherKinds,omitempty"`

	// sources are the platform's own kinds that claim hostnames.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	Sources []HostSource `json:"sources,omitempty"`

	// deepWildcardClasses are the Ingress classes on which the "*" of a rule's host spans several labels.
	// Those of F5 NGINX, Istio and AWS's ALB need not be listed.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=253
	DeepWildcardClasses []string `json:"deepWildcardClasses,omitempty"`
}

// HostfenceConfigStatus is what the leading manager has made of the settings.
type HostfenceConfigStatus struct {
	// observedGeneration is the generation that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// conditions has Ready, which is False while the spec is malformed, and with hosts.sources also SourcesWatched.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=16
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// namespace is where hostfence is installed.
	// +optional
	Namespace string `json:"namespace,omitempty"`

	// inForce is the last well-formed spec, with the defaults filled in.
	// +optional
	InForce *HostfenceConfigSpec `json:"inForce,omitempty"`
}

// HostfenceConfigList is a list of HostfenceConfigs.
//
// +kubebuilder:object:root=true
type HostfenceConfigList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []HostfenceConfig `json:"items"`
}
