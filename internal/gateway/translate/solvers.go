package translate

import (
	"slices"
	"strings"

	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/internal/gateway/model"
)

// isExemptSolver reports whether the route answers only ACME challenges, and is served for the name whoever holds it. The
// platform's solvers are, and so is that of a tenant that gets its certificate before a name is handed over to it.
func (t *translator) isExemptSolver(r *route, a attachment) bool {
	name := a.claim.Host.Name
	if !r.solver || name == "" || name.IsWildcard() {
		return false
	}
	if r.tenant != "" {
		return t.pendingHandovers[name].to == r.tenant
	}
	return t.scope(r.GetNamespace()).isPlatform()
}

// withSolvers appends the solvers to the first and most specific list of routes. Coming last, they lose a tie to the holder's routes.
func withSolvers(routes [][]*route, solvers *site) [][]*route {
	if solvers == nil {
		return routes
	}
	all := make([][]*route, max(1, len(routes)))
	copy(all, routes)
	for _, p := range solvers.routes {
		all[0] = append(slices.Clip(all[0]), p.route)
	}
	return all
}

// challengeOf returns the rule's challenge if the rule is as cert-manager writes it: for exact names, with one token's exact
// path, no filter, and one backend that speaks plain HTTP. Otherwise it returns zero.
func (r *route) challengeOf(spec v1.HTTPRouteRule, rule *model.Rule) model.Challenge {
	exactNames := len(r.spec.Hostnames) > 0 && !slices.ContainsFunc(r.spec.Hostnames, func(h v1.Hostname) bool { return nameOf(h).IsWildcard() })
	if !r.solver || !exactNames || len(spec.Matches) != 1 || len(spec.Filters) > 0 || len(rule.Backends) != 1 {
		return model.Challenge{}
	}
	m, b := pathMatch(spec.Matches[0], rule), rule.Backends[0]
	if !m.Exact || strings.HasSuffix(m.Path, "/") || len(b.Addresses) == 0 || b.HTTP2 || b.TLS != nil {
		return model.Challenge{}
	}
	return model.Challenge{Path: m.Path, Solver: b.Addresses[0]}
}
