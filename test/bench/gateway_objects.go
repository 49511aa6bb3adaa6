package main

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/settings"
	"github.com/hostfence/hostfence/internal/testing/traffic"
)

// hairpinningTenant is the only one with hairpinning on.
const hairpinningTenant = 0

// platform is the namespace of the Gateway that all tenants share.
const platform = "edge"

func (e *edge) addSharedGateway(ctx context.Context) error {
	return e.createAll(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: platform}}, gatewayFor(platform, "public", v1.Listener{
		Port: 80, Protocol: v1.HTTPProtocolType, AllowedRoutes: &v1.AllowedRoutes{Namespaces: &v1.RouteNamespaces{From: new(v1.NamespacesFromAll)}},
	}))
}

// sharedRoute is attached to the shared Gateway.
func (e *edge) sharedRoute(namespace, host string) *v1.HTTPRoute {
	route := httpRoute(namespace, "public", host, "web", e.ports[0])
	route.Spec.ParentRefs[0].Namespace = new(v1.Namespace(platform))
	return route
}

// addSite creates a tenant with a Service and its routes. They have no
// TLS, since loading certificates would hide hostfence's share of a change.
func (e *edge) addSite(ctx context.Context, n int) error {
	namespace, owner := tenantName(n), tenant(n)
	owner.Spec.RouteServices.Hairpinning.Enabled = new(n == hairpinningTenant)
	service := &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "web"},
		Spec:       corev1.ServiceSpec{Ports: []corev1.ServicePort{{Name: "blue", Port: e.ports[0]}, {Name: "green", Port: e.ports[1]}}},
	}
	objects := []client.Object{
		&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace, Labels: map[string]string{v1beta3.TenantLabel: namespace}}},
		owner,
		service,
	}
	for i := range hostsPerTenant {
		objects = append(objects, e.sharedRoute(namespace, servedHost(n, i)))
	}
	err := e.createAll(ctx, objects...)
	e.addresses[n%gatewayTenants] = service.Spec.ClusterIP
	return err
}

func (c *cluster) createAll(ctx context.Context, objects ...client.Object) error {
	for _, object := range objects {
		if err := c.Create(ctx, object); err != nil {
			return fmt.Errorf("creating %T %s: %w", object, client.ObjectKeyFromObject(object), err)
		}
	}
	return nil
}

// secureGateway returns a Gateway with one HTTPS listener, and its Secret. Both have the name.
func secureGateway(ca *traffic.CA, namespace, name, host string) (*v1.Gateway, *corev1.Secret, error) {
	secret, err := ca.Secret(namespace, name, host)
	return gatewayFor(namespace, name, v1.Listener{
		Port: 443, Protocol: v1.HTTPSProtocolType, Hostname: new(v1.Hostname(host)),
		TLS: &v1.ListenerTLSConfig{CertificateRefs: []v1.SecretObjectReference{{Name: v1.ObjectName(name)}}},
	}), secret, err
}

func gatewayFor(namespace, name string, listener v1.Listener) *v1.Gateway {
	listener.Name = "web"
	return &v1.Gateway{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
		Spec:       v1.GatewaySpec{GatewayClassName: settings.DefaultGatewayClass, Listeners: []v1.Listener{listener}},
	}
}

// httpRoute is named after its host.
func httpRoute(namespace, parent, host, service string, port int32) *v1.HTTPRoute {
	var backend v1.HTTPBackendRef
	backend.Name, backend.Port = v1.ObjectName(service), &port
	return &v1.HTTPRoute{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: host},
		Spec: v1.HTTPRouteSpec{
			CommonRouteSpec: v1.CommonRouteSpec{ParentRefs: []v1.ParentReference{{Name: v1.ObjectName(parent)}}},
			Hostnames:       []v1.Hostname{v1.Hostname(host)},
			Rules:           []v1.HTTPRouteRule{{BackendRefs: []v1.HTTPBackendRef{backend}}},
		},
	}
}
