package rulepolicy

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/tenancy/rules"
)

// A write is one case of a rule. Its objects are a kind and the fields in YAML, as in "Service spec: {type: NodePort}".
type write struct {
	// rules is a part of the spec of the Tenant red. It replaces the table's.
	rules string
	// stored is empty if the object is created.
	stored, object string
	// want has the violations, with "(defaultable)" after each that is.
	want []string
}

func judgeAll(t *testing.T, tenantSpec string, writes map[string]write) {
	for name, w := range writes {
		t.Run(name, func(t *testing.T) {
			if w.rules == "" {
				w.rules = tenantSpec
			}
			NewWithT(t).Expect(judge(t, namespaceWith(t, w.rules), w)).To(Equal(w.want))
		})
	}
}

func judge(t *testing.T, namespace *corev1.Namespace, w write) (all []string) {
	kind, object := parse(t, w.object)
	var stored runtime.Object
	if w.stored != "" {
		_, stored = parse(t, w.stored)
	}
	for _, v := range kind.Judge(t.Context(), namespace, object, stored) {
		if v.Defaultable {
			v.Detail += " (defaultable)"
		}
		all = append(all, v.String())
	}
	return all
}

func namespaceWith(t *testing.T, tenantSpec string) *corev1.Namespace {
	tenant := &v1beta3.Tenant{}
	NewWithT(t).Expect(yaml.UnmarshalStrict([]byte("{metadata: {name: red}, spec: {"+tenantSpec+"}}"), tenant)).To(Succeed())
	return rules.For(tenant).Namespace("red-dev")
}

func parse(t *testing.T, text string) (Kind, runtime.Object) {
	name, fields, _ := strings.Cut(text, " ")
	for _, kind := range Kinds() {
		if kind.Kind == name {
			object := kind.New()
			NewWithT(t).Expect(yaml.UnmarshalStrict([]byte("{"+fields+"}"), object)).To(Succeed())
			return kind, object
		}
	}
	t.Fatalf("the policy does not judge a %s", name)
	return Kind{}, nil
}

func pod(spec string) string        { return "Pod spec: {" + spec + "}" }
func deployment(spec string) string { return "Deployment spec: {template: {spec: {" + spec + "}}}" }

func TestEveryWorkloadIsJudgedAsItsPod(t *testing.T) {
	const (
		template = " spec: {template: {spec: {hostNetwork: true}}}"
		denial   = `.hostNetwork: HostPortDenied: tenant "red" may not use "true". Allowed: a containerPort behind a Service. The rule is network.denyHostPorts in the Tenant.`
	)
	writes := map[string]write{
		"Pod":     {object: pod("hostNetwork: true"), want: []string{"spec" + denial}},
		"CronJob": {object: "CronJob spec: {jobTemplate: {" + template + "}}", want: []string{"spec.jobTemplate.spec.template.spec" + denial}},
	}
	for _, kind := range []string{"ReplicationController", "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job"} {
		writes[kind] = write{object: kind + template, want: []string{"spec.template.spec" + denial}}
	}
	for kind, w := range maps.Clone(writes) {
		writes["an unchanged "+kind] = write{stored: w.object, object: w.object}
	}
	judgeAll(t, "network: {denyHostPorts: true}", writes)
}

// The command line passes patches, which lack what the API server requires.
func TestAnEmptyObjectIsEvaluated(t *testing.T) {
	namespace := namespaceWith(t, `imageRegistries: {allowed: [ghcr.io]}, storageClasses: {allowed: [""]}, ingressClasses: {allowed: [""]}, `+
		`gatewayClasses: {allowed: [""]}, podPriorityClasses: {allowed: [""]}, serviceAccounts: {denied: [admin]}, `+
		"network: {denyNodePorts: true, denyHostPorts: true, denyExternalIPs: true}")
	for _, kind := range Kinds() {
		if kind.IsStored() { // A Binding is refused whatever it holds.
			NewWithT(t).Expect(kind.Judge(t.Context(), namespace, kind.New(), nil)).To(BeEmpty(), kind.Kind)
		}
	}
}

func TestABindingIsJudged(t *testing.T) {
	const binding = "Binding target: {name: node-1}"
	denial := []string{"target: NodeNotAllowed: only the cluster's schedulers may bind a tenant's Pod to a node. " +
		"To permit it, the Tenant needs spec.podSecurity.level: privileged, and no spec.nodePools."}
	judgeAll(t, "", map[string]write{
		"it is refused by default":       {object: binding, want: denial},
		"the level privileged admits it": {rules: "podSecurity: {level: privileged}", object: binding},
	})
}

