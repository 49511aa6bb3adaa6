package policy

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/wording"
)

const (
	shownEntries     = 5
	shownRegexLength = 200
	// maxTypos is the edit distance within which a name counts as a near miss.
	maxTypos = 2
)

// describe lists the grants for a denial's "Allowed:" line, with a few entries of each.
func (m *Matcher) describe() string {
	var parts []string
	if !m.allowed.empty() {
		parts = append(parts, sample(m.allowed.sorted))
	}
	if domains := slices.Concat(m.exclusive.sorted, m.domains.sorted); len(domains) > 0 {
		parts = append(parts, "anything in or under "+sample(domains))
	}
	if m.regex != nil {
		shown := m.regex.String()
		if len(shown) > shownRegexLength {
			shown = shown[:shownRegexLength] + "..."
		}
		parts = append(parts, "names that match "+Backquote(shown))
	}
	if m.allowGenerated {
		parts = append(parts, "hosts that OpenShift generates for Routes")
	}
	return strings.Join(parts, "; ")
}

func sample(names []hostname.Name) string {
	var quoted []string
	for _, name := range names[:min(len(names), shownEntries)] {
		quoted = append(quoted, strconv.Quote(string(name)))
	}
	return strings.Join(quoted, ", ") + wording.AndMore(len(names)-shownEntries)
}

// hint guesses why the developer expected the name to pass. It may be empty.
func (m *Matcher) hint(c claims.Claim) string {
	name := c.Host.Name
	if e, ended := m.EndedException(name); ended {
		return "Its exception ended at " + e.End() + "."
	}
	if c.Generated {
		return "OpenShift generates this host, and the policy does not set allowGeneratedHosts."
	}
	for domain := range name.Ancestors() {
		if m.allowed.has(domain.Wildcard()) {
			return fmt.Sprintf("The entry %q permits only that wildcard itself; the names under it need %q in allowedDomains.",
				domain.Wildcard(), domain)
		}
	}
	if name.IsWildcard() && m.regex != nil && m.regex.Matches("any."+name.Base()) {
		return "A regex never permits a wildcard; it has to be in allowed, or under one of allowedDomains."
	}
	if c.Redirect || c.Source == claims.FromParent || c.Source == claims.FromParentRouter || c.Source == claims.FromPods {
		return "" // The developer did not write this name, so it has no typo to correct.
	}
	if meant := m.nearMiss(name); meant != "" {
		return fmt.Sprintf("Did you mean %q?", meant)
	}
	return ""
}

// nearMiss returns the closest name that the policy admits, if one is close.
func (m *Matcher) nearMiss(name hostname.Name) hostname.Name {
	candidates := m.allowed.near(name)
	domains := slices.Concat(m.exclusive.near(name), m.domains.near(name))
	if m.regex != nil && m.regex.Domain() != "" {
		domain := m.regex.Domain()
		domains = append(domains, domain)
		if name.Under(domain) {
			prefix := strings.TrimSuffix(string(name), "."+string(domain))
			candidates = append(candidates, hostname.Name(strings.ReplaceAll(prefix, ".", "-"))+"."+domain)
		}
	}
	labels := strings.Split(string(name), ".")
	for _, domain := range domains {
		kept := labels[:max(0, len(labels)-domain.Labels())]
		candidates = append(candidates, hostname.Name(strings.TrimPrefix(strings.Join(kept, ".")+"."+string(domain), ".")))
	}

	best, distance := hostname.Name(""), maxTypos+1
	for _, candidate := range candidates {
		if gap := len(candidate) - len(name); max(gap, -gap) >= distance || candidate.IsWildcard() != name.IsWildcard() {
			continue
		}
		if d := levenshtein.ComputeDistance(string(name), string(candidate)); d < distance && m.admits(candidate) {
			best, distance = candidate, d
		}
	}
	return best
}

func (m *Matcher) admits(candidate hostname.Name) bool {
	name, err := hostname.Parse(string(candidate))
	return err == nil && m.Check(claims.Claim{Host: name.Reaching(hostname.Literal)}) == ""
}
