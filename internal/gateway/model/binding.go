package model

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/netip"
	"regexp"

	"k8s.io/apimachinery/pkg/types"
)

// The protocol between NGINX and the route-service proxy. A guarded rule is one whose requests must pass route services.
//
// For each request to a guarded rule, NGINX first asks the proxy, without the body. On 204 it goes on with the rule. On 401 it
// sends the proxy the whole request, with the token from that answer, and relays the proxy's response to the client.
const (
	// ProxySocket is the proxy's socket in NGINX's folder. HairpinSocket is NGINX's, for calls to route services that it serves itself.
	ProxySocket   = "proxy.sock"
	HairpinSocket = "hairpin.sock"

	// InternalPrefix begins the headers below. NGINX accepts none of them from a client, and sends none to a client.
	InternalPrefix = "X-Hostfence-"
	// RuleHeader has the Guard's Binding. MethodHeader and URIHeader describe the request that NGINX asks about.
	RuleHeader   = InternalPrefix + "Rule"
	MethodHeader = InternalPrefix + "Method"
	URIHeader    = InternalPrefix + "Uri"
	TokenHeader  = InternalPrefix + "Token"
	// ValueHeader, followed by an index of the Guard's Headers, has that header's value for the backend.
	ValueHeader = InternalPrefix + "Value-"
	// CookieHeader, followed by an index below MaxCookies, has a cookie that an approving service sets.
	CookieHeader = InternalPrefix + "Cookie-"
	MaxCookies   = 4
	// ClientHeader, followed by an index of ClientHeaders, has that header's value for the backend of a Signed guard.
	ClientHeader = InternalPrefix + "Client-"
	// ResolutionHeader tells NGINX, for its access log, whether a call was internal or external.
	ResolutionHeader = InternalPrefix + "Resolution"
	// ReturnedHeader is set for a request with a valid signature, which is not counted a second time. It has the ID that the request had before.
	ReturnedHeader = InternalPrefix + "Returned"
	// HostHeader has the real Host of a hairpinned call. The Host header itself has the Service's Hairpin, which selects the server.
	HostHeader = InternalPrefix + "Authority"
	// StatusUnreachable is NGINX's answer to a hairpinned call whose backend has failed.
	StatusUnreachable = 599
)

// RequestIDHeader tells route services and backends the ID that a request has in the access log.
const RequestIDHeader = "X-Request-Id"

// The headers of Cloud Foundry's protocol.
const (
	ForwardedURLHeader = "X-Cf-Forwarded-Url"
	SignatureHeader    = "X-Cf-Proxy-Signature"
	MetadataHeader     = "X-Cf-Proxy-Metadata"
)

// ClientHeaders are those that give the client's address. Their order is part of a signature's format.
func ClientHeaders() []string { return []string{"X-Real-IP", "X-Forwarded-For", "Forwarded"} }

// DotSegment matches a path with a "." or ".." segment. NGINX resolves those to choose a rule but passes the path on as it came, so the
// backend could see a path that belongs to another rule. NGINX ends a path at "#" too, and servlet containers end a segment at ";".
const DotSegment = `^[^?]*(/|%2f)([.]|%2e){1,2}(/|%2f|[?#;]|$)`

var dotSegmentPattern = regexp.MustCompile("(?i)" + DotSegment)

// HasDotSegment reports whether the escaped path matches DotSegment, for which NGINX refuses it.
func HasDotSegment(path string) bool { return dotSegmentPattern.MatchString(path) }

// TenantOrNamespace names who shares a limit: a tenant, or one namespace outside every tenant.
func TenantOrNamespace(tenant, namespace string) string {
	return cmp.Or(tenant, "namespace/"+namespace)
}

// ID hashes any key into short text that is safe in nginx.conf.
func ID(key string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(key))) }

// Guard sends a rule's requests through route services.
type Guard struct {
	// Binding is the ID by which the proxy knows the services.
	Binding string
	// Headers are those that the backend gets from the services, and never from the client.
	Headers []string
	// Signed is true if a service speaks Cloud Foundry's protocol, whose headers the backend must not see.
	Signed bool
	// Cookies is true if a service speaks ForwardAuth, whose approval may set cookies for the client.
	Cookies bool
}

// Service is a valid RouteService, and whether its calls hairpin.
type Service struct {
	types.NamespacedName
	UID        types.UID
	Generation int64
	// Tenant is empty outside every tenant.
	Tenant string
	Endpoint
	Decision
	// Hairpin is the ID of the NGINX server that answers the service's hairpinned calls. It depends on the namespaces
	// whose routes answer, so that no later change of routes can send those calls to another tenant.
	Hairpin string
}

// Binding is one route's use of services.
type Binding struct {
	Route types.UID
	// Namespace and Tenant are the route's.
	Namespace, Tenant string
	// Services are called in this order.
	Services []*Service
	Guard    *Guard
	// Challenge is zero unless the rule is that of an ACME solver.
	Challenge Challenge
	// MaxCalls is how many calls the tenant may have in flight on a replica, so that a slow service cannot use up the connections of all.
	MaxCalls int32
}

// Challenge is an HTTP-01 challenge that the proxy answers without calling the services, since a certificate authority cannot log in.
type Challenge struct {
	// Path ends in the token.
	Path   string
	Solver netip.AddrPort
}
