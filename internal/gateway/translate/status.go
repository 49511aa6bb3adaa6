package translate

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	v1 "sigs.k8s.io/gateway-api/apis/v1"
)

// Condition types that several kinds share. Each is also its own reason when True.
const (
	accepted     = string(v1.GatewayConditionAccepted)
	programmed   = string(v1.GatewayConditionProgrammed)
	resolvedRefs = string(v1.ListenerConditionResolvedRefs)
)

const invalid = string(v1.GatewayReasonInvalid)

// conditions collects the conditions of one object. They have no lastTransitionTime: the status writer adds it.
type conditions struct {
	generation int64
	list       []metav1.Condition
}

func (c *conditions) add(kind string, holds bool, reason, message string) {
	status := metav1.ConditionFalse
	if holds {
		status = metav1.ConditionTrue
	}
	c.list = append(c.list, metav1.Condition{Type: kind, Status: status, Reason: reason, Message: message, ObservedGeneration: c.generation})
}

// addFromFindings adds a condition that is True with trueMessage, or False if there are findings.
func (c *conditions) addFromFindings(kind string, findings []Finding, trueMessage string) {
	if len(findings) == 0 {
		c.add(kind, true, kind, trueMessage)
	} else {
		c.add(kind, false, findings[0].Reason, describe(findings))
	}
}

func (t *translator) classStatus() *v1.GatewayClassStatus {
	if t.Class == nil {
		return nil
	}
	c := conditions{generation: t.Class.Generation}
	c.addFromFindings(accepted, table[v1.GatewayClassSpec]{
		{"parametersRef", invalidParameters, func(s v1.GatewayClassSpec) fault { return absent(s.ParametersRef) }},
	}.check("spec", t.Class.Spec), "hostfence serves the Gateways of this class.")
	return &v1.GatewayClassStatus{Conditions: c.list, SupportedFeatures: slices.Clone(t.profile.features)}
}

// OtherClassStatus is the status of a GatewayClass other than the served one. It is nil unless the class names this controller.
func OtherClassStatus(class *v1.GatewayClass, served string) *v1.GatewayClassStatus {
	if class.Spec.ControllerName != ControllerName {
		return nil
	}
	c := conditions{generation: class.Generation}
	c.addFromFindings(accepted, oneFinding("metadata.name", string(v1.GatewayClassReasonUnsupported), class.Name,
		fmt.Sprintf("hostfence serves only the class %q; use that one, or set gateway.className in the HostfenceConfig", served)), "")
	return &v1.GatewayClassStatus{Conditions: c.list}
}

// addAccepted adds the Accepted condition of a Gateway or a ListenerSet, and reports whether it has an accepted listener. A
// finding with one of objectReasons is about the whole object, and is reported under its own reason.
func (c *conditions) addAccepted(p parent, objectReasons ...string) bool {
	var refused []Finding
	for _, l := range p.listeners {
		if !l.valid() {
			refused = appendNew(refused, l.findings[0])
		}
	}
	valid := len(filter(p.listeners, (*listener).takesRoutes))
	switch {
	case len(refused) == 0:
		c.add(accepted, true, accepted, "Every listener is accepted.")
	case slices.Contains(objectReasons, refused[0].Reason):
		c.add(accepted, false, refused[0].Reason, describe(refused))
	default:
		c.add(accepted, valid > 0, string(v1.GatewayReasonListenersNotValid),
			fmt.Sprintf("%d of %d listeners are accepted. %s", valid, len(p.listeners), describe(refused)))
	}
	return valid > 0
}

func (t *translator) gatewayStatus(g *gateway) (status v1.GatewayStatus) {
	c := conditions{generation: g.Generation}
	valid := c.addAccepted(g.parent, unsupportedAddress, noValidClass, invalidParameters)
	addresses, waiting := t.addressesOf(g)
	if valid && len(waiting) > 0 {
		c.addFromFindings(programmed, waiting, "")
	} else {
		t.addProgrammed(&c, g.listeners, invalid)
	}
	for _, l := range g.listeners {
		status.Listeners = append(status.Listeners, t.listenerStatus(g.Generation, l))
	}
	if g.Spec.AllowedListeners != nil {
		attached := filter(g.sets, func(set *listenerSet) bool { return slices.ContainsFunc(set.listeners, (*listener).takesRoutes) })
		status.AttachedListenerSets = new(int32(len(attached)))
	}
	status.Addresses, status.Conditions = addresses, c.list
	return status
}

