package policy

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/testing/seeded"
)

type config = v1beta3.HostValidationConfig

func sampleConfig() config {
	return config{Allowed: []string{"gateway.saap.dev", "console.saap.dev", "*.saap.prod"}, AllowedRegex: `^[a-zA-Z0-9-]+\.saap\.dev$`}
}

func policyOf(cfg config) *Policy {
	t := &v1beta3.Tenant{Spec: v1beta3.TenantSpec{HostValidationConfig: &cfg}}
	t.Name = "red"
	return For(t)
}

// claim reads "*" as a catch-all.
func claim(raw string) claims.Claim {
	c := claims.Claim{Field: "spec.rules[0].host"}
	name, err := hostname.Parse(raw)
	switch {
	case raw == "*":
		c.CatchAll, c.Problem = true, "Set a host"
	case err != nil:
		c.Raw, c.Problem = raw, err.Error()
	default:
		c.Host = name.Reaching(hostname.OneLabel)
	}
	return c
}

func TestCheck(t *testing.T) {
	type verdicts = map[v1beta3.HostReason][]string
	for name, c := range map[string]struct {
		config config
		want   verdicts
	}{
		"the sample": {sampleConfig(), verdicts{
			"":                     {"app1.saap.dev", "API-123.saap.dev.", "*.saap.prod"},
			v1beta3.HostNotAllowed: {"evil.example.com", "app.saap.prod", "*.saap.dev", "a.b.saap.dev"},
			v1beta3.HostRequired:   {"*"},
			v1beta3.HostInvalid:    {"a_b.saap.dev"}}},
		"no grant passes every name, and no catch-all": {config{Shared: []string{"a.io"}}, verdicts{
			"": {"b.io", "*.b.io"}, v1beta3.HostRequired: {"*"}, v1beta3.HostInvalid: {"a..b"}}},
		"allowCatchAll alone passes everything": {config{AllowCatchAll: new(true)}, verdicts{"": {"b.io", "*.b.io", "*"}}},
		"a domain is compared by whole labels": {config{AllowedDomains: []string{"a.io"}}, verdicts{
			"": {"a.io", "x.y.a.io", "*.a.io", "*.x.a.io"}, v1beta3.HostNotAllowed: {"xa.io", "*.io", "a.io.evil.io"}}},
		"a regex matches the whole name":    {config{AllowedRegex: `a\.io|b\.io`}, verdicts{"": {"a.io", "b.io"}, v1beta3.HostNotAllowed: {"a.io.x", "xb.io"}}},
		"a lazy regex may still match all":  {config{AllowedRegex: `a|a\..*?`}, verdicts{"": {"a", "a.io"}}},
		"an open quotation stays a literal": {config{AllowedRegex: `\Qa.io`}, verdicts{"": {"a.io"}, v1beta3.HostNotAllowed: {"axio"}}},
		"a regex ignores case":              {config{AllowedRegex: "[A-Z]+\\.IO\n"}, verdicts{"": {"a.io"}}},
		"a regex grants no wildcard":        {config{AllowedRegex: `.*`}, verdicts{v1beta3.HostNotAllowed: {"*.a.io"}}},
		"denyWildcards beats the list":      {config{Allowed: []string{"*.a.io"}, DenyWildcards: new(true)}, verdicts{v1beta3.WildcardDenied: {"*.a.io", "*"}}},
		"denyWildcards needs no grant":      {config{DenyWildcards: new(true)}, verdicts{"": {"a.io"}, v1beta3.WildcardDenied: {"*.a.io", "*"}}},
		"allowCatchAll grants no name":      {config{Allowed: []string{"a.io"}, AllowCatchAll: new(true)}, verdicts{"": {"*"}, v1beta3.HostNotAllowed: {"b.io"}}},
		"shared grants nothing":             {config{Allowed: []string{"a.io"}, Shared: []string{"b.io"}}, verdicts{v1beta3.HostNotAllowed: {"b.io"}}},
		"entries are normalised":            {config{Allowed: []string{" BÜCHER.example. "}}, verdicts{"": {"xn--bcher-kva.example"}}},
		"a broken policy admits nothing":    {config{Allowed: []string{"a.io"}, AllowedRegex: "("}, verdicts{v1beta3.PolicyInvalid: {"a.io"}}},
	} {
		t.Run(name, func(t *testing.T) {
			p := policyOf(c.config)
			for want, hosts := range c.want {
				for _, host := range hosts {
					if got := p.Check(claim(host)); got != want {
						t.Errorf("%s: got %q, want %q", host, got, want)
					}
				}
			}
		})
	}
}

