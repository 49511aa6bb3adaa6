package tenant

import (
	"context"
	"errors"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/controllers"
	"github.com/hostfence/hostfence/controllers/apply"
	"github.com/hostfence/hostfence/internal/enforcement"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/tenancy/quota"
)

// retryPatience is how long a tenant's passes may all end in a quick retry before that counts as a failure.
const retryPatience = 10 * time.Second

// outcome is what one pass learned about a tenant.
type outcome struct {
	policyErrors, invalid, refused field.ErrorList
	failure                        error
	namespaces                     []string
	quotaMissing                   bool
	// bindManifest is what the platform must apply before every clusterRole is bound, or "".
	bindManifest string
	copies       copying
}

// report puts the outcome into p.Status. It leaves the last one there if the pass is about to be repeated.
// It does the same until the audit and quota controllers have reported and every namespace's copies are checked, unless something went wrong.
func (o outcome) report(p *apply.Pass) {
	provisioned := o.failure == nil && len(o.invalid)+len(o.refused) == 0
	budget := p.Current(v1beta3.ConditionQuotaEnforced)
	quotaJustCreated := !o.quotaMissing && budget != nil && budget.Reason == v1beta3.ReasonQuotaNotFound
	if controllers.CuredByRetry(o.failure) || provisioned && (p.AwaitsReports() || quotaJustCreated || o.copies.pending) {
		return
	}
	p.Status.ObservedGeneration = p.Tenant.Generation
	p.Status.DeployedNamespaces, p.Status.NamespaceCount = o.namespaces, int32(len(o.namespaces))
	reason, message := o.readiness(p.Tenant)
	p.SetCondition(v1beta3.ConditionReady, reason == v1beta3.ReasonReconciled, reason, message)
	if s := p.Tenant.Spec.Suspended; s != nil {
		p.SetCondition(v1beta3.ConditionSuspended, true, string(v1beta3.TenantSuspended), s.Reason)
	} else {
		meta.RemoveStatusCondition(&p.Status.Conditions, v1beta3.ConditionSuspended)
	}
	if ignored := tenancy.IgnoredFields(p.Tenant); ignored != "" {
		p.SetCondition(v1beta3.ConditionFieldsIgnored, true, v1beta3.ReasonNotImplemented, ignored)
	} else {
		meta.RemoveStatusCondition(&p.Status.Conditions, v1beta3.ConditionFieldsIgnored)
	}
}

func (o outcome) readiness(t *v1beta3.Tenant) (reason, message string) {
	switch {
	case len(o.policyErrors) > 0:
		return v1beta3.ReasonPolicyInvalid, o.policyErrors.ToAggregate().Error()
	case len(o.invalid) > 0:
		return v1beta3.ReasonSpecInvalid, o.invalid.ToAggregate().Error()
	case len(o.refused) > 0:
		return v1beta3.ReasonNamespaceRefused, o.refused.ToAggregate().Error()
	case o.failure != nil:
		return v1beta3.ReasonReconcileFailed, o.failure.Error()
	case o.quotaMissing:
		return v1beta3.ReasonQuotaNotFound, quota.NotFound(t.Spec.Quota)
	case o.bindManifest != "":
		return v1beta3.ReasonClusterRoleNotAllowed, o.bindManifest
	}
	if reason, message = o.copies.readiness(); reason != "" {
		return reason, message
	}
	return v1beta3.ReasonReconciled, "The policy is in force, and namespaces and bindings are as specified."
}

// retries notices a tenant whose quick retries cure nothing.
type retries struct {
	// since has, by tenant, the time of the first of its latest passes that all ended in a quick retry.
	since sync.Map
}

// limit returns the failure of a pass. After retryPatience it returns one that no quick retry
// cures, so that it shows in Ready and the controller backs off.
func (r *retries) limit(tenant string, failure error, now time.Time) error {
	if !controllers.CuredByRetry(failure) {
		r.since.Delete(tenant)
		return failure
	}
	if since, _ := r.since.LoadOrStore(tenant, now); now.Sub(since.(time.Time)) < retryPatience {
		return failure
	}
	return errors.New(failure.Error())
}

// selfCheck knows whether the API server asks hostfence.
type selfCheck interface {
	// Condition is nil until the first check has ended.
	Condition() *enforcement.Condition
	// Changed is signalled after each change of the Condition.
	Changed() <-chan event.GenericEvent
}

// setEnforced reports whether it changed the status. Before the first check has ended it keeps the stored
// condition, so that a manager's start writes no Tenant. A new Tenant gets the condition together with Ready.
func setEnforced(status *v1beta3.TenantStatus, c *enforcement.Condition) bool {
	return c != nil && status.ObservedGeneration != 0 && meta.SetStatusCondition(&status.Conditions, metav1.Condition{
		Type: v1beta3.ConditionEnforced, Status: c.Status, Reason: c.Reason, Message: apply.Shortened(c.Message), ObservedGeneration: status.ObservedGeneration,
	})
}

// outdatedTenants enqueues the Tenants that do not show a new result of the self-check. That may be all of
// them, so they wait behind every real change.
func outdatedTenants(check selfCheck, cache client.Reader) source.Source {
	return source.Channel(check.Changed(), handler.Funcs{
		GenericFunc: func(ctx context.Context, _ event.GenericEvent, q controllers.Queue) {
			var tenants v1beta3.TenantList
			if err := cache.List(ctx, &tenants, client.UnsafeDisableDeepCopy); err != nil {
				log.FromContext(ctx).Error(err, "Could not update the Tenants' condition Enforced")
			}
			for i := range tenants.Items {
				if t := &tenants.Items[i]; setEnforced(t.Status.DeepCopy(), check.Condition()) {
					enqueue(q, t.Name, handler.LowPriority)
				}
			}
		},
	})
}
