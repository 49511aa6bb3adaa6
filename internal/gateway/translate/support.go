package translate

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/internal/gateway/model"
)

// The condition reasons that the support table uses.
const (
	unsupportedValue    = string(v1.RouteReasonUnsupportedValue)
	unsupportedAddress  = string(v1.GatewayReasonUnsupportedAddress)
	unsupportedProtocol = string(v1.ListenerReasonUnsupportedProtocol)
	portUnavailable     = string(v1.ListenerReasonPortUnavailable)
	invalidCertificate  = string(v1.ListenerReasonInvalidCertificateRef)
	invalidKind         = string(v1.RouteReasonInvalidKind)
	refNotPermitted     = string(v1.RouteReasonRefNotPermitted)
	invalidParameters   = string(v1.GatewayReasonInvalidParameters)
	policyInvalid       = string(v1.PolicyReasonInvalid)
)

// support is the support table: what the gateway serves, field by field, as far as an object can be judged
// by itself. To support more, relax its row, and then translate the field into the model.
type support struct {
	kind        table[string]
	gateway     table[v1.GatewaySpec]
	listener    table[listenerToCheck]
	tls         table[v1.ListenerTLSConfig]
	certificate table[v1.SecretObjectReference]

	route    table[v1.HTTPRouteSpec]
	hostname table[v1.Hostname]
	parent   table[v1.ParentReference]
	rule     table[v1.HTTPRouteRule]
	match    table[v1.HTTPRouteMatch]
	method   table[v1.GRPCMethodMatch]
	header   table[v1.HTTPHeaderMatch]
	query    table[v1.HTTPQueryParamMatch]
	backend  table[v1.HTTPBackendRef]
	// service judges the Service that a backendRef names, and reports on that reference.
	service table[*corev1.Service]
	filterSupport
}

// listenerToCheck is a listener, and whether its Gateway lets it use ports other than 80 and 443.
type listenerToCheck struct {
	v1.Listener
	anyPort bool
}

