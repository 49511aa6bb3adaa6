package claims

import (
	"fmt"
	"hash/fnv"

	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
)

// OfferOf is a digest of the listeners that a Gateway may open to other namespaces, or 0 if it has none.
// A digest is all that is kept, since a tenant decides how large the selectors of its own Gateways are.
func OfferOf(g *gatewayv1.Gateway) uint64 {
	digest, offers := fnv.New64a(), false
	for _, l := range g.Spec.Listeners {
		to := ptr.Deref(ptr.Deref(l.AllowedRoutes, gatewayv1.AllowedRoutes{}).Namespaces, gatewayv1.RouteNamespaces{})
		if from := ptr.Deref(to.From, gatewayv1.NamespacesFromSame); from != gatewayv1.NamespacesFromSame {
			offers = true
			_, _ = fmt.Fprintln(digest, g.Spec.GatewayClassName, l.Name, l.Protocol, l.Port, ptr.Deref(l.Hostname, ""), from, to.Selector.String()) // A hash takes every write.
		}
	}
	if !offers {
		return 0
	}
	return max(digest.Sum64(), 1)
}
