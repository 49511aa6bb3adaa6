// Package hostclaim keeps the HostClaims in step with the names in use, and reports each change of holder.
package hostclaim

import (
	"context"
	"errors"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/hostfence/hostfence/controllers"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/inventory/watch"
	"github.com/hostfence/hostfence/internal/ownership"
	"github.com/hostfence/hostfence/internal/ownership/hostclaim"
	"github.com/hostfence/hostfence/internal/ownership/reservation"
)

// Setup adds the HostClaim controller and the history to the manager. It returns the store
// for admission to write through, so that the history has those changes too.
func Setup(mgr ctrl.Manager, feed *watch.Feed, grace time.Duration) (hostclaim.Store, error) {
	h := &history{client: mgr.GetClient(), feed: feed, log: mgr.GetLogger().WithName("history")}
	store := hostclaim.Store{Writer: mgr.GetClient(), Live: mgr.GetAPIReader(), LivePolicy: feed.LivePolicy, Changed: h.report}
	return store, errors.Join(mgr.Add(h), setupController(mgr, feed, store, grace))
}

// setupController adds the controller that records, releases and rebuilds claims.
// Its requests name a host, not an object.
func setupController(mgr ctrl.Manager, feed *watch.Feed, store reservation.Store, grace time.Duration) error {
	records := &reservation.Reconciler{Inventory: feed.Inventory, Store: pacedStore{store, feed.Pacer}, Grace: grace, CurrentFor: feed.CurrentFor, Unread: feed.UnreadKinds}
	concerned := func(req ctrl.Request) (tenants []string) {
		feed.Read(func(w ownership.World) { tenants = tenantsWith(w, hostname.Name(req.Name)) })
		return tenants
	}
	names := &controllers.InventorySource{Feed: feed, Subscribe: func(due func(string)) {
		feed.WatchNames(due)
		catchUp := func() {
			if feed.Settings().Ownership {
				records.Outdated(due)
			}
		}
		feed.WatchSettings(catchUp)
		catchUp()
	}}
	r := reconcile.Func(func(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
		if !feed.Settings().Ownership {
			return ctrl.Result{}, nil
		}
		again, err := records.Reconcile(ctx, hostname.Name(req.Name))
		if errors.Is(err, reservation.ErrStale) {
			err = controllers.ErrStale
		}
		return ctrl.Result{RequeueAfter: again}, err
	})
	b := ctrl.NewControllerManagedBy(mgr).WatchesRawSource(names)
	return controllers.Complete(b, "hostclaim", r, controller.Options{MaxConcurrentReconciles: 4, NewQueue: fairQueue(concerned)})
}

// pacedStore delays only the creation of a HostClaim. Until it exists, the object that uses the name holds it.
type pacedStore struct {
	reservation.Store
	pacer *watch.Pacer
}

func (s pacedStore) Put(ctx context.Context, r ownership.Record) (string, error) {
	if r.Version == "" {
		s.pacer.Wait(ctx, r.Tenant)
	}
	return s.Store.Put(ctx, r)
}

// tenantsWith returns the tenants that have the name's record or use the name, some of them more than once.
func tenantsWith(w ownership.World, name hostname.Name) (tenants []string) {
	if record := w.Record(name); record != nil {
		tenants = append(tenants, record.Tenant)
	}
	for _, use := range w.Uses(name) {
		tenants = append(tenants, use.Tenant)
	}
	return tenants
}
