package gateway

import (
	"context"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	v1 "sigs.k8s.io/gateway-api/apis/v1"
	"sigs.k8s.io/gateway-api/apis/v1beta1"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/internal/gateway/translate"
)

// kindPoll is how often the API server is asked for a kind that it did not serve.
const kindPoll = 10 * time.Second

// input is a kind that translations read.
type input struct {
	object client.Object
	list   client.ObjectList
	// optional is true if its CRD may be missing, as in older releases of Gateway API.
	optional bool
	watched  atomic.Bool
}

// inputKinds lists them all. A new kind needs a line here, its rights in rbac.go, and a case in the translator's index.
func inputKinds() []*input {
	return []*input{
		{object: &v1.Gateway{}, list: &v1.GatewayList{}},
		{object: &v1.HTTPRoute{}, list: &v1.HTTPRouteList{}},
		{object: &v1alpha1.RouteService{}, list: &v1alpha1.RouteServiceList{}},
		{object: &corev1.Service{}, list: &corev1.ServiceList{}},
		{object: &discoveryv1.EndpointSlice{}, list: &discoveryv1.EndpointSliceList{}},
		metadataOf("Secret"),
		metadataOf("ConfigMap"),
		{object: &v1.ListenerSet{}, list: &v1.ListenerSetList{}, optional: true},
		{object: &v1.GRPCRoute{}, list: &v1.GRPCRouteList{}, optional: true},
		{object: &v1.TLSRoute{}, list: &v1.TLSRouteList{}, optional: true},
		{object: &v1.TCPRoute{}, list: &v1.TCPRouteList{}, optional: true},
		{object: &v1.UDPRoute{}, list: &v1.UDPRouteList{}, optional: true},
		{object: &v1.BackendTLSPolicy{}, list: &v1.BackendTLSPolicyList{}, optional: true},
		{object: &v1beta1.ReferenceGrant{}, list: &v1beta1.ReferenceGrantList{}, optional: true},
	}
}

// metadataOf watches a core kind without its content, which is read only for the objects that something refers to.
func metadataOf(kind string) *input {
	return &input{
		object: &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: kind}},
		list:   &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: kind + "List"}},
	}
}

// inputs watches each kind from the moment that the API server serves it.
type inputs struct {
	mgr   ctrl.Manager
	watch func(client.Object) error
	kinds []*input
}

// discover starts to watch the kinds that the API server has begun to serve. It must not run twice at once.
func (in *inputs) discover() error {
	for _, kind := range in.kinds {
		if kind.watched.Load() {
			continue
		}
		if _, err := in.mgr.GetClient().IsObjectNamespaced(kind.object); kind.optional && meta.IsNoMatchError(err) {
			continue
		} else if err != nil {
			return err
		}
		kind.watched.Store(true)
		if err := in.watch(kind.object); err != nil {
			return err
		}
	}
	return nil
}

// Start implements manager.Runnable.
func (in *inputs) Start(ctx context.Context) error {
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		if err := in.discover(); err != nil {
			ctrl.LoggerFrom(ctx).Error(err, "Cannot tell which kinds of Gateway API are served")
		}
	}, kindPoll)
	return nil
}

// each visits the cache's objects, which must not be changed.
func (in *inputs) each(ctx context.Context, visit func(translate.Object)) error {
	for _, kind := range in.kinds {
		if !kind.watched.Load() {
			continue
		}
		list := kind.list.DeepCopyObject().(client.ObjectList)
		if err := in.mgr.GetCache().List(ctx, list, client.UnsafeDisableDeepCopy); err != nil {
			return err
		}
		_ = meta.EachListItem(list, func(item runtime.Object) error { // It fails only for what is no list.
			// Every release of Gateway API serves v1beta1, and only the latest ones serve v1.
			if grant, ok := item.(*v1beta1.ReferenceGrant); ok {
				item = (*v1.ReferenceGrant)(grant)
			}
			visit(item.(translate.Object))
			return nil
		})
	}
	return nil
}
