package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/admission"
	"github.com/hostfence/hostfence/internal/audit"
	"github.com/hostfence/hostfence/internal/cli/cluster"
	"github.com/hostfence/hostfence/internal/cli/decode"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/inventory"
)

const configField = "spec.hostValidationConfig"

// checkTenants judges those of the files, even one that a later one replaces.
func (c *checker) checkTenants(ctx context.Context) {
	for _, name := range c.TenantNames() {
		for t := c.Tenants[name]; t.FromFile(); t = t.Replaces {
			// The overlays of one base each build its Tenants.
			if earlier := t.Replaces; earlier != nil && (t.Document.Overlay == "" || !equality.Semantic.DeepEqual(t.Spec, earlier.Spec)) {
				c.report(tenantFinding(t, Warning, "metadata.name", reasonPolicyWarning,
					fmt.Sprintf("this Tenant is also defined at %s%s; only this one is used.", earlier.Document.Position, cluster.BuiltFor(earlier.Document.Overlay))))
			}
			all := c.judgeTenant(ctx, t)
			if slices.ContainsFunc(all, isNotJudged) {
				c.summary.Objects++
			}
			c.report(all...)
		}
	}
}

func tenantFinding(t *cluster.Tenant, level Level, field, reason, message string) Finding {
	if t.Defaulted.Has(field) {
		message = "in " + v1beta3.DefaultsField + ": " + message
	}
	f := finding(level, t.Document.At(field), claims.Ref{Kind: "Tenant", Name: t.Name}, field, reason, message)
	f.Tenant = t.Name
	return f
}

// judgeTenant judges a Tenant from a file as a write. At most one finding is NotJudged.
func (c *checker) judgeTenant(ctx context.Context, t *cluster.Tenant) (all []Finding) {
	judge, inUse := c.Judge(), c.Tenants[t.Name]
	if t != inUse { // A Tenant that a later one replaces collides with nothing.
		judge.Inventory = inventory.New()
		judge.Inventory.SetTime(c.At)
	}
	// Of two Tenants from files that make a domain exclusive, the first by name wins, as it does for a namespace.
	writtenLater := func(other string) bool { return c.Tenants[other].FromFile() && other > t.Name }
	verdict := judge.Tenant(admission.TenantWrite{Stored: inUse.Stored, Next: t.Tenant, WrittenLater: writtenLater})
	if len(validation.IsDNS1123Subdomain(t.Name)) > 0 { // In a cluster, the API server checks this.
		verdict.Refused = append(verdict.Refused, field.Invalid(field.NewPath("metadata", "name"), t.Name,
			"use lower-case letters, digits, hyphens and dots, and begin and end with a letter or digit"))
	}
	for _, e := range verdict.Refused {
		if !decode.HasVariable(t.Document, e.Field) {
			all = append(all, tenantFinding(t, Violation, e.Field, verdict.Reason(e), e.ErrorBody()))
			continue
		}
		c.variables[t] = append(c.variables[t], e.Field)
		c.unresolved[t] = c.unresolved[t] || verdict.Reason(e) == v1beta3.ReasonPolicyInvalid
		if !slices.ContainsFunc(all, isNotJudged) {
			all = append(all, variableFinding(t.Document, refOf(t.Document), e.Field))
		}
	}
	for _, e := range verdict.Tolerated {
		all = append(all, tenantFinding(t, Warning, e.Field, verdict.Reason(e), e.ErrorBody()+". Admitted because the Tenant already had it."))
	}
	for _, w := range admission.TenantWarnings(t.Tenant, verdict.After) {
		all = append(all, tenantFinding(t, Warning, cmp.Or(w.Field, "spec"), reasonPolicyWarning, w.Message))
	}
	for _, o := range audit.New(judge.Inventory, c.Settings).Overlaps(ctx, verdict.Before, verdict.After) {
		level := Warning
		if o.Delegated {
			level = Note
		}
		all = append(all, tenantFinding(t, level, configField, reasonPolicyWarning, o.Message))
	}
	return all
}

// hasVariableIn reports whether a variable is somewhere below a field of the Tenant in use, such as spec.imageRegistries.
func (c *checker) hasVariableIn(tenant, path string) bool {
	return slices.ContainsFunc(c.variables[c.Tenants[tenant]], func(below string) bool { return strings.HasPrefix(below, path+".") })
}
