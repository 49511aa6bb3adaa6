package capsule

import (
	"regexp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/hosts/policy"
)

// A placement returns a spec that has only this list, in its field.
type placement func(*v1beta3.AllowList) v1beta3.TenantSpec

func (c *converter) convertClasses() {
	type (
		list = v1beta3.AllowList
		spec = v1beta3.TenantSpec
	)
	s := c.from.Spec
	c.to.StorageClasses = c.classList("spec.storageClasses", "StorageClass", s.StorageClasses, func(l *list) spec { return spec{StorageClasses: l} })
	c.to.PodPriorityClasses = c.classList("spec.priorityClasses", "PriorityClass", s.PriorityClasses, func(l *list) spec { return spec{PodPriorityClasses: l} })
	c.to.RuntimeClasses = c.classList("spec.runtimeClasses", "RuntimeClass", s.RuntimeClasses, func(l *list) spec { return spec{RuntimeClasses: l} })
	c.to.IngressClasses = c.classList("spec.ingressOptions.allowedClasses", "IngressClass", s.IngressOptions.AllowedClasses, func(l *list) spec { return spec{IngressClasses: l} })
	c.to.GatewayClasses = c.classList("spec.gatewayOptions.allowedClasses", "GatewayClass", s.GatewayOptions.AllowedClasses, func(l *list) spec { return spec{GatewayClasses: l} })
}

// classList names the classes that a regex or a selector admits now.
func (c *converter) classList(field, kind string, from *classes, place placement) *v1beta3.AllowList {
	if from == nil {
		return nil
	}
	allowed := slices.Clone(from.Allowed)
	resolve := func(part string, matches func(metav1.ObjectMeta) bool) {
		var found []string
		for _, class := range c.source.related[kind] {
			if matches(class) {
				found = append(found, class.Name)
			}
		}
		allowed = append(allowed, found...)
		c.note(Stricter, field+"."+part, "classes are allowed by name. Of those that were read, this admits: %s. Add any other to the list.", quoted(sortedSet(found)))
	}
	if from.AllowedRegex != "" {
		regex, err := regexp.Compile(from.AllowedRegex)
		resolve("allowedRegex", func(class metav1.ObjectMeta) bool { return err == nil && regex.MatchString(class.Name) })
	}
	selector, err := metav1.LabelSelectorAsSelector(&from.LabelSelector)
	matches := func(class metav1.ObjectMeta) bool { return err == nil && selector.Matches(labels.Set(class.Labels)) }
	if len(from.MatchLabels) > 0 {
		resolve("matchLabels", matches)
	}
	if len(from.MatchExpressions) > 0 {
		resolve("matchExpressions", matches)
	}
	if from.Default != "" {
		// Without "" in the list, a Pod cannot escape a default such as a sandboxing runtime by naming none.
		allowed = append(allowed, from.Default)
		c.note(Stricter, field+".default", "%q is allowed but not filled in, and an object without a class is refused. Name it in the manifests, or make it the cluster's default.", from.Default)
	} else if kind == "PriorityClass" || kind == "RuntimeClass" {
		allowed = append(allowed, "") // Capsule admits a Pod that names none.
	}
	return c.allowList(field, allowed, place)
}

// allowList never returns an empty list, which would allow everything.
func (c *converter) allowList(field string, entries []string, place placement) *v1beta3.AllowList {
	entries = slices.DeleteFunc(sortedSet(entries), func(entry string) bool {
		return !c.admits(Stricter, field, entry, place(&v1beta3.AllowList{Allowed: []string{entry}}))
	})
	return &v1beta3.AllowList{Allowed: c.orPlaceholder(field, entries)}
}

func (c *converter) orPlaceholder(field string, entries []string) []string {
	if len(entries) > 0 {
		return entries
	}
	c.note(Stricter, field, "no entry is left, and an empty list would allow everything, so %q stands in. Replace it with what the tenant may use.", policy.Placeholder)
	return []string{policy.Placeholder}
}
