package lint

import (
	"fmt"
	"strings"

	"golang.org/x/net/publicsuffix"
	"k8s.io/utils/ptr"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/hosts/policy"
	"github.com/hostfence/hostfence/internal/tenancy"
)

// maxPerField bounds the warnings for one field; one more line gives the total.
const maxPerField = 3

func allowedWarnings(cfg *v1beta3.HostValidationConfig) []tenancy.Warning {
	return listWarnings("allowed", cfg.Allowed, func(name hostname.Name) string {
		switch {
		case !name.IsWildcard():
		case ptr.Deref(cfg.DenyWildcards, false):
			return fmt.Sprintf("%q has no effect, because denyWildcards denies every wildcard; remove the entry or unset denyWildcards", name)
		case isPublicSuffix(name.Base()):
			return fmt.Sprintf("%q is a wildcard over a public suffix, where anybody can have a name; put it under a domain of your own", name)
		}
		return ""
	})
}

func domainWarnings(cfg *v1beta3.HostValidationConfig) []tenancy.Warning {
	problem := func(name hostname.Name) string {
		if !isPublicSuffix(name) {
			return ""
		}
		return fmt.Sprintf("%q is a public suffix, so this grants everybody's names under it; list a domain of your own", name)
	}
	return append(listWarnings("allowedDomains", cfg.AllowedDomains, problem), listWarnings("exclusiveDomains", cfg.ExclusiveDomains, problem)...)
}

func exceptionWarnings(cfg *v1beta3.HostValidationConfig, m *policy.Matcher) []tenancy.Warning {
	var hosts []string
	for _, e := range cfg.Exceptions {
		hosts = append(hosts, e.Host)
	}
	return listWarnings("exceptions", hosts, func(name hostname.Name) string {
		if e, ended := m.EndedException(name); ended {
			return fmt.Sprintf("the exception for %q ended at %s; remove it, or set a later until", name, e.End())
		}
		if _, needed := m.Exception(claims.Claim{Host: hostname.Pattern{Name: name}}); !needed {
			return fmt.Sprintf("the policy admits %q without this exception, and so also after its end; remove the exception, or narrow the grants", name)
		}
		return ""
	})
}

// listWarnings reports the entries for which problem returns a message.
func listWarnings(list string, entries []string, problem func(hostname.Name) string) []tenancy.Warning {
	var warnings []tenancy.Warning
	path, found := configPath+"."+list, 0
	for i, entry := range entries {
		name, err := hostname.Parse(entry)
		if err != nil {
			continue
		}
		if message := problem(name); message != "" {
			if found++; found <= maxPerField {
				warnings = append(warnings, tenancy.Warning{Field: fmt.Sprintf("%s[%d]", path, i), Message: message})
			}
		}
	}
	if found > maxPerField {
		warnings = append(warnings, tenancy.Warning{Field: path, Message: fmt.Sprintf("only the first %d of %d warnings are shown; fix them to see the rest", maxPerField, found)})
	}
	return warnings
}

// isPublicSuffix reports whether the names below domain belong to unrelated owners.
// A top-level domain that is not on the list, such as "internal", is the cluster's own.
func isPublicSuffix(domain hostname.Name) bool {
	// Asking about a child also catches rules of the form "*.domain".
	suffix, icann := publicsuffix.PublicSuffix("x0." + string(domain))
	return len(suffix) >= len(domain) && (icann || strings.Contains(suffix, "."))
}
