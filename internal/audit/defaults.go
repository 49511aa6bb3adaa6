package audit

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/admission"
	"github.com/hostfence/hostfence/internal/tenancy/defaults"
)

// Change is one Tenant, with its spec in force before and after a change of the defaults.
type Change struct{ Before, After *v1beta3.Tenant }

// ChangesOf leaves out the stored Tenants whose spec in force stays as it is.
func ChangesOf(stored []v1beta3.Tenant, before, after *defaults.Defaults) (all []Change) {
	for i := range stored {
		if c := (Change{before.Apply(&stored[i]), after.Apply(&stored[i])}); !reflect.DeepEqual(c.Before.Spec, c.After.Spec) {
			all = append(all, c)
		}
	}
	return all
}

// ImpactOfAll warns of the Tenants that the changes would make invalid, and then as Impact does. Each change is
// judged as if it were the only one. If ctx ends first, a final warning says so.
func (a Auditor) ImpactOfAll(ctx context.Context, changes []Change) []string {
	var invalid, violations []string
	for _, c := range changes {
		if ctx.Err() != nil {
			break
		}
		verdict := a.judge.Tenant(admission.TenantWrite{Stored: c.Before, Next: c.After})
		for _, err := range verdict.Refused {
			invalid = append(invalid, fmt.Sprintf("Impact: Tenant %q would be invalid: %s", c.After.Name, err))
		}
		lines, _ := a.impact(ctx, c.After, verdict.After) // Its error is that of ctx.
		violations = append(violations, lines...)
	}
	return shorten("Impact", slices.Concat(invalid, violations), ctx.Err())
}
