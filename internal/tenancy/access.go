package tenancy

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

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
	grants := GrantsIn(in.Tenant, ns)
	for _, r := range roles(in.Tenant) {
		subjects := Subjects(WithRole(grants, r.name))
		bind("hostfence-"+r.list(), r.builtIn, subjects)
		bind("hostfence-"+r.list()+"-routes", r.routes, subjects)
	}
	for _, name := range sets.List(ClusterRoles(grants).Intersection(in.BindableRoles)) {
		bind(clusterRolePrefix+name, name, Subjects(slices.DeleteFunc(slices.Clone(grants), func(g Grant) bool { return g.ClusterRole != name })))
	}
	if privateTo(in.Tenant, ns) == "" && IsSelfService(ns) {
		// It comes last, so whoever has this binding has the others.
		bind(SelfServiceBinding, NamespaceOwnerRole, selfServiceOwners(in))
	}
	return all
}

func isRoleBindingName(_, name string) bool {
	return name == SelfServiceBinding || strings.HasPrefix(name, clusterRolePrefix) || slices.ContainsFunc(roles(&v1beta3.Tenant{}), func(r role) bool {
		return strings.TrimSuffix(name, "-routes") == "hostfence-"+r.list()
	})
}

func updateRoleBinding(stored, want *rbacv1.RoleBinding) bool {
	stored.Subjects = want.Subjects
	return stored.RoleRef == want.RoleRef
}

// selfServiceOwners returns who may create namespaces. RBAC cannot limit a create to some names, so without
// the admission policy nobody may.
func selfServiceOwners(in Inputs) []rbacv1.Subject {
	if in.Tenant.Spec.Namespaces.SelfService == nil || !in.SelfServiceConfined {
		return nil
	}
	return subjectsOf(in.Tenant.Spec.AccessControl.Owners)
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

// readerRole lets members read their Tenant and the GatewayClasses.
func readerRole(in Inputs, _ *corev1.Namespace) []Object {
	if len(readers(in)) == 0 {
		return nil
	}
	return []Object{&rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: readerPrefix + in.Tenant.Name}, Rules: []rbacv1.PolicyRule{{
		APIGroups:     []string{v1beta3.GroupVersion.Group},
		Resources:     []string{"tenants"},
		ResourceNames: []string{in.Tenant.Name},
		Verbs:         []string{"get", "list", "watch"},
	}, {
		APIGroups: []string{"gateway.networking.k8s.io"},
		Resources: []string{"gatewayclasses"},
		Verbs:     []string{"get", "list", "watch"},
	}}}}
}

func isReaderName(tenant, name string) bool { return name == readerPrefix+tenant }

func updateClusterRole(stored, want *rbacv1.ClusterRole) bool {
	stored.Rules = want.Rules
	return true
}

// clusterRoleBindings gives all members the readerRole, and lets owners create namespaces.
func clusterRoleBindings(in Inputs, _ *corev1.Namespace) (all []Object) {
	bind := func(name, role string, subjects []rbacv1.Subject) {
		if len(subjects) > 0 {
			all = append(all, &rbacv1.ClusterRoleBinding{ObjectMeta: metav1.ObjectMeta{Name: name}, RoleRef: clusterRole(role), Subjects: subjects})
		}
	}
	bind(readerPrefix+in.Tenant.Name, readerPrefix+in.Tenant.Name, readers(in))
	bind(creatorPrefix+in.Tenant.Name, CreatorRole, selfServiceOwners(in))
	return all
}

func isClusterRoleBindingName(tenant, name string) bool {
	return isReaderName(tenant, name) || name == creatorPrefix+tenant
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

func readers(in Inputs) []rbacv1.Subject {
	if !in.ReadableByMembers {
		return nil
	}
	return Subjects(Grants(in.Tenant))
}
