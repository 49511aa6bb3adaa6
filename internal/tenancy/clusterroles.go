package tenancy

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/hostfence/hostfence/api/v1beta3"
)

// clusterRolePrefix and the ClusterRole's name make the name of its RoleBinding. config/policy/own-bindings.yaml has it too.
const clusterRolePrefix = "hostfence-clusterrole-"

// ClusterRoles returns the names of those that the grants give.
func ClusterRoles(grants []Grant) sets.Set[string] {
	names := sets.New[string]()
	for _, g := range grants {
		names.Insert(g.ClusterRole)
	}
	return names.Delete("")
}

// BindableRoles returns the ClusterRoles on which the manager's rules give it the verb bind by name. Kubernetes
// would also let it bind a role whose rights it holds, or any role under a wildcard. Nobody has chosen such a role for tenants.
func BindableRoles(rules []rbacv1.PolicyRule) sets.Set[string] {
	has := func(list []string, want string) bool {
		return slices.Contains(list, want) || slices.Contains(list, "*")
	}
	names := sets.New[string]()
	for _, rule := range rules {
		if has(rule.Verbs, "bind") && has(rule.APIGroups, rbacv1.GroupName) && has(rule.Resources, "clusterroles") {
			names.Insert(rule.ResourceNames...)
		}
	}
	return names
}

// BoundRoles returns the ClusterRoles that the stored objects give for entries with clusterRole.
func BoundRoles(stored map[string]Objects) sets.Set[string] {
	names := sets.New[string]()
	for _, objects := range stored {
		for _, item := range objects.Access {
			if b, isBinding := item.Object.(*rbacv1.RoleBinding); isBinding && b.Name == clusterRolePrefix+b.RoleRef.Name {
				names.Insert(b.RoleRef.Name)
			}
		}
	}
	return names
}

// bindManifest is one document, so that it still parses when it is copied with the indentation of `kubectl get -o yaml`.
const bindManifest = `# The manager may not bind every clusterRole of spec.accessControl.bindings. The other entries are in force. To allow it, apply this:
apiVersion: v1
kind: List
items:
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata: {name: %[1]q}
  rules:
  - {apiGroups: [rbac.authorization.k8s.io], resources: [clusterroles], verbs: [bind], resourceNames: [%[2]s]}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata: {name: %[1]q}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %[1]q}
  subjects:
  - {kind: ServiceAccount, name: ` + managerAccount + `, namespace: %[3]q}
`

// maxBindList keeps the manifest within the length of a condition's message. Roles beyond it are asked for next.
const maxBindList = 1000

// AskForBind returns the manifest that lets the manager bind those of the Tenant's ClusterRoles that are not
// bindable, or "" if all are. own is hostfence's namespace.
func AskForBind(t *v1beta3.Tenant, bindable sets.Set[string], own string) string {
	missing := sets.List(ClusterRoles(Grants(t)).Difference(bindable))
	if len(missing) == 0 {
		return ""
	}
	name, list := missing[0], strconv.Quote(missing[0])
	for _, role := range missing[1:] {
		if len(list)+len(role) < maxBindList {
			list += ", " + strconv.Quote(role)
		}
	}
	// Each list gets objects of its own, so that applying one takes back no other.
	if len(missing) > 1 || len(name) > 63 {
		sum := sha256.Sum256([]byte(list))
		name = fmt.Sprintf("%s-%x", clipped(name, 54), sum[:4])
	}
	return fmt.Sprintf(bindManifest, "hostfence-bind-"+name, list, own)
}
