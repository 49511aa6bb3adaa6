package gateway

import (
	"maps"
	"time"

	"golang.org/x/time/rate"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/internal/gateway/nginx"
	"github.com/hostfence/hostfence/internal/gateway/translate"
)

const (
	// drainingInterval is the time between the reloads of a tenant that is past its part of the draining workers. It leaves 3 of 30 seconds for loading.
	drainingInterval = 27 * time.Second
	// A tenant's part is one in drainingParts. The rest lets it go on at that interval for minutes before any connection is cut.
	drainingParts = 6

	reloadsField         = "gatewayReloadsPerMinute"
	drainingMiBField     = "gatewayDrainingMiB"
	drainingWorkersField = "gatewayDrainingWorkers"
)

// usage is what some draining workers hold.
type usage struct {
	workers int
	bytes   int64
}

func (u usage) plus(g nginx.Generation) usage { return usage{u.workers + g.Workers, u.bytes + g.Bytes} }

// pastPart returns the field of the limit of which u is more than a tenant's part, or "".
func (u usage) pastPart(limits v1alpha1.Limits) string {
	switch {
	case u.bytes*drainingParts > int64(limits.GatewayDrainingMiB)<<20:
		return drainingMiBField
	case u.workers*drainingParts > int(limits.GatewayDrainingWorkers):
		return drainingWorkersField
	}
	return ""
}

// drainingUsage counts a generation for each tenant whose change replaced it, whoever's connections keep it alive.
type drainingUsage struct {
	total    usage
	byTenant map[string]usage
}

func usageOf(generations []nginx.Generation) drainingUsage {
	d := drainingUsage{byTenant: map[string]usage{}}
	for _, g := range generations {
		d.total = d.total.plus(g)
		for _, tenant := range g.Causes {
			d.byTenant[tenant] = d.byTenant[tenant].plus(g)
		}
	}
	return d
}

// pace bounds how often each tenant's changes reload NGINX. A tenant may use a minute's reloads
// at once, unless the workers that they replace stay, and so would crowd out others' connections.
type pace struct {
	// limiters needs no entry for a tenant that has all its reloads.
	limiters map[string]*rate.Limiter
	// chargedAt has the tenants whose last reload is less than drainingInterval ago.
	chargedAt map[string]time.Time
}

// charge counts one reload for each tenant that has any of the namespaces.
func (p *pace) charge(snap translate.Snapshot, namespaces []string, now time.Time) {
	if p.limiters == nil {
		p.limiters, p.chargedAt = map[string]*rate.Limiter{}, map[string]time.Time{}
	}
	perMinute := int(snap.Limits.GatewayReloadsPerMinute)
	for tenant := range tenantsOf(snap, namespaces) {
		if p.limiters[tenant] == nil {
			p.limiters[tenant] = rate.NewLimiter(rate.Limit(perMinute)/60, perMinute)
		}
		p.limiters[tenant].ReserveN(now, 1)
		p.chargedAt[tenant] = now
	}
}

func tenantsOf(snap translate.Snapshot, namespaces []string) sets.Set[string] {
	tenants := sets.New[string]()
	for _, namespace := range namespaces {
		tenants.Insert(snap.Namespaces[namespace].Tenant)
	}
	return tenants.Delete("")
}

// waiting returns the tenants that may not reload now, each with the field of its limit, and when the first of them may.
func (p *pace) waiting(limits v1alpha1.Limits, draining drainingUsage, now time.Time) (tenants map[string]string, until time.Time) {
	perMinute := int(limits.GatewayReloadsPerMinute)
	// After a change of the setting, every tenant starts afresh.
	maps.DeleteFunc(p.limiters, func(_ string, l *rate.Limiter) bool {
		return l.Burst() != perMinute || l.TokensAt(now) >= float64(perMinute)
	})
	maps.DeleteFunc(p.chargedAt, func(_ string, at time.Time) bool { return now.Sub(at) >= drainingInterval })
	tenants = map[string]string{}
	for tenant, limiter := range p.limiters {
		if tokens := limiter.TokensAt(now); tokens < 1 {
			minutes := (1 - tokens) / float64(perMinute)
			tenants[tenant], until = reloadsField, earliest(until, now.Add(time.Duration(minutes*float64(time.Minute))))
		}
	}
	for tenant, at := range p.chargedAt {
		if field := draining.byTenant[tenant].pastPart(limits); field != "" {
			tenants[tenant], until = field, earliest(until, at.Add(drainingInterval))
		}
	}
	return tenants, until
}

func namespacesOf(snap translate.Snapshot, tenants map[string]string) (namespaces []string) {
	for name, namespace := range snap.Namespaces {
		if tenants[namespace.Tenant] != "" {
			namespaces = append(namespaces, name)
		}
	}
	return namespaces
}

// earliest takes the zero time for never.
func earliest(a, b time.Time) time.Time {
	if a.IsZero() || (!b.IsZero() && b.Before(a)) {
		return b
	}
	return a
}
