package gateway

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/pager"
	"sigs.k8s.io/controller-runtime/pkg/client"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/internal/gateway/translate"
)

// sliceServer answers reads of EndpointSlices.
type sliceServer struct {
	client.Reader
	stored map[string]*discoveryv1.EndpointSlice
	hangs  bool
	reads  atomic.Int64
}

func (s *sliceServer) Get(ctx context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	s.reads.Add(1)
	if s.hangs {
		<-ctx.Done()
		return errors.New("no answer")
	}
	if s.stored[key.Name] == nil {
		return apierrors.NewNotFound(discoveryv1.Resource("endpointslices"), key.Name)
	}
	s.stored[key.Name].DeepCopyInto(into.(*discoveryv1.EndpointSlice))
	return nil
}

func TestLargeObjectsAreReadAndKeptOnlyWhileARouteUsesThem(t *testing.T) {
	r, server := newRig(t, "large", "calm"), &sliceServer{stored: map[string]*discoveryv1.EndpointSlice{}}
	r.contents.reader = server
	meta := func(name, version string) metav1.ObjectMeta {
		return metav1.ObjectMeta{
			Namespace: "large", Name: name, UID: types.UID(name), ResourceVersion: version, Labels: map[string]string{discoveryv1.LabelServiceName: name},
		}
	}
	// publish routes to one of two headless Services, whose Pods have the version in their addresses.
	publish := func(backend, version string) {
		r.route("large", "/")
		namespace := r.snap.Namespaces["large"]
		namespace.Objects[1].(*v1.HTTPRoute).Spec.Rules[0] = v1.HTTPRouteRule{
			Matches:     []v1.HTTPRouteMatch{{Path: &v1.HTTPPathMatch{Value: new("/")}}},
			BackendRefs: []v1.HTTPBackendRef{{BackendRef: v1.BackendRef{BackendObjectReference: v1.BackendObjectReference{Name: v1.ObjectName(backend), Port: new(int32(80))}}}},
		}
		for _, name := range []string{"a", "b"} {
			slice := &discoveryv1.EndpointSlice{ObjectMeta: meta(name, version), Ports: []discoveryv1.EndpointPort{{Port: new(int32(80))}}}
			for i := range 100 {
				slice.Endpoints = append(slice.Endpoints, discoveryv1.Endpoint{Addresses: []string{fmt.Sprintf("10.0.%s.%d", version, i+1)}})
			}
			service := &corev1.Service{ObjectMeta: meta(name, "1"), Spec: corev1.ServiceSpec{ClusterIP: corev1.ClusterIPNone, Ports: []corev1.ServicePort{{Port: 80}}}}
			service.UID += "-service"
			server.stored[name] = slice
			namespace.Objects = append(namespace.Objects, translate.ReduceUnused(service, ""), translate.ReduceUnused(slice, ""))
		}
		r.snap.Namespaces["large"] = namespace
	}
	served := func() string {
		return fmt.Sprint(r.last.result.Config.Servers[1].Matches[0].Rule.Backends[0].Addresses)
	}

	publish("a", "1")
	r.Expect(r.reconcile()).To(BeZero())
	r.Expect(served()).To(HavePrefix("[10.0.1.1:80 10.0.1.2:80"))
	r.route("calm", "/second")
	r.Expect(r.reconcile()).To(BeZero())
	r.Expect(server.reads.Load()).To(BeEquivalentTo(1), "one version is read once")

	publish("b", "2")
	r.Expect(r.reconcile()).To(BeZero())
	r.Expect(served()).To(HavePrefix("[10.0.2.1:80"))
	r.Expect(r.contents.held).To(And(HaveLen(1), HaveKey(types.UID("b"))))

	t.Log("A read that hangs holds back only its own namespace, and is tried again")
	server.hangs = true
	publish("b", "3")
	r.route("calm", "/third")
	r.Expect(r.reconcile()).NotTo(BeZero())
	r.Expect(served()).To(HavePrefix("[10.0.2.1:80"))
	r.Expect(r.answers("calm", "/third")).To(BeTrue())
	server.hangs = false
	r.Eventually(r.reconcile).Should(BeZero())
	r.Expect(served()).To(HavePrefix("[10.0.3.1:80"))

	t.Log("An object that has gone since it was cached is missing")
	publish("b", "4")
	clear(server.stored)
	r.Expect(r.reconcile()).To(BeZero())
	r.Expect(served()).To(Equal("[]"))
}

func TestAListIsReducedPageByPage(t *testing.T) {
	g, large := NewWithT(t), strings.Repeat("x", 2000)
	var asked []metav1.ListOptions
	var expired error
	source := &toolscache.ListWatch{ListWithContextFunc: func(_ context.Context, options metav1.ListOptions) (runtime.Object, error) {
		asked = append(asked, options)
		if options.Continue == "" {
			return &corev1.ServiceList{ListMeta: metav1.ListMeta{Continue: "more"}, Items: []corev1.Service{
				{ObjectMeta: metav1.ObjectMeta{Name: "small", Annotations: map[string]string{"a": large}}, Spec: corev1.ServiceSpec{ClusterIP: "None", ExternalName: large}},
			}}, nil
		}
		return &corev1.ServiceList{Items: []corev1.Service{
			{ObjectMeta: metav1.ObjectMeta{Name: "large"}, Spec: corev1.ServiceSpec{Ports: make([]corev1.ServicePort, 200)}},
		}}, expired
	}}
	// An informer lists through such a pager.
	outer := pager.New(inSmallPages(source, func(o translate.Object) translate.Object { return translate.ReduceUnused(o, "own") }).ListWithContext)

	list, _, err := outer.List(t.Context(), metav1.ListOptions{ResourceVersion: "0"})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(asked).To(Equal([]metav1.ListOptions{{Limit: pageSize}, {Limit: pageSize, Continue: "more"}}))
	g.Expect(meta.ExtractList(list)).To(HaveExactElements(
		Equal(&corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: "small"}, Spec: corev1.ServiceSpec{ClusterIP: "None"}}),
		And(HaveField("Spec", BeZero()), Satisfy(translate.IsPlaceholder)),
	))

	t.Log("A page that has expired fails the list, and does not shorten it")
	expired = apierrors.NewResourceExpired("too old")
	_, _, err = outer.List(t.Context(), metav1.ListOptions{ResourceVersion: "0"})
	g.Expect(err).To(MatchError(expired))
}
