package translate

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/internal/hosts/claims"
)

const noValidClass = "NoValidGatewayClass"

// parent is what routes attach to: a Gateway or a ListenerSet.
type parent struct {
	gateway   *gateway
	listeners []*listener
	// refusals are findings about the whole object, for which all of its listeners are refused.
	refusals []Finding
}

// gateway is a Gateway of the served class.
type gateway struct {
	*v1.Gateway
	parent
	sets []*listenerSet
	// ownAddress is true if it gets a Service of its own. service is that Service, or nil until it exists.
	ownAddress bool
	service    *corev1.Service
	// accepted has its accepted listeners and those of its ListenerSets.
	accepted map[hostPort]*listener
	// protocols has the protocol that is served on each port.
	protocols map[int32]v1.ProtocolType
}

type listenerSet struct {
	*v1.ListenerSet
	parent
}

// readGateways records the Gateways of the served class and their ListenerSets, and returns all listeners in order of precedence.
func (t *translator) readGateways() (all []*listener) {
	for _, object := range t.gateways {
		if string(object.Spec.GatewayClassName) == t.Settings.ClassName {
			g := t.gatewayOf(object)
			t.classGateways, all = append(t.classGateways, g), append(all, g.listeners...)
			t.parents[refTo("Gateway", keyOf(g))] = &g.parent
		}
	}
	for _, object := range t.listenerSets {
		if p := t.parents[parentOfSet(object)]; p != nil {
			set := t.listenerSetOf(p.gateway, object)
			p.gateway.sets, all = append(p.gateway.sets, set), append(all, set.listeners...)
			t.parents[refTo("ListenerSet", keyOf(set))] = &set.parent
		}
	}
	return all
}

func (t *translator) gatewayOf(object *v1.Gateway) *gateway {
	scope := t.scope(object.Namespace)
	g := &gateway{Gateway: object, ownAddress: scope.ownAddress(object), accepted: map[hostPort]*listener{}, protocols: map[int32]v1.ProtocolType{}}
	if g.ownAddress {
		g.service = get[*corev1.Service](t.index, "Service", t.serviceOf(g))
	}
	s := scope.support(object.Namespace)
	g.parent = parent{gateway: g, refusals: append(t.checkClass(), s.gateway.check("spec", object.Spec)...)}
	for i, spec := range object.Spec.Listeners {
		l := t.listenerOf(g, "Gateway", object.Namespace, i, spec, slices.Concat(g.refusals, s.checkListener(i, spec, g.ownAddress)))
		g.listeners = append(g.listeners, l)
	}
	return g
}

func (t *translator) checkClass() []Finding {
	switch name := t.Settings.ClassName; {
	case t.Class == nil:
		return oneFinding("spec.gatewayClassName", noValidClass, name, "this GatewayClass does not exist; ask your platform team to create it")
	case t.Class.Spec.ParametersRef != nil:
		return oneFinding("spec.gatewayClassName", noValidClass, name, "this GatewayClass is not accepted; ask your platform team to remove its parametersRef")
	}
	return nil
}

func (t *translator) listenerSetOf(g *gateway, object *v1.ListenerSet) *listenerSet {
	set := &listenerSet{ListenerSet: object, parent: parent{gateway: g}}
	s, allowed := t.scope(object.Namespace).listenerSetSupport(object.Namespace), listenerSetNamespaces(g.Spec)
	refuse := func(reason v1.ListenerSetConditionReason, problem string) []Finding {
		return oneFinding("spec.parentRef", string(reason), keyOf(g).String(), problem)
	}
	set.refusals = s.kind.check("", "ListenerSet")
	switch {
	case len(set.refusals) > 0:
	case !allowsNamespace(g.Namespace, ptr.Deref(allowed.From, v1.NamespacesFromNone), allowed.Selector, object.Namespace, t.Namespaces[object.Namespace].Labels):
		set.refusals = refuse(v1.ListenerSetReasonNotAllowed, "this Gateway takes no ListenerSets from this namespace; ask its owners to set allowedListeners")
	case len(g.refusals) > 0:
		set.refusals = refuse(v1.ListenerSetReasonParentNotAccepted, "this Gateway is not accepted; see its status")
	}
	for i, entry := range object.Spec.Listeners {
		// On the platform's load balancer, a tenant may use 80, 443, and the ports that the Gateway already has with the same protocol.
		anyPort := g.ownAddress && (t.outside(object.Namespace) || slices.ContainsFunc(g.Spec.Listeners, func(l v1.Listener) bool { return l.Port == entry.Port && l.Protocol == entry.Protocol }))
		l := t.listenerOf(g, "ListenerSet", object.Namespace, i, v1.Listener(entry), slices.Concat(set.refusals, s.checkListener(i, v1.Listener(entry), anyPort)))
		l.inRefusedSet = len(set.refusals) > 0
		set.listeners = append(set.listeners, l)
	}
	return set
}

func listenerSetNamespaces(g v1.GatewaySpec) v1.ListenerNamespaces {
	return ptr.Deref(ptr.Deref(g.AllowedListeners, v1.AllowedListeners{}).Namespaces, v1.ListenerNamespaces{})
}

func refTo(kind string, key types.NamespacedName) claims.Ref {
	return claims.Ref{Group: v1.GroupName, Kind: kind, Namespace: key.Namespace, Name: key.Name}
}

// parentOf returns the object that a route in the namespace refers to, or zero if that is neither a Gateway nor a ListenerSet.
func parentOf(namespace string, ref v1.ParentReference) claims.Ref {
	kind := ptr.Deref(ref.Kind, "Gateway")
	if ptr.Deref(ref.Group, v1.GroupName) != v1.GroupName || (kind != "Gateway" && kind != "ListenerSet") {
		return claims.Ref{}
	}
	return refTo(string(kind), keyIn(namespace, ref.Namespace, ref.Name))
}

// parentOfSet returns the ListenerSet's Gateway, or zero if its parentRef names another kind.
func parentOfSet(set *v1.ListenerSet) claims.Ref {
	to := set.Spec.ParentRef
	if ref := parentOf(set.Namespace, v1.ParentReference{Group: to.Group, Kind: to.Kind, Namespace: to.Namespace, Name: to.Name}); ref.Kind == "Gateway" {
		return ref
	}
	return claims.Ref{}
}
