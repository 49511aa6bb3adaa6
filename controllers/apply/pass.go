// Package apply is how the tenant, quota and audit controllers read and write. It is the only code that
// writes and prunes a tenant's objects, and the only one that writes a Tenant's conditions.
package apply

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/controllers"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/tenancy/defaults"
)

// Clients reach the API server.
type Clients struct {
	// Client reads from the cache.
	Client client.Client
	Live   client.Reader
	// Feed knows what the cached Tenants lack.
	Feed DefaultsFeed
}

// DefaultsFeed has the Tenants' defaults. It is a watch.Feed outside tests.
type DefaultsFeed interface {
	Defaults() *defaults.Defaults
	ConfirmDefaults(ctx context.Context, digest string) (bool, error)
}

// InForce returns a Tenant from the cache or from an event with the spec in force, which must not be changed.
func (c Clients) InForce(written client.Object) *v1beta3.Tenant {
	return c.Feed.Defaults().Apply(written.(*v1beta3.Tenant))
}

// ClientsOf returns the manager's clients. Their lists need Index.
func ClientsOf(mgr ctrl.Manager, feed DefaultsFeed) Clients {
	return Clients{client.WithFieldOwner(mgr.GetClient(), controllers.FieldOwner), mgr.GetAPIReader(), feed}
}

// Pass is one reconcile of one tenant.
//
// The cache can be far behind, as in a leader that was frozen past its Lease. So every write takes three
// steps: read the object, confirm the Tenant with the API server, and write on condition that the object
// is as it was read. What a newer leader did before the confirmation fails it, and what it does afterwards
// fails the write. A settled Tenant needs no write, and so costs no request.
type Pass struct {
	Clients
	// Tenant is as the cache had it, with the spec in force, which must not be changed. If there was none, it has only a name.
	Tenant *v1beta3.Tenant
	// Status starts as a copy of the Tenant's, and is what WriteStatus writes.
	Status v1beta3.TenantStatus
	// Copies are what Sync and SyncCopies know of the tenant's copies.
	Copies CopyChecks
	// stale spares the rest of the pass from asking again.
	stale bool
	// wake is the time until the tenant needs another pass although nothing changes, or zero.
	wake time.Duration
}

// Begin reads the Tenant, which need not exist.
func (c Clients) Begin(ctx context.Context, name string) (*Pass, error) {
	t := &v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: name}}
	err := c.Client.Get(ctx, client.ObjectKey{Name: name}, t)
	if err == nil {
		t = c.InForce(t)
	}
	return &Pass{Clients: c, Tenant: t, Status: *t.Status.DeepCopy()}, client.IgnoreNotFound(err)
}

// Missing reports whether there is no Tenant of that name.
func (p *Pass) Missing() bool { return p.Tenant.UID == "" }

// WakeAt asks for another pass by that time.
func (p *Pass) WakeAt(when time.Time) {
	if wait := max(time.Until(when), time.Millisecond); p.wake == 0 || wait < p.wake {
		p.wake = wait
	}
}

// End returns what Reconcile returns for a pass that ended with err.
func (p *Pass) End(err error) (ctrl.Result, error) {
	return ctrl.Result{RequeueAfter: p.wake}, err
}

// Patch turns have into next, and updates next to what was stored. It writes nothing if they are the same.
func (p *Pass) Patch(ctx context.Context, have, next client.Object) error {
	return p.patch(ctx, have.GetNamespace(), have, next)
}

// patch passes the namespace to Confirm.
func (p *Pass) patch(ctx context.Context, namespace string, have, next client.Object) error {
	if equality.Semantic.DeepEqual(have, next) {
		return nil
	}
	if err := p.Confirm(ctx, namespace); err != nil {
		return err
	}
	return p.Client.Patch(ctx, next, client.MergeFromWithOptions(have, client.MergeFromWithOptimisticLock{}))
}

// Delete deletes the object only if it is unchanged since it was read, because it may have passed to another tenant.
func (p *Pass) Delete(ctx context.Context, o client.Object) error {
	if err := p.Confirm(ctx, ""); err != nil {
		return err
	}
	return client.IgnoreNotFound(p.Client.Delete(ctx, o, client.Preconditions{UID: new(o.GetUID()), ResourceVersion: new(o.GetResourceVersion())}))
}

// Confirm returns ErrStale unless the API server has the same Tenant, with the same spec and defaults, and the
// namespace is still in it. The namespace is empty for a write to a cluster-wide object.
func (p *Pass) Confirm(ctx context.Context, namespace string) error {
	if namespace != "" {
		if _, err := p.confirmNamespace(ctx, namespace, true); err != nil {
			return err
		}
	}
	if !p.Missing() && !p.stale {
		same, err := p.Feed.ConfirmDefaults(ctx, p.Tenant.Defaulted.Digest)
		if err != nil {
			return err
		}
		p.stale = !same
	}
	return p.check(ctx, v1beta3.GroupVersion.WithKind("Tenant"), p.Tenant.Name, func(stored metav1.Object) bool {
		return stored.GetUID() == p.Tenant.UID && stored.GetGeneration() == p.Tenant.Generation
	})
}

// confirmNamespace returns the namespace's tenant, and ErrStale unless ours says rightly whether that is this one.
func (p *Pass) confirmNamespace(ctx context.Context, namespace string, ours bool) (tenant string, err error) {
	err = p.check(ctx, corev1.SchemeGroupVersion.WithKind("Namespace"), namespace, func(stored metav1.Object) bool {
		tenant = tenancy.Of(stored.GetLabels())
		return (tenant == p.Tenant.Name) == ours
	})
	return tenant, err
}

// check calls agrees with the object's metadata, which is empty if the object does not exist.
func (p *Pass) check(ctx context.Context, kind schema.GroupVersionKind, name string, agrees func(metav1.Object) bool) error {
	if !p.stale {
		stored := &metav1.PartialObjectMetadata{}
		stored.SetGroupVersionKind(kind)
		if err := p.Live.Get(ctx, client.ObjectKey{Name: name}, stored); client.IgnoreNotFound(err) != nil {
			return err
		}
		p.stale = !agrees(stored)
	}
	if p.stale {
		return controllers.ErrStale
	}
	return nil
}
