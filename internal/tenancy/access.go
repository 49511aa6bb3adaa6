package tenancy

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
)

const (
	// CreatorRole names the ClusterRole that lets owners create namespaces.
	CreatorRole = "hostfence-namespace-creator"
	// NamespaceOwnerRole names the ClusterRole that lets them change and delete the namespace in which it is bound.
	NamespaceOwnerRole = "hostfence-namespace-owner"
	// SelfServiceBinding names the RoleBinding of that role in a self-service namespace.
	SelfServiceBinding = "hostfence-self-service"
)

type role struct {
	name    v1beta3.Role
	members v1beta3.Members
	// builtIn is Kubernetes' ClusterRole, such as edit. routes is hostfence's ClusterRole for
	// the kinds that builtIn lacks. It is not aggregated into builtIn, because that would
	// also give the rights in namespaces outside every tenant.
	builtIn, routes string
}

// list is the field of spec.accessControl that has the role's members, such as editors.
func (r role) list() string { return string(r.name) + "s" }

// binding and routesBinding name the RoleBindings of builtIn and of routes.
func (r role) binding() string       { return "hostfence-" + r.list() }
func (r role) routesBinding() string { return r.binding() + "-routes" }

func roles(t *v1beta3.Tenant) []role {
	access := t.Spec.AccessControl
	return []role{
		{v1beta3.RoleOwner, access.Owners, "admin", "hostfence-tenant-owner"},
		{v1beta3.RoleEditor, access.Editors, "edit", "hostfence-tenant-editor"},
		{v1beta3.RoleViewer, access.Viewers, "view", "hostfence-tenant-viewer"},
	}
}

// roleBindings gives each role that somebody has in the namespace two bindings, and each bindable ClusterRole one.
func roleBindings(in Inputs, ns *corev1.Namespace) (all []Object) {
	bind := func(name, role string, subjects []rbacv1.Subject) {
		if len(subjects) > 0 {
			all = append(all, &rbacv1.RoleBinding{ObjectMeta: metav1.ObjectMeta{Name: name}, RoleRef: clusterRole(role), Subjects: slices.Clone(subjects)})
		}
	}
	grants := grantsIn(in.Tenant, in.grants(), ns)
	for _, r := range roles(in.Tenant) {
		subjects := Subjects(WithRole(grants, r.name))
		bind(r.binding(), r.builtIn, subjects)
		bind(r.routesBinding(), r.routes, subjects)
	}
	for _, name := range sets.List(ClusterRoles(grants).Intersection(in.BindableRoles)) {
		bind(clusterRolePrefix+name, name, Subjects(slices.DeleteFunc(slices.Clone(grants), func(g Grant) bool { return g.ClusterRole != name })))
	}
	if ownersMayDelete(in.Tenant, ns) {
		// It comes last, so whoever has this binding has the others.
		bind(SelfServiceBinding, NamespaceOwnerRole, Subjects(selfServiceOwners(in, grants)))
	}
	return all
}

func isRoleBindingName(_, name string) bool {
	return name == SelfServiceBinding || name == CopierName || strings.HasPrefix(name, clusterRolePrefix) || slices.ContainsFunc(roles(&v1beta3.Tenant{}), func(r role) bool {
		return name == r.binding() || name == r.routesBinding()
	})
}

func updateRoleBinding(stored, want *rbacv1.RoleBinding) bool {
	stored.Subjects = want.Subjects
	return stored.RoleRef == want.RoleRef
}

// Among returns the subjects that others has too.
func Among(subjects, others []rbacv1.Subject) []rbacv1.Subject {
	known := sets.New(others...)
	return slices.DeleteFunc(slices.Clone(subjects), func(s rbacv1.Subject) bool { return !known.Has(s) })
}

func clusterRole(name string) rbacv1.RoleRef {
	return rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: name}
}

