package ledger

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/tenancy/quota"
)

// batchPause lies between two batches of one tenant, and so bounds what that tenant can make a replica read and write.
const batchPause = 20 * time.Millisecond

// Admitter makes room for objects before the API server books them.
//
// The API server books a namespace's simultaneous objects in one write, and if that is past the share it refuses them all.
// So the replicas must together admit no more than the share. Far from its limit each does so from memory. Near it they enter
// what they admit in the ledger, one batch at a time. A mistake in this refuses an object that fits, and never overshoots.
type Admitter struct {
	Ledger Ledger
	// Cache has the Tenants, and the ResourceQuotas with the index tenancy.ByTenant.
	Cache client.Reader

	mu      sync.Mutex
	tenants map[string]*activity
	swept   time.Time
}

// activity is what one tenant has done in the last moments. Admitter.mu guards it.
type activity struct {
	// booked is from the watch, entered from the ledger when it was last read, and unentered was admitted from memory.
	booked, entered, unentered []quota.Increase
	waiting                    []*waiter
	// serving says that a goroutine works through waiting.
	serving bool
	// touched is when it was last used, and refused when a refusal was last confirmed.
	touched, refused time.Time
}

type waiter struct {
	quota.Request
	since time.Time
	// excesses, of the latest decision, and err are guarded by Admitter.mu. They are final once done is closed.
	excesses []quota.Excess
	err      error
	done     chan struct{}
}

// Watch lets the Admitter see the bookings. Without that, it keeps room for each object for all of quota.AwaitedFor.
func (a *Admitter) Watch(ctx context.Context, informers cache.Informers) error {
	informer, err := informers.GetInformer(ctx, &corev1.ResourceQuota{}, cache.BlockUntilSynced(false))
	if err != nil {
		return err
	}
	_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{UpdateFunc: func(before, after any) {
		a.observe(before.(*corev1.ResourceQuota), after.(*corev1.ResourceQuota))
	}})
	return err
}

func (a *Admitter) observe(before, after *corev1.ResourceQuota) {
	amounts := quota.Above(after.Status.Used, before.Status.Used)
	if after.Name != quota.ObjectName || len(amounts) == 0 {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	now := time.Now()
	t := a.activityOf(after.Labels[tenancy.OwnerLabel], now)
	t.booked = append(t.booked, quota.Increase{Namespace: after.Namespace, Amounts: amounts, Version: after.ResourceVersion, At: now})
}

// activityOf also forgets what is old. The caller holds mu.
func (a *Admitter) activityOf(tenant string, now time.Time) *activity {
	if now.Sub(a.swept) > quota.AwaitedFor {
		maps.DeleteFunc(a.tenants, func(_ string, t *activity) bool { return !t.serving && now.Sub(t.touched) > quota.AwaitedFor })
		a.swept = now
	}
	if a.tenants == nil {
		a.tenants = map[string]*activity{}
	}
	if a.tenants[tenant] == nil {
		a.tenants[tenant] = &activity{}
	}
	t := a.tenants[tenant]
	t.booked, t.entered, t.unentered, t.touched = quota.Recent(t.booked, now), quota.Recent(t.entered, now), quota.Recent(t.unentered, now), now
	return t
}

// Admit returns once the share in own, which may be from the cache, has room for the growth, or says why the budget has none.
// extra is as in a quota.Request.
func (a *Admitter) Admit(ctx context.Context, own *corev1.ResourceQuota, growth, extra corev1.ResourceList) ([]quota.Excess, error) {
	w := a.admitOrQueue(context.WithoutCancel(ctx), own, quota.Request{Namespace: own.Namespace, Growth: growth, Extra: extra})
	if w == nil {
		return nil, nil
	}
	select {
	case <-w.done:
		return w.excesses, w.err
	case <-ctx.Done():
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	t := a.activityOf(own.Labels[tenancy.OwnerLabel], time.Now())
	t.waiting = slices.DeleteFunc(t.waiting, func(other *waiter) bool { return other == w })
	if len(w.excesses) > 0 {
		return w.excesses, nil
	}
	return nil, fmt.Errorf("waiting for the ledger: %w", ctx.Err())
}

// admitOrQueue returns nil if it has admitted the growth from memory.
func (a *Admitter) admitOrQueue(ctx context.Context, own *corev1.ResourceQuota, request quota.Request) *waiter {
	growth := request.Most()
	a.mu.Lock()
	defer a.mu.Unlock()
	tenant, now := own.Labels[tenancy.OwnerLabel], time.Now()
	t := a.activityOf(tenant, now)
	// A batch that is under way may be taking this very share.
	if len(t.waiting) == 0 && quota.FitsEasily(own, quota.Unbooked(own, slices.Concat(t.entered, t.unentered), t.booked), growth) {
		t.unentered = append(t.unentered, quota.Increase{Namespace: own.Namespace, Amounts: growth, Version: own.ResourceVersion, At: now})
		return nil
	}
	w := &waiter{Request: request, since: now, done: make(chan struct{})}
	t.waiting = append(t.waiting, w)
	if !t.serving {
		t.serving = true
		go a.serve(ctx, tenant)
	}
	return w
}

// serve decides batches until nobody waits.
func (a *Admitter) serve(ctx context.Context, tenant string) {
	for b := a.nextBatch(tenant); b != nil; b = a.nextBatch(tenant) {
		a.finish(b, b.run(ctx))
		time.Sleep(batchPause)
	}
}

func (a *Admitter) nextBatch(tenant string) *batch {
	a.mu.Lock()
	defer a.mu.Unlock()
	t := a.activityOf(tenant, time.Now())
	if len(t.waiting) == 0 {
		t.serving = false
		return nil
	}
	return newBatch(a, tenant, t)
}

// bookings returns the tenant's recent ones.
func (a *Admitter) bookings(tenant string) []quota.Increase {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.activityOf(tenant, time.Now()).booked)
}

// finish answers the waiters whose verdict is final, or all of them if the batch failed.
func (a *Admitter) finish(b *batch, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	now := time.Now()
	t := a.activityOf(b.tenant, now)
	t.entered = b.entered
	if b.wrote {
		t.unentered = nil // None was added meanwhile, unless every waiter has given up.
	}
	answered := map[*waiter]bool{}
	for i, w := range b.waiters {
		if err != nil {
			w.excesses, w.err = nil, err
		} else if w.excesses = b.Verdicts[i].Excesses; b.live && b.refuses(i) {
			t.refused = now
		} else if len(w.excesses) > 0 {
			continue
		}
		answered[w] = true
		close(w.done)
	}
	t.waiting = slices.DeleteFunc(t.waiting, func(w *waiter) bool { return answered[w] })
}
