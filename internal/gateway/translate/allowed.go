package translate

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
	v1 "sigs.k8s.io/gateway-api/apis/v1"
)

// AllowsRoutes reports whether a listener that is written in the namespace owner takes routes from a namespace with that name and those labels.
func (s Scope) AllowsRoutes(owner string, l v1.Listener, namespace string, has labels.Set) bool {
	allowed := ptr.Deref(s.allowedRoutes(l).Namespaces, v1.RouteNamespaces{})
	return allowsNamespace(owner, ptr.Deref(allowed.From, v1.NamespacesFromSame), allowed.Selector, namespace, has)
}

// allowsNamespace applies allowedRoutes or allowedListeners, as written in the namespace owner, to another namespace.
func allowsNamespace(owner string, from v1.FromNamespaces, selector *metav1.LabelSelector, namespace string, has labels.Set) bool {
	switch from {
	case v1.NamespacesFromSame:
		return namespace == owner
	case v1.NamespacesFromSelector:
		s, err := metav1.LabelSelectorAsSelector(selector)
		return err == nil && s.Matches(has)
	}
	return from == v1.NamespacesFromAll
}
