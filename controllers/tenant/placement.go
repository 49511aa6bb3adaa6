package tenant

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/hostfence/hostfence/controllers"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/tenancy/rules"
)

// placementRemover stops the cluster from putting the Pods of a namespace that has left every tenant on its last tenant's pool.
// The other rules may stay, since they hold only in a tenant. It goes by the namespace alone: a tenant's pass finds one that
// has left by the objects in it, and a Tenant that is deleted or has no members may have none there.
type placementRemover struct{ client client.Client }

func setupPlacementRemover(mgr ctrl.Manager, c client.Client) error {
	b := ctrl.NewControllerManagedBy(mgr).For(&corev1.Namespace{}, builder.WithPredicates(predicate.NewPredicateFuncs(placedWithoutTenant)))
	return controllers.Complete(b, "placement", placementRemover{c}, controller.Options{})
}

func placedWithoutTenant(ns client.Object) bool {
	return tenancy.Of(ns.GetLabels()) == "" && rules.HasOnlyPool(ns.GetLabels())
}

// Reconcile writes on condition that the namespace is unchanged, and so leaves one alone that has joined a tenant meanwhile.
func (r placementRemover) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	ns := &corev1.Namespace{}
	if err := r.client.Get(ctx, req.NamespacedName, ns); err != nil || !placedWithoutTenant(ns) {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	patch := client.MergeFromWithOptions(ns.DeepCopy(), client.MergeFromWithOptimisticLock{})
	rules.ClearPlacement(&ns.ObjectMeta)
	return ctrl.Result{}, about("node pool of", ns, client.IgnoreNotFound(r.client.Patch(ctx, ns, patch)))
}
