package nginx

import (
	"slices"
	"strings"

	"github.com/hostfence/hostfence/internal/gateway/model"
)

// peerVariable has the address that the connection comes from.
func peerVariable(edge model.Edge) string {
	if edge.ProxyProtocol {
		return "$proxy_protocol_addr"
	}
	return "$remote_addr"
}

// clientVariable has the client's address.
func clientVariable(edge model.Edge) string {
	if len(edge.TrustedProxies) == 0 {
		return peerVariable(edge)
	}
	return "$client"
}

// forwardedHeaders tell every backend about the client and the original request. Host comes first.
// Without trusted proxies they use NGINX's own variables, since a map costs time in each request that reads it.
func forwardedHeaders(edge model.Edge) []header {
	hops, proto, port, forwarded := peerVariable(edge), "$scheme", "$listener_port", `"for=$peer_node;proto=$scheme"`
	if len(edge.TrustedProxies) > 0 {
		hops, proto, port, forwarded = "$forwarded_for", "$forwarded_proto", "$forwarded_port", "$forwarded"
	}
	one := func(name, value string) header { return header{name: name, values: []string{value}} }
	return []header{
		one("Host", "$authority"), one("X-Forwarded-Host", "$authority"), one("X-Forwarded-For", hops),
		one("X-Forwarded-Proto", proto), one("X-Forwarded-Port", port),
		one("X-Real-IP", clientVariable(edge)), one("Forwarded", forwarded), one(model.RequestIDHeader, "$id"),
	}
}

// clientHeaders are all the headers that a client cannot choose, with Host first. One without values is dropped, which costs a request nothing.
// NGINX itself drops a name with punctuation other than "-" and "_". That must stay on, or X~Forwarded~For would pass.
func clientHeaders(edge model.Edge) []header {
	headers := forwardedHeaders(edge)
	for _, name := range model.RelayedHeaders() {
		h := header{name: name}
		if len(edge.TrustedProxies) > 0 {
			h.values = []string{relayedVariable(name)}
		}
		headers = append(headers, h)
	}
	// Under CGI this one becomes HTTP_PROXY, which would send the application's own calls to the client's server.
	return append(headers, header{name: "Proxy"})
}

// hairpinHeaders are the clientHeaders of a hairpinned call, which keep the values that the route-service proxy sent.
// Host and the request ID stay variables, which hairpinServer sets.
func hairpinHeaders(edge model.Edge) []header {
	headers := clientHeaders(edge)
	for i, h := range headers {
		if len(h.values) > 0 && h.name != "Host" && h.name != model.RequestIDHeader {
			headers[i].values = []string{model.HeaderVariable(h.name)}
		}
	}
	return headers
}

// defaultHeaders returns the directives for the locations that have no header directives of their own.
func defaultHeaders(client []header) []string {
	return slices.Concat(http1.headers(client, nil), http2.headers(client, nil))
}

// relayedVariable has the header's value if the peer is trusted, and is empty otherwise.
func relayedVariable(name string) string {
	return strings.Replace(model.HeaderVariable(name), "$http_", "$relayed_", 1)
}

// relayedVariables has, for each relayedVariable, the variable with the value that arrived.
func relayedVariables() map[string]string {
	all := map[string]string{}
	for _, name := range model.RelayedHeaders() {
		all[relayedVariable(name)] = model.HeaderVariable(name)
	}
	return all
}