func (t *translator) listenerSetStatus(set *listenerSet) (status v1.ListenerSetStatus) {
	c := conditions{generation: set.Generation}
	if len(set.refusals) > 0 {
		c.addFromFindings(accepted, set.refusals, "")
	} else {
		c.addAccepted(set.parent)
		for _, l := range set.listeners {
			status.Listeners = append(status.Listeners, v1.ListenerEntryStatus(t.listenerStatus(set.Generation, l)))
		}
	}
	t.addProgrammed(&c, set.listeners, c.list[0].Reason)
	status.Conditions = c.list
	return status
}

func (t *translator) listenerStatus(generation int64, l *listener) v1.ListenerStatus {
	c, reason := conditions{generation: generation}, invalid
	c.addFromFindings(accepted, l.refusals(), "The listener is valid.")
	if conflicts := l.findingsWith(hostnameConflict, protocolConflict); len(conflicts) > 0 {
		c.add(string(v1.ListenerConditionConflicted), true, conflicts[0].Reason, describe(conflicts))
		if l.kind == "ListenerSet" {
			reason = conflicts[0].Reason
		}
	} else {
		c.add(string(v1.ListenerConditionConflicted), false, string(v1.ListenerReasonNoConflicts), "No other listener is in the way.")
	}
	t.addProgrammed(&c, []*listener{l}, reason)
	c.addFromFindings(resolvedRefs, append(l.unresolved(), l.unknownKinds...), "Every reference is resolved.")

	status := v1.ListenerStatus{Name: l.Name, AttachedRoutes: int32(len(l.routes)), Conditions: c.list, SupportedKinds: []v1.RouteGroupKind{}}
	for _, kind := range l.kinds {
		status.SupportedKinds = append(status.SupportedKinds, v1.RouteGroupKind{Group: new(v1.Group(v1.GroupName)), Kind: kind})
	}
	return status
}

const leftOutMessage = "NGINX refused this namespace's configuration, so none of it is served. Your platform team has the error in the gateway's log."

// addProgrammed adds the Programmed condition for the listeners of one object. reason is used if none of them is accepted.
func (t *translator) addProgrammed(c *conditions, listeners []*listener, reason string) {
	switch i := slices.IndexFunc(listeners, (*listener).valid); {
	case i < 0 && slices.ContainsFunc(listeners, (*listener).awaitsSecret):
		c.add(programmed, false, reason, "Nothing is served without a certificate.")
	case i < 0:
		c.add(programmed, false, reason, "Nothing is served, because nothing is accepted.")
	case t.leftOut(listeners[i]):
		c.add(programmed, false, invalid, leftOutMessage)
	case slices.ContainsFunc(listeners, func(l *listener) bool { return l.valid() && l.awaitsPort() }):
		c.add(programmed, false, string(v1.GatewayReasonPending), "The Gateway's Service does not have the port yet.")
	default:
		c.add(programmed, true, programmed, "NGINX has loaded the configuration.")
	}
}

func (r *route) status(parent v1.ParentReference, refusals []Finding) v1.RouteParentStatus {
	if len(refusals) == 0 && r.allInvalid {
		refusals = r.invalid
	}
	c := conditions{generation: r.GetGeneration()}
	c.addFromFindings(accepted, refusals, r.acceptedMessage())
	if len(refusals) == 0 && len(r.invalid) > 0 {
		c.add(string(v1.RouteConditionPartiallyInvalid), true, unsupportedValue, "Dropped Rule: "+describe(slices.Concat(r.invalid, r.handedOver)))
	} else if len(refusals) == 0 && len(r.handedOver) > 0 {
		c.add(string(v1.RouteConditionPartiallyInvalid), true, hostClaimed, "Dropped Rule: "+describe(r.handedOver))
	}
	c.addFromFindings(resolvedRefs, r.unresolved, "Every reference is resolved.")
	return v1.RouteParentStatus{ParentRef: parent, ControllerName: ControllerName, Conditions: c.list}
}
