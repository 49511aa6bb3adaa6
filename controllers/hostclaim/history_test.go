package hostclaim

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/hostfence/hostfence/internal/ownership"
)

func TestOneTenantsFloodNeitherDelaysNorDropsAnothersEvent(t *testing.T) {
	g := NewWithT(t)
	var b backlog
	flood, quiet := ownership.Change{To: ownership.Party{Tenant: "flood"}}, ownership.Change{From: ownership.Party{Tenant: "quiet"}}
	for range maxBacklog + 7 {
		b.add(flood)
	}
	b.add(quiet)
	first, dropped := b.take(3, everyTenant)
	g.Expect(first).To(HaveExactElements(flood, quiet, flood))
	g.Expect(dropped).To(Equal(7))

	b.add(flood)
	rest, dropped := b.take(2*maxBacklog, everyTenant)
	g.Expect(rest).To(HaveLen(maxBacklog - 1))
	g.Expect(dropped).To(BeZero())
}

func TestAPacedTenantsEventsWaitAlone(t *testing.T) {
	g := NewWithT(t)
	var b backlog
	first, second := ownership.Change{Host: "a.dev", To: ownership.Party{Tenant: "paced"}}, ownership.Change{Host: "b.dev", To: ownership.Party{Tenant: "paced"}}
	quiet := ownership.Change{To: ownership.Party{Tenant: "quiet"}}
	for _, c := range []ownership.Change{first, second, quiet, quiet} {
		b.add(c)
	}
	now, _ := b.take(10, func(tenant string) bool { return tenant != "paced" })
	g.Expect(now).To(HaveExactElements(quiet, quiet))
	later, _ := b.take(10, everyTenant)
	g.Expect(later).To(HaveExactElements(first, second))
}
