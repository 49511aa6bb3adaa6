package gateway

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/hostfence/hostfence/internal/gateway"
	"github.com/hostfence/hostfence/internal/nginx"
	"github.com/hostfence/hostfence/internal/routeservice"
)

// served is a translation that NGINX has loaded.
type served struct {
	gateway.Snapshot
	result gateway.Result
}

// loader keeps this replica's NGINX in step with the cluster.
type loader struct {
	snapshots *snapshotter
	nginx     *nginx.Supervisor
	proxy     *routeservice.Proxy
	settings  nginx.Settings
	events    events.EventRecorder
	meter     *meter
	publish   func(*served)

	// digests are those of the last load. A namespace in leftOut stays out until its digest changes.
	digests map[string]string
	leftOut map[string]bool
}

func (l *loader) Reconcile(ctx context.Context, _ ctrl.Request) (ctrl.Result, error) {
	snap, complete, err := l.snapshots.take(ctx)
	if err != nil {
		return ctrl.Result{}, err
	}
	result := l.snapshots.translate(snap)
	var changed []string
	snap.LeftOut = map[string]bool{}
	for _, namespace := range slices.Sorted(maps.Keys(result.Digests)) {
		if result.Digests[namespace] != l.digests[namespace] {
			changed = append(changed, namespace)
		} else if l.leftOut[namespace] {
			snap.LeftOut[namespace] = true
		}
	}
	if len(snap.LeftOut) > 0 {
		result = l.snapshots.translate(snap)
	}

	err = l.load(ctx, result)
	if rejection := (*nginx.Rejection)(nil); errors.As(err, &rejection) {
		l.report(ctx, snap, rejection)
		if err = l.isolate(ctx, snap, changed, rejection.Reloading); err == nil {
			result = l.snapshots.translate(snap)
			err = l.load(ctx, result)
		}
	}
	if err != nil {
		return ctrl.Result{}, err
	}
	l.proxy.Retire(result.Bindings)
	l.digests, l.leftOut = result.Digests, snap.LeftOut
	l.meter.leftOut.Set(float64(len(l.leftOut)))
	l.publish(&served{snap, result})
	if !complete {
		return ctrl.Result{RequeueAfter: 100 * time.Millisecond}, nil
	}
	return ctrl.Result{}, nil
}

func (l *loader) load(ctx context.Context, result gateway.Result) error {
	l.proxy.Bind(result.Bindings)
	reloaded, err := l.nginx.Load(ctx, nginx.Render(result.Config, l.settings))
	if err != nil {
		l.meter.reloads.WithLabelValues("failure").Inc()
	} else if reloaded {
		l.meter.reloads.WithLabelValues("success").Inc()
	}
	return err
}

// report is for the administrator alone: NGINX's words may quote any tenant's configuration.
func (l *loader) report(ctx context.Context, snap gateway.Snapshot, rejection *nginx.Rejection) {
	ctrl.LoggerFrom(ctx).Error(rejection, "The last good configuration keeps serving")
	if snap.Class != nil {
		l.events.Eventf(snap.Class, nil, corev1.EventTypeWarning, "ReloadFailed", "Reload", "%.900s", rejection.Error())
	}
}
