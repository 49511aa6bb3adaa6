package check

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/cluster"
	"github.com/hostfence/hostfence/internal/cli/decode"
	"github.com/hostfence/hostfence/internal/cli/manifest"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/tenancy/rulepolicy"
)

// A subject is an object from a file, of a kind that a Tenant's rules apply to.
type subject struct {
	claims.Ref
	kind rulepolicy.Kind
	// encoded is the object in JSON, which takes a fraction of the memory.
	encoded []byte
	lines   manifest.Lines
	// fragment is true for a part of an object, where what a rule misses may be in another part.
	fragment bool
	// undecoded is about a field whose variable kept it from being decoded. The others are judged.
	undecoded *Finding
	// otherKind is true if it claims no host, and so is counted only if rules apply to it.
	otherKind bool
}

// addSubject returns nil for a kind that no rule applies to, and for an object that is malformed.
func (in *input) addSubject(d manifest.Document) (*subject, error) {
	judgedAs := d.GVK.GroupKind()
	// The cluster judges the ReplicationControllers that a DeploymentConfig makes, which have the same template.
	if d.GVK.Kind == "DeploymentConfig" && (d.GVK.Group == "apps.openshift.io" || d.GVK.Group == "") {
		judgedAs = schema.GroupKind{Kind: "ReplicationController"}
	}
	kind, judged := rulepolicy.Find(judgedAs)
	if !judged {
		return nil, nil
	}
	object := kind.New()
	undecoded, err := decode.Partly(d, object)
	if err != nil {
		return nil, err
	}
	o := &subject{Ref: in.namespacedRef(d), kind: kind, lines: d.Lines(), fragment: isFragment(d)}
	if o.encoded, err = json.Marshal(object); err != nil {
		return nil, err
	}
	if undecoded != "" && !o.fragment {
		o.undecoded = new(variableFinding(d, o.Ref, undecoded))
	}
	in.subjects = append(in.subjects, o)
	return o, nil
}

// object fails for a value that cannot be read once it is written, such as a time that is in the year 10000 in UTC.
func (o *subject) object() (runtime.Object, error) {
	object := o.kind.New()
	return object, json.Unmarshal(o.encoded, object)
}

// checkRules adds the findings about the subjects, and counts those that it judges.
func (c *checker) checkRules(ctx context.Context, subjects []*subject) error {
	rulesOf := RulesByTenant(c.State)
	for _, o := range subjects {
		var all []Finding
		var err error
		tenant := cmp.Or(c.TenantOf[o.Namespace], c.fallback)
		switch r := rulesIn(c.State, rulesOf, tenant, o.Namespace); {
		case tenant == "" && len(rulesOf) > 0 && o.otherKind: // For any other, this is reported with its hosts.
			all = []Finding{finding(NotJudged, o.lines.Position, o.Ref, "", reasonNoTenant, c.noTenantMessage(o.Namespace))}
		case r == nil && tenant != "" && o.otherKind:
			all = []Finding{finding(NotJudged, o.lines.Position, o.Ref, "", reasonNoTenant, unreadTenantMessage(tenant))}
		case r == nil:
			continue
		default:
			all, err = c.judgeSubject(ctx, o, r)
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if o.otherKind {
			c.summary.OtherKinds--
			c.summary.Objects++
		} else if i := slices.IndexFunc(all, isNotJudged); i >= 0 {
			all[i].Level = Note // Whether it counts as judged is up to its hosts.
		}
		c.report(all...)
	}
	return nil
}

// storedVersion returns the object that the subject would replace, or nil. A DeploymentConfig has none: each rollout creates a ReplicationController.
func (c *checker) storedVersion(ctx context.Context, o *subject) (runtime.Object, error) {
	if c.Client == nil || !o.kind.IsStored() || o.Kind != o.kind.Kind || o.Name == "" || len(rest.IsValidPathSegmentName(o.Name))+len(rest.IsValidPathSegmentName(o.Namespace)) > 0 {
		return nil, nil
	}
	stored := o.kind.New().(client.Object)
	if err := c.Client.Get(ctx, client.ObjectKey{Namespace: o.Namespace, Name: o.Name}, stored); cluster.AbsentOrHidden(err) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("reading %s: %w", o.Ref, err)
	}
	return stored, nil
}

// judgeSubject judges an update on the values that it adds. At most one finding is NotJudged.
func (c *checker) judgeSubject(ctx context.Context, o *subject, r *Rules) (all []Finding, err error) {
	if o.undecoded != nil && o.otherKind {
		all = append(all, *o.undecoded)
	}
	object, err := o.object()
	if err != nil {
		return []Finding{finding(Unreadable, o.lines.Position, claims.Ref{}, "", reasonUnreadable, err.Error()+"; correct that value")}, nil
	}
	violations := slices.DeleteFunc(r.violations(ctx, o.kind, o.Namespace, object, nil), r.filledIn)
	if len(violations) == 0 {
		return all, nil
	} else if o.fragment {
		return []Finding{finding(NotJudged, o.lines.Position, o.Ref, "", reasonIncomplete, fragmentMessage)}, nil
	}
	stored, err := c.storedVersion(ctx, o)
	added := violations
	if stored != nil {
		added = slices.DeleteFunc(r.violations(ctx, o.kind, o.Namespace, object, stored), r.filledIn)
		violations = slices.Concat(slices.DeleteFunc(violations, func(v rulepolicy.Violation) bool { return slices.Contains(added, v) }), added)
	}
	for _, v := range violations {
		if f, unknown := c.dependsOnVariable(o, r.tenant.Name, v); unknown {
			if !slices.ContainsFunc(all, isNotJudged) {
				all = append(all, f)
			}
			continue
		}
		f := finding(Violation, o.lines.At(v.Field), o.Ref, v.Field, v.Reason, v.Detail)
		f.Tenant = r.tenant.Name
		switch {
		case v.OnlyWarns:
			f.Level = Warning
		case stored != nil && !slices.Contains(added, v):
			f.Level, f.Message = Warning, v.Detail+" Admitted because the object already had it."
		case r.Mode == v1beta3.ModeWarn && !v.AlwaysDenied:
			f.Level, f.Message = Warning, v.Detail+" Admitted because rulesMode is Warn."
		case v.Defaultable:
			f.Level, f.Message = Warning, v.Detail+" Denied unless the cluster fills in one of these as its default."
		}
		all = append(all, f)
	}
	return all, err
}

// dependsOnVariable returns the finding for a violation whose value, or whose rule in the Tenant, holds a variable.
func (c *checker) dependsOnVariable(o *subject, tenant string, v rulepolicy.Violation) (Finding, bool) {
	if decode.IsVariable(v.Value) {
		return variableFindingAt(o.lines.At(v.Field), o.Ref, v.Field, v.Value), true
	}
	if !c.hasVariableIn(tenant, "spec."+v.Rule) {
		return Finding{}, false
	}
	return finding(NotJudged, o.lines.At(v.Field), o.Ref, v.Field, reasonVariable,
		fmt.Sprintf("the rule %s of Tenant %q holds a variable; substitute variables first.", v.Rule, tenant)), true
}
