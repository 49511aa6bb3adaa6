package tenancy

import (
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/hostfence/hostfence/api/v1beta3"
)

// ownKeyName matches the names of hostfence's own Secrets and ConfigMaps, and of the certificates that its gateway has issued for routes.
var ownKeyName = regexp.MustCompile(`^(hostfence-|route-[0-9a-f]{20}-[0-9a-f]{8})`)

// CopyEntry is a well-formed entry of spec.copies.
type CopyEntry struct {
	SourceKey
	PullSecret bool
}

// CopyEntries returns one entry for each object. A Tenant and the defaults may both name one: it is a pull secret if either says so.
func CopyEntries(t *v1beta3.Tenant) (all []CopyEntry) {
	for _, c := range t.Spec.Copies {
		if checkCopy(c, nil) != nil {
			continue
		}
		key := SourceKey{string(c.Kind), c.Name}
		i := slices.IndexFunc(all, func(e CopyEntry) bool { return e.SourceKey == key })
		if i < 0 {
			i, all = len(all), append(all, CopyEntry{SourceKey: key})
		}
		all[i].PullSecret = all[i].PullSecret || c.ImagePullSecret
	}
	return all
}

func validateCopies(t *v1beta3.Tenant) (errs field.ErrorList) {
	for i, c := range t.Spec.Copies {
		if err := checkCopy(c, field.NewPath("spec", "copies").Index(i)); err != nil {
			errs = append(errs, err)
		}
	}
	return errs
}

func checkCopy(c v1beta3.Copy, path *field.Path) *field.Error {
	switch kind := (SourceKey{Kind: string(c.Kind)}).kind(); {
	case kind == nil:
		return field.NotSupported(path.Child("kind"), string(c.Kind), []string{secretCopies.String(), configMapCopies.String()})
	case len(validation.IsDNS1123Subdomain(c.Name)) > 0:
		return field.Invalid(path.Child("name"), c.Name, "write the name of one "+kind.String()+" in hostfence's namespace, without the namespace")
	case ownKeyName.MatchString(c.Name):
		return field.Invalid(path.Child("name"), c.Name, "such names are kept for hostfence's own keys, which are never copied; give your source another name")
	case kind != secretCopies && c.ImagePullSecret:
		return field.Invalid(path.Child("imagePullSecret"), true, "only a Secret can be one; remove this field")
	}
	return nil
}
