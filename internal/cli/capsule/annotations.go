package capsule

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
)

const (
	cordonKey       = group + "/cordon"
	rolesPrefix     = "clusterrolenames." + group + "/"
	countPrefix     = "quota.resources." + group + "/"
	usedCountPrefix = "used.resources." + group + "/"
)

// readAnnotations moves into the spec what v1beta1 says in annotations, and names the labels and annotations that are left.
func (c *converter) readAnnotations() {
	const leftOut = "left out, since a deployment tool that finds its own marks on the new Tenant may prune it. Copy it if you need it."
	old, s := c.from.APIVersion == group+"/v1beta1", &c.from.Spec
	for _, key := range slices.Sorted(maps.Keys(c.from.Labels)) {
		if old && key == cordonKey && c.from.Labels[key] == "enabled" {
			s.Cordoned = true
		} else if key != corev1.LabelMetadataName {
			c.note(Changed, "metadata.labels["+key+"]", leftOut)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(c.from.Annotations)) {
		field, value := "metadata.annotations["+key+"]", c.from.Annotations[key]
		flag, err := strconv.ParseBool(value)
		switch {
		case key == corev1.LastAppliedConfigAnnotation, strings.HasPrefix(key, usedCountPrefix):
		case strings.HasPrefix(key, countPrefix): // convertQuota reads it.
		case old && key == cordonKey && err == nil:
			s.Cordoned = s.Cordoned || flag
		case old && key == group+"/deny-wildcard" && err == nil:
			s.IngressOptions.AllowWildcardHostnames = !flag
		case old && key == group+"/protected":
			s.PreventDeletion = true
		case old && strings.HasPrefix(key, group+"/forbidden-namespace-"):
			c.note(Stricter, field, ownersSetNoKeys)
		case old && strings.HasPrefix(key, rolesPrefix) && c.setOwnerRoles(strings.TrimPrefix(key, rolesPrefix), value):
		case strings.Contains(key, "capsule"):
			c.note(Unknown, field, "this version of hostfence does not know the annotation, and leaves it out. If it limits the tenant, that limit is lost.")
		default:
			c.note(Changed, field, leftOut)
		}
	}
}

// setOwnerRoles reports whether there is such an owner. It is named by its index, or as in user.ann__AT__example.com.
func (c *converter) setOwnerRoles(which, roles string) (found bool) {
	for i, o := range c.from.Spec.Owners {
		if which == strconv.Itoa(i) || strings.ReplaceAll(which, "__AT__", "@") == strings.ToLower(o.Kind+"."+o.Name) {
			c.from.Spec.Owners[i].ClusterRoles, found = strings.Split(roles, ","), true
		}
	}
	return found
}

func (c *converter) convertCordon() {
	if c.from.Spec.Cordoned {
		c.to.Suspended = &v1beta3.Suspension{Reason: "Cordoned in Capsule"}
		c.note(Looser, "spec.cordoned", "it becomes suspended, which does not stop a user with cluster-wide rights from changing objects. Withdraw those rights if that matters.")
		c.note(Stricter, "spec.cordoned", "while suspended, nobody can add a Pod, not even a controller, and hostfence's gateway answers 503. Remove suspended if the applications must run.")
	}
}
