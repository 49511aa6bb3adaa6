package rules

import (
	"fmt"
	"reflect"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"github.com/hostfence/hostfence/api/v1beta3"
)

func rulesOf(t *testing.T, spec string) *Rules {
	tenant := &v1beta3.Tenant{}
	NewWithT(t).Expect(yaml.UnmarshalStrict([]byte("{"+spec+"}"), &tenant.Spec)).To(Succeed())
	return For(tenant)
}

func messages(errs field.ErrorList) (all []string) {
	for _, e := range errs {
		all = append(all, e.Error())
	}
	return all
}

// The keys and values are stored in clusters, and the policy of the next release must read them.
func TestMetadata(t *testing.T) {
	type entries = map[string]string
	const badName = "write one exact name, in lower-case letters, digits, hyphens and dots"
	enforce := entries{"rules.hostfence.dev/mode": "Enforce"}
	anyClass := entries{"rules.hostfence.dev/mode": "Enforce", "rules.hostfence.dev/anyClass": "true"}
	for name, c := range map[string]struct {
		spec                string
		labels, annotations entries
		errors              []string
	}{
		"an empty list is no rule": {
			spec:   "network: {isolate: true}, imageRegistries: {allowed: []}, storageClasses: {}, serviceAccounts: {denied: []}",
			labels: anyClass, annotations: entries{},
		},
		"a rule on Ingresses' classes alone": {
			spec: "ingressClasses: {allowed: [public]}", labels: enforce, annotations: entries{"rules.hostfence.dev/ingressClasses": `"public"`},
		},
		"a rule on Gateways' classes that allows nothing": {
			spec: "gatewayClasses: {allowed: [Edge]}", labels: enforce, annotations: entries{"rules.hostfence.dev/gatewayClasses": ""},
			errors: []string{`spec.gatewayClasses.allowed[0]: Invalid value: "Edge": ` + badName},
		},
		"each rule is an annotation": {
			spec: `imageRegistries: {allowed: [ghcr.io/red]}, storageClasses: {allowed: [standard, ""]}, ingressClasses: {allowed: [azure/application-gateway]}, ` +
				"gatewayClasses: {allowed: [hostfence]}, podPriorityClasses: {allowed: [normal]}, serviceAccounts: {denied: [admin]}, " +
				"network: {denyNodePorts: true, denyHostPorts: true, denyExternalIPs: true}",
			labels: enforce,
			annotations: entries{
				"rules.hostfence.dev/imageRegistries":    `"ghcr.io/red"`,
				"rules.hostfence.dev/storageClasses":     `"standard", ""`,
				"rules.hostfence.dev/ingressClasses":     `"azure/application-gateway"`,
				"rules.hostfence.dev/gatewayClasses":     `"hostfence"`,
				"rules.hostfence.dev/podPriorityClasses": `"normal"`,
				"rules.hostfence.dev/serviceAccounts":    `"admin"`,
				"rules.hostfence.dev/denyNodePorts":      "true",
				"rules.hostfence.dev/denyHostPorts":      "true",
				"rules.hostfence.dev/denyExternalIPs":    "true",
			},
		},
		"the label holds the mode": {
			spec:   "rulesMode: Warn, network: {denyHostPorts: true}",
			labels: entries{"rules.hostfence.dev/mode": "Warn", "rules.hostfence.dev/anyClass": "true"}, annotations: entries{"rules.hostfence.dev/denyHostPorts": "true"},
		},
		"entries are spelled as they are compared, and given once": {
			spec:   `imageRegistries: {allowed: [index.docker.io/red, docker.io/red, ""]}, serviceAccounts: {denied: ["", default]}`,
			labels: anyClass, annotations: entries{"rules.hostfence.dev/imageRegistries": `"docker.io/red", ""`, "rules.hostfence.dev/serviceAccounts": `"default"`},
		},
		"a malformed entry is left out, and the others hold": {
			spec:   `storageClasses: {allowed: ['a", "b', standard]}`,
			labels: enforce, annotations: entries{"rules.hostfence.dev/storageClasses": `"standard"`},
			errors: []string{`spec.storageClasses.allowed[0]: Invalid value: "a\", \"b": ` + badName},
		},
		"a list of only malformed entries allows nothing": {
			spec:   "imageRegistries: {allowed: [red]}",
			labels: anyClass, annotations: entries{"rules.hostfence.dev/imageRegistries": ""},
			errors: []string{`spec.imageRegistries.allowed[0]: Invalid value: "red": write a registry, or a registry and a path, such as ghcr.io/red: ` +
				"in lower case, and with no scheme, wildcard, tag or final slash"},
		},
		"a pool is a label's value, and the only one is a label": {
			spec:        "nodePools: {allowed: [GPU_1, a/b]}",
			labels:      entries{"rules.hostfence.dev/mode": "Enforce", "rules.hostfence.dev/anyClass": "true", "rules.hostfence.dev/onlyPool": "GPU_1"},
			annotations: entries{"rules.hostfence.dev/nodePools": `"GPU_1"`},
			errors: []string{`spec.nodePools.allowed[1]: Invalid value: "a/b": write the value of the nodes' label hostfence.dev/pool: ` +
				"up to 63 letters, digits, hyphens, underscores and dots"},
		},
		"a malformed account denies none": {
			spec: "serviceAccounts: {denied: [Admin]}", labels: anyClass, annotations: entries{},
			errors: []string{`spec.serviceAccounts.denied[0]: Invalid value: "Admin": ` + badName},
		},
	} {
		t.Run(name, func(t *testing.T) {
			g, r := NewWithT(t), rulesOf(t, c.spec)
			c.annotations["rules.hostfence.dev/denyExternalIPs"], c.annotations["rules.hostfence.dev/denyNodeAccess"] = "true", "true"
			g.Expect(r.Metadata()).To(Equal(v1beta3.Metadata{Labels: c.labels, Annotations: c.annotations}))
			g.Expect(messages(r.Errors)).To(Equal(c.errors))
		})
	}
}

