package tenant

import (
	"context"
	"slices"
	"time"

	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/controllers"
	"github.com/hostfence/hostfence/controllers/apply"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/tenancy/quota"
)

// The priorities of the Tenant queue, highest first. Starts and resyncs come last, at handler.LowPriority.
const (
	// priorityRevocation is for whatever may take access away.
	priorityRevocation = 3
	// priorityRevokedDefault is for a change of the defaults that does. It concerns every tenant, so one tenant's revocation goes first.
	priorityRevokedDefault = 2
	// priorityEdit is for any other change of a spec.
	priorityEdit = 1
	// priorityUpkeep is for repairing drift, and for other changes of the defaults.
	priorityUpkeep = 0
	// priorityCopies is for following a source, which may concern every tenant, and for the next turn at that.
	priorityCopies = -1
	// priorityOnboarding is for a Tenant without a status. They come by the hundred, and cost the most writes.
	priorityOnboarding = handler.LowPriority / 2
)

// tenantQueue gives a request without a priority that of upkeep or of onboarding.
type tenantQueue struct {
	priorityqueue.PriorityQueue[ctrl.Request]
	cache client.Reader
}

func (r *reconciler) newQueue(name string, retries workqueue.TypedRateLimiter[ctrl.Request]) controllers.Queue {
	return tenantQueue{priorityqueue.New(name, func(o *priorityqueue.Opts[ctrl.Request]) { o.RateLimiter = retries }), r.Client}
}

func (q tenantQueue) Add(req ctrl.Request) { q.AddAfter(req, 0) }

func (q tenantQueue) AddAfter(req ctrl.Request, delay time.Duration) {
	q.AddWithOpts(priorityqueue.AddOpts{After: delay}, req)
}

func (q tenantQueue) AddWithOpts(opts priorityqueue.AddOpts, requests ...ctrl.Request) {
	for _, req := range requests {
		each := opts
		if each.Priority == nil {
			each.Priority = new(q.priorityOf(req))
		}
		q.PriorityQueue.AddWithOpts(each, req)
	}
}

func (q tenantQueue) priorityOf(req ctrl.Request) int {
	var tenant v1beta3.Tenant
	if err := q.cache.Get(context.Background(), req.NamespacedName, &tenant, client.UnsafeDisableDeepCopy); err == nil && tenant.Status.ObservedGeneration == 0 {
		return priorityOnboarding
	}
	return priorityUpkeep
}

func enqueue(q controllers.Queue, tenant string, priority int) { enqueueAfter(q, tenant, priority, 0) }

func enqueueAfter(q controllers.Queue, tenant string, priority int, delay time.Duration) {
	q.(priorityqueue.PriorityQueue[ctrl.Request]).AddWithOpts(priorityqueue.AddOpts{After: max(delay, 0), Priority: &priority}, controllers.Request(tenant))
}

// tenantHandler enqueues a Tenant with the priority of what has happened to it.
type tenantHandler struct {
	apply.TenantHandler
	clients apply.Clients
}

// Create also meets the Tenants that were edited while no manager led. Any such edit may be a revocation.
func (h *tenantHandler) Create(ctx context.Context, e event.CreateEvent, q controllers.Queue) {
	switch tenant := e.Object.(*v1beta3.Tenant); tenant.Status.ObservedGeneration {
	case 0:
		enqueue(q, tenant.Name, priorityOnboarding)
	case tenant.Generation:
		h.TenantHandler.Create(ctx, e, q)
	default:
		enqueue(q, tenant.Name, priorityRevocation)
	}
}

func (h *tenantHandler) Update(ctx context.Context, e event.UpdateEvent, q controllers.Queue) {
	switch before, after := e.ObjectOld.(*v1beta3.Tenant), e.ObjectNew.(*v1beta3.Tenant); {
	case before.UID != after.UID, before.Generation != after.Generation && tenancy.Revokes(h.clients.InForce(before), h.clients.InForce(after)):
		enqueue(q, after.Name, priorityRevocation)
	case before.Generation != after.Generation:
		enqueue(q, after.Name, priorityEdit)
	case !slices.Equal(before.Finalizers, after.Finalizers), len(after.Status.NamespaceReservations) > len(before.Status.NamespaceReservations):
		q.Add(controllers.Request(after.Name))
	default:
		h.TenantHandler.Update(ctx, e, q)
	}
}

func (*tenantHandler) Delete(_ context.Context, e event.DeleteEvent, q controllers.Queue) {
	enqueue(q, e.Object.GetName(), priorityRevocation)
}

// defaultsChanged enqueues a Tenant whose spec in force has changed with the defaults.
func defaultsChanged(q controllers.Queue, before, after *v1beta3.Tenant) {
	if tenancy.Revokes(before, after) {
		enqueue(q, after.Name, priorityRevokedDefault)
	} else {
		q.Add(controllers.Request(after.Name))
	}
}

// namespaceLeft enqueues the tenant that a namespace has left, whose members must lose their access to it.
func namespaceLeft(_ context.Context, e event.UpdateEvent, q controllers.Queue) {
	if tenant := tenancy.Of(e.ObjectOld.GetLabels()); tenant != "" && tenant != tenancy.Of(e.ObjectNew.GetLabels()) {
		enqueue(q, tenant, priorityRevocation)
	}
}

// soleShareChanged enqueues a tenant with one namespace, whose budget labels depend on its share.
func (r *reconciler) soleShareChanged(ctx context.Context, e event.UpdateEvent, q controllers.Queue) {
	tenant := e.ObjectNew.GetLabels()[tenancy.OwnerLabel]
	if tenant == "" || e.ObjectOld.GetAnnotations()[quota.ShareAnnotation] == e.ObjectNew.GetAnnotations()[quota.ShareAnnotation] {
		return
	}
	if namespaces, err := r.Namespaces(ctx, tenant); err != nil || len(namespaces) == 1 {
		q.Add(controllers.Request(tenant))
	}
}
