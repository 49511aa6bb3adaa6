package rulepolicy

import (
	"strings"
	"testing"
)

// avoids builds a required Pod anti-affinity, with one term for each set of fields.
func avoids(terms ...string) string {
	return "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{" + strings.Join(terms, "}, {") + "}]}}"
}

func TestAntiAffinityStaysInTheTenant(t *testing.T) {
	const (
		terms      = "spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution"
		permit     = ". To permit it, the Tenant needs spec.podSecurity.level: privileged."
		selector   = `.namespaceSelector.matchLabels[stakater.com/tenant]: NodeNotAllowed: tenant "red" may not `
		unset      = selector + `leave it unset. Allowed: "red"` + permit
		listed     = `.namespaces: NodeNotAllowed: tenant "red" may not use "blue-dev". Allowed: its own namespace, or a namespaceSelector for its tenant` + permit
		everywhere = "namespaceSelector: {}"
		ownTenant  = "namespaceSelector: {matchLabels: {stakater.com/tenant: red, stage: prod}}"
	)
	judgeAll(t, "", map[string]write{
		"its own namespace and tenant pass": {object: pod(avoids("topologyKey: zone", "namespaces: [red-dev]", ownTenant))},
		"every namespace is refused":        {object: pod(avoids("", everywhere)), want: []string{terms + "[1]" + unset}},
		"in a template too":                 {object: deployment(avoids(everywhere)), want: []string{"spec.template." + terms + "[0]" + unset}},
		"another tenant is refused": {
			object: pod(avoids("namespaceSelector: {matchLabels: {stakater.com/tenant: blue}}")), want: []string{terms + "[0]" + selector + `use "blue". Allowed: "red"` + permit},
		},
		"another namespace is refused":    {object: pod(avoids("namespaces: [red-dev, blue-dev]")), want: []string{terms + "[0]" + listed}},
		"also beside its tenant selector": {object: pod(avoids("namespaces: [blue-dev], " + ownTenant)), want: []string{terms + "[0]" + listed}},
		"privileged permits it":           {rules: "podSecurity: {level: privileged}", object: pod(avoids(everywhere))},
		"an update may keep a term":       {stored: deployment(avoids(everywhere)), object: deployment(avoids(ownTenant, everywhere))},
		"a running Pod can be edited":     {stored: pod("nodeName: a, " + avoids(everywhere)), object: pod("nodeName: a, " + avoids(everywhere))},
		"an update may not widen one": {
			stored: deployment(avoids(everywhere + ", topologyKey: host")), object: deployment(avoids(everywhere + ", topologyKey: zone")),
			want: []string{"spec.template." + terms + "[0]" + unset},
		},
		"a preference keeps nobody out": {object: pod("affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {" + everywhere + "}}]}}")},
		"nor does an affinity":          {object: pod("affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{" + everywhere + "}]}}")},
	})
}
