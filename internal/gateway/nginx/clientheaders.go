package nginx

import (
	"strings"

	"github.com/hostfence/hostfence/internal/gateway/model"
)

// clientHeaders are all the headers that a client cannot choose, with Host first. One without values is dropped, which costs a request nothing.
// NGINX itself drops a name with punctuation other than "-" and "_". That must stay on, or X~Forwarded~For would pass.
func clientHeaders(edge model.Edge) []header {
	headers := forwardedHeaders()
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
