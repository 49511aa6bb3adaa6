// Package model says what the gateway serves, as plain values. Package translate
// fills it in from Gateway API objects. NGINX and the route-service proxy serve it.
package model

import (
	"crypto/sha256"
	"fmt"
	"iter"
	"net/netip"
	"strings"

	"github.com/hostfence/hostfence/internal/hosts/hostname"
)

// Config is everything that NGINX is to serve. Its strings must have passed the
// Check functions of this package, which is what makes rendering safe.
type Config struct {
	// Servers share no host on one port. A host without a server gets 404.
	Servers []Server
	// Listeners has the hostnames of the HTTPS listeners on each port, with "" for a listener without
	// a hostname. A request whose SNI and Host select different listeners gets 421.
	Listeners map[Port][]hostname.Name
	// Hairpins has the matches that answer calls to route services that the gateway serves itself, by the Service's Hairpin.
	Hairpins map[string][]Match
	Edge
}

// Rules yields each rule of the servers once.
func (c Config) Rules() iter.Seq[*Rule] {
	return func(yield func(*Rule) bool) {
		seen := map[*Rule]bool{}
		for _, server := range c.Servers {
			for _, m := range server.Matches {
				if !seen[m.Rule] && !yield(m.Rule) {
					return
				}
				seen[m.Rule] = true
			}
		}
	}
}

// Edge says how the gateway learns a client's address, and how many of its resources a tenant may use.
type Edge struct {
	// TrustedProxies are the peers whose X-Forwarded headers are trusted.
	TrustedProxies []netip.Prefix
	// ProxyProtocol is true if every connection begins with a PROXY header that names the peer.
	ProxyProtocol bool
	// RequestsPerTenant bounds a tenant's requests in flight. Zero is no bound.
	RequestsPerTenant int32
	// DrainingWorkers and DrainingBytes bound the workers that earlier configurations leave behind, and their memory. Zero is no bound.
	DrainingWorkers int32
	DrainingBytes   int64
}

// Port is a listener's port on one address.
type Port struct {
	// Target is where NGINX listens for a Gateway with an address of its own. It is zero on the shared address.
	Target uint16
	Number int32
	TLS    bool
}

// Server answers for some hosts on one port.
type Server struct {
	Port
	// Hosts is empty for the catch-all server, which gets every other host. A wildcard covers any number of labels.
	Hosts []hostname.Name
	// Blocked are names that its wildcard or catch-all covers, but that get 404 because they are somebody else's.
	Blocked []hostname.Name
	// Certificate is nil without TLS, or where the fallback certificate will do.
	Certificate *Certificate
	// Matches are in order of precedence. A request that meets none gets 404.
	Matches []Match
}

// Certificate is a chain and its private key, or a bundle of CA certificates.
type Certificate struct {
	// ID changes with the content, and reveals nothing of it.
	ID  string
	PEM []byte `json:"-"`
}

// NewCertificate wraps PEM.
func NewCertificate(pem []byte) *Certificate {
	return &Certificate{ID: fmt.Sprintf("%.8x", sha256.Sum256(pem)), PEM: pem}
}

// String keeps the private key out of logs. It handles nil, which fmt would print only after recovering from a panic.
func (c *Certificate) String() string {
	if c == nil {
		return "no certificate"
	}
	return "certificate " + c.ID
}

// Match sends the requests that meet all of its conditions to a rule.
type Match struct {
	// Path is decoded. Unless Exact, it is a prefix by whole segments, without a trailing slash.
	Path   string
	Exact  bool
	Method string
	// GRPCMethod matches a gRPC method of that name in any service.
	GRPCMethod string
	// Headers and Query must be equal to the request's, case included.
	Headers, Query []Pair
	// Tier ranks the route's hostname: 0 for the most specific. Every match of a lower tier comes first, whatever its path.
	Tier int
	Rule *Rule
}

// Pair is a header or a query parameter.
type Pair struct{ Name, Value string }

// MatchesPath reports whether a request for the decoded path meets the match's path condition.
func (m Match) MatchesPath(path string) bool {
	return path == m.Path || (!m.Exact && strings.HasPrefix(path, m.Path+"/"))
}

// Conditions counts the match's conditions other than the path.
func (m Match) Conditions() int {
	return min(len(m.Method), 1) + min(len(m.GRPCMethod), 1) + len(m.Headers) + len(m.Query)
}

// Unconditional reports whether the path is the match's only condition.
func (m Match) Unconditional() bool { return m.Conditions() == 0 }

// MatchesEverything reports whether every request meets the match.
func (m Match) MatchesEverything() bool { return m.Path == "" && m.Unconditional() }
