package v1beta3

// RouteServices holds a tenant's settings for route services.
type RouteServices struct {
	// hairpinning says which calls to route services may stay inside the gateway.
	// +optional
	Hairpinning Hairpinning `json:"hairpinning,omitzero"`

	// required names a RouteService outside every tenant, such as the platform's firewall. Every request
	// to the tenant's routes on hostfence's gateway passes it first. While it is missing, they answer 500.
	// +optional
	Required RouteServiceReference `json:"required,omitzero"`
}

// RouteServiceReference names a RouteService.
type RouteServiceReference struct {
	// namespace is the RouteService's. It must belong to no tenant.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace"`

	// name is the RouteService's.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
}

// Hairpinning lets the gateway call a route service that it serves itself
// directly, without DNS and the load balancer.
type Hairpinning struct {
	// enabled turns hairpinning on.
	// +optional
	Enabled *bool `json:"enabled,omitempty"`

	// allowlist has the hostnames that may hairpin. "*.example.com" covers exactly
	// one more label. If it is empty, any name may, whoever serves it (CVE-2019-3789).
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10000
	// +kubebuilder:validation:items:MaxLength=1024
	Allowlist []string `json:"allowlist,omitzero"`
}
