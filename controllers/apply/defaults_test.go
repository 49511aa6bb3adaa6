package apply

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/controllers"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/tenancy/defaults"
)

func TestAPassByOutdatedDefaultsWritesNothing(t *testing.T) {
	c, in := settled(t)
	viewers := defaults.New(&v1beta3.TenantSpec{AccessControl: v1beta3.AccessControl{Viewers: v1beta3.Members{Users: []string{"eve"}}}})
	sync := func(feed fixedDefaults) error {
		c.Feed = feed
		p, have := c.begin("red")
		in.Tenant = p.Tenant
		return p.Sync(t.Context(), tenancy.Desired(in, namespaceOf("red")), have)
	}
	c.Expect(sync(fixedDefaults{cached: viewers})).To(MatchError(controllers.ErrStale))
	c.Expect(c.writes).To(BeEmpty())
	c.Expect(sync(fixedDefaults{cached: viewers, live: viewers})).To(Succeed())
	c.Expect(c.writes).To(ContainElement("create hostfence-viewers"))
}
