package v1beta3

// Suspension stops a tenant, and deletes nothing.
type Suspension struct {
	// reason is shown to the members in each denial.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	Reason string `json:"reason"`
}
