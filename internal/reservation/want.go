package reservation

import (
	"context"
	"slices"

	"github.com/hostfence/hostfence/internal/claims"
	"github.com/hostfence/hostfence/internal/inventory"
	"github.com/hostfence/hostfence/internal/ownership"
	"github.com/hostfence/hostfence/internal/policy"
)

// want is one request's progress towards one name.
type want struct {
	claims.Claim
	policy *policy.Policy
	added  bool

	// amendments are what the request has read live, and confirmed those tenants.
	amendments ownership.Amendments
	confirmed  []string

	// decision is the latest, and seen the name's record that it was based on.
	decision ownership.Decision
	seen     *ownership.Record

	// written is the record as this request left it, and replaced what it found there.
	written, replaced *ownership.Record
}

func (w *want) decide(inv *inventory.Inventory) {
	inv.Read(func(world ownership.World) {
		world = w.amendments.Over(world)
		w.decision, w.seen = ownership.Decide(world, w.policy.Tenant, w.Claim), world.Record(w.Host.Name)
	})
}

// onRecord reports whether the record that was seen is one that the decision can rely on.
func (w *want) onRecord() bool {
	return w.seen != nil && w.seen.Tenant == w.decision.Record.Tenant && w.seen.Host.Reach >= w.Host.Reach
}

// decideWithCare is decide, but sets no record aside on a cached policy's word.
func (w *want) decideWithCare(ctx context.Context, inv *inventory.Inventory, store Store) error {
	for {
		if w.decide(inv); w.decision.Conflict.Exists() || len(w.decision.Overruled) == 0 {
			return nil
		}
		before := len(w.confirmed)
		for _, tenant := range append(w.decision.Overruled, w.policy.Tenant) {
			if slices.Contains(w.confirmed, tenant) {
				continue
			}
			p, err := store.Policy(ctx, tenant)
			if err != nil {
				return err
			}
			w.amendments.Policies[tenant], w.confirmed = p, append(w.confirmed, tenant)
		}
		if len(w.confirmed) == before {
			return nil
		}
	}
}
