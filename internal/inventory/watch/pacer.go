package watch

import (
	"context"
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	// burstGap is how long a tenant must have created no route for its burst to be over.
	burstGap = 50 * time.Millisecond
	// burstWrites is how many writes a second go ahead during a burst, for all controllers together.
	burstWrites = 5
	// manyTenants is how many tenants' bursts at once are taken for one of the whole cluster, such as a restore.
	// Fewer must not be able to keep all the HostClaim controller's workers waiting.
	manyTenants = 4
)

// Pacer holds back a tenant's bookkeeping while it creates routes in a burst, as by a large apply, and everybody's while
// manyTenants do. Each such write costs the API server as much as one of the user's, and nobody waits for it.
// A process has one, in its Feed.
type Pacer struct {
	mu     sync.Mutex
	bursts map[string]burst
	// common is the budget of all tenants, while manyTenants are in a burst.
	common *rate.Limiter
}

type burst struct {
	lastCreated time.Time
	budget      *rate.Limiter
}

func newPacer() *Pacer { return &Pacer{bursts: map[string]burst{}, common: newBudget()} }

func newBudget() *rate.Limiter { return rate.NewLimiter(burstWrites, burstWrites) }

// routeCreated is called for each new object that claims hosts.
func (p *Pacer) routeCreated(tenant string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.forgetEnded()
	budget := p.bursts[tenant].budget
	if budget == nil {
		budget = newBudget()
	}
	p.bursts[tenant] = burst{time.Now(), budget}
}

func (p *Pacer) forgetEnded() {
	now := time.Now()
	maps.DeleteFunc(p.bursts, func(_ string, b burst) bool { return now.Sub(b.lastCreated) >= burstGap })
}

// budgetOf returns nil unless the tenant's writes are paced now.
func (p *Pacer) budgetOf(tenant string) *rate.Limiter {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.forgetEnded()
	if len(p.bursts) >= manyTenants {
		return p.common
	}
	return p.bursts[tenant].budget
}

// Allow reports whether a write for the tenant may go ahead now.
func (p *Pacer) Allow(tenant string) bool {
	budget := p.budgetOf(tenant)
	return budget == nil || budget.Allow()
}

// Wait returns when a write for the tenant may go ahead, or ctx has ended. Those who wait are served in order.
func (p *Pacer) Wait(ctx context.Context, tenant string) {
	budget := p.budgetOf(tenant)
	if budget == nil {
		return
	}
	turn := budget.Reserve()
	for turn.Delay() > 0 && p.budgetOf(tenant) != nil && ctx.Err() == nil {
		time.Sleep(min(turn.Delay(), burstGap))
	}
}
