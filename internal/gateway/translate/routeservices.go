package translate

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/internal/gateway/model"
)

// minCallLimit is a tenant's limit on route service calls in flight, unless half of limits.requestsPerTenant is more.
const minCallLimit = 1024

// routeService is a parsed RouteService.
type routeService struct {
	model.Service
	// problem says why it is invalid, and is empty if it is valid.
	problem string
	used    bool
}

func (t *translator) parseRouteServices() map[types.NamespacedName]*routeService {
	all := map[types.NamespacedName]*routeService{}
	for _, object := range t.routeServices {
		s := t.Memo.routeServices.get(object, func() (s routeService) {
			endpoint, errs := model.ParseEndpoint(object.Spec)
			if len(errs) > 0 {
				s.problem = errs.ToAggregate().Error()
			}
			s.Endpoint = endpoint
			return s
		})
		s.NamespacedName, s.UID, s.Generation, s.Tenant = keyOf(object), object.UID, object.Generation, t.tenantOf(object.Namespace)
		all[s.NamespacedName] = &s
	}
	return all
}

// bind guards the rule with the route service that its tenant must use, and then with the one that its filter names.
func (t *translator) bind(r *route, rulePath string, spec v1.HTTPRouteRule, rule *model.Rule) []Finding {
	chain, findings := t.requiredService(rule.Namespace)
	for i, f := range spec.Filters {
		if f.Type != extension {
			continue
		}
		field, name := at(rulePath+".filters", i)+".extensionRef", string(f.ExtensionRef.Name)
		unsupported := r.support.extension.check(field, *f.ExtensionRef)
		switch s := t.routeServicesByName[types.NamespacedName{Namespace: rule.Namespace, Name: name}]; {
		case len(unsupported) > 0:
			findings = append(findings, unsupported...)
		case s == nil:
			findings = append(findings, newFinding(field+".name", backendNotFound, name, "there is no such RouteService in this namespace; create it"))
		case s.problem != "":
			findings = append(findings, newFinding(field+".name", unsupportedValue, name, "the RouteService is invalid; see its status"))
		default:
			chain = append(chain, s)
		}
	}
	if i := slices.IndexFunc(chain, func(s *routeService) bool { return !s.ForwardAuth }); i >= 0 && rule.GRPC {
		findings = append(findings, newFinding(rulePath, unsupportedProtocol, chain[i].String(), "gRPC cannot pass a RouteService in the protocol CloudFoundry; use one with ForwardAuth"))
	}
	if len(findings) == 0 && len(chain) > 0 {
		rule.Guard = t.guard(r, chain, r.challengeOf(spec, rule))
	}
	return findings
}

func (t *translator) requiredService(namespace string) ([]*routeService, []Finding) {
	tenant, key := t.tenantOf(namespace), t.requiredIn(namespace)
	refuse := func(reason, problem string) ([]*routeService, []Finding) {
		return nil, oneFinding("spec.rules", reason, key.String(),
			fmt.Sprintf("tenant %q must use this RouteService, and %s; tell your platform team", tenant, problem))
	}
	switch s := t.routeServicesByName[key]; {
	case key.Name == "":
		return nil, nil
	case s == nil:
		return refuse(backendNotFound, "it does not exist")
	case s.Tenant != "":
		return refuse(refNotPermitted, "it is in a tenant's namespace")
	case s.problem != "":
		return refuse(unsupportedValue, "it is invalid")
	default:
		return []*routeService{s}, nil
	}
}

// requiredIn names the route service that the namespace's routes must use, or is zero. A
// deleted Tenant's routes are still served, so its requirement stays in force.
func (t *translator) requiredIn(namespace string) types.NamespacedName {
	if t.outside(namespace) {
		return types.NamespacedName{}
	}
	if p := t.policyOf(t.tenantOf(namespace)); p.Exists() {
		return p.RequiredService
	}
	return t.Namespaces[namespace].RequiredService
}

func (t *translator) guard(r *route, chain []*routeService, challenge model.Challenge) *model.Guard {
	g := &model.Guard{}
	b := model.Binding{Route: r.GetUID(), Namespace: r.GetNamespace(), Tenant: r.tenant, Guard: g, Challenge: challenge}
	// Half, because a call in Cloud Foundry's protocol comes back to the gateway as a second request.
	b.MaxCalls = max(minCallLimit, t.Limits.RequestsPerTenant/2)
	for _, s := range chain {
		s.used, b.Services = true, append(b.Services, &s.Service)
		g.Signed, g.Cookies = g.Signed || !s.ForwardAuth, g.Cookies || s.ForwardAuth
		for _, name := range s.ResponseHeaders {
			if !slices.ContainsFunc(g.Headers, func(h string) bool { return strings.EqualFold(h, name) }) {
				g.Headers = append(g.Headers, name)
			}
		}
	}
	t.guards[g] = b
	return g
}

// assignBindingIDs derives each binding's ID from all that the proxy does with it. A changed
// binding thus gets a new ID, and old NGINX workers go on using the old one.
func (t *translator) assignBindingIDs() map[string]model.Binding {
	all := map[string]model.Binding{}
	for g, b := range t.guards {
		key := fmt.Sprintln(b.Route, b.Tenant)
		if b.Challenge.Path != "" {
			key += fmt.Sprintln(b.Challenge)
		}
		for _, s := range b.Services {
			key += fmt.Sprintln(s.UID, s.Generation, s.Tenant, s.Resolution, s.Chained(), s.Hairpin)
		}
		g.Binding = model.ID(key)
		all[g.Binding] = b
	}
	return all
}
