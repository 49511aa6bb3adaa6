package gateway

import (
	"maps"
	"sync"

	"github.com/hostfence/hostfence/internal/gateway/model"
	"github.com/hostfence/hostfence/internal/gateway/nginx"
)

const (
	// countedRoutes is how many routes of a tenant, or of a namespace outside every tenant, have series of their own: the first to get a request.
	countedRoutes = 100
	// otherRoutes is the label of a tenant's further routes, and of those that were deleted while a request was under way.
	// noRoute is that of requests that matched none. A real route's label has slashes.
	otherRoutes = "other"
	noRoute     = "none"
)

// trafficLabels are the labels that all of a route's series share.
type trafficLabels struct{ tenant, route string }

// traffic counts the requests that NGINX has answered. Only routes that are served get series, whatever NGINX's lines say.
type traffic struct {
	mu sync.Mutex
	// served has the owner of each route, as model.TenantOrNamespace names it. tenants has those with a route, and "".
	served  map[trafficLabels]string
	tenants map[string]bool
	counts  map[trafficLabels]*requestCounts
	// counted is how many of each owner's routes are in counts.
	counted map[string]int
}

func newTraffic() *traffic {
	t := &traffic{counts: map[trafficLabels]*requestCounts{{route: noRoute}: {}}}
	t.retire(model.Config{})
	return t
}

// expect adds the routes of a configuration. Call it before NGINX loads them, and retire afterwards.
func (t *traffic) expect(c model.Config) {
	served, tenants := routesOf(c)
	t.mu.Lock()
	defer t.mu.Unlock()
	maps.Copy(t.served, served)
	maps.Copy(t.tenants, tenants)
}

// retire drops the series of every route and tenant that the configuration lacks.
func (t *traffic) retire(c model.Config) {
	served, tenants := routesOf(c)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.served, t.tenants, t.counted = served, tenants, map[string]int{}
	for labels := range t.counts {
		if owner, isServed := served[labels]; isServed {
			t.counted[owner]++
		} else if !tenants[labels.tenant] || (labels.route != otherRoutes && labels.route != noRoute) {
			delete(t.counts, labels)
		}
	}
}

func routesOf(c model.Config) (owners map[trafficLabels]string, tenants map[string]bool) {
	owners, tenants = map[trafficLabels]string{}, map[string]bool{"": true}
	for rule := range c.Rules() {
		owners[trafficLabels{rule.Tenant, rule.Route}], tenants[rule.Tenant] = model.TenantOrNamespace(rule.Tenant, rule.Namespace), true
	}
	return owners, tenants
}

// count runs for every request, and allocates only for a route's first.
func (t *traffic) count(r nginx.Request) {
	t.mu.Lock()
	defer t.mu.Unlock()
	counts := t.counts[trafficLabels{string(r.Tenant), string(r.Route)}]
	if counts == nil {
		counts = t.countsFor(r)
	}
	counts.add(r)
}

// countsFor returns the counts for a request whose route has none of its own so far. It needs t.mu.
func (t *traffic) countsFor(r nginx.Request) *requestCounts {
	tenant, route := r.Tenant, []byte(otherRoutes)
	switch owner, isServed := t.served[trafficLabels{string(r.Tenant), string(r.Route)}]; {
	case len(r.Route) == 0:
		tenant, route = nil, []byte(noRoute)
	case isServed && t.counted[owner] < countedRoutes:
		t.counted[owner]++
		route = r.Route
	case !t.tenants[string(r.Tenant)]:
		tenant = nil
	}
	counts := t.counts[trafficLabels{string(tenant), string(route)}]
	if counts == nil {
		counts = &requestCounts{}
		t.counts[trafficLabels{string(tenant), string(route)}] = counts
	}
	return counts
}

// snapshot copies the counts, so that a scrape does not hold up the counting.
func (t *traffic) snapshot() map[trafficLabels]requestCounts {
	t.mu.Lock()
	defer t.mu.Unlock()
	all := make(map[trafficLabels]requestCounts, len(t.counts))
	for labels, counts := range t.counts {
		all[labels] = *counts
	}
	return all
}
