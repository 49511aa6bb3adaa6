package tenants

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/hostfence/hostfence/api/v1beta3"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

// requireOfNamespaces is a cluster's own policy on the team's namespaces. It returns the policy's binding.
func (t team) requireOfNamespaces(expression string) client.Object {
	GinkgoHelper()
	policy := &admissionv1.ValidatingAdmissionPolicy{ObjectMeta: metav1.ObjectMeta{Name: t.Name}, Spec: admissionv1.ValidatingAdmissionPolicySpec{
		MatchConstraints: &admissionv1.MatchResources{
			ObjectSelector: &metav1.LabelSelector{MatchLabels: map[string]string{TenantLabel: t.Name}},
			ResourceRules: []admissionv1.NamedRuleWithOperations{{RuleWithOperations: admissionv1.RuleWithOperations{
				Operations: []admissionv1.OperationType{admissionv1.Create, admissionv1.Update},
				Rule:       admissionv1.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{"namespaces"}},
			}}},
		},
		Validations: []admissionv1.Validation{{Expression: "object.metadata.name != 'probe' && " + expression, Message: "the cluster says no"}},
	}}
	binding := &admissionv1.ValidatingAdmissionPolicyBinding{ObjectMeta: policy.ObjectMeta, Spec: admissionv1.ValidatingAdmissionPolicyBindingSpec{
		PolicyName: t.Name, ValidationActions: []admissionv1.ValidationAction{admissionv1.Deny},
	}}
	Expect(cluster.Create(ctx, policy)).To(Succeed())
	Expect(cluster.Create(ctx, binding)).To(Succeed())
	probe := named("probe")
	probe.Labels = map[string]string{TenantLabel: t.Name}
	Eventually(cluster.DryRun).WithArguments(ctx, probe).Should(MatchError(Mention("the cluster says no")))
	return binding
}

var _ = Describe("A new namespace", func() {
	It("is created with all its labels, annotations and rules, and loses them when the Tenant does", func() {
		t := newTeam("dev")
		everyRule(&t.Spec)
		t.Spec.Namespaces.Metadata.Common = v1beta3.Metadata{
			Labels: map[string]string{"cost": "a", "rules.hostfence.dev/mode": "Warn"}, Annotations: map[string]string{"note": "all"},
		}
		t.requireOfNamespaces(`(oldObject != null || object.metadata.labels.cost == 'a' && object.metadata.annotations.note == 'all' &&
			object.metadata.labels['rules.hostfence.dev/mode'] == 'Enforce' && 'rules.hostfence.dev/imageRegistries' in object.metadata.annotations)`)
		t.onboard()
		t.change(func(s *v1beta3.TenantSpec) { s.Namespaces.Metadata = v1beta3.NamespaceMetadata{} })
		Expect(namespace(t.ns("dev"))).To(And(
			HaveField("Labels", And(Not(HaveKey("cost")), HaveKey(TenantLabel), HaveKey("rules.hostfence.dev/mode"))),
			HaveField("Annotations", And(Not(HaveKey("note")), HaveKey(createdFor)))))
	})

	It("that an administrator labelled gets no binding until it has its rules", func() {
		t := newTeam()
		everyRule(&t.Spec)
		obstacle := t.requireOfNamespaces(`!('rules.hostfence.dev/mode' in object.metadata.labels)`)
		binding := "RoleBinding " + cluster.NewNamespace(ctx, t.Name) + "/hostfence-owners"
		Expect(cluster.Create(ctx, t.Tenant)).To(Succeed())
		Expect(t.await(v1beta3.ConditionReady, metav1.ConditionFalse).Message).To(Mention("rules of namespace", "the cluster says no"))
		Expect(t.grants()).NotTo(ContainElement(binding))
		Expect(cluster.Delete(ctx, obstacle)).To(Succeed())
		Eventually(t.grants).Should(ContainElement(binding))
	})
})

