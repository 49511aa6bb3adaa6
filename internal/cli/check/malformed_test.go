package check

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/tenancy/rulepolicy"
)

// checkedIn returns the findings about the input, in a namespace whose Tenant allows only ghcr.io and shop.dev.
func checkedIn(t *testing.T, input string) (found []string) {
	const tenant = "\n---\n{apiVersion: tenantoperator.stakater.com/v1beta3, kind: Tenant, metadata: {name: shop}, spec: " +
		"{namespaces: {withoutTenantPrefix: [shop]}, imageRegistries: {allowed: [ghcr.io]}, hostValidationConfig: {allowedDomains: [shop.dev]}}}"
	for _, f := range findingsOf(t, readText(t, input+tenant, "shop")) {
		found = append(found, strings.TrimSpace(fmt.Sprintf("%s %d %s", f.Level, f.Line, f.Field))+": "+f.Message)
	}
	return found
}

func TestAMalformedObjectOfEveryJudgedKindIsUnreadable(t *testing.T) {
	versions := map[string]string{
		"DeploymentConfig": "apps.openshift.io/v1", "Namespace": "v1", "Tenant": "tenantoperator.stakater.com/v1beta3", "RouteService": "hostfence.dev/v1alpha1",
	}
	for _, k := range claims.Kinds() {
		if k.Origin == claims.Core {
			versions[k.Kind] = strings.TrimPrefix(k.Group+"/v1", "/")
		}
	}
	for _, k := range rulepolicy.Kinds() {
		versions[k.Kind] = k.GroupVersion().String()
	}
	for kind, version := range versions {
		for metadata, want := range map[string]string{
			"{namespace: shop}":          "metadata.name: every " + kind + " needs a name",
			"{name: a, name: b}":         `"name" is given twice, first on line 3; remove one`,
			`{name: a, generation: "2"}`: "metadata.generation: it must be a whole number, without quotes",
		} {
			found := checkedIn(t, fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: %s", version, kind, metadata))
			NewWithT(t).Expect(found).To(HaveExactElements("unreadable 3: "+want), kind)
		}
	}
}

func TestWorkloadsAsPeopleWriteThem(t *testing.T) {
	const (
		deployment = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n"
		spec       = "spec:\n  replicas: %s\n  template: {spec: {containers: [{name: web, image: nginx, resources: {limits: {cpu: %s}}}]}}"
		nginx      = `violation 6 spec.template.spec.containers[0].image: tenant "shop" may not use "nginx". Allowed: "ghcr.io". The rule is imageRegistries in the Tenant.`
		replicas   = `notJudged 5 spec.replicas: "${N}" holds a variable; substitute variables first, as with "flux envsubst" or "oc process".`
		quantity   = "unreadable 6: spec.template.spec.containers[0].resources.limits.cpu: it must be a quantity such as 500m or 1Gi"
	)
	sound := fmt.Sprintf(spec, "2", "1")
	for name, c := range map[string]struct {
		input string
		want  []string
	}{
		"a quoted number":      {deployment + fmt.Sprintf(spec, `"2"`, "1"), []string{"unreadable 5: spec.replicas: it must be a whole number, without quotes"}},
		"a malformed quantity": {deployment + fmt.Sprintf(spec, "2", "1 core"), []string{quantity}},
		"a huge exponent":      {deployment + fmt.Sprintf(spec, "2", "1e2147483648"), []string{quantity}},
		"a tiny quantity":      {deployment + fmt.Sprintf(spec, "2", "'1e-999999999'"), []string{quantity}},
		"a commit like one":    {strings.Replace(deployment, "web}", "web, labels: {commit: '12e3456'}}", 1) + sound, []string{nginx}},
		"variables hide no image": {deployment + fmt.Sprintf(spec, "${N}", "'${CPU}'"), []string{
			`notJudged 6 spec.template.spec.containers[0].resources.limits.cpu: "${CPU}" holds a variable; substitute variables first, as with "flux envsubst" or "oc process".`, nginx}},
		"a variable for a number":           {deployment + fmt.Sprintf(spec, "${N}", "1"), []string{replicas, nginx}},
		"a variable hides no malformed one": {deployment + fmt.Sprintf(spec, "${N}", "lots"), []string{quantity}},
		"a generated name":                  {strings.Replace(deployment, "name", "generateName", 1) + sound, []string{nginx}},
		"a misspelt kind":                   {strings.Replace(deployment, "Deployment", "deployment", 1) + sound, []string{`unreadable 2: kind: there is no "deployment"; write Deployment`}},
		"a removed group": {strings.Replace(deployment, "apps/v1", "extensions/v1beta1", 1) + sound,
			[]string{`notJudged 1 apiVersion: "extensions/v1beta1" is not a version of this kind that hostfence knows; use the one that the cluster serves.`}},
		"a DeploymentConfig":         {"apiVersion: apps.openshift.io/v1\nkind: DeploymentConfig\nmetadata: {name: web}\n" + sound, []string{nginx}},
		"one from before API groups": {"apiVersion: v1\nkind: DeploymentConfig\nmetadata: {name: web}\n" + sound, []string{nginx}},
	} {
		t.Run(name, func(t *testing.T) { NewWithT(t).Expect(checkedIn(t, c.input)).To(Equal(c.want)) })
	}
}

func TestATemplatesParametersTakeTheirDefaults(t *testing.T) {
	const (
		template = `apiVersion: template.openshift.io/v1
kind: Template
parameters: [{name: N, value: "2"}, {name: TAG, value: "1"}, {name: IMAGE%s}]
objects:
- apiVersion: apps.openshift.io/v1
  kind: DeploymentConfig
  metadata: {name: web}
  spec:
    replicas: ${{N}}
    template: {spec: {containers: [{name: "${TAG}", image: "${IMAGE}:${TAG}"}]}}`
		field      = " 10 spec.template.spec.containers[0].image: "
		unresolved = "notJudged" + field + `"${IMAGE}:1" holds a variable; substitute variables first, as with "flux envsubst" or "oc process".`
	)
	for parameter, want := range map[string][]string{
		", value: ghcr.io/web":                  nil,
		", value: nginx":                        {"violation" + field + `tenant "shop" may not use "nginx:1". Allowed: "ghcr.io". The rule is imageRegistries in the Tenant.`},
		"":                                      {unresolved},
		", value: '', required: true":           {unresolved},
		", generate: expression, from: '[a-z]'": {unresolved},
	} {
		NewWithT(t).Expect(checkedIn(t, fmt.Sprintf(template, parameter))).To(Equal(want), parameter)
	}
	huge := fmt.Sprintf(template, ", value: "+strings.Repeat("x", 1<<20)) + "\nmessage: " + strings.Repeat("${IMAGE}", 1000)
	NewWithT(t).Expect(checkedIn(t, huge)).To(HaveExactElements("unreadable 1: its parameters expand this Template past the limit of 4 MiB"))
}
