package tenancy

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/hostfence/hostfence/api/v1beta3"
)

func withBindings(entries string) string { return "accessControl: {bindings: [" + entries + "]}\n" }

func TestWhatBindingsGive(t *testing.T) {
	const private = "namespaces: {sandboxes: {private: true}}"
	dev, sandbox := inRed("red-dev", nil), inRed("red-amy-sandbox", keys{SandboxOf: "amy"})
	foreign := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "red-x", Labels: keys{v1beta3.TenantLabel: "blue"}}}
	editors := func(names string) []string {
		return []string{"RoleBinding hostfence-editors edit: " + names, "RoleBinding hostfence-editors-routes hostfence-tenant-editor: " + names}
	}
	for sentence, c := range map[string]struct {
		spec string
		ns   *corev1.Namespace
		want []string
	}{
		"a role comes with its rights on routes": {withBindings(`{users: [amy], role: editor}`), dev, editors("amy")},
		"in a namespace that is named":           {withBindings(`{users: [amy], role: editor, namespaces: [red-qa, red-dev]}`), dev, editors("amy")},
		"or that a pattern matches":              {withBindings(`{users: [amy], role: editor, namespaces: ["r*-d*"]}`), dev, editors("amy")},
		"but not by a part of its name":          {withBindings(`{users: [amy], role: editor, namespaces: [dev, red, red-de, "red-dev-*"]}`), dev, nil},
		"nor in another tenant's":                {withBindings(`{users: [amy], role: editor, namespaces: [red-x, "*"]}`), foreign, nil},
		"an empty list is not all":               {withBindings(`{users: [amy], role: editor, namespaces: []}`), dev, nil},
		"a malformed pattern matches nothing":    {withBindings(`{users: [amy], role: editor, namespaces: ["red-de?", "red-[a-z]ev"]}`), dev, nil},
		"a malformed role gives nothing":         {withBindings(`{users: [amy], role: admin}, {users: [amy], role: editor, clusterRole: debugger}`), dev, nil},
		"entries join the role's members": {
			`accessControl: {editors: {users: [zoe, amy]}, bindings: [{users: [amy, bob], groups: [qa], role: editor}]}`, dev, editors("qa amy bob zoe"),
		},
		"a ClusterRole gets one binding": {
			withBindings(`{users: [bob], clusterRole: debugger}, {users: [amy], clusterRole: debugger}, {users: [eve], clusterRole: cluster-admin}`),
			dev, []string{"RoleBinding hostfence-clusterrole-debugger debugger: amy bob"},
		},
		"hostfence's own is not given, though it is bindable": {withBindings(`{users: [amy], clusterRole: hostfence-namespace-owner}`), dev, nil},
		"a private sandbox stays its user's": {
			withBindings(`{users: [amy, bob], role: editor, namespaces: [red-amy-sandbox]}, {groups: [amy], clusterRole: debugger}`) + private, sandbox, editors("amy"),
		},
		"every subject reads the Tenant, and gets nothing else across the cluster": {
			withBindings(`{users: [amy], role: editor, namespaces: [red-qa]}, {groups: [on-call], clusterRole: debugger}`), nil,
			[]string{"ClusterRole hostfence:tenant:red", "ClusterRoleBinding hostfence:tenant:red hostfence:tenant:red: on-call amy"},
		},
	} {
		t.Run(sentence, func(t *testing.T) {
			g := NewWithT(t)
			given := Desired(Inputs{Tenant: red(t, c.spec), ReadableByMembers: true, BindableRoles: sets.New("debugger", NamespaceOwnerRole)}, c.ns)
			g.Expect(describe(given)).To(Equal(c.want))
			for _, item := range given.Access {
				g.Expect(item.Kind.Manages(item.Object)).To(BeTrue(), item.Object.GetName())
			}
		})
	}
}

