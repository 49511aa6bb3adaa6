package model

// RelayedHeaders are those in which other proxies describe the client or the original request, and which frameworks believe.
// The gateway writes none of them, and passes them on only from a trusted peer.
//
// X-Forwarded-Method and X-Forwarded-Uri are not among them: an external call to a ForwardAuth service on this gateway needs both.
func RelayedHeaders() []string {
	return []string{
		"X-Forwarded-Ssl", "X-Forwarded-Scheme", "X-Forwarded-Protocol", "X-Scheme",
		"X-Forwarded-Prefix", "X-Forwarded-Server", "X-Original-URL", "X-Original-URI", "X-Original-Method", "X-Rewrite-URL",
		"Client-IP", "X-Client-IP", "True-Client-IP",
	}
}
