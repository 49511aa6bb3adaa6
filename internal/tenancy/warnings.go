package tenancy

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
	psa "k8s.io/pod-security-admission/api"

	"github.com/hostfence/hostfence/api/v1beta3"
)

// Warning is about a field that is valid, but may not do what its writer expects.
type Warning struct {
	// Field is a full path. It is empty if Message names the fields itself.
	Field   string
	Message string
}

func (w Warning) String() string {
	if w.Field == "" {
		return w.Message
	}
	return w.Field + ": " + w.Message
}

// Warnings returns one Warning for each thing that the Tenant asks for and hostfence will not do.
func Warnings(t *v1beta3.Tenant) []Warning {
	var all []Warning
	if ignored := IgnoredFields(t); ignored != "" {
		all = append(all, Warning{Message: ignored})
	}
	for _, m := range metadataEntries(t) {
		for _, key := range slices.Sorted(maps.Keys(m.Labels)) {
			if reservedLabel(key) {
				all = append(all, Warning{m.path.Child("labels").Key(key).String(), "this label cannot be overridden, and is left out."})
			}
		}
		labelled, level := m.Labels[psa.EnforceLevelLabel], string(t.Spec.PodSecurity.Level)
		if labelled != "" && level != "" && labelled != level && t.Spec.RulesMode != v1beta3.ModeWarn {
			all = append(all, Warning{m.path.Child("labels").Key(psa.EnforceLevelLabel).String(), "spec.podSecurity.level overrides this label. Remove one of them."})
		}
		for _, key := range slices.Sorted(maps.Keys(m.Annotations)) {
			if reservedAnnotation(key) {
				all = append(all, Warning{m.path.Child("annotations").Key(key).String(), "this annotation cannot be overridden, and is left out."})
			}
		}
	}
	return slices.Concat(all, missingPrefixes(t), sandboxWarnings(t), bindingWarnings(t))
}

// missingPrefixes finds specific metadata that leaves out the tenant's prefix: in the
// Tenant red, it names "dev" although the namespace is "red-dev".
func missingPrefixes(t *v1beta3.Tenant) []Warning {
	listed := map[string]bool{}
	for _, l := range Namespaces(t) {
		listed[l.Name] = true
	}
	var all []Warning
	for i, specific := range t.Spec.Namespaces.Metadata.Specific {
		for j, name := range specific.Namespaces {
			if full := t.Name + "-" + name; listed[full] && !listed[name] {
				path := field.NewPath("spec", "namespaces", "metadata", "specific").Index(i).Child("namespaces").Index(j)
				all = append(all, Warning{path.String(), fmt.Sprintf("this list takes full names, and the Tenant lists no namespace %q. Did you mean %q?", name, full)})
			}
		}
	}
	return all
}

// IgnoredFields is a sentence naming the fields that are set and not acted on, or "".
func IgnoredFields(t *v1beta3.Tenant) string {
	if t.Spec.Hibernation == nil {
		return ""
	}
	return "hostfence stores but does not act on spec.hibernation."
}
