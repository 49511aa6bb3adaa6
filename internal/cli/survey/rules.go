package survey

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/manifest"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/tenancy/rulepolicy"
	"github.com/hostfence/hostfence/internal/tenancy/rules"
)

// A subject is an object from a file, of a kind that a Tenant's rules apply to.
type subject struct {
	claims.Ref
	kind rulepolicy.Kind
	// encoded is the object in JSON, which takes a fraction of the memory.
	encoded []byte
	lines   manifest.Lines
	// notJudged says why the object cannot be judged. It is reported only if the object's tenant has rules.
	notJudged *Finding
	// undecoded is about a field whose variable kept it from being decoded. The others are judged.
	undecoded *Finding
	// otherKind is true if it claims no host, and so is counted only if rules apply to it.
	otherKind bool
	// stored is the object that it would replace, or nil.
	stored runtime.Object
}

// addSubject returns nil for a kind that no rule applies to, and for an object that is malformed.
func (s *Survey) addSubject(d manifest.Document, namespace string) (*subject, error) {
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
	err := cmp.Or(checkNamespaceKey(d), decode(d, object))
	unresolved, partly := errors.AsType[*variableError](err)
	if err != nil && !partly {
		return nil, err
	}
	o := &subject{
		Ref:  claims.Ref{Kind: d.GVK.Kind, Namespace: cmp.Or(d.Text("metadata.namespace"), namespace), Name: d.Text("metadata.name")},
		kind: kind, lines: d.Lines(),
	}
	if o.encoded, err = json.Marshal(object); err != nil {
		return nil, err
	}
	if isFragment(d) {
		o.notJudged = o.notJudgedBecause(reasonIncomplete, "this is only a part of an object, such as a patch; "+kustomizeHint)
	} else if partly {
		o.undecoded = new(variableFinding(d, o.Ref, unresolved.field))
	}
	s.subjects = append(s.subjects, o)
	return o, nil
}

func (o *subject) object() runtime.Object {
	object := o.kind.New()
	utilruntime.Must(json.Unmarshal(o.encoded, object))
	return object
}

func (o *subject) notJudgedBecause(reason, message string) *Finding {
	return new(finding(NotJudged, o.lines.Position, o.Ref, "", reason, message))
}

// tenantRules are all that a Tenant holds against the objects in its namespaces, other than for their hosts.
type tenantRules struct {
	*rules.Rules
	tenant *v1beta3.Tenant
	survey *Survey
}

func (s *Survey) rulesFor(t *v1beta3.Tenant) *tenantRules {
	return &tenantRules{rules.For(t).AllowImages(s.Rules.PlatformImages), t, s}
}

func (s *Survey) rulesByTenant() map[string]*tenantRules {
	all := map[string]*tenantRules{}
	for name, t := range s.tenants {
		all[name] = s.rulesFor(t.Tenant)
	}
	return all
}

// violations are those of writing the object in place of stored, which is nil for creating it.
func (r *tenantRules) violations(ctx context.Context, kind rulepolicy.Kind, namespace string, object, stored runtime.Object) []rulepolicy.Violation {
	return append(kind.Judge(ctx, r.Namespace(namespace), object, stored),
		podSecurityViolations(r.survey.withPodSecurity(r.tenant, namespace), r.Mode, object, stored)...)
}

// checkRules adds the findings about the subjects, and counts those that it judges.
func (s *Survey) checkRules(ctx context.Context, summary *Summary) {
	rulesOf := s.rulesByTenant()
	if len(rulesOf) == 0 {
		return
	}
	for _, o := range s.subjects {
		var all []Finding
		switch tenant := cmp.Or(s.declared[o.Namespace], s.fallback); {
		case ctx.Err() != nil:
			return
		case tenant == "":
			all = []Finding{*o.notJudgedBecause(reasonNoTenant, s.noTenantMessage(o.Namespace))}
		case rulesOf[tenant] == nil:
			continue
		default:
			all = o.judge(ctx, tenant, rulesOf[tenant])
		}
		if o.otherKind {
			summary.OtherKinds, summary.Objects = summary.OtherKinds-1, summary.Objects+1
		} else {
			// Whether it counts as judged is up to its hosts.
			for i := range all {
				if all[i].Level == NotJudged {
					all[i].Level = Note
				}
			}
			// This is reported for its hosts as well.
			all = slices.DeleteFunc(all, func(f Finding) bool { return f.Reason == reasonNoTenant })
		}
		s.report(all...)
	}
}

func (o *subject) violations(ctx context.Context, r *tenantRules, stored runtime.Object) []rulepolicy.Violation {
	return r.violations(ctx, o.kind, o.Namespace, o.object(), stored)
}

// judge returns at most one finding that is NotJudged.
func (o *subject) judge(ctx context.Context, tenant string, r *tenantRules) (all []Finding) {
	violations := o.violations(ctx, r, nil)
	if o.notJudged != nil && len(violations) > 0 {
		return []Finding{*o.notJudged}
	}
	if o.undecoded != nil && o.otherKind {
		all = append(all, *o.undecoded)
	}
	added := violations
	if o.stored != nil {
		added = o.violations(ctx, r, o.stored)
		violations = slices.Concat(slices.DeleteFunc(violations, func(v rulepolicy.Violation) bool { return slices.Contains(added, v) }), added)
	}
	for _, v := range violations {
		if variable.MatchString(v.Value) {
			if !slices.ContainsFunc(all, isNotJudged) {
				all = append(all, variableFindingAt(o.lines.At(v.Field), o.Ref, v.Field, v.Value))
			}
			continue
		}
		f := finding(Violation, o.lines.At(v.Field), o.Ref, v.Field, v.Reason, v.Detail)
		f.Tenant = tenant
		switch {
		case o.stored != nil && !slices.Contains(added, v):
			f.Level, f.Message = Warning, v.Detail+" Admitted because the object already had it."
		case r.Mode == v1beta3.ModeWarn && !v.AlwaysDenied:
			f.Level, f.Message = Warning, v.Detail+" Admitted because rulesMode is Warn."
		case v.Defaultable:
			f.Level, f.Message = Warning, v.Detail+" Denied unless the cluster fills in one of these as its default."
		}
		all = append(all, f)
	}
	return all
}

func (s *Survey) noTenantMessage(namespace string) string {
	if s.HasNamespace(namespace) {
		return fmt.Sprintf("namespace %q has no tenant's label, so no policy applies; if it is a tenant's, label it, or add the Tenant that lists it with -f.", namespace)
	}
	return fmt.Sprintf("no tenant is known for namespace %q; add its Tenant or Namespace with -f, or use --tenant or --live.", namespace)
}
