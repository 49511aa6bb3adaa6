package policy

import (
	"errors"
	"fmt"

	"golang.org/x/net/publicsuffix"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
)

// Hairpinning is a tenant's compiled hairpinning settings. The zero value is off.
type Hairpinning struct {
	Enabled   bool
	allowlist nameSet
}

// CompileHairpinning compiles the settings. allowlist is the field path to use in errors.
func CompileHairpinning(settings v1beta3.Hairpinning, allowlist *field.Path) (Hairpinning, field.ErrorList) {
	var errs field.ErrorList
	names := compileList(allowlist, settings.Allowlist, parseHairpinEntry, &errs)
	if len(errs) > 0 {
		return Hairpinning{}, errs
	}
	return Hairpinning{Enabled: ptr.Deref(settings.Enabled, false), allowlist: names}, nil
}

// Unrestricted reports whether every name may hairpin, whoever serves it.
func (h Hairpinning) Unrestricted() bool { return h.Enabled && h.allowlist.empty() }

// Entry returns the entry of the allowlist that covers the name, or zero.
func (h Hairpinning) Entry(name hostname.Name) hostname.Name {
	for _, entry := range []hostname.Name{name, name.Parent().Wildcard()} {
		if h.allowlist.has(entry) && entry.Reaching(hostname.OneLabel).Covers(name) {
			return entry
		}
	}
	return ""
}

func parseHairpinEntry(entry string) (hostname.Name, error) {
	name, err := hostname.Parse(entry)
	if err != nil && looksLikeRegex(entry) {
		return "", errors.New(`regular expressions are not supported here; write a name, or "*." and a domain`)
	}
	if base := name.Base(); name.IsWildcard() {
		if suffix, icann := publicsuffix.PublicSuffix(string(base)); base.Labels() == 1 || (icann && suffix == string(base)) {
			return "", fmt.Errorf("it covers anybody's names; put the wildcard under a domain, as in %q", ("example." + base).Wildcard())
		}
	}
	return name, err
}
