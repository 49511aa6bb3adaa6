package v1beta1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ReasonQuotaExceeded refuses an object that does not fit in its tenant's budget.
const ReasonQuotaExceeded = "QuotaExceeded"

// ReasonShareExceeded refuses an object that does not fit in its namespace's share of the budget, when no manager has made room for it.
const ReasonShareExceeded = "ShareExceeded"

// Quota is a budget. Each Tenant that names it in spec.quota may use this much,
// summed over its namespaces. The platform team writes it.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=quotas,singular=tenantquota,scope=Cluster,categories=hostfence
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Tenants",type=integer,JSONPath=`.status.tenantCount`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Quota struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec is what each tenant may use.
	// +optional
	Spec QuotaSpec `json:"spec,omitzero"`

	// status is what each tenant uses.
	// +optional
	Status QuotaStatus `json:"status,omitzero"`
}

// QuotaSpec is what each tenant may use.
type QuotaSpec struct {
	// resourcequota limits the sum over a tenant's namespaces. It is the spec of a ResourceQuota.
	// +optional
	// +kubebuilder:validation:XValidation:rule="!has(self.hard) || self.hard.size() <= 128",message="hard can name at most 128 resources"
	ResourceQuota corev1.ResourceQuotaSpec `json:"resourcequota,omitzero"`

	// limitrange is the spec of a LimitRange, which each of the tenant's namespaces gets.
	// +optional
	LimitRange *corev1.LimitRangeSpec `json:"limitrange,omitempty"`
}

// QuotaStatus is what the tenants that name a Quota use. It lags by a few seconds.
type QuotaStatus struct {
	// tenantCount counts the Tenants that name this Quota.
	// +optional
	TenantCount int32 `json:"tenantCount"`

	// tenants has the figures of each, by its name. Past 5,000 figures of use, the tenants
	// that sort last are left out. Each Tenant's own status has them too.
	// +mapType=atomic
	// +optional
	Tenants map[string]corev1.ResourceQuotaStatus `json:"tenants,omitempty"`
}

// QuotaList is a list of Quotas.
//
// +kubebuilder:object:root=true
type QuotaList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Quota `json:"items"`
}
