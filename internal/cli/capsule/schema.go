package capsule

import (
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// tenant is a Capsule Tenant of v1beta2, or of v1beta1, whose fields are a subset. A field that is declared
// here must be carried over or get a note. Any other gets one by itself, as unknown.
type tenant struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              spec   `json:"spec"`
	Status            status `json:"status"`

	unknownFields []string
}

type spec struct {
	Owners      []owner `json:"owners"`
	Permissions struct {
		MatchOwners         present `json:"matchOwners"`
		AllowOwnerPromotion *bool   `json:"allowOwnerPromotion"`
	} `json:"permissions"`
	AdditionalRoleBindings []binding `json:"additionalRoleBindings"`

	NamespaceOptions struct {
		Quota                  *int32             `json:"quota"`
		AdditionalMetadata     metadata           `json:"additionalMetadata"`
		AdditionalMetadataList []selectedMetadata `json:"additionalMetadataList"`
		RequiredMetadata       present            `json:"requiredMetadata"`
		ForbiddenLabels        present            `json:"forbiddenLabels"`
		ForbiddenAnnotations   present            `json:"forbiddenAnnotations"`
		ManagedMetadataOnly    present            `json:"managedMetadataOnly"`
	} `json:"namespaceOptions"`
	ForceTenantPrefix *bool             `json:"forceTenantPrefix"`
	NodeSelector      map[string]string `json:"nodeSelector"`

	ResourceQuotas struct {
		Scope string                     `json:"scope"`
		Items []corev1.ResourceQuotaSpec `json:"items"`
	} `json:"resourceQuotas"`
	LimitRanges struct {
		Items []corev1.LimitRangeSpec `json:"items"`
	} `json:"limitRanges"`

	StorageClasses  *classes         `json:"storageClasses"`
	PriorityClasses *classes         `json:"priorityClasses"`
	RuntimeClasses  *classes         `json:"runtimeClasses"`
	DeviceClasses   *json.RawMessage `json:"deviceClasses"`
	GatewayOptions  struct {
		AllowedClasses *classes `json:"allowedClasses"`
	} `json:"gatewayOptions"`
	IngressOptions struct {
		AllowedClasses         *classes `json:"allowedClasses"`
		AllowedHostnames       *names   `json:"allowedHostnames"`
		AllowWildcardHostnames bool     `json:"allowWildcardHostnames"`
		HostnameCollisionScope string   `json:"hostnameCollisionScope"`
	} `json:"ingressOptions"`
	ContainerRegistries *names `json:"containerRegistries"`

	ServiceOptions struct {
		AllowedServices struct {
			NodePort     *bool `json:"nodePort"`
			LoadBalancer *bool `json:"loadBalancer"`
			ExternalName *bool `json:"externalName"`
		} `json:"allowedServices"`
		ExternalIPs struct {
			Allowed present `json:"allowed"`
		} `json:"externalIPs"`
		AdditionalMetadata   present `json:"additionalMetadata"`
		ForbiddenLabels      present `json:"forbiddenLabels"`
		ForbiddenAnnotations present `json:"forbiddenAnnotations"`
	} `json:"serviceOptions"`
	NetworkPolicies struct {
		Items []networkPolicy `json:"items"`
	} `json:"networkPolicies"`

	Rules    []rule `json:"rules"`
	Cordoned bool   `json:"cordoned"`

	ImagePullPolicies present `json:"imagePullPolicies"`
	PodOptions        present `json:"podOptions"`
	PreventDeletion   present `json:"preventDeletion"`
	Data              present `json:"data"`
}

type status struct {
	Namespaces []string `json:"namespaces"`
	Spaces     []struct {
		Name string `json:"name"`
	} `json:"spaces"`
	// Owners has those of the spec, and those that Capsule found elsewhere.
	Owners []owner `json:"owners"`
}

type owner struct {
	Kind          string   `json:"kind"`
	Name          string   `json:"name"`
	ClusterRoles  []string `json:"clusterRoles"`
	ProxySettings present  `json:"proxySettings"`
	Labels        present  `json:"labels"`
	Annotations   present  `json:"annotations"`
}

type binding struct {
	ClusterRoleName string           `json:"clusterRoleName"`
	Subjects        []rbacv1.Subject `json:"subjects"`
	Labels          present          `json:"labels"`
	Annotations     present          `json:"annotations"`
}

type metadata struct {
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations"`
}

type selectedMetadata struct {
	NamespaceSelector *metav1.LabelSelector `json:"namespaceSelector"`
	Labels            map[string]string     `json:"labels"`
	Annotations       map[string]string     `json:"annotations"`
}

// names admits what is listed, and what the regex matches any part of. An empty one admits nothing.
type names struct {
	Allowed      []string `json:"allowed"`
	AllowedRegex string   `json:"allowedRegex"`
}

// classes also admits the default, and the classes that the selector matches.
type classes struct {
	metav1.LabelSelector `json:",inline"`
	Allowed              []string `json:"allowed"`
	AllowedRegex         string   `json:"allowedRegex"`
	Default              string   `json:"default"`
}

type networkPolicy struct {
	PolicyTypes []string `json:"policyTypes"`
	PodSelector present  `json:"podSelector"`
	Ingress     present  `json:"ingress"`
	Egress      present  `json:"egress"`
}

type rule struct {
	NamespaceSelector *metav1.LabelSelector `json:"namespaceSelector"`
	Audience          present               `json:"audience"`
	Quota             []struct {
		corev1.ResourceQuotaSpec `json:",inline"`
		Name                     string `json:"name"`
	} `json:"quota"`
	Permissions struct {
		Bindings   []binding `json:"bindings"`
		Promotions present   `json:"promotions"`
	} `json:"permissions"`
	Enforce struct {
		// Action is allow, audit or deny, which is the default.
		Action   string  `json:"action"`
		Metadata present `json:"metadata"`
		Ingress  struct {
			Types     []string `json:"types"`
			Hostnames []match  `json:"hostnames"`
		} `json:"ingress"`
		Services struct {
			Types         []corev1.ServiceType `json:"types"`
			LoadBalancers present              `json:"loadBalancers"`
			ExternalNames present              `json:"externalNames"`
			NodePorts     present              `json:"nodePorts"`
		} `json:"services"`
		Workloads struct {
			Registries []match `json:"registries"`
			Targets    present `json:"targets"`
			Resources  present `json:"resources"`
			QoSClasses present `json:"qosClasses"`
			Schedulers present `json:"schedulers"`
		} `json:"workloads"`
	} `json:"enforce"`
}

type match struct {
	Exact  []string `json:"exact"`
	Exp    string   `json:"exp"`
	Negate bool     `json:"negate"`
	// Policy limits the pull policy of a registry's images.
	Policy present `json:"policy"`
}

// present is a field whose value is not carried over. It is false if that is empty or false, as Capsule stores an unset one.
type present bool

func (p *present) UnmarshalJSON(compact []byte) error {
	*p = present(!slices.Contains([]string{"null", "false", "{}", "[]"}, string(compact)))
	return nil
}
