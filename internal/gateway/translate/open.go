package translate

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
)

// maxOpenListed bounds the listeners in v1beta3.OpenListeners, and the namespaces of each.
const maxOpenListed = 50

// OpenListeners returns the listeners that take routes from at least one of the namespaces, which are given with their labels.
func OpenListeners(settings v1alpha1.GatewaySettings, gateways []v1.Gateway, namespaces map[string]labels.Set) v1beta3.OpenListeners {
	var all []v1beta3.OpenListener
	for _, g := range gateways {
		var scope Scope // Another controller's class follows Gateway API, as the default profile does.
		if string(g.Spec.GatewayClassName) == settings.ClassName {
			scope.GatewaySettings = settings
		}
		for _, l := range g.Spec.Listeners {
			var admitted []string
			for name, has := range namespaces {
				if scope.AllowsRoutes(g.Namespace, l, name, has) {
					admitted = append(admitted, name)
				}
			}
			if len(admitted) == 0 {
				continue
			}
			open := v1beta3.OpenListener{
				Gateway: g.Namespace + "/" + g.Name, Name: string(l.Name), Protocol: string(l.Protocol), Port: l.Port, Hostname: string(ptr.Deref(l.Hostname, "")),
			}
			if len(admitted) < len(namespaces) {
				slices.Sort(admitted)
				open.Namespaces, open.MoreNamespaces = firstListed(admitted)
			}
			all = append(all, open)
		}
	}
	slices.SortFunc(all, func(a, b v1beta3.OpenListener) int {
		return cmp.Or(cmp.Compare(a.Gateway, b.Gateway), cmp.Compare(a.Name, b.Name))
	})
	listed, more := firstListed(all)
	return v1beta3.OpenListeners{Listeners: listed, MoreListeners: more}
}

func firstListed[T any](all []T) (listed []T, more int32) {
	n := min(len(all), maxOpenListed)
	return all[:n], int32(len(all) - n)
}
