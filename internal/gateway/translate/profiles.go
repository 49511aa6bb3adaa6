package translate

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/api/v1alpha1"
)

// Scope is what decides, besides the object itself, which of an object's fields are served.
type Scope struct {
	v1alpha1.GatewaySettings
	// InTenant is true if the object's namespace belongs to a tenant.
	InTenant bool
}

// profile is all that differs between the values of the setting gateway.profile.
type profile struct {
	routeKinds []v1.Kind
	// features are reported in the GatewayClass's status.
	features []v1.SupportedFeature
	// trustsPlatform gives namespaces outside every tenant the rights that isPlatform lists.
	trustsPlatform bool
	// sharesCatchAll lets several routes serve the names that no other route has. Otherwise only the oldest does.
	sharesCatchAll bool
	// A field that is not read counts as unset: a listener's allowedRoutes, and a Service port's appProtocol.
	readsAllowedRoutes, readsAppProtocol bool
	// restrict puts the profile's own rows into the support table for an object in the namespace.
	restrict func(s *support, namespace v1.Namespace, inTenant bool)
}

var (
	standard = profile{
		routeKinds: []v1.Kind{"HTTPRoute", "GRPCRoute"}, features: standardFeatures, restrict: standardRows,
		trustsPlatform: true, sharesCatchAll: true, readsAllowedRoutes: true, readsAppProtocol: true,
	}
	// strict reports no features, since it lacks parts of Gateway API's core.
	strict = profile{routeKinds: []v1.Kind{"HTTPRoute"}, restrict: strictRows}
)

func (s Scope) profile() *profile {
	if s.Profile == v1alpha1.ProfileStrict {
		return &strict
	}
	return &standard
}

// isPlatform reports whether the namespace has the platform's rights. Its Gateways may have their own address, its
// listeners may cover tenants' names, and its ACME solvers and plain redirects may answer for those names.
func (s Scope) isPlatform() bool { return !s.InTenant && s.profile().trustsPlatform }

// ownAddress reports whether the Gateway gets a Service of its own. A tenant's never does, since that can create a load balancer.
func (s Scope) ownAddress(g *v1.Gateway) bool {
	return s.isPlatform() && (s.AddressPerGateway || g.Spec.Infrastructure != nil || len(g.Spec.Addresses) > 0)
}

// allowedRoutes returns the listener's field as the profile reads it.
func (s Scope) allowedRoutes(l v1.Listener) v1.AllowedRoutes {
	if l.AllowedRoutes == nil || !s.profile().readsAllowedRoutes {
		return v1.AllowedRoutes{}
	}
	return *l.AllowedRoutes
}

// support returns the support table for objects in the namespace.
func (s Scope) support(namespace string) support {
	table := baseSupport()
	s.profile().restrict(&table, v1.Namespace(namespace), s.InTenant)
	return table
}

// listenerSetSupport returns the support table for a ListenerSet in the namespace.
func (s Scope) listenerSetSupport(namespace string) support {
	table := s.support(namespace)
	table.tls.tighten("options", unsupportedValue, issuerOption(platformIssuesOnly))
	return table
}

const platformIssuesOnly = "only a Gateway outside every tenant may have this option; attach your route to one that has it, or name a Secret in certificateRefs"

func standardRows(s *support, _ v1.Namespace, inTenant bool) {
	if inTenant {
		s.tls.tighten("options", unsupportedValue, issuerOption(platformIssuesOnly))
		const problem = "a tenant's Gateway has the shared address; remove it, or ask your platform team for a Gateway"
		s.gateway.tighten("addresses", unsupportedAddress, func(g v1.GatewaySpec) fault { return require(len(g.Addresses) == 0, g.Addresses, problem) })
		s.gateway.tighten("infrastructure", unsupportedValue, func(g v1.GatewaySpec) fault { return require(g.Infrastructure == nil, g.Infrastructure, problem) })
	}
}

