package tenancy

import (
	"maps"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/tenancy/rules"
)

func TestMetadata(t *testing.T) {
	tenant := red(t, `
namespaces:
  metadata:
    common:
      labels: {tier: common, stakater.com/tenant: blue, rules.hostfence.dev/mode: Warn}
      annotations: {hostfence.dev/created-for: forged}
    sandbox:
      labels: {tier: sandbox, user: "{{ TENANT.USERNAME }}"}
      annotations: {user: "{{TENANT.USERNAME}}"}
    specific:
    - {namespaces: [red-prod, red-bob-sandbox], labels: {tier: first}}
    - {namespaces: [red-prod], labels: {tier: last}}`)
	for sentence, c := range map[string]struct {
		ns                  *corev1.Namespace
		labels, annotations keys
	}{
		"reserved keys are left out":         {inRed("red-dev", nil), keys{"tier": "common"}, nil},
		"a later entry wins":                 {inRed("red-prod", nil), keys{"tier": "last"}, nil},
		"a specific entry beats a sandbox's": {inRed("red-bob-sandbox", keys{SandboxOf: "bob"}), keys{"tier": "first", "user": "bob"}, keys{"user": "bob"}},
		"a label gets a name's short form": {
			inRed("red-amy-sandbox", keys{SandboxOf: "amy@example.org"}), keys{"tier": "sandbox", "user": "amy-example"}, keys{"user": "amy@example.org"},
		},
	} {
		if got := Metadata(tenant, &c.ns.ObjectMeta); !maps.Equal(got.Labels, c.labels) || !maps.Equal(got.Annotations, c.annotations) {
			t.Errorf("%s: got %v", sentence, got)
		}
	}
}

func TestSetRulesReplacesOnlyTheKeysOfRules(t *testing.T) {
	ns := metav1.ObjectMeta{Labels: keys{"team": "a", "rules.hostfence.dev/mode": "Warn"}, Annotations: keys{"note": "b", "rules.hostfence.dev/old": "c"}}
	SetRules(&ns, v1beta3.Metadata{Annotations: keys{"rules.hostfence.dev/new": "d"}})
	NewWithT(t).Expect(ns).To(Equal(metav1.ObjectMeta{Labels: keys{"team": "a"}, Annotations: keys{"note": "b", "rules.hostfence.dev/new": "d"}}))
}

func TestClearRulesKeepsWhatIsSomebodyElses(t *testing.T) {
	const enforce, version = "pod-security.kubernetes.io/enforce", "pod-security.kubernetes.io/enforce-version"
	g, tenant := NewWithT(t), red(t, `podSecurity: {level: baseline, version: v1.33}`)
	ns := &metav1.ObjectMeta{Labels: keys{v1beta3.TenantLabel: "red", WarningsLabel: "true"}, Annotations: keys{"note": "kept"}}
	SetRules(ns, rules.For(tenant).Metadata())
	SetPodSecurity(ns, tenant, rules.Cluster{Level: "privileged"})
	g.Expect(ns.Labels).To(HaveKeyWithValue(enforce, "baseline"))
	ns.Labels[version] = "latest"

	ClearRules(ns)
	g.Expect(ns.Labels).To(Equal(keys{v1beta3.TenantLabel: "red", version: "latest"}))
	g.Expect(ns.Annotations).To(Equal(keys{"note": "kept"}))
}

func TestTheOnlyPoolIsLeftToTheClusterToFillIn(t *testing.T) {
	const selector, tolerations, project = "scheduler.alpha.kubernetes.io/node-selector", "scheduler.alpha.kubernetes.io/defaultTolerations", "openshift.io/node-selector"
	const tolerateGPU = `[{"key":"hostfence.dev/pool","operator":"Equal","value":"GPU_1"}]`
	for name, c := range map[string]struct {
		spec         string
		others, want keys
	}{
		"another pool replaces it":           {spec: "nodePools: {allowed: [GPU_1]}", want: keys{selector: "hostfence.dev/pool=GPU_1", tolerations: tolerateGPU}},
		"two pools are a choice":             {spec: "nodePools: {allowed: [pay, gpu]}"},
		"so are a pool and the common nodes": {spec: "nodePools: {allowed: ['', pay]}"},
		"the common nodes are no pool":       {spec: "nodePools: {allowed: ['']}"},
		"Warn moves no Pod":                  {spec: "nodePools: {allowed: [pay]}\nrulesMode: Warn"},
		"it goes with the rule":              {spec: "desc: red", others: keys{selector: "zone=a"}, want: keys{selector: "zone=a"}},
		"somebody else's selector stays":     {spec: "nodePools: {allowed: [GPU_1]}", others: keys{selector: ""}, want: keys{selector: "", tolerations: tolerateGPU}},
		"a project's selector is not hidden": {spec: "nodePools: {allowed: [GPU_1]}", others: keys{project: "zone=a"}, want: keys{project: "zone=a", tolerations: tolerateGPU}},
	} {
		t.Run(name, func(t *testing.T) {
			g, ns := NewWithT(t), &metav1.ObjectMeta{}
			SetRules(ns, rules.For(red(t, "nodePools: {allowed: [pay]}")).Metadata())
			g.Expect(Metadata(red(t, "desc: red"), ns).Annotations).To(And(HaveLen(2), HaveKeyWithValue(selector, "hostfence.dev/pool=pay")))
			maps.Copy(ns.Annotations, c.others)

			SetRules(ns, rules.For(red(t, c.spec)).Metadata())
			placing := maps.Clone(ns.Annotations)
			maps.DeleteFunc(placing, func(key, _ string) bool { return rules.Reserved(key) })
			g.Expect(labels.Set(placing).String()).To(Equal(labels.Set(c.want).String()))

			ClearRules(ns)
			g.Expect(labels.Set(ns.Annotations).String()).To(Equal(labels.Set(c.others).String()))
		})
	}
}
