package rulepolicy

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/tenancy/defaults"
	"github.com/hostfence/hostfence/internal/tenancy/rules"
)

const (
	twoPools = "nodePools: {allowed: [pay, gpu]}"
	onePool  = "nodePools: {allowed: [pay]}"
	poolRule = ". The rule is nodePools in the Tenant."
)

func selects(pool string) string { return "nodeSelector: {hostfence.dev/pool: " + pool + "}" }

func tolerates(fields string) string {
	return "tolerations: [{key: hostfence.dev/pool, " + fields + "}]"
}

// requires builds a required node affinity. A term is an operator on the pool's label, or anything else in braces.
func requires(terms ...string) string {
	for i, term := range terms {
		if !strings.HasPrefix(term, "{") {
			terms[i] = "{matchExpressions: [{key: zone, operator: Exists}, {key: hostfence.dev/pool, operator: " + term + "}]}"
		}
	}
	return "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [" + strings.Join(terms, ", ") + "]}}}"
}

func termField(term int, field string) string {
	return fmt.Sprintf("spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[%d].matchExpressions[1].%s", term, field)
}

func poolDenial(field, value, allowed string) []string {
	return []string{fmt.Sprintf(`%s: NodeNotAllowed: tenant "red" may not use %q. Allowed: %s%s`, field, value, allowed, poolRule)}
}

func addLines(path string) string {
	return "Add to " + path + `: nodeSelector: {hostfence.dev/pool: "pay"}, tolerations: [{key: hostfence.dev/pool, value: "pay"}]`
}

func noPool(path, allowed string) string {
	return path + `.nodeSelector[hostfence.dev/pool]: NodeNotAllowed: tenant "red" may not leave it unset. Allowed: ` + allowed + poolRule + " " + addLines(path)
}

func TestOthersPools(t *testing.T) {
	const (
		common   = "only the common nodes"
		selector = "spec.nodeSelector[hostfence.dev/pool]"
	)
	judgeAll(t, "", map[string]write{
		"a selector":                        {object: pod(selects("pay")), want: poolDenial(selector, "pay", common)},
		"a template's":                      {object: deployment(selects("pay")), want: poolDenial("spec.template."+selector, "pay", common)},
		"an empty list is no pool":          {rules: "nodePools: {allowed: []}", object: pod(selects("pay")), want: poolDenial(selector, "pay", common)},
		"privileged permits no pool":        {rules: "podSecurity: {level: privileged}", object: pod(selects("pay")), want: poolDenial(selector, "pay", common)},
		"a part of a pool's name":           {rules: twoPools, object: pod(selects("pa")), want: poolDenial(selector, "pa", `"pay", "gpu"`)},
		"a toleration":                      {object: pod(tolerates("value: pay")), want: poolDenial("spec.tolerations[0].value", "pay", common)},
		"a toleration of one effect":        {object: pod(tolerates("operator: Equal, value: pay, effect: NoExecute")), want: poolDenial("spec.tolerations[0].value", "pay", common)},
		"a toleration of no pool passes":    {object: pod(tolerates("operator: Equal"))},
		"another key passes":                {object: pod("nodeSelector: {pool: pay}, tolerations: [{key: pool, operator: Exists}]")},
		"an affinity, in any term":          {object: pod(requires("DoesNotExist", "In, values: [pay]")), want: poolDenial(termField(1, "values"), "pay", common)},
		"an affinity, among its own":        {rules: twoPools, object: pod(requires("In, values: [gpu, hr]")), want: poolDenial(termField(0, "values"), "hr", `"pay", "gpu"`)},
		"an affinity for every pool":        {object: pod(requires("Exists")), want: poolDenial(termField(0, "operator"), "Exists", "In, with a pool of its own")},
		"an affinity that compares":         {object: pod(requires("Gt, values: ['1']")), want: poolDenial(termField(0, "operator"), "Gt", "In, with a pool of its own")},
		"avoiding pools passes":             {object: pod(requires("NotIn, values: [pay]", "DoesNotExist"))},
		"a patch without terms passes":      {object: deployment("affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {}}}")},
		"a toleration beside its own pool":  {rules: twoPools, object: pod(selects("pay") + ", " + tolerates("value: hr")), want: poolDenial("spec.tolerations[0].value", "hr", `"pay", "gpu"`)},
		"a running Pod adds no toleration":  {stored: pod("nodeName: a"), object: pod("nodeName: a, " + tolerates("value: pay")), want: poolDenial("spec.tolerations[0].value", "pay", common)},
		"a gated Pod adds no selector":      {stored: pod(""), object: pod(selects("pay")), want: poolDenial(selector, "pay", common)},
		"an update adds no pool to its own": {stored: pod(requires("In, values: [pay]")), object: pod(requires("In, values: [pay, hr]")), want: poolDenial(termField(0, "values"), "hr", common)},
		"a toleration of every pool": {
			rules: twoPools, object: pod(selects("pay") + ", " + tolerates("operator: Exists")),
			want: poolDenial("spec.tolerations[0].operator", "Exists", "Equal, with a pool of its own"),
		},
		"a toleration that compares with its own": {
			rules: "nodePools: {allowed: ['', '1']}", object: pod(tolerates("operator: Gt, value: '1'")),
			want: poolDenial("spec.tolerations[0].operator", "Gt", "Equal, with a pool of its own"),
		},
		"an update may not widen a toleration": {
			stored: pod(tolerates("value: pay, effect: NoExecute")), object: pod(tolerates("value: pay")), want: poolDenial("spec.tolerations[0].value", "pay", common),
		},
		"an update may keep it all": {
			stored: deployment(selects("pay") + ", " + tolerates("value: pay") + ", " + requires("Exists", "In, values: [hr]")),
			object: deployment(selects("pay") + ", " + tolerates("operator: Equal, value: pay") + ", " + requires("Exists", "In, values: [hr]")),
		},
	})
}

