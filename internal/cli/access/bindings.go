package access

import (
	"cmp"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/tenancy/rules"
)

// namespace is one of a tenant's.
type namespace struct {
	metav1.ObjectMeta
	// tenant has the spec in force. It has only a name if the Tenant is deleted or hidden.
	tenant   *v1beta3.Tenant
	bindings []*rbacv1.RoleBinding
	// hidden is true if the user may not list its bindings.
	hidden bool
}

func (l *Listing) addNamespace(ns *namespace) {
	base := Row{Tenant: ns.tenant.Name, Namespace: ns.Name, Suspended: rules.WhySuspended(ns.Labels, ns.Annotations) != ""}
	grants, inForce := tenancy.GrantsIn(ns.tenant, ns), map[Row]bool{}
	for _, b := range ns.bindings {
		behind, purpose := tenancy.GrantsBehind(tenancy.Inputs{Tenant: ns.tenant, SelfServiceConfined: true}, grants, b)
		for _, subject := range b.Subjects {
			row := base.of(subject)
			given := slices.DeleteFunc(slices.Clone(behind), func(g tenancy.Grant) bool { return !slices.Contains(g.Subjects, subject) })
			if len(given) == 0 {
				row.Role, row.Source, row.Binding = roleName(b.RoleRef), FromRoleBinding, b.Name
				l.Rows = append(l.Rows, row)
			}
			for _, g := range given {
				row := row.givenBy(ns.tenant, g)
				switch purpose {
				case tenancy.GivesRoutes:
					continue // It is a part of the role.
				case tenancy.GivesNamespace:
					row.Role = roleName(b.RoleRef)
				case tenancy.GivesRole:
					inForce[row] = true
				}
				row.Binding = b.Name
				l.Rows = append(l.Rows, row)
			}
		}
	}
	for _, g := range grants {
		for _, subject := range g.Subjects {
			if row := base.of(subject).givenBy(ns.tenant, g); ns.hidden {
				l.Unconfirmed = append(l.Unconfirmed, row)
			} else if !inForce[row] && ns.DeletionTimestamp == nil {
				l.Pending = append(l.Pending, row)
			}
		}
	}
}

// givenBy fills in the role and the source. The Tenant may set a role's users, and the defaults its groups.
func (r Row) givenBy(t *v1beta3.Tenant, g tenancy.Grant) Row {
	r.Role, r.Source = cmp.Or(string(g.Role), "ClusterRole/"+g.ClusterRole), FromTenant
	if t.Defaulted.Has(g.Field.Child(strings.ToLower(r.Kind) + "s").String()) {
		r.Source = FromDefaults
	}
	return r
}

// everybodysRoles are bound to every user or ServiceAccount of a cluster, and give nothing in a namespace.
var everybodysRoles = []string{
	"hostfence-config-reader", "system:basic-user", "system:discovery", "system:public-info-viewer", "system:service-account-issuer-discovery",
}

// addClusterBinding leaves out hostfence's own bindings for other tenants than only, unless that is empty.
func (l *Listing) addClusterBinding(b *rbacv1.ClusterRoleBinding, only string) {
	base := Row{Role: roleName(b.RoleRef), Source: FromClusterRoleBinding, Binding: b.Name}
	if tenancy.IsOwnClusterBinding(b) {
		if base.Tenant = b.Labels[tenancy.OwnerLabel]; only != "" && base.Tenant != only {
			return
		}
	}
	for _, subject := range b.Subjects {
		row := base.of(subject)
		// Each subject is judged alone, since anybody can be added to one of Kubernetes' bindings.
		component := b.Labels["kubernetes.io/bootstrapping"] == "rbac-defaults" && row.Kind != rbacv1.GroupKind &&
			(strings.HasPrefix(row.Subject, accountPrefix+metav1.NamespaceSystem+":") || strings.HasPrefix(row.Subject, "system:kube-"))
		if component || base.Tenant != "" || slices.Contains(everybodysRoles, b.RoleRef.Name) {
			l.Routine = append(l.Routine, row)
		} else {
			l.ClusterWide = append(l.ClusterWide, row)
		}
	}
}
