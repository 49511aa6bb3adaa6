package translate

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/internal/gateway/model"
	"github.com/hostfence/hostfence/internal/hosts/claims"
)

// Check returns the findings that need no other object. It judges a Gateway of the served class, a ListenerSet or a route under one, and
// any BackendTLSPolicy. isServed says whether a parent is of the served class, and is called only if there are findings.
func Check(object Object, scope Scope, isServed func(claims.Ref) bool) []Finding {
	switch o := object.(type) {
	case *v1.Gateway:
		if string(o.Spec.GatewayClassName) == scope.ClassName {
			table := scope.support(o.Namespace)
			return append(table.gateway.check("spec", o.Spec), scope.listenerFindings(table, o.Spec.Listeners, scope.ownAddress(o))...)
		}
	case *v1.ListenerSet:
		var listeners []v1.Listener
		for _, entry := range o.Spec.Listeners {
			listeners = append(listeners, v1.Listener(entry))
		}
		table := scope.listenerSetSupport(o.Namespace)
		// The ports that it may use depend on its Gateway, so any port passes here.
		all := append(table.kind.check("", "ListenerSet"), scope.listenerFindings(table, listeners, true)...)
		if parent := parentOfSet(o); len(all) > 0 && parent.Name != "" && isServed(parent) {
			return all
		}
	case *v1.BackendTLSPolicy:
		return append(tlsPolicyTable().check("spec", o.Spec), caRefTable().checkEach(caRefsField, o.Spec.Validation.CACertificateRefs)...)
	default:
		if parent := claims.GatewayOfXListenerSet(o); parent != nil && isServed(*parent) {
			return oneFinding("kind", unsupportedValue, "XListenerSet", "use a ListenerSet, from Gateway API v1.5 or later")
		}
		if RouteStatus(o) != nil {
			return scope.support(o.GetNamespace()).routeFindings(o, isServed)
		}
	}
	return nil
}

// Consequence returns the sentence to show after a finding of Check about the object. certain is false
// for a BackendTLSPolicy, which names no class and may be meant for another controller.
func (s Scope) Consequence(object Object) (sentence string, certain bool) {
	if _, ok := object.(*v1.BackendTLSPolicy); ok {
		return fmt.Sprintf("Gateways of the class %q will answer 500 for its Services.", s.ClassName), false
	}
	return "The gateway will not serve it.", true
}

// NewHostless returns an empty object of a kind that Check reads and whose spec names no host, or else nil.
func NewHostless(kind schema.GroupKind) Object {
	if kind.Group != v1.GroupName {
		return nil
	}
	return map[string]Object{"TCPRoute": &v1.TCPRoute{}, "UDPRoute": &v1.UDPRoute{}, "BackendTLSPolicy": &v1.BackendTLSPolicy{}}[kind.Kind]
}

func (s Scope) listenerFindings(table support, listeners []v1.Listener, anyPort bool) (all []Finding) {
	for i, l := range listeners {
		_, unknown := s.routeKinds(at("spec.listeners", i), l)
		all = slices.Concat(all, table.checkListener(i, l, anyPort), unknown)
	}
	return all
}

func (s support) routeFindings(route Object, isServed func(claims.Ref) bool) []Finding {
	spec := specOf(route)
	all := s.checkRoute(spec)
	for i, rule := range spec.Rules {
		path := at("spec.rules", i)
		all = slices.Concat(all, s.checkMatches(spec, i), s.rule.check(path, rule), s.checkFilters(path, rule))
		for i, backend := range rule.BackendRefs {
			all = append(all, s.checkBackend(at(path+".backendRefs", i), backend)...)
		}
		for i, f := range rule.Filters {
			all = append(all, s.extension.checkIfSet(at(path+".filters", i)+".extensionRef", f.ExtensionRef)...)
		}
		if spec.grpc() {
			all = append(all, checkHTTP2(path, headerEditsOverHTTP2(rule))...)
		}
	}

	var ofParents []Finding
	attached := false
	for i, ref := range spec.ParentRefs {
		own := s.parent.check(at("spec.parentRefs", i), ref)
		if parent := parentOf(route.GetNamespace(), ref); parent.Name != "" && len(all)+len(own) > 0 && isServed(parent) {
			attached, ofParents = true, append(ofParents, own...)
		}
	}
	if !attached {
		return nil
	}
	return append(ofParents, all...)
}

// headerEditsOverHTTP2 translates the part of a GRPCRoute's rule that checkHTTP2 needs, without reading its Services.
func headerEditsOverHTTP2(spec v1.HTTPRouteRule) *model.Rule {
	rule := &model.Rule{}
	rule.Request, rule.Response = headerEdits(spec.Filters)
	for _, ref := range spec.BackendRefs {
		b := model.Backend{Forwarding: model.Forwarding{HTTP2: true}}
		b.Request, b.Response = headerEdits(ref.Filters)
		rule.Backends = append(rule.Backends, b)
	}
	return rule
}

func (s support) checkListener(index int, l v1.Listener, anyPort bool) []Finding {
	path := at("spec.listeners", index)
	all := s.listener.check(path, listenerToCheck{l, anyPort})
	if l.Protocol == v1.HTTPSProtocolType && l.TLS != nil {
		all = slices.Concat(all, s.tls.check(path+".tls", *l.TLS), s.certificate.checkEach(path+".tls.certificateRefs", l.TLS.CertificateRefs))
	}
	return all
}

// checkRoute finds what keeps the whole route from being accepted.
func (s support) checkRoute(spec routeSpec) []Finding {
	return slices.Concat(s.kind.check("", spec.kind), s.route.check("spec", spec.HTTPRouteSpec), s.hostname.checkEach("spec.hostnames", spec.Hostnames))
}

// checkMatches finds the matches of a rule that NGINX cannot express.
func (s support) checkMatches(spec routeSpec, rule int) (all []Finding) {
	for i, m := range spec.Rules[rule].Matches {
		path := at(at("spec.rules", rule)+".matches", i)
		all = slices.Concat(all, s.match.check(path, m), s.method.checkIfSet(path+".method", spec.method(rule, i)),
			s.header.checkEach(path+".headers", m.Headers), s.query.checkEach(path+".queryParams", m.QueryParams))
	}
	return all
}

// checkBackend finds what makes the requests that go to the backend answer 500.
func (s support) checkBackend(path string, ref v1.HTTPBackendRef) []Finding {
	if findings := s.backend.check(path, ref); len(findings) > 0 {
		return findings
	}
	return s.checkFilterList(path, s.backendFilter, ref.Filters, nil)
}
