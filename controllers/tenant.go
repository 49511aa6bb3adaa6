package controllers

import (
	"context"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/watch"
)

// +kubebuilder:rbac:groups=tenantoperator.stakater.com,resources=tenants/status,verbs=update

type tenantReconciler struct {
	client client.Client
	feed   *watch.Feed
}

// SetupTenants adds the Tenant controller to the manager.
func SetupTenants(mgr ctrl.Manager, feed *watch.Feed) error {
	return ctrl.NewControllerManagedBy(mgr).For(&v1beta3.Tenant{}).Complete(&tenantReconciler{client: mgr.GetClient(), feed: feed})
}

func (r *tenantReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	var tenant v1beta3.Tenant
	if err := r.client.Get(ctx, req.NamespacedName, &tenant); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	status := *tenant.Status.DeepCopy()
	status.ObservedGeneration = tenant.Generation
	ready := metav1.Condition{Type: v1beta3.ConditionReady, Status: metav1.ConditionTrue, Reason: v1beta3.ReasonReconciled, ObservedGeneration: tenant.Generation}
	if p := r.feed.PolicyOf(&tenant); p.Hosts == nil {
		ready.Status, ready.Reason, ready.Message = metav1.ConditionFalse, v1beta3.ReasonPolicyInvalid, p.Errors[0].Error()
	} else {
		status.Hosts.Mode = p.Hosts.Mode()
	}
	meta.SetStatusCondition(&status.Conditions, ready)
	if equality.Semantic.DeepEqual(status, tenant.Status) {
		return ctrl.Result{}, nil
	}
	tenant.Status = status
	return ctrl.Result{}, r.client.Status().Update(ctx, &tenant)
}
