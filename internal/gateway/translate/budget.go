package translate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/gateway/model"
)

// What a tenant adds to NGINX's configuration is counted in entries. One entry costs NGINX about as much as one block.
const (
	bytesPerEntry     = 1024
	addressesPerEntry = 16
	// tlsEntries is the cost of the TLS context that NGINX makes for each rule with a TLS backend.
	tlsEntries = 10
	// bundleBytesPerEntry is larger than bytesPerEntry, since NGINX parses a CA bundle once for all its contexts.
	bundleBytesPerEntry = 4096
	// headerEntries is the cost of matching on one more header name: NGINX reserves a variable for it in every request of every tenant.
	headerEntries = 20

	limitExceeded = string(v1beta3.LimitExceeded)
)

// budget enforces limits.gatewayEntriesPerTenant. The tenant "" stands for the namespaces outside every tenant, and has no limit.
type budget struct {
	limit int
	// used has each tenant's entries, and usedBeforeRoutes those of its listeners and policies alone.
	used, usedBeforeRoutes map[string]int
	// headers has the header names that each tenant has been charged for matching on.
	headers map[tenantHeader]bool
}

type tenantHeader struct{ tenant, variable string }

// charge adds entries to the tenant's use, or refuses them. Objects are charged oldest first, so the newest are refused.
func (b *budget) charge(tenant, field, what string, cost int) []Finding {
	if tenant != "" && b.used[tenant]+cost > b.limit {
		return oneFinding(field, limitExceeded, "", fmt.Sprintf(
			"the %s has %d entries in the gateway's configuration, and tenant %q would be past its limit of %d; "+
				"remove what is unused, or ask your platform team to raise limits.gatewayEntriesPerTenant", what, cost, tenant, b.limit))
	}
	b.used[tenant] += cost
	return nil
}

// chargeRoute charges a route once, however many parents it has. recounted is its cost by recount, or zero in a first pass.
func (b *budget) chargeRoute(r *route, recounted int) []Finding {
	if r.charged || r.tenant == "" {
		return nil
	}
	added := map[tenantHeader]bool{}
	for _, m := range r.matches {
		for _, h := range m.Headers {
			if key := (tenantHeader{r.tenant, model.HeaderVariable(h.Name)}); !b.headers[key] {
				added[key] = true
			}
		}
	}
	over := b.charge(r.tenant, "spec.rules", "route", max(r.entries(), recounted)+headerEntries*len(added))
	if len(over) == 0 {
		r.charged = true
		maps.Copy(b.headers, added)
	}
	return over
}

// certificateEntries is what an NGINX server costs for its TLS context.
func certificateEntries(c *model.Certificate) int {
	if c == nil {
		return 0
	}
	return tlsEntries/2 + len(c.PEM)/bytesPerEntry
}

// recount adds up each route's entries in all the NGINX servers that repeat it, which are known only once every route
// is placed. over is true if that takes a tenant past its limit, so that the routes must be placed again at these costs.
func (b *budget) recount(groups []*serverGroup) (costs map[types.UID]int, over bool) {
	costs, used := map[types.UID]int{}, maps.Clone(b.usedBeforeRoutes)
	for header := range b.headers {
		used[header.tenant] += headerEntries
	}
	for _, g := range groups {
		server := certificateEntries(g.certificate) // The first tenant's route in the server is charged for it.
		for _, r := range slices.Concat(g.routes...) {
			if r.tenant != "" {
				cost := r.entries() + server
				costs[r.GetUID()] += cost
				used[r.tenant] += cost
				server, over = 0, over || used[r.tenant] > b.limit
			}
		}
	}
	return costs, over
}

// entries is the route's cost in one NGINX server.
func (r *route) entries() int {
	entries, bytes := 0, 0
	countPairs := func(all ...model.Pair) {
		for _, p := range all {
			entries, bytes = entries+1, bytes+len(p.Name)+len(p.Value)
		}
	}
	countEdits := func(lists ...[]model.HeaderEdit) {
		for _, edit := range slices.Concat(lists...) {
			countPairs(edit.Pair)
		}
	}
	for i, m := range r.matches {
		countPairs(model.Pair{Value: m.Path})
		countPairs(m.Headers...)
		for _, q := range m.Query {
			countPairs(model.Pair{Value: model.QueryPattern(q)})
		}
		entries += m.Conditions() - len(m.Headers) - len(m.Query)
		if m.Rule.CORS != nil {
			entries += len(m.Headers) // Each is looked for in a preflight too.
		}
		if i > 0 && m.Rule == r.matches[i-1].Rule {
			continue // The rule was counted with its first match.
		}
		countPairs(model.Pair{Value: ptr.Deref(m.Rule.Path, model.PathEdit{}).With})
		countEdits(m.Rule.Request, m.Rule.Response)
		for _, name := range ptr.Deref(m.Rule.Guard, model.Guard{}).Headers {
			countPairs(model.Pair{Name: name})
		}
		if c := m.Rule.CORS; c != nil {
			countPairs(model.Pair{Value: c.Methods}, model.Pair{Value: c.Headers}, model.Pair{Value: c.Expose}, model.Pair{Value: strings.Join(c.Origins, "")})
		}
		for _, b := range m.Rule.Backends {
			entries += 1 + len(b.Addresses)/addressesPerEntry
			countEdits(b.Request, b.Response)
			if len(b.Request)+len(b.Response) > 0 || b.TLS != nil {
				countEdits(m.Rule.Request, m.Rule.Response) // This backend gets a location of its own, which repeats the rule's edits.
			}
			if b.TLS != nil {
				entries += tlsEntries + len(b.TLS.Roots.PEM)/bundleBytesPerEntry
			}
		}
	}
	return entries + bytes/bytesPerEntry
}
