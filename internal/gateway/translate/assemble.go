package translate

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"slices"

	"github.com/hostfence/hostfence/internal/gateway/model"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
)

// serverGroup is the hosts that one NGINX server answers for, because they have the same
// port, certificate and routes. A route with many hosts is thus rendered once.
type serverGroup struct {
	port
	hosts, blocked []hostname.Name
	certificate    *model.Certificate
	// routes has one list for each hostname that covers the hosts, the most specific first: a.example.com, then *.example.com.
	routes [][]*route
	// otherwise answers the requests that no route matches. Without it they get 404.
	otherwise *model.Rule
}

// groupSites turns the served sites, the blocked names and the solvers into NGINX servers.
func (t *translator) groupSites() (groups []*serverGroup) {
	served, solvers := t.servedSites(t.sites), t.servedSites(t.solvers)
	byKey := map[string]*serverGroup{}
	add := func(hp hostPort, certificate *model.Certificate, routes [][]*route, blocked []hostname.Name, otherwise *model.Rule) {
		routes = withSolvers(routes, solvers[hp])
		delete(solvers, hp)
		key := fmt.Sprintln(hp.port, hp.host == "", certificate, blocked)
		if otherwise != nil {
			key += fmt.Sprintln(otherwise.Namespace, otherwise.Route)
		}
		for _, list := range routes {
			for _, r := range list {
				key += fmt.Sprintln(r.GetUID(), r.isFailClosedCopy) // A fail-closed copy has its route's UID.
			}
			key += "\n"
		}
		if byKey[key] == nil {
			byKey[key] = &serverGroup{port: hp.port, certificate: certificate, routes: routes, blocked: blocked, otherwise: otherwise}
			groups = append(groups, byKey[key])
		}
		if hp.host != "" {
			byKey[key].hosts = append(byKey[key].hosts, hp.host)
		}
	}
	blockedAt, counts := t.blockedNames(served), newBucketCounts()
	for _, hp := range sortedHostPorts(served) {
		certificate := served[hp].certificate()
		hashed, compared := counts.addBlocked(blockedAt[hp])
		add(hp, certificate, t.routesAt(served, hp), compared, t.suspendedAnswer(hp, served[hp]))
		for _, name := range hashed {
			add(hostPort{hp.port, name}, certificate, nil, nil, nil)
		}
	}
	// A name with only solvers keeps the routes of the wildcard that covers it, unless it is blocked from them.
	for _, hp := range sortedHostPorts(solvers) {
		if wider, covered := coveringSite(served, hp); covered && !slices.Contains(blockedAt[wider], hp.host) {
			add(hp, cmp.Or(served[wider].certificate(), solvers[hp].certificate()), t.routesAt(served, wider), nil, t.suspendedAnswer(wider, served[wider]))
		} else {
			add(hp, solvers[hp].certificate(), nil, nil, nil)
		}
	}
	return groups
}

// servedSites leaves out the namespaces that NGINX refused, and the listeners whose Gateway's Service lacks their port.
func (t *translator) servedSites(sites map[hostPort]*site) map[hostPort]*site {
	isServed := func(l *listener) bool { return !t.leftOut(l) && !l.awaitsPort() }
	served := make(map[hostPort]*site, len(sites))
	for hp, s := range sites {
		kept := &site{
			issued:    s.issued,
			listeners: filter(s.listeners, isServed),
			routes:    filter(s.routes, func(p placement) bool { return !t.LeftOut[p.GetNamespace()] && isServed(p.via) }),
			sources:   filter(s.sources, func(source routeSource) bool { return !t.LeftOut[source.namespace] && isServed(source.via) }),
		}
		if len(kept.listeners)+len(kept.sources) > 0 {
			served[hp] = kept
		}
	}
	return served
}

// leftOut reports whether NGINX refused the namespace of the listener, or that of its Gateway.
func (t *translator) leftOut(l *listener) bool {
	return t.LeftOut[l.namespace] || t.LeftOut[l.gateway.Namespace]
}