func strictRows(s *support, here v1.Namespace, _ bool) {
	s.kind.tighten("kind", unsupportedValue, func(kind string) fault {
		return require(kind == "HTTPRoute", kind, "the gateway's profile Strict serves HTTPRoutes only")
	})
	s.gateway.tighten("addresses", unsupportedAddress, func(g v1.GatewaySpec) fault { return refuseIfSet(len(g.Addresses) > 0, g.Addresses) })
	s.gateway.tighten("allowedListeners", unsupportedValue, func(g v1.GatewaySpec) fault {
		return require(ptr.Deref(listenerSetNamespaces(g).From, v1.NamespacesFromNone) == v1.NamespacesFromNone, g.AllowedListeners, "ListenerSets are not supported; remove it")
	})
	s.gateway.tighten("infrastructure", unsupportedValue, func(g v1.GatewaySpec) fault { return absent(g.Infrastructure) })
	s.listener.tighten("allowedRoutes", unsupportedValue, func(l listenerToCheck) fault { return defaultRoutes(l.AllowedRoutes) })
	s.tls.tighten("options", unsupportedValue, issuerOption("the gateway's profile Strict has no certificates issued; name a Secret in certificateRefs"))
	s.certificate.tighten("namespace", invalidCertificate, func(r v1.SecretObjectReference) fault { return optional(r.Namespace, here) })
	s.hostname.tighten("", unsupportedValue, exactName[v1.Hostname])
	s.parent.tighten("namespace", string(v1.RouteReasonNotAllowedByListeners), func(p v1.ParentReference) fault {
		return require(ptr.Deref(p.Namespace, here) == here, p.Namespace, "a Gateway takes routes only from its own namespace; create one in this namespace")
	})
	s.parent.tighten("port", unsupportedValue, func(p v1.ParentReference) fault { return absent(p.Port) })
	s.rule.tighten("timeouts", unsupportedValue, func(r v1.HTTPRouteRule) fault { return absent(r.Timeouts) })
	s.filter.tighten("type", unsupportedValue, func(f v1.HTTPRouteFilter) fault { return oneOf(f.Type, redirect, extension) })
	s.filter = slices.DeleteFunc(s.filter, func(r row[v1.HTTPRouteFilter]) bool { return r.field == "urlRewrite" || r.field == "cors" })
	s.redirect.tighten("statusCode", unsupportedValue, func(r v1.HTTPRequestRedirectFilter) fault { return optional(r.StatusCode, 301, 302) })
	s.redirect.tighten("path", unsupportedValue, func(r v1.HTTPRequestRedirectFilter) fault { return absent(r.Path) })
	s.backend.tighten("namespace", refNotPermitted, func(b v1.HTTPBackendRef) fault { return optional(b.Namespace, here) })
	s.backend.tighten("filters", unsupportedValue, func(b v1.HTTPBackendRef) fault { return refuseIfSet(len(b.Filters) > 0, b.Filters) })
	s.service.tighten("name", unsupportedValue, func(b *corev1.Service) fault {
		return require(hasClusterIP(b), b.Name, "the Service has no cluster IP; use one that is neither headless nor ExternalName")
	})
}

// defaultRoutes accepts an allowedRoutes that says no more than the API server's defaults do.
func defaultRoutes(allowed *v1.AllowedRoutes) fault {
	if allowed == nil {
		return fault{}
	}
	ok := allowed.Namespaces == nil ||
		(ptr.Deref(allowed.Namespaces.From, v1.NamespacesFromSame) == v1.NamespacesFromSame && allowed.Namespaces.Selector == nil)
	for _, k := range allowed.Kinds {
		ok = ok && k.Kind == "HTTPRoute" && ptr.Deref(k.Group, v1.GroupName) == v1.GroupName
	}
	return require(ok, allowed, "only HTTPRoutes of the same namespace are supported; remove it")
}

// standardFeatures are the features of Gateway API's conformance suite that the profile Standard has, sorted.
var standardFeatures = []v1.SupportedFeature{
	{Name: "BackendTLSPolicy"},
	{Name: "GRPCRoute"},
	{Name: "GRPCRouteNamedRouteRule"},
	{Name: "Gateway"},
	{Name: "GatewayAddressEmpty"},
	{Name: "GatewayHTTPListenerIsolation"},
	{Name: "GatewayHTTPSListenerDetectMisdirectedRequests"},
	{Name: "GatewayPort8080"},
	{Name: "GatewayStaticAddresses"},
	{Name: "HTTPRoute"},
	{Name: "HTTPRoute303RedirectStatusCode"},
	{Name: "HTTPRoute307RedirectStatusCode"},
	{Name: "HTTPRoute308RedirectStatusCode"},
	{Name: "HTTPRouteBackendProtocolH2C"},
	{Name: "HTTPRouteBackendProtocolWebSocket"},
	{Name: "HTTPRouteBackendRequestHeaderModification"},
	{Name: "HTTPRouteBackendTimeout"},
	{Name: "HTTPRouteCORS"},
	{Name: "HTTPRouteDestinationPortMatching"},
	{Name: "HTTPRouteHostRewrite"},
	{Name: "HTTPRouteMethodMatching"},
	{Name: "HTTPRouteNamedRouteRule"},
	{Name: "HTTPRouteParentRefPort"},
	{Name: "HTTPRoutePathRedirect"},
	{Name: "HTTPRoutePathRewrite"},
	{Name: "HTTPRoutePortRedirect"},
	{Name: "HTTPRouteQueryParamMatching"},
	{Name: "HTTPRouteRequestTimeout"},
	{Name: "HTTPRouteResponseHeaderModification"},
	{Name: "HTTPRouteSchemeRedirect"},
	{Name: "ListenerSet"},
	{Name: "ReferenceGrant"},
}
