package capsule

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

func (c *converter) convertServices() {
	options := c.from.Spec.ServiceOptions
	c.lost(options.AdditionalMetadata, Changed, "spec.serviceOptions.additionalMetadata", notAdded)
	c.lost(options.ForbiddenLabels, Looser, "spec.serviceOptions.forbiddenLabels", notJudged)
	c.lost(options.ForbiddenAnnotations, Looser, "spec.serviceOptions.forbiddenAnnotations", notJudged)
	c.lost(options.ExternalIPs.Allowed, Stricter, "spec.serviceOptions.externalIPs", "every external IP is refused. network.denyExternalIPs: false would permit any, not only these.")

	deny := func(kind corev1.ServiceType, allowed *bool, limit string, isLimited func(rule) present) *bool {
		denied := allowed != nil && !*allowed || c.rulesDeny(kind)
		for i, r := range c.from.Spec.Rules {
			if !r.audits() && bool(isLimited(r)) {
				denied = true
				c.note(Stricter, indexed("spec.rules", i)+".enforce.services."+limit, "a type of Service is allowed wholly or not at all, so %s is refused. Permit it under network if you enforce this limit yourself.", kind)
			}
		}
		if !denied {
			return nil
		}
		return &denied
	}
	allowed, to := options.AllowedServices, &c.to.Network
	to.DenyNodePorts = deny(corev1.ServiceTypeNodePort, allowed.NodePort, "nodePorts", func(r rule) present { return r.Enforce.Services.NodePorts })
	to.DenyLoadBalancers = deny(corev1.ServiceTypeLoadBalancer, allowed.LoadBalancer, "loadBalancers", func(r rule) present { return r.Enforce.Services.LoadBalancers })
	to.DenyExternalNames = deny(corev1.ServiceTypeExternalName, allowed.ExternalName, "externalNames", func(r rule) present { return r.Enforce.Services.ExternalNames })
	if to.DenyNodePorts != nil && to.DenyLoadBalancers == nil {
		field := "spec.rules"
		if allowed.NodePort != nil && !*allowed.NodePort {
			field = "spec.serviceOptions.allowedServices.nodePort"
		}
		c.note(Stricter, field, "denyNodePorts also refuses a LoadBalancer with node ports. Set allocateLoadBalancerNodePorts: false on those.")
	}
	c.lost(present(c.rulesDeny(corev1.ServiceTypeClusterIP)), Looser, "spec.rules", "Services of type ClusterIP are always allowed. "+usePolicy)
}

// rulesDeny reports whether the rules refuse the type to anybody. The last rule that names it wins, and once a rule allows some types, the others are refused.
func (c *converter) rulesDeny(kind corev1.ServiceType) bool {
	denied := slices.ContainsFunc(c.from.Spec.Rules, func(r rule) bool { return r.allows() && len(r.Enforce.Services.Types) > 0 })
	for _, r := range c.from.Spec.Rules {
		if !r.audits() && slices.Contains(r.Enforce.Services.Types, kind) && (!r.allows() || !r.isPartial()) {
			denied = !r.allows()
		}
	}
	return denied
}

func (c *converter) convertNetworkPolicies() {
	const keep = "They go with Capsule's Tenant, and no new namespace gets them. Deploy them yourself, selecting namespaces by the label stakater.com/tenant."
	policies := c.from.Spec.NetworkPolicies.Items
	if slices.ContainsFunc(policies, func(p networkPolicy) bool {
		return len(p.PolicyTypes) == 0 || slices.Contains(p.PolicyTypes, "Ingress")
	}) {
		c.to.Network.Isolate = new(true)
		c.note(Looser, "spec.networkPolicies", "network.isolate takes their place. It admits all of the tenant's namespaces and all outside every tenant, whatever other policies say, "+
			"and limits no egress. "+keep+" Then remove isolate if they admit less.")
	} else if len(policies) > 0 {
		c.note(Looser, "spec.networkPolicies", "hostfence limits no egress. "+keep)
	}
}
