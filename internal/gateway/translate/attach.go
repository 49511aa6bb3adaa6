package translate

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/utils/ptr"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/internal/gateway/model"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
)

const (
	invalidListener    = "InvalidListener"
	noMatchingHostname = string(v1.RouteReasonNoMatchingListenerHostname)
)

// attachment is one hostname that a route has on one listener: the intersection of the two objects' hostnames.
type attachment struct {
	via   *listener
	claim claims.Claim
}

func (a attachment) hostPort() hostPort { return hostPort{a.via.port, a.claim.Host.Name} }

// placeRoute attaches the route to each parent that accepts it, and returns this controller's entries of status.parents.
func (t *translator) placeRoute(object Object) []v1.RouteParentStatus {
	var r *route
	var parents []v1.RouteParentStatus
	var refused []v1.ParentReference
	_, spec, _ := routeParts(object)
	for i, ref := range spec.ParentRefs {
		p := t.parents[parentOf(object.GetNamespace(), ref)]
		if p == nil {
			continue
		}
		if r == nil {
			r = t.routeOf(object)
		}
		path := at("spec.parentRefs", i)
		r.unservedOn = nil
		refusals := slices.Concat(r.support.parent.check(path, ref), r.refusals)
		if len(refusals) == 0 {
			refusals = t.attach(r, path, ref, p)
		}
		parents = append(parents, r.status(ref, refusals))
		if len(refusals) > 0 {
			refused = append(refused, ref)
		}
	}
	if len(refused) > 0 {
		t.placeFailClosed(r, refused)
	}
	return parents
}

// attach serves the route on the parent's listeners, or says why it is not served there at all.
func (t *translator) attach(r *route, path string, ref v1.ParentReference, p *parent) []Finding {
	if t.solvesOwnChallenge(r, p) {
		return t.placeOwnChallenge(r, path, p.gateway)
	}
	listeners, refusals := t.selectListeners(r, path, ref, p.listeners)
	if len(refusals) > 0 {
		return refusals
	}
	all, refusals := t.attachments(r, path, ref, listeners)
	var allowed []attachment
	var skipped []Finding
	for _, a := range all {
		findings, skip := t.checkAttachment(r, a)
		switch {
		case skip:
			skipped = findings
		case len(findings) == 0:
			allowed = append(allowed, a)
		case t.isExemptSolver(r, a):
			refusals = append(refusals, findings...)
		default:
			refusals = appendNew(refusals, findings[0])
		}
	}
	if len(refusals) > 0 {
		return refusals
	} else if len(allowed) == 0 {
		return skipped
	}
	if over := t.budget.chargeRoute(r, t.routeEntries[r.GetUID()]); len(over) > 0 {
		return over
	}

	// Routes have no Programmed condition. If the listener is another namespace's, only Accepted can say that NGINX refused the route.
	leftOut := t.LeftOut[r.GetNamespace()] && listeners[0].namespace != r.GetNamespace()
	for _, a := range allowed {
		switch hp := a.hostPort(); {
		case a.via.awaitsSecret():
			r.unservedOn = a.via
		case t.isExemptSolver(r, a):
			t.solvers[hp] = cmp.Or(t.solvers[hp], &site{})
			t.solvers[hp].add(placement{r, a.via})
		default:
			t.siteAt(hp).add(placement{r, a.via})
		}
		if !r.allInvalid && !leftOut {
			a.via.routes[r.GetUID()] = true
		}
	}
	for _, policy := range r.tlsPolicies {
		policy.usedOn(p.gateway)
	}
	if leftOut {
		return []Finding{{Field: path, Reason: invalid, Detail: leftOutMessage}}
	}
	return nil
}

// checkAttachment finds why the route may not have one of its names. That refuses the whole route, unless skip is true:
// a route keeps its other names if one has moved to another tenant, or if an older route is the catch-all.
func (t *translator) checkAttachment(r *route, a attachment) (_ []Finding, skip bool) {
	if hp := a.hostPort(); !t.isExemptSolver(r, a) {
		switch findings := t.checkHost(r.GetNamespace(), a.claim); {
		case len(findings) > 0 && findings[0].handedOver:
			r.handedOver = appendNew(r.handedOver, findings[0])
			return findings, true
		case len(findings) > 0:
			return findings, false
		case !t.routesCanJoin(hp, routeSource{r.GetNamespace(), a.via}) && !t.sites[hp].has(r):
			return []Finding{hostTaken(a.claim.Field, hostClaimed, hp)}, a.claim.CatchAll
		}
	}
	return t.nameTables.add(r.tenant, a.claim.Field, a.claim.Host.Name), false
}

