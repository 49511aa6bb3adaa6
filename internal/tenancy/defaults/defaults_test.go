package defaults

import (
	"reflect"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"github.com/hostfence/hostfence/api/v1beta3"
)

func specOf(t *testing.T, text string) *v1beta3.TenantSpec {
	t.Helper()
	spec := &v1beta3.TenantSpec{}
	NewWithT(t).Expect(yaml.UnmarshalStrict([]byte("{"+text+"}"), spec)).To(Succeed())
	return spec
}

func tenantOf(t *testing.T, name, spec string) *v1beta3.Tenant {
	return &v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: *specOf(t, spec)}
}

func TestTheSpecInForce(t *testing.T) {
	for sentence, c := range map[string]struct{ defaults, own, want, paths string }{
		"an unset field is filled in": {"quota: small, desc: a", "desc: b", "quota: small, desc: b", "quota"},
		"a field wins at any depth": {
			"podSecurity: {level: restricted, version: v1.34}", "podSecurity: {level: baseline}", "podSecurity: {level: baseline, version: v1.34}", "podSecurity.version",
		},
		"false wins": {
			"network: {isolate: true, denyHostPorts: true}", "network: {isolate: false}", "network: {isolate: false, denyHostPorts: true}", "network.denyHostPorts",
		},
		"a default can be false":   {"network: {denyExternalIPs: false}", "", "network: {denyExternalIPs: false}", "network.denyExternalIPs"},
		"a list wins whole":        {"storageClasses: {allowed: [a, b]}", "storageClasses: {allowed: [c]}", "storageClasses: {allowed: [c]}", ""},
		"an empty list wins":       {"storageClasses: {allowed: [a]}", "storageClasses: {allowed: []}", "storageClasses: {allowed: []}", ""},
		"an empty object does not": {"storageClasses: {allowed: [a]}", "storageClasses: {}", "storageClasses: {allowed: [a]}", "storageClasses.allowed"},
		"a key of a map wins alone": {
			"namespaces: {metadata: {common: {labels: {a: x, b: x, c: x}}}}", "namespaces: {metadata: {common: {labels: {b: '', d: z}}}}",
			"namespaces: {metadata: {common: {labels: {a: x, b: '', c: x, d: z}}}}", "namespaces.metadata.common.labels[a] namespaces.metadata.common.labels[c]",
		},
		"bindings add up": {
			"accessControl: {bindings: [{groups: [g], role: viewer, namespaces: ['{{ TENANT.NAME }}-dev']}]}", "accessControl: {bindings: [{users: [u], role: owner}]}",
			"accessControl: {bindings: [{users: [u], role: owner}, {groups: [g], role: viewer, namespaces: [a.b-dev]}]}", "accessControl.bindings[1]",
		},
		"an empty list takes no binding away": {
			"accessControl: {bindings: [{groups: [g], role: viewer}]}", "accessControl: {bindings: []}", "accessControl: {bindings: [{groups: [g], role: viewer}]}", "accessControl.bindings[0]",
		},
		"the name is text in a regex": {
			`hostValidationConfig: {allowedRegex: '{{TENANT.NAME}}-\w+'}`, "", `hostValidationConfig: {allowedRegex: 'a\.b-\w+'}`, "hostValidationConfig.allowedRegex",
		},
		"the name is put into keys, and the user's is left for later": {
			"namespaces: {metadata: {sandbox: {labels: {'x/{{ TENANT.NAME }}': '{{ TENANT.USERNAME }}'}}}}", "",
			"namespaces: {metadata: {sandbox: {labels: {x/a.b: '{{ TENANT.USERNAME }}'}}}}", "namespaces.metadata.sandbox.labels[x/a.b]",
		},
		"the Tenant's own text is left alone": {"quota: q", "desc: '{{ TENANT.NAME }}'", "quota: q, desc: '{{ TENANT.NAME }}'", "quota"},
		"a file has the max that the API server would write": {
			"namespaces: {selfService: {max: 3, maxTTL: 1h}}", "namespaces: {selfService: {}}", "namespaces: {selfService: {max: 10, maxTTL: 1h}}", "namespaces.selfService.maxTTL",
		},
	} {
		g, d, written := NewWithT(t), New(specOf(t, c.defaults)), tenantOf(t, "a.b", c.own)
		inForce := d.Apply(written)
		g.Expect(inForce.Spec).To(Equal(*specOf(t, c.want)), sentence)
		g.Expect(strings.ReplaceAll(strings.Join(inForce.Defaulted.Paths, " "), "spec.", "")).To(Equal(c.paths), sentence)
		g.Expect(d.Apply(inForce)).To(Equal(inForce), sentence)
		g.Expect(written).To(Equal(tenantOf(t, "a.b", c.own)), sentence)
		g.Expect(d).To(Equal(New(specOf(t, c.defaults))), sentence)
	}
}

