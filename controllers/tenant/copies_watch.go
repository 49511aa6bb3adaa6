package tenant

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	toolscache "k8s.io/client-go/tools/cache"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/controllers"
	"github.com/hostfence/hostfence/controllers/apply"
	"github.com/hostfence/hostfence/internal/inventory/watch"
	"github.com/hostfence/hostfence/internal/tenancy"
)

// The right to read the sources is in config/rbac/copies.yaml.
// +kubebuilder:rbac:groups="",resources=serviceaccounts,resourceNames=default,verbs=list;watch

var errSourcesUnread = errors.New("the sources of spec.copies, or the default ServiceAccounts, have not been read; if this lasts, apply hostfence's installer again")

// copyWatch watches the sources of copies and the versions of the default ServiceAccounts. It has a cache of its own, which
// fills only once a Tenant has copies. So a cluster without any pays nothing, and a watch that fails holds up no other work.
type copyWatch struct {
	cache cache.Cache
	// namespaces is the manager's cache.
	namespaces client.Reader
	// own is hostfence's namespace.
	own   string
	queue controllers.Queue
	// tenants has a copyUse for each Tenant that has copies, or has had some in its last pass.
	tenants sync.Map

	mu        sync.Mutex
	informers []cache.Informer
}

// copyUse is what a Tenant's last pass has left. Only the next pass may touch the checks.
type copyUse struct {
	entries []tenancy.CopyEntry
	checks  map[string]apply.CopyCheck
}

func accountMetadata() *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ServiceAccount"}}
}

func newCopyWatch(mgr ctrl.Manager, own string) (*copyWatch, error) {
	selectors := map[client.Object]cache.ByObject{accountMetadata(): {Field: fields.OneTermEqualSelector("metadata.name", tenancy.DefaultAccount)}}
	for _, kind := range tenancy.CopyKinds() {
		selectors[kind.Empty] = cache.ByObject{Namespaces: map[string]cache.Config{own: {}}, Label: labels.SelectorFromSet(labels.Set{tenancy.CopyableLabel: "true"})}
	}
	c, err := cache.New(mgr.GetConfig(), cache.Options{
		HTTPClient: mgr.GetHTTPClient(), Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper(), NewInformer: watch.NewInformer,
		ByObject: selectors, DefaultTransform: trimToSource,
	})
	return &copyWatch{cache: c, namespaces: mgr.GetClient(), own: own}, err
}

// trimToSource keeps the content of a source. Of a ServiceAccount, and of what may not be copied, it keeps the name and the version.
func trimToSource(item any) (any, error) {
	o, isObject := item.(client.Object)
	if !isObject {
		return item, nil
	}
	if _, isAccount := o.(*metav1.PartialObjectMetadata); !isAccount && tenancy.Copyable(o) {
		o.SetManagedFields(nil)
		o.SetAnnotations(nil)
		return o, nil
	}
	namespace, name, version := o.GetNamespace(), o.GetName(), o.GetResourceVersion()
	reflect.ValueOf(o).Elem().SetZero()
	o.SetNamespace(namespace)
	o.SetName(name)
	o.SetResourceVersion(version)
	return o, nil
}

// Start implements source.Source.
func (w *copyWatch) Start(ctx context.Context, q controllers.Queue) error {
	w.queue = q
	go func() {
		if err := w.cache.Start(ctx); err != nil {
			log.FromContext(ctx).Error(err, "Could not watch the sources of copies")
		}
	}()
	return nil
}

func (*copyWatch) String() string { return "sources of copies" }

// begin returns the Tenant's sources and its checks. From now on, a change of one of those sources enqueues it.
func (w *copyWatch) begin(ctx context.Context, t *v1beta3.Tenant) (tenancy.Sources, apply.CopyChecks) {
	checks, entries := apply.CopyChecks{ByNamespace: w.useOf(t.Name).checks}, tenancy.CopyEntries(t)
	if len(entries) == 0 {
		return nil, checks
	}
	w.tenants.Store(t.Name, copyUse{entries, checks.ByNamespace})
	if checks.SourcesErr = w.ready(ctx); checks.SourcesErr != nil {
		return nil, checks
	}
	sources := tenancy.Sources{}
	for _, entry := range entries {
		source := entry.Empty()
		if err := w.cache.Get(ctx, client.ObjectKey{Namespace: w.own, Name: entry.Name}, source, client.UnsafeDisableDeepCopy); err == nil {
			sources[entry.SourceKey] = source
		} else if client.IgnoreNotFound(err) != nil {
			checks.SourcesErr = fmt.Errorf("reading the source %s %s: %w", entry.Kind, entry.Name, err)
		}
	}
	checks.AccountVersion = func(namespace string) string {
		account := accountMetadata()
		_ = w.cache.Get(ctx, client.ObjectKey{Namespace: namespace, Name: tenancy.DefaultAccount}, account) // Without one there is no version.
		return account.ResourceVersion
	}
	return sources, checks
}

// end keeps the checks for the Tenant's next pass.
func (w *copyWatch) end(t *v1beta3.Tenant, checks map[string]apply.CopyCheck) {
	if use := (copyUse{tenancy.CopyEntries(t), checks}); len(use.entries)+len(use.checks) > 0 {
		w.tenants.Store(t.Name, use)
	} else {
		w.tenants.Delete(t.Name)
	}
}

func (w *copyWatch) useOf(tenant string) copyUse {
	value, _ := w.tenants.Load(tenant)
	use, _ := value.(copyUse)
	return use
}

// ready starts the watches if need be, and does not wait for them.
func (w *copyWatch) ready(ctx context.Context) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	watched := []client.Object{accountMetadata(), &corev1.Secret{}, &corev1.ConfigMap{}}
	for _, empty := range watched[len(w.informers):] {
		informer, err := w.cache.GetInformer(ctx, empty, cache.BlockUntilSynced(false))
		if err == nil {
			_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{AddFunc: w.changed, DeleteFunc: w.changed, UpdateFunc: func(_, after any) { w.changed(after) }})
		}
		if err != nil {
			return fmt.Errorf("watching the sources of spec.copies: %w", err)
		}
		w.informers = append(w.informers, informer)
	}
	if slices.ContainsFunc(w.informers, func(i cache.Informer) bool { return !i.HasSynced() }) {
		return errSourcesUnread
	}
	return nil
}

// changed enqueues the Tenants that a source or a ServiceAccount concerns.
func (w *copyWatch) changed(item any) {
	switch o := item.(type) {
	case toolscache.DeletedFinalStateUnknown:
		w.changed(o.Obj)
	case *metav1.PartialObjectMetadata:
		var ns corev1.Namespace
		_ = w.namespaces.Get(context.Background(), client.ObjectKey{Name: o.Namespace}, &ns, client.UnsafeDisableDeepCopy) // Without one there are no labels.
		if tenant := tenancy.Of(ns.Labels); slices.ContainsFunc(w.useOf(tenant).entries, func(e tenancy.CopyEntry) bool { return e.PullSecret }) {
			enqueue(w.queue, tenant, priorityCopies)
		}
	case client.Object:
		key := tenancy.KeyOf(o)
		for tenant, use := range w.tenants.Range {
			if slices.ContainsFunc(use.(copyUse).entries, func(e tenancy.CopyEntry) bool { return e.SourceKey == key }) {
				enqueue(w.queue, tenant.(string), priorityCopies)
			}
		}
	}
}
