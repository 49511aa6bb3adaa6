package access

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/cluster"
)

// Scope narrows a Listing to one tenant, one namespace, or both. The zero value is all.
type Scope struct{ Tenant, Namespace string }

// Read lists the bindings in the namespaces of the state's tenants, and the ClusterRoleBindings. The state needs a Client.
// What the user may not read is no error: the Listing names it.
func Read(ctx context.Context, s *cluster.State, scope Scope) (Listing, error) {
	l := Listing{Rows: []Row{}, ClusterWide: []Row{}, Routine: []Row{}}
	if s.DefaultsHidden {
		l.Unread = append(l.Unread, cluster.DefaultsResource)
	}
	namespaces, err := l.readNamespaces(ctx, s, scope)
	if err != nil {
		return l, err
	}
	if err := l.readBindings(ctx, s.Client, namespaces, scope); err != nil {
		return l, err
	}
	for _, ns := range namespaces {
		l.addNamespace(ns)
	}
	err = cluster.Each(ctx, s.Client, "ClusterRoleBindings", &rbacv1.ClusterRoleBindingList{}, "", func(b *rbacv1.ClusterRoleBinding) {
		l.addClusterBinding(b, scope.Tenant)
	})
	err = l.noteRefusal("clusterrolebindings."+rbacv1.GroupName, err)
	l.sort()
	return l, err
}

func (l *Listing) readNamespaces(ctx context.Context, s *cluster.State, scope Scope) (map[string]*namespace, error) {
	all := map[string]*namespace{}
	if s.NamespacesHidden && scope == (Scope{}) {
		l.Unread = append(l.Unread, "namespaces")
	}
	for name, tenant := range s.TenantOf {
		if scope.Tenant != "" && tenant != scope.Tenant || scope.Namespace != "" && name != scope.Namespace {
			continue
		}
		known := s.Namespaces[name]
		ns := &namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: known.Labels, Annotations: known.Annotations}, tenant: s.Tenant(tenant)}
		if known.Terminating {
			ns.DeletionTimestamp = &metav1.Time{Time: s.At}
		}
		if !known.Stored { // Only its Tenant names it.
			var stored corev1.Namespace
			if err := s.Client.Get(ctx, client.ObjectKey{Name: name}, &stored); err != nil {
				if err := l.noteRefusal("namespaces", client.IgnoreNotFound(err)); err != nil {
					return nil, fmt.Errorf("reading namespace %q: %w", name, err)
				}
				continue
			}
			ns.ObjectMeta = stored.ObjectMeta
		}
		if ns.tenant == nil {
			ns.tenant = &v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: tenant}}
		}
		if !s.KnowsTenant(tenant) {
			l.Unread = append(l.Unread, cluster.TenantsResource)
		}
		all[name] = ns
	}
	return all, nil
}

// readBindings makes one list for the whole cluster, or else one for each namespace.
func (l *Listing) readBindings(ctx context.Context, c *cluster.Client, namespaces map[string]*namespace, scope Scope) error {
	list := func(name string) error {
		return cluster.Each(ctx, c, "RoleBindings", &rbacv1.RoleBindingList{}, name, func(b *rbacv1.RoleBinding) {
			if ns := namespaces[b.Namespace]; ns != nil {
				b.ManagedFields, b.Annotations = nil, nil
				ns.bindings = append(ns.bindings, b)
			}
		})
	}
	if scope == (Scope{}) {
		if err := list(""); !apierrors.IsForbidden(err) {
			return err
		}
	}
	for name, ns := range namespaces {
		err := list(name)
		ns.hidden = err != nil
		if err := l.noteRefusal("rolebindings."+rbacv1.GroupName, err); err != nil {
			return err
		}
	}
	return nil
}

// noteRefusal returns any error but a refusal.
func (l *Listing) noteRefusal(resource string, err error) error {
	if !apierrors.IsForbidden(err) {
		return err
	}
	l.Unread = append(l.Unread, resource)
	return nil
}
