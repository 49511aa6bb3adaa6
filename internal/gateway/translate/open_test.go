package translate

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/labels"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/api/v1alpha1"
)

func TestOpenListenersAreSortedAndBounded(t *testing.T) {
	var g v1.Gateway
	namespaces := map[string]labels.Set{}
	for i := 60; i > 0; i-- {
		name := fmt.Sprintf("n%02d", i)
		namespaces[name] = nil
		g.Spec.Listeners = append(g.Spec.Listeners, v1.Listener{
			Name: v1.SectionName(name), AllowedRoutes: &v1.AllowedRoutes{Namespaces: &v1.RouteNamespaces{From: new(v1.NamespacesFromAll)}},
		})
	}
	open := OpenListeners(v1alpha1.GatewaySettings{ClassName: "hostfence"}, []v1.Gateway{g}, namespaces)
	if len(open.Listeners) != 50 || open.MoreListeners != 10 || open.Listeners[0].Name != "n01" || open.Listeners[0].Namespaces != nil {
		t.Errorf("got %+v, want n01 to n50 without namespaces, and 10 more", open)
	}
}
