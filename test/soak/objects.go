package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	routev1 "github.com/openshift/api/route/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
)

// askedAnnotation says when the request that gave the object its host was sent.
const askedAnnotation = "soak.example.com/asked"

// use is a stored object. Each has one host.
type use struct{ kind, tenant, name, host, asked string }

func (u use) String() string { return fmt.Sprintf("%s %s/%s (%s)", u.kind, u.tenant, u.name, u.host) }

func useOf(object client.Object) use {
	u := use{tenant: object.GetNamespace(), name: object.GetName(), asked: object.GetAnnotations()[askedAnnotation]}
	switch o := object.(type) {
	case *networkingv1.Ingress:
		u.kind, u.host = "Ingress", o.Spec.Rules[0].Host
	case *gatewayv1.HTTPRoute:
		u.kind, u.host = "HTTPRoute", string(o.Spec.Hostnames[0])
	case *routev1.Route:
		u.kind, u.host = "Route", o.Spec.Host
	}
	return u
}

// setHost reports false for a wildcard on a Route, whose wildcardPolicy cannot change.
func setHost(object client.Object, host string) bool {
	object.SetAnnotations(map[string]string{askedAnnotation: time.Now().Format(time.RFC3339Nano)})
	switch o := object.(type) {
	case *networkingv1.Ingress:
		o.Spec.Rules = []networkingv1.IngressRule{{Host: host}}
	case *gatewayv1.HTTPRoute:
		o.Spec.Hostnames = []gatewayv1.Hostname{gatewayv1.Hostname(host)}
	case *routev1.Route:
		o.Spec.Host, o.Spec.To = host, routev1.RouteTargetReference{Kind: "Service", Name: "web"}
		return !strings.HasPrefix(host, "*.")
	}
	return true
}

// stored lists all three kinds at one revision of etcd, so what it returns existed together.
func (s *soak) stored(ctx context.Context) (uses []use, err error) {
	var at metav1.ListOptions
	for _, list := range []client.ObjectList{&networkingv1.IngressList{}, &routev1.RouteList{}, &gatewayv1.HTTPRouteList{}} {
		if err := s.cp.Client().List(ctx, list, &client.ListOptions{Raw: &at}); err != nil {
			return nil, err
		}
		at = metav1.ListOptions{ResourceVersion: list.GetResourceVersion(), ResourceVersionMatch: metav1.ResourceVersionMatchExact}
		if err := meta.EachListItem(list, func(item runtime.Object) error {
			uses = append(uses, useOf(item.(client.Object)))
			return nil
		}); err != nil {
			return nil, err
		}
	}
	return uses, nil
}

// observe takes snapshots, since a wrongly admitted object may be gone by the end.
func (s *soak) observe(ctx context.Context) {
	for pause(ctx, 250*time.Millisecond) {
		if uses, err := s.stored(ctx); err == nil {
			s.ledger.snapshot(uses)
		}
	}
}