func TestLongTextIsShortened(t *testing.T) {
	class := strings.Repeat("c", 250)
	judgeAll(t, fmt.Sprintf("storageClasses: {allowed: [a%s, b%[1]s]}", class), map[string]write{"a value to 200 characters, and a list to 500": {
		object: "PersistentVolumeClaim spec: {storageClassName: " + class + "}",
		want: []string{fmt.Sprintf(`spec.storageClassName: StorageClassNotAllowed: tenant "red" may not use "%s...". Allowed: "a%s", "b%s.... The rule is storageClasses in the Tenant.`,
			class[:200], class, class[:243])},
	}})
}

func TestAnObjectThatCostsTooMuchIsRefused(t *testing.T) {
	// Finding each address's index costs 1,100 × 1,100, and the API server's limit is a million.
	object := service("externalIPs: [" + strings.Repeat("192.0.2.100, ", 1100) + "]")
	NewWithT(t).Expect(judge(t, namespaceWith(t, "network: {denyExternalIPs: true}"), write{object: object})).To(ConsistOf(And(
		HavePrefix("spec: RulesNotEvaluated: the rules of its Tenant cannot be evaluated for it ("), HaveSuffix("cost limit exceeded). Make it smaller."))))
}

// During an upgrade, the new policy judges namespaces that the new manager has not written yet.
func TestANamespaceAsVersion020WroteIt(t *testing.T) {
	g, namespace := NewWithT(t), &corev1.Namespace{}
	g.Expect(yaml.UnmarshalStrict([]byte(`
metadata:
  name: red-dev
  labels: {stakater.com/tenant: red, rules.hostfence.dev/mode: Enforce}
  annotations:
    rules.hostfence.dev/imageRegistries: '"ghcr.io/red", ""'
    rules.hostfence.dev/storageClasses: '"standard"'
    rules.hostfence.dev/ingressClasses: '"public"'
    rules.hostfence.dev/gatewayClasses: ''
    rules.hostfence.dev/podPriorityClasses: '"", "normal"'
    rules.hostfence.dev/serviceAccounts: ''
    rules.hostfence.dev/denyNodePorts: 'true'
    rules.hostfence.dev/denyHostPorts: 'true'
    rules.hostfence.dev/denyExternalIPs: 'true'
`), namespace)).To(Succeed())

	for object, want := range map[string][]string{
		pod("containers: [{image: nginx}, {image: ghcr.io/red/web}, {image: quay.io/web}], priorityClassName: high, serviceAccountName: web, hostNetwork: true"): {
			`spec.containers[2].image: RegistryNotAllowed: tenant "red" may not use "quay.io/web". Allowed: "ghcr.io/red", "". The rule is imageRegistries in the Tenant.`,
			`spec.priorityClassName: PriorityClassNotAllowed: tenant "red" may not use "high". Allowed: "", "normal". The rule is podPriorityClasses in the Tenant.`,
			`spec.serviceAccountName: ServiceAccountDenied: tenant "red" may not use "web". Allowed: nothing. The rule is serviceAccounts in the Tenant.`,
			`spec.hostNetwork: HostPortDenied: tenant "red" may not use "true". Allowed: a containerPort behind a Service. The rule is network.denyHostPorts in the Tenant.`,
		},
		pod("tolerations: [{key: hostfence.dev/pool, value: pay}]"): append(poolDenial("spec.tolerations[0].value", "pay", "only the common nodes"),
			`spec.serviceAccountName: ServiceAccountDenied: tenant "red" may not use "default". Allowed: nothing. The rule is serviceAccounts in the Tenant.`),
		"Service spec: {type: NodePort, ports: [{port: 80}], externalIPs: [192.0.2.1]}": {nodePortDenial("NodePort"), externalIPDenial(0, "192.0.2.1")},

		"PersistentVolumeClaim spec: {storageClassName: standard}": nil,
		"PersistentVolumeClaim spec: {storageClassName: fast}":     {`spec.storageClassName: StorageClassNotAllowed: tenant "red" may not use "fast". Allowed: "standard". The rule is storageClasses in the Tenant.`},
		"Ingress spec: {ingressClassName: inner}":                  {`spec.ingressClassName: IngressClassNotAllowed: tenant "red" may not use "inner". Allowed: "public". The rule is ingressClasses in the Tenant.`},
		"Gateway spec: {gatewayClassName: istio}":                  {`spec.gatewayClassName: GatewayClassNotAllowed: tenant "red" may not use "istio". Allowed: nothing. The rule is gatewayClasses in the Tenant.`},
	} {
		g.Expect(judge(t, namespace, write{object: object})).To(Equal(want))
	}
}
