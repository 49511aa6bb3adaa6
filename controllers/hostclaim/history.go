package hostclaim

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/controllers"
	"github.com/hostfence/hostfence/internal/fair"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/inventory/watch"
	"github.com/hostfence/hostfence/internal/ownership"
	"github.com/hostfence/hostfence/internal/ownership/hostclaim"
)

const (
	// changesPerSecond bounds what Events cost the API server. While routes are created in a burst, the pacer allows fewer.
	changesPerSecond = 20
	// lastEventsTimeout is how long a manager that stops goes on raising Events.
	lastEventsTimeout = 2 * time.Second
)

// history logs each change of holder and raises its Events. It sees only the changes that this
// replica has written, so no other replica and no restart repeats one.
type history struct {
	client  client.Writer
	feed    *watch.Feed
	log     logr.Logger
	backlog backlog
}

// report logs a change of holder, and has its Event raised later. It does not block.
func (h *history) report(c ownership.Change) {
	entry, object := c.Entry(), ""
	if entry.Object.Name != "" {
		object = claims.Ref(entry.Object).String()
	}
	h.log.Info("A name's holder changed",
		"host", string(c.Host), "change", hostclaim.Verb(entry), "from", entry.From, "to", entry.To, "cause", string(c.Cause), "object", object)
	if c.Cause != v1alpha1.CauseFound {
		h.backlog.add(c)
	}
}

// NeedLeaderElection implements manager.LeaderElectionRunnable. Every replica writes HostClaims during admission.
func (*history) NeedLeaderElection() bool { return false }

// Start implements manager.Runnable.
func (h *history) Start(ctx context.Context) error {
	// After ctx ends, waiting Events are still raised for lastEventsTimeout.
	writing, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	context.AfterFunc(ctx, func() { time.AfterFunc(lastEventsTimeout, stop) })
	wait.UntilWithContext(ctx, func(context.Context) { h.raiseSome(writing, h.feed.Pacer.Allow) }, time.Second)
	for more := true; more && writing.Err() == nil; {
		more = h.raiseSome(writing, everyTenant)
	}
	return nil
}

func everyTenant(string) bool { return true }

// raiseSome raises Events for the tenants that are allowed to have one, and reports whether any of those was waiting.
func (h *history) raiseSome(ctx context.Context, allowed func(tenant string) bool) bool {
	changes, dropped := h.backlog.take(changesPerSecond, allowed)
	if dropped > 0 {
		h.log.Error(nil, "Too many changes of holder are waiting, so some get no Event", "count", dropped)
	}
	for _, c := range changes {
		if err := h.raiseEvents(ctx, c); err != nil {
			h.log.Error(err, "A change of holder has no Event", "host", string(c.Host))
		}
	}
	return len(changes) > 0
}

// raiseEvents gives each tenant an Event that does not name the other tenant. The HostClaim gets
// one with the whole change if two tenants are involved, or if no tenant could be given one.
func (h *history) raiseEvents(ctx context.Context, c ownership.Change) error {
	losing, gaining := c, c
	moved := c.From.Tenant != "" && c.To.Tenant != ""
	if moved {
		losing.To, gaining.From = ownership.Party{Tenant: hostclaim.Undisclosed}, ownership.Party{Tenant: hostclaim.Undisclosed}
	}
	if toldLoser, toldGainer := h.raiseFor(ctx, c.From, losing), h.raiseFor(ctx, c.To, gaining); !moved && (toldLoser || toldGainer) {
		return nil
	}
	return h.create(ctx, c, metav1.NamespaceDefault,
		corev1.ObjectReference{APIVersion: v1alpha1.GroupVersion.String(), Kind: "HostClaim", Name: hostclaim.ObjectName(c.Host)})
}

// raiseFor raises the Event on the party's object, or on one of its namespaces, and reports whether it could.
func (h *history) raiseFor(ctx context.Context, p ownership.Party, c ownership.Change) bool {
	if p.Tenant == "" {
		return false
	}
	about := controllers.ObjectReference(p.Object, p.UID)
	if tenant, _ := h.feed.TenantOf(about.Namespace); tenant != p.Tenant {
		namespaces := h.feed.Namespaces(p.Tenant)
		if len(namespaces) == 0 {
			return false
		}
		about = corev1.ObjectReference{APIVersion: "v1", Kind: "Namespace", Namespace: namespaces[0], Name: namespaces[0]}
	}
	err := h.create(ctx, c, about.Namespace, about)
	if err != nil {
		h.log.V(1).Info("A namespace takes no Event", "namespace", about.Namespace, "error", err.Error())
	}
	return err == nil
}

func (h *history) create(ctx context.Context, c ownership.Change, namespace string, about corev1.ObjectReference) error {
	event := hostclaim.Event(c)
	event.Namespace, event.InvolvedObject, event.Source.Component = namespace, about, controllers.FieldOwner
	return h.client.Create(ctx, event)
}

// While maxBacklog changes wait, only a tenant with fewer than minPerTenant can add one.
const maxBacklog, minPerTenant = 5000, 10

// backlog has the changes that wait for their Events. Tenants take turns. The zero value is ready.
type backlog struct {
	mu            sync.Mutex
	changes       fair.Queue[*ownership.Change]
	size, dropped int
}

func (b *backlog) add(c ownership.Change) {
	b.mu.Lock()
	defer b.mu.Unlock()
	tenant := cmp.Or(c.To.Tenant, c.From.Tenant)
	if b.size >= maxBacklog && b.changes.Len(tenant) >= minPerTenant {
		b.dropped++
		return
	}
	b.changes.Push(tenant, &c)
	b.size++
}

// take returns at most n changes, and how many were dropped since the last call. It asks allowed for each change,
// and passes over a tenant that is refused.
func (b *backlog) take(n int, allowed func(tenant string) bool) (changes []ownership.Change, dropped int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	var refused []string
	for len(changes) < n && b.changes.Ready() > 0 {
		if tenant, c := b.changes.Begin(); allowed(tenant) {
			changes = append(changes, *c)
			b.changes.End(tenant)
		} else {
			refused = append(refused, tenant)
		}
	}
	for _, tenant := range refused {
		b.changes.Undo(tenant)
	}
	b.size -= len(changes)
	dropped, b.dropped = b.dropped, 0
	return changes, dropped
}
