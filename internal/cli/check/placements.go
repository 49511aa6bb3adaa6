package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hostfence/hostfence/internal/cli/decode"
	"github.com/hostfence/hostfence/internal/cli/manifest"
	"github.com/hostfence/hostfence/internal/hosts/claims"
)

// A placement is the namespace that a file or -n gives an object.
type placement struct {
	claims.Ref
	at manifest.Position
}

// addPlacement applies -n only if the kind is known to have a namespace.
func (in *input) addPlacement(d manifest.Document, namespaced bool) {
	ref := refOf(d)
	if namespaced && in.namespace != metav1.NamespaceDefault {
		ref.Namespace = cmp.Or(ref.Namespace, in.namespace)
	}
	if ref.Namespace != "" {
		in.placements = append(in.placements, placement{ref, d.At("metadata.namespace")})
	}
}

// checkPlacements finds the objects outside the tenant named with --tenant. It takes a namespace without a tenant for
// that one's if none of its namespaces is known: a Tenant that lists none gets them all by label.
func (c *checker) checkPlacements(all []placement) {
	own := slices.DeleteFunc(slices.Sorted(maps.Keys(c.TenantOf)), func(name string) bool { return c.TenantOf[name] != c.fallback })
	for _, p := range all {
		switch owner := c.TenantOf[p.Namespace]; {
		case c.fallback == "" || owner == c.fallback || decode.IsVariable(p.Namespace):
		case owner != "":
			c.report(finding(Warning, p.at, p.Ref, "metadata.namespace", reasonOtherTenant,
				fmt.Sprintf("namespace %q belongs to tenant %q, not to %q; correct it, or leave out --tenant.", p.Namespace, owner, c.fallback)))
		case len(own) > 0:
			examples := own[:min(len(own), 3)]
			if i := slices.IndexFunc(own, func(name string) bool { return decode.IsNearMiss(p.Namespace, name) }); i >= 0 {
				examples = own[i : i+1]
			}
			c.report(finding(Warning, p.at, p.Ref, "metadata.namespace", reasonNoNamespace, fmt.Sprintf(
				"tenant %q is not known to have namespace %q; write one of its own, such as %s, or add the labelled Namespace with -f.",
				c.fallback, p.Namespace, strings.Join(examples, ", "))))
		}
	}
}
