package check

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestLimits(t *testing.T) {
	// Each Ingress takes a line and a marker, and the first is on line 5. All have one name.
	input := func(limits string, rules ...string) string {
		text := "{apiVersion: hostfence.dev/v1alpha1, kind: HostfenceConfig, metadata: {name: cluster}, spec: {limits: {" + limits + "}}}\n---\n" +
			"{apiVersion: tenantoperator.stakater.com/v1beta3, kind: Tenant, metadata: {name: red}, spec: {hostValidationConfig: {allowedDomains: [red.test]}}}\n"
		for _, each := range rules {
			text += "---\n{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web}, spec: {rules: [" + each + "]}}\n"
		}
		return text
	}
	const (
		a, b, c = "{host: a.red.test},", "{host: b.red.test},", "{host: c.red.test},"
		refused = `LimitExceeded: tenant "red" may not have this object: `
		raise   = ", or ask your platform team to raise limits.%s in HostfenceConfig."
	)
	for name, c := range map[string]struct {
		input      string
		violations int
		want       []string
	}{
		"names of an object": {input("namesPerObject: 2", a+b+a, a+b+c), 1, []string{
			`7 HostInvalid: tenant "red" may not use "c.red.test": an object may claim at most 2 distinct names. Split it into several` + fmt.Sprintf(raise, "namesPerObject")}},
		"rules": {input("rulesPerObject: 2", a+a, a+a+a), 1, []string{
			"7 " + refused + "it has 3 entries in spec.rules and spec.tls, and the limit is 2. Split it into several" + fmt.Sprintf(raise, "rulesPerObject")}},
		"names of a tenant, where a refused object takes no room": {input("namesPerTenant: 2", a, b+c, a+c), 1, []string{
			"7 " + refused + "with it the tenant has 3 distinct names, and the limit is 2. Delete what is unused" + fmt.Sprintf(raise, "namesPerTenant")}},
		"host entries": {input("hostEntriesPerTenant: 3", a+a, a, a), 1, []string{
			"9 " + refused + "with it the tenant's objects name a host 4 times, and the limit is 3. Delete what is unused" + fmt.Sprintf(raise, "hostEntriesPerTenant")}},
		"findings": {input("findingsPerCheck: 1", "{host: x.io}", "{host: y.io}", "{host: z.io}") + "---\n{apiVersion: v1, metadata: {}}", 3, []string{
			`5 HostNotAllowed: tenant "red" may not use "x.io".`,
			`11 Unreadable: this object has no "kind"`,
			"7 LimitExceeded: 2 more findings are counted and not listed, since the limit is 1 of each level. Fix these first, or raise limits.findingsPerCheck in HostfenceConfig."}},
	} {
		t.Run(name, func(t *testing.T) {
			report, _, err := Files(t.Context(), emptySnapshot(t), Options{Paths: []string{"-"}, Stdin: strings.NewReader(c.input), Namespace: "default", Tenant: "red"})
			var got []string
			for _, f := range report.Findings {
				got = append(got, fmt.Sprintf("%d %s: %s", f.Line, f.Reason, f.Message))
			}
			if err != nil || !slices.Equal(got, c.want) || report.Summary.Violations != c.violations {
				t.Errorf("got  %q, %+v, %v\nwant %q", got, report.Summary, err, c.want)
			}
		})
	}
}
