package capsule

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/hostfence/hostfence/api/v1beta3"
)

const (
	ownersSetNoKeys = "owners may set no label or annotation on a namespace. List the keys that they need in namespaces.selfService.allowedMetadata."
	// These are the default and the maximum of selfService.max.
	defaultSelfService, maxSelfService = 10, 1000
)

// capsuleOwner returns the Capsule Tenant that the namespace's owner reference names, or "".
func capsuleOwner(ns metav1.ObjectMeta) string {
	for _, ref := range ns.OwnerReferences {
		if ref.Kind == "Tenant" && strings.HasPrefix(ref.APIVersion, group+"/") {
			return ref.Name
		}
	}
	return ""
}

// listNamespaces goes by owner references in a cluster, as Capsule does. In files it also goes by the label and the Tenant's status.
func (c *converter) listNamespaces() {
	const field = "status.namespaces"
	name, seen := c.Tenant.Name, map[string]bool{}
	add := func(ns metav1.ObjectMeta) {
		if c.admits(Looser, field, ns.Name, v1beta3.TenantSpec{Namespaces: v1beta3.Namespaces{WithoutTenantPrefix: []string{ns.Name}}}) {
			c.namespaces = append(c.namespaces, ns)
		}
	}
	inStatus := slices.Clone(c.from.Status.Namespaces)
	for _, space := range c.from.Status.Spaces {
		inStatus = append(inStatus, space.Name)
	}
	for _, ns := range c.source.related["Namespace"] {
		owner, label := capsuleOwner(ns), ns.Labels[group+"/tenant"]
		if !c.source.live && slices.Contains(inStatus, ns.Name) {
			label = cmp.Or(label, name)
		}
		switch again := seen[ns.Name]; {
		case again, cmp.Or(owner, label) != name:
		case ns.DeletionTimestamp != nil:
			c.note(Changed, field, "%q is left out, since it is being deleted.", ns.Name)
		case owner == "" && c.source.live:
			c.note(Changed, field, "%q is left out, since it has Capsule's label and no owner reference. List it if it is this tenant's.", ns.Name)
		default:
			ns.Labels = labels.Merge(ns.Labels, labels.Set{corev1.LabelMetadataName: ns.Name})
			add(ns)
			if ns.Labels["projectcapsule.dev/cordoned"] == "true" && !c.from.Spec.Cordoned {
				c.note(Looser, field, "%q is cordoned, and only a whole tenant can be suspended. Give it a suspended Tenant of its own.", ns.Name)
			}
		}
		seen[ns.Name] = true
	}
	for _, listed := range sortedSet(inStatus) {
		if !c.source.live && !seen[listed] {
			add(metav1.ObjectMeta{Name: listed})
		}
	}
	slices.SortFunc(c.namespaces, func(a, b metav1.ObjectMeta) int { return cmp.Compare(a.Name, b.Name) })
	for _, ns := range c.namespaces {
		c.to.Namespaces.WithoutTenantPrefix = append(c.to.Namespaces.WithoutTenantPrefix, ns.Name)
	}
	if len(c.namespaces) > 0 {
		c.note(Stricter, field, "owners cannot delete or label the namespaces that the Tenant lists. To delete one, take it off the list first.")
	} else if !c.source.live {
		c.note(Looser, field, "the files name no namespace, so this Tenant limits none that exists. List them, and lower selfService.max by their number.")
	}
}

// selected returns the tenant's namespaces that are known to match. An invalid selector matches none.
// With needLabels, even an empty one leaves out those whose labels were not read.
func (c *converter) selected(s *metav1.LabelSelector, needLabels bool) (names []string) {
	selector, err := metav1.LabelSelectorAsSelector(s)
	for _, ns := range c.namespaces {
		if known := ns.Labels != nil; !selects(s) && (known || !needLabels) || known && err == nil && selector.Matches(labels.Set(ns.Labels)) {
			names = append(names, ns.Name)
		}
	}
	return names
}

// convertSelfService takes the listed namespaces off Capsule's quota, since max counts only those that owners create.
func (c *converter) convertSelfService() {
	const field = "spec.namespaceOptions.quota"
	options, owners, listed := c.from.Spec.NamespaceOptions, c.to.AccessControl.Owners, int32(len(c.namespaces))
	c.lost(options.ForbiddenLabels, Stricter, "spec.namespaceOptions.forbiddenLabels", ownersSetNoKeys)
	c.lost(options.ForbiddenAnnotations, Stricter, "spec.namespaceOptions.forbiddenAnnotations", ownersSetNoKeys)
	c.lost(options.ManagedMetadataOnly, Looser, "spec.namespaceOptions.managedMetadataOnly", "owners may set no label or annotation, but those that an administrator sets stay.")
	c.lost(options.RequiredMetadata, Looser, "spec.namespaceOptions.requiredMetadata", notJudged)

	left := int32(defaultSelfService)
	switch {
	case options.Quota == nil:
		c.note(Stricter, field, "it is unset, and self-service always has a limit. Raise namespaces.selfService.max if owners need more than %d new namespaces.", left)
	case *options.Quota <= listed:
		c.note(Changed, field, "the listed namespaces use it up, so self-service is off. Add namespaces.selfService to allow more.")
		return
	default:
		if left = min(*options.Quota-listed, maxSelfService); left != *options.Quota {
			c.note(Changed, field, "namespaces.selfService.max is %d, since it counts only new namespaces and is at most %d.", left, maxSelfService)
		}
	}
	c.to.Namespaces.SelfService = &v1beta3.SelfService{Max: left}
	if forced := c.from.Spec.ForceTenantPrefix; (forced == nil || !*forced) && len(owners.Users)+len(owners.Groups) > 0 {
		c.note(Stricter, "spec.forceTenantPrefix", "a new namespace always begins with %q, and is made with `hostfence namespace create`. List any other in the Tenant.", c.Tenant.Name+"-")
	}
}
