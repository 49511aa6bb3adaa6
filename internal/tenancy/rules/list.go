package rules

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/distribution/reference"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/hostfence/hostfence/api/v1beta3"
)

// maxListBytes keeps all lists together well within the 256 KiB that a namespace has for annotations.
const maxListBytes = 16 << 10

// addAllowed sets the rule even if every entry is malformed, and it then allows nothing.
func (r *Rules) addAllowed(rule string, path *field.Path, entries []string) {
	if len(entries) > 0 {
		r.annotations[prefix+rule], _ = r.formatList(rule, path, entries)
	}
}

// addDenied writes a list that is too long as an empty one, which the policy takes to deny everything.
// Leaving out its end would admit what that names.
func (r *Rules) addDenied(rule string, path *field.Path, entries []string) {
	if list, whole := r.formatList(rule, path, entries); !whole {
		r.annotations[prefix+rule] = ""
	} else if list != "" {
		r.annotations[prefix+rule] = list
	}
}

// formatList returns the well-formed entries that fit, and whether all did. The text, as in: "standard", "fast",
// is both what the policy parses and what a denial shows.
func (r *Rules) formatList(rule string, path *field.Path, entries []string) (list string, whole bool) {
	const separator = ", "
	var quoted []string
	size := 0
	for i, entry := range entries {
		parsed, err := parseEntry(rule, entry)
		if err != nil {
			r.Errors = append(r.Errors, field.Invalid(path.Index(i), entry, err.Error()))
			continue
		}
		parsed = strconv.Quote(parsed)
		if slices.Contains(quoted, parsed) {
			continue
		}
		if size += len(parsed) + len(separator); size > maxListBytes {
			r.Errors = append(r.Errors, field.Invalid(path, len(entries), fmt.Sprintf("a list holds at most %d KiB, which is its first %d entries; shorten it", maxListBytes>>10, i)))
			return strings.Join(quoted, separator), false
		}
		quoted = append(quoted, parsed)
	}
	return strings.Join(quoted, separator), true
}

// hasRegistry tells a registry from the first segment of a path, as container runtimes do.
var hasRegistry = regexp.MustCompile(`^(localhost|[^/]*[.:A-Z][^/]*)/`)

// parseEntry returns the form in which an entry of a list is compared, or says how to correct it. An entry is an
// object's name, unless its rule has a case here. None may have a quote, a comma or a backslash.
func parseEntry(rule, entry string) (string, error) {
	switch {
	case rule == "serviceAccounts" && entry == "":
		return "default", nil
	case entry == "":
		return "", nil
	case rule == "imageRegistries":
		return parseRegistry(entry)
	case rule == "nodePools" && len(validation.IsValidLabelValue(entry)) > 0:
		return "", errors.New("write the value of the nodes' label " + v1beta3.PoolKey + ": up to 63 letters, digits, hyphens, underscores and dots")
	case rule == "nodePools":
		return entry, nil
	case rule == "ingressClasses" && len(validation.IsQualifiedName(entry)) == 0:
		// The legacy annotation can also say azure/application-gateway.
		return entry, nil
	case len(validation.IsDNS1123Subdomain(entry)) > 0:
		return "", errors.New("write one exact name, in lower-case letters, digits, hyphens and dots")
	}
	return entry, nil
}

func parseRegistry(entry string) (string, error) {
	// An entry is well-formed if an image can lie under it. With two segments, the parser adds no library/.
	const under = "/a/b"
	image, err := reference.ParseNormalizedNamed(entry + under)
	if err != nil || !hasRegistry.MatchString(entry+under) || entry != strings.ToLower(entry) {
		return "", errors.New("write a registry, or a registry and a path, such as ghcr.io/red: in lower case, and with no scheme, wildcard, tag or final slash")
	}
	return strings.TrimSuffix(image.Name(), under), nil
}
