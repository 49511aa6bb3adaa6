package suggest

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/hostfence/hostfence/internal/hosts/hostname"
)

func TestFoldTakesTheLargestGroupsButNoPublicSuffix(t *testing.T) {
	names := map[hostname.Name]bool{}
	for _, name := range []hostname.Name{
		"a.co.uk", "b.co.uk", "c.co.uk", "d.co.uk", "a.large.dev", "b.large.dev", "c.large.dev", "a.small.dev", "b.small.dev",
	} {
		names[name] = true
	}
	g := NewWithT(t)
	g.Expect(foldIntoParents(names, 9)).To(BeEmpty())
	g.Expect(foldIntoParents(names, 6)).To(Equal([]string{"large.dev"}))
	g.Expect(names).To(HaveLen(6))
}
