package translate

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	v1 "sigs.k8s.io/gateway-api/apis/v1"
)

// GatewayLabel marks the Service of a Gateway that has an address of its own. Its value is the Gateway's UID.
const GatewayLabel = "hostfence.dev/gateway"

// For a Gateway with an address of its own, NGINX listens on ports of this range, which lies below the ephemeral ones.
const (
	firstTargetPort = 20000
	targetPortCount = 10000
	// maxAddresses is Gateway API's limit on status.addresses.
	maxAddresses = 16
)

// GatewayService is the Service that a Gateway with an address of its own needs. Once it is
// stored, every replica reads from it which of NGINX's ports are that Gateway's.
type GatewayService struct {
	types.NamespacedName
	Labels, Annotations map[string]string
	// IP is the address that the Gateway asks for, or empty.
	IP string
	// Targets maps each listener's port to the Service's targetPort, on which NGINX listens.
	Targets map[int32]int32
}

// serviceOf names the Gateway's own Service. The name depends on the UID, so that a new Gateway never inherits an old one's address.
func (t *translator) serviceOf(g *gateway) types.NamespacedName {
	name := fmt.Sprintf("gateway-%.40s-%.5x", strings.ReplaceAll(g.Name, ".", "-"), sha256.Sum256([]byte(g.UID)))
	return types.NamespacedName{Namespace: t.Service.Namespace, Name: name}
}

// storedServices returns the existing Services of Gateways with an address of their own.
func (t *translator) storedServices() (all []*corev1.Service) {
	for _, o := range t.Namespaces[t.Service.Namespace].Objects {
		if s, ok := o.(*corev1.Service); ok && s.Labels[GatewayLabel] != "" {
			all = append(all, get[*corev1.Service](t.index, "Service", keyOf(s)))
		}
	}
	return all
}

// targetPort returns the port on which NGINX listens for a listener's port, or 0 if the Gateway's Service has none yet.
func (g *gateway) targetPort(number int32) int32 {
	for _, p := range ptr.Deref(g.service, corev1.Service{}).Spec.Ports {
		if target := p.TargetPort.IntVal; p.Port == number && target >= firstTargetPort && target < firstTargetPort+targetPortCount {
			return target
		}
	}
	return 0
}

// awaitsPort reports whether the listener's Gateway needs a Service of its own that does not have the port yet.
func (l *listener) awaitsPort() bool {
	return l.gateway.ownAddress && l.gateway.targetPort(l.Port) == 0
}

// wantedServices returns the Services that Gateways need. An invalid Gateway keeps its Service, so that a mistake does not cost the address.
func (t *translator) wantedServices() (all []GatewayService) {
	taken := map[int32]bool{}
	for _, s := range t.storedServices() {
		for _, p := range s.Spec.Ports {
			taken[p.TargetPort.IntVal] = true
		}
	}
	for _, g := range t.classGateways {
		if !g.ownAddress || (g.service == nil && len(g.refusals) > 0) {
			continue
		}
		s := g.wantedService(t.serviceOf(g), t.inheritedAnnotations(g))
		for _, number := range g.portNumbers() {
			// Start at a hash, not at the lowest free port: kube-proxy may still send a deleted Gateway's traffic to the port that it had.
			next := int32(crc32.ChecksumIEEE(fmt.Append(nil, g.UID, number)) % targetPortCount)
			for s.Targets[number] = g.targetPort(number); s.Targets[number] == 0 && len(taken) < targetPortCount; next = (next + 1) % targetPortCount {
				if !taken[firstTargetPort+next] {
					s.Targets[number], taken[firstTargetPort+next] = firstTargetPort+next, true
				}
			}
		}
		if len(s.Targets) > 0 {
			all = append(all, s)
		}
	}
	return all
}

// wantedService adds the Gateway's own annotations to the inherited ones. An empty value removes an inherited one.
func (g *gateway) wantedService(key types.NamespacedName, inherited map[string]string) GatewayService {
	s := GatewayService{NamespacedName: key, Labels: map[string]string{}, Annotations: inherited, Targets: map[int32]int32{}}
	infrastructure := ptr.Deref(g.Spec.Infrastructure, v1.GatewayInfrastructure{})
	for name, value := range infrastructure.Labels {
		s.Labels[string(name)] = string(value)
	}
	for name, value := range infrastructure.Annotations {
		if _, has := inherited[string(name)]; has && value == "" {
			delete(s.Annotations, string(name))
		} else {
			s.Annotations[string(name)] = string(value)
		}
	}
	s.Labels[GatewayLabel], s.Annotations[GatewayLabel] = string(g.UID), keyOf(g).String()
	for _, a := range g.Spec.Addresses {
		if _, err := netip.ParseAddr(a.Value); err == nil {
			s.IP = cmp.Or(s.IP, a.Value)
		}
	}
	return s
}

// portNumbers returns the ports of the Gateway's HTTP and HTTPS listeners, valid or not, and of its ListenerSets' accepted ones.
func (g *gateway) portNumbers() (all []int32) {
	for _, l := range g.listeners {
		if len(l.findingsWith(unsupportedProtocol, portUnavailable)) == 0 {
			all = append(all, l.Port)
		}
	}
	for e := range g.accepted {
		all = append(all, e.number)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// AddressesOf returns a load balancer's addresses, or the cluster IPs of a Service of another type.
func AddressesOf(service *corev1.Service) (all []string) {
	for _, ingress := range service.Status.LoadBalancer.Ingress {
		all = append(all, cmp.Or(ingress.IP, ingress.Hostname))
	}
	if service.Spec.Type != corev1.ServiceTypeLoadBalancer && service.Spec.ClusterIP != corev1.ClusterIPNone {
		return service.Spec.ClusterIPs
	}
	return all
}

// StatusAddresses gives each value its type: IP address or hostname.
func StatusAddresses(values []string) (all []v1.GatewayStatusAddress) {
	for _, value := range values[:min(len(values), maxAddresses)] {
		kind := v1.HostnameAddressType
		if _, err := netip.ParseAddr(value); err == nil {
			kind = v1.IPAddressType
		}
		all = append(all, v1.GatewayStatusAddress{Type: &kind, Value: value})
	}
	return all
}

// addressesOf returns the Gateway's addresses, and a finding if it is still waiting for one of its own.
func (t *translator) addressesOf(g *gateway) ([]v1.GatewayStatusAddress, []Finding) {
	if !g.ownAddress {
		return t.Addresses, nil
	}
	var assigned []string
	if g.service != nil {
		assigned = AddressesOf(g.service)
	}
	for i, a := range g.Spec.Addresses {
		if a.Value != "" && g.service != nil && !slices.Contains(assigned, a.Value) {
			return StatusAddresses(assigned), oneFinding(at("spec.addresses", i), string(v1.GatewayReasonAddressNotUsable), a.Value,
				fmt.Sprintf("the load balancer has not given this address to the Service %s, which asks for the first one only", t.serviceOf(g)))
		}
	}
	if len(assigned) == 0 {
		problem := fmt.Sprintf("the Service %s has no address yet", t.serviceOf(g))
		if get[*corev1.Service](t.index, "Service", t.Service) == nil {
			problem = fmt.Sprintf("the Service %s, after which this Gateway's is made, does not exist; see --publish-service", t.Service)
		}
		return nil, oneFinding("status.addresses", string(v1.GatewayReasonAddressNotAssigned), "", problem)
	}
	return StatusAddresses(assigned), nil
}
