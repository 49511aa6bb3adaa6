// Package watch keeps an inventory in step with the API server.
package watch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/inventory"
	"github.com/hostfence/hostfence/internal/settings"
	"github.com/hostfence/hostfence/internal/tenancy"
)

// +kubebuilder:rbac:groups=tenantoperator.stakater.com,resources=tenants,verbs=get;list;watch
// +kubebuilder:rbac:groups=hostfence.dev,resources=hostclaims,verbs=get;list;watch
// +kubebuilder:rbac:groups="",resources=namespaces,verbs=get;list;watch
// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions,verbs=get;list;watch

// Feed fills an inventory, and keeps the settings current. It runs on every replica, leader or not.
type Feed struct {
	*inventory.Inventory
	*liveSettings
	Pacer *Pacer

	cache cache.Cache
	live  client.Reader
	// inputs follow what the settings are made from.
	inputs  []*follower
	objects *objectFollowers
	records *follower
	synced  chan struct{}
	// membership are the informers of Tenants and namespaces.
	membership []*informer
	// config follows the HostfenceConfig, and is one of the inputs.
	config    *follower
	tenants   *tenantFeed
	confirmed atomic.Pointer[confirmation]
}

// NewFeed adds a feed of a new inventory to the manager. namespace is hostfence's own.
func NewFeed(mgr manager.Manager, namespace string) (*Feed, error) {
	f := &Feed{Inventory: inventory.New(), liveSettings: &liveSettings{}, Pacer: newPacer(), cache: mgr.GetCache(), live: mgr.GetAPIReader(), synced: make(chan struct{})}
	f.tenants = &tenantFeed{inventory: f.Inventory, written: map[string]*v1beta3.Tenant{}}
	f.update(func(in *settings.Inputs) { in.Namespace = namespace })

	var errs []error
	follow := func(kind claims.Kind, into toolscache.TransformingStore) *follower {
		each, err := newFollower(kind, into, mgr)
		errs = append(errs, err)
		return each
	}
	f.config = follow(plainKind(v1alpha1.GroupVersion, "hostfenceconfigs", &v1alpha1.HostfenceConfig{}, &v1alpha1.HostfenceConfigList{}), smallStore(f.setConfig))
	f.inputs = []*follower{
		f.config,
		follow(plainKind(v1alpha1.GroupVersion, "lastdefaults", &v1alpha1.LastDefaults{}, &v1alpha1.LastDefaultsList{}),
			smallStore(f.setLastDefaults)),
		follow(plainKind(configv1.GroupVersion, "ingresses", &configv1.Ingress{}, &configv1.IngressList{}),
			smallStore(f.setIngress)),
		follow(plainKind(operatorv1.GroupVersion, "ingresscontrollers", &operatorv1.IngressController{}, &operatorv1.IngressControllerList{}),
			smallStore(f.setIngressControllers)),
		follow(plainKind(networkingv1.SchemeGroupVersion, "ingressclasses", &networkingv1.IngressClass{}, &networkingv1.IngressClassList{}),
			smallStore(f.setIngressClasses)),
	}
	f.objects = &objectFollowers{settings: f.liveSettings, changed: make(chan struct{}, 1), follow: func(kind claims.Kind) (*follower, error) {
		return newFollower(kind, objectStore(kind, f.liveSettings, f.Inventory, f.Pacer), mgr)
	}}
	f.records = follow(plainKind(v1alpha1.GroupVersion, "hostclaims", &v1alpha1.HostClaim{}, &v1alpha1.HostClaimList{}), recordStore(f.Inventory))

	f.WatchSettings(func() { signal(f.objects.changed) })
	return f, errors.Join(append(errs, mgr.Add(f))...)
}

func (f *Feed) followers() []*follower {
	return slices.Concat(f.inputs, f.objects.all(), []*follower{f.records})
}

// NeedLeaderElection implements manager.LeaderElectionRunnable.
func (*Feed) NeedLeaderElection() bool { return false }

// Start implements manager.Runnable.
func (f *Feed) Start(ctx context.Context) error {
	f.SetTime(time.Now())
	pending, err := f.subscribe(ctx)
	if err != nil {
		return err
	}
	var running sync.WaitGroup
	defer running.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	// One timer for the next end of an exception would miss a step of the wall clock.
	running.Go(func() { wait.UntilWithContext(ctx, func(context.Context) { f.SetTime(time.Now()) }, time.Second) })
	await := func(stage []*follower) bool {
		for _, each := range stage {
			pending = append(pending, each.started)
		}
		return wait.PollUntilContextCancel(ctx, 10*time.Millisecond, true, func(context.Context) (bool, error) {
			pending = slices.DeleteFunc(pending, func(synced toolscache.InformerSynced) bool { return synced() })
			return len(pending) == 0, nil
		}) == nil
	}
	// The settings come first, since they say which kinds claim hosts, and how.
	for _, each := range f.inputs {
		running.Go(func() { each.run(ctx) })
	}
	if !await(f.inputs) {
		return nil
	}
	running.Go(func() { f.records.run(ctx) })
	f.followSettings(func() { f.tenants.setDefaults(f.Defaults()) })
	if err := f.objects.adjust(ctx, &running); err != nil || !await(f.followers()) {
		return err
	}
	close(f.synced)
	return f.objects.keepAdjusting(ctx, &running)
}

// subscribe connects the kinds that the manager's informers hold anyway.
func (f *Feed) subscribe(ctx context.Context) ([]toolscache.InformerSynced, error) {
	tenants, tenantsSynced, tenantsErr := handle(ctx, f.cache, &v1beta3.Tenant{}, f.tenants.set, f.tenants.remove)
	namespaces, namespacesSynced, namespacesErr := handle(ctx, f.cache, &corev1.Namespace{}, func(ns *corev1.Namespace) {
		f.SetNamespace(ns.Name, tenancy.Of(ns.Labels))
	}, f.DeleteNamespace)
	f.membership = []*informer{tenants, namespaces}

	crd := &metav1.PartialObjectMetadata{}
	crd.SetGroupVersionKind(apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition"))
	_, crdsSynced, crdsErr := handle(ctx, f.cache, crd, func(crd *metav1.PartialObjectMetadata) { f.wakeFollowers(crd.Name) }, f.wakeFollowers)

	return []toolscache.InformerSynced{tenantsSynced, namespacesSynced, crdsSynced}, errors.Join(tenantsErr, namespacesErr, crdsErr)
}

func (f *Feed) wakeFollowers(crd string) {
	for _, each := range f.followers() {
		if each.source.definedBy(crd) {
			signal(each.crdChanged)
		}
	}
}

// signal sends on the channel unless it is full.
func signal(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

// handle passes every change of a cluster-scoped kind to set or remove.
func handle[T client.Object](ctx context.Context, c cache.Cache, kind T, set func(T), remove func(name string)) (*informer, toolscache.InformerSynced, error) {
	found, err := c.GetInformer(ctx, kind, cache.BlockUntilSynced(false))
	if err != nil {
		return nil, nil, fmt.Errorf("watching %T (are hostfence's CRDs installed?): %w", kind, err)
	}
	i, ours := found.(*informer)
	if !ours {
		return nil, nil, errors.New("the manager's cache must make its informers with watch.NewInformer")
	}
	registration, err := i.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc:    func(o any) { set(o.(T)) },
		UpdateFunc: func(_, o any) { set(o.(T)) },
		DeleteFunc: func(o any) {
			if name, err := toolscache.DeletionHandlingObjectToName(o); err == nil {
				remove(name.Name)
			}
		},
	})
	if err != nil {
		return nil, nil, err
	}
	return i, registration.HasSynced, nil
}
