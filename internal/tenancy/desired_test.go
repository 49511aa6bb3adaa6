package tenancy

import (
	"reflect"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/yaml"

	"github.com/hostfence/hostfence/api/v1beta1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/tenancy/quota"
)

// red returns a Tenant of that name with the spec.
func red(t *testing.T, spec string) *v1beta3.Tenant {
	t.Helper()
	tenant := &v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: "red", UID: "uid"}}
	if err := yaml.UnmarshalStrict([]byte(spec), &tenant.Spec); err != nil {
		t.Fatal(err)
	}
	return tenant
}

type keys = map[string]string

// inRed returns a namespace of the tenant red.
func inRed(name string, annotations keys) *corev1.Namespace {
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: keys{v1beta3.TenantLabel: "red"}, Annotations: annotations}}
}

func ownersOwn(name string) *corev1.Namespace {
	return inRed(name, keys{SelfServiceMark: "red", CreatedFor: "uid"})
}

// describe gives each item as its type and name, and for a binding its role and subjects.
func describe(o Objects) (lines []string) {
	binding := func(role rbacv1.RoleRef, subjects []rbacv1.Subject) string {
		text := " " + role.Name + ":"
		for _, s := range subjects {
			text += " " + s.Name
		}
		return text
	}
	for _, item := range slices.Concat(o.Guards, o.Access) {
		line := reflect.TypeOf(item.Object).Elem().Name() + " " + item.Object.GetName()
		switch b := item.Object.(type) {
		case *rbacv1.RoleBinding:
			line += binding(b.RoleRef, b.Subjects)
		case *rbacv1.ClusterRoleBinding:
			line += binding(b.RoleRef, b.Subjects)
		}
		lines = append(lines, line)
	}
	return lines
}

func fullQuota() *v1beta1.Quota {
	pods := corev1.ResourceList{corev1.ResourcePods: resource.MustParse("5")}
	return &v1beta1.Quota{Spec: v1beta1.QuotaSpec{
		ResourceQuota: corev1.ResourceQuotaSpec{Hard: pods}, LimitRange: &corev1.LimitRangeSpec{Limits: []corev1.LimitRangeItem{{Max: pods}}},
	}}
}

const selfServing = `{accessControl: {owners: {users: [amy]}}, namespaces: {selfService: {}}}`

func TestDesired(t *testing.T) {
	const team = `accessControl: {owners: {users: [amy]}, viewers: {users: [zoe, bob, zoe, " "], groups: [qa]}}`
	owners := []string{"RoleBinding hostfence-owners admin: amy", "RoleBinding hostfence-owners-routes hostfence-tenant-owner: amy"}
	everyone := append(slices.Clone(owners), "RoleBinding hostfence-viewers view: qa bob zoe", "RoleBinding hostfence-viewers-routes hostfence-tenant-viewer: qa bob zoe")
	dev, sandbox, confined := inRed("red-dev", nil), inRed("red-amy-sandbox", keys{SandboxOf: "amy"}), Inputs{SelfServiceConfined: true}
	for sentence, c := range map[string]struct {
		spec string
		in   Inputs
		ns   *corev1.Namespace
		want []string
	}{
		"an empty Tenant gives a namespace nothing": {ns: dev},
		"an empty Tenant gives the cluster nothing": {in: Inputs{ReadableByMembers: true}},
		"a role with members gets two bindings":     {spec: team, ns: dev, want: everyone},
		"guards come first": {spec: "network: {isolate: true}\n" + team, in: Inputs{Quota: fullQuota()}, ns: dev, want: append([]string{
			"LimitRange hostfence-quota", "ResourceQuota hostfence-quota", "NetworkPolicy hostfence-isolation",
		}, everyone...)},
		"a Quota without limits gives nothing":  {in: Inputs{Quota: &v1beta1.Quota{}}, ns: dev},
		"a sandbox is open to the team":         {spec: team + "\nnamespaces: {sandboxes: {enabled: true}}", ns: sandbox, want: everyone},
		"a private one is its user's alone":     {spec: team + "\nnamespaces: {sandboxes: {private: true}}", ns: sandbox, want: owners},
		"and nobody's once the user has left":   {spec: team + "\nnamespaces: {sandboxes: {private: true}}", ns: inRed("red-eve-sandbox", keys{SandboxOf: "eve"})},
		"owners may not delete a listed one":    {spec: selfServing, in: confined, ns: dev, want: owners},
		"owners may delete one of their own":    {spec: selfServing, in: confined, ns: ownersOwn("red-pr"), want: append(slices.Clone(owners), "RoleBinding hostfence-self-service hostfence-namespace-owner: amy")},
		"but not without the admission policy":  {spec: selfServing, ns: ownersOwn("red-pr"), want: owners},
		"owners may create namespaces":          {spec: selfServing, in: confined, want: []string{"ClusterRoleBinding hostfence:self-service:red hostfence-namespace-creator: amy"}},
		"nor that without the admission policy": {spec: selfServing},
		"all members read their Tenant": {spec: team, in: Inputs{ReadableByMembers: true}, want: []string{
			"ClusterRole hostfence:tenant:red", "ClusterRoleBinding hostfence:tenant:red hostfence:tenant:red: qa amy bob zoe",
		}},
		"unless the settings forbid it": {spec: team},
	} {
		t.Run(sentence, func(t *testing.T) {
			c.in.Tenant = red(t, c.spec)
			NewWithT(t).Expect(describe(Desired(c.in, c.ns))).To(Equal(c.want))
		})
	}
}

