package gateway

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/hostfence/hostfence/internal/gateway/nginx"
	"github.com/hostfence/hostfence/internal/gateway/translate"
	"github.com/hostfence/hostfence/internal/settings"
)

func TestATenantPaysForItsOwnReloads(t *testing.T) {
	g, start := NewWithT(t), time.Now()
	snap := translate.Snapshot{Namespaces: map[string]translate.Namespace{
		"red-a": {Tenant: "red"}, "red-b": {Tenant: "red"}, "blue": {Tenant: "blue"}, "platform": {},
	}}
	snap.Limits.GatewayReloadsPerMinute = 2
	var p pace
	waitingAfter := func(d time.Duration) []string {
		tenants, _ := p.waiting(snap.Limits, drainingUsage{}, start.Add(d))
		return namespacesOf(snap, tenants)
	}

	p.charge(snap, []string{"red-a", "red-b", "blue", "platform"}, start)
	g.Expect(waitingAfter(0)).To(BeEmpty(), "a reload counts once for a tenant")

	p.charge(snap, []string{"red-a", "platform"}, start)
	tenants, until := p.waiting(snap.Limits, drainingUsage{}, start)
	g.Expect(tenants).To(Equal(map[string]string{"red": reloadsField}))
	g.Expect(namespacesOf(snap, tenants)).To(ConsistOf("red-a", "red-b"))
	g.Expect(until).To(BeTemporally("~", start.Add(30*time.Second), time.Millisecond))
	g.Expect(waitingAfter(29 * time.Second)).To(HaveLen(2))
	g.Expect(waitingAfter(31 * time.Second)).To(BeEmpty())

	p.charge(snap, []string{"red-a"}, start.Add(31*time.Second))
	g.Expect(waitingAfter(31 * time.Second)).To(HaveLen(2))
	snap.Limits.GatewayReloadsPerMinute = 60
	g.Expect(waitingAfter(31*time.Second)).To(BeEmpty(), "a new limit ends the wait")

	p.charge(snap, []string{"blue"}, start.Add(31*time.Second))
	g.Expect(waitingAfter(2 * time.Minute)).To(BeEmpty())
	g.Expect(p.limiters).To(BeEmpty(), "an idle tenant takes no memory")
	g.Expect(p.chargedAt).To(BeEmpty())
}

// Every generation is kept alive by somebody's connection, and has the size that 1,000 routes give it.
func TestFiveMinutesOfEditsFitTheDefaultLimits(t *testing.T) {
	g, start := NewWithT(t), time.Now()
	snap := translate.Snapshot{Limits: settings.Inputs{}.Settings().Limits, Namespaces: map[string]translate.Namespace{"red": {Tenant: "red"}, "blue": {Tenant: "blue"}}}
	var p pace
	var generations []nginx.Generation
	reload := func(tenant string, now time.Time) {
		p.charge(snap, []string{tenant}, now)
		generations = append(generations, nginx.Generation{Causes: []string{tenant}, Workers: 2, Bytes: 70 << 20})
	}
	loaded := start
	for now := start; now.Sub(start) <= 5*time.Minute; now = now.Add(100 * time.Millisecond) {
		waiting, _ := p.waiting(snap.Limits, usageOf(generations), now)
		g.Expect(waiting).NotTo(HaveKey("blue"))
		if waiting["red"] == "" {
			reload("red", now)
			loaded = now
		}
		g.Expect(now.Sub(loaded)).To(BeNumerically("<", 28*time.Second))
		if since := now.Sub(start); since == 200*time.Second || since == 201*time.Second {
			reload("blue", now)
		}
	}
	g.Expect(usageOf(generations).total.bytes >> 20).To(BeNumerically("<=", snap.Limits.GatewayDrainingMiB))
}

func TestATenantWaitsOnlyWhileItsOldWorkersStay(t *testing.T) {
	snap := translate.Snapshot{Namespaces: map[string]translate.Namespace{"red": {Tenant: "red"}}}
	snap.Limits.GatewayReloadsPerMinute, snap.Limits.GatewayDrainingMiB, snap.Limits.GatewayDrainingWorkers = 30, 600, 60
	for name, c := range map[string]struct {
		left nginx.Generation
		want string
	}{
		"a sixth of both":           {nginx.Generation{Causes: []string{"red"}, Workers: 10, Bytes: 100 << 20}, ""},
		"more memory":               {nginx.Generation{Causes: []string{"blue", "red"}, Workers: 10, Bytes: 101 << 20}, drainingMiBField},
		"more workers":              {nginx.Generation{Causes: []string{"red"}, Workers: 11}, drainingWorkersField},
		"all of it, by another one": {nginx.Generation{Causes: []string{"blue"}, Workers: 60, Bytes: 600 << 20}, ""},
	} {
		var p pace
		now := time.Now()
		p.charge(snap, []string{"red"}, now)
		waiting, _ := p.waiting(snap.Limits, usageOf([]nginx.Generation{c.left}), now)
		NewWithT(t).Expect(waiting["red"]).To(Equal(c.want), name)
	}
}
