package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/describe"
)

// grant gives some members one role.
type grant struct {
	v1beta3.Binding `json:",inline"`
	FromDefaults    bool `json:"fromDefaults,omitempty"`
}

// grantsOf returns the owners, editors and viewers, and then the bindings. t has the spec in force.
func grantsOf(t *v1beta3.Tenant) []grant {
	all, access := []grant{}, t.Spec.AccessControl
	add := func(role v1beta3.Role, m v1beta3.Members) {
		// Users and groups are fields of their own: the Tenant may set one, and the defaults the other.
		field := "accessControl." + string(role) + "s"
		if len(m.Users) > 0 {
			all = append(all, grant{v1beta3.Binding{Role: role, Users: m.Users}, t.Defaulted.Sets(field + ".users")})
		}
		if len(m.Groups) > 0 {
			all = append(all, grant{v1beta3.Binding{Role: role, Groups: m.Groups}, t.Defaulted.Sets(field + ".groups")})
		}
	}
	add(v1beta3.RoleOwner, access.Owners)
	add(v1beta3.RoleEditor, access.Editors)
	add(v1beta3.RoleViewer, access.Viewers)
	for i, b := range access.Bindings {
		all = append(all, grant{b, t.Defaulted.Sets(fmt.Sprintf("accessControl.bindings[%d]", i))})
	}
	return all
}

func grantLines(all []grant) (lines []string) {
	for _, g := range all {
		role := cmp.Or(string(g.Role), fmt.Sprintf("ClusterRole %q", g.ClusterRole))
		if len(g.Namespaces) > 0 {
			role += " in " + describe.QuotedList(g.Namespaces, "")
		}
		var who []string
		if len(g.Users) > 0 {
			who = append(who, "users "+describe.QuotedList(g.Users, ""))
		}
		if len(g.Groups) > 0 {
			who = append(who, "groups "+describe.QuotedList(g.Groups, ""))
		}
		lines = append(lines, describe.Marked(role+": "+cmp.Or(strings.Join(who, "; "), "nobody"), g.FromDefaults))
	}
	if lines == nil {
		return []string{"none"}
	}
	return lines
}
