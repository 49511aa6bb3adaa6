package v1beta3

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The conditions of a Tenant.
const (
	// ConditionReady is True when the policy compiles and the namespaces and
	// bindings are as the spec asks.
	ConditionReady = "Ready"
	// ConditionEnforced is True when hostfence has proved that the API server
	// asks it. It is the same on every Tenant.
	ConditionEnforced = "Enforced"
	// ConditionHostsCompliant is True when no stored object violates the policy.
	ConditionHostsCompliant = "HostsCompliant"
	// ConditionFieldsIgnored is present, and True, while the spec sets fields that
	// hostfence does not act on.
	ConditionFieldsIgnored = "FieldsIgnored"
)

// The reasons of a Tenant's conditions.
const (
	ReasonReconciled       = "Reconciled"
	ReasonPolicyInvalid    = "PolicyInvalid"
	ReasonSpecInvalid      = "SpecInvalid"
	ReasonNamespaceRefused = "NamespaceRefused"
	ReasonReconcileFailed  = "ReconcileFailed"
	ReasonNoViolations     = "NoViolations"
	ReasonViolationsFound  = "ViolationsFound"
	ReasonNotImplemented   = "NotImplemented"

	// ReasonClusterRoleNotAllowed comes with a manifest that lets the manager bind the role.
	ReasonClusterRoleNotAllowed = "ClusterRoleNotAllowed"

	// ReasonCopySourceMissing is for an entry of spec.copies whose source does not exist, or is not copyable.
	ReasonCopySourceMissing = "CopySourceMissing"
	// ReasonCopyNameTaken is for a namespace in which somebody else's object has the name of a copy.
	ReasonCopyNameTaken = "CopyNameTaken"
	// ReasonCopyFailed is for a copy that cannot be written, as under a full Quota, or a pull secret of the wrong type.
	ReasonCopyFailed = "CopyFailed"
)

// ConditionSuspended is present, and True, while the spec in force has suspended. Its reason is TenantSuspended, and its message the suspension's reason.
const ConditionSuspended = "Suspended"

// The reasons of the condition Enforced.
const (
	ReasonVerified               = "Verified"
	ReasonWebhookMissing         = "WebhookMissing"
	ReasonWebhookChanged         = "WebhookChanged"
	ReasonWebhookUnreachable     = "WebhookUnreachable"
	ReasonAdmissionPolicyMissing = "AdmissionPolicyMissing"
	ReasonAdmissionPolicyChanged = "AdmissionPolicyChanged"
	ReasonProbeAdmitted          = "ProbeAdmitted"
	ReasonKindUnread             = "KindUnread"
	ReasonCheckFailed            = "CheckFailed"
)

// ConditionQuotaEnforced is present while the spec names a Quota, and True when that limits every namespace.
const ConditionQuotaEnforced = "QuotaEnforced"

// The reasons for which QuotaEnforced is False. With QuotaNotFound, so is Ready.
const (
	ReasonQuotaNotFound  = "QuotaNotFound"
	ReasonQuotaPending   = "QuotaPending"
	ReasonQuotaNotSummed = "QuotaNotSummed"
)

// TenantStatus is what hostfence last observed of a tenant.
type TenantStatus struct {
	// observedGeneration is the generation that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// conditions are Ready, Enforced, HostsCompliant and, where they apply, QuotaEnforced, Suspended and FieldsIgnored.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=16
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// deployedNamespaces are the namespaces that carry the tenant's label, sorted.
	// +optional
	// +listType=atomic
	DeployedNamespaces []string `json:"deployedNamespaces,omitempty"`

	// namespaceCount is the length of deployedNamespaces.
	// +optional
	NamespaceCount int32 `json:"namespaceCount"`

	// namespaceReservations are the self-service namespaces that are being created.
	// +optional
	// +listType=atomic
	NamespaceReservations []NamespaceReservation `json:"namespaceReservations,omitempty"`

	// quota has the limits of the tenant's Quota, and what all its namespaces use. It lags by a few seconds.
	// +optional
	Quota *corev1.ResourceQuotaStatus `json:"quota,omitempty"`

	// hosts is the audit of the objects stored in the tenant's namespaces.
	// +optional
	Hosts HostsStatus `json:"hosts,omitzero"`

	// sharedGateways is where the tenant may attach routes outside its own namespaces.
	// +optional
	SharedGateways OpenListeners `json:"sharedGateways,omitzero"`
}

// HostsStatus is the audit of a tenant's stored objects.
type HostsStatus struct {
	// mode is the mode in force.
	// +optional
	Mode Mode `json:"mode,omitempty"`

	// inUse counts the distinct names that the tenant's objects use.
	// +optional
	InUse int32 `json:"inUse"`

	// violationCount counts the hosts of stored objects that would be denied now.
	// +optional
	ViolationCount int32 `json:"violationCount"`

	// violations are the first 50, sorted.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=50
	Violations []HostViolation `json:"violations,omitempty"`

	// eventsRaised is true if there are violations and an Event has been raised for
	// each. While it is absent, a manager that takes over raises the missing Events.
	// +optional
	EventsRaised bool `json:"eventsRaised,omitempty"`

	// expiringExceptions are the first 50 exceptions that end within 14 days, the soonest first.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=50
	ExpiringExceptions []HostException `json:"expiringExceptions,omitempty"`
}

// HostViolation is one host of one stored object that would be denied now.
type HostViolation struct {
	// kind of the object.
	Kind string `json:"kind"`
	// namespace of the object.
	Namespace string `json:"namespace"`
	// name of the object.
	Name string `json:"name"`
	// host is the name in question, or "*" for a catch-all. It is empty for LimitExceeded.
	Host string `json:"host"`
	// reason says why it would be denied.
	Reason HostReason `json:"reason"`
}
