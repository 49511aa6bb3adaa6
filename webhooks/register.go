// Package webhooks holds the admission handlers. Each reads what it needs, asks
// the deciding packages under internal/ and turns the answer into a response.
package webhooks

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/enforcement"
	"github.com/hostfence/hostfence/internal/enforcement/podsecurity"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/inventory/watch"
	"github.com/hostfence/hostfence/internal/ownership/reservation"
	"github.com/hostfence/hostfence/internal/tenancy/quota/ledger"
)

// Register serves every webhook of internal/enforcement on the manager's server. It fails if one has no handler.
func Register(mgr manager.Manager, feed *watch.Feed, store reservation.Store, registry prometheus.Registerer) error {
	meter := newMeter(registry)
	writer, live, namespace := client.WithFieldOwner(mgr.GetClient(), "hostfence"), mgr.GetAPIReader(), feed.Settings().Namespace
	probes := &probes{feed: feed, live: live, inspections: newInspections()}
	withInventory := func(j judge) admission.Handler {
		return probes.before(handler{judge: j, meter: meter, deadline: deadline, ready: feed.Wait})
	}
	hosts := &hosts{feed: feed, store: store, kinds: claims.KindsByName()}
	namespaces := &namespaces{client: mgr.GetClient(), live: live, feed: feed}
	preview, err := podsecurity.NewPreview(mgr.GetCache(), mgr.GetConfig(), client.Options{HTTPClient: mgr.GetHTTPClient(), Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper()})
	if err != nil {
		return err
	}
	tenants := &tenants{feed: feed, cached: mgr.GetCache(), live: live, podSecurity: preview}
	admitter := &ledger.Admitter{Ledger: ledger.Ledger{Writer: writer, Live: live, Namespace: namespace}, Cache: mgr.GetCache()}
	if err := admitter.Watch(context.Background(), mgr.GetCache()); err != nil {
		return err
	}
	return serve(mgr.GetWebhookServer(), map[string]admission.Handler{
		enforcement.HostsPath:        withInventory(hosts.judge),
		"/warn-gateway":              withInventory(hostless{feed}.judge),
		"/validate-namespaces":       withInventory(only("", "Namespace", decoded(namespaces.judge))),
		"/validate-tenants":          withInventory(only(v1beta3.GroupVersion.Group, "Tenant", decoded(tenants.judge))),
		"/validate-routeservices":    withInventory(only(v1alpha1.GroupVersion.Group, "RouteService", decoded(judgeRouteService))),
		"/validate-hostfenceconfigs": withInventory(only(v1alpha1.GroupVersion.Group, "HostfenceConfig", decoded(tenants.judgeConfig))),

		// These need no inventory, and do not wait for it.
		"/warn-tenant-deletions": admission.HandlerFunc(tenants.warnOfDeletion),
		"/validate-quota-usage":  handler{meter: meter, deadline: deadline, judge: only("", "ResourceQuota", decoded(judgeBooking))},
		enforcement.GrowthPath:   handler{meter: meter, deadline: growthDeadline, judge: growth{admitter, mgr.GetCache(), live}.judge},
		"/validate-quotas":       handler{meter: meter, deadline: deadline, judge: only(v1beta1.GroupVersion.Group, "Quota", decoded(quotas{writer, namespace}.judge))},
	})
}

func serve(server webhook.Server, byPath map[string]admission.Handler) error {
	paths := enforcement.Paths()
	if handled := slices.Sorted(maps.Keys(byPath)); !slices.Equal(handled, paths) {
		return fmt.Errorf("the webhooks in internal/enforcement call %v, but there are handlers for %v", paths, handled)
	}
	for _, path := range paths {
		server.Register(path, withBodyDeadline(&admission.Webhook{Handler: byPath[path], LogConstructor: plainLogger}))
	}
	return nil
}