func TestAPodMustSelectItsPool(t *testing.T) {
	const (
		template = "spec.template.spec"
		byName   = "{matchFields: [{key: metadata.name, operator: In, values: [a]}]}"
	)
	daemonSet := func(spec string) string { return "DaemonSet spec: {template: {spec: {" + spec + "}}}" }
	unset, inTemplate := []string{noPool("spec", `"pay", "gpu"`)}, []string{noPool(template, `"pay", "gpu"`)}
	warning := func(path string) []string {
		return []string{path + ".nodeSelector[hostfence.dev/pool]: NodeNotAllowed: its Pods are refused unless the cluster fills in their pool. " + addLines(path) + " (defaultable)"}
	}
	judgeAll(t, twoPools, map[string]write{
		"by a selector":                       {object: pod(selects("gpu") + ", " + tolerates("value: gpu"))},
		"by an affinity":                      {object: pod(requires("In, values: [pay, gpu]", "In, values: [gpu]"))},
		"unless the list has the common ones": {rules: "nodePools: {allowed: ['', pay]}", object: pod(tolerates("value: pay"))},
		"nothing is not enough":               {object: pod(""), want: unset},
		"nor in a template":                   {object: deployment(""), want: inTemplate},
		"nor is a toleration":                 {object: pod(tolerates("value: pay")), want: unset},
		"nor one term of two":                 {object: pod(requires("In, values: [pay]", byName)), want: unset},
		"nor NotIn":                           {object: pod(requires("NotIn, values: [hr]")), want: unset},
		"nor DoesNotExist":                    {object: pod(requires("DoesNotExist")), want: unset},
		"nor a preference": {
			object: pod("affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{preference: {matchExpressions: [{key: hostfence.dev/pool, operator: In, values: [pay]}]}}]}}"),
			want:   unset,
		},
		"an update may keep none":          {stored: pod("nodeName: a"), object: pod("nodeName: a")},
		"an update may not drop it":        {stored: deployment(selects("pay")), object: deployment(""), want: inTemplate},
		"a DaemonSet needs the selector":   {object: daemonSet(requires("In, values: [pay]")), want: inTemplate},
		"which its Pod keeps":              {object: pod(selects("pay") + ", " + requires(byName))},
		"a RuntimeClass may fill in a Pod": {object: pod("runtimeClassName: kata"), want: []string{unset[0] + " (defaultable)"}},
		"so its template passes":           {object: deployment("runtimeClassName: kata")},
		"but not a DaemonSet's":            {object: daemonSet("runtimeClassName: kata"), want: inTemplate},

		"the only pool may be filled in":   {rules: onePool, object: pod(""), want: []string{noPool("spec", `"pay"`) + " (defaultable)"}},
		"so a template draws a warning":    {rules: onePool, object: deployment(""), want: warning(template)},
		"a CronJob's too":                  {rules: onePool, object: "CronJob spec: {}", want: warning("spec.jobTemplate.spec.template.spec")},
		"unless it has a selector":         {rules: onePool, object: deployment(selects("pay"))},
		"or an affinity":                   {rules: onePool, object: deployment(requires("In, values: [pay]"))},
		"or a RuntimeClass":                {rules: onePool, object: deployment("runtimeClassName: kata")},
		"nothing fills in for a DaemonSet": {rules: onePool, object: daemonSet(""), want: []string{noPool(template, `"pay"`)}},
		"a list of only malformed entries allows nothing": {
			rules: "nodePools: {allowed: [a b]}", object: pod(""),
			want: []string{`spec.nodeSelector[hostfence.dev/pool]: NodeNotAllowed: tenant "red" may not leave it unset. Allowed: nothing` + poolRule},
		},
	})
}