func sortedHostPorts(sites map[hostPort]*site) []hostPort {
	return slices.SortedFunc(maps.Keys(sites), func(a, b hostPort) int {
		return cmp.Or(cmp.Compare(a.address, b.address), cmp.Compare(a.number, b.number), cmp.Compare(a.host, b.host))
	})
}

// routesAt returns the site's own routes, and then those of the wider hostnames on the same listeners that may answer for it.
func (t *translator) routesAt(served map[hostPort]*site, hp hostPort) (all [][]*route) {
	own := served[hp]
	inherited := func(p placement) bool {
		sameListener := slices.Contains(own.listeners, p.via) || slices.ContainsFunc(own.sources, func(o routeSource) bool { return o.via == p.via })
		return sameListener && (slices.Contains(own.sources, p.source()) || t.mayAnswer(p, hp))
	}
	for host := range model.HostAndWildcards(hp.host) {
		s := served[hostPort{hp.port, host}]
		if s == nil {
			continue
		}
		var routes []*route
		for _, p := range s.routes {
			if host == hp.host || inherited(p) {
				routes = append(routes, p.route)
			}
		}
		if len(routes) > 0 {
			all = append(all, routes)
		}
		if slices.ContainsFunc(routes, func(r *route) bool { return slices.ContainsFunc(r.matches, model.Match.MatchesEverything) }) {
			break
		}
	}
	return all
}

func (t *translator) assemble(groups []*serverGroup) model.Config {
	config := model.Config{Listeners: map[model.Port][]hostname.Name{}, Edge: t.edge()}
	ports := map[port]model.Port{{number: challengePort}: {Number: challengePort}}
	for _, g := range t.classGateways {
		for hp := range g.accepted {
			p := model.Port{Target: uint16(g.targetPort(hp.number)), Number: hp.number, TLS: hp.tls}
			ports[hp.port] = p
			if p.TLS && (p.Target != 0 || !g.ownAddress) {
				config.Listeners[p] = append(config.Listeners[p], hp.host)
			}
		}
	}
	for p, hosts := range config.Listeners {
		slices.Sort(hosts)
		config.Listeners[p] = slices.Compact(hosts)
	}
	for _, g := range groups {
		server := model.Server{Port: ports[g.port], Hosts: g.hosts, Blocked: g.blocked, Certificate: g.certificate}
		for tier, routes := range g.routes {
			server.Matches = append(server.Matches, byPrecedence(routes, tier)...)
		}
		if g.otherwise != nil && !slices.ContainsFunc(server.Matches, model.Match.MatchesEverything) {
			server.Matches = append(server.Matches, model.Match{Tier: max(len(g.routes)-1, 0), Rule: g.otherwise})
		}
		config.Servers = append(config.Servers, server)
	}
	return config
}

func (t *translator) edge() model.Edge {
	edge := model.Edge{
		ProxyProtocol: t.Settings.ProxyProtocol, RequestsPerTenant: t.Limits.RequestsPerTenant,
		DrainingWorkers: t.Limits.GatewayDrainingWorkers, DrainingBytes: int64(t.Limits.GatewayDrainingMiB) << 20,
	}
	for _, text := range t.Settings.TrustedProxies {
		if prefix, err := netip.ParsePrefix(text); err == nil {
			edge.TrustedProxies = appendNew(edge.TrustedProxies, prefix.Masked())
		}
	}
	return edge
}

// byPrecedence returns the routes' matches in Gateway API's order of precedence. The routes are oldest first, which settles ties.
func byPrecedence(routes []*route, tier int) (matches []model.Match) {
	for _, r := range failingFirst(routes) {
		for _, m := range r.matches {
			m.Tier, m.Rule = tier, cmp.Or(r.whileSuspended, m.Rule)
			matches = append(matches, m)
		}
	}
	rank := func(m model.Match) [5]int {
		exact := 0
		if m.Exact {
			exact = 1
		}
		return [...]int{exact, len(m.Path), min(len(m.Method)+len(m.GRPCMethod), 1), len(m.Headers), len(m.Query)}
	}
	slices.SortStableFunc(matches, func(a, b model.Match) int {
		first, second := rank(a), rank(b)
		return slices.Compare(second[:], first[:])
	})
	return matches
}
