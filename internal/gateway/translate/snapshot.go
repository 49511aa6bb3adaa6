package translate

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/internal/gateway/model"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/hosts/policy"
)

// Object is any object that a translation reads. The kinds are those in index.add.
type Object = claims.Resource

// Snapshot is the input of one translation. Translate changes nothing in it but the Memo.
type Snapshot struct {
	// Settings and Limits have their defaults filled in.
	Settings v1alpha1.GatewaySettings
	Limits   v1alpha1.Limits
	// Ownership is false if host ownership is turned off, so that no tenant holds a name.
	Ownership bool
	// Hairpinning applies to routes outside every tenant.
	Hairpinning policy.Hairpinning
	Installation

	// Class is nil if it does not exist.
	Class *v1.GatewayClass
	// Namespaces omits a namespace whose tenant is not known yet, so that nothing in it is served.
	Namespaces map[string]Namespace
	// LeftOut are the namespaces whose configuration NGINX refused.
	LeftOut map[string]bool
	// HandedOver is that of the last Result, which the ConfigMap HandoversName may not have yet.
	HandedOver map[hostname.Name]string
	// Memo may be nil.
	Memo *Memo
}

// Installation is what the gateway knows of itself.
type Installation struct {
	// Service is the Service of the shared address. Gateways with an address of their own get a Service in its namespace.
	Service types.NamespacedName
	// Addresses are reported in the status of the Gateways that use the shared address.
	Addresses []v1.GatewayStatusAddress
	// IPs are those on which this replica listens.
	IPs []netip.Addr
	// SystemRoots is nil if the machine has no bundle of CA certificates.
	SystemRoots *model.Certificate
}

// Namespace has the objects of one namespace, whatever their GatewayClass, in any order.
type Namespace struct {
	// Tenant is empty outside every tenant.
	Tenant string
	Labels map[string]string
	// RequiredService is the RouteService that its Tenant last required. It applies while that Tenant is missing.
	RequiredService types.NamespacedName
	// Suspended is true if its Tenant last was. It too applies while that Tenant is missing.
	Suspended bool
	Objects   []Object
}

// Reference names a Service, Secret or ConfigMap. Such an object affects a translation only if another refers to it.
type Reference struct {
	Kind string
	types.NamespacedName
}

// ReferenceTo returns false for any other kind. An EndpointSlice has the Reference of its Service.
func ReferenceTo(o Object) (Reference, bool) {
	switch o := o.(type) {
	case *corev1.Service:
		return Reference{"Service", keyOf(o)}, true
	case *discoveryv1.EndpointSlice:
		return Reference{"Service", types.NamespacedName{Namespace: o.Namespace, Name: o.Labels[discoveryv1.LabelServiceName]}}, true
	case *corev1.Secret:
		return Reference{"Secret", keyOf(o)}, true
	case *corev1.ConfigMap:
		return Reference{"ConfigMap", keyOf(o)}, true
	case *metav1.PartialObjectMetadata:
		return Reference{o.Kind, keyOf(o)}, o.Kind == "Secret" || o.Kind == "ConfigMap"
	}
	return Reference{}, false
}

// index is a snapshot's objects by kind. Its lists are oldest first.
type index struct {
	gateways                []*v1.Gateway
	listenerSets            []*v1.ListenerSet
	routes                  []Object
	routeServices           []*v1alpha1.RouteService
	tlsPolicies             []*v1.BackendTLSPolicy
	grants                  map[string][]*v1.ReferenceGrant
	referable, placeholders map[Reference][]Object
	// reads are the references that were looked up, found or not.
	reads map[Reference]bool
}

func indexOf(namespaces map[string]Namespace) *index {
	x := &index{grants: map[string][]*v1.ReferenceGrant{}, referable: map[Reference][]Object{}, placeholders: map[Reference][]Object{}, reads: map[Reference]bool{}}
	for _, namespace := range namespaces {
		for _, object := range namespace.Objects {
			x.add(object)
		}
	}
	oldestFirst(x.gateways)
	oldestFirst(x.listenerSets)
	oldestFirst(x.routes)
	oldestFirst(x.tlsPolicies)
	return x
}