func TestTenantsShareWhatHasNoVariable(t *testing.T) {
	d := New(specOf(t, "accessControl: {viewers: {groups: [all]}}"))
	groupOf := func(name string) *string { return &d.Apply(tenantOf(t, name, "")).Spec.AccessControl.Viewers.Groups[0] }
	NewWithT(t).Expect(groupOf("red")).To(BeIdenticalTo(groupOf("blue")))
}

func TestEveryFieldCanBeWrittenOutAsFalseOrEmpty(t *testing.T) {
	var check func(path string, of reflect.Type)
	check = func(path string, of reflect.Type) {
		if of.Kind() == reflect.Pointer {
			of = of.Elem()
		}
		if !hasFields(of) {
			return
		}
		for f := range of.Fields() {
			if f.Type.Kind() == reflect.Bool || f.Type.Kind() == reflect.Slice && !strings.HasSuffix(f.Tag.Get("json"), ",omitzero") {
				t.Errorf("%s could not win over a default; make a bool a pointer, and give a list omitzero", childPath(path, f))
			}
			check(childPath(path, f), f.Type)
		}
	}
	check("spec", reflect.TypeFor[v1beta3.TenantSpec]())
}

func TestWhoHasAQuotaByDefault(t *testing.T) {
	for _, c := range []struct {
		given, quota, only string
		all                bool
	}{
		{given: "small", quota: "small", all: true},
		{given: "small", quota: "large"},
		{given: "q-{{ TENANT.NAME }}", quota: "q-red", only: "red"},
		{given: "q-{{ TENANT.NAME }}", quota: "x-red"},
		{given: "q-{{ TENANT.NAME }}", quota: "q"},
		{given: "{{ TENANT.NAME }}-{{ TENANT.NAME }}", quota: "a-b-a-b", only: "a-b"},
	} {
		if all, only := New(&v1beta3.TenantSpec{Quota: c.given}).QuotaUsers(c.quota); all != c.all || only != c.only {
			t.Errorf("%+v: got %t and %q", c, all, only)
		}
	}
}

func TestValidate(t *testing.T) {
	for spec, want := range map[string]string{
		"namespaces: {withoutTenantPrefix: ['ci-{{ TENANT.NAME }}', shared]}": `d.namespaces.withoutTenantPrefix[1]: Invalid value: "shared": ` +
			"a namespace belongs to one tenant; put {{ TENANT.NAME }} in its name, or list it in that Tenant",
		"hostValidationConfig: {exclusiveDomains: [a.test]}": `d.hostValidationConfig.exclusiveDomains[0]: Invalid value: "a.test": ` +
			"an exclusive domain belongs to one tenant; put {{ TENANT.NAME }} in it, or move it to allowedDomains",
		"accessControl: {owners: {groups: ['{{ name }}-leads']}}": `d.accessControl.owners.groups[0]: Invalid value: "{{ name }}-leads": ` +
			"{{ name }} is not a variable here; write {{ TENANT.NAME }} for the tenant's name",
		"desc: '{{ TENANT.USERNAME }}'": `d.desc: Invalid value: "{{ TENANT.USERNAME }}": {{ TENANT.USERNAME }} is not a variable here; write {{ TENANT.NAME }} for the tenant's name`,
		"namespaces: {metadata: {sandbox: {annotations: {a: '{{ TENANT.USERNAME }} {{ .Other }}'}}}}": "",
	} {
		var got []string
		for _, err := range Validate(field.NewPath("d"), *specOf(t, spec)) {
			got = append(got, err.Error())
		}
		NewWithT(t).Expect(strings.Join(got, "\n")).To(Equal(want))
	}
}
