package gateway

import (
	"context"
	"errors"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/hostfence/hostfence/internal/gateway/nginx"
	"github.com/hostfence/hostfence/internal/gateway/routeservice"
	"github.com/hostfence/hostfence/internal/gateway/translate"
)

const (
	// maxNote is the API server's limit on the bytes of an Event's note.
	maxNote = 1024
	// A namespace that NGINX refused is tried again after firstRetry, and then at intervals that double up to lastRetry.
	firstRetry = 30 * time.Second
	lastRetry  = 16 * time.Minute
	// unchargedInterval is the least time between reloads that change no namespace's own objects, and so count against no
	// tenant's limit. A tenant's new Ingress causes one if its name must be blocked from somebody else's wildcard route.
	unchargedInterval = time.Second
	// drainingPoll is how often the loader looks whether workers have ended while a tenant waits.
	drainingPoll = time.Second
)

// snapshotSource reads the cluster for the loader, and translates with the cluster's present policies and owners.
type snapshotSource interface {
	take(context.Context) (snap translate.Snapshot, complete bool, err error)
	translate(translate.Snapshot) translate.Result
}

// served is a translation that NGINX has loaded.
type served struct {
	translate.Snapshot
	result translate.Result
	// complete is false if the snapshot lacks a namespace whose tenant is not known yet.
	complete bool
	// digests are translate.Result.Digests, computed with no namespace left out.
	digests map[string]string
}

// loader keeps this replica's NGINX in step with the cluster.
type loader struct {
	snapshots snapshotSource
	contents  contents
	handovers handoverStore
	nginx     *nginx.Supervisor
	proxy     *routeservice.Proxy
	settings  nginx.Settings
	events    events.EventRecorder
	metrics   *metrics
	publish   func(*served)
	changes   changes
	limits    *limitReporter
	// earlyPace counts the reloads that goingEarly lets through, and pace the others.
	pace, earlyPace pace

	// last is the result of the last update. A namespace that it left out stays out until its digest changes, or until retryAt.
	last    served
	retryAt time.Time
	backoff wait.Backoff
	// dueAt is when an update is needed even if nothing changes. It is zero for never.
	dueAt time.Time
	// waiting has the tenants whose changes the last update held back, as pace.waiting returns them.
	waiting map[string]string
	// causes are the tenants whose changes the present update loads.
	causes []string
	// reloadedAt is when NGINX last reloaded. nextUnchargedReload is the earliest time for a reload that counts against no tenant.
	reloadedAt, nextUnchargedReload time.Time

	// serving is the snapshot that NGINX serves now. In the middle of an update it can differ from last.
	serving translate.Snapshot
	// newer is the snapshot that revoke took during the present update, or nil. revokeAt is when revoke is next due.
	newer    *translate.Snapshot
	revokeAt time.Time
	// testTime estimates how long a successful `nginx -t` takes.
	testTime time.Duration
}

func (l *loader) Reconcile(ctx context.Context, _ ctrl.Request) (ctrl.Result, error) {
	changed := l.changes.drain(l.last.result.Reads)
	if changed || (!l.dueAt.IsZero() && !time.Now().Before(l.dueAt)) || l.waitHasEnded() {
		if err := l.update(ctx); err != nil {
			l.changes.note(nil)
			return ctrl.Result{}, err
		}
	}
	if l.dueAt.IsZero() {
		return ctrl.Result{}, nil
	}
	after := max(time.Until(l.dueAt), time.Millisecond)
	for _, field := range l.waiting {
		if field != reloadsField {
			after = min(after, drainingPoll)
		}
	}
	return ctrl.Result{RequeueAfter: after}, nil
}

// waitHasEnded reports whether a tenant that waits may reload early, since the workers that it left behind have ended.
func (l *loader) waitHasEnded() bool {
	if len(l.waiting) == 0 {
		return false
	}
	waiting, _ := l.pace.waiting(l.last.Limits, usageOf(l.nginx.Draining()), time.Now())
	return slices.ContainsFunc(slices.Collect(maps.Keys(l.waiting)), func(tenant string) bool { return waiting[tenant] == "" })
}

