// Package gateway is the controller of `hostfence gateway`. Every replica
// translates the cluster and loads its own NGINX; only the leader writes status.
package gateway

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/cache"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/controllers"
	"github.com/hostfence/hostfence/internal/gateway/nginx"
	"github.com/hostfence/hostfence/internal/gateway/routeservice"
	"github.com/hostfence/hostfence/internal/inventory/watch"
	"github.com/hostfence/hostfence/internal/liveness"
)

// Options are the administrator's choices.
type Options struct {
	// Addresses are reported on the Gateways that use the shared address. Without any, those of Service are.
	Addresses []string
	Service   client.ObjectKey
	NGINX     nginx.Settings
	// Lease elects the replica that writes status. With none, this replica does.
	Lease client.ObjectKey
}

// Setup adds the supervisor and three controllers to the manager: the loader, the status writer
// and the certificate writer. Each reconciles a single request, which stands for the whole cluster.
func Setup(mgr ctrl.Manager, feed *watch.Feed, supervisor *nginx.Supervisor, proxy *routeservice.Proxy, o Options, registry prometheus.Registerer) error {
	metrics := newMetrics(registry)
	metrics.observe(supervisor, registry)

	var latest atomic.Pointer[served]
	recorder := mgr.GetEventRecorder("hostfence-gateway")
	limits := &limitReporter{events: recorder, metrics: metrics, latest: latest.Load, reported: cache.NewExpiring()}
	supervisor.Limited = limits.requests
	statusDue, writeStatus := newTrigger()
	certificatesDue, writeCertificates := newTrigger()
	write := func() { writeStatus(); writeCertificates() }
	writeCertificates() // It looks for cert-manager's kinds, on every replica.
	// The timing can be shorter than is usual, since losing the Lease costs nothing.
	leader, err := controllers.NewElection(mgr, o.Lease, controllers.Timing{LeaseDuration: 8 * time.Second, RenewDeadline: 4 * time.Second, RetryPeriod: time.Second})
	if err != nil {
		return err
	}
	leader.OnWon(write)
	certManager, err := newCertManager(mgr, o.Service.Namespace, write)
	if err != nil {
		return err
	}
	certificates := &certificateWriter{certManager: certManager, latest: &latest, leading: leader.Leading, writeStatus: writeStatus}
	installation, err := o.installation()
	if err != nil {
		return err
	}
	kinds := &inputs{mgr: mgr, kinds: inputKinds()}
	l := &loader{
		snapshots: &snapshotter{reader: mgr.GetClient(), inputs: kinds, feed: feed, options: o, installation: installation},
		handovers: handoverStore{writer: mgr.GetClient(), currentFor: feed.CurrentFor},
		contents:  contents{reader: mgr.GetAPIReader()},
		nginx:     supervisor,
		proxy:     proxy,
		settings:  o.NGINX,
		events:    recorder,
		limits:    limits,
		metrics:   metrics,
		publish: func(s *served) {
			latest.Store(s)
			write()
		},
	}

	loading, err := ctrl.NewControllerManagedBy(mgr).Named("nginx").
		WithOptions(controller.Options{NeedLeaderElection: new(false), RateLimiter: watch.Retries()}).
		WatchesRawSource(source.Func(func(_ context.Context, q queue) error {
			changed := func(string) { l.changes.note(nil); q.AddAfter(ctrl.Request{}, batchDelay) }
			feed.WatchTenants(changed)
			feed.WatchNames(changed)
			feed.WatchSettings(func() { changed("") })
			changed("")
			return nil
		})).
		Watches(&v1.GatewayClass{}, batched(l.changes.note)).
		Watches(&corev1.Namespace{}, batched(l.changes.note), builder.WithPredicates(predicate.Funcs{UpdateFunc: namespaceChanged})).
		Build(liveness.Watched("nginx", l))
	if err != nil {
		return err
	}
	kinds.watch = func(kind client.Object) error {
		return loading.Watch(source.Kind(mgr.GetCache(), kind, batched(l.changes.note)))
	}
	return errors.Join(
		mgr.Add(supervisor),
		// A running NGINX is not enough: while the loader searches for a refused namespace, NGINX serves only some of the others.
		mgr.AddReadyzCheck("configured", func(*http.Request) error {
			if latest.Load() == nil {
				return errors.New("the first configuration is not loaded yet")
			}
			return nil
		}),
		kinds.discover(),
		mgr.Add(kinds),
		ctrl.NewControllerManagedBy(mgr).Named("gateway-status").
			WithOptions(controller.Options{RateLimiter: watch.Retries()}).
			WatchesRawSource(statusDue).
			Complete(liveness.Watched("gateway-status", &statusWriter{client: mgr.GetClient(), events: recorder, latest: &latest, leading: leader.Leading, certificates: certificates})),
		ctrl.NewControllerManagedBy(mgr).Named("gateway-certificates").
			WithOptions(controller.Options{RateLimiter: watch.Retries()}).
			WatchesRawSource(certificatesDue).
			Complete(liveness.Watched("gateway-certificates", certificates)),
	)
}

// newTrigger returns a source, and a function that makes it queue the one request. That function never blocks.
func newTrigger() (source.Source, func()) {
	due := make(chan event.GenericEvent, 1)
	return source.Channel(due, batched(func(client.Object) {})), func() {
		select {
		case due <- event.GenericEvent{Object: &v1.GatewayClass{}}:
		default:
		}
	}
}
