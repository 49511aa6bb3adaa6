package tenancy

import (
	"fmt"
	"net/netip"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/hostfence/hostfence/api/v1beta3"
)

const (
	// isolationName names the NetworkPolicy of network.isolate. config/policy/isolation.yaml guards it.
	isolationName = "hostfence-isolation"
	// openShiftHostNetwork labels the namespace that stands for the nodes' own traffic, such as that of a router on the host's network.
	openShiftHostNetwork = "policy-group.network.openshift.io/host-network"
)

// isolation admits traffic from the tenant's own namespaces, from those outside every tenant, from OpenShift's nodes, and from network.allowFrom.
func isolation(in Inputs, _ *corev1.Namespace) []Object {
	if !ptr.Deref(in.Tenant.Spec.Network.Isolate, false) {
		return nil
	}
	noTenant := func() []metav1.LabelSelectorRequirement {
		return []metav1.LabelSelectorRequirement{{Key: v1beta3.TenantLabel, Operator: metav1.LabelSelectorOpDoesNotExist}}
	}
	from := []networkingv1.NetworkPolicyPeer{
		{NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{v1beta3.TenantLabel: in.Tenant.Name}}},
		{NamespaceSelector: &metav1.LabelSelector{MatchExpressions: noTenant()}},
		// A tenant that puts this label on a namespace of its own gains nothing.
		{NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{openShiftHostNetwork: ""}, MatchExpressions: noTenant()}, PodSelector: &metav1.LabelSelector{}},
	}
	ranges, _ := allowedRanges(in.Tenant)
	for _, r := range ranges {
		from = append(from, networkingv1.NetworkPolicyPeer{IPBlock: &networkingv1.IPBlock{CIDR: r.String()}})
	}
	return []Object{&networkingv1.NetworkPolicy{Spec: networkingv1.NetworkPolicySpec{
		PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress},
		Ingress:     []networkingv1.NetworkPolicyIngressRule{{From: from}},
	}}}
}

// allowedRanges reads network.allowFrom. A malformed entry admits nothing, and the others still hold.
func allowedRanges(t *v1beta3.Tenant) (ranges []netip.Prefix, errs field.ErrorList) {
	for i, entry := range t.Spec.Network.AllowFrom {
		path := field.NewPath("spec", "network", "allowFrom").Index(i)
		switch r, err := netip.ParsePrefix(entry); {
		case err != nil || r.Addr().Is4In6():
			errs = append(errs, field.Invalid(path, entry, "write a CIDR, such as 10.0.0.0/16, 10.0.0.7/32 or fd00::/64"))
		case r != r.Masked():
			errs = append(errs, field.Invalid(path, entry, fmt.Sprintf("write %s for the range, or %s for the one address", r.Masked(), netip.PrefixFrom(r.Addr(), r.Addr().BitLen()))))
		default:
			ranges = append(ranges, r)
		}
	}
	return ranges, errs
}

func updateNetworkPolicy(stored, want *networkingv1.NetworkPolicy) bool {
	stored.Spec = want.Spec
	return true
}