func (x *index) add(object Object) {
	switch o := object.(type) {
	case *v1.Gateway:
		x.gateways = append(x.gateways, o)
	case *v1.ListenerSet:
		x.listenerSets = append(x.listenerSets, o)
	case *v1alpha1.RouteService:
		x.routeServices = append(x.routeServices, o)
	case *v1.BackendTLSPolicy:
		x.tlsPolicies = append(x.tlsPolicies, o)
	case *v1.ReferenceGrant:
		x.grants[o.Namespace] = append(x.grants[o.Namespace], o)
	default:
		if ref, referable := ReferenceTo(o); referable && IsPlaceholder(o) {
			x.placeholders[ref] = append(x.placeholders[ref], o)
		} else if referable {
			x.referable[ref] = append(x.referable[ref], o)
		} else if RouteStatus(o) != nil {
			x.routes = append(x.routes, o)
		}
	}
}

// lookUp returns the objects of type T under a reference, and notes that the result depends on them.
// It returns none while any is a placeholder, so that no Service is used whose endpoints have not all been checked.
func lookUp[T Object](x *index, kind string, key types.NamespacedName) (all []T) {
	x.reads[Reference{kind, key}] = true
	if len(x.placeholders[Reference{kind, key}]) > 0 {
		return nil
	}
	for _, o := range x.referable[Reference{kind, key}] {
		if typed, ok := o.(T); ok {
			all = append(all, typed)
		}
	}
	return all
}

// unread returns the placeholders that were looked up.
func (x *index) unread() (all []Object) {
	for ref := range x.reads {
		all = append(all, x.placeholders[ref]...)
	}
	return all
}

// get returns nil if there is no such object.
func get[T Object](x *index, kind string, key types.NamespacedName) (none T) {
	if all := lookUp[T](x, kind, key); len(all) > 0 {
		return all[0]
	}
	return none
}

// granted reports whether an object of a Gateway API kind in the namespace may refer to a core object, by ReferenceGrant if need be.
func (x *index) granted(kind, namespace string, to Reference) bool {
	return namespace == to.Namespace || slices.ContainsFunc(x.grants[to.Namespace], func(g *v1.ReferenceGrant) bool {
		return slices.Contains(g.Spec.From, v1.ReferenceGrantFrom{Group: v1.GroupName, Kind: v1.Kind(kind), Namespace: v1.Namespace(namespace)}) &&
			slices.ContainsFunc(g.Spec.To, func(t v1.ReferenceGrantTo) bool {
				return t.Group == "" && string(t.Kind) == to.Kind && (t.Name == nil || string(*t.Name) == to.Name)
			})
	})
}

func notGranted(path, kind string, to Reference) Finding {
	return newFinding(path+".namespace", refNotPermitted, to.Namespace,
		fmt.Sprintf("no ReferenceGrant there lets a %s of this namespace use the %s %q; ask its owners for one", kind, to.Kind, to.Name))
}

func keyOf(o metav1.Object) types.NamespacedName {
	return types.NamespacedName{Namespace: o.GetNamespace(), Name: o.GetName()}
}

// keyIn returns the key of the object that a reference names. other is the reference's own namespace field, and may be nil.
func keyIn(namespace string, other *v1.Namespace, name v1.ObjectName) types.NamespacedName {
	return types.NamespacedName{Namespace: string(ptr.Deref(other, v1.Namespace(namespace))), Name: string(name)}
}

// oldestFirst is the order in which Gateway API settles every tie.
func oldestFirst[T metav1.Object](all []T) {
	slices.SortFunc(all, func(a, b T) int {
		if order := a.GetCreationTimestamp().Compare(b.GetCreationTimestamp().Time); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.GetNamespace()+"/", b.GetNamespace()+"/"), cmp.Compare(a.GetName(), b.GetName()), cmp.Compare(a.GetUID(), b.GetUID()))
	})
}
