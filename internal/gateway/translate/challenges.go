package translate

import (
	"cmp"
	"slices"

	v1 "sigs.k8s.io/gateway-api/apis/v1"
)

// challengePort is where a certificate authority fetches an HTTP-01 challenge.
const challengePort = 80

// solvesOwnChallenge reports whether the route is a solver in hostfence's namespace, and the parent a Gateway that has
// certificates issued. Such a route needs no listener that admits it, since cert-manager made it at the gateway's request.
func (t *translator) solvesOwnChallenge(r *route, p *parent) bool {
	return r.solver && r.GetNamespace() == t.Service.Namespace && t.outside(r.GetNamespace()) &&
		len(r.spec.Hostnames) > 0 && !slices.ContainsFunc(r.spec.Hostnames, func(h v1.Hostname) bool { return nameOf(h).IsWildcard() }) &&
		slices.ContainsFunc(p.listeners, func(l *listener) bool { return l.valid() && l.issuer != "" })
}

// placeOwnChallenge serves the route over HTTP on the Gateway's address. The shared address has that port whatever the listeners are.
func (t *translator) placeOwnChallenge(r *route, path string, g *gateway) []Finding {
	via := &listener{Listener: v1.Listener{Port: challengePort}, hostPort: hostPort{port: port{number: challengePort}}, gateway: g, namespace: g.Namespace}
	if g.ownAddress {
		if g.protocols[challengePort] != v1.HTTPProtocolType {
			return oneFinding(path+".name", string(v1.RouteReasonNoMatchingParent), g.Name, "the Gateway's address has no port 80; give it an HTTP listener there")
		}
		via.address = g.UID
	}
	for i, host := range r.spec.Hostnames {
		if over := t.nameTables.add("", at("spec.hostnames", i), nameOf(host)); len(over) > 0 {
			return over
		}
		hp := hostPort{via.port, nameOf(host)}
		t.solvers[hp] = cmp.Or(t.solvers[hp], &site{})
		t.solvers[hp].add(placement{r, via})
	}
	return nil
}
