package v1beta3

import "strconv"

// Suspension stops a tenant, and deletes nothing.
type Suspension struct {
	// reason is shown to the members in each denial.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	Reason string `json:"reason"`
}

// WhySuspended returns the text that follows "it is suspended: " in every message, such as `"Invoice 4711 is unpaid".`
// The reason is quoted, so it is one printable line. It is empty only if the tenant is not suspended.
func (t *Tenant) WhySuspended() string {
	if t.Spec.Suspended == nil {
		return ""
	}
	return strconv.Quote(t.Spec.Suspended.Reason) + "." + t.Defaulted.Note("suspended")
}
