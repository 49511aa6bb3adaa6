package check

import (
	"fmt"
	"strings"
	"testing"
)

func TestWhatIsFoundWhileReading(t *testing.T) {
	const (
		version = "apiVersion: networking.k8s.io/v1\n"
		ingress = version + "kind: Ingress\n"
	)
	for name, c := range map[string]struct{ input, want string }{
		"a kind in lower case": {version + "kind: ingress", `unreadable 2: kind: there is no "ingress"; write Ingress`},
		"a letter short":       {version + "kind: Ingres", `unreadable 2: kind: there is no "Ingres"; write Ingress`},
		"swapped letters":      {version + "kind: Inrgess", `unreadable 2: kind: there is no "Inrgess"; write Ingress`},
		"a misspelt release":   {"apiVersion: helm.toolkit.fluxcd.io/v2\nkind: Helmrelease", `unreadable 2: kind: there is no "Helmrelease"; write HelmRelease`},
		"a misspelt group": {"apiVersion: tenantoperator.stakter.com/v1beta3\nkind: Tenant",
			`unreadable 1: apiVersion: the group of Tenant is tenantoperator.stakater.com, not "tenantoperator.stakter.com"`},
		"a neighbouring kind":  {version + "kind: IngressClass\n---\napiVersion: gateway.networking.k8s.io/v1\nkind: TCPRoute\nmetadata: {name: a}", ""},
		"a namesake elsewhere": {"apiVersion: networking.istio.io/v1\nkind: Gateway\nmetadata: {name: a}", ""},
		"a number for a host": {ingress + "spec:\n  rules:\n  - host: a\n  - host: 1\n  - host: b",
			"unreadable 6: spec.rules[1].host: it must be text; put the value in quotes if it is one"},
		"a boolean annotation": {ingress + "metadata:\n  annotations:\n    a: b\n    a.b/c: true",
			"unreadable 6: metadata.annotations[a.b/c]: it must be text; put the value in quotes if it is one"},
		"a map for a list": {ingress + "spec:\n  rules:\n    host: a", "unreadable 4: spec.rules: it must be a list, such as [a, b]"},
		"a bad time": {ingress + "metadata:\n  creationTimestamp: today",
			"unreadable 4: metadata.creationTimestamp: it must be a time such as 2026-01-31T12:00:00Z"},
		"an empty pipe": {"", "warning 0: standard input held no object; check the command that feeds it."},
	} {
		t.Run(name, func(t *testing.T) {
			in := readText(t, c.input, "default")
			var found []string
			for _, f := range in.kept {
				found = append(found, fmt.Sprintf("%s %d: %s", f.Level, f.Line, f.Message))
			}
			if got := strings.Join(found, "\n"); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}
