package rulepolicy

import (
	"fmt"
	"testing"
)

func TestHostPorts(t *testing.T) {
	denial := func(field, value string) string {
		return "spec." + field + `: HostPortDenied: tenant "red" may not use "` + value + `". Allowed: a containerPort behind a Service. The rule is network.denyHostPorts in the Tenant.`
	}
	const port80 = "containers: [{ports: [{hostPort: 80}]}]"
	judgeAll(t, "network: {denyHostPorts: true}", map[string]write{
		"a containerPort passes":             {object: pod("containers: [{ports: [{containerPort: 80}]}]")},
		"without the rule a hostPort passes": {rules: "network: {denyNodePorts: true}", object: pod("hostNetwork: true, " + port80)},
		"hostNetwork is reported alone":      {object: pod("hostNetwork: true, " + port80), want: []string{denial("hostNetwork", "true")}},
		"an update may keep a port":          {stored: pod(port80), object: pod(port80)},
		"an update may not add hostNetwork":  {stored: pod(port80), object: pod("hostNetwork: true, " + port80), want: []string{denial("hostNetwork", "true")}},
		"hostNetwork already has every port": {stored: pod("hostNetwork: true, containers: [{}]"), object: pod("hostNetwork: true, " + port80)},
		"each container's first hostPort is reported": {
			object: pod("containers: [{ports: [{containerPort: 79}, {hostPort: 80}, {hostPort: 81}]}], initContainers: [{ports: [{hostPort: 82}]}]"),
			want:   []string{denial("containers[0].ports[1].hostPort", "80"), denial("initContainers[0].ports[0].hostPort", "82")},
		},
		"an update may not add a port": {
			stored: pod(port80), object: pod("containers: [{ports: [{hostPort: 80}, {hostPort: 81}]}]"), want: []string{denial("containers[0].ports[1].hostPort", "81")},
		},
	})
}

func service(spec string) string { return "Service spec: {" + spec + "}" }

func nodePortDenial(serviceType string) string {
	return `spec.type: NodePortDenied: tenant "red" may not use "` + serviceType +
		`". Allowed: ClusterIP, or LoadBalancer with allocateLoadBalancerNodePorts: false and no nodePort. The rule is network.denyNodePorts in the Tenant.`
}

func TestNodePorts(t *testing.T) {
	const (
		nodePort     = "type: NodePort, ports: [{port: 80}]"
		balancer     = "type: LoadBalancer, ports: [{port: 80}]"
		noAllocation = "type: LoadBalancer, allocateLoadBalancerNodePorts: false, "
	)
	judgeAll(t, "network: {denyNodePorts: true}", map[string]write{
		"a Service without a type passes":       {object: service("ports: [{port: 80}]")},
		"without the rule a NodePort passes":    {rules: "network: {denyExternalIPs: true}", object: service(nodePort)},
		"a NodePort is refused":                 {object: service(nodePort), want: []string{nodePortDenial("NodePort")}},
		"a LoadBalancer allocates by default":   {object: service(balancer), want: []string{nodePortDenial("LoadBalancer")}},
		"a LoadBalancer that takes none passes": {object: service(noAllocation + "healthCheckNodePort: 30001, ports: [{port: 80}]")},
		"a LoadBalancer may not name one":       {object: service(noAllocation + "ports: [{nodePort: 30001}]"), want: []string{nodePortDenial("LoadBalancer")}},
		"an update may keep as many":            {stored: service(balancer), object: service(nodePort)},
		"an update may not take more": {
			stored: service(nodePort), object: service("type: NodePort, ports: [{port: 80}, {port: 81}]"), want: []string{nodePortDenial("NodePort")},
		},
	})
}

func externalIPDenial(index int, address string) string {
	return fmt.Sprintf(`spec.externalIPs[%d]: ExternalIPDenied: tenant "red" may not use %q. Allowed: a Service without externalIPs. `+
		"To permit it, the Tenant needs spec.network.denyExternalIPs: false.", index, address)
}

func TestExternalIPs(t *testing.T) {
	one, two := service("externalIPs: [192.0.2.1]"), service("externalIPs: [192.0.2.1, 192.0.2.2]")
	judgeAll(t, "", map[string]write{
		"false, written out, permits them":    {rules: "network: {denyExternalIPs: false}", object: two},
		"each address is refused":             {object: two, want: []string{externalIPDenial(0, "192.0.2.1"), externalIPDenial(1, "192.0.2.2")}},
		"an update is judged on what it adds": {stored: one, object: two, want: []string{externalIPDenial(1, "192.0.2.2")}},
	})
}

func TestServiceTypes(t *testing.T) {
	balancer, name := service("type: LoadBalancer"), service("type: ExternalName")
	noBalancer := []string{`spec.type: ServiceTypeDenied: tenant "red" may not use "LoadBalancer". Allowed: ClusterIP behind a route. The rule is network.denyLoadBalancers in the Tenant.`}
	noName := []string{`spec.type: ServiceTypeDenied: tenant "red" may not use "ExternalName". Allowed: a Service of another type. The rule is network.denyExternalNames in the Tenant.`}
	judgeAll(t, "network: {denyLoadBalancers: true, denyExternalNames: true}", map[string]write{
		"a LoadBalancer is refused":      {object: balancer, want: noBalancer},
		"an ExternalName is refused":     {object: name, want: noName},
		"a NodePort passes":              {object: service("type: NodePort, ports: [{port: 80}]")},
		"each has its own rule":          {rules: "network: {denyLoadBalancers: true}", object: name},
		"false, written out, permits it": {rules: "network: {denyLoadBalancers: false, denyExternalNames: true}", object: balancer},
		"an update may keep the type":    {stored: balancer, object: balancer},
		"an update may not change to it": {stored: balancer, object: name, want: noName},
	})
}