func TestWhatFillsInAPool(t *testing.T) {
	g := NewWithT(t)
	openShift := namespaceWith(t, onePool)
	openShift.Annotations["openshift.io/sa.scc.mcs"] = "s0:c1,c0"
	g.Expect(judge(t, openShift, write{object: deployment("")})).To(BeEmpty())

	for _, key := range []string{"openshift.io/node-selector", "scheduler.alpha.kubernetes.io/node-selector"} {
		namespace := namespaceWith(t, twoPools)
		namespace.Annotations[key] = "hostfence.dev/pool=gpu"
		g.Expect(judge(t, namespace, write{object: deployment("")})).To(BeEmpty(), key)
		namespace.Annotations[key] = "zone=a"
		g.Expect(judge(t, namespace, write{object: deployment("")})).To(ConsistOf(noPool("spec.template.spec", `"pay", "gpu"`)), key)
	}
}

func TestNodePoolsConfineAPrivilegedTenant(t *testing.T) {
	const (
		everything = "tolerations: [{operator: Exists}]"
		allowed    = "that only in a Pod that selects one of its pools"
	)
	judgeAll(t, "podSecurity: {level: privileged}, nodePools: {allowed: ['', pay]}", map[string]write{
		"nodeName":                          {object: pod("nodeName: a"), want: poolDenial("spec.nodeName", "a", allowed)},
		"both pass on its pool":             {object: pod("nodeName: a, " + everything + ", " + selects("pay"))},
		"both pass on the common nodes":     {object: pod("nodeName: a, " + everything + ", " + requires("DoesNotExist"))},
		"the control plane's taint is free": {object: pod("tolerations: [{key: node-role.kubernetes.io/control-plane}]")},
		"a toleration without a key, added later": {
			stored: pod("nodeName: a"), object: pod("nodeName: a, " + everything),
			want: []string{`spec.tolerations[0].key: NodeNotAllowed: tenant "red" may not leave it unset. Allowed: ` + allowed + poolRule},
		},
	})
}

func TestPoolsRuntimeClassesAndServiceTypesInTheDefaults(t *testing.T) {
	g, tenant := NewWithT(t), &v1beta3.Tenant{}
	tenant.Name = "red"
	namespace := rules.For(defaults.New(&v1beta3.TenantSpec{
		NodePools:      &v1beta3.AllowList{Allowed: []string{"{{ TENANT.NAME }}"}},
		RuntimeClasses: &v1beta3.AllowList{Allowed: []string{"kata"}},
		Network:        v1beta3.Network{DenyLoadBalancers: new(true), DenyExternalNames: new(true)},
	}).Apply(tenant)).Namespace("red-dev")

	g.Expect(judge(t, namespace, write{object: pod(selects("red") + ", runtimeClassName: kata")})).To(BeEmpty())
	for rule, object := range map[string]string{
		"nodePools": pod(selects("pay") + ", runtimeClassName: kata"), "runtimeClasses": pod(selects("red")),
		"network.denyLoadBalancers": service("type: LoadBalancer"), "network.denyExternalNames": service("type: ExternalName"),
	} {
		g.Expect(judge(t, namespace, write{object: object})).To(ConsistOf(HaveSuffix("The rule is " + rule + " in the HostfenceConfig's tenants.defaults.")))
	}
}
