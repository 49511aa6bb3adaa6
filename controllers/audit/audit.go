// Package audit judges the hosts of each tenant's stored objects again whenever they or the policy change.
// It reports in the Tenant's status, in Events and in gauges. It also reports the platform's listeners that are open to the tenant.
package audit

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/controllers"
	"github.com/hostfence/hostfence/controllers/apply"
	"github.com/hostfence/hostfence/internal/audit"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/policy"
	"github.com/hostfence/hostfence/internal/inventory/watch"
	"github.com/hostfence/hostfence/internal/tenancy"
)

// auditDelay lets a burst of changes to a tenant's objects end in one status write.
const auditDelay = time.Second

type reconciler struct {
	apply.Clients
	feed                           *watch.Feed
	announcer                      *announcer
	gateways                       *sharedGateways
	violations, expiring, orphaned *prometheus.GaugeVec
}

// Setup adds the controller to the manager.
func Setup(mgr ctrl.Manager, feed *watch.Feed, registry prometheus.Registerer) error {
	clients := apply.ClientsOf(mgr, feed)
	r := &reconciler{
		Clients:    clients,
		feed:       feed,
		announcer:  &announcer{client: clients.Client, raised: map[string]map[string]bool{}},
		gateways:   &sharedGateways{live: mgr.GetAPIReader(), offers: feed.Offers, read: map[client.ObjectKey]readGateway{}},
		violations: controllers.LeaderGauge(registry, "hostfence_tenant_violations", "Hosts of a tenant's stored objects that would be denied now.", "tenant"),
		expiring:   controllers.LeaderGauge(registry, "hostfence_tenant_exceptions_expiring", "Exceptions of a tenant's host policy that end within 14 days.", "tenant"),
		orphaned:   controllers.LeaderGauge(registry, "hostfence_orphaned_names", "Names in use in namespaces whose label names a Tenant that does not exist.", "tenant"),
	}
	b := ctrl.NewControllerManagedBy(mgr).
		Watches(&v1beta3.Tenant{}, &apply.TenantHandler{Part: apply.Audit}).
		WatchesRawSource(&controllers.InventorySource{Feed: feed, Delay: auditDelay, Subscribe: feed.WatchTenants}).
		WatchesRawSource(offersSource(feed)).
		WatchesRawSource(apply.SettingsSource(feed))
	apply.WatchNamespaces(b)
	return controllers.Complete(b, "audit", r, controller.Options{MaxConcurrentReconciles: 4})
}

func (r *reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	pass, err := r.Begin(ctx, req.Name)
	if err != nil {
		return ctrl.Result{}, err
	}
	if usage, _ := r.feed.Usage(req.Name, claims.Ref{}, nil, nil); pass.Missing() && usage.Names > 0 {
		r.orphaned.WithLabelValues(req.Name).Set(float64(usage.Names))
	} else {
		r.orphaned.DeleteLabelValues(req.Name)
	}
	if pass.Missing() || pass.Tenant.DeletionTimestamp != nil {
		r.violations.DeleteLabelValues(req.Name)
		r.expiring.DeleteLabelValues(req.Name)
		r.announcer.forget(req.Name)
	}
	return pass.End(r.audit(ctx, pass))
}

// audit also labels the namespaces of a Tenant that does not exist, whose objects all draw warnings.
func (r *reconciler) audit(ctx context.Context, pass *apply.Pass) error {
	tenant := pass.Tenant
	namespaces, err := r.Namespaces(ctx, tenant.Name)
	if err != nil || tenant.DeletionTimestamp != nil || pass.AwaitsNamespaces(namespaces) {
		return err
	}
	p := policy.Missing(tenant.Name)
	if !pass.Missing() {
		p = r.feed.PolicyOf(tenant)
	}
	report, err := audit.New(r.feed.Inventory, r.feed.Settings()).Tenant(ctx, p, slices.Sorted(maps.Keys(namespaces)))
	if err != nil {
		return err
	}
	// Before the status, so that whoever has seen a violation there also gets its warning.
	labelErr := labelWarnings(ctx, pass, namespaces, report)
	if pass.Missing() || controllers.CuredByRetry(labelErr) {
		return labelErr
	}
	expiring := expiringExceptions(pass, p)
	r.violations.WithLabelValues(tenant.Name).Set(float64(len(report.Violations)))
	r.expiring.WithLabelValues(tenant.Name).Set(float64(len(expiring)))
	announceErr := r.announcer.announce(ctx, tenant, p, report)
	setStatus(pass, p, report, expiring, announceErr == nil)
	gatewaysErr := r.setSharedGateways(ctx, pass, namespaces)
	return errors.Join(labelErr, announceErr, gatewaysErr, r.writeStatus(ctx, pass))
}

// labelWarnings keeps tenancy.WarningsLabel on exactly those of the namespaces in which the report has found something to warn of.
func labelWarnings(ctx context.Context, pass *apply.Pass, namespaces map[string]*corev1.Namespace, report audit.Report) error {
	warned := sets.New(report.Excepted...)
	for _, v := range report.Violations {
		warned.Insert(v.Object.Namespace)
	}
	var errs []error
	for name, ns := range namespaces {
		if metav1.HasLabel(ns.ObjectMeta, tenancy.WarningsLabel) == warned.Has(name) {
			continue
		}
		next := ns.DeepCopy()
		delete(next.Labels, tenancy.WarningsLabel)
		if warned.Has(name) {
			next.Labels[tenancy.WarningsLabel] = "true"
		}
		if err := pass.Patch(ctx, ns, next); client.IgnoreNotFound(err) != nil {
			errs = append(errs, fmt.Errorf("label %s of namespace %s: %w", tenancy.WarningsLabel, name, err))
		}
	}
	return errors.Join(errs...)
}
