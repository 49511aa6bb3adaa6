package check

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hostfence/hostfence/api/v1beta3"
)

func TestAMalformedEntryOfATenant(t *testing.T) {
	const (
		header    = "apiVersion: tenantoperator.stakater.com/v1beta3\nkind: Tenant\nmetadata: {name: red}\n"
		malformed = header + "spec:\n  imageRegistries:\n    allowed: [https://ghcr.io]\n"
	)
	for sentence, c := range map[string]struct {
		input  string
		stored []string
		want   string
	}{
		"is a violation if it is new":                       {input: malformed, stored: []string{"ghcr.io"}, want: "violation 6 SpecInvalid"},
		"is a warning if the cluster has it, as on a write": {input: malformed, stored: []string{"quay.io", "https://ghcr.io"}, want: "warning 6 SpecInvalid"},
		"is reported even if a later Tenant replaces it":    {input: malformed + "---\n" + header, want: "violation 6 SpecInvalid, warning 10 PolicyWarning"},
	} {
		t.Run(sentence, func(t *testing.T) {
			in := readText(t, c.input, "default")
			stored := in.Tenant("red").DeepCopy()
			stored.Spec.ImageRegistries = &v1beta3.AllowList{Allowed: c.stored}
			in.Tenants["red"].Stored = stored
			var found []string
			for _, f := range findingsOf(t, in) {
				if f.Kind == "Tenant" {
					found = append(found, fmt.Sprint(f.Level, " ", f.Line, " ", f.Reason))
				}
			}
			if got := strings.Join(found, ", "); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}
