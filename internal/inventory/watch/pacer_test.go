package watch

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
)

// createRoutes has each of the tenants create routes for ten seconds of synctest's clock, and returns when that ends.
func createRoutes(p *Pacer, tenants ...string) (end time.Time) {
	end = time.Now().Add(10 * time.Second)
	go func() {
		for time.Now().Before(end) {
			for _, tenant := range tenants {
				p.routeCreated(tenant)
			}
			time.Sleep(burstGap / 2)
		}
	}()
	synctest.Wait()
	return end
}

// timeToWrite returns how long writers take that each make so many writes for their tenant.
func timeToWrite(t *testing.T, p *Pacer, each int, writers ...string) time.Duration {
	start := time.Now()
	var all sync.WaitGroup
	for _, tenant := range writers {
		all.Go(func() {
			for range each {
				p.Wait(t.Context(), tenant)
			}
		})
	}
	all.Wait()
	return time.Since(start)
}

func TestATenantsBurstPacesOnlyItsOwnWrites(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, p := NewWithT(t), newPacer()
		g.Expect(timeToWrite(t, p, 1000, "red")).To(BeZero(), "no route was created yet")

		end := createRoutes(p, "red")
		g.Expect(timeToWrite(t, p, 2*burstWrites, "red", "red", "red")).To(BeNumerically("~", 5*time.Second, time.Millisecond), "five go at once, and then five a second")
		g.Expect(p.Allow("red")).To(BeFalse())

		g.Expect(timeToWrite(t, p, 1000, "blue")).To(BeZero())
		p.routeCreated("blue")
		g.Expect(p.Allow("blue")).To(BeTrue())
		g.Expect(timeToWrite(t, p, 1, "blue")).To(BeZero(), "a route of its own does not put blue behind red")

		timeToWrite(t, p, 1000, "red")
		g.Expect(time.Since(end)).To(BeNumerically("~", burstGap, burstGap), "the backlog goes when the burst ends")
		g.Expect(p.bursts).To(BeEmpty())
	})
}

func TestManyTenantsBurstsShareOneBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, p := NewWithT(t), newPacer()
		end := createRoutes(p, "red", "blue", "green", "grey")
		g.Expect(timeToWrite(t, p, 2*burstWrites, "red", "blue", "idle")).To(BeNumerically("~", 5*time.Second, time.Millisecond))
		timeToWrite(t, p, 1000, "idle")
		g.Expect(time.Since(end)).To(BeNumerically("~", burstGap, burstGap))
	})
}
