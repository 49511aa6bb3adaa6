package capsule

import (
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apiserver/pkg/authentication/serviceaccount"

	"github.com/hostfence/hostfence/api/v1beta3"
)

// Self-service takes the place of these roles.
const deleterRole, provisionerRole = "capsule-namespace-deleter", "capsule-namespace-provisioner"

func (c *converter) convertAccess() {
	s := c.from.Spec
	for i, o := range s.Owners {
		c.addOwner(indexed("spec.owners", i), o)
	}
	for i, o := range c.from.Status.Owners {
		field := indexed("status.owners", i)
		inSpec := func(other owner) bool {
			return other.Kind == o.Kind && other.Name == o.Name && slices.Equal(other.roles(), o.roles())
		}
		if !slices.ContainsFunc(s.Owners, inSpec) && c.addOwner(field, o) {
			c.note(Looser, field, "%s %q has %s by a label or by Capsule's configuration, and keeps that until you remove it from accessControl.", o.Kind, o.Name, quoted(o.roles()))
		}
	}
	c.lost(s.Permissions.MatchOwners, Stricter, "spec.permissions.matchOwners", "no label makes an owner, so only those in the status are drafted. Add any other to accessControl.")
	c.lost(present(s.Permissions.AllowOwnerPromotion != nil && *s.Permissions.AllowOwnerPromotion), Stricter, "spec.permissions.allowOwnerPromotion",
		"no label makes a ServiceAccount an owner. Add it to accessControl.")
	for i, b := range s.AdditionalRoleBindings {
		c.addBinding(indexed("spec.additionalRoleBindings", i), b, nil)
	}
	for i, r := range s.Rules {
		path := indexed("spec.rules", i)
		c.lost(r.Permissions.Promotions, Stricter, path+".permissions.promotions", "no label gives a ServiceAccount a role. Add it to accessControl.bindings.")
		var namespaces []string
		if selects(r.NamespaceSelector) && len(r.Permissions.Bindings) > 0 {
			namespaces = c.selected(r.NamespaceSelector, true)
			c.note(Changed, path+".permissions.bindings", "they hold by name in the namespaces that match namespaceSelector now: %s. Add others to accessControl.bindings.", quoted(namespaces))
			if len(namespaces) == 0 {
				continue
			}
		}
		for j, b := range r.Permissions.Bindings {
			c.addBinding(indexed(path+".permissions.bindings", j), b, namespaces)
		}
	}
}

func (o owner) roles() []string {
	if o.ClusterRoles == nil {
		return []string{"admin", deleterRole}
	}
	return sortedSet(o.ClusterRoles)
}

// addOwner reports whether the owner names somebody.
func (c *converter) addOwner(field string, o owner) bool {
	c.lost(o.ProxySettings, Stricter, field+".proxySettings", "hostfence has no proxy. Give these rights with a ClusterRoleBinding.")
	c.noteBindingMetadata(field, o.Labels, o.Annotations)
	subject := rbacv1.Subject{Kind: o.Kind, Name: o.Name}
	if parts := strings.Split(o.Name, ":"); o.Kind == rbacv1.ServiceAccountKind && len(parts) > 1 {
		subject.Namespace, subject.Name = parts[len(parts)-2], parts[len(parts)-1]
	}
	member, valid := c.memberFor(field, subject)
	if !valid {
		return false
	}
	roles := o.roles()
	if isAdmin := slices.Contains(roles, "admin"); !isAdmin {
		c.note(Stricter, field, "%q lacks the role admin, so it is no owner here and creates no namespace. Move it to accessControl.owners if it should.", o.Name)
	} else if !slices.Contains(roles, deleterRole) {
		c.note(Looser, field+".clusterRoles", "%q may also delete self-service namespaces. If it must not, give it clusterRole: admin in accessControl.bindings instead.", o.Name)
	}
	for _, role := range roles {
		switch owners := &c.to.AccessControl.Owners; role {
		case "admin":
			owners.Users, owners.Groups = sortedSet(append(owners.Users, member.Users...)), sortedSet(append(owners.Groups, member.Groups...))
		case deleterRole, provisionerRole:
		default:
			c.bind(field+".clusterRoles", member, role, nil)
		}
	}
	return true
}

// addBinding keeps even admin as a clusterRole, since the role owner would add self-service and Gateways.
func (c *converter) addBinding(field string, b binding, namespaces []string) {
	c.noteBindingMetadata(field, b.Labels, b.Annotations)
	if b.ClusterRoleName == deleterRole || b.ClusterRoleName == provisionerRole {
		c.note(Stricter, field, "left out, since %q goes with Capsule. Only accessControl.owners create and delete namespaces.", b.ClusterRoleName)
		return
	}
	c.lost(len(b.Subjects) == 0, Changed, field, "left out, since it has no subjects.")
	for i, subject := range b.Subjects {
		if member, valid := c.memberFor(indexed(field+".subjects", i), subject); valid {
			c.bind(field+".clusterRoleName", member, b.ClusterRoleName, namespaces)
		}
	}
}

func (c *converter) noteBindingMetadata(field string, labels, annotations present) {
	const advice = "hostfence's RoleBindings take none. If a tool selects them by these, use the label hostfence.dev/tenant."
	c.lost(labels, Changed, field+".labels", advice)
	c.lost(annotations, Changed, field+".annotations", advice)
}

func (c *converter) memberFor(field string, s rbacv1.Subject) (m v1beta3.Members, valid bool) {
	name := s.Name
	switch {
	case s.Kind == rbacv1.ServiceAccountKind && s.Namespace != "":
		name = serviceaccount.MakeUsername(s.Namespace, s.Name)
	case s.Kind != rbacv1.UserKind && s.Kind != rbacv1.GroupKind:
		c.note(Stricter, field, "%q of kind %q is left out. Name a User, a Group, or a ServiceAccount with its namespace.", s.Name, s.Kind)
		return m, false
	}
	if name, valid = c.filledIn(field, name); s.Kind == rbacv1.GroupKind {
		m.Groups = []string{name}
	} else {
		m.Users = []string{name}
	}
	return m, valid && c.admits(Stricter, field, name, v1beta3.TenantSpec{AccessControl: v1beta3.AccessControl{Owners: m}})
}

// bind keeps one entry for each role and list of namespaces. nil means all of them.
func (c *converter) bind(field string, m v1beta3.Members, role string, namespaces []string) {
	entry := v1beta3.Binding{Users: m.Users, Groups: m.Groups, ClusterRole: role, Namespaces: namespaces}
	if !c.admits(Stricter, field, role, v1beta3.TenantSpec{AccessControl: v1beta3.AccessControl{Bindings: []v1beta3.Binding{entry}}}) {
		return
	}
	all := &c.to.AccessControl.Bindings
	if i := slices.IndexFunc(*all, func(b v1beta3.Binding) bool { return b.ClusterRole == role && slices.Equal(b.Namespaces, namespaces) }); i >= 0 {
		b := &(*all)[i]
		b.Users, b.Groups = sortedSet(append(b.Users, m.Users...)), sortedSet(append(b.Groups, m.Groups...))
		return
	}
	*all = append(*all, entry)
	if !slices.Contains([]string{"admin", "edit", "view"}, role) {
		c.note(Stricter, field, "%q is bound only once the manager may bind it. Until then, the Tenant's condition Ready has the manifest to apply.", role)
	}
}
