package tenancy

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/hostfence/hostfence/api/v1beta3"
)

var (
	namespacePattern = regexp.MustCompile(`^[a-z0-9*]([-a-z0-9*]*[a-z0-9*])?$`)
	// clusterRoleName is narrower than Kubernetes's rule, since the name goes into a manifest for the platform team to apply.
	clusterRoleName = regexp.MustCompile(`^[A-Za-z0-9][-A-Za-z0-9_.:]{0,252}$`)
	// ownClusterRole also matches the names that OLM makes from the bundle's, such as hostfence.v0.3.0-5d8f7c.
	ownClusterRole = regexp.MustCompile(`^hostfence[-:.]`)
)

func validateAccess(t *v1beta3.Tenant) (errs field.ErrorList) {
	for _, r := range roles(t) {
		errs = append(errs, blankNames(r.members, accessPath(r.list()))...)
	}
	for i, b := range t.Spec.AccessControl.Bindings {
		path := accessPath("bindings").Index(i)
		errs = append(errs, blankNames(membersOf(b), path)...)
		if err := checkRole(b, path); err != nil {
			errs = append(errs, err)
		}
		if b.Namespaces != nil && len(b.Namespaces) == 0 {
			errs = append(errs, field.Required(path.Child("namespaces"), "list a namespace, or leave the field out for all of the tenant's"))
		}
		for j, pattern := range b.Namespaces {
			if !isNamespacePattern(pattern) {
				errs = append(errs, field.Invalid(path.Child("namespaces").Index(j), pattern,
					"write a namespace's full name, in which * stands for any text, such as shop-pr-*"))
			}
		}
	}
	return errs
}

func blankNames(m v1beta3.Members, path *field.Path) (errs field.ErrorList) {
	check := func(list string, names []string) {
		for i, name := range names {
			if strings.TrimSpace(name) == "" {
				errs = append(errs, field.Required(path.Child(list).Index(i), "write a name or remove the entry"))
			}
		}
	}
	check("users", m.Users)
	check("groups", m.Groups)
	return errs
}

// checkRole returns nil if the entry names one role that a Tenant may give.
func checkRole(b v1beta3.Binding, path *field.Path) *field.Error {
	switch known := []v1beta3.Role{v1beta3.RoleOwner, v1beta3.RoleEditor, v1beta3.RoleViewer}; {
	case b.Role == "" && b.ClusterRole == "":
		return field.Required(path.Child("role"), "write owner, editor or viewer, or set clusterRole")
	case b.Role != "" && b.ClusterRole != "":
		return field.Invalid(path.Child("clusterRole"), b.ClusterRole, "an entry has role or clusterRole; write two entries to give both")
	case b.Role != "" && !slices.Contains(known, b.Role):
		return field.NotSupported(path.Child("role"), string(b.Role), known)
	case b.Role == "" && !clusterRoleName.MatchString(b.ClusterRole):
		return field.Invalid(path.Child("clusterRole"), b.ClusterRole, "write the name of one ClusterRole, with only letters, digits and the characters - _ . :")
	case ownClusterRole.MatchString(b.ClusterRole):
		return field.Invalid(path.Child("clusterRole"), b.ClusterRole, "such names are kept for hostfence's own roles; set role instead, or name a ClusterRole of yours")
	}
	return nil
}

func isNamespacePattern(pattern string) bool {
	return namespacePattern.MatchString(pattern) && len(pattern)-strings.Count(pattern, "*") <= validation.DNS1123LabelMaxLength
}

// bindingWarnings finds entries that name nobody, and namespaces without the tenant's prefix: in the
// Tenant red, an entry names "dev" although the namespace is "red-dev".
func bindingWarnings(t *v1beta3.Tenant) (all []Warning) {
	var listed []string
	for _, l := range Namespaces(t) {
		listed = append(listed, l.Name)
	}
	matchesListed := func(pattern string) bool {
		return slices.ContainsFunc(listed, func(name string) bool { return MatchesAny([]string{pattern}, name) })
	}
	for i, b := range t.Spec.AccessControl.Bindings {
		path := accessPath("bindings").Index(i)
		if len(b.Users)+len(b.Groups) == 0 {
			all = append(all, Warning{path.String(), "this entry names nobody. Add users or groups, or remove it."})
		}
		for j, pattern := range b.Namespaces {
			if strings.HasPrefix(pattern, t.Name+"-") || strings.HasPrefix(pattern, "*") || matchesListed(pattern) {
				continue
			}
			if full := t.Name + "-" + pattern; matchesListed(full) || t.Spec.Namespaces.SelfService != nil && strings.Contains(pattern, "*") && !strings.HasPrefix(pattern, t.Name) {
				all = append(all, Warning{path.Child("namespaces").Index(j).String(),
					fmt.Sprintf("this list takes full names, and the Tenant lists no namespace %q. Did you mean %q?", pattern, full)})
			}
		}
	}
	return all
}
