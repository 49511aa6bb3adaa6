package v1alpha1

// Limits bound what one tenant may cost the others. A field that is unset has its default.
type Limits struct {
	// namesPerObject is how many distinct hostnames one object may claim. The default is 1,024.
	// +optional
	// +kubebuilder:validation:Minimum=1
	NamesPerObject int32 `json:"namesPerObject,omitempty"`

	// rulesPerObject is how many entries one Ingress may have in spec.rules and spec.tls
	// together. The default is 10,000.
	// +optional
	// +kubebuilder:validation:Minimum=1
	RulesPerObject int32 `json:"rulesPerObject,omitempty"`

	// namesPerTenant is how many distinct hostnames the objects of one tenant may use. The default is 10,000.
	// +optional
	// +kubebuilder:validation:Minimum=1
	NamesPerTenant int32 `json:"namesPerTenant,omitempty"`

	// hostEntriesPerTenant is how many times the objects of one tenant may name a host, the
	// same or another. The default is 100,000.
	// +optional
	// +kubebuilder:validation:Minimum=1
	HostEntriesPerTenant int32 `json:"hostEntriesPerTenant,omitempty"`

	// gatewayEntriesPerTenant is how large one tenant's listeners and routes may be in the gateway's configuration. Each rule,
	// match, condition, header edit and backend is an entry, and so is each KiB of their text. The default is 10,000.
	// +optional
	// +kubebuilder:validation:Minimum=1
	GatewayEntriesPerTenant int32 `json:"gatewayEntriesPerTenant,omitempty"`

	// requestsPerTenant is how many requests to one tenant's routes a gateway replica has in flight. The default is 2,048.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	RequestsPerTenant int32 `json:"requestsPerTenant,omitempty"`

	// gatewayReloadsPerMinute is how often one tenant's changes may reload a gateway replica's NGINX. Further
	// changes wait, and are loaded together. The default is 30.
	// +optional
	// +kubebuilder:validation:Minimum=1
	GatewayReloadsPerMinute int32 `json:"gatewayReloadsPerMinute,omitempty"`

	// gatewayDrainingWorkers is how many NGINX workers of earlier configurations a gateway replica keeps for
	// their open requests. The default is 200, so that gatewayDrainingMiB is reached first.
	// +optional
	// +kubebuilder:validation:Minimum=1
	GatewayDrainingWorkers int32 `json:"gatewayDrainingWorkers,omitempty"`

	// gatewayDrainingMiB is how much memory those workers may hold. Past it, some are ended with their connections. A tenant
	// whose changes have left behind a sixth of either limit gets one reload in 27 seconds. The default is 1,536.
	// +optional
	// +kubebuilder:validation:Minimum=1
	GatewayDrainingMiB int32 `json:"gatewayDrainingMiB,omitempty"`

	// certificatesPerChain is how many certificates the Secret of a listener may have. The default is 10.
	// +optional
	// +kubebuilder:validation:Minimum=1
	CertificatesPerChain int32 `json:"certificatesPerChain,omitempty"`

	// certificatesPerBundle is how many CA certificates one BackendTLSPolicy may trust. The default is 200.
	// +optional
	// +kubebuilder:validation:Minimum=1
	CertificatesPerBundle int32 `json:"certificatesPerBundle,omitempty"`

	// certificatesPerTenant is how many certificates the gateway has cert-manager keep for one
	// tenant's routes. An unused one counts until it is deleted. The default is 50.
	// +optional
	// +kubebuilder:validation:Minimum=1
	CertificatesPerTenant int32 `json:"certificatesPerTenant,omitempty"`

	// newCertificatesPerDay is how many of those may be created in any 24 hours. Renewals do not count. The default is 20.
	// +optional
	// +kubebuilder:validation:Minimum=1
	NewCertificatesPerDay int32 `json:"newCertificatesPerDay,omitempty"`

	// pendingCertificatesPerTenant is how many of those may wait for their first issuance at once. A name without DNS
	// waits for ever, and holds one of the 60 challenges that cert-manager works on by default. The default is 10.
	// +optional
	// +kubebuilder:validation:Minimum=1
	PendingCertificatesPerTenant int32 `json:"pendingCertificatesPerTenant,omitempty"`

	// findingsPerCheck is how many findings of each level `hostfence check` lists. It counts
	// the rest. The default is 10,000.
	// +optional
	// +kubebuilder:validation:Minimum=1
	FindingsPerCheck int32 `json:"findingsPerCheck,omitempty"`
}