func TestMalformedRegistries(t *testing.T) {
	for _, entry := range []string{"https://ghcr.io", "ghcr.io/", "*.example.com", "red", "ghcr.io/red:1", "GHCR.io", `a.io", "b.io`} {
		_, err := parseEntry("imageRegistries", entry)
		NewWithT(t).Expect(err).To(MatchError(HavePrefix("write a registry")), entry)
	}
}

func TestAListThatIsTooLongAdmitsNothingMore(t *testing.T) {
	var names []string
	for i := range 1025 {
		names = append(names, fmt.Sprintf("name-%07d", i)) // With quotes and separator, 16 bytes.
	}
	g, tenant := NewWithT(t), &v1beta3.Tenant{}
	tenant.Spec.StorageClasses, tenant.Spec.ServiceAccounts = &v1beta3.AllowList{Allowed: names}, &v1beta3.DenyList{Denied: names}
	r := For(tenant)
	const tooLong = ": Invalid value: 1025: a list holds at most 16 KiB, which is its first 1024 entries; shorten it"
	g.Expect(messages(r.Errors)).To(ConsistOf("spec.storageClasses.allowed"+tooLong, "spec.serviceAccounts.denied"+tooLong))
	g.Expect(r.Metadata().Annotations).To(HaveKeyWithValue(prefix+"storageClasses", HaveSuffix(`"name-0001023"`)))
	g.Expect(r.Metadata().Annotations).To(HaveKeyWithValue(prefix+"serviceAccounts", ""))
}

func TestATagMakesAFieldARule(t *testing.T) {
	type nested struct {
		Pools   *v1beta3.AllowList `json:"pools" rule:"nodePools"`
		Level   string             `json:"level" rule:"level"`
		Written *bool              `json:"written" rule:"written"`
		Unset   *bool              `json:"unset" rule:"unset"`
		NoRule  bool               `json:"noRule"`
	}
	spec := struct {
		Nodes *nested `json:"nodes,omitempty"`
	}{&nested{Pools: &v1beta3.AllowList{Allowed: []string{"pay", "g p u"}}, Level: "baseline", Written: new(false), NoRule: true}}

	g, r := NewWithT(t), &Rules{annotations: map[string]string{}}
	r.addTaggedFields(field.NewPath("spec"), reflect.ValueOf(spec))
	g.Expect(r.Metadata().Annotations).To(Equal(map[string]string{prefix + "nodePools": `"pay"`, prefix + "level": "baseline"}))
	g.Expect(r.Errors).To(ConsistOf(HaveField("Field", "spec.nodes.pools.allowed[1]")))
}

func TestTheRequiredRouteService(t *testing.T) {
	g, m := NewWithT(t), rulesOf(t, "routeServices: {required: {namespace: platform, name: login}}").Metadata()
	g.Expect(RequiredService(m.Annotations)).To(Equal(types.NamespacedName{Namespace: "platform", Name: "login"}))
}
