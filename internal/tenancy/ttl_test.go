package tenancy

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/hostfence/hostfence/api/v1beta3"
)

func TestOnlyANewNamespaceGetsTheDefaultTTL(t *testing.T) {
	const both = `{defaultTTL: 1h, maxTTL: 2h}`
	for sentence, c := range map[string]struct {
		selfService  string
		have         keys
		ttl, longest string
	}{
		"a new one gets the default":                  {both, nil, "1h", "2h"},
		"or else the maximum":                         {`{maxTTL: 2h}`, nil, "2h", "2h"},
		"and never more":                              {`{defaultTTL: 3h, maxTTL: 2h}`, nil, "2h", "2h"},
		"its own ttl wins":                            {both, keys{TTL: "5m"}, "5m", "2h"},
		"without either it stays":                     {`{}`, nil, "", ""},
		"one that is marked already gets none":        {both, keys{AllowedMetadata: "^()$"}, "", "2h"},
		"a lower maximum leaves its ttl":              {both, keys{AllowedMetadata: "^()$", TTL: "9h", MaxTTL: "9h"}, "9h", "2h"},
		"a maximum that is taken out leaves no trace": {`{}`, keys{AllowedMetadata: "^()$", MaxTTL: "9h"}, "", ""},
	} {
		tenant, ns := red(t, "namespaces: {selfService: "+c.selfService+"}"), inRed("red-pr", c.have)
		ns.UID, tenant.Status.NamespaceReservations = "new", []v1beta3.NamespaceReservation{{Name: ns.Name, UID: "new"}}
		MarkSelfService(tenant, &ns.ObjectMeta)
		if ns.Annotations[TTL] != c.ttl || ns.Annotations[MaxTTL] != c.longest {
			t.Errorf("%s: got %v", sentence, ns.Annotations)
		}
	}
	restored := ownersOwn("red-pr")
	MarkSelfService(red(t, "namespaces: {selfService: "+both+"}"), &restored.ObjectMeta)
	NewWithT(t).Expect(restored.Annotations).NotTo(HaveKey(TTL), "one that no request has just created")
}

func TestARequestKeepsToMaxTTL(t *testing.T) {
	const refused = "[metadata.annotations[hostfence.dev/ttl]: MetadataNotAllowed: the ttl must be set, and at most 2h. " +
		"Shorten it, or ask your platform team to raise spec.namespaces.selfService.maxTTL.]"
	tenant := red(t, `namespaces: {selfService: {maxTTL: 2h}}`)
	for ttl, want := range map[string]string{"2h": "[]", "120m": "[]", "2h1s": refused, "121m": refused} {
		if got := fmt.Sprint(ReviewRequest(tenant, &inRed("red-pr", keys{TTL: ttl}).ObjectMeta, "hostfence-system", nil)); got != want {
			t.Errorf("%s: got %s", ttl, got)
		}
	}
}

func TestValidateTTLs(t *testing.T) {
	for selfService, want := range map[string]string{
		`{defaultTTL: 2h, maxTTL: 120m}`: `[]`,
		`{defaultTTL: 3d}`:               `[spec.namespaces.selfService.defaultTTL: Invalid value: "3d": write hours, minutes and seconds, such as 72h or 1h30m]`,
		`{defaultTTL: 1h, maxTTL: 0s}`:   `[spec.namespaces.selfService.maxTTL: Invalid value: "0s": write hours, minutes and seconds, such as 72h or 1h30m]`,
		`{defaultTTL: 3h, maxTTL: 2h}`:   `[spec.namespaces.selfService.defaultTTL: Invalid value: "3h": it is longer than maxTTL, 2h; set a shorter one, or raise maxTTL]`,
	} {
		if got := fmt.Sprint(Validate(red(t, "namespaces: {selfService: "+selfService+"}"))); got != want {
			t.Errorf("%s: got %s", selfService, got)
		}
	}
}
