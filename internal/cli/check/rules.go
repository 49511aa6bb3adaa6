package check

import (
	"bytes"
	"context"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	psa "k8s.io/pod-security-admission/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/cluster"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/tenancy/rulepolicy"
	"github.com/hostfence/hostfence/internal/tenancy/rules"
)

// Rules are all that a Tenant holds against the objects in its namespaces, other than for their hosts.
type Rules struct {
	*rules.Rules
	tenant *v1beta3.Tenant
	state  *cluster.State
	// leftSuspended is set in place of all other rules, for a namespace whose Tenant was deleted while it was suspended.
	leftSuspended string
}

// RulesOf takes a Tenant that the state need not have.
func RulesOf(s *cluster.State, t *v1beta3.Tenant) *Rules {
	return &Rules{Rules: rules.For(t).AllowImages(s.Rules.PlatformImages), tenant: t, state: s}
}

// RulesByTenant has those of every Tenant that was read.
func RulesByTenant(s *cluster.State) map[string]*Rules {
	all := map[string]*Rules{}
	for name, t := range s.Tenants {
		all[name] = RulesOf(s, t.Tenant)
	}
	return all
}

// violations are those of writing the object in place of stored, which is nil for creating it.
func (r *Rules) violations(ctx context.Context, kind rulepolicy.Kind, namespace string, object, stored runtime.Object) []rulepolicy.Violation {
	if r.leftSuspended != "" {
		return r.suspensionViolations(ctx, kind, namespace, object, stored)
	}
	return append(kind.Judge(ctx, r.withRules(namespace), object, stored),
		podSecurityViolations(r.WithPodSecurity(namespace), r.tenant, object, stored)...)
}

// withRules returns the namespace as the manager would leave it, with others' annotations that place its Pods.
func (r *Rules) withRules(name string) *corev1.Namespace {
	known := r.state.Namespaces[name]
	ns := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels.Merge(known.Labels, nil), Annotations: known.Annotations}}
	ns.Labels[v1beta3.TenantLabel] = r.tenant.Name
	ns.Annotations = labels.Merge(ns.Annotations, tenancy.Metadata(r.tenant, &ns.ObjectMeta).Annotations)
	tenancy.SetRules(&ns.ObjectMeta, r.Metadata())
	return ns
}

// filledIn reports whether the cluster is known to put the violation right: OpenShift fills in a tenant's only pool.
func (r *Rules) filledIn(v rulepolicy.Violation) bool {
	return v.Rule == "nodePools" && v.Defaultable && r.state.HasSCCs && r.OnlyPool() != ""
}

// StoredViolations are those of creating a stored object again, as its maker would. It may change the object.
func (r *Rules) StoredViolations(ctx context.Context, kind rulepolicy.Kind, o client.Object) []rulepolicy.Violation {
	// A Binding sets nodeName without a field manager, so a nodeName that has none is the scheduler's.
	if pod, isPod := o.(*corev1.Pod); isPod && !slices.ContainsFunc(pod.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool {
		return entry.FieldsV1 != nil && bytes.Contains(entry.FieldsV1.GetRawBytes(), []byte(`"f:nodeName"`))
	}) {
		pod.Spec.NodeName = ""
	}
	return slices.DeleteFunc(r.violations(ctx, kind, o.GetNamespace(), o, nil), func(v rulepolicy.Violation) bool {
		return v.OnlyWarns || v.Exempt && len(o.GetOwnerReferences()) > 0
	})
}

// WithPodSecurity returns the namespace's metadata as the manager would leave it.
func (r *Rules) WithPodSecurity(name string) *metav1.ObjectMeta {
	known := r.state.Namespaces[name]
	ns := &metav1.ObjectMeta{Name: name, Labels: labels.Merge(known.Labels, nil), Annotations: maps.Clone(known.Annotations)}
	tenancy.SetPodSecurity(ns, r.tenant, rules.Cluster{HasSCCs: r.state.HasSCCs, Level: psa.LevelPrivileged})
	return ns
}
