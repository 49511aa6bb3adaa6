package describe

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// Plural gives "1 host" and "2 hosts".
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// QuotedList returns empty if there is no entry.
func QuotedList(entries []string, empty string) string {
	quoted := make([]string, len(entries))
	for i, entry := range entries {
		quoted[i] = strconv.Quote(entry)
	}
	return cmp.Or(strings.Join(quoted, ", "), empty)
}

// Object gives "Ingress red-dev/web" and "Tenant red". Any part may be empty.
func Object(kind, namespace, name string) string {
	return strings.TrimSpace(kind + " " + strings.TrimPrefix(namespace+"/"+name, "/"))
}

// Marked says of a text that it rests on the HostfenceConfig's tenants.defaults.
func Marked(text string, fromDefaults bool) string {
	if fromDefaults {
		return text + " (from the defaults)"
	}
	return text
}
