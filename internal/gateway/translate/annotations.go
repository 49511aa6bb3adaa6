package translate

import (
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/hostfence/hostfence/internal/tenancy"
)

// inheritAnnotation is "true" on a Gateway's Service that inherits the annotations of the shared one. A Service that exists without it
// does not: a new annotation can make a cloud replace the load balancer and its address, or outrank the one that keeps it internal.
const inheritAnnotation = "hostfence.dev/inherit-annotations"

// notInherited are patterns for the annotations that are true of one Service alone, in lower case.
// They are narrow, since an annotation that names a subnet or a firewall must be inherited.
var notInherited = []string{
	// What installers and controllers note on an object. With a copy, Argo CD would prune the Gateway's Service.
	"hostfence.dev/*", "kubectl.kubernetes.io/*", "kubernetes.io/change-cause", "*config.kubernetes.io/*", "config.k8s.io/*",
	"*helm.sh/*", "*argoproj.io/*", "*.fluxcd.io/*", "*.k14s.io/*", "*.cattle.io/*", "pulumi.com/*",
	"olm.*", "olm.*/*", "*operatorframework.io/*", "operators.coreos.com/*", "service.*.openshift.io/serving-cert-*",
	"cloud.google.com/neg", "*/*-status", "*/ip-allocated-from-pool", "kube-vip.io/viphost", "networking.gke.io/target-pool",
	"service.kubernetes.io/backend-service", "service.kubernetes.io/firewall-rule*", "service.kubernetes.io/healthcheck*", "service.kubernetes.io/*-forwarding-rule*",
	// Names in DNS.
	"external-dns.*/*", "*/*hostname", "*/*dns-label-name", "*/*-rdns",
	// The load balancer's name or ID.
	"*/*balancer-name", "*/*balancer-id", "*/*balancer.id", "*/elb.id", "*/azure-pls-name", "load-balancer.hetzner.cloud/name", "load-balancer.hetzner.cloud/id",
	// A fixed or shared address.
	"*/loadbalancerips", "*/*balancer-ip", "*/*balancer-ipv[46]", "*/*balancer-address", "*/*-addresses", "*/*-ip-address", "*/*eip-allocations",
	"*/azure-pip-name*", "*/*public-ips", "*/reserved-ips", "*/*ipam-ips", "lbipam.cilium.io/ips", "*/*sharing-key", "*/allow-shared-ip",
	"*/*-ip-ids", "*/port-id", "load-balancer.hetzner.cloud/*ipv[46]",
}

// inheritedAnnotations returns those that the Gateway's Service gets from the Service of the shared address.
func (t *translator) inheritedAnnotations(g *gateway) map[string]string {
	all := map[string]string{}
	if g.service != nil && g.service.Annotations[inheritAnnotation] != "true" {
		return all
	}
	if shared := get[*corev1.Service](t.index, "Service", t.Service); shared != nil {
		for name, value := range shared.Annotations {
			if !tenancy.MatchesAny(notInherited, strings.ToLower(name)) {
				all[name] = value
			}
		}
	}
	all[inheritAnnotation] = "true"
	return all
}
