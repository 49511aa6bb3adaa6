package check

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
)

func TestWhatCannotBeJudgedIsReported(t *testing.T) {
	const (
		workload = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, %s}, spec: {template: {spec: {hostPID: %t, containers: [{name: web, image: nginx}]}}}}"
		template = "{apiVersion: template.openshift.io/v1, kind: Template, objects: %s}"
		blue     = "\n---\n{apiVersion: v1, kind: Namespace, metadata: {name: blue, labels: {stakater.com/tenant: blue}}}"
		variable = "\n---\n{apiVersion: tenantoperator.stakater.com/v1beta3, kind: Tenant, metadata: {name: blue}, spec: {imageRegistries: {allowed: ['${R}']}}}"

		notFollowed = "notJudged 1: this kind is not followed inside a Template; render it first, and pipe the result into -f -."
		unknownRule = `notJudged 1 spec.template.spec.containers[0].image: the rule imageRegistries of Tenant "blue" holds a variable; substitute variables first.`
		unknownItem = `notJudged 5 spec.imageRegistries.allowed[0]: "${R}" holds a variable; substitute variables first, as with "flux envsubst" or "oc process".`
	)
	web := fmt.Sprintf(workload, "namespace: blue", false)
	for name, c := range map[string]struct {
		input string
		want  []string
	}{
		"a workload whose Tenant is missing": {web + blue, []string{`notJudged 1: its Tenant "blue" could not be read; add it with -f.`}},
		"a rule that holds a variable":       {web + blue + variable, []string{unknownRule, unknownItem}},
		"a variable in one rule hides no other": {fmt.Sprintf(workload, "namespace: blue", true) + blue + variable, []string{unknownRule,
			`violation 1 spec.template.spec: Pod Security "baseline:latest" refuses host namespaces (hostPID=true). To permit it, the Tenant needs spec.podSecurity.level: privileged.`,
			unknownItem}},
		"a workload inside another object": {"{apiVersion: example.com/v1, kind: Object, spec: {manifest: " + web + "}}",
			[]string{"notJudged 1: it holds an object of kind Deployment for another controller to create; check that object by itself."}},
		"a claim's template is no such object": {"{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, " +
			"spec: {volumeClaimTemplates: [{apiVersion: v1, kind: PersistentVolumeClaim, spec: {}}]}}", nil},
		"a deployer in a Template":             {fmt.Sprintf(template, "[{apiVersion: argoproj.io/v1alpha1, kind: Application, spec: {source: {path: web}}}]"), []string{notFollowed}},
		"settings in a Template":               {fmt.Sprintf(template, "[{apiVersion: hostfence.dev/v1alpha1, kind: HostfenceConfig, metadata: {name: cluster}}]"), []string{notFollowed}},
		"a Template's object without its dash": {fmt.Sprintf(template, web), []string{"unreadable 1: objects: it must be a list, such as [a, b]"}},
		"a time that cannot be stored": {fmt.Sprintf(workload, "creationTimestamp: '9999-12-31T23:59:59-01:00'", false),
			[]string{`unreadable 1: parsing time "10000-01-01T00:59:59Z" as "2006-01-02T15:04:05Z07:00": cannot parse "0-01-01T00:59:59Z" as "-"; correct that value`}},
	} {
		t.Run(name, func(t *testing.T) { NewWithT(t).Expect(checkedIn(t, c.input)).To(Equal(c.want)) })
	}
}
