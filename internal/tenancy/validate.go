package tenancy

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/hostfence/hostfence/api/v1beta3"
)

// Validate checks the Tenant's name, metadata and members. Listed.Check and
// package policy check the rest.
func Validate(t *v1beta3.Tenant) field.ErrorList {
	var errs field.ErrorList
	if err := CheckName(t); err != nil {
		errs = append(errs, err)
	}
	for path, m := range metadataEntries(t) {
		found := append(metavalidation.ValidateLabels(m.Labels, path.Child("labels")),
			apivalidation.ValidateAnnotations(m.Annotations, path.Child("annotations"))...)
		slices.SortFunc(found, func(a, b *field.Error) int { return cmp.Compare(a.Error(), b.Error()) })
		errs = append(errs, found...)
	}
	for _, r := range roles(t) {
		check := func(list string, names []string) {
			for i, name := range names {
				if strings.TrimSpace(name) == "" {
					errs = append(errs, field.Required(field.NewPath("spec", "accessControl", r.name, list).Index(i), "write a name or remove the entry"))
				}
			}
		}
		check("users", r.members.Users)
		check("groups", r.members.Groups)
	}
	return errs
}

// CheckName refuses a name that cannot label a namespace.
func CheckName(t *v1beta3.Tenant) *field.Error {
	if len(t.Name) <= validation.DNS1123LabelMaxLength {
		return nil
	}
	return field.Invalid(field.NewPath("metadata", "name"), t.Name, "it becomes a label value, so it can have at most 63 characters")
}

// Warnings are about what the Tenant says and hostfence will not do.
func Warnings(t *v1beta3.Tenant) []string {
	var all []string
	if ignored := IgnoredFields(t); ignored != "" {
		all = append(all, ignored)
	}
	for path, m := range metadataEntries(t) {
		for _, key := range slices.Sorted(maps.Keys(m.Labels)) {
			if reservedLabel(key) {
				all = append(all, fmt.Sprintf("%s: this label cannot be overridden, and is left out.", path.Child("labels").Key(key)))
			}
		}
		if _, set := m.Annotations[CreatedFor]; set {
			all = append(all, fmt.Sprintf("%s: this annotation cannot be overridden, and is left out.", path.Child("annotations").Key(CreatedFor)))
		}
	}
	return append(all, unprefixed(t)...)
}

// unprefixed warns of specific metadata that names a namespace as withTenantPrefix does, and so misses it.
func unprefixed(t *v1beta3.Tenant) []string {
	listed := map[string]bool{}
	for _, l := range Namespaces(t) {
		listed[l.Name] = true
	}
	var all []string
	for i, specific := range t.Spec.Namespaces.Metadata.Specific {
		for j, name := range specific.Namespaces {
			if full := t.Name + "-" + name; listed[full] && !listed[name] {
				path := field.NewPath("spec", "namespaces", "metadata", "specific").Index(i).Child("namespaces").Index(j)
				all = append(all, fmt.Sprintf("%s: this list takes full names, and the Tenant lists no namespace %q. Did you mean %q?", path, name, full))
			}
		}
	}
	return all
}

// IgnoredFields is a sentence naming the fields that are set and not acted on, or "".
func IgnoredFields(t *v1beta3.Tenant) string {
	s := t.Spec
	var names []string
	for name, set := range map[string]bool{
		"quota":                       s.Quota != "",
		"hibernation":                 s.Hibernation != nil,
		"storageClasses":              s.StorageClasses != nil,
		"ingressClasses":              s.IngressClasses != nil,
		"podPriorityClasses":          s.PodPriorityClasses != nil,
		"imageRegistries":             s.ImageRegistries != nil,
		"serviceAccounts":             s.ServiceAccounts != nil,
		"namespaces.sandboxes":        s.Namespaces.Sandboxes != nil,
		"namespaces.metadata.sandbox": s.Namespaces.Metadata.Sandbox != nil,
	} {
		if set {
			names = append(names, "spec."+name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	slices.Sort(names)
	return "hostfence stores but does not act on " + strings.Join(names, ", ") + "."
}

func metadataEntries(t *v1beta3.Tenant) iter.Seq2[*field.Path, v1beta3.Metadata] {
	return func(yield func(*field.Path, v1beta3.Metadata) bool) {
		path, metadata := field.NewPath("spec", "namespaces", "metadata"), t.Spec.Namespaces.Metadata
		if !yield(path.Child("common"), metadata.Common) {
			return
		}
		for i, specific := range metadata.Specific {
			if !yield(path.Child("specific").Index(i), specific.Metadata) {
				return
			}
		}
	}
}
