// Package capsule turns Capsule's Tenants into hostfence's Tenants and Quotas. What it cannot carry over as it is gets a note,
// which names Capsule's field and says whether the result is looser or stricter.
package capsule

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/hostfence/hostfence/api/v1beta1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/admission"
	"github.com/hostfence/hostfence/internal/cli/cluster"
	"github.com/hostfence/hostfence/internal/cli/describe"
	"github.com/hostfence/hostfence/internal/inventory"
)

// Effect is how a draft differs from Capsule in one field.
type Effect string

// The effects. A field that is Unknown may be any of the others.
const (
	Looser   Effect = "Looser"
	Unknown  Effect = "Unknown"
	Stricter Effect = "Stricter"
	Changed  Effect = "Changed"
)

// Note is about one field of a Capsule Tenant.
type Note struct {
	Effect      Effect
	Field, Text string
}

func (n Note) String() string { return fmt.Sprintf("%s: %s: %s", n.Effect, n.Field, n.Text) }

// Draft is what one Capsule Tenant becomes.
type Draft struct {
	Tenant *v1beta3.Tenant
	// Quota is nil if the tenant has no limits.
	Quota *v1beta1.Quota
	// Notes are in the order of the effects.
	Notes []Note
}

type converter struct {
	*Draft
	from   *tenant
	to     *v1beta3.TenantSpec
	source *Source
	judge  admission.Judge
	// namespaces are those that the draft lists. One that only the status names has nil for labels.
	namespaces []metav1.ObjectMeta
}

// Convert returns a draft of each Tenant, by name. target has the settings under which they will be applied.
func (s *Source) Convert(target *cluster.Snapshot) ([]*Draft, error) {
	var all []*converter
	judge := admission.Judge{Inventory: inventory.New(), Settings: target.Settings}
	for _, name := range slices.Sorted(maps.Keys(s.tenants)) {
		if len(validation.IsDNS1123Subdomain(name)) > 0 || len(name) > validation.DNS1123LabelMaxLength {
			return nil, fmt.Errorf("metadata.name of Tenant %q: write up to 63 lower-case letters, digits, hyphens and dots", name)
		}
		t := &v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: name}}
		t.SetGroupVersionKind(v1beta3.GroupVersion.WithKind("Tenant"))
		c := &converter{Draft: &Draft{Tenant: t}, from: s.tenants[name], to: &t.Spec, source: s, judge: judge}
		for _, step := range []func(){
			c.readAnnotations, c.listNamespaces, c.convertAccess, c.convertSelfService, c.convertNamespaceMetadata, c.convertNodeSelector,
			c.convertQuota, c.convertClasses, c.convertRegistries, c.convertHosts, c.convertServices, c.convertNetworkPolicies, c.convertCordon, c.noteLostFields,
		} {
			step()
		}
		all = append(all, c)
	}
	shareHosts(all)
	var drafts []*Draft
	var errs []error
	for _, c := range all {
		if paths := target.InForce(c.Tenant).Defaulted.Paths; len(paths) > 0 {
			c.note(Unknown, "spec", "%s add %s, which may give more than Capsule did. Set those fields to keep them out.", v1beta3.DefaultsField, strings.Join(paths, ", "))
		}
		if problem := c.problemOf(*c.to); problem != "" {
			errs = append(errs, fmt.Errorf("converting Tenant %q: %s", c.Tenant.Name, problem))
		}
		order := []Effect{Looser, Unknown, Stricter, Changed}
		slices.SortStableFunc(c.Notes, func(a, b Note) int { return cmp.Compare(slices.Index(order, a.Effect), slices.Index(order, b.Effect)) })
		c.Notes = slices.Compact(c.Notes)
		drafts = append(drafts, c.Draft)
	}
	return drafts, errors.Join(errs...)
}

func (c *converter) note(effect Effect, field, format string, args ...any) {
	c.Notes = append(c.Notes, Note{effect, field, fmt.Sprintf(format, args...)})
}

// admits reports whether `check --strict` passes a Tenant with only this part. If not, it notes that the value is left out.
func (c *converter) admits(effect Effect, field, value string, part v1beta3.TenantSpec) bool {
	problem := c.problemOf(part)
	if problem != "" {
		c.note(effect, field, "%q is left out: %s.", value, strings.TrimSuffix(problem, "."))
	}
	return problem == ""
}

// problemOf returns the first refusal of a Tenant with this spec, or else its first warning, or "".
func (c *converter) problemOf(part v1beta3.TenantSpec) string {
	t := &v1beta3.Tenant{ObjectMeta: c.Tenant.ObjectMeta, Spec: part}
	verdict := c.judge.Tenant(admission.TenantWrite{Next: t})
	if len(verdict.Refused) > 0 {
		return cmp.Or(verdict.Refused[0].Detail, verdict.Refused[0].Error())
	} else if warnings := admission.TenantWarnings(t, verdict.After); len(warnings) > 0 {
		return warnings[0].Message
	}
	return ""
}

func indexed(list string, i int) string { return list + "[" + strconv.Itoa(i) + "]" }

func sortedSet(list []string) []string { return slices.Compact(slices.Sorted(slices.Values(list))) }

func quoted(list []string) string { return describe.QuotedList(list, "none") }
