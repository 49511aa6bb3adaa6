package translate

import "fmt"

// awaitsSecret reports whether the listener's only fault is that its Secret is missing or has no usable certificate.
func (l *listener) awaitsSecret() bool {
	return len(l.findings) == 1 && l.findings[0].Reason == invalidCertificate && l.findings[0].Field == l.path+".tls.certificateRefs[0].name"
}

// takesRoutes reports whether the listener, and the routes on it, can be Accepted. One that awaits its Secret serves nothing, but
// does take them: external-dns publishes only what is accepted, and a certificate authority needs the name in DNS first.
func (l *listener) takesRoutes() bool { return l.valid() || l.awaitsSecret() }

// refusals returns the findings for which the listener is not Accepted.
func (l *listener) refusals() []Finding {
	if l.takesRoutes() {
		return nil
	}
	return l.findings
}

// acceptedMessage is the message of an accepted route's condition.
func (r *route) acceptedMessage() string {
	if l := r.unservedOn; l != nil {
		return fmt.Sprintf("The route is valid and attached, but the listener %q serves nothing until it has its certificate; see the %s's status.", l.Name, l.kind)
	}
	return "The route is valid and attached."
}
