package translate

import (
	"slices"

	"github.com/hostfence/hostfence/internal/gateway/model"
)

// A suspended tenant's listeners and routes are placed as ever, so its names, statuses and certificates stay as they are.
// Only the answers change. The reason never reaches the model, so no visitor can see it.

// suspended goes by the namespace's label once its Tenant is deleted, since that Tenant's routes are still served.
func (t *translator) suspended(namespace string) bool {
	if t.outside(namespace) {
		return false
	}
	if p := t.policyOf(t.tenantOf(namespace)); p.Exists() {
		return p.Suspended != ""
	}
	return t.Namespaces[namespace].Suspended
}

// unavailable makes an empty rule answer 503, and returns it.
func unavailable(rule *model.Rule) *model.Rule {
	rule.Backends = []model.Backend{{Weight: 1, Unready: true}}
	return rule
}

// suspendedAnswer returns the rule for the site's requests that no route matches, or nil to leave them at 404. It is nil for
// a name that a tenant which is not suspended serves too, and for a wildcard without routes, which may cover such a tenant's names.
func (t *translator) suspendedAnswer(hp hostPort, s *site) *model.Rule {
	switch {
	case slices.ContainsFunc(s.routes, func(p placement) bool { return p.whileSuspended == nil }):
		return nil
	case len(s.routes) > 0:
		return s.routes[0].whileSuspended
	case hp.host == "" || hp.host.IsWildcard() || len(s.listeners) == 0,
		slices.ContainsFunc(s.listeners, func(l *listener) bool { return !t.suspended(l.namespace) }):
		return nil
	}
	return unavailable(&model.Rule{Namespace: s.listeners[0].namespace, Tenant: s.listeners[0].tenant})
}
