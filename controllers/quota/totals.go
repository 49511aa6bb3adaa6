package quota

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/hostfence/hostfence/api/v1beta1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/controllers"
	"github.com/hostfence/hostfence/controllers/apply"
	"github.com/hostfence/hostfence/internal/inventory/watch"
)

// +kubebuilder:rbac:groups=tenantoperator.stakater.com,resources=quotas/status,verbs=update

// maxQuotaFigures keeps a Quota that thousands of tenants share within the size of an object.
const maxQuotaFigures = 5000

// totals gathers the Tenants' figures in the status of their Quota.
type totals struct {
	apply.Clients
}

func setupTotals(mgr ctrl.Manager, feed *watch.Feed) error {
	r := totals{apply.ClientsOf(mgr, feed)}
	later := func(q controllers.Queue, tenants ...*v1beta3.Tenant) {
		for _, tenant := range tenants {
			if name := tenant.Spec.Quota; name != "" {
				q.AddAfter(controllers.Request(name), usageDelay)
			}
		}
	}
	b := ctrl.NewControllerManagedBy(mgr).
		For(&v1beta1.Quota{}, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		WatchesRawSource(apply.DefaultsSource(feed, func(q controllers.Queue, before, after *v1beta3.Tenant) { later(q, before, after) })).
		Watches(&v1beta3.Tenant{}, handler.Funcs{
			CreateFunc: func(_ context.Context, e event.CreateEvent, q controllers.Queue) { later(q, r.InForce(e.Object)) },
			UpdateFunc: func(_ context.Context, e event.UpdateEvent, q controllers.Queue) {
				before, after := r.InForce(e.ObjectOld), r.InForce(e.ObjectNew)
				if before.Spec.Quota != after.Spec.Quota || !equality.Semantic.DeepEqual(before.Status.Quota, after.Status.Quota) {
					later(q, before, after)
				}
			},
			DeleteFunc: func(_ context.Context, e event.DeleteEvent, q controllers.Queue) { later(q, r.InForce(e.Object)) },
		})
	return controllers.Complete(b, "quota", r, controller.Options{})
}

func (r totals) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	var q v1beta1.Quota
	if err := r.Client.Get(ctx, req.NamespacedName, &q, client.UnsafeDisableDeepCopy); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	tenants, err := r.TenantsNaming(ctx, q.Name)
	if err != nil {
		return ctrl.Result{}, err
	}
	status := quotaStatus(tenants)
	if equality.Semantic.DeepEqual(status, q.Status) {
		return ctrl.Result{}, nil
	}
	// The answer is decoded into what is sent, which must therefore share nothing with the cache.
	next := &v1beta1.Quota{ObjectMeta: *q.ObjectMeta.DeepCopy(), Spec: *q.Spec.DeepCopy(), Status: status}
	return ctrl.Result{}, client.IgnoreNotFound(r.Client.Status().Update(ctx, next))
}

func quotaStatus(tenants []v1beta3.Tenant) v1beta1.QuotaStatus {
	status := v1beta1.QuotaStatus{TenantCount: int32(len(tenants)), Tenants: map[string]corev1.ResourceQuotaStatus{}}
	slices.SortFunc(tenants, func(a, b v1beta3.Tenant) int { return strings.Compare(a.Name, b.Name) })
	figures := 0
	for _, tenant := range tenants {
		if own := tenant.Status.Quota; own != nil {
			figures += len(own.Used)
			if figures > maxQuotaFigures {
				break
			}
			status.Tenants[tenant.Name] = *own.DeepCopy()
		}
	}
	return status
}