func subjectsOf(m v1beta3.Members) []rbacv1.Subject {
	var all []rbacv1.Subject
	add := func(kind string, names []string) {
		for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
			if strings.TrimSpace(name) != "" {
				all = append(all, rbacv1.Subject{APIGroup: rbacv1.GroupName, Kind: kind, Name: name})
			}
		}
	}
	add(rbacv1.GroupKind, m.Groups)
	add(rbacv1.UserKind, m.Users)
	return all
}

// The tenant's name follows these in the names of its cluster-wide objects.
const (
	readerPrefix  = "hostfence:tenant:"
	creatorPrefix = "hostfence:self-service:"
)

// givenRole is a ClusterRole of the tenant's own, with the subjects of its ClusterRoleBinding.
type givenRole struct {
	name     string
	rules    []rbacv1.PolicyRule
	subjects []rbacv1.Subject
}

func givenRoles(in Inputs) []givenRole { return append(readerRole(in), watcherRoles(in)...) }

// readerRole lets members read what the settings allow: their Tenant, its defaults and the GatewayClasses, and all namespaces.
func readerRole(in Inputs) []givenRole {
	var rules []rbacv1.PolicyRule
	if in.ReadableByMembers {
		rules = []rbacv1.PolicyRule{{
			APIGroups:     []string{v1beta3.GroupVersion.Group},
			Resources:     []string{"tenants"},
			ResourceNames: []string{in.Tenant.Name},
			Verbs:         []string{"get", "list", "watch"},
		}, {
			APIGroups: []string{"gateway.networking.k8s.io"},
			Resources: []string{"gatewayclasses"},
			Verbs:     []string{"get", "list", "watch"},
		}, {
			APIGroups: []string{v1alpha1.GroupVersion.Group},
			Resources: []string{"lastdefaults"},
			Verbs:     []string{"get"},
		}}
	}
	if in.NamespacesVisible {
		rules = append(rules, readNamespaces())
	}
	members := Subjects(in.grants())
	if len(rules) == 0 || len(members) == 0 {
		return nil
	}
	return []givenRole{{readerPrefix + in.Tenant.Name, rules, members}}
}

func givenClusterRoles(in Inputs, _ *corev1.Namespace) (all []Object) {
	for _, r := range givenRoles(in) {
		all = append(all, &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: r.name}, Rules: r.rules})
	}
	return all
}

func isClusterRoleName(tenant, name string) bool {
	return name == readerPrefix+tenant || strings.HasPrefix(name, watcherPrefix+tenant+":")
}

func updateClusterRole(stored, want *rbacv1.ClusterRole) bool {
	stored.Rules = want.Rules
	return true
}

// clusterRoleBindings binds the givenRoles, and lets owners create namespaces.
func clusterRoleBindings(in Inputs, _ *corev1.Namespace) (all []Object) {
	bind := func(name, role string, subjects []rbacv1.Subject) {
		if len(subjects) > 0 {
			all = append(all, &rbacv1.ClusterRoleBinding{ObjectMeta: metav1.ObjectMeta{Name: name}, RoleRef: clusterRole(role), Subjects: subjects})
		}
	}
	for _, r := range givenRoles(in) {
		bind(r.name, r.name, r.subjects)
	}
	bind(creatorPrefix+in.Tenant.Name, CreatorRole, Subjects(selfServiceOwners(in, in.grants())))
	return all
}

func isClusterRoleBindingName(tenant, name string) bool {
	return isClusterRoleName(tenant, name) || name == creatorPrefix+tenant
}

// bindsClusterRole keeps a binding from a role of that name which somebody else has made, with other rules.
func bindsClusterRole(binding, other Object) bool {
	role, isRole := other.(*rbacv1.ClusterRole)
	return isRole && binding.(*rbacv1.ClusterRoleBinding).RoleRef == clusterRole(role.Name)
}

func updateClusterRoleBinding(stored, want *rbacv1.ClusterRoleBinding) bool {
	stored.Subjects = want.Subjects
	return stored.RoleRef == want.RoleRef
}