// A new kind fails here until the Tenant below gives it.
func TestEveryKindIsLabelledOwnedAndRecognised(t *testing.T) {
	g := NewWithT(t)
	in := Inputs{Tenant: red(t, selfServing), Quota: fullQuota(), ReadableByMembers: true, SelfServiceConfined: true}
	in.Tenant.Spec.Network.Isolate = new(true)
	inside, outside := Desired(in, ownersOwn("red-pr")), Desired(in, nil)
	given := sets.New[*Kind]()
	for _, item := range slices.Concat(inside.Guards, inside.Access, outside.Guards, outside.Access) {
		o, kind := item.Object, item.Kind
		given.Insert(kind)
		g.Expect(o).To(BeAssignableToTypeOf(kind.Empty))
		g.Expect(o.GetNamespace()).To(Equal(map[bool]string{false: "red-pr", true: ""}[kind.clusterWide]), o.GetName())
		g.Expect(kind.Manages(o)).To(BeTrue(), o.GetName())
		g.Expect(kind.Manages(kind.Empty)).To(BeFalse(), o.GetName())
		if Find(inside.Guards, item) != nil {
			g.Expect(o.GetOwnerReferences()).To(BeEmpty(), "deleting a Tenant must not open its namespaces")
		} else {
			g.Expect(o.GetOwnerReferences()).To(ConsistOf(HaveField("UID", in.Tenant.UID)), o.GetName())
		}
		same := o.DeepCopyObject().(Object)
		g.Expect(kind.Update(same, o)).To(BeTrue(), o.GetName())
		g.Expect(same).To(Equal(o))
	}
	g.Expect(given.UnsortedList()).To(HaveLen(len(Kinds())))
}

func TestBudgetLabels(t *testing.T) {
	for limit, want := range map[corev1.ResourceName]string{
		"requests.cpu": BudgetUsageLabel, "count/pods": BudgetUsageLabel, "services.nodeports": BudgetUsageLabel,
		"count/resourceclaims.resource.k8s.io": BudgetUsageLabel, "gpu.deviceclass.resource.k8s.io/devices": BudgetUsageLabel,
		"secrets": BudgetSecretsLabel, "count/secrets": BudgetSecretsLabel,
		"configmaps": BudgetCountsLabel, "count/jobs.batch": BudgetCountsLabel, "openshift.io/imagestreams": BudgetCountsLabel,
	} {
		g := NewWithT(t)
		g.Expect(BudgetLabels(corev1.ResourceList{limit: {}})).To(Equal(map[string]string{want: "true"}), string(limit))
		g.Expect(Reserved(want)).To(BeTrue())
	}
}

func TestUpdatingAResourceQuota(t *testing.T) {
	for sentence, c := range map[string]struct {
		differ  func(*corev1.ResourceQuota)
		share   string
		inPlace bool
	}{
		"new limits keep the share":        {func(q *corev1.ResourceQuota) { q.Spec.Hard = nil }, "pods=2", true},
		"another tenant's share is reset":  {func(q *corev1.ResourceQuota) { q.Labels[OwnerLabel] = "blue" }, "", true},
		"other scopes need a new one":      {func(q *corev1.ResourceQuota) { q.Spec.Scopes = []corev1.ResourceQuotaScope{"BestEffort"} }, "pods=2", false},
		"another selector needs a new one": {func(q *corev1.ResourceQuota) { q.Spec.ScopeSelector = &corev1.ScopeSelector{} }, "pods=2", false},
	} {
		t.Run(sentence, func(t *testing.T) {
			g, item := NewWithT(t), Desired(Inputs{Tenant: red(t, ""), Quota: fullQuota()}, inRed("red-dev", nil)).Guards[1]
			want := item.Object.(*corev1.ResourceQuota)
			stored := want.DeepCopy()
			stored.Annotations[quota.ShareAnnotation] = "pods=2"
			c.differ(stored)
			g.Expect(item.Kind.Update(stored, want)).To(Equal(c.inPlace))
			g.Expect(stored.Spec).To(Equal(want.Spec))
			g.Expect(stored.Annotations).To(HaveKeyWithValue("hostfence.dev/lease", c.share))
		})
	}
}

func TestRevokes(t *testing.T) {
	for after, want := range map[string]bool{
		`{accessControl: {owners: {users: [bob, amy]}}, namespaces: {selfService: {}}}`:                        false,
		`{accessControl: {editors: {users: [amy]}}, namespaces: {selfService: {}}}`:                            true,
		`{accessControl: {owners: {groups: [amy]}}, namespaces: {selfService: {}}}`:                            true,
		`{accessControl: {owners: {users: [amy]}}}`:                                                            true,
		`{accessControl: {owners: {users: [amy]}}, namespaces: {selfService: {}, sandboxes: {private: true}}}`: true,
	} {
		if got := Revokes(red(t, selfServing), red(t, after)); got != want {
			t.Errorf("%s: got %t", after, got)
		}
	}
	deleted := red(t, selfServing)
	deleted.DeletionTimestamp = new(metav1.Now())
	if !Revokes(red(t, selfServing), deleted) {
		t.Error("a deletion revokes nothing")
	}
}
