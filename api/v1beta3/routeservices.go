package v1beta3

// RouteServices holds a tenant's settings for route services.
type RouteServices struct {
	// hairpinning says which calls to route services may stay inside the gateway.
	// +optional
	Hairpinning Hairpinning `json:"hairpinning,omitzero"`
}

// Hairpinning lets the gateway call a route service that it serves itself
// directly, without DNS and the load balancer.
type Hairpinning struct {
	// enabled turns hairpinning on.
	// +optional
	Enabled bool `json:"enabled,omitempty"`

	// allowlist has the hostnames that may hairpin. "*.example.com" covers exactly
	// one more label. If it is empty, any name may, whoever serves it (CVE-2019-3789).
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10000
	// +kubebuilder:validation:items:MaxLength=1024
	Allowlist []string `json:"allowlist,omitempty"`
}
