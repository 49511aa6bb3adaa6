package access

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/yaml"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/tenancy/defaults"
)

func parse[T any](t *testing.T, fields string) *T {
	value := new(T)
	NewWithT(t).Expect(yaml.UnmarshalStrict([]byte("{"+fields+"}"), value)).To(Succeed())
	return value
}

func spell(rows []Row) string {
	var all []string
	for _, r := range rows {
		all = append(all, fmt.Sprint(r.Subject, " ", r.Role, " ", r.From()))
	}
	return strings.Join(all, ", ")
}

func TestWhereAccessComesFrom(t *testing.T) {
	// The stored bindings are what the manager writes for the spec stored, or else for spec.
	for sentence, c := range map[string]struct{ spec, defaults, stored, sandboxOf, rows, pending string }{
		"a role is one row, though it has two bindings": {spec: "accessControl: {editors: {users: [amy]}}", rows: "amy editor Tenant"},
		"the Tenant sets a role's users, and the defaults its groups": {
			spec: "accessControl: {owners: {users: [amy]}}", defaults: "accessControl: {owners: {groups: [leads]}}", rows: "amy owner Tenant, leads owner defaults",
		},
		"both give the same role": {
			spec: "accessControl: {bindings: [{users: [amy], role: viewer}]}", defaults: "accessControl: {bindings: [{users: [amy], role: viewer}]}",
			rows: "amy viewer Tenant, amy viewer defaults",
		},
		"an entry for other namespaces gives nothing": {spec: "accessControl: {bindings: [{users: [amy], role: owner, namespaces: [red-prod]}]}"},
		"a clusterRole waits for the right to bind it": {
			spec: "accessControl: {bindings: [{users: [amy], clusterRole: bindable}, {users: [bob], clusterRole: other}]}",
			rows: "amy ClusterRole/bindable Tenant", pending: "bob ClusterRole/other Tenant",
		},
		"a private sandbox is its user's alone": {
			spec: "accessControl: {editors: {users: [amy, bob]}}, namespaces: {sandboxes: {enabled: true, private: true}}", sandboxOf: "bob", rows: "bob editor Tenant",
		},
		"a suspended owner is a viewer": {spec: "accessControl: {owners: {users: [amy]}}, suspended: {reason: unpaid}", rows: "amy viewer Tenant"},
		"a removed member has access until the manager acts": {
			spec: "accessControl: {viewers: {users: [bob]}}", stored: "accessControl: {viewers: {users: [amy]}}", pending: "bob viewer Tenant",
			rows: "amy ClusterRole/hostfence-tenant-viewer RoleBinding/hostfence-viewers-routes, amy ClusterRole/view RoleBinding/hostfence-viewers",
		},
	} {
		t.Run(sentence, func(t *testing.T) {
			inForce := func(spec string) *v1beta3.Tenant {
				return defaults.New(parse[v1beta3.TenantSpec](t, c.defaults)).Apply(parse[v1beta3.Tenant](t, "metadata: {name: red}, spec: {"+spec+"}"))
			}
			ns := &namespace{tenant: inForce(c.spec), ObjectMeta: metav1.ObjectMeta{
				Name: "red-dev", Labels: map[string]string{v1beta3.TenantLabel: "red"}, Annotations: map[string]string{tenancy.SandboxOf: c.sandboxOf},
			}}
			in := tenancy.Inputs{Tenant: ns.tenant, BindableRoles: sets.New("bindable")}
			if c.stored != "" {
				in.Tenant = inForce(c.stored)
			}
			for _, item := range tenancy.Desired(in, &corev1.Namespace{ObjectMeta: ns.ObjectMeta}).Access {
				ns.bindings = append(ns.bindings, item.Object.(*rbacv1.RoleBinding))
			}
			var l Listing
			l.addNamespace(ns)
			l.sort()
			NewWithT(t).Expect([]string{spell(l.Rows), spell(l.Pending)}).To(Equal([]string{c.rows, c.pending}))
		})
	}
}

func TestSomeoneAddedToABindingOfKubernetesIsNotRoutine(t *testing.T) {
	var l Listing
	l.addClusterBinding(parse[rbacv1.ClusterRoleBinding](t, `metadata: {name: gc, labels: {kubernetes.io/bootstrapping: rbac-defaults}},
  roleRef: {kind: ClusterRole, name: gc}, subjects: [{kind: ServiceAccount, namespace: kube-system, name: gc}, {kind: User, name: amy}]`), "")
	NewWithT(t).Expect(spell(l.ClusterWide)).To(Equal("amy ClusterRole/gc ClusterRoleBinding/gc"))
	NewWithT(t).Expect(spell(l.Routine)).To(Equal("system:serviceaccount:kube-system:gc ClusterRole/gc ClusterRoleBinding/gc"))
}

func TestASubjectHasTheRolesOfItsBuiltInGroups(t *testing.T) {
	for subject, want := range map[string][]string{
		"amy":                          {"amy", "system:authenticated"},
		"system:serviceaccount:ci:bot": {"system:authenticated", "system:serviceaccounts", "system:serviceaccounts:ci"},
		"system:anonymous":             {"system:unauthenticated"},
	} {
		l := Listing{Rows: []Row{{Kind: "User", Subject: "amy"}, {Kind: "User", Subject: "system:serviceaccounts"}}}
		for _, group := range []string{"authenticated", "serviceaccounts", "serviceaccounts:ci", "serviceaccounts:other", "unauthenticated"} {
			l.Rows = append(l.Rows, Row{Kind: "Group", Subject: "system:" + group})
		}
		l.Keep([]string{subject})
		var got []string
		for _, r := range l.Rows {
			got = append(got, r.Subject)
		}
		NewWithT(t).Expect(got).To(Equal(want), subject)
	}
}