// baseSupport has the rows that every profile starts from.
func baseSupport() support {
	return support{
		kind: table[string]{
			{"kind", unsupportedValue, func(kind string) fault {
				return require(slices.Contains([]string{"HTTPRoute", "GRPCRoute", "ListenerSet"}, kind), kind, "the gateway serves HTTPRoutes and GRPCRoutes only")
			}},
		},
		gateway: table[v1.GatewaySpec]{
			{"addresses", unsupportedAddress, func(g v1.GatewaySpec) fault { return ipAddresses(g.Addresses) }},
			{"allowedListeners", unsupportedValue, func(g v1.GatewaySpec) fault { return validSelector(listenerSetNamespaces(g).Selector) }},
			{"defaultScope", unsupportedValue, func(g v1.GatewaySpec) fault { return oneOf(g.DefaultScope, "", v1.GatewayDefaultScopeNone) }},
			{"infrastructure", invalidParameters, func(g v1.GatewaySpec) fault {
				ref := ptr.Deref(g.Infrastructure, v1.GatewayInfrastructure{}).ParametersRef
				return require(ref == nil, ref, "parametersRef is not supported; remove it")
			}},
			{"tls", unsupportedValue, func(g v1.GatewaySpec) fault { return absent(g.TLS) }},
		},
		listener: table[listenerToCheck]{
			{"protocol", unsupportedProtocol, func(l listenerToCheck) fault { return oneOf(l.Protocol, v1.HTTPProtocolType, v1.HTTPSProtocolType) }},
			{"port", portUnavailable, availablePort},
			{"hostname", unsupportedValue, func(l listenerToCheck) fault { return listenerName(ptr.Deref(l.Hostname, "")) }},
			{"tls", unsupportedValue, func(l listenerToCheck) fault { return tlsForHTTPS(l.Listener) }},
			{"allowedRoutes", unsupportedValue, func(l listenerToCheck) fault {
				return validSelector(ptr.Deref(ptr.Deref(l.AllowedRoutes, v1.AllowedRoutes{}).Namespaces, v1.RouteNamespaces{}).Selector)
			}},
		},
		tls: table[v1.ListenerTLSConfig]{
			{"mode", unsupportedValue, func(t v1.ListenerTLSConfig) fault { return optional(t.Mode, v1.TLSModeTerminate) }},
			{"options", unsupportedValue, issuerOption("")},
			{"certificateRefs", unsupportedValue, func(t v1.ListenerTLSConfig) fault {
				return require(len(t.CertificateRefs) == 1 || (len(t.CertificateRefs) == 0 && hasIssuer(t)), t.CertificateRefs, "name exactly one Secret")
			}},
		},
		certificate: table[v1.SecretObjectReference]{
			{"group", invalidCertificate, func(r v1.SecretObjectReference) fault { return optional(r.Group, "") }},
			{"kind", invalidCertificate, func(r v1.SecretObjectReference) fault { return optional(r.Kind, "Secret") }},
		},

		route: table[v1.HTTPRouteSpec]{
			{"useDefaultGateways", unsupportedValue, func(r v1.HTTPRouteSpec) fault { return oneOf(r.UseDefaultGateways, "", v1.GatewayDefaultScopeNone) }},
		},
		hostname: table[v1.Hostname]{
			{"", unsupportedValue, anyName},
		},
		rule: table[v1.HTTPRouteRule]{
			{"retry", unsupportedValue, func(r v1.HTTPRouteRule) fault { return absent(r.Retry) }},
			{"sessionPersistence", unsupportedValue, func(r v1.HTTPRouteRule) fault { return absent(r.SessionPersistence) }},
			{"timeouts", unsupportedValue, func(r v1.HTTPRouteRule) fault {
				t := ptr.Deref(r.Timeouts, v1.HTTPRouteTimeouts{})
				return cmp.Or(ifSet(t.Request, validDuration), ifSet(t.BackendRequest, validDuration))
			}},
		},
		match: table[v1.HTTPRouteMatch]{
			{"path.type", unsupportedValue, func(m v1.HTTPRouteMatch) fault {
				return oneOf(pathType(m), v1.PathMatchExact, v1.PathMatchPathPrefix)
			}},
			{"path.value", unsupportedValue, safePath},
			{"method", unsupportedValue, func(m v1.HTTPRouteMatch) fault {
				return optional(m.Method, "GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
			}},
		},
		method: table[v1.GRPCMethodMatch]{
			{"type", unsupportedValue, func(m v1.GRPCMethodMatch) fault { return optional(m.Type, v1.GRPCMethodMatchExact) }},
			{"service", unsupportedValue, func(m v1.GRPCMethodMatch) fault { return ifSet(m.Service, grpcName) }},
			{"method", unsupportedValue, func(m v1.GRPCMethodMatch) fault { return ifSet(m.Method, grpcName) }},
		},
		header: table[v1.HTTPHeaderMatch]{
			{"type", unsupportedValue, func(h v1.HTTPHeaderMatch) fault { return optional(h.Type, v1.HeaderMatchExact) }},
			{"name", unsupportedValue, func(h v1.HTTPHeaderMatch) fault { return faultIf(h.Name, model.CheckHeaderName(string(h.Name))) }},
			{"value", unsupportedValue, func(h v1.HTTPHeaderMatch) fault { return faultIf(h.Value, model.CheckHeaderValue(h.Value)) }},
		},
		query: table[v1.HTTPQueryParamMatch]{
			{"type", unsupportedValue, func(q v1.HTTPQueryParamMatch) fault { return optional(q.Type, v1.QueryParamMatchExact) }},
			{"name", unsupportedValue, func(q v1.HTTPQueryParamMatch) fault { return faultIf(q.Name, model.CheckText(string(q.Name))) }},
			{"value", unsupportedValue, func(q v1.HTTPQueryParamMatch) fault {
				return faultIf(q.Value, model.CheckQuery(model.Pair{Name: string(q.Name), Value: q.Value}))
			}},
		},
		backend: table[v1.HTTPBackendRef]{
			{"group", invalidKind, func(b v1.HTTPBackendRef) fault { return optional(b.Group, "") }},
			{"kind", invalidKind, func(b v1.HTTPBackendRef) fault { return optional(b.Kind, "Service") }},
			{"port", unsupportedValue, func(b v1.HTTPBackendRef) fault {
				return require(b.Port != nil, "", "name one of the Service's ports")
			}},
			{"weight", unsupportedValue, func(b v1.HTTPBackendRef) fault { return ifSet(b.Weight, validWeight) }},
		},
		service: table[*corev1.Service]{
			{"name", unsupportedValue, func(b *corev1.Service) fault {
				return require(hasClusterIP(b) || isHeadless(b), b.Name, "the gateway resolves no ExternalName; use a Service with endpoints")
			}},
		},
		filterSupport: baseFilterSupport(),
	}
}

func tlsPolicyTable() table[v1.BackendTLSPolicySpec] {
	return table[v1.BackendTLSPolicySpec]{
		{"options", policyInvalid, func(p v1.BackendTLSPolicySpec) fault { return refuseIfSet(len(p.Options) > 0, p.Options) }},
		{"validation.hostname", policyInvalid, func(p v1.BackendTLSPolicySpec) fault { return exactName(p.Validation.Hostname) }},
		{"validation.subjectAltNames", policyInvalid, func(p v1.BackendTLSPolicySpec) fault {
			return refuseIfSet(len(p.Validation.SubjectAltNames) > 0, p.Validation.SubjectAltNames)
		}},
		{"validation.wellKnownCACertificates", policyInvalid, func(p v1.BackendTLSPolicySpec) fault {
			return optional(p.Validation.WellKnownCACertificates, v1.WellKnownCACertificatesSystem)
		}},
	}
}

func caRefTable() table[v1.LocalObjectReference] {
	return table[v1.LocalObjectReference]{
		{"kind", invalidKind, func(r v1.LocalObjectReference) fault {
			return require(r.Group == "" && r.Kind == "ConfigMap", r.Kind, `use "ConfigMap"`)
		}},
	}
}
