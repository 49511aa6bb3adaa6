package tenancy

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
)

// Purpose says what one of hostfence's RoleBindings does for a grant.
type Purpose int

const (
	// GivesRole is the binding of the grant's own role, such as edit for an editor.
	GivesRole Purpose = iota
	// GivesRoutes is the binding that completes a Role with the kinds that Kubernetes' own role lacks.
	GivesRoutes
	// GivesNamespace is the binding that lets owners change and delete a self-service namespace.
	GivesNamespace
)

// GrantsBehind returns those of a namespace's grants for which hostfence keeps the stored binding.
// There are none for anybody else's binding, whatever its name.
func GrantsBehind(in Inputs, grants []Grant, b *rbacv1.RoleBinding) ([]Grant, Purpose) {
	is := func(name, role string) bool {
		return b.Name == name && b.RoleRef == clusterRole(role) && b.Labels[OwnerLabel] == in.Tenant.Name
	}
	for _, r := range roles(in.Tenant) {
		if is(r.binding(), r.builtIn) {
			return WithRole(grants, r.name), GivesRole
		} else if is(r.routesBinding(), r.routes) {
			return WithRole(grants, r.name), GivesRoutes
		}
	}
	if is(SelfServiceBinding, NamespaceOwnerRole) {
		return selfServiceOwners(in, grants), GivesNamespace
	}
	return slices.DeleteFunc(slices.Clone(grants), func(g Grant) bool {
		return g.ClusterRole == "" || !is(clusterRolePrefix+g.ClusterRole, g.ClusterRole)
	}), GivesRole
}

// IsOwnClusterBinding reports whether hostfence keeps the binding so that members can read their Tenant or use self-service.
func IsOwnClusterBinding(b *rbacv1.ClusterRoleBinding) bool {
	tenant := b.Labels[OwnerLabel]
	return tenant != "" && (isClusterRoleName(tenant, b.Name) && b.RoleRef == clusterRole(b.Name) ||
		b.Name == creatorPrefix+tenant && b.RoleRef == clusterRole(CreatorRole))
}
