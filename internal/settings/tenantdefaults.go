package settings

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/hosts/policy"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/tenancy/defaults"
	"github.com/hostfence/hostfence/internal/tenancy/rules"
)

// InForce returns the Tenant with the spec in force, which must not be changed. Its Defaulted says what comes from tenants.defaults.
func (s *Settings) InForce(written *v1beta3.Tenant) *v1beta3.Tenant { return s.Defaults.Apply(written) }

// LastDefaults says which defaults hold. A well-formed config decides. Otherwise the later of the manager's stored copy
// and those that the caller knew before stay, so that a deleted or malformed config loosens no tenant. config and stored may be nil.
func LastDefaults(config *v1alpha1.HostfenceConfig, stored *v1alpha1.LastDefaults, known v1alpha1.LastDefaultsSpec) v1alpha1.LastDefaultsSpec {
	switch {
	case config != nil && len(Validate(config.Spec)) == 0:
		return v1alpha1.LastDefaultsSpec{Defaults: config.Spec.Tenants.Defaults, ConfigVersion: config.ResourceVersion}
	case stored != nil && !earlier(stored.Spec.ConfigVersion, known.ConfigVersion):
		return stored.Spec
	case known == v1alpha1.LastDefaultsSpec{} && config != nil && config.Status.InForce != nil:
		return v1alpha1.LastDefaultsSpec{Defaults: config.Status.InForce.Tenants.Defaults}
	}
	return known
}

// earlier is false if either version is unknown.
func earlier(version, than string) bool {
	order, err := resourceversion.CompareResourceVersion(version, than)
	return err == nil && order < 0
}

// validateDefaults judges them as the spec of a Tenant named example.
func validateDefaults(spec *v1beta3.TenantSpec) field.ErrorList {
	if spec == nil {
		return nil
	}
	path := field.NewPath("spec", "tenants", "defaults")
	if errs := defaults.Validate(path, *spec); len(errs) > 0 {
		return errs
	}
	t := defaults.New(spec).Apply(&v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: "example"}})
	errs := slices.Concat(tenancy.Validate(t), policy.For(t).Errors, rules.For(t).Errors)
	for _, listed := range tenancy.Namespaces(t) {
		if err := listed.Check(DefaultNamespace); err != nil {
			errs = append(errs, err)
		}
	}
	for _, err := range errs {
		err.Field = path.String() + strings.TrimPrefix(err.Field, "spec")
	}
	return errs
}
