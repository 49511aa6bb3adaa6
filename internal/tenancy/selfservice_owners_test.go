package tenancy

import (
	"fmt"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
)

const previews = `
namespaces: {selfService: {}, sandboxes: {private: true}}
accessControl:
  owners: {users: [amy]}
  bindings:
  - {users: [ci], role: owner, namespaces: ["red-pr-*"]}
  - {groups: [qa], role: owner, namespaces: [red-test, "blue-*"]}
  - {users: [bob], role: owner}
  - {users: [ci, eve], role: editor}
  - {users: [zoe], clusterRole: admin}`

func TestReviewOwner(t *testing.T) {
	refusal := func(patterns string) string {
		return `[metadata.name: NamespaceNotAllowed: in tenant "red" you own only the namespaces that match ` + patterns +
			`, and not "red-x". Use such a name, or ask your platform team to extend spec.accessControl.bindings.]`
	}
	for sentence, c := range map[string]struct {
		user, group, name string
		owner             bool
		want              string
	}{
		"owners have every name":              {"amy", "qa", "red-x", true, "[]"},
		"so has an entry without namespaces":  {"bob", "", "red-x", true, "[]"},
		"an entry has what it matches":        {"ci", "", "red-pr-1", true, "[]"},
		"and not what it only edits":          {"ci", "", "red-x", true, refusal("red-pr-*")},
		"a group's entry adds to the user's":  {"ci", "qa", "red-test", true, "[]"},
		"a refusal gives the names of both":   {"ci", "qa", "red-x", true, refusal("blue-*, red-pr-*, red-test")},
		"an editor is no owner":               {"eve", "", "red-x", false, "[]"},
		"nor is who has a ClusterRole":        {"zoe", "", "red-x", false, "[]"},
		"nor a user with the name of a group": {"qa", "ci", "red-test", false, "[]"},
	} {
		tenant, groups := red(t, previews), []string{c.group}
		if owner, got := IsOwner(tenant, c.user, groups), fmt.Sprint(ReviewOwner(tenant, c.user, groups, c.name)); owner != c.owner || got != c.want {
			t.Errorf("%s: got %t, %s", sentence, owner, got)
		}
	}
}

func TestOwnersDeleteOnlyWhatTheyMatch(t *testing.T) {
	g, in := NewWithT(t), Inputs{Tenant: red(t, previews), SelfServiceConfined: true}
	const binding = "RoleBinding hostfence-self-service hostfence-namespace-owner: "
	g.Expect(describe(Desired(in, ownersOwn("red-pr-1")))).To(ContainElement(binding + "amy bob ci"))
	g.Expect(describe(Desired(in, ownersOwn("red-x")))).To(ContainElement(binding + "amy bob"))
	g.Expect(describe(Desired(in, nil))).To(ConsistOf("ClusterRoleBinding hostfence:self-service:red hostfence-namespace-creator: qa amy bob ci"))
}

func TestWhoReadsWhichNamespaces(t *testing.T) {
	sandbox := ownersOwn("red-pr-sandbox")
	sandbox.Annotations[SandboxOf] = "pr"
	namespaces := []*corev1.Namespace{ownersOwn("red-pr-1"), inRed("red-pr-listed", nil), sandbox, ownersOwn("red-x")}
	for sentence, c := range map[string]struct {
		in   Inputs
		want []string
	}{
		"owners watch what they may delete": {Inputs{SelfServiceConfined: true, Namespaces: namespaces, ReadableByMembers: true}, []string{
			"amy [red-pr-1 red-x]", "bob [red-pr-1 red-x]", "ci [red-pr-1]",
		}},
		"nothing without such a namespace":     {in: Inputs{SelfServiceConfined: true}},
		"nothing without the admission policy": {in: Inputs{Namespaces: namespaces}},
		"with namespacesVisible, members read all": {Inputs{SelfServiceConfined: true, Namespaces: namespaces, NamespacesVisible: true}, []string{
			"amy []", "bob []", "ci []", "eve []", "qa []", "zoe []",
		}},
	} {
		t.Run(sentence, func(t *testing.T) {
			g := NewWithT(t)
			c.in.Tenant = red(t, previews)
			var got []string
			rules := map[string][]rbacv1.PolicyRule{}
			for _, item := range Desired(c.in, nil).Access {
				g.Expect(item.Kind.Manages(item.Object)).To(BeTrue(), item.Object.GetName())
				switch o := item.Object.(type) {
				case *rbacv1.ClusterRole:
					rules[o.Name] = slices.DeleteFunc(o.Rules, func(r rbacv1.PolicyRule) bool { return r.Resources[0] != "namespaces" })
				case *rbacv1.ClusterRoleBinding:
					for _, rule := range rules[o.RoleRef.Name] {
						for _, s := range o.Subjects {
							got = append(got, fmt.Sprint(s.Name, " ", rule.ResourceNames))
						}
					}
				}
			}
			g.Expect(got).To(ConsistOf(c.want))
		})
	}
}
