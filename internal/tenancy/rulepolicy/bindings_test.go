package rulepolicy

import (
	"fmt"
	"strings"
	"testing"
)

func binding(subjects ...string) string {
	var items []string
	for _, s := range subjects {
		kind, name, _ := strings.Cut(s, " ")
		items = append(items, fmt.Sprintf("{kind: %s, name: %q}", kind, name))
	}
	return "RoleBinding subjects: [" + strings.Join(items, ", ") + "]"
}

func TestWhomMembersBind(t *testing.T) {
	const mayBind = "accessControl: {ownersMayBind: true}"
	denial := func(index int, subject string) string {
		return fmt.Sprintf(`subjects[%d]: BindingNotAllowed: tenant "red" may not bind %s. Members bind only ServiceAccounts and their groups. `+
			"Ask your platform team to list it in spec.accessControl of the Tenant, or to set spec.accessControl.ownersMayBind: true.", index, subject)
	}
	var crowd []string
	for i := range 500 {
		crowd = append(crowd, fmt.Sprintf("User user-%d@example.org", i))
	}
	writes := map[string]write{
		"ServiceAccounts pass in each spelling": {object: binding("ServiceAccount web", "User system:serviceaccount:ci:deployer", "Group system:serviceaccounts:ci")},
		"people are refused": {
			object: binding("ServiceAccount web", "User amy", "Group oidc/devs"), want: []string{denial(1, `User "amy"`), denial(2, `Group "oidc/devs"`)},
		},
		"a prefix counts only for its own kind": {
			object: binding("User system:serviceaccounts:ci", "Group system:serviceaccount:ci:x"),
			want:   []string{denial(0, `User "system:serviceaccounts:ci"`), denial(1, `Group "system:serviceaccount:ci:x"`)},
		},
		"ownersMayBind permits people":        {rules: mayBind, object: binding("User amy", "Group devs")},
		"false is as unset":                   {rules: "accessControl: {ownersMayBind: false}", object: binding("User amy"), want: []string{denial(0, `User "amy"`)}},
		"an update may keep and drop":         {stored: binding("User amy", "User bob", "Group system:authenticated"), object: binding("Group system:authenticated", "User bob")},
		"also in a long list":                 {stored: binding(crowd...), object: binding(crowd[1:]...)},
		"an update is judged on what it adds": {stored: binding("User amy"), object: binding("User amy", "Group amy"), want: []string{denial(1, `Group "amy"`)}},
		"a long name is shortened":            {object: binding("User " + strings.Repeat("a", 300)), want: []string{denial(0, `User "`+strings.Repeat("a", 200)+`..."`)}},
	}
	for _, subject := range []string{
		"Group system:authenticated", "Group system:unauthenticated", "Group system:serviceaccounts",
		"Group system:authenticated:oauth", "Group system:cattle:authenticated", "User system:anonymous",
	} {
		kind, name, _ := strings.Cut(subject, " ")
		writes[name+" is refused even with ownersMayBind"] = write{rules: mayBind, object: binding(subject), want: []string{fmt.Sprintf(
			`subjects[0]: BindingNotAllowed: tenant "red" may not bind %s %q, which means everybody. `+
				"Name a ServiceAccount, or ask your platform team to list it in spec.accessControl of the Tenant.", kind, name)}}
	}
	judgeAll(t, "", writes)
}

func TestHostfencesOwnBindings(t *testing.T) {
	const labelled = "RoleBinding metadata: {name: ci, labels: {hostfence.dev/tenant: red}}"
	named := func(name string) string { return "RoleBinding metadata: {name: " + name + "}" }
	byName := []string{"metadata.name: BindingProtected: RoleBindings named hostfence-* follow spec.accessControl of the Tenant. Ask your platform team to change that, or use another name."}
	byLabel := []string{"metadata.labels[hostfence.dev/tenant]: BindingProtected: RoleBindings with this label follow spec.accessControl of the Tenant. " +
		"Ask your platform team to change that, or leave the label out."}
	writes := map[string]write{
		"no new binding gets the prefix":              {object: named("hostfence-ci"), want: byName},
		"a stored one with the prefix stays editable": {stored: named("hostfence-ci"), object: named("hostfence-ci")},
		"the label is not added":                      {stored: named("ci"), object: labelled, want: byLabel},
		"the label is not removed":                    {stored: labelled, object: named("ci"), want: byLabel},
	}
	for _, name := range []string{"owners", "owners-routes", "editors", "editors-routes", "viewers", "viewers-routes", "self-service", "clusterrole-debugger"} {
		writes[name+" is not changed"] = write{stored: named("hostfence-" + name), object: named("hostfence-" + name), want: byName}
	}
	judgeAll(t, "", writes)
}
