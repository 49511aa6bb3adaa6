// Package quota divides each tenant's budget into its namespaces' shares, and reports what is used in the status
// of the Tenant and of its Quota. The tenant controller writes the ResourceQuotas and LimitRanges themselves.
package quota

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/controllers"
	"github.com/hostfence/hostfence/controllers/apply"
	"github.com/hostfence/hostfence/internal/inventory/watch"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/tenancy/quota"
	"github.com/hostfence/hostfence/internal/tenancy/quota/ledger"
)

const (
	// usageDelay lets a burst of Pods end in one status write.
	usageDelay = 2 * time.Second
	// balanceTimeout frees the worker if a busy tenant's writes keep winning over ours.
	balanceTimeout = 2 * time.Second
)

type reconciler struct {
	apply.Clients
	ledger ledger.Ledger
	gauges gauges
}

// Setup adds the controllers to the manager. namespace is hostfence's own.
func Setup(mgr ctrl.Manager, feed *watch.Feed, namespace string, registry prometheus.Registerer) error {
	clients := apply.ClientsOf(mgr, feed)
	r := &reconciler{clients, ledger.Ledger{Writer: clients.Client, Live: clients.Live, Namespace: namespace}, newGauges(registry)}
	owner := apply.Enqueue(func(_ context.Context, o client.Object) []string { return []string{o.GetLabels()[tenancy.OwnerLabel]} })
	b := ctrl.NewControllerManagedBy(mgr).
		Watches(&v1beta3.Tenant{}, &apply.TenantHandler{Part: apply.Budget}).
		WatchesRawSource(apply.DefaultsSource(feed, func(q controllers.Queue, _, after *v1beta3.Tenant) { q.Add(controllers.Request(after.Name)) })).
		Watches(&corev1.LimitRange{}, owner).
		Watches(&corev1.ResourceQuota{}, owner, builder.WithPredicates(predicate.Funcs{UpdateFunc: limitsChanged})).
		Watches(&corev1.ResourceQuota{}, handler.Funcs{UpdateFunc: func(_ context.Context, e event.UpdateEvent, q controllers.Queue) {
			if tenant := e.ObjectNew.GetLabels()[tenancy.OwnerLabel]; tenant != "" && e.ObjectOld.GetResourceVersion() != e.ObjectNew.GetResourceVersion() {
				q.AddAfter(controllers.Request(tenant), usageDelay)
			}
		}})
	apply.WatchNamespaces(b)
	r.WatchQuotas(b)
	return errors.Join(controllers.Complete(b, "budget", r, controller.Options{MaxConcurrentReconciles: 4}), setupTotals(mgr, feed))
}

// limitsChanged is false if only the use or the share changed, as with every Pod.
func limitsChanged(e event.UpdateEvent) bool {
	before, after := e.ObjectOld.(*corev1.ResourceQuota), e.ObjectNew.(*corev1.ResourceQuota)
	same := equality.Semantic.DeepEqual
	return !same(before.Spec, after.Spec) || !same(before.Status.Hard, after.Status.Hard) || !same(before.Labels, after.Labels)
}

func (r *reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	pass, err := r.Begin(ctx, req.Name)
	switch {
	case err != nil || pass.Tenant.DeletionTimestamp != nil:
		return ctrl.Result{}, err
	case pass.Missing():
		r.gauges.forget(req.Name)
		return ctrl.Result{}, nil
	}
	switch q := pass.QuotaInForce(ctx); {
	case q.Err != nil:
		err = q.Err
	case q.Quota == nil:
		pass.Status.Quota = nil
		meta.RemoveStatusCondition(&pass.Status.Conditions, v1beta3.ConditionQuotaEnforced)
	case q.Missing:
		_, _, err = r.divide(ctx, pass, q)
		pass.SetCondition(v1beta3.ConditionQuotaEnforced, false, v1beta3.ReasonQuotaNotFound, quota.NotFound(pass.Tenant.Spec.Quota))
	default:
		var reason, message string
		if reason, message, err = r.divide(ctx, pass, q); reason != "" {
			pass.SetCondition(v1beta3.ConditionQuotaEnforced, reason == v1beta3.ReasonReconciled, reason, message)
		}
	}
	r.gauges.set(req.Name, pass.Tenant.Status.Quota, pass.Status.Quota)
	return pass.End(errors.Join(err, pass.WriteStatus(ctx)))
}

// divide makes the shares add up to the budget, puts the figures in pass.Status, and returns the reason of QuotaEnforced. While the tenant
// controller is still giving namespaces their ResourceQuotas it does none of that, since the first namespace would get the whole budget.
func (r *reconciler) divide(ctx context.Context, pass *apply.Pass, q apply.QuotaInForce) (reason, message string, err error) {
	tenant, name := pass.Tenant.Name, pass.Tenant.Spec.Quota
	namespaces, namespacesErr := r.Namespaces(ctx, tenant)
	quotas, limits, err := r.Limits(ctx, tenant)
	if err := errors.Join(namespacesErr, err); err != nil || pass.AwaitsNamespaces(namespaces) {
		return "", "", err
	}
	lacking, outdated := quota.Pending(q.Quota, namespaces, quotas, limits)
	if len(lacking) > 0 && !pass.ProvisioningMayHaveFailed() {
		return "", "", nil
	}

	budget := quota.Read(quotas)
	pass.Status.Quota = nil
	if spec := quota.ResourceQuota(q.Quota); spec != nil {
		pass.Status.Quota = budget.Status(spec.Hard)
		outdated.Insert(unlabelled(namespaces, spec.Hard)...)
	}
	if !budget.Balance().Empty() {
		ctx, cancel := context.WithTimeout(ctx, balanceTimeout)
		defer cancel()
		err = r.ledger.Balance(ctx, tenant)
	}
	if pending := sets.List(lacking.Union(outdated)); len(pending) > 0 {
		return v1beta3.ReasonQuotaPending, fmt.Sprintf("Quota %q is not yet in force in %s.", name, strings.Join(pending, ", ")), err
	}
	if err != nil {
		return v1beta3.ReasonQuotaPending, fmt.Sprintf("Quota %q is not yet divided among the namespaces: %s", name, err), err
	}
	unsummed, err := quota.Unsummed(quotas, func(crd string) (bool, error) { return r.hasCRD(ctx, crd) })
	switch {
	case err != nil:
		return "", "", err
	case len(unsummed) > 0:
		return v1beta3.ReasonQuotaNotSummed, fmt.Sprintf("Quota %q limits every namespace, except for these in spec.resourcequota.hard. %s", name, strings.Join(unsummed, " ")), nil
	}
	return v1beta3.ReasonReconciled, fmt.Sprintf("Quota %q limits every namespace.", name), nil
}

// unlabelled returns the namespaces to which no share can move yet, since they do not call the webhooks.
func unlabelled(namespaces map[string]*corev1.Namespace, hard corev1.ResourceList) (names []string) {
	needed := labels.SelectorFromValidatedSet(tenancy.BudgetLabels(hard))
	for name, ns := range namespaces {
		if len(namespaces) > 1 && ns.DeletionTimestamp == nil && !needed.Matches(labels.Set(ns.Labels)) {
			names = append(names, name)
		}
	}
	return names
}

func (r *reconciler) hasCRD(ctx context.Context, name string) (bool, error) {
	crd := &metav1.PartialObjectMetadata{}
	crd.SetGroupVersionKind(apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition"))
	err := r.Client.Get(ctx, client.ObjectKey{Name: name}, crd)
	return err == nil, client.IgnoreNotFound(err)
}
