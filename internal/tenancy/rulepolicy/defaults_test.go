package rulepolicy

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/tenancy/defaults"
	"github.com/hostfence/hostfence/internal/tenancy/rules"
)

func TestADenialSaysWhereItsRuleIsSet(t *testing.T) {
	g := NewWithT(t)
	namespace := rules.For(defaults.New(&v1beta3.TenantSpec{
		ImageRegistries: &v1beta3.AllowList{Allowed: []string{"ghcr.io/{{ TENANT.NAME }}"}},
		PodSecurity:     v1beta3.PodSecurity{Level: v1beta3.PodSecurityRestricted},
		Network:         v1beta3.Network{DenyHostPorts: new(true)},
		AccessControl:   v1beta3.AccessControl{OwnersMayBind: new(false)},
	}).Apply(&v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: "red"}, Spec: v1beta3.TenantSpec{Network: v1beta3.Network{DenyHostPorts: new(true)}}})).Namespace("red-dev")

	g.Expect(judge(t, namespace, write{object: pod("containers: [{image: nginx}], nodeName: a, hostNetwork: true")})).To(Equal([]string{
		`spec.containers[0].image: RegistryNotAllowed: tenant "red" may not use "nginx". Allowed: "ghcr.io/red". The rule is imageRegistries in the HostfenceConfig's tenants.defaults.`,
		`spec.nodeName: NodeNotAllowed: tenant "red" may not use "a". Allowed: a nodeSelector or an affinity. The rule is podSecurity.level in the HostfenceConfig's tenants.defaults. ` +
			`To permit it, the Tenant needs spec.podSecurity.level: privileged.`,
		`spec.hostNetwork: HostPortDenied: tenant "red" may not use "true". Allowed: a containerPort behind a Service. The rule is network.denyHostPorts in the Tenant.`,
	}))
	g.Expect(judge(t, namespace, write{object: "RoleBinding subjects: [{kind: User, name: ann}]"})).To(ConsistOf(
		HaveSuffix("ownersMayBind: true. It is false in the HostfenceConfig's tenants.defaults.")))
}
