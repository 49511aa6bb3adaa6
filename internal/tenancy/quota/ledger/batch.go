package ledger

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/tenancy/quota"
)

const (
	// admittedAnnotation on the ledger holds what the replicas have just admitted, up to maxAdmitted entries.
	admittedAnnotation = "hostfence.dev/admitted"
	maxAdmitted        = 256
	// refusalDelay gives Kubernetes time to count a deletion that came just before the request.
	// It also lies between two reads that only confirm a tenant's refusals.
	refusalDelay = 200 * time.Millisecond
	// watchLag bounds the wait for a new share to reach the watches.
	watchLag = 500 * time.Millisecond
	// moveTime bounds the wait for another batch's move, whose replica may have died.
	moveTime = time.Second
	// batchTimeout ends a batch for which nobody can still be waiting.
	batchTimeout = 4 * time.Second
)

// batch is one decision for all of a tenant's waiting requests.
type batch struct {
	quota.Decision
	admitter           *Admitter
	tenant, id         string
	waiters            []*waiter
	entered, unentered []quota.Increase
	began, lastRefusal time.Time
	// live says that the ResourceQuotas are read from the API server, and wrote that the ledger has been written.
	live, wrote bool
}

func newBatch(a *Admitter, tenant string, t *activity) *batch {
	b := &batch{
		admitter: a, tenant: tenant, id: rand.String(8), began: time.Now(), lastRefusal: t.refused,
		waiters: slices.Clone(t.waiting), entered: t.entered, unentered: slices.Clone(t.unentered),
	}
	for i := range b.unentered {
		b.unentered[i].Batch = b.id
	}
	return b
}

// run reads as little as the decision needs: nothing while all must wait, the ledger to admit
// within the shares, and the ResourceQuotas too to move a share or to refuse.
func (b *batch) run(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, batchTimeout)
	defer cancel()
	s, err := b.cached(ctx)
	if err != nil {
		return err
	}
	b.decide(s)
	if b.live = b.needsLive(s); !b.live && len(b.Admitted) == 0 {
		return nil
	}
	return retry(ctx, b.tenant, func() error { return b.attempt(ctx) })
}

func (b *batch) attempt(ctx context.Context) error {
	s, err := b.read(ctx)
	if err != nil {
		return err
	}
	var entered []quota.Increase
	_ = json.Unmarshal([]byte(s.ledger.Annotations[admittedAnnotation]), &entered) // A new ledger has none.
	b.entered = slices.DeleteFunc(quota.Recent(entered, time.Now()), func(i quota.Increase) bool { return i.Batch == b.id })
	if b.anotherIsMoving(s) {
		return errAgain
	}
	b.decide(s)
	if !b.live && (b.needsLive(s) || s.behindLedger()) {
		b.live = true
		return errAgain
	}
	if len(b.Admitted) == 0 {
		return nil
	}

	all := slices.Concat(b.entered, b.unentered)
	for namespace, amounts := range b.Admitted {
		all = append(all, quota.Increase{Namespace: namespace, Amounts: amounts, Version: s.in(namespace).ResourceVersion, At: time.Now(), Batch: b.id})
	}
	encoded, _ := json.Marshal(all[max(0, len(all)-maxAdmitted):]) // These types always encode.
	metav1.SetMetaDataAnnotation(&s.ledger.ObjectMeta, admittedAnnotation, string(encoded))
	if err := b.store(ctx, s); err != nil {
		return err
	}
	b.entered, b.wrote = all, true
	b.awaitWatch(ctx, s)
	return nil
}

// store writes the ledger before it lowers a share. That fails if another replica has admitted into the share since it was read.
// A raise that needs no lowering writes the ledger itself.
func (b *batch) store(ctx context.Context, s *snapshot) error {
	if len(b.Lower) > 0 || len(b.Raise) == 0 {
		if err := b.admitter.Ledger.writeLedger(ctx, s); err != nil || len(b.Raise) == 0 {
			return err
		}
	}
	return b.admitter.Ledger.store(ctx, s, b.Plan)
}

