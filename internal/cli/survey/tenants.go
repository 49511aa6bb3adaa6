package survey

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/admission"
	"github.com/hostfence/hostfence/internal/audit"
	"github.com/hostfence/hostfence/internal/cli/manifest"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/inventory"
)

const configField = "spec.hostValidationConfig"

func (s *Survey) addTenant(d manifest.Document) error {
	t := &tenant{Tenant: &v1beta3.Tenant{}, document: d}
	if err := decodeStrictly(d, t.Tenant); err != nil {
		return err
	}
	t.UID = ""       // A compiled policy is reused while UID and generation match, and editing a file changes neither.
	t.Namespace = "" // kustomize gives one to every kind that it does not know.
	// The overlays of one base each build its Tenants.
	if t.replaces = s.tenants[t.Name]; t.replaces != nil && (d.Overlay == "" || !equality.Semantic.DeepEqual(t.Spec, t.replaces.Spec)) {
		s.report(t.finding(Warning, "metadata.name", reasonPolicyWarning,
			fmt.Sprintf("this Tenant is also defined at %s%s; only this one is used.", t.replaces.document.Position, BuiltFor(t.replaces.document.Overlay))))
	}
	s.tenants[t.Name], s.AllTenants = t, true
	return nil
}

func (t *tenant) finding(level Level, field, reason, message string) Finding {
	f := finding(level, t.document.At(field), claims.Ref{Kind: "Tenant", Name: t.Name}, field, reason, message)
	f.Tenant = t.Name
	return f
}

// judgeTenant judges a Tenant from a file as a write. At most one finding is NotJudged.
func (s *Survey) judgeTenant(ctx context.Context, t *tenant) (all []Finding) {
	judge, inUse := s.judge(), s.tenants[t.Name]
	if t != inUse { // A Tenant that a later one replaces collides with nothing.
		judge.Inventory = inventory.New()
		judge.Inventory.SetTime(s.At)
	}
	// Of two Tenants from files that make a domain exclusive, the first by name wins, as it does for a namespace.
	writtenLater := func(other string) bool { return s.tenants[other].fromFile() && other > t.Name }
	verdict := judge.Tenant(admission.TenantWrite{Stored: inUse.stored, Next: t.Tenant, WrittenLater: writtenLater})
	if len(validation.IsDNS1123Subdomain(t.Name)) > 0 { // In a cluster, the API server checks this.
		verdict.Refused = append(verdict.Refused, field.Invalid(field.NewPath("metadata", "name"), t.Name,
			"use lower-case letters, digits, hyphens and dots, and begin and end with a letter or digit"))
	}
	for _, e := range verdict.Refused {
		if !hasVariable(t.document, e.Field) {
			all = append(all, t.finding(Violation, e.Field, verdict.Reason(e), e.ErrorBody()))
			continue
		}
		t.unresolved = t.unresolved || verdict.Reason(e) == v1beta3.ReasonPolicyInvalid
		if !slices.ContainsFunc(all, isNotJudged) {
			all = append(all, variableFinding(t.document, refOf(t.document), e.Field))
		}
	}
	for _, e := range verdict.Tolerated {
		all = append(all, t.finding(Warning, e.Field, verdict.Reason(e), e.ErrorBody()+". Admitted because the Tenant already had it."))
	}
	for _, w := range admission.TenantWarnings(t.Tenant, verdict.After) {
		all = append(all, t.finding(Warning, cmp.Or(w.Field, "spec"), reasonPolicyWarning, w.Message))
	}
	for _, o := range audit.New(judge.Inventory, s.Settings).Overlaps(ctx, verdict.Before, verdict.After) {
		level := Warning
		if o.Delegated {
			level = Note
		}
		all = append(all, t.finding(level, configField, reasonPolicyWarning, o.Message))
	}
	return all
}