// anyName draws from so few labels that names often coincide, nest and nearly match.
func anyName(wildcards bool) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		name := strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "ab", "a-b"}), 1, 3).Draw(t, "labels"), ".")
		if wildcards && rapid.IntRange(0, 3).Draw(t, "wildcard") == 3 {
			return "*." + name
		}
		return name
	})
}

func anyConfig(t *rapid.T) config {
	atoms := rapid.SampledFrom([]string{"a", "b", `\.`, `\.b`, ".", ".*", "[a-z]+", "(a|ab)", "b??", "|", "-"})
	return config{
		Allowed:        rapid.SliceOfN(anyName(true), 0, 4).Draw(t, "allowed"),
		AllowedDomains: rapid.SliceOfN(anyName(false), 0, 2).Draw(t, "domains"),
		AllowedRegex:   strings.Join(rapid.SliceOfN(atoms, 0, 5).Draw(t, "regex"), ""),
		DenyWildcards:  new(rapid.Bool().Draw(t, "denyWildcards")),
	}
}

func naivelyAdmits(cfg config, host string) bool {
	wildcard := host[0] == '*'
	if wildcard && *cfg.DenyWildcards {
		return false
	}
	return len(cfg.Allowed)+len(cfg.AllowedDomains)+len(cfg.AllowedRegex) == 0 ||
		slices.Contains(cfg.Allowed, host) ||
		slices.ContainsFunc(cfg.AllowedDomains, func(d string) bool { return strings.HasSuffix("."+host, "."+d) }) ||
		(!wildcard && regexp.MustCompile("^(?:"+cfg.AllowedRegex+")$").MatchString(host))
}

func TestMatcherAgreesWithANaiveReference(t *testing.T) {
	seeded.Check(t, 3000, func(t *rapid.T) {
		cfg, host := anyConfig(t), anyName(true).Draw(t, "host")
		if reason := policyOf(cfg).Check(claim(host)); (reason == "") != naivelyAdmits(cfg, host) {
			t.Fatalf("the matcher says %q", reason)
		}
	})
}

func TestVerdictIgnoresOrderAndCase(t *testing.T) {
	seeded.Check(t, 1000, func(t *rapid.T) {
		cfg, host := anyConfig(t), anyName(true).Draw(t, "host")
		other := *cfg.DeepCopy()
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "order"), 0))
		for _, list := range [][]string{other.Allowed, other.AllowedDomains} {
			random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
			for i := range list {
				list[i] = strings.ToUpper(list[i])
			}
		}
		other.AllowedRegex = strings.ToUpper(other.AllowedRegex)
		if a, b := policyOf(cfg).Check(claim(host)), policyOf(other).Check(claim(strings.ToUpper(host))); a != b {
			t.Fatalf("%q became %q", a, b)
		}
	})
}

func TestNoNameOutsideADomainPasses(t *testing.T) {
	seeded.Check(t, 1000, func(t *rapid.T) {
		domain, host := anyName(false).Draw(t, "domain"), anyName(true).Draw(t, "host")
		want, got := strings.Split(domain, "."), strings.Split(host, ".")
		inside := len(got) >= len(want) && slices.Equal(got[len(got)-len(want):], want)
		if reason := policyOf(config{AllowedDomains: []string{domain}}).Check(claim(host)); (reason == "") != inside {
			t.Fatalf("the matcher says %q", reason)
		}
	})
}

func TestEveryMatchLiesUnderTheRegexDomain(t *testing.T) {
	seeded.Check(t, 3000, func(t *rapid.T) {
		re, name := policyOf(anyConfig(t)).Hosts.Regex(), hostname.Name(anyName(false).Draw(t, "host"))
		if re != nil && re.Domain() != "" && re.Matches(name) && !name.Under(re.Domain()) {
			t.Fatalf("%s is not under %s", name, re.Domain())
		}
	})
}

func BenchmarkCheck(b *testing.B) {
	for _, entries := range []int{10, MaxEntries} {
		cfg := sampleConfig()
		for i := range entries - len(cfg.Allowed) {
			cfg.Allowed = append(cfg.Allowed, fmt.Sprintf("app-%d.example.com", i))
			cfg.AllowedDomains = append(cfg.AllowedDomains, fmt.Sprintf("team-%d.example.org", i))
		}
		p := policyOf(cfg)
		for outcome, host := range map[string]string{"admitted": "app1.saap.dev", "denied": "evil.example.com"} {
			b.Run(fmt.Sprintf("%s/entries=%d", outcome, entries), func(b *testing.B) {
				next := []claims.Claim{claim(host)}
				for b.Loop() {
					r, _ := p.Review(b.Context(), nil, next, Limits{})
					r.Violations()
				}
			})
		}
	}
}
