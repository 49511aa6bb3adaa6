package policy

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
)

// The CRD's schema has the first two limits too. They are repeated here for files that are
// checked offline, which no API server validates.
const (
	// MaxEntries is the most entries in one list.
	MaxEntries     = 10_000
	maxRegexLength = 4096
	// maxErrors bounds the errors reported for one list.
	maxErrors = 20
)

// Compile builds the matcher for cfg, which may be nil. With errors there is no matcher.
func Compile(cfg *v1beta3.HostValidationConfig) (*Matcher, field.ErrorList) {
	if cfg == nil {
		return &Matcher{}, nil
	}
	path := field.NewPath("spec", "hostValidationConfig")
	var errs field.ErrorList
	m := &Matcher{
		exclusive:      compileList(path.Child("exclusiveDomains"), cfg.ExclusiveDomains, parseDomain, &errs),
		allowed:        compileList(path.Child("allowed"), cfg.Allowed, parseAllowed, &errs),
		domains:        compileList(path.Child("allowedDomains"), cfg.AllowedDomains, parseDomain, &errs),
		shared:         compileList(path.Child("shared"), cfg.Shared, hostname.Parse, &errs),
		exceptions:     compileExceptions(path.Child("exceptions"), cfg.Exceptions, &errs),
		denyWildcards:  ptr.Deref(cfg.DenyWildcards, false),
		allowCatchAll:  ptr.Deref(cfg.AllowCatchAll, false),
		allowGenerated: ptr.Deref(cfg.AllowGeneratedHosts, false),
		warn:           cfg.Mode == v1beta3.ModeWarn,
	}
	if utf8.RuneCountInString(cfg.AllowedRegex) > maxRegexLength {
		errs = append(errs, field.TooLongCharacters(path.Child("allowedRegex"), "", maxRegexLength))
	} else if cfg.AllowedRegex != "" {
		var err error
		if m.regex, err = CompileRegex(cfg.AllowedRegex); err != nil {
			errs = append(errs, field.Invalid(path.Child("allowedRegex"), cfg.AllowedRegex, err.Error()))
		}
	}
	if m.allowCatchAll && m.denyWildcards {
		errs = append(errs, field.Forbidden(path.Child("allowCatchAll"), "denyWildcards denies every catch-all; unset one of the two"))
	}
	if cfg.Mode != "" && cfg.Mode != v1beta3.ModeEnforce && !m.warn {
		errs = append(errs, field.NotSupported(path.Child("mode"), string(cfg.Mode), []v1beta3.Mode{v1beta3.ModeEnforce, v1beta3.ModeWarn}))
	}
	if len(errs) > 0 {
		return nil, errs
	}
	m.allowance = m.describe()
	return m, nil
}

func compileList(path *field.Path, entries []string, parse func(string) (hostname.Name, error), errs *field.ErrorList) nameSet {
	if len(entries) > MaxEntries {
		*errs = append(*errs, field.TooMany(path, len(entries), MaxEntries))
		return nameSet{}
	}
	names := make([]hostname.Name, 0, len(entries))
	bad := 0
	for i, entry := range entries {
		name, err := parse(entry)
		if err == nil {
			names = append(names, name)
		} else if bad++; bad <= maxErrors {
			*errs = append(*errs, field.Invalid(path.Index(i), entry, err.Error()))
		}
	}
	if bad > maxErrors {
		*errs = append(*errs, field.Invalid(path, field.OmitValueType{}, fmt.Sprintf("%d more entries are malformed", bad-maxErrors)))
	}
	return newNameSet(names)
}

func parseAllowed(entry string) (hostname.Name, error) {
	name, err := hostname.Parse(entry)
	switch {
	case err == nil:
	case strings.TrimSpace(entry) == "*":
		err = errors.New("it is not a hostname; set allowCatchAll to permit catch-alls, or remove every grant to permit any name")
	case looksLikeRegex(entry):
		err = errors.New("it looks like a regular expression; move it to allowedRegex")
	}
	return name, err
}

func parseDomain(entry string) (hostname.Name, error) {
	name, err := hostname.Parse(entry)
	if name.IsWildcard() {
		return "", fmt.Errorf("a domain already covers everything under it; write %q", name.Base())
	}
	return name, err
}

func looksLikeRegex(entry string) bool { return strings.ContainsAny(entry, `^$\+|(`) }
