package v1beta3

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// TenantLabel on a namespace names the Tenant that it belongs to.
const TenantLabel = "stakater.com/tenant"

// Tenant is one team's share of the cluster: its namespaces, who has access to
// them and which hostnames they may use. The platform team writes it.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,categories=hostfence
// +kubebuilder:subresource:status
// +kubebuilder:selectablefield:JSONPath=`.spec.quota`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Namespaces",type=integer,JSONPath=`.status.namespaceCount`
// +kubebuilder:printcolumn:name="Hosts",type=integer,JSONPath=`.status.hosts.inUse`
// +kubebuilder:printcolumn:name="Violations",type=integer,JSONPath=`.status.hosts.violationCount`
// +kubebuilder:printcolumn:name="Mode",type=string,JSONPath=`.status.hosts.mode`
// +kubebuilder:printcolumn:name="Enforced",type=string,JSONPath=`.status.conditions[?(@.type=="Enforced")].status`
// +kubebuilder:printcolumn:name="Suspended",type=string,JSONPath=`.status.conditions[?(@.type=="Suspended")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Tenant struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec is what the tenant is given.
	// +optional
	Spec TenantSpec `json:"spec,omitzero"`

	// status is what hostfence last observed.
	// +optional
	Status TenantStatus `json:"status,omitzero"`

	// Defaulted is set only on a copy in memory whose Spec is the one in force. It is never stored.
	Defaulted Defaulted `json:"-"`
}

// Defaulted says what the HostfenceConfig's tenants.defaults have added to a Tenant.
type Defaulted struct {
	// Digest identifies the defaults. It is empty if there are none.
	Digest string `json:"-"`
	// Paths are the fields that come from them, such as spec.quota, spec.namespaces.metadata.common.labels[team] and spec.accessControl.bindings[2].
	Paths []string `json:"-"`
}

// Has reports whether the field at that path, or one that contains it, comes from the defaults.
func (d Defaulted) Has(path string) bool {
	return slices.ContainsFunc(d.Paths, func(from string) bool {
		rest, found := strings.CutPrefix(path, from)
		return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
	})
}

// TenantSpec is what a tenant is given.
type TenantSpec struct {
	// desc is free text about the tenant.
	// +optional
	// +kubebuilder:validation:MaxLength=65536
	Desc string `json:"desc,omitempty"`

	// namespaces lists the namespaces to create and the metadata to set on them.
	// +optional
	Namespaces Namespaces `json:"namespaces,omitzero"`

	// accessControl says who works in the tenant's namespaces.
	// +optional
	AccessControl AccessControl `json:"accessControl,omitzero"`

	// hostValidationConfig says which hostnames the tenant's namespaces may use.
	// Without it they may use any name that no other tenant holds.
	// +optional
	HostValidationConfig *HostValidationConfig `json:"hostValidationConfig,omitempty"`

	// routeServices says how the gateway calls the tenant's route services.
	// +optional
	RouteServices RouteServices `json:"routeServices,omitzero"`

	// gatewayClasses limits the classes of Gateways.
	// +optional
	GatewayClasses *AllowList `json:"gatewayClasses,omitempty" rule:"gatewayClasses"`

	// network limits how the tenant's Pods can be reached.
	// +optional
	Network Network `json:"network,omitzero"`

	// podSecurity limits what the tenant's Pods may do on a node.
	// +optional
	PodSecurity PodSecurity `json:"podSecurity,omitzero"`

	// rulesMode says what happens to an object that breaks a rule on Pod Security, nodes, registries, classes, service accounts,
	// Service types or ports. Enforce, the default, denies it. Warn admits it with a warning.
	// +optional
	RulesMode Mode `json:"rulesMode,omitempty"`

	// quota names the Quota that limits the sum over the tenant's namespaces.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Quota string `json:"quota,omitempty"`

	// hibernation is stored and not acted on.
	// +optional
	// +kubebuilder:pruning:PreserveUnknownFields
	Hibernation *runtime.RawExtension `json:"hibernation,omitempty"`

	// storageClasses limits the classes of PersistentVolumeClaims and of templates for them.
	// +optional
	StorageClasses *AllowList `json:"storageClasses,omitempty" rule:"storageClasses"`

	// ingressClasses limits the classes of Ingresses.
	// +optional
	IngressClasses *AllowList `json:"ingressClasses,omitempty" rule:"ingressClasses"`

	// podPriorityClasses limits the priority classes of Pods. A class that begins with system- is refused unless it is listed.
	// +optional
	PodPriorityClasses *AllowList `json:"podPriorityClasses,omitempty" rule:"podPriorityClasses"`

	// imageRegistries limits where images come from. An entry is a registry, or a registry and a path, such as ghcr.io/red.
	// +optional
	ImageRegistries *AllowList `json:"imageRegistries,omitempty" rule:"imageRegistries"`

	// serviceAccounts names the accounts that Pods may not run as. A Pod that names none runs as default.
	// +optional
	ServiceAccounts *DenyList `json:"serviceAccounts,omitempty" rule:"serviceAccounts"`

	// nodePools names the pools whose label and taint hostfence.dev/pool the tenant's Pods may select and tolerate.
	// Unset or empty, that is none. Unless the list has "", for the common nodes, each Pod must select one of them.
	// +optional
	NodePools *AllowList `json:"nodePools,omitempty" rule:"nodePools"`

	// runtimeClasses limits the RuntimeClasses of Pods.
	// +optional
	RuntimeClasses *AllowList `json:"runtimeClasses,omitempty" rule:"runtimeClasses"`

	// copies are the Secrets and ConfigMaps to keep in each of the tenant's namespaces.
	// Those in the HostfenceConfig's tenants.defaults are added to these.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	Copies []Copy `json:"copies,omitzero" defaults:"add"`

	// suspended lets members only read, refuses new Pods and hosts, and has hostfence's gateway answer 503.
	// +optional
	Suspended *Suspension `json:"suspended,omitempty"`
}

// TenantList is a list of Tenants.
//
// +kubebuilder:object:root=true
type TenantList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Tenant `json:"items"`
}
