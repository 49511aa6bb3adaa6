package model

import (
	"net/netip"
	"time"

	"github.com/hostfence/hostfence/internal/hosts/hostname"
)

// Rule says how to answer. With neither a redirect nor a backend, the answer is 500.
type Rule struct {
	// Namespace is that of the rule's route. Tenant is empty outside every tenant.
	Namespace, Tenant string
	// Route names the rule's route in metrics and in the access log, as HTTPRoute/red-dev/shop.
	Route string
	// GRPC is true for a GRPCRoute's rule, which answers 503 wherever another would answer 500.
	GRPC bool
	// Guard is nil unless requests pass route services first.
	Guard    *Guard
	Redirect *Redirect
	CORS     *CORS
	// Timeout is how long a backend may stay silent. Nil is the default, and zero is no limit.
	Timeout *time.Duration
	Edits
	Backends []Backend
}

// Edits change a request on its way to a backend, and the answer on its way back.
type Edits struct {
	// Path is nil if the request keeps its own.
	Path              *PathEdit
	Request, Response []HeaderEdit
}

// PathEdit replaces a path, and keeps the query.
type PathEdit struct {
	// With is the replacement, already percent-encoded. For a Prefix it has no trailing slash.
	With string
	// Prefix is true if only the first Segments of the path are replaced.
	Prefix   bool
	Segments int
}

// HeaderEdit is applied after those before it in a list.
type HeaderEdit struct {
	// Value is empty to remove the header.
	Pair
	// Add keeps the values that the header has.
	Add bool
}

// Backend gets a part of a rule's requests, by its weight.
type Backend struct {
	// Name is the Service and its port, as red-dev/shop:8080. It is empty if the reference was refused.
	Name string
	// Weight is positive.
	Weight int32
	// Addresses get equal parts. Without any, the answer is 503 if the backend is Unready and 500 otherwise.
	Addresses []netip.AddrPort
	Unready   bool
	Forwarding
}

// Forwarding is how requests are sent to a backend.
type Forwarding struct {
	// HTTP2 cannot be combined with a rule's Path edit.
	HTTP2 bool
	// TLS is nil for plain text.
	TLS *BackendTLS
	// Request and Response are applied after the rule's own edits.
	Request, Response []HeaderEdit
}

// BackendTLS says what a backend's certificate must be.
type BackendTLS struct {
	Name  hostname.Name
	Roots *Certificate
}

// Redirect sends the client elsewhere. A zero field keeps the request's own value, the query is kept, and the rule's Path edit applies.
type Redirect struct {
	Status int
	Scheme string
	Host   hostname.Name
	Port   int32
}

// CORS answers preflight requests, and adds its headers to other answers.
type CORS struct {
	// Origins are patterns from OriginPattern.
	Origins     []string
	Credentials bool
	// Methods, Headers and Expose are header values. "*" in the first two allows what the client asks for.
	Methods, Headers, Expose string
	MaxAge                   int32
}
