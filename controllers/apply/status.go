package apply

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/tenancy"
)

// +kubebuilder:rbac:groups=tenantoperator.stakater.com,resources=tenants/status,verbs=update

const maxMessage = 2048

// Part is what one controller writes of a Tenant's status.
//
// For each generation, the tenant controller first makes the namespaces. The audit and quota controllers then
// report on them, and Ready turns True last. So whoever waits for Ready finds the whole status up to date.
type Part int

const (
	// Provisioning is all that is in no other part.
	Provisioning Part = iota
	// Audit is status.hosts, status.sharedGateways and the condition HostsCompliant.
	Audit
	// Budget is status.quota and the condition QuotaEnforced.
	Budget
)

func (part Part) of(whole v1beta3.TenantStatus) v1beta3.TenantStatus {
	parts := []v1beta3.TenantStatus{Provisioning: whole, Audit: {Hosts: whole.Hosts, SharedGateways: whole.SharedGateways}, Budget: {Quota: whole.Quota}}
	parts[Provisioning].Hosts, parts[Provisioning].Quota, parts[Provisioning].Conditions = v1beta3.HostsStatus{}, nil, nil
	parts[Provisioning].SharedGateways = v1beta3.OpenListeners{}
	writers := map[string]Part{v1beta3.ConditionHostsCompliant: Audit, v1beta3.ConditionQuotaEnforced: Budget}
	for _, c := range whole.Conditions {
		if writers[c.Type] == part {
			parts[part].Conditions = append(parts[part].Conditions, c)
		}
	}
	return parts[part]
}

// Current returns the Tenant's stored condition, or nil unless it describes the current generation.
func (p *Pass) Current(kind string) *metav1.Condition {
	if c := meta.FindStatusCondition(p.Tenant.Status.Conditions, kind); c != nil && c.ObservedGeneration == p.Tenant.Generation {
		return c
	}
	return nil
}

// AwaitsNamespaces reports whether the tenant controller has yet to create or adopt one that the Tenant lists.
func (p *Pass) AwaitsNamespaces(have map[string]*corev1.Namespace) bool {
	return p.Current(v1beta3.ConditionReady) == nil &&
		slices.ContainsFunc(tenancy.Namespaces(p.Tenant), func(l tenancy.Listed) bool { return have[l.Name] == nil })
}

// ProvisioningMayHaveFailed reports whether Ready shows a failed write of the tenant controller, or a reason that
// would be shown in place of one. Otherwise an object that a namespace lacks is on its way.
func (p *Pass) ProvisioningMayHaveFailed() bool {
	ready := p.Current(v1beta3.ConditionReady)
	return ready != nil && slices.Contains([]string{
		v1beta3.ReasonPolicyInvalid, v1beta3.ReasonSpecInvalid, v1beta3.ReasonNamespaceRefused, v1beta3.ReasonReconcileFailed,
	}, ready.Reason)
}

// AwaitsReports reports whether the audit or the quota controller has yet to report on the current generation.
func (p *Pass) AwaitsReports() bool {
	if p.Tenant.Spec.Quota == "" && meta.FindStatusCondition(p.Tenant.Status.Conditions, v1beta3.ConditionQuotaEnforced) != nil {
		return true
	}
	return p.Current(v1beta3.ConditionHostsCompliant) == nil || p.Tenant.Spec.Quota != "" && p.Current(v1beta3.ConditionQuotaEnforced) == nil
}

// SetCondition sets a condition in p.Status, for the current generation.
func (p *Pass) SetCondition(kind string, holds bool, reason, message string) {
	c := metav1.Condition{Type: kind, Status: metav1.ConditionFalse, Reason: reason, Message: Shortened(message), ObservedGeneration: p.Tenant.Generation}
	if holds {
		c.Status = metav1.ConditionTrue
	}
	meta.SetStatusCondition(&p.Status.Conditions, c)
}

// Shortened cuts a message to the length that a condition may have.
func Shortened(message string) string {
	if len(message) > maxMessage {
		return strings.ToValidUTF8(message[:maxMessage], "") + "..."
	}
	return message
}

// WriteStatus stores p.Status if it differs. It fails with a conflict if another controller has written since the pass began.
func (p *Pass) WriteStatus(ctx context.Context) error {
	if equality.Semantic.DeepEqual(p.Status, p.Tenant.Status) {
		return nil
	}
	// The API server ignores the spec in a write of the status.
	next := &v1beta3.Tenant{ObjectMeta: *p.Tenant.ObjectMeta.DeepCopy(), Status: *p.Status.DeepCopy()}
	return client.IgnoreNotFound(p.Client.Status().Update(ctx, next))
}
