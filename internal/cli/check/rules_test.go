package check

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestAViolationOfARuleBecomesAFinding(t *testing.T) {
	const (
		tenant = "---\n{apiVersion: tenantoperator.stakater.com/v1beta3, kind: Tenant, metadata: {name: shop}, spec: {%s}}\n" +
			"---\n{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {stakater.com/tenant: shop}}}"
		hostPID = "host namespaces (hostPID=true). To permit it, the Tenant needs spec.podSecurity.level: privileged."
		images  = "imageRegistries: {allowed: [ghcr.io]}"
		pod     = "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec:\n  containers:\n  - name: web\n    image: %s\n"
		nginx   = `7 spec.containers[0].image RegistryNotAllowed: tenant "shop" may not use "nginx". Allowed: "ghcr.io". The rule is imageRegistries in the Tenant.`
	)
	for name, c := range map[string]struct{ rules, image, want string }{
		"it is on the line of its field": {images, "nginx", "violation " + nginx},
		"Warn admits it":                 {images + ", rulesMode: Warn", "nginx", "warning " + nginx + " Admitted because rulesMode is Warn."},
		"a field that may get a default is a warning on the line of its parent": {
			"podPriorityClasses: {allowed: [normal]}", "nginx",
			`warning 4 spec.priorityClassName PriorityClassNotAllowed: tenant "shop" may not leave it unset. Allowed: "normal". The rule is podPriorityClasses in the Tenant. ` +
				"Denied unless the cluster fills in one of these as its default.",
		},
		"a variable is not judged": {
			images, "${IMAGE}",
			`notJudged 7 spec.containers[0].image VariableUnresolved: "${IMAGE}" holds a variable; substitute variables first, as with "flux envsubst" or "oc process".`,
		},
		"Pod Security holds in a Tenant that sets nothing": {
			"desc: shop", "nginx\n  hostPID: true",
			`violation 4 spec PodSecurityViolated: Pod Security "baseline:latest" refuses ` + hostPID,
		},
		"Warn admits what Pod Security would refuse": {
			"rulesMode: Warn", "nginx\n  hostPID: true",
			`warning 4 spec PodSecurityViolated: Pod Security "baseline:latest" refuses ` + hostPID + " Admitted because rulesMode is Warn.",
		},
		"Warn does not lift the label in a Tenant's metadata": {
			"rulesMode: Warn, namespaces: {metadata: {common: {labels: {pod-security.kubernetes.io/enforce: baseline}}}}", "nginx\n  hostPID: true",
			`violation 4 spec PodSecurityViolated: Pod Security "baseline:latest" refuses ` + hostPID,
		},
		"Warn does not lift a suspension": {
			"rulesMode: Warn, suspended: {reason: unpaid}", "nginx",
			`violation 3 metadata.namespace TenantSuspended: tenant "shop" may not add a Pod while it is suspended: "unpaid". Ask your platform team.`,
		},
		"the level privileged permits it":                {"podSecurity: {level: privileged}", "nginx\n  hostPID: true", ""},
		"a variable that breaks no rule is not reported": {images, "ghcr.io/web:${TAG}", ""},
	} {
		t.Run(name, func(t *testing.T) {
			in := readText(t, fmt.Sprintf(pod+tenant, c.image, c.rules), "shop")
			var found []string
			for _, f := range findingsOf(t, in) {
				found = append(found, fmt.Sprintf("%s %d %s %s: %s", f.Level, f.Line, f.Field, f.Reason, f.Message))
			}
			NewWithT(t).Expect(strings.Join(found, "\n")).To(Equal(c.want))
		})
	}
}

func TestAPoolThatTheClusterMayFillIn(t *testing.T) {
	const manifests = "---\n{apiVersion: tenantoperator.stakater.com/v1beta3, kind: Tenant, metadata: {name: shop}, spec: {%s}}\n" +
		"---\n{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {stakater.com/tenant: shop}}}\n" +
		"---\n{apiVersion: batch/v1, kind: Job, metadata: {name: web}, spec: {template: {spec: {containers: [{name: web, image: nginx}]}}}}"
	const one, two = "nodePools: {allowed: [pay]}", "nodePools: {allowed: [pay, gpu]}"
	for name, c := range map[string]struct {
		spec      string
		openShift bool
		want      string
	}{
		"the only pool is a warning":  {spec: one, want: "warning NodeNotAllowed"},
		"OpenShift fills it in":       {spec: one, openShift: true},
		"nothing chooses between two": {spec: two, openShift: true, want: "violation NodeNotAllowed"},
		"but the Tenant's metadata":   {spec: two + ", namespaces: {metadata: {common: {annotations: {openshift.io/node-selector: hostfence.dev/pool=gpu}}}}"},
	} {
		t.Run(name, func(t *testing.T) {
			in := readText(t, fmt.Sprintf(manifests, c.spec), "shop")
			in.HasSCCs = c.openShift
			var found []string
			for _, f := range findingsOf(t, in) {
				found = append(found, fmt.Sprintf("%s %s", f.Level, f.Reason))
			}
			NewWithT(t).Expect(strings.Join(found, "\n")).To(Equal(c.want))
		})
	}
}