// update loads the cluster as it is now, without the namespaces that NGINX refuses. A tenant that has used up
// its reloads keeps its previous objects and labels, which are still judged by the present policies.
func (l *loader) update(ctx context.Context) error {
	snap, complete, err := l.snapshots.take(ctx)
	if err != nil {
		return err
	}
	defer l.nginx.DropUnusedKeys()
	l.newer, snap.LeftOut = nil, map[string]bool{}
	takenAt, draining := time.Now(), usageOf(l.nginx.Draining())
	waiting, nextAllowed := l.pace.waiting(snap.Limits, draining, takenAt)
	l.waiting = waiting
	l.contents.forgetDeleted(snap)
	early := l.goingEarly(snap, draining, takenAt)
	snap, result, unread, err := l.withContents(ctx, l.withoutWaitingChanges(snap, early))
	if err != nil {
		return err
	}
	complete = complete && len(unread) == 0
	digests := result.Digests()
	// If NGINX refuses the result, the cause is looked for among the suspects first.
	suspects := changedNamespaces(snap, digests, l.last.digests)
	changed, retrying := slices.Clone(suspects), !l.retryAt.IsZero() && !time.Now().Before(l.retryAt)
	for _, namespace := range slices.Sorted(maps.Keys(l.last.LeftOut)) {
		switch _, exists := snap.Namespaces[namespace]; {
		case !exists || slices.Contains(changed, namespace):
		case retrying:
			suspects = append(suspects, namespace)
		default:
			snap.LeftOut[namespace] = true
		}
	}
	began, uncharged := time.Now(), len(suspects) == 0
	if len(snap.LeftOut) > 0 {
		result = l.translate(snap)
	}
	if uncharged {
		if next := l.unchargedReloadAt(snap, result, draining); began.Before(next) {
			l.dueAt = earliest(next, earliest(nextAllowed, l.retryAt))
			if !complete {
				l.dueAt = earliest(l.dueAt, began.Add(unchargedInterval))
			}
			return nil
		}
	}
	l.causes = causesOf(snap, changed, early)
	result, err = l.loadOrLeaveOut(ctx, snap, result, suspects)
	if err != nil {
		return err
	}

	if uncharged && l.reloadedAt.After(began) {
		l.nextUnchargedReload = l.reloadedAt.Add(unchargedInterval)
	}
	if l.last.Namespaces != nil {
		l.charge(snap, changed, early, takenAt)
	}
	l.scheduleRetry(len(snap.LeftOut) > 0, retrying)
	l.dueAt = earliest(nextAllowed, l.retryAt)
	// The stored handovers may be among what is unread, and must not be overwritten unseen.
	if !slices.Contains(unread, snap.Service.Namespace) {
		if err := l.handovers.save(ctx, snap, result); err != nil {
			ctrl.LoggerFrom(ctx).Error(err, "Cannot store which names have been handed over", "configMap", translate.HandoversName)
			l.dueAt = earliest(l.dueAt, time.Now().Add(handoverTimeout))
		}
	}
	if !complete {
		l.dueAt = time.Now().Add(100 * time.Millisecond)
	}
	l.finish(served{Snapshot: snap, result: result, complete: complete, digests: digests})
	return nil
}

// heldBack gives the namespaces the objects that they had in the last update.
func (l *loader) heldBack(snap translate.Snapshot, namespaces []string) translate.Snapshot {
	snap = withEarlierObjects(snap, l.last.Snapshot, namespaces)
	clear(snap.LeftOut)
	return snap
}

// withContents reads what the snapshot refers to, and translates it. A namespace whose objects cannot be read in time is held back.
// The first update has nothing to fall back on, so it reads everything or fails.
func (l *loader) withContents(ctx context.Context, snap translate.Snapshot) (_ translate.Snapshot, _ translate.Result, unread []string, _ error) {
	first, limit := l.last.Namespaces == nil, readTime
	if first {
		limit = firstReadTime
	}
	snap, result, unread, err := l.contents.fill(ctx, snap, l.translate, limit)
	if len(unread) == 0 {
		return snap, result, nil, nil
	} else if first {
		return snap, result, unread, err
	}
	ctrl.LoggerFrom(ctx).Error(err, "Changes wait until the objects that they refer to are read", "namespaces", unread)
	snap = l.heldBack(snap, unread)
	return snap, l.translate(snap), unread, nil
}

// unchargedReloadAt returns the earliest time for a reload that counts against no tenant. While draining workers are short of room, a reload that only
// blocks or frees names waits as a tenant's would: otherwise a tenant that waits could still cause one a second, by editing its hostnames.
func (l *loader) unchargedReloadAt(snap translate.Snapshot, result translate.Result, draining drainingUsage) time.Time {
	if last := l.last.result; draining.total.pastPart(snap.Limits) != "" && reflect.DeepEqual(result.Config.Edge, last.Config.Edge) &&
		reflect.DeepEqual(result.Bindings, last.Bindings) && !l.nginx.Serves(nginx.Render(result.Config, l.settings)) {
		return l.reloadedAt.Add(drainingInterval)
	}
	return l.nextUnchargedReload
}

