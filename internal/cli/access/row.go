// Package access says who has which role in the tenants' namespaces. It goes by the stored bindings, which
// are what is in force, and asks the Tenants only where each comes from.
package access

import (
	"cmp"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
)

// Source says where a subject's role comes from.
type Source string

// The sources.
const (
	FromTenant   Source = "Tenant"
	FromDefaults Source = "defaults"
	// FromRoleBinding is also for a subject that is still in one of hostfence's bindings, and no longer in the Tenant.
	FromRoleBinding        Source = "RoleBinding"
	FromClusterRoleBinding Source = "ClusterRoleBinding"
)

// Row is one subject's role. Its JSON is part of `access -o json`.
type Row struct {
	Tenant string `json:"tenant,omitempty"`
	// Namespace is empty for a ClusterRoleBinding, which holds in all.
	Namespace string `json:"namespace,omitempty"`
	// Kind is User, Group or ServiceAccount. The Subject of a ServiceAccount is system:serviceaccount:NAMESPACE:NAME.
	Kind    string `json:"kind"`
	Subject string `json:"subject"`
	// Role is owner, editor, viewer, ClusterRole/NAME or Role/NAME.
	Role   string `json:"role"`
	Source Source `json:"source"`
	// Binding names the stored binding. It is empty in Listing.Pending and Listing.Unconfirmed.
	Binding string `json:"binding,omitempty"`
	// Suspended is true in a suspended tenant's namespace, where a RoleBinding of any role only lets its subjects read.
	Suspended bool `json:"suspended,omitempty"`
}

// From is the Source for people, with the binding's name unless that is the Tenant's own.
func (r Row) From() string {
	if r.Source == FromTenant || r.Source == FromDefaults {
		return string(r.Source)
	}
	return string(r.Source) + "/" + r.Binding
}

// Listing is `access -o json`. Each list is sorted by tenant, namespace, subject and role.
type Listing struct {
	// Rows are the RoleBindings' subjects in the tenants' namespaces.
	Rows []Row `json:"access"`
	// ClusterWide are the ClusterRoleBindings' subjects, apart from the Routine ones.
	ClusterWide []Row `json:"clusterWide"`
	// Routine are the ClusterRoleBindings' subjects that every such cluster has: Kubernetes' own components, everybody's
	// right to discovery and to hostfence's settings, and members' rights to read their Tenant and use self-service.
	Routine []Row `json:"routine"`
	// Pending is what a Tenant gives and no binding does yet, as for a clusterRole that the manager may not bind.
	Pending []Row `json:"pending,omitempty"`
	// Unconfirmed is what a Tenant gives in the namespaces whose RoleBindings the user may not list.
	Unconfirmed []Row `json:"unconfirmed,omitempty"`
	// Unread names the resources that the user was refused. If there are any, the lists are incomplete.
	Unread []string `json:"unread,omitempty"`
}

func (l *Listing) lists() []*[]Row {
	return []*[]Row{&l.Rows, &l.ClusterWide, &l.Routine, &l.Pending, &l.Unconfirmed}
}

func (l *Listing) sort() {
	for _, rows := range l.lists() {
		slices.SortFunc(*rows, func(a, b Row) int {
			return cmp.Or(cmp.Compare(a.Tenant, b.Tenant), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Subject, b.Subject),
				cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Role, b.Role), cmp.Compare(a.Source, b.Source), cmp.Compare(a.Binding, b.Binding))
		})
		*rows = slices.Compact(*rows)
	}
	slices.Sort(l.Unread)
	l.Unread = slices.Compact(l.Unread)
}

const accountPrefix = "system:serviceaccount:"

// Keep leaves the rows of the named subjects, and those of the groups that Kubernetes itself puts them in.
func (l *Listing) Keep(subjects []string) {
	var groups []string
	for _, name := range subjects {
		if name == "system:anonymous" || name == "system:unauthenticated" {
			groups = append(groups, "system:unauthenticated")
			continue
		}
		groups = append(groups, "system:authenticated")
		if account, found := strings.CutPrefix(name, accountPrefix); found {
			namespace, _, _ := strings.Cut(account, ":")
			groups = append(groups, "system:serviceaccounts", "system:serviceaccounts:"+namespace)
		}
	}
	for _, rows := range l.lists() {
		*rows = slices.DeleteFunc(*rows, func(r Row) bool {
			return !slices.Contains(subjects, r.Subject) && (r.Kind != rbacv1.GroupKind || !slices.Contains(groups, r.Subject))
		})
	}
}

// of returns the row for a subject. A ServiceAccount without a namespace is in the binding's own.
func (r Row) of(s rbacv1.Subject) Row {
	if r.Kind, r.Subject = s.Kind, s.Name; s.Kind == rbacv1.ServiceAccountKind {
		r.Subject = accountPrefix + cmp.Or(s.Namespace, r.Namespace) + ":" + s.Name
	}
	return r
}

func roleName(ref rbacv1.RoleRef) string { return ref.Kind + "/" + ref.Name }