func TestMistakesInBindings(t *testing.T) {
	const own = `: such names are kept for hostfence's own roles; set role instead, or name a ClusterRole of yours`
	const fullName = `: write a namespace's full name, in which * stands for any text, such as shop-pr-*`
	for entry, want := range map[string]string{
		`users: [amy], role: owner, namespaces: [red-dev, "red-pr-*", "*"]`: "",
		`users: [amy], clusterRole: "example.com:debugger"`:                 "",
		`users: [amy]`:              `.role: Required value: write owner, editor or viewer, or set clusterRole`,
		`users: [amy], role: admin`: `.role: Unsupported value: "admin": supported values: "owner", "editor", "viewer"`,
		`groups: [""], role: owner`: `.groups[0]: Required value: write a name or remove the entry`,
		`role: owner`:               `: this entry names nobody. Add users or groups, or remove it.`,

		`users: [amy], role: owner, clusterRole: a`:          `.clusterRole: Invalid value: "a": an entry has role or clusterRole; write two entries to give both`,
		`users: [amy], clusterRole: "*"`:                     `.clusterRole: Invalid value: "*": write the name of one ClusterRole, with only letters, digits and the characters - _ . :`,
		`users: [amy], clusterRole: hostfence-manager`:       `.clusterRole: Invalid value: "hostfence-manager"` + own,
		`users: [amy], clusterRole: "hostfence:tenant:blue"`: `.clusterRole: Invalid value: "hostfence:tenant:blue"` + own,
		`users: [amy], role: owner, namespaces: []`:          `.namespaces: Required value: list a namespace, or leave the field out for all of the tenant's`,
		`users: [amy], role: owner, namespaces: ["red-.*"]`:  `.namespaces[0]: Invalid value: "red-.*"` + fullName,
		`users: [amy], role: owner, namespaces: [""]`:        `.namespaces[0]: Invalid value: ""` + fullName,
		`users: [amy], role: owner, namespaces: [dev]`:       `.namespaces[0]: this list takes full names, and the Tenant lists no namespace "dev". Did you mean "red-dev"?`,
		`users: [amy], role: owner, namespaces: ["pr-*"]`:    `.namespaces[0]: this list takes full names, and the Tenant lists no namespace "pr-*". Did you mean "red-pr-*"?`,
	} {
		tenant := red(t, withBindings("{"+entry+"}")+"namespaces: {withTenantPrefix: [dev], selfService: {}}")
		var got []string
		for _, err := range Validate(tenant) {
			got = append(got, err.Error())
		}
		for _, w := range Warnings(tenant) {
			got = append(got, w.String())
		}
		NewWithT(t).Expect(strings.TrimPrefix(strings.Join(got, "\n"), "spec.accessControl.bindings[0]")).To(Equal(want), entry)
	}
}

func TestWhichChangesOfBindingsRevoke(t *testing.T) {
	const editor, debugger = `{users: [amy], role: editor, namespaces: [a, "b-*"]}`, `{groups: [on-call], clusterRole: debugger}, `
	for after, want := range map[string]struct{ revokes, removes bool }{
		editor + ", " + debugger:                                                 {},
		debugger + `{users: [amy, bob], role: editor}`:                           {},
		debugger + `{users: [amy], role: editor, namespaces: ["b-*", c, a]}`:     {},
		debugger + `{users: [amy], role: owner}`:                                 {revokes: true},
		debugger + `{users: [amy], role: viewer}`:                                {true, true},
		debugger + `{users: [amy], role: editor, namespaces: [a]}`:               {true, true},
		editor + `, {groups: [on-call], clusterRole: profiler}`:                  {true, true},
		editor + `, {groups: [on-call], clusterRole: debugger, namespaces: [a]}`: {true, true},
		editor:   {true, true},
		debugger: {true, true},
	} {
		g, from, to := NewWithT(t), red(t, withBindings(debugger+editor)), red(t, withBindings(after))
		g.Expect(Revokes(from, to)).To(Equal(want.revokes), after)
		removes := len(Removed(from, to)) > 0
		g.Expect(removes).To(Equal(want.removes), after)
	}
}

func TestOnlyBindByNameMakesARoleBindable(t *testing.T) {
	rule := func(verb, group, resource string, names ...string) rbacv1.PolicyRule {
		return rbacv1.PolicyRule{Verbs: []string{verb}, APIGroups: []string{group}, Resources: []string{resource}, ResourceNames: names}
	}
	NewWithT(t).Expect(BindableRoles([]rbacv1.PolicyRule{
		rule("bind", rbacv1.GroupName, "clusterroles", "debugger"), rule("*", "*", "*", "profiler"),
		rule("bind", rbacv1.GroupName, "clusterroles"), rule("*", "*", "*"),
		rule("get", rbacv1.GroupName, "clusterroles", "a"), rule("bind", rbacv1.GroupName, "roles", "b"), rule("bind", "", "clusterroles", "c"),
	})).To(Equal(sets.New("debugger", "profiler")))
}

func TestTheManifestThatAsksForBind(t *testing.T) {
	g, tenant := NewWithT(t), red(t, withBindings(`{users: [amy], clusterRole: a}, {users: [amy], clusterRole: b}`))
	g.Expect(AskForBind(tenant, sets.New("a", "b"), "own")).To(BeEmpty())
	g.Expect(AskForBind(tenant, sets.New("a"), "own")).To(Equal(fmt.Sprintf(bindManifest, "hostfence-bind-b", `"b"`, "own")))
	g.Expect(AskForBind(tenant, nil, "own")).To(MatchRegexp(`(?s)name: "hostfence-bind-a-[0-9a-f]{8}".*resourceNames: \["a", "b"\]`))

	var many string
	for i := range 100 {
		many += fmt.Sprintf("{users: [amy], clusterRole: r%098d},", i)
	}
	g.Expect(len(AskForBind(red(t, withBindings(many)), nil, strings.Repeat("n", 63)))).To(BeNumerically("<=", 2048), "a condition's message is cut there")
}
