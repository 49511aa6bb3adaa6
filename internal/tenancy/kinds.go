package tenancy

import (
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/hostfence/hostfence/internal/tenancy/quota"
)

// The manager's rights on the kinds below. It may bind these roles by name, whatever rights it holds itself.
// It can put into a ClusterRole only rights that it has, so it reads GatewayClasses as members do.
// +kubebuilder:rbac:groups="",resources=limitranges,resourceNames=hostfence-quota,verbs=list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=resourcequotas,resourceNames=hostfence-quota;hostfence-quota-interim,verbs=create;patch;delete
// +kubebuilder:rbac:groups="",resources=resourcequotas,verbs=get;list;watch
// +kubebuilder:rbac:groups=networking.k8s.io,resources=networkpolicies,resourceNames=hostfence-isolation,verbs=list;watch;create;patch;delete
// +kubebuilder:rbac:groups=rbac.authorization.k8s.io,resources=rolebindings;clusterroles;clusterrolebindings,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=rbac.authorization.k8s.io,resources=clusterroles,resourceNames=admin;edit;view;hostfence-tenant-owner;hostfence-tenant-editor;hostfence-tenant-viewer;hostfence-namespace-creator;hostfence-namespace-owner,verbs=bind
// +kubebuilder:rbac:groups=gateway.networking.k8s.io,resources=gatewayclasses,verbs=get;list;watch

// ByTenant is the index of the manager's cache that finds a tenant's namespaces, and its objects of each of Kinds.
const ByTenant = "tenant"

// Kind is one kind of object that a Tenant gives. The manager caches, watches, writes and prunes every one in Kinds.
type Kind struct {
	// Empty is an object of the kind. It must not be changed.
	Empty Object
	// OnlyName is set if every object has the same name. The manager then needs rights on that name alone.
	OnlyName string
	// InterimName, if set, is that of a second object, which exists while the one with OnlyName is replaced.
	InterimName string
	// Guard marks a limit. It comes before the bindings, and stays in the namespaces of a Tenant that is deleted.
	Guard bool
	// Copied marks one of CopyKinds. An object of a copy's name that lacks its labels is never taken over.
	Copied bool
	// Update gives stored the content of want. It returns false if Kubernetes takes that change only as a new object.
	Update func(stored, want Object) bool

	clusterWide bool
	// give returns the objects with their content, and with a name unless OnlyName is set.
	give func(in Inputs, ns *corev1.Namespace) []Object
	// givesName reports whether give could return an object of this name. It is needed unless OnlyName is set.
	givesName func(tenant, name string) bool
	// pending, if set, says why a stored object has no effect yet, or returns "".
	pending func(stored Object) string
	// needs, if set, reports whether want may be created only once other, which comes before it, has been written.
	needs func(want, other Object) bool
}

var kinds = []*Kind{{
	Empty: &corev1.LimitRange{}, OnlyName: quota.ObjectName, Guard: true,
	give: limitRange, Update: typed(updateLimitRange),
}, {
	Empty: &corev1.ResourceQuota{}, OnlyName: quota.ObjectName, InterimName: quota.InterimName, Guard: true,
	give: resourceQuota, Update: typed(updateResourceQuota), pending: uncounted,
}, {
	Empty: &networkingv1.NetworkPolicy{}, OnlyName: isolationName, Guard: true,
	give: isolation, Update: typed(updateNetworkPolicy),
}, {
	Empty: &rbacv1.RoleBinding{}, givesName: isRoleBindingName,
	give: roleBindings, Update: typed(updateRoleBinding),
}, {
	Empty: &rbacv1.ClusterRole{}, clusterWide: true, givesName: isClusterRoleName,
	give: givenClusterRoles, Update: typed(updateClusterRole),
}, {
	Empty: &rbacv1.ClusterRoleBinding{}, clusterWide: true, givesName: isClusterRoleBindingName,
	give: clusterRoleBindings, Update: typed(updateClusterRoleBinding), needs: bindsClusterRole,
}}

// Kinds returns the kinds of all that Desired can return, except the copies.
func Kinds() []*Kind { return slices.Clone(kinds) }

// KindOf returns the one of Kinds that the object is of, or nil.
func KindOf(o Object) *Kind {
	if i := slices.IndexFunc(kinds, func(k *Kind) bool { return reflect.TypeOf(k.Empty) == reflect.TypeOf(o) }); i >= 0 {
		return kinds[i]
	}
	return nil
}

// String returns the kind's name, such as Secret.
func (k *Kind) String() string { return reflect.TypeOf(k.Empty).Elem().Name() }

// Manages reports whether hostfence may have written the object. It removes no other.
func (k *Kind) Manages(stored Object) bool {
	tenant := stored.GetLabels()[OwnerLabel]
	if k.Copied {
		return tenant != "" && stored.GetLabels()[CopyLabel] != ""
	}
	return tenant != "" && (slices.Contains(k.Names(), stored.GetName()) || k.givesName != nil && k.givesName(tenant, stored.GetName()))
}

// Names returns OnlyName and InterimName, as far as they are set.
func (k *Kind) Names() []string {
	return slices.DeleteFunc([]string{k.OnlyName, k.InterimName}, func(name string) bool { return name == "" })
}

// Pending says why a stored object has no effect yet. It is empty for one that is in force.
func (k *Kind) Pending(stored Object) string {
	if k.pending == nil {
		return ""
	}
	return k.pending(stored)
}

// Needs reports whether want must not be created after the write of failed has gone wrong.
func (k *Kind) Needs(want, failed Object) bool { return k.needs != nil && k.needs(want, failed) }

func typed[T Object](update func(stored, want T) bool) func(stored, want Object) bool {
	return func(stored, want Object) bool { return update(stored.(T), want.(T)) }
}
