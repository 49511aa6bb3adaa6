package cluster

import (
	"slices"

	"github.com/hostfence/hostfence/api/v1alpha1"
)

// Unread names, sorted, each resource that a verdict may depend on and that the user was refused. If there is none,
// an administrator who read the same Scope would have the same snapshot.
func (s *Snapshot) Unread() []string {
	all := slices.Concat(s.Unlisted, s.Hidden)
	add := func(refused bool, resource string) {
		if refused {
			all = append(all, resource)
		}
	}
	settingsFromCluster := s.ConfigAt.File == ""
	add(s.TenantsHidden, TenantsResource)
	add(s.ClaimsHidden && s.Ownership, "hostclaims."+v1alpha1.GroupVersion.Group)
	add(s.ConfigHidden && settingsFromCluster, "hostfenceconfigs."+v1alpha1.GroupVersion.Group)
	add(s.DefaultsHidden && settingsFromCluster, DefaultsResource)
	add(s.IngressClassesHidden, "ingressclasses.networking.k8s.io")
	add(s.RouteDomainsHidden, "ingresses.config.openshift.io or ingresscontrollers.operator.openshift.io")
	slices.Sort(all)
	return slices.Compact(all)
}

// The names of two resources, as Unread gives them.
const (
	TenantsResource  = "tenants.tenantoperator.stakater.com"
	DefaultsResource = "lastdefaults.hostfence.dev"
)

func (u *Unseen) noteHidden(resource string) {
	if !slices.Contains(u.Hidden, resource) {
		u.Hidden = append(u.Hidden, resource)
	}
}
