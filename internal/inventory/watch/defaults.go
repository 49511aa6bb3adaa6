package watch

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/inventory"
	"github.com/hostfence/hostfence/internal/settings"
	"github.com/hostfence/hostfence/internal/tenancy/defaults"
)

// confirmedFor is how long the API server's word on the defaults spares asking again. It is far
// below a Lease's duration, so a leader that was frozen until another took over always asks.
const confirmedFor = time.Second

// tenantFeed puts each Tenant into the inventory with the spec in force, and again when the defaults change.
type tenantFeed struct {
	inventory *inventory.Inventory

	mu sync.Mutex
	// written has the informer's own objects, so the defaults take no memory for each tenant.
	written map[string]*v1beta3.Tenant
	// known is false until the defaults have been read. The inventory gets no Tenant before.
	known    bool
	defaults *defaults.Defaults
	watchers []func(before, after *v1beta3.Tenant)
}

func (f *tenantFeed) set(t *v1beta3.Tenant) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.written[t.Name] = t
	if f.known {
		f.inventory.SetTenant(f.defaults.Apply(t))
	}
}

func (f *tenantFeed) remove(name string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.written, name)
	f.inventory.DeleteTenant(name)
}

// setDefaults takes the lock anew for each Tenant, so that an edit of one does not wait for all. Its calls must not overlap.
func (f *tenantFeed) setDefaults(next *defaults.Defaults) {
	f.mu.Lock()
	before, changed := f.defaults, !f.known || next.Digest() != f.defaults.Digest()
	if !changed {
		f.mu.Unlock()
		return
	}
	f.defaults, f.known = next, true
	names, watchers := slices.Sorted(maps.Keys(f.written)), f.watchers
	f.mu.Unlock()

	var all []*v1beta3.Tenant
	for _, name := range names {
		f.mu.Lock()
		if t := f.written[name]; t != nil {
			f.inventory.SetTenant(next.Apply(t))
			all = append(all, t)
		}
		f.mu.Unlock()
	}
	// The controllers come second, since their writes would slow the policies down.
	for _, t := range all {
		for _, watcher := range watchers {
			watcher(before.Apply(t), next.Apply(t))
		}
	}
}

// WatchDefaults has changed called for every Tenant after a change of the defaults, with the specs in force. It must not block.
func (f *Feed) WatchDefaults(changed func(before, after *v1beta3.Tenant)) {
	f.tenants.mu.Lock()
	defer f.tenants.mu.Unlock()
	f.tenants.watchers = append(f.tenants.watchers, changed)
}

// Defaults returns the Tenants' defaults. They are known once Wait has returned.
func (f *Feed) Defaults() *defaults.Defaults { return f.Settings().Defaults }

// LiveDefaults returns the Tenants' defaults as the API server has them now. It need not wait for the feed.
func (f *Feed) LiveDefaults(ctx context.Context) (*defaults.Defaults, error) {
	known, key := f.LastDefaults(), client.ObjectKey{Name: v1alpha1.ConfigName}
	config, err := orNil(ctx, f.live, key, &v1alpha1.HostfenceConfig{})
	if err != nil {
		return nil, err
	}
	if config != nil && (config.ResourceVersion == known.ConfigVersion || len(settings.Validate(config.Spec)) == 0) {
		return defaults.New(config.Spec.Tenants.Defaults), nil
	}
	stored, err := orNil(ctx, f.live, key, &v1alpha1.LastDefaults{})
	return defaults.New(settings.LastDefaults(config, stored, known).Defaults), err
}

// orNil reads the object, and returns nil if it or its kind does not exist.
func orNil[T client.Object](ctx context.Context, c client.Reader, key client.ObjectKey, into T) (none T, _ error) {
	switch err := c.Get(ctx, key, into); {
	case apierrors.IsNotFound(err), meta.IsNoMatchError(err):
		return none, nil
	case err != nil:
		return none, fmt.Errorf("reading the Tenants' defaults: %w", err)
	}
	return into, nil
}

// LiveTenant returns the Tenant with the spec in force, both as the API server has them now. After an error the Tenant is empty.
func (f *Feed) LiveTenant(ctx context.Context, name string) (*v1beta3.Tenant, error) {
	t := &v1beta3.Tenant{}
	if err := f.live.Get(ctx, client.ObjectKey{Name: name}, t); err != nil {
		return &v1beta3.Tenant{}, err
	}
	d, err := f.LiveDefaults(ctx)
	if err != nil {
		return &v1beta3.Tenant{}, err
	}
	return d.Apply(t), nil
}

// confirmation says that the API server had the defaults of that digest at that time or later.
type confirmation struct {
	digest string
	at     time.Time
}

// ConfirmDefaults reports whether the defaults of that digest are still those in force. It asks the API server about once in confirmedFor.
func (f *Feed) ConfirmDefaults(ctx context.Context, digest string) (bool, error) {
	if digest != f.Defaults().Digest() {
		return false, nil
	}
	if last := f.confirmed.Load(); last != nil && last.digest == digest && time.Since(last.at) < confirmedFor {
		return true, nil
	}
	asked := time.Now()
	d, err := f.LiveDefaults(ctx)
	if err != nil {
		return false, err
	}
	f.confirmed.Store(&confirmation{d.Digest(), asked})
	return d.Digest() == digest, nil
}
