package tenancy

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/hostfence/hostfence/api/v1beta1"
	"github.com/hostfence/hostfence/api/v1beta3"
)

// Inputs are all that decides which objects a Tenant gives.
type Inputs struct {
	Tenant *v1beta3.Tenant
	// Grants are the Tenant's, so that its entries are checked once for all of its namespaces. If it is nil, Desired reads them from Tenant.
	Grants []Grant
	// Quota is the one that the Tenant names, or the last limits if that is missing. It is nil if it names none.
	Quota *v1beta1.Quota
	// ReadableByMembers is the setting that lets members read their Tenant.
	ReadableByMembers bool
	// NamespacesVisible is the setting that lets members read all namespaces.
	NamespacesVisible bool
	// Namespaces are the tenant's, sorted by name. Only the cluster-wide objects depend on them.
	Namespaces []*corev1.Namespace
	// SelfServiceConfined says that the admission policy which confines the rights of self-service is in force.
	SelfServiceConfined bool
	// BindableRoles are the ClusterRoles that the platform has let the manager bind. An entry with another gives nothing.
	BindableRoles sets.Set[string]
	// Sources are what spec.copies names in OwnNamespace, which is hostfence's.
	Sources      Sources
	OwnNamespace string
}

func (in Inputs) grants() []Grant {
	if in.Grants == nil {
		return Grants(in.Tenant)
	}
	return in.Grants
}

// Object is any Kubernetes object.
type Object interface {
	metav1.Object
	runtime.Object
}

// Item is an object of one of the Kinds.
type Item struct {
	Kind   *Kind
	Object Object
}

// Objects are a tenant's objects in one namespace, or outside all namespaces, in the order in which they are written.
type Objects struct {
	// Guards limit the tenant. Nobody gets access to a namespace before they are in force.
	Guards []Item
	// Copier is the manager's own binding, without which it can neither read nor write Copies. Like a guard, it stays
	// in the namespaces of a Tenant that is deleted. It is nil where there are no copies.
	Copier *rbacv1.RoleBinding
	// Copies are set only by Desired. The stored ones are in no cache.
	Copies []Copy
	// Access has the roles and the bindings.
	Access []Item
}

// Add appends the object to the list in which its kind belongs.
func (o *Objects) Add(kind *Kind, object Object) {
	if b, isBinding := object.(*rbacv1.RoleBinding); isBinding && b.Name == CopierName {
		o.Copier = b
	} else if kind.Guard {
		o.Guards = append(o.Guards, Item{kind, object})
	} else {
		o.Access = append(o.Access, Item{kind, object})
	}
}

// Desired returns every object that the Tenant gives one of its namespaces. For a nil ns it returns the cluster-wide ones.
func Desired(in Inputs, ns *corev1.Namespace) (all Objects) {
	t := in.Tenant
	for _, kind := range kinds {
		if kind.clusterWide != (ns == nil) {
			continue
		}
		for _, o := range kind.give(in, ns) {
			if ns != nil {
				o.SetNamespace(ns.Name)
			}
			o.SetName(cmp.Or(kind.OnlyName, o.GetName()))
			o.SetLabels(map[string]string{OwnerLabel: t.Name})
			if !kind.Guard {
				o.SetOwnerReferences([]metav1.OwnerReference{{APIVersion: v1beta3.GroupVersion.String(), Kind: "Tenant", Name: t.Name, UID: t.UID}})
			}
			all.Add(kind, o)
		}
	}
	if ns != nil {
		all.Copies, all.Copier = copies(in, ns)
	}
	return all
}

// Find returns the object with the same kind and name as like, or nil.
func Find(items []Item, like Item) Object {
	for _, item := range items {
		if item.Kind == like.Kind && item.Object.GetName() == like.Object.GetName() {
			return item.Object
		}
	}
	return nil
}
