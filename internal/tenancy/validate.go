package tenancy

import (
	"cmp"
	"slices"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/hostfence/hostfence/api/v1beta3"
)

// Validate checks the Tenant's name, metadata, network, members and copies. Listed.Check and
// package policy check the rest.
func Validate(t *v1beta3.Tenant) field.ErrorList {
	var errs field.ErrorList
	if err := CheckName(t); err != nil {
		errs = append(errs, err)
	}
	for _, m := range metadataEntries(t) {
		found := append(metavalidation.ValidateLabels(m.Labels, m.path.Child("labels")),
			apivalidation.ValidateAnnotations(m.Annotations, m.path.Child("annotations"))...)
		slices.SortFunc(found, func(a, b *field.Error) int { return cmp.Compare(a.Error(), b.Error()) })
		errs = append(errs, found...)
	}
	errs = append(errs, validateSuspension(t)...)
	_, malformed := allowedRanges(t)
	return slices.Concat(errs, validateSelfService(t), malformed, validateAccess(t), validateCopies(t))
}

// CheckName refuses a name that cannot label a namespace.
func CheckName(t *v1beta3.Tenant) *field.Error {
	if len(t.Name) <= validation.DNS1123LabelMaxLength {
		return nil
	}
	return field.Invalid(field.NewPath("metadata", "name"), t.Name, "it becomes a label value, so it can have at most 63 characters")
}

// metadataEntry is one part of spec.namespaces.metadata.
type metadataEntry struct {
	path *field.Path
	v1beta3.Metadata
}

func metadataEntries(t *v1beta3.Tenant) []metadataEntry {
	path, metadata := field.NewPath("spec", "namespaces", "metadata"), t.Spec.Namespaces.Metadata
	all := []metadataEntry{{path.Child("common"), metadata.Common}}
	if hasSandboxes(t) {
		all = append(all, metadataEntry{path.Child("sandbox"), sandboxMetadata(t, "user")})
	}
	for i, specific := range metadata.Specific {
		all = append(all, metadataEntry{path.Child("specific").Index(i), specific.Metadata})
	}
	return all
}