// anotherIsMoving reports whether another batch has just entered more than a share covers. It is then about to lower
// other shares, and what this batch admitted into those would be refused at its booking.
func (b *batch) anotherIsMoving(s *snapshot) bool {
	booked, seen := b.admitter.bookings(b.tenant), map[string]bool{}
	for _, increase := range b.entered {
		q := s.in(increase.Namespace)
		if q == nil || seen[q.Namespace] || time.Since(increase.At).Abs() > moveTime {
			continue
		}
		seen[q.Namespace] = true
		if len(quota.PastShare(q, quota.Unbooked(q, b.entered, booked))) > 0 {
			return true
		}
	}
	return false
}

func (b *batch) read(ctx context.Context) (*snapshot, error) {
	if b.live {
		return b.admitter.Ledger.read(ctx, b.tenant)
	}
	s, err := b.cached(ctx)
	if err != nil {
		return nil, err
	}
	return s, b.admitter.Ledger.readLedger(ctx, b.tenant, s)
}

// cached returns a snapshot without the ledger. No share may be moved by it.
func (b *batch) cached(ctx context.Context) (*snapshot, error) {
	var tenant v1beta3.Tenant
	if err := b.admitter.Cache.Get(ctx, client.ObjectKey{Name: b.tenant}, &tenant, client.UnsafeDisableDeepCopy); client.IgnoreNotFound(err) != nil {
		return nil, err
	}
	var list corev1.ResourceQuotaList
	err := b.admitter.Cache.List(ctx, &list, client.MatchingFields{tenancy.ByTenant: b.tenant}, client.UnsafeDisableDeepCopy)
	return &snapshot{tenant: metav1.PartialObjectMetadata{ObjectMeta: tenant.ObjectMeta}, quotas: list.Items}, err
}

// behindLedger reports whether the ResourceQuotas are from before the latest move.
func (s *snapshot) behindLedger() bool {
	latest := s.latestRaise()
	q := s.in(latest.Namespace)
	return q != nil && quota.CompareVersions(q.ResourceVersion, latest.Version) <= 0
}

func (b *batch) decide(s *snapshot) {
	if s.tenantDeleted() {
		b.Decision = quota.Decision{Verdicts: make([]quota.Verdict, len(b.waiters))}
		for i, w := range b.waiters {
			if own := s.in(w.Namespace); own != nil {
				b.Verdicts[i].Excesses = quota.PastShare(own, w.Growth)
			}
		}
		return
	}
	admitted, booked := slices.Concat(b.entered, b.unentered), b.admitter.bookings(b.tenant)
	unbooked := map[string]corev1.ResourceList{}
	for _, increase := range admitted {
		if _, known := unbooked[increase.Namespace]; !known && s.in(increase.Namespace) != nil {
			unbooked[increase.Namespace] = quota.Unbooked(s.in(increase.Namespace), admitted, booked)
		}
	}
	requests := make([]quota.Request, len(b.waiters))
	for i, w := range b.waiters {
		requests[i] = w.Request
	}
	b.Decision = quota.Read(s.quotas).Take(requests, unbooked)
}

// refuses reports whether the waiter at that index does not fit, and has waited for long enough.
func (b *batch) refuses(i int) bool {
	return len(b.Verdicts[i].Excesses) > 0 && !b.Verdicts[i].Wait && b.began.Sub(b.waiters[i].since) >= refusalDelay
}

func (b *batch) needsLive(s *snapshot) bool {
	for i, w := range b.waiters {
		if s.in(w.Namespace) == nil || b.refuses(i) && b.began.Sub(b.lastRefusal) >= refusalDelay {
			return true
		}
	}
	return !b.Empty()
}

// awaitWatch returns once our cache has the ResourceQuotas in which the objects will be booked. The API server books from
// a cache of its own, and would use up its four tries on an old version. Once our cache has the new one, its own most likely does.
func (b *batch) awaitWatch(ctx context.Context, s *snapshot) {
	_ = wait.PollUntilContextTimeout(ctx, retryPause, watchLag, true, func(ctx context.Context) (bool, error) {
		for namespace := range b.Admitted {
			var cached corev1.ResourceQuota
			stored := s.in(namespace)
			err := b.admitter.Cache.Get(ctx, client.ObjectKeyFromObject(stored), &cached, client.UnsafeDisableDeepCopy)
			if err != nil || quota.CompareVersions(cached.ResourceVersion, stored.ResourceVersion) < 0 {
				return false, nil
			}
		}
		return true, nil
	})
}