// translate keeps the handovers that have finished, so that a previous holder's routes never get a name back.
func (l *loader) translate(snap translate.Snapshot) translate.Result {
	snap.HandedOver = l.last.result.HandedOver
	return l.snapshots.translate(snap)
}

// loadOrLeaveOut loads the result. If NGINX refuses it, it adds namespaces to snap.LeftOut until NGINX accepts the rest.
func (l *loader) loadOrLeaveOut(ctx context.Context, snap translate.Snapshot, result translate.Result, suspects []string) (translate.Result, error) {
	l.postponeRevoking()
	result, err := l.load(ctx, snap, result)
	// One round for faults that fail the test, and one for those that then fail the reload.
	for range 2 {
		rejection, refused := errors.AsType[*nginx.Rejection](err)
		if !refused {
			break
		}
		l.report(ctx, snap, rejection)
		if err := l.leaveOutRefused(ctx, snap, suspects, rejection.Reloading); err != nil {
			return result, err
		}
		result, err = l.load(ctx, snap, l.translate(snap))
	}
	return result, err
}

func (l *loader) scheduleRetry(anyLeftOut, retried bool) {
	switch {
	case !anyLeftOut:
		l.retryAt = time.Time{}
	case l.retryAt.IsZero():
		l.backoff = wait.Backoff{Duration: firstRetry, Factor: 2, Cap: lastRetry, Steps: math.MaxInt}
		fallthrough
	case retried:
		l.retryAt = time.Now().Add(l.backoff.Step())
	}
}

// finish records a loaded update, hands it to the status writer, and tells the tenants whose namespaces had to wait.
func (l *loader) finish(s served) {
	l.last = s
	l.proxy.Retire(s.result.Bindings)
	l.metrics.traffic.retire(s.result.Config)
	l.metrics.leftOut.Set(float64(len(s.LeftOut)))
	l.metrics.setExpiries(s.result)
	l.publish(&s)
	for tenant, field := range l.waiting {
		l.limits.reloads(&s, tenant, field)
	}
}

// load tests and serves the snapshot's result. If revoke ran meanwhile, it serves and returns a result without what was revoked.
func (l *loader) load(ctx context.Context, snap translate.Snapshot, result translate.Result) (translate.Result, error) {
	rendered := nginx.Render(result.Config, l.settings)
	if !l.nginx.Serves(rendered) {
		if err := l.test(ctx, rendered); err != nil {
			l.metrics.reloads.WithLabelValues("failure").Inc()
			return result, err
		}
	}
	if l.newer != nil {
		snap = withoutDeleted(snap, *l.newer)
		result = l.translate(snap)
		rendered = nginx.Render(result.Config, l.settings)
	}
	rendered.Causes = l.causes
	return result, l.activate(ctx, snap, result, rendered)
}

func (l *loader) activate(ctx context.Context, snap translate.Snapshot, result translate.Result, rendered nginx.Rendered) error {
	l.proxy.Bind(result.Bindings)
	l.metrics.traffic.expect(result.Config)
	reloaded, err := l.nginx.Activate(ctx, rendered)
	if err != nil {
		l.metrics.reloads.WithLabelValues("failure").Inc()
		return err
	} else if reloaded {
		l.metrics.reloads.WithLabelValues("success").Inc()
		l.reloadedAt = time.Now()
	}
	l.serving, l.serving.LeftOut = snap, maps.Clone(snap.LeftOut)
	return nil
}

// report logs the rejection and puts an Event on the GatewayClass. Tenants do not get it: NGINX may quote any tenant's configuration.
func (l *loader) report(ctx context.Context, snap translate.Snapshot, rejection *nginx.Rejection) {
	ctrl.LoggerFrom(ctx).Error(rejection, "The last good configuration keeps serving")
	if snap.Class != nil {
		// The recorder merges Events that have the same action, whatever their notes, so the action names the configuration.
		note := rejection.Error()
		l.events.Eventf(snap.Class, nil, corev1.EventTypeWarning, "ReloadFailed", "Load "+rejection.Version,
			"%s", strings.ToValidUTF8(note[:min(len(note), maxNote)], ""))
	}
}
