package capsule

import (
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/hostfence/hostfence/api/v1beta3"
)

// A key is that of a label or of an annotation.
type key struct {
	isLabel bool
	name    string
}

func (k key) in(m *v1beta3.Metadata) *map[string]string {
	if k.isLabel {
		return &m.Labels
	}
	return &m.Annotations
}

// setUnlessSet lets the first value win, as it does in Capsule.
func (k key) setUnlessSet(m *v1beta3.Metadata, value string) {
	*k.in(m) = labels.Merge(labels.Set{k.name: value}, *k.in(m))
}

// convertNamespaceMetadata writes out for each listed namespace what depends on its name or labels.
func (c *converter) convertNamespaceMetadata() {
	options, common := c.from.Spec.NamespaceOptions, &c.to.Namespaces.Metadata.Common
	specific := map[string]*v1beta3.Metadata{}
	for _, ns := range c.namespaces {
		specific[ns.Name] = &v1beta3.Metadata{}
	}
	// A key that an earlier entry gives to some is never common: a later fallback may be the looser value.
	givenToSome := map[key]bool{}
	add := func(field string, entry selectedMetadata) {
		for _, isLabel := range []bool{true, false} {
			values := *key{isLabel: isLabel}.in(&v1beta3.Metadata{Labels: entry.Labels, Annotations: entry.Annotations})
			for _, name := range slices.Sorted(maps.Keys(values)) {
				k, value := key{isLabel, c.withTenant(name)}, c.withTenant(values[name])
				if _, settled := (*k.in(common))[k.name]; settled {
					c.note(Changed, field, "%q is left out, since an earlier entry sets it and wins in Capsule too.", name)
					continue
				}
				if !selects(entry.NamespaceSelector) && !givenToSome[k] && !namespaceVariable.MatchString(k.name+value) {
					c.setMetadata(field, common, k, value)
					continue
				}
				matched := c.selected(entry.NamespaceSelector, givenToSome[k])
				givenToSome[k] = true
				c.note(Looser, field, "%q depends on the namespace, so only these get it, and no new one: %s. Set it for all in namespaces.metadata.common if you can.", name, quoted(matched))
				for _, ns := range matched {
					c.setMetadata(field, specific[ns], key{isLabel, namespaceVariable.ReplaceAllLiteralString(k.name, ns)}, namespaceVariable.ReplaceAllLiteralString(value, ns))
				}
			}
		}
	}
	add("spec.namespaceOptions.additionalMetadata", selectedMetadata{Labels: options.AdditionalMetadata.Labels, Annotations: options.AdditionalMetadata.Annotations})
	for i, entry := range options.AdditionalMetadataList {
		add(indexed("spec.namespaceOptions.additionalMetadataList", i), entry)
	}
	all := &c.to.Namespaces.Metadata.Specific
	for _, ns := range c.namespaces {
		m := *specific[ns.Name]
		if i := slices.IndexFunc(*all, func(s v1beta3.SpecificMetadata) bool { return reflect.DeepEqual(s.Metadata, m) }); i >= 0 {
			(*all)[i].Namespaces = append((*all)[i].Namespaces, ns.Name)
		} else if len(m.Labels)+len(m.Annotations) > 0 {
			*all = append(*all, v1beta3.SpecificMetadata{Namespaces: []string{ns.Name}, Metadata: m})
		}
	}
}

func (c *converter) setMetadata(field string, m *v1beta3.Metadata, k key, value string) {
	var part v1beta3.TenantSpec
	k.setUnlessSet(&part.Namespaces.Metadata.Common, value)
	if c.admits(Looser, field, k.name+"="+value, part) {
		k.setUnlessSet(m, value)
	}
}

// convertNodeSelector writes the annotation that Capsule writes.
func (c *converter) convertNodeSelector() {
	const field, annotation = "spec.nodeSelector", "scheduler.alpha.kubernetes.io/node-selector"
	selector, metadata := c.from.Spec.NodeSelector, &c.to.Namespaces.Metadata
	if len(selector) == 0 {
		return
	}
	metadata.Common.Annotations = labels.Merge(metadata.Common.Annotations, labels.Set{annotation: labels.Set(selector).String()})
	for _, specific := range metadata.Specific {
		delete(specific.Annotations, annotation)
	}
	if pool := selector[v1beta3.PoolKey]; pool != "" {
		c.to.NodePools = c.allowList(field, []string{pool}, func(l *v1beta3.AllowList) v1beta3.TenantSpec { return v1beta3.TenantSpec{NodePools: l} })
	}
	c.note(Changed, field, "it becomes an annotation of the namespaces, which as under Capsule needs the API server's plugin PodNodeSelector. nodePools holds without it.")
}
