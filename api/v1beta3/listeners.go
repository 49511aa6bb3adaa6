package v1beta3

// OpenListeners are listeners of Gateways that take routes from at least one of a tenant's namespaces.
type OpenListeners struct {
	// listeners are the first 50, sorted by Gateway and name.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=50
	Listeners []OpenListener `json:"listeners,omitempty"`

	// moreListeners counts those that are left out.
	// +optional
	MoreListeners int32 `json:"moreListeners,omitempty"`
}

// OpenListener is a listener that takes routes from at least one of a tenant's namespaces.
type OpenListener struct {
	// gateway is the Gateway's "namespace/name".
	Gateway string `json:"gateway"`
	// name of the listener, which is a route's sectionName.
	Name string `json:"name"`
	// protocol of the listener.
	Protocol string `json:"protocol"`
	// port of the listener.
	Port int32 `json:"port"`

	// hostname is absent if the listener takes any name.
	// +optional
	Hostname string `json:"hostname,omitempty"`

	// namespaces are the first 50 of the tenant's whose routes it takes, sorted. It is absent if that is all of them.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=50
	Namespaces []string `json:"namespaces,omitempty"`

	// moreNamespaces counts those that are left out.
	// +optional
	MoreNamespaces int32 `json:"moreNamespaces,omitempty"`
}