// selectListeners returns the listeners that the parentRef names and that accept the route, or a refusal if there is none.
func (t *translator) selectListeners(r *route, path string, ref v1.ParentReference, listeners []*listener) (_ []*listener, refusals []Finding) {
	narrow := func(keep func(*listener) bool, field string, reason v1.RouteConditionReason, value, problem string) {
		listeners = filter(listeners, keep)
		if len(listeners) == 0 && refusals == nil {
			refusals = oneFinding(field, string(reason), value, problem)
		}
	}
	owner := parentOf(r.GetNamespace(), ref)
	narrow(func(l *listener) bool { return ptr.Deref(ref.SectionName, l.Name) == l.Name },
		path+".sectionName", v1.RouteReasonNoMatchingParent, string(ptr.Deref(ref.SectionName, "")), "the "+owner.Kind+" has no such listener")
	narrow(func(l *listener) bool { return ptr.Deref(ref.Port, l.Port) == l.Port },
		path+".port", v1.RouteReasonNoMatchingParent, fmt.Sprint(ptr.Deref(ref.Port, 0)), "the "+owner.Kind+" has no such listener on this port")
	narrow(func(l *listener) bool { return t.allowsRoutesFrom(l, r.GetNamespace()) },
		path+".namespace", v1.RouteReasonNotAllowedByListeners, owner.Namespace, "no listener there takes routes from this namespace; ask its owners to set allowedRoutes")
	narrow(func(l *listener) bool { return !l.takesRoutes() || slices.Contains(l.kinds, v1.Kind(r.spec.kind)) },
		"kind", v1.RouteReasonNotAllowedByListeners, r.spec.kind, "no listener there takes this kind; see allowedRoutes.kinds")
	return listeners, refusals
}

func (t *translator) allowsRoutesFrom(l *listener, namespace string) bool {
	return t.scope(l.namespace).AllowsRoutes(l.namespace, l.Listener, namespace, t.Namespaces[namespace].Labels)
}

// attachments returns either the route's hosts on the accepted listeners, or a refusal.
func (t *translator) attachments(r *route, path string, ref v1.ParentReference, listeners []*listener) ([]attachment, []Finding) {
	var all, shadowed []attachment
	anyInvalid := false
	for _, l := range listeners {
		hosts := r.hostsOn(path, l)
		if !l.takesRoutes() {
			anyInvalid = anyInvalid || len(hosts) > 0 || len(listeners) == 1
			continue
		}
		for _, a := range hosts {
			if t.hasMoreSpecificListener(a, r.GetNamespace()) {
				shadowed = append(shadowed, a)
			} else {
				all = append(all, a)
			}
		}
	}
	switch {
	case len(all) > 0:
		return all, nil
	case len(shadowed) > 0:
		return nil, oneFinding(shadowed[0].claim.Field, noMatchingHostname, string(shadowed[0].claim.Host.Name),
			"a more specific listener of the Gateway gets the requests for this name; attach the route to that one")
	case anyInvalid || !slices.ContainsFunc(listeners, (*listener).takesRoutes):
		return nil, oneFinding(path+".name", invalidListener, string(ref.Name), "the listener for this route is not accepted; see the "+listeners[0].kind+"'s status")
	}
	return nil, oneFinding("spec.hostnames", noMatchingHostname, formatValue(r.spec.Hostnames), "no listener of the "+listeners[0].kind+" has a matching hostname")
}

// hasMoreSpecificListener reports whether a more specific listener of the same Gateway gets the host's requests. Another tenant's
// listener does not count, or a ListenerSet for *.example.com would cut off everybody's names under that domain.
func (t *translator) hasMoreSpecificListener(a attachment, namespace string) bool {
	for host := range model.HostAndWildcards(a.claim.Host.Name) {
		if host == a.via.host {
			break
		}
		if l := a.via.gateway.accepted[hostPort{a.via.port, host}]; l != nil && (t.outside(l.namespace) || t.namespacesCanShare(l.namespace, namespace, a.claim.Host.Name)) {
			return true
		}
	}
	return false
}

// hostsOn intersects the route's hostnames with the listener's.
func (r *route) hostsOn(path string, l *listener) (all []attachment) {
	covered := l.host.Reaching(hostname.AnyDepth)
	if len(r.spec.Hostnames) == 0 {
		c := claims.Claim{Field: path, Source: claims.FromParent, Host: covered}
		if l.host == "" {
			c.CatchAll, c.Problem = true, "Neither the route nor its listener has a hostname: set spec.hostnames"
		}
		return []attachment{{l, c}}
	}
	for i, raw := range r.spec.Hostnames {
		switch own := nameOf(raw).Reaching(hostname.AnyDepth); {
		case l.host == "" || covered.Covers(own.Name):
			all = append(all, attachment{l, claims.Claim{Field: at("spec.hostnames", i), Host: own}})
		case own.Covers(l.host):
			all = append(all, attachment{l, claims.Claim{Field: at("spec.hostnames", i), Host: covered}})
		}
	}
	return all
}
