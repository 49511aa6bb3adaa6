package translate

import (
	"slices"
	"strings"

	"k8s.io/utils/ptr"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/internal/gateway/model"
	"github.com/hostfence/hostfence/internal/hosts/claims"
)

// route is a route with its rules translated, wherever it attaches.
type route struct {
	Object
	// tenant is empty outside every tenant.
	tenant  string
	spec    routeSpec
	support support
	matches []model.Match
	// tlsPolicies are the BackendTLSPolicies of its Services.
	tlsPolicies []*tlsPolicy
	// refusals are findings about the whole route, invalid those about single rules, and unresolved those about references.
	refusals, invalid, unresolved []Finding
	// handedOver reports its names that have moved to another tenant.
	handedOver []Finding
	// allInvalid is true if no rule is served as written. A rule with a bad filter still answers 500.
	allInvalid bool
	// failClosed has the matches of its guarded rules, each answering 500. They are served where the route is refused.
	failClosed []model.Match
	// isFailClosedCopy is true for the copy of a route that serves only failClosed.
	isFailClosedCopy bool
	// failsEveryRequest is true if a guarded rule has a match that NGINX cannot express, so that the whole route answers 500.
	failsEveryRequest bool
	// whileSuspended answers in place of each of its rules. It is nil unless its tenant is suspended.
	whileSuspended *model.Rule
	// solver is true if it answers only ACME challenges.
	solver bool
	// unservedOn is a listener that awaits its Secret, of the parent that the route was last attached to, or nil.
	unservedOn *listener
	// charged is true once it counts in its tenant's budget.
	charged bool
}

func (t *translator) routeOf(object Object) *route {
	spec, namespace := specOf(object), object.GetNamespace()
	r := &route{Object: object, tenant: t.tenantOf(namespace), spec: spec, support: t.scope(namespace).support(namespace), allInvalid: len(spec.Rules) > 0, solver: claims.IsSolver(object)}
	r.refusals = r.support.checkRoute(spec)
	if !slices.Contains(t.profile.routeKinds, v1.Kind(r.spec.kind)) {
		return r
	}
	name := spec.kind + "/" + namespace + "/" + object.GetName()
	failing := func() *model.Rule {
		return &model.Rule{Namespace: namespace, Tenant: r.tenant, Route: name, GRPC: spec.grpc()}
	}
	if t.suspended(namespace) {
		r.whileSuspended = unavailable(failing())
	}
	for i, ruleSpec := range spec.Rules {
		path := at("spec.rules", i)
		// A rule with bad matches or bad fields is dropped. One with bad filters answers 500.
		badMatches, badFields, badFilters := r.support.checkMatches(spec, i), r.support.rule.check(path, ruleSpec), r.support.checkFilters(path, ruleSpec)
		r.invalid = slices.Concat(r.invalid, badMatches, badFields, badFilters)
		valid := len(badMatches)+len(badFields)+len(badFilters) == 0
		r.allInvalid = r.allInvalid && !valid

		rule := failing()
		rule.Backends = t.backendsOf(r, path, ruleSpec)
		if !valid {
			rule = failing()
			rule.CORS = r.validCORS(ruleSpec)
		} else if findings := t.completeRule(r, path, ruleSpec, rule); len(findings) > 0 {
			rule, r.unresolved = failing(), appendNew(r.unresolved, findings...)
			rule.CORS = r.validCORS(ruleSpec)
		}
		// If a rule with a route service were dropped, a wider rule would serve its requests without the service.
		switch guarded := isGuarded(ruleSpec); {
		case guarded && len(badMatches) > 0:
			r.failsEveryRequest, r.failClosed = true, append(r.failClosed, r.pathMatches(ruleSpec, failing())...)
		case guarded:
			r.matches, r.failClosed = append(r.matches, matchesOf(spec, i, rule)...), append(r.failClosed, matchesOf(spec, i, failing())...)
		case len(badMatches)+len(badFields) == 0:
			r.matches = append(r.matches, matchesOf(spec, i, rule)...)
		}
	}
	if r.failsEveryRequest {
		r.failEveryRequest(failing())
		r.solver = false
		r.invalid = append(r.invalid, newFinding("spec.rules", unsupportedValue, "", "every request of the route gets 500, since a rule with a route service has a match that is not supported"))
	}
	if len(r.matches) == 0 {
		r.refusals = append(r.refusals, r.invalid...)
	}
	return r
}

// completeRule adds the filters and the route services to a rule that has its backends. With findings, the rule must not be served.
func (t *translator) completeRule(r *route, path string, spec v1.HTTPRouteRule, rule *model.Rule) []Finding {
	applyFilters(rule, spec)
	if findings := t.bind(r, path, spec, rule); len(findings) > 0 {
		return findings
	}
	return checkHTTP2(path, rule)
}

// matchesOf translates a rule's matches, which have passed the support table.
func matchesOf(route routeSpec, index int, rule *model.Rule) (all []model.Match) {
	specs := route.Rules[index].Matches
	if len(specs) == 0 {
		specs = []v1.HTTPRouteMatch{{}}
	}
	for i, spec := range specs {
		m := pathMatch(spec, rule)
		m.Method = string(ptr.Deref(spec.Method, ""))
		switch grpc := route.method(index, i); {
		case grpc == nil:
		case grpc.Service == nil:
			m.GRPCMethod = ptr.Deref(grpc.Method, "")
		case grpc.Method == nil:
			m.Path = "/" + *grpc.Service
		default:
			m.Path, m.Exact = "/"+*grpc.Service+"/"+*grpc.Method, true
		}
		// Of several entries for one name, Gateway API counts the first.
		for _, h := range spec.Headers {
			if !slices.ContainsFunc(m.Headers, func(p model.Pair) bool { return strings.EqualFold(p.Name, string(h.Name)) }) {
				m.Headers = append(m.Headers, model.Pair{Name: string(h.Name), Value: h.Value})
			}
		}
		for _, q := range spec.QueryParams {
			if !slices.ContainsFunc(m.Query, func(p model.Pair) bool { return p.Name == string(q.Name) }) {
				m.Query = append(m.Query, model.Pair{Name: string(q.Name), Value: q.Value})
			}
		}
		all = append(all, m)
	}
	return all
}

// pathMatch translates the match's path alone.
func pathMatch(spec v1.HTTPRouteMatch, rule *model.Rule) model.Match {
	path, _ := model.CheckPath(pathValue(spec))
	if pathType(spec) == v1.PathMatchExact {
		return model.Match{Path: path, Exact: true, Rule: rule}
	}
	return model.Match{Path: strings.TrimSuffix(path, "/"), Rule: rule}
}