var _ = Describe("network.isolate", func() {
	var t team
	isolation := func(entry string) *networkingv1.NetworkPolicy {
		return &networkingv1.NetworkPolicy{ObjectMeta: metav1.ObjectMeta{Namespace: t.ns(entry), Name: "hostfence-isolation"}}
	}
	stored := func(entry string) (*networkingv1.NetworkPolicy, error) {
		policy := isolation(entry)
		return policy, cluster.Get(ctx, client.ObjectKeyFromObject(policy), policy)
	}
	BeforeEach(func() {
		t = newTeam("dev", "prod")
		t.Spec.Network.Isolate, t.Spec.Network.AllowFrom = new(true), []string{"192.0.2.0/24"}
		t.onboard()
	})

	It("keeps a NetworkPolicy that members cannot change or delete, until it is unset", func() {
		var want networkingv1.NetworkPolicySpec
		Expect(yaml.UnmarshalStrict([]byte(`{policyTypes: [Ingress], ingress: [{from: [
			{namespaceSelector: {matchLabels: {stakater.com/tenant: `+t.Name+`}}},
			{namespaceSelector: {matchExpressions: [{key: stakater.com/tenant, operator: DoesNotExist}]}},
			{podSelector: {}, namespaceSelector: {matchLabels: {policy-group.network.openshift.io/host-network: ""}, matchExpressions: [{key: stakater.com/tenant, operator: DoesNotExist}]}},
			{ipBlock: {cidr: 192.0.2.0/24}}]}]}`), &want)).To(Succeed())
		policy, err := stored("dev")
		Expect(policy.Spec, err).To(Equal(want))

		owner, protected := user(t.owner()), breakRule("IsolationProtected")
		Eventually(may).WithArguments(t.owner(), "delete", "networkpolicies.networking.k8s.io", t.ns("dev")).Should(BeTrue())
		policy.Spec.PodSelector.MatchLabels = map[string]string{"only": "me"}
		Expect(owner.Update(ctx, policy)).To(protected)
		Expect(owner.Delete(ctx, policy)).To(protected)
		Expect(owner.DeleteAllOf(ctx, policy, client.InNamespace(t.ns("dev")))).To(protected)
		own := &networkingv1.NetworkPolicy{ObjectMeta: in(t.ns("dev"))}
		Expect(owner.Create(ctx, own)).To(Succeed())
		Expect(owner.Patch(ctx, own.DeepCopy(), mergePatch(`{"metadata":{"labels":{"`+ownerLabel+`":"other"}}}`))).To(protected)

		By("repairing what an administrator did")
		Expect(cluster.Update(ctx, policy)).To(Succeed())
		Expect(cluster.Delete(ctx, isolation("prod"))).To(Succeed())
		Eventually(stored).WithArguments("dev").Should(HaveField("Spec", want))
		Eventually(stored).WithArguments("prod").Should(HaveField("Spec", want))

		t.change(func(s *v1beta3.TenantSpec) { s.Network.Isolate = new(false) })
		Expect(lookUp(policy)).To(beGone())
		Expect(owner.Delete(ctx, own)).To(Succeed())
	})

	It("refuses an entry of allowFrom that is no CIDR, and stores an empty list", func() {
		tenant := &v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: t.Name}}
		Expect(cluster.Patch(ctx, tenant, mergePatch(`{"spec":{"network":{"allowFrom":["nodes"]}}}`))).
			To(MatchError(ContainSubstring(`spec.network.allowFrom[0]: Invalid value: "nodes": write a CIDR`)))
		t.change(func(s *v1beta3.TenantSpec) { s.Network.AllowFrom = []string{} })
		Expect(cluster.Get(ctx, client.ObjectKeyFromObject(tenant), tenant)).To(Succeed())
		Expect(tenant.Spec.Network.AllowFrom).To(Equal([]string{}))
		Eventually(stored).WithArguments("dev").Should(HaveField("Spec.Ingress", ConsistOf(HaveField("From", HaveEach(HaveField("IPBlock", BeNil()))))))
	})

	It("stays against members in a terminating namespace, and yields to Kubernetes's controllers", func() {
		policy, collector := isolation("dev"), controllerAccount("generic-garbage-collector")
		Expect(cluster.Patch(ctx, policy, mergePatch(`{"metadata":{"finalizers":["example.com/keep"]}}`))).To(Succeed())
		Expect(cluster.Delete(ctx, named(t.ns("dev")))).To(Succeed())
		Eventually(stored).WithArguments("dev").WithTimeout(emptying).ShouldNot(beAlive())
		Expect(user(t.owner()).Delete(ctx, policy)).To(breakRule("IsolationProtected"))
		Expect(controllerAccount("namespace-controller").DeleteAllOf(ctx, policy, client.InNamespace(t.ns("dev")))).To(Succeed())
		Expect(collector.Patch(ctx, policy, mergePatch(`{"metadata":{"finalizers":null}}`))).To(Succeed())
	})

	It("is never absent from a namespace that moves to another isolated tenant", func() {
		heir, moving := newTeam(), cluster.NewNamespace(ctx, t.Name)
		heir.Spec.Network.Isolate = new(true)
		heir.onboard()
		policy := &networkingv1.NetworkPolicy{}
		read := func() (*networkingv1.NetworkPolicy, error) {
			return policy, cluster.Get(ctx, client.ObjectKey{Namespace: moving, Name: "hostfence-isolation"}, policy)
		}
		Eventually(read).Should(HaveField("Labels", HaveKeyWithValue(ownerLabel, t.Name)))
		before := policy.UID
		editNamespace(moving, func(m *metav1.ObjectMeta) { m.Labels[TenantLabel] = heir.Name })
		Eventually(read).Should(HaveField("Labels", HaveKeyWithValue(ownerLabel, heir.Name)))
		Expect(policy.UID).To(Equal(before))
	})

	It("outlasts the Tenant, goes when the namespace leaves, and does not hold up its deletion", func() {
		t.remove()
		editNamespace(t.ns("dev"), func(m *metav1.ObjectMeta) { delete(m.Labels, TenantLabel) })
		Eventually(lookUp).WithArguments(isolation("dev")).Should(beGone())
		Expect(lookUp(isolation("prod"))).To(Succeed())
		Expect(cluster.Delete(ctx, named(t.ns("prod")))).To(Succeed())
		Eventually(lookUp).WithArguments(isolation("prod")).WithTimeout(emptying).Should(beGone())
	})
})
