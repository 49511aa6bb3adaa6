package policy

import (
	"strings"
	"testing"
)

func TestCompileNamesTheFieldAndTheFix(t *testing.T) {
	for want, cfg := range map[string]config{
		`allowed[1]: Invalid value: "https://a.io": it is a URL, not a hostname; write "a.io"`:                                                                          {Allowed: []string{"a.io", "https://a.io"}},
		`allowed[0]: Invalid value: "^a.*$": it looks like a regular expression; move it to allowedRegex`:                                                               {Allowed: []string{"^a.*$"}},
		`shared[0]: Invalid value: "a.io:80": a hostname has no port; write "a.io"`:                                                                                     {Shared: []string{"a.io:80"}},
		`allowedDomains[0]: Invalid value: "*.a.io": a domain already covers everything under it; write "a.io"`:                                                         {AllowedDomains: []string{"*.a.io"}},
		`allowCatchAll: Forbidden: denyWildcards denies every catch-all; unset one of the two`:                                                                          {AllowCatchAll: new(true), DenyWildcards: new(true)},
		`mode: Unsupported value: "warn": supported values: "Enforce", "Warn"`:                                                                                          {Mode: "warn"},
		`allowed: Too many: 10001: must have at most 10000 items`:                                                                                                       {Allowed: make([]string, 10_001)},
		`allowedRegex: Too long: may not be more than 4096 characters`:                                                                                                  {AllowedRegex: strings.Repeat("a", 4097)},
		`allowedRegex: Invalid value: " ": it is blank; write an expression or remove the field`:                                                                        {AllowedRegex: " "},
		"allowedRegex: Invalid value: \"a)|(b\": unexpected ) at `a)|(b`; write RE2 syntax, with \\ before punctuation that is meant literally":                         {AllowedRegex: "a)|(b"},
		"allowedRegex: Invalid value: \"(?!a)\": invalid or unsupported Perl syntax at `(?!`; RE2 has no lookahead or lookbehind, so match what is wanted directly":     {AllowedRegex: "(?!a)"},
		"allowedRegex: Invalid value: \"*.a.io\": it is a wildcard, not a regular expression; write `[a-z0-9-]+\\.a\\.io`, or put \"a.io\" in allowedDomains":           {AllowedRegex: "*.a.io"},
		`allowedRegex: Invalid value: "` + strings.Repeat("a{1000}", 21) + `": it expands to more than 20000 steps; use + or * in place of large counts such as {1000}`: {AllowedRegex: strings.Repeat("a{1000}", 21)},
	} {
		m, errs := Compile(&cfg)
		if m != nil || len(errs) != 1 || errs[0].Error() != "spec.hostValidationConfig."+want {
			t.Errorf("got  %v\nwant %s", errs, want)
		}
	}
}

func TestCompileCutsALongListOfErrors(t *testing.T) {
	_, errs := Compile(&config{Allowed: make([]string, 25)})
	const want = "spec.hostValidationConfig.allowed: Invalid value: 5 more entries are malformed"
	if len(errs) != maxErrors+1 || errs[maxErrors].Error() != want {
		t.Errorf("got %v", errs)
	}
}
