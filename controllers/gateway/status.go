package gateway

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/internal/fair"
	"github.com/hostfence/hostfence/internal/gateway/issuance"
	"github.com/hostfence/hostfence/internal/gateway/model"
	"github.com/hostfence/hostfence/internal/gateway/translate"
)

// minWriteTime is how long statuses are still written from one translation after a newer one is loaded. The
// newer one may not have seen the latest writes, so switching at once would repeat them.
const minWriteTime = 500 * time.Millisecond

// statusWriter reports what the leader's NGINX has loaded. It runs apart from the
// loader, so that many status writes delay no reload.
type statusWriter struct {
	client       client.Client
	events       events.EventRecorder
	latest       *atomic.Pointer[served]
	leading      func() bool
	certificates *certificateWriter
}

func (w *statusWriter) Reconcile(ctx context.Context, _ ctrl.Request) (ctrl.Result, error) {
	s := w.latest.Load()
	if s == nil || !w.leading() {
		return ctrl.Result{}, nil
	}
	start := time.Now()
	obstacles, err := w.certificates.obstacles(ctx, s)
	if err != nil {
		return ctrl.Result{}, err
	}
	due := tenantTasks{}
	for name, namespace := range s.Namespaces {
		for _, object := range namespace.Objects {
			due.add(model.TenantOrNamespace(namespace.Tenant, name), w.statusUpdate(s.result, obstacles, object))
		}
	}
	// It is safe to stop early: publishing the newer translation has queued another reconcile.
	outdated := func() bool { return w.latest.Load() != s && time.Since(start) > minWriteTime }
	if err := errors.Join(writeServices(ctx, w.client, s), w.reportClasses(ctx, s), due.run(ctx, outdated)); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{RequeueAfter: nextCertificateCheck(s.result, start)}, nil
}

// reportClasses writes the status of every class that names our controller.
func (w *statusWriter) reportClasses(ctx context.Context, s *served) error {
	var classes v1.GatewayClassList
	errs := []error{w.client.List(ctx, &classes)}
	report := func(class *v1.GatewayClass, want *v1.GatewayClassStatus) {
		if want != nil {
			status := v1.GatewayClassStatus{Conditions: withTransitionTimes(want.Conditions, class.Status.Conditions), SupportedFeatures: want.SupportedFeatures}
			if write := statusWrite(w.client, class, func(c *v1.GatewayClass) *v1.GatewayClassStatus { return &c.Status }, status); write != nil {
				errs = append(errs, write(ctx))
			}
		}
	}
	report(s.Class, s.result.Class)
	for _, class := range classes.Items {
		if class.Name != s.Settings.ClassName {
			report(&class, translate.OtherClassStatus(&class, s.Settings.ClassName))
		}
	}
	return errors.Join(errs...)
}

// statusUpdate returns the write that the object's status needs, or nil.
func (w *statusWriter) statusUpdate(result translate.Result, obstacles map[string]issuance.Obstacle, object translate.Object) task {
	switch o := object.(type) {
	case *v1.Gateway:
		if status, ours := result.Gateways[o.UID]; ours {
			listeners, newProblems := listenerStatuses(result, o, status.Listeners, o.Status.Listeners)
			status.Conditions, status.Listeners = withTransitionTimes(status.Conditions, o.Status.Conditions), listeners
			return statusWrite(w.client, o, func(g *v1.Gateway) *v1.GatewayStatus { return &g.Status }, status, func() { w.warn(o, newProblems) })
		}
	case *v1.ListenerSet:
		if status, ours := result.ListenerSets[o.UID]; ours {
			listeners, newProblems := listenerStatuses(result, o, status.Listeners, o.Status.Listeners)
			status.Conditions, status.Listeners = withTransitionTimes(status.Conditions, o.Status.Conditions), listeners
			return statusWrite(w.client, o, func(s *v1.ListenerSet) *v1.ListenerSetStatus { return &s.Status }, status, func() { w.warn(o, newProblems) })
		}
	case *v1alpha1.RouteService:
		if status, ours := result.RouteServices[o.UID]; ours {
			status.Conditions = withTransitionTimes(status.Conditions, o.Status.Conditions)
			return statusWrite(w.client, o, func(s *v1alpha1.RouteService) *v1alpha1.RouteServiceStatus { return &s.Status }, status)
		}
	case *v1.BackendTLSPolicy:
		status := v1.PolicyStatus{Ancestors: mergeEntries(result.TLSPolicies[o.UID], o.Status.Ancestors, ancestorEntry)}
		return statusWrite(w.client, o, func(p *v1.BackendTLSPolicy) *v1.PolicyStatus { return &p.Status }, status)
	default:
		if have := translate.RouteStatus(o); have != nil {
			parents := routeParents(result, obstacles, o.GetUID(), o.GetGeneration())
			return statusWrite(w.client, o, translate.RouteStatus, v1.RouteStatus{Parents: mergeEntries(parents, have.Parents, parentEntry)})
		}
	}
	return nil
}

// statusWrite returns a task that updates the status and then calls written, or nil if the status is as wanted. A
// conflict or a deleted object needs no retry, since that change brings about a new translation.
func statusWrite[O translate.Object, S any](c client.Client, o O, status func(O) *S, want S, written ...func()) task {
	if equality.Semantic.DeepEqual(want, *status(o)) {
		return nil
	}
	return func(ctx context.Context) error {
		next := o.DeepCopyObject().(O)
		*status(next) = want
		// The client decodes the answer into the object, which must therefore share nothing with the result.
		err := c.Status().Update(ctx, next.DeepCopyObject().(O))
		if apierrors.IsConflict(err) {
			return nil
		} else if err != nil {
			return client.IgnoreNotFound(err)
		}
		for _, then := range written {
			then()
		}
		return nil
	}
}

type task func(context.Context) error

// tenantTasks has the tasks that are due, by tenant.
type tenantTasks struct{ fair.Queue[task] }

// add ignores a nil task.
func (t *tenantTasks) add(tenant string, next task) {
	if next != nil {
		t.Push(tenant, next)
	}
}

// run runs one task of each tenant in a round. It ends when none is left, or when stop returns true after a round.
func (t *tenantTasks) run(ctx context.Context, stop func() bool) error {
	var errs []error
	for more := true; more; more = t.Ready() > 0 && !stop() {
		for range t.Ready() {
			errs = append(errs, t.Pop()(ctx))
		}
	}
	return errors.Join(errs...)
}
