package tenancy

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// The manager binds this role to itself in each namespace that has copies. config/rbac/copies.yaml has it.
// +kubebuilder:rbac:groups=rbac.authorization.k8s.io,resources=clusterroles,resourceNames=hostfence-copier,verbs=bind

const (
	// CopyLabel marks a copy. config/policy/copies.yaml guards whatever has it.
	CopyLabel = "hostfence.dev/copy"
	// CopierName names the RoleBinding, and its ClusterRole, that let the manager write the copies in one namespace.
	CopierName = "hostfence-copier"
	// managerAccount is the manager's ServiceAccount under every installer.
	managerAccount = "hostfence-manager"
)

var (
	secretCopies    = &Kind{Empty: &corev1.Secret{}, Copied: true, Update: typed(updateSecret)}
	configMapCopies = &Kind{Empty: &corev1.ConfigMap{}, Copied: true, Update: typed(updateConfigMap)}
)

// CopyKinds returns the kinds of copies. They are not among Kinds, since the manager may not watch them across the cluster.
func CopyKinds() []*Kind { return []*Kind{secretCopies, configMapCopies} }

// Copy is what one entry of spec.copies asks of a namespace.
type Copy struct {
	// Item is the copy. Without a Source it has no content: a stored one stays as it is, and none is created.
	Item
	Source     Object
	PullSecret bool
}

// copies returns the namespace's copies, and the manager's binding, which is nil if there are none.
func copies(in Inputs, ns *corev1.Namespace) (all []Copy, copier *rbacv1.RoleBinding) {
	for _, entry := range CopyEntries(in.Tenant) {
		c := Copy{Item: Item{entry.kind(), entry.Empty()}, Source: in.Sources.find(entry.SourceKey), PullSecret: entry.PullSecret}
		if c.Source != nil {
			c.Kind.Update(c.Object, c.Source)
		}
		c.Object.SetNamespace(ns.Name)
		c.Object.SetName(entry.Name)
		c.Object.SetLabels(map[string]string{OwnerLabel: in.Tenant.Name, CopyLabel: "true"})
		all = append(all, c)
	}
	if all == nil {
		return nil, nil
	}
	return all, &rbacv1.RoleBinding{
		ObjectMeta: metav1.ObjectMeta{Namespace: ns.Name, Name: CopierName, Labels: map[string]string{OwnerLabel: in.Tenant.Name}, OwnerReferences: []metav1.OwnerReference{
			// With this owner, the garbage collector never deletes it. See CopierOwners.
			{APIVersion: "v1", Kind: "Namespace", Name: ns.Name, UID: ns.UID},
		}},
		RoleRef:  clusterRole(CopierName),
		Subjects: []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: in.OwnNamespace, Name: managerAccount}},
	}
}

// CopierOwners returns the owners of the wanted copier, followed by the stored objects that have a copy's name. When one
// of those is deleted, the garbage collector takes it off the list. So the manager learns of that without watching Secrets.
func CopierOwners(copier *rbacv1.RoleBinding, stored []Item) []metav1.OwnerReference {
	owners := slices.Clone(copier.OwnerReferences)
	for _, item := range stored {
		owners = append(owners, metav1.OwnerReference{APIVersion: "v1", Kind: item.Kind.String(), Name: item.Object.GetName(), UID: item.Object.GetUID()})
	}
	return owners
}

// updateSecret leaves out immutable, so that a copy follows a source that is deleted and created again.
func updateSecret(stored, want *corev1.Secret) bool {
	inPlace := stored.Type == want.Type && !ptr.Deref(stored.Immutable, false)
	stored.Type, stored.Data = want.Type, want.Data
	return inPlace
}

func updateConfigMap(stored, want *corev1.ConfigMap) bool {
	stored.Data, stored.BinaryData = want.Data, want.BinaryData
	return !ptr.Deref(stored.Immutable, false)
}
