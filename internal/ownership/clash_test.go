package ownership_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hostfence/hostfence/internal/ownership"
)

func TestClashes(t *testing.T) {
	for sentence, c := range map[string]struct{ here, there, want string }{
		"two tenants use one name":               {"a uses x.dev", "b uses x.dev", "{{x.dev a} {x.dev b}}"},
		"one tenant uses it in both":             {"a uses x.dev", "a uses x.dev", ""},
		"a record holds without an object":       {"a recorded x.dev", "b recorded x.dev", "{{x.dev a} {x.dev b}}"},
		"a violation holds nothing":              {"a uses x.dev", "m uses x.dev", ""},
		"the platform is no tenant":              {"a uses x.dev", "platform uses x.dev", ""},
		"a listed name counts while unused":      {"a lists x.dev", "b uses x.dev", "{{x.dev a} {x.dev b}}"},
		"an exclusive domain has all under it":   {"a uses x.y.dev", "b excludes y.dev", "{{x.y.dev a} {x.y.dev b}}"},
		"a wildcard covers the name":             {"a uses x.dev", "b uses *.dev", "{{x.dev a} {*.dev b}}"},
		"one label does not reach deeper":        {"a uses x.y.dev", "b uses *.dev", ""},
		"any depth does":                         {"a uses x.y.dev", "b uses **.dev", "{{x.y.dev a} {*.dev b}}"},
		"a wildcard covers a narrower one":       {"a uses *.y.dev", "b uses **.dev", "{{*.y.dev a} {*.dev b}}"},
		"both clusters delegate the name":        {"a uses x.dev", "b uses *.dev, a lists x.dev", ""},
		"both tenants share it":                  {"a uses x.dev, a shares x.dev", "b uses x.dev, b shares x.dev", ""},
		"one tenant cannot share it alone":       {"a uses x.dev, a shares x.dev", "b uses x.dev", "{{x.dev a} {x.dev b}}"},
		"the stand-in for no name never clashes": {"a lists none.invalid", "b lists none.invalid", ""},
	} {
		t.Run(sentence, func(t *testing.T) {
			var got []string
			cluster(c.here).Read(func(here ownership.World) {
				cluster(c.there).Read(func(there ownership.World) {
					for _, clash := range ownership.Clashes(here, there) {
						got = append(got, fmt.Sprint(clash))
					}
				})
			})
			if strings.Join(got, ", ") != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
