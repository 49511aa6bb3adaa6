package claims

import (
	"fmt"
	"strconv"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/internal/hosts/hostname"
)

func (Extractor) gateway(g *gatewayv1.Gateway) Object {
	o := listeners(g.Spec.Listeners)
	o.Class, o.Offer = string(g.Spec.GatewayClassName), OfferOf(g)
	return o
}

func (Extractor) listenerSet(s *gatewayv1.ListenerSet) Object {
	all := make([]gatewayv1.Listener, len(s.Spec.Listeners))
	for i, entry := range s.Spec.Listeners {
		all[i] = gatewayv1.Listener(entry)
	}
	o, to := listeners(all), s.Spec.ParentRef
	if ptr.Deref(to.Group, gatewayv1.GroupName) == gatewayv1.GroupName && ptr.Deref(to.Kind, "Gateway") == "Gateway" {
		o.Gateway = &Ref{Group: gatewayv1.GroupName, Kind: "Gateway", Namespace: string(ptr.Deref(to.Namespace, gatewayv1.Namespace(s.Namespace))), Name: string(to.Name)}
	}
	return o
}

// ClassOf returns the class of a Gateway, or of a ListenerSet's Gateway. It is empty if find returns nil for either.
func ClassOf(parent Ref, find func(Ref) *Object) string {
	o := find(parent)
	if o != nil && o.Gateway != nil {
		o = find(*o.Gateway)
	}
	if o == nil {
		return ""
	}
	return o.Class
}

func listeners(all []gatewayv1.Listener) Object {
	o := Object{Listeners: make(map[string]hostname.Name, len(all))}
	for i, l := range all {
		c, ok := OfListener(i, l)
		if ok {
			o.Claims = append(o.Claims, c)
		}
		o.Listeners[string(l.Name)] = c.Host.Name
	}
	return o
}

// OfListener is the claim of the listener at index i. One whose protocol knows
// no hostnames, such as TCP, has none.
func OfListener(i int, l gatewayv1.Listener) (Claim, bool) {
	field := fmt.Sprintf("spec.listeners[%d].hostname", i)
	if l.Hostname != nil && *l.Hostname != "" {
		return named(field, string(*l.Hostname), FromListener, hostname.AnyDepth), true
	}
	switch l.Protocol {
	case gatewayv1.HTTPProtocolType, gatewayv1.HTTPSProtocolType, gatewayv1.TLSProtocolType:
		return catchAll(field, FromListener, strconv.Itoa(int(l.Port)),
			"A listener without a hostname accepts every host: set one"), true
	default:
		return Claim{}, false
	}
}

const experimentalGroup = "gateway.networking.x-k8s.io"

// xListenerSet reads the kind that became ListenerSet in Gateway API v1.5.
func xListenerSet(_ Kind, p *untyped, found *collector) Object {
	o := readXListenerSet(p)
	for _, c := range o.Claims {
		found.add(c)
	}
	return o
}

func readXListenerSet(p *untyped) Object {
	set := &gatewayv1.ListenerSet{ObjectMeta: p.ObjectMeta}
	fields, _ := p.Spec.(map[string]any)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &set.Spec); err != nil {
		return Object{Claims: []Claim{{Field: "spec.listeners", Problem: "the listeners cannot be read: " + err.Error()}}}
	}
	return Extractor{}.listenerSet(set)
}

// GatewayOfXListenerSet is nil for any other object.
func GatewayOfXListenerSet(r Resource) *Ref {
	if p, ok := r.(*untyped); ok && p.Kind == "XListenerSet" && p.GroupVersionKind().Group == experimentalGroup {
		return readXListenerSet(p).Gateway
	}
	return nil
}

// onlyListens reads a kind that is like Gateway API's Gateway: the platform's keeps no tenant from a name.
func onlyListens(k Kind, p *untyped, found *collector) Object {
	o := k.fields(p, found)
	o.Listeners = map[string]hostname.Name{}
	return o
}
