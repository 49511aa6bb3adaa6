package tenants

import (
	"context"
	"encoding/json"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

const (
	poolKey            = "hostfence.dev/pool"
	selectorAnnotation = "scheduler.alpha.kubernetes.io/node-selector"
)

func onPool(namespace, pool string) *corev1.Pod {
	return podWith(namespace, func(s *corev1.PodSpec) {
		s.NodeSelector, s.Tolerations = map[string]string{poolKey: pool}, []corev1.Toleration{{Key: poolKey, Value: pool}}
	})
}

// completed returns the spec with which the API server would store the Pod.
func completed(p *corev1.Pod) (corev1.PodSpec, error) {
	p = p.DeepCopy()
	err := cluster.Create(ctx, p, client.DryRunAll)
	return p.Spec, err
}

func beOnPool(pool string) OmegaMatcher {
	return And(HaveField("NodeSelector", HaveKeyWithValue(poolKey, pool)), HaveField("Tolerations", ContainElement(And(HaveField("Key", poolKey), HaveField("Value", pool)))))
}

func checkLive(object client.Object) string {
	GinkgoHelper()
	gvk, err := cluster.GroupVersionKindFor(object)
	Expect(err).NotTo(HaveOccurred())
	object.GetObjectKind().SetGroupVersionKind(gvk)
	text, err := json.Marshal(object)
	Expect(err).NotTo(HaveOccurred())
	return runHostfence(string(text), "check", "--live", "-f", "-")
}

var _ = Describe("Node pools", func() {
	It("keep others out, as RuntimeClasses and Service types are limited, with no manager running and as check says", func() {
		pay, other := newTeam("dev"), newTeam("dev").onboard()
		pay.Spec.NodePools, pay.Spec.RuntimeClasses = allow("pay", "gpu"), allow("", pay.Name+"-gpu", pay.Name+"-hr")
		pay.Spec.PodSecurity.Level = v1beta3.PodSecurityPrivileged
		pay.Spec.Network = v1beta3.Network{DenyLoadBalancers: new(true), DenyExternalNames: new(true)}
		ns := pay.onboard().ns("dev")
		inClass := func(pool string) *corev1.Pod {
			spec := onPool(ns, pool).Spec
			class := &nodev1.RuntimeClass{
				ObjectMeta: metav1.ObjectMeta{Name: pay.Name + "-" + pool}, Handler: "runc",
				Scheduling: &nodev1.Scheduling{NodeSelector: spec.NodeSelector, Tolerations: spec.Tolerations},
			}
			Expect(cluster.Create(ctx, class)).To(Succeed())
			return podWith(ns, func(s *corev1.PodSpec) { s.RuntimeClassName = &class.Name })
		}
		Expect(cluster.Managers[0].Stop()).To(Succeed())
		defer restart()

		name := service(ns, corev1.ServiceTypeExternalName)
		name.Spec.ExternalName = "db.example.com"
		for object, words := range map[client.Object]string{
			onPool(other.ns("dev"), "pay"):         `may not use "pay". Allowed: only the common nodes`,
			workloads(onPool(ns, "hr"))[0]:         `may not use "hr". Allowed: "pay", "gpu"`,
			pod(ns, goodImage):                     `Add to spec: nodeSelector: {hostfence.dev/pool: "pay"}, tolerations: [{key: hostfence.dev/pool, value: "pay"}]`,
			workloads(inClass("pay"))[0]:           "RuntimeClassNotAllowed",
			service(ns, "LoadBalancer"):            "ServiceTypeDenied",
			name:                                   "ServiceTypeDenied",
			podWith(ns, requiring("pay", "other")): `.values: NodeNotAllowed`,
		} {
			Eventually(cluster.DryRun).WithArguments(ctx, object).Should(breakRule(words))
			Expect(checkLive(object)).To(Mention("error: ", words))
		}
		for _, object := range append(workloads(onPool(ns, "gpu")), onPool(ns, "pay"), podWith(ns, requiring("pay", "gpu")), pod(other.ns("dev"), goodImage)) {
			Expect(cluster.DryRun(ctx, object)).To(Succeed())
		}

		By("judging what a RuntimeClass fills in")
		own := inClass("gpu")
		Expect(completed(own)).To(beOnPool("gpu"))
		Expect(cluster.DryRun(ctx, workloads(own)[0])).To(Succeed())
		Expect(checkLive(workloads(own)[0])).To(Mention("0 violations"))
		Expect(cluster.DryRun(ctx, inClass("hr"))).To(breakRule(`NodeNotAllowed: tenant "` + pay.Name + `" may not use "hr"`))

		By("refusing a later toleration, and a member's Binding even in a privileged tenant")
		running := onPool(ns, "pay")
		Expect(cluster.Create(ctx, running)).To(Succeed())
		binding := &corev1.Binding{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: running.Name}, Target: corev1.ObjectReference{Name: "a"}}
		Eventually(userWith(pay.owner(), ns, allOf("", "pods/binding")).SubResource("binding").Create).WithArguments(ctx, running, binding).Should(breakRule("NodeNotAllowed"))
		Expect(cluster.Edit(ctx, running, func() {
			running.Spec.Tolerations = append(running.Spec.Tolerations, corev1.Toleration{Key: poolKey, Operator: "Exists"})
		})).To(breakRule(`may not use "Exists"`))
	})

	It("are filled in by the cluster where a tenant has one, and no annotation leads to another", func() {
		t := newTeam("dev")
		t.Spec.NodePools = allow("pay")
		ns := t.onboard().ns("dev")
		plain := pod(ns, goodImage)
		Eventually(completed).WithArguments(plain).Should(beOnPool("pay"))
		const warning = "its Pods are refused unless the cluster fills in their pool. Add to spec.template.spec: "
		Expect(Warnings(ctx, func(ctx context.Context) error { return cluster.DryRun(ctx, workloads(plain)[0]) })).To(ConsistOf(ContainSubstring(warning)))
		Expect(checkLive(workloads(plain)[0])).To(Mention(warning, "0 violations, 1 warning"))
		Expect(cluster.DryRun(ctx, workloads(plain)[2])).To(breakRule("NodeNotAllowed"), "a DaemonSet")
		Expect(cluster.Create(ctx, workloads(plain)[0])).To(Succeed())
		Expect(runHostfence("", "audit", "-n", ns)).To(And(Mention("0 violations"), Not(Mention("Rules:"))))

		t.change(func(s *v1beta3.TenantSpec) { s.NodePools = allow("gpu") })
		Eventually(completed).WithArguments(plain).Should(beOnPool("gpu"))

		editNamespace(ns, func(m *metav1.ObjectMeta) { m.Annotations[selectorAnnotation] = poolKey + "=hr" })
		Eventually(cluster.DryRun).WithArguments(ctx, plain).Should(breakRule(`may not use "hr"`))
		editNamespace(ns, func(m *metav1.ObjectMeta) { delete(m.Annotations, selectorAnnotation) })
		Eventually(completed).WithArguments(plain).Should(beOnPool("gpu"))

		t.change(func(s *v1beta3.TenantSpec) { s.NodePools = nil })
		Expect(namespace(ns).Annotations).NotTo(HaveKey(HavePrefix("scheduler.")))
	})

	It("are no longer filled in once the namespace has left every tenant", func() {
		t := newTeam("dev")
		t.Spec.NodePools = allow("pay")
		ns := t.onboard().ns("dev")
		Eventually(completed).WithArguments(pod(ns, goodImage)).Should(beOnPool("pay"))

		t.change(func(s *v1beta3.TenantSpec) { s.Namespaces.WithTenantPrefix = nil })
		editNamespace(ns, func(m *metav1.ObjectMeta) { delete(m.Labels, v1beta3.TenantLabel) })
		Eventually(completed).WithArguments(pod(ns, goodImage)).Should(And(HaveField("NodeSelector", BeEmpty()), HaveField("Tolerations", Not(ContainElement(HaveField("Key", poolKey))))))
	})

	It("are no longer filled in if the Tenant went first, and an administrator's own annotation stays", func() {
		t := newTeam("dev")
		t.Spec.NodePools = allow("pay")
		ns := t.onboard().ns("dev")
		t.remove()
		Eventually(t.grants).Should(BeEmpty())
		Expect(namespace(ns).Annotations).To(HaveKeyWithValue(selectorAnnotation, poolKey+"=pay"))

		editNamespace(ns, func(m *metav1.ObjectMeta) {
			delete(m.Labels, v1beta3.TenantLabel)
			m.Annotations[selectorAnnotation] = "zone=a"
		})
		Eventually(namespace).WithArguments(ns).Should(And(
			HaveField("Annotations", Not(HaveKey("scheduler.alpha.kubernetes.io/defaultTolerations"))),
			HaveField("Annotations", HaveKeyWithValue(selectorAnnotation, "zone=a")),
			HaveField("Labels", Not(HaveKey("rules.hostfence.dev/onlyPool")))))
	})

	It("are listed by audit beforehand, and drafted by suggest", func() {
		ns := cluster.NewNamespace(ctx, "")
		stored := []client.Object{workloads(onPool(ns, "pay"))[0], podWith(ns, requiring("gpu", "ml")), pod(ns, goodImage)}
		for _, object := range stored {
			Expect(cluster.Create(ctx, object.DeepCopyObject().(client.Object))).To(Succeed())
		}
		const tenant = "{apiVersion: tenantoperator.stakater.com/v1beta3, kind: Tenant, metadata: {name: NS}, spec: {namespaces: {withoutTenantPrefix: [NS]}}}"
		Expect(runHostfence("---\n"+strings.ReplaceAll(tenant, "NS", ns), "audit", "-n", ns, "-f", "-")).To(Mention("NodeNotAllowed", "Rules: 3 violations."))

		draft := runHostfence("", "suggest", ns)
		Expect(draft).To(And(Mention("needs nodePools"), Not(Mention("privileged"))))
		kubectl(strings.ReplaceAll(draft, ": Warn", ": Enforce"), "create", "-f", "-")
		t := team{&v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: ns}}}
		t.await(v1beta3.ConditionReady, metav1.ConditionTrue)
		Expect(t.stored().Spec.NodePools).To(Equal(allow("", "gpu", "ml", "pay")))
		Expect(runHostfence("", "audit", "-n", ns)).To(And(Mention("0 violations"), Not(Mention("Rules:"))))

		t.change(func(s *v1beta3.TenantSpec) { s.RulesMode = v1beta3.ModeWarn })
		everyPool := podWith(ns, func(s *corev1.PodSpec) { s.Tolerations = []corev1.Toleration{{Key: poolKey, Operator: "Exists"}} })
		Eventually(cluster.Create).WithArguments(ctx, everyPool).Should(Succeed())
		Expect(runHostfence("", "suggest", "--tenant", ns)).To(Mention(everyPool.Name, "reaches every node pool"))
	})
})

func requiring(pools ...string) func(*corev1.PodSpec) {
	return func(s *corev1.PodSpec) {
		s.Affinity = &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: &corev1.NodeSelector{
			NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchExpressions: []corev1.NodeSelectorRequirement{{Key: poolKey, Operator: "In", Values: pools}}}},
		}}}
	}
}
