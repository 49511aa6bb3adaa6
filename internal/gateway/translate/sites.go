package translate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"github.com/hostfence/hostfence/internal/gateway/model"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
)

// port is a listener's port on one address.
type port struct {
	// address is the UID of a Gateway that has its own, or empty for the shared one.
	address types.UID
	number  int32
	tls     bool
}

// hostPort is a name or a wildcard on one port. With an empty host it is the catch-all, which gets every other name.
type hostPort struct {
	port
	host hostname.Name
}

// site has the listeners and routes that serve one hostPort, in the order in which they were placed.
type site struct {
	// listeners are those whose hostname is exactly the site's. A route may also attach through a wider listener.
	listeners []*listener
	routes    []placement
	// sources has each distinct routeSource of the routes.
	sources []routeSource
	// issued is the certificate that cert-manager has issued for it, or nil.
	issued *model.Certificate
}

// placement is a route and the listener through which it reaches a site.
type placement struct {
	*route
	via *listener
}

// routeSource is a namespace and a listener that its routes attach to. It decides whether those routes may share a site.
type routeSource struct {
	namespace string
	via       *listener
}

func (p placement) source() routeSource { return routeSource{p.GetNamespace(), p.via} }

// siteAt creates the site if there is none.
func (t *translator) siteAt(hp hostPort) *site {
	if t.sites[hp] == nil {
		t.sites[hp] = &site{}
		t.ports[hp.address] = appendNew(t.ports[hp.address], hp.port)
	}
	return t.sites[hp]
}

func (s *site) add(p placement) {
	if !s.has(p.route) {
		s.routes = append(s.routes, p)
	}
	s.sources = appendNew(s.sources, p.source())
}

// has reports whether the route, or the route that it is a fail-closed copy of, is placed here.
func (s *site) has(r *route) bool {
	// Routes are placed one after the other, so only the last can be r.
	return s != nil && len(s.routes) > 0 && s.routes[len(s.routes)-1].Object == r.Object
}

// listenerCanJoin reports whether the listener may share a site with the listeners already there. One without a hostname always may.
func (t *translator) listenerCanJoin(l *listener) bool {
	s := t.sites[l.hostPort]
	return s == nil || l.host == "" || !slices.ContainsFunc(s.listeners, func(other *listener) bool {
		return !t.listenerTolerates(other, routeSource{l.namespace, l}) && !t.listenerTolerates(l, routeSource{other.namespace, other})
	})
}

// routesCanJoin reports whether the source's routes may share the site with what is already there.
func (t *translator) routesCanJoin(hp hostPort, source routeSource) bool {
	s := t.sites[hp]
	switch {
	case s == nil:
		return true
	case hp.host == "" && !t.profile.sharesCatchAll:
		return false
	case hp.host != "" && slices.ContainsFunc(s.listeners, func(l *listener) bool { return !t.listenerTolerates(l, source) }):
		return false
	}
	return !slices.ContainsFunc(s.sources, func(other routeSource) bool {
		// Outside the tenants, the owner of a Gateway decides which namespaces mix on it.
		mixed := t.outside(source.namespace) && t.outside(other.namespace) && source.via.gateway == other.via.gateway
		return !mixed && !t.namespacesCanShare(other.namespace, source.namespace, hp.host)
	})
}

// listenerTolerates reports whether the source's routes may serve the listener's hostname, even if they
// attach to another listener. The platform's listener keeps no tenant's routes out.
func (t *translator) listenerTolerates(l *listener, source routeSource) bool {
	return l == source.via || t.namespacesCanShare(l.namespace, source.namespace, l.host) ||
		(t.scope(l.namespace).isPlatform() && (!t.outside(source.namespace) || l.gateway == source.via.gateway))
}

func (s *site) certificate() *model.Certificate {
	return cmp.Or(s.issued, s.certificateListener().certificate)
}

// certificateListener is the site's own listener, or else the most specific listener that its routes attach to.
func (s *site) certificateListener() *listener {
	var best *listener
	for _, source := range s.sources {
		if best == nil || len(source.via.host) > len(best.host) {
			best = source.via
		}
	}
	if len(s.listeners) > 0 && (best == nil || s.listeners[0].host != "") {
		// A listener outside the tenants that has no route here gives way to a tenant's listener for the same name.
		best = s.listeners[max(0, slices.IndexFunc(s.listeners, func(l *listener) bool {
			return l.tenant != "" || slices.ContainsFunc(s.sources, func(source routeSource) bool { return source.via == l })
		}))]
	}
	// A listener that has only an issuer gives way to one that has a certificate.
	if i := slices.IndexFunc(s.sources, func(source routeSource) bool { return source.via.certificate != nil }); best.certificate == nil && i >= 0 {
		return s.sources[i].via
	}
	return best
}

// Digests returns a hash of each namespace's part of the configuration, whether or not the namespace is left
// out. Matches are hashed as JSON, so a new field of the model needs no change here.
func (r Result) Digests() map[string]string {
	digests, seen := map[string]string{}, map[*route]bool{}
	add := func(namespace, part string) { digests[namespace] = model.ID(digests[namespace] + part) }
	for _, sites := range []map[hostPort]*site{r.sites, r.solvers} {
		for _, hp := range sortedHostPorts(sites) {
			for _, l := range sites[hp].listeners {
				add(l.namespace, fmt.Sprintln(hp, l.certificate, l.gateway.targetPort(l.Port)))
			}
			for _, p := range sites[hp].routes {
				add(p.GetNamespace(), fmt.Sprintln(hp, p.GetUID(), p.via.certificate, sites[hp].issued, p.whileSuspended != nil))
				if !seen[p.route] {
					seen[p.route] = true
					matches, _ := json.Marshal(p.matches) // The model always encodes.
					add(p.GetNamespace(), string(matches))
				}
			}
		}
	}
	return digests
}
