package admission

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/hosts/lint"
	"github.com/hostfence/hostfence/internal/hosts/policy"
	"github.com/hostfence/hostfence/internal/ownership"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/tenancy/rules"
)

// TenantWrite is a create or update of a Tenant.
type TenantWrite struct {
	// Stored is nil for a create.
	Stored, Next *v1beta3.Tenant
	// WrittenLater reports whether a Tenant of the inventory is applied only after this one, so that
	// it keeps no exclusive domain from this one. It is nil if all of them are stored.
	WrittenLater func(tenant string) bool
}

// TenantVerdict is the result of judging a TenantWrite.
type TenantVerdict struct {
	// Refused is empty if the write is admitted.
	Refused field.ErrorList
	// Tolerated are mistakes that the stored Tenant has too. They only draw a warning, so
	// that they do not block an urgent change elsewhere in the Tenant.
	Tolerated field.ErrorList
	// Before and After are the Tenant's policy. Before is policy.Missing for a create.
	Before, After *policy.Policy
}

// Reason returns the reason for one of the verdict's errors.
func (v TenantVerdict) Reason(err *field.Error) string {
	if slices.Contains(v.After.Errors, err) {
		return v1beta3.ReasonPolicyInvalid
	}
	return v1beta3.ReasonSpecInvalid
}

// Tenant judges the write. One that leaves the spec as it is, such as the removal of a finalizer, is never refused.
func (j Judge) Tenant(w TenantWrite) TenantVerdict {
	v := TenantVerdict{Before: policy.Missing(w.Next.Name), After: policy.For(w.Next).At(j.Inventory.Time())}
	if w.Stored != nil {
		v.Before = j.Inventory.PolicyOf(w.Stored)
	}
	v.Refused = tenancy.Validate(w.Next)
	j.checkNamespaces(w, &v)
	checkRuleEntries(w, &v)
	v.Refused = slices.Concat(v.Refused, v.After.Errors, j.takenDomains(w, v.Before))
	if w.Stored != nil && equality.Semantic.DeepEqual(w.Stored.Spec, w.Next.Spec) {
		v.Refused, v.Tolerated = nil, append(v.Refused, v.Tolerated...)
	}
	return v
}

func (v *TenantVerdict) add(err *field.Error, alreadyStored bool) {
	if alreadyStored {
		v.Tolerated = append(v.Tolerated, err)
	} else {
		v.Refused = append(v.Refused, err)
	}
}

// checkNamespaces adds an error for each listed namespace that no tenant may have, or that another has.
func (j Judge) checkNamespaces(w TenantWrite, v *TenantVerdict) {
	stored := map[string]bool{}
	if w.Stored != nil {
		for _, l := range tenancy.Namespaces(w.Stored) {
			stored[l.Name] = true
		}
	}
	for _, l := range tenancy.Namespaces(w.Next) {
		if err := l.Check(j.Settings.Namespace); err != nil {
			v.add(err, stored[l.Name])
		} else if owner := j.otherOwner(l.Name, w.Next.Name); owner != "" {
			v.add(l.TakenBy(owner), stored[l.Name])
		}
	}
}

// checkRuleEntries adds an error for each malformed entry of the rules on workloads. An
// entry is known by its list and its text, since its index may shift.
func checkRuleEntries(w TenantWrite, v *TenantVerdict) {
	identify := func(err *field.Error) string {
		list, _, _ := strings.Cut(err.Field, "[")
		return fmt.Sprint(list, " ", err.BadValue)
	}
	stored := map[string]bool{}
	if w.Stored != nil {
		for _, err := range rules.For(w.Stored).Errors {
			stored[identify(err)] = true
		}
	}
	for _, err := range rules.For(w.Next).Errors {
		v.add(err, stored[identify(err)])
	}
}

// otherOwner returns the other tenant that the namespace belongs to, or "". The label
// decides; without one, any Tenant that lists the namespace counts.
func (j Judge) otherOwner(namespace, tenant string) string {
	owners := j.Inventory.WantedBy(namespace)
	if labelled, _ := j.Inventory.TenantOf(namespace); labelled != "" {
		owners = []string{labelled}
	}
	if i := slices.IndexFunc(owners, func(owner string) bool { return owner != tenant }); i >= 0 {
		return owners[i]
	}
	return ""
}

// takenDomains refuses each exclusive domain that the write adds, and that another tenant has as exclusive.
func (j Judge) takenDomains(w TenantWrite, before *policy.Policy) (refused field.ErrorList) {
	path := field.NewPath("spec", "hostValidationConfig", "exclusiveDomains")
	entries := ptr.Deref(w.Next.Spec.HostValidationConfig, v1beta3.HostValidationConfig{}).ExclusiveDomains
	isNoRival := func(other string) bool { return other == w.Next.Name || w.WrittenLater != nil && w.WrittenLater(other) }
	j.Inventory.Read(func(world ownership.World) {
		for i, entry := range entries {
			domain, _ := hostname.Parse(entry) // The policy's errors have a malformed one.
			others := slices.DeleteFunc(slices.Sorted(slices.Values(world.ExclusiveTo(domain))), isNoRival)
			if len(others) > 0 && before.ExclusiveDomain(domain) != domain {
				refused = append(refused, field.Invalid(path.Index(i), entry,
					fmt.Sprintf("tenant %q has this exclusive domain; remove it there first, or name a domain under it", others[0])))
			}
		}
	})
	return refused
}

// TenantWarnings are about what is valid in the Tenant, but probably not meant. p is its policy.
func TenantWarnings(t *v1beta3.Tenant, p *policy.Policy) []tenancy.Warning {
	return append(tenancy.Warnings(t), lint.Policy(t, p)...)
}

// RequiredServiceWarnings judges the namespace of the Tenant's required RouteService, so the inventory must have every
// namespace of the cluster. Only the gateway reads RouteServices, and it reports a missing one on the routes.
func (j Judge) RequiredServiceWarnings(t *v1beta3.Tenant) []string {
	namespace := t.Spec.RouteServices.Required.Namespace
	owner, exists := j.Inventory.TenantOf(namespace)
	const warning = "spec.routeServices.required.namespace: %q %s, so the tenant's routes answer 500; name a RouteService outside every tenant"
	switch {
	case namespace == "":
	case !exists:
		return []string{fmt.Sprintf(warning, namespace, "does not exist")}
	case owner != "":
		return []string{fmt.Sprintf(warning, namespace, fmt.Sprintf("belongs to tenant %q", owner))}
	}
	return nil
}
