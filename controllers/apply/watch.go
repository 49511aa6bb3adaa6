package apply

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/hostfence/hostfence/api/v1beta1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/controllers"
	"github.com/hostfence/hostfence/internal/inventory/watch"
	"github.com/hostfence/hostfence/internal/tenancy"
)

// statusDelay keeps each status write of a burst from causing the next at once.
const statusDelay = time.Second

// TenantHandler enqueues a Tenant for the controller of one Part. Figures that another controller writes do not concern it.
type TenantHandler struct {
	handler.EnqueueRequestForObject
	Part Part
}

// Update implements handler.EventHandler.
func (h *TenantHandler) Update(ctx context.Context, e event.UpdateEvent, q controllers.Queue) {
	before, after := e.ObjectOld.(*v1beta3.Tenant), e.ObjectNew.(*v1beta3.Tenant)
	// A controller may be waiting for another's report on this generation.
	reported := !slices.EqualFunc(before.Status.Conditions, after.Status.Conditions, func(a, b metav1.Condition) bool {
		return a.ObservedGeneration == b.ObservedGeneration &&
			(a.Type != v1beta3.ConditionReady && a.Type != v1beta3.ConditionQuotaEnforced || a.Status == b.Status && a.Reason == b.Reason)
	})
	resync := before.ResourceVersion == after.ResourceVersion
	if reported || resync || before.UID != after.UID || before.Generation != after.Generation {
		h.EnqueueRequestForObject.Update(ctx, e, q)
	} else if !equality.Semantic.DeepEqual(h.Part.of(before.Status), h.Part.of(after.Status)) {
		q.AddAfter(controllers.Request(after.Name), statusDelay)
	}
}

// Enqueue returns a handler that asks for a pass over each of the object's tenants. An empty name is left out.
func Enqueue(tenantsOf func(context.Context, client.Object) []string) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, o client.Object) (all []ctrl.Request) {
		for _, tenant := range nonEmpty(tenantsOf(ctx, o)...) {
			all = append(all, controllers.Request(tenant))
		}
		return all
	})
}

// SettingsSource asks for a pass over every tenant when the settings change.
func SettingsSource(feed *watch.Feed) source.Source {
	return &controllers.InventorySource{Feed: feed, Delay: statusDelay, Subscribe: func(changed func(string)) {
		feed.WatchSettings(func() {
			for _, tenant := range feed.Tenants() {
				changed(tenant)
			}
		})
	}}
}

// DefaultsSource calls changed for each Tenant whose spec in force is altered by a change of the defaults.
// It also holds the controller back until the defaults are known.
func DefaultsSource(feed *watch.Feed, changed func(q controllers.Queue, before, after *v1beta3.Tenant)) source.Source {
	s := &controllers.InventorySource{Feed: feed}
	s.Subscribe = func(func(string)) {
		feed.WatchDefaults(func(before, after *v1beta3.Tenant) {
			if !reflect.DeepEqual(before.Spec, after.Spec) {
				changed(s.Queue(), before, after)
			}
		})
	}
	return s
}

// WatchNamespaces asks for a pass when a namespace comes, begins to terminate or goes, or its labels change.
func WatchNamespaces(b *builder.Builder) {
	b.Watches(&corev1.Namespace{}, Enqueue(func(_ context.Context, ns client.Object) []string {
		return []string{tenancy.Of(ns.GetLabels())}
	}), builder.WithPredicates(predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
		return !maps.Equal(e.ObjectOld.GetLabels(), e.ObjectNew.GetLabels()) || !e.ObjectOld.GetDeletionTimestamp().Equal(e.ObjectNew.GetDeletionTimestamp())
	}}))
}

// WatchQuotas asks for a pass over the Tenants of a Quota whose spec has changed.
func (c Clients) WatchQuotas(b *builder.Builder) {
	b.Watches(&v1beta1.Quota{}, Enqueue(func(ctx context.Context, q client.Object) (names []string) {
		tenants, err := c.TenantsNaming(ctx, q.GetName())
		if err != nil {
			log.FromContext(ctx).Error(err, "Could not find the Tenants of a Quota", "quota", q.GetName())
		}
		for i := range tenants {
			names = append(names, tenants[i].Name)
		}
		return names
	}), builder.WithPredicates(predicate.GenerationChangedPredicate{}))
}

// WatchKinds asks for a pass when an object of tenancy.Kinds changes in a way that Sync looks at. So a Pod's
// booking, which changes only a ResourceQuota's use and share, asks for none.
func (c Clients) WatchKinds(b *builder.Builder) {
	concerned := Enqueue(func(ctx context.Context, o client.Object) []string {
		var ns corev1.Namespace
		_ = c.Client.Get(ctx, client.ObjectKey{Name: o.GetNamespace()}, &ns, client.UnsafeDisableDeepCopy) // Without one there are no labels.
		return []string{o.GetLabels()[tenancy.OwnerLabel], tenancy.Of(ns.Labels)}
	})
	for _, kind := range tenancy.Kinds() {
		b.Watches(clone(kind.Empty), concerned, builder.WithPredicates(predicate.Funcs{
			UpdateFunc: func(e event.UpdateEvent) bool { return needsSync(kind, e.ObjectOld, e.ObjectNew) },
		}))
	}
}

func needsSync(kind *tenancy.Kind, before, after client.Object) bool {
	same := equality.Semantic.DeepEqual
	next, inPlace := updated(kind, before, after)
	return !inPlace || !same(before, next) || kind.Pending(before) != kind.Pending(after) ||
		!same(before.GetLabels(), after.GetLabels()) || !same(before.GetOwnerReferences(), after.GetOwnerReferences())
}
