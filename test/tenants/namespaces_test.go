package tenants

import (
	"context"
	"maps"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

var _ = Describe("A Tenant's namespaces", func() {
	It("are created with and without the prefix, adopted, or labelled by an administrator", func() {
		t := newTeam("dev")
		plain, adopted := UniqueName("plain"), cluster.NewNamespace(ctx, "")
		t.Spec.Namespaces.WithoutTenantPrefix = []string{plain, adopted}
		t.onboard()
		labelled := cluster.NewNamespace(ctx, t.Name)

		want := []string{labelled, adopted, plain, t.ns("dev")}
		Eventually(t.status).Should(And(HaveField("DeployedNamespaces", ConsistOf(want)), HaveField("NamespaceCount", BeEquivalentTo(4))))
		for _, name := range want {
			Expect(namespace(name).Labels).To(HaveKeyWithValue(TenantLabel, t.Name))
			Expect(namespace(name).OwnerReferences).To(BeEmpty())
			Expect(t.grants()).To(ContainElement("RoleBinding " + name + "/hostfence-owners"))
		}
		Expect(t.status().ObservedGeneration).To(Equal(t.Generation))
	})

	It("get common and specific metadata, lose what leaves the spec, and keep other owners' keys", func() {
		t := newTeam("dev", "prod")
		t.Spec.Namespaces.Metadata = v1beta3.NamespaceMetadata{
			Common: v1beta3.Metadata{Labels: map[string]string{"tier": "low", "cost": "a"}, Annotations: map[string]string{"note": "all"}},
			Specific: []v1beta3.SpecificMetadata{{
				Namespaces: []string{t.ns("prod")},
				Metadata:   v1beta3.Metadata{Labels: map[string]string{"tier": "high"}, Annotations: map[string]string{"note": "prod"}},
			}},
		}
		t.onboard()
		Expect(namespace(t.ns("dev")).Labels).To(HaveKeyWithValue("tier", "low"))
		Expect(namespace(t.ns("dev")).Annotations).To(HaveKeyWithValue("note", "all"))
		Expect(namespace(t.ns("prod")).Labels).To(And(HaveKeyWithValue("tier", "high"), HaveKeyWithValue("cost", "a")))
		Expect(namespace(t.ns("prod")).Annotations).To(HaveKeyWithValue("note", "prod"))

		By("repairing drift")
		editNamespace(t.ns("prod"), func(m *metav1.ObjectMeta) {
			m.Labels["tier"], m.Labels["foreign"] = "low", "kept"
			delete(m.Annotations, "note")
		})
		Eventually(namespace).WithArguments(t.ns("prod")).Should(And(
			HaveField("Labels", HaveKeyWithValue("tier", "high")), HaveField("Annotations", HaveKeyWithValue("note", "prod"))))

		By("taking every key out of the spec")
		t.change(func(s *v1beta3.TenantSpec) { s.Namespaces.Metadata = v1beta3.NamespaceMetadata{} })
		Expect(namespace(t.ns("prod")).Labels).To(Equal(map[string]string{
			"foreign": "kept", TenantLabel: t.Name, "kubernetes.io/metadata.name": t.ns("prod"),
			"pod-security.kubernetes.io/enforce": "baseline", "rules.hostfence.dev/mode": "Enforce", "rules.hostfence.dev/anyClass": "true",
		}))
		annotations := namespace(t.ns("prod")).Annotations
		maps.DeleteFunc(annotations, func(key, _ string) bool { return strings.HasPrefix(key, "rules.hostfence.dev/") })
		Expect(annotations).To(Equal(map[string]string{createdFor: string(t.UID)}))
	})

	It("cannot be given to another tenant through metadata", func() {
		t := newTeam("dev")
		t.Spec.Namespaces.Metadata.Common.Labels = map[string]string{TenantLabel: "other"}
		Expect(Warnings(ctx, func(ctx context.Context) error { return cluster.Create(ctx, t.Tenant) })).To(ConsistOf(
			"spec.namespaces.metadata.common.labels[stakater.com/tenant]: this label cannot be overridden, and is left out."))
		t.await(v1beta3.ConditionReady, metav1.ConditionTrue)
		Expect(namespace(t.ns("dev")).Labels).To(HaveKeyWithValue(TenantLabel, t.Name))
	})

	It("stay members when taken off the list, and leave when the label goes too", func() {
		t := newTeam("dev").onboard()
		binding := "RoleBinding " + t.ns("dev") + "/hostfence-owners"
		t.change(func(s *v1beta3.TenantSpec) { s.Namespaces.WithTenantPrefix = nil })
		Expect(namespace(t.ns("dev"))).To(And(beAlive(), HaveField("Labels", HaveKeyWithValue(TenantLabel, t.Name))))
		Expect(t.status().DeployedNamespaces).To(ConsistOf(t.ns("dev")))
		Expect(t.grants()).To(ContainElement(binding))

		editNamespace(t.ns("dev"), func(m *metav1.ObjectMeta) { delete(m.Labels, TenantLabel) })
		Eventually(t.grants).ShouldNot(ContainElement(binding))
		Eventually(t.status).Should(HaveField("DeployedNamespaces", BeEmpty()))
	})

	It("get the label back while they are listed", func() {
		t := newTeam("dev").onboard()
		editNamespace(t.ns("dev"), func(m *metav1.ObjectMeta) { delete(m.Labels, TenantLabel) })
		Eventually(namespace).WithArguments(t.ns("dev")).Should(HaveField("Labels", HaveKeyWithValue(TenantLabel, t.Name)))
	})

	It("come back, with their bindings, when deleted while listed", func() {
		t := newTeam("dev").onboard()
		first := namespace(t.ns("dev"))
		Expect(cluster.Delete(ctx, first)).To(Succeed())
		Eventually(func(g Gomega) {
			second := named(first.Name)
			g.Expect(cluster.Get(ctx, client.ObjectKeyFromObject(second), second)).To(Succeed())
			g.Expect(second.UID).NotTo(Equal(first.UID))
			g.Expect(t.grants()).To(ContainElement("RoleBinding " + first.Name + "/hostfence-owners"))
		}, emptying).Should(Succeed())
	})

	It("keep the Tenant from being Ready while a listed one is being deleted", func() {
		t := newTeam("dev").onboard()
		editNamespace(t.ns("dev"), func(m *metav1.ObjectMeta) { m.Finalizers = []string{"example.org/hold"} })
		Expect(cluster.Delete(ctx, named(t.ns("dev")))).To(Succeed())
		Expect(t.await(v1beta3.ConditionReady, metav1.ConditionFalse)).To(And(
			HaveField("Reason", "NamespaceRefused"), HaveField("Message", Mention(t.ns("dev"), "is being deleted"))))
		t.change(func(s *v1beta3.TenantSpec) { s.Namespaces.WithTenantPrefix = nil })
		t.await(v1beta3.ConditionReady, metav1.ConditionTrue)
	})

	It("change owners when an administrator moves them to another tenant", func() {
		from, to := newTeam().onboard(), newTeam().onboard()
		name := cluster.NewNamespace(ctx, from.Name)
		Eventually(may).WithArguments(from.owner(), "create", "ingresses.networking.k8s.io", name).Should(BeTrue())
		editNamespace(name, func(m *metav1.ObjectMeta) { m.Labels[TenantLabel] = to.Name })
		Eventually(may).WithArguments(to.owner(), "create", "ingresses.networking.k8s.io", name).Should(BeTrue())
		Eventually(may).WithArguments(from.owner(), "create", "ingresses.networking.k8s.io", name).Should(BeFalse())
	})

	DescribeTable("may not include",
		func(name, why string) {
			t := newTeam()
			t.Spec.Namespaces.WithoutTenantPrefix = []string{name}
			Expect(cluster.Create(ctx, t.Tenant)).To(BeRefused("spec.namespaces.withoutTenantPrefix[0]", why))
		},
		Entry(nil, "default", "reserved"),
		Entry(nil, "kube-system", "reserved"),
		Entry(nil, "kube-new", "reserved"),
		Entry(nil, "openshift", "reserved"),
		Entry(nil, "openshift-ingress", "reserved"),
		Entry(nil, controlplane.Namespace, "reserved"),
		Entry(nil, "Not_A_Name", "lower-case"),
	)

	It("may not be too long once prefixed", func() {
		Expect(cluster.Create(ctx, newTeam(strings.Repeat("x", 60)).Tenant)).To(BeRefused("spec.namespaces.withTenantPrefix[0]", "at most 63"))
	})

	It("may not include another tenant's, even when two prefixes give one name", func() {
		first, second := newTeam("b-c").onboard(), newTeam("c")
		second.Name = first.Name + "-b"
		Eventually(cluster.DryRun).WithArguments(ctx, second.Tenant).Should(
			BeRefused("spec.namespaces.withTenantPrefix[0]", `belongs to tenant "`+first.Name+`"`))
	})

	It("move from one Tenant's list to another's by the command that the refusal gives", func() {
		from, to := newTeam("dev").onboard(), newTeam().onboard()
		adopt := func(s *v1beta3.TenantSpec) { s.Namespaces.WithoutTenantPrefix = []string{from.ns("dev")} }
		from.change(func(s *v1beta3.TenantSpec) { s.Namespaces.WithTenantPrefix = nil })
		command := "label namespace " + from.ns("dev") + " " + TenantLabel + "=" + to.Name + " --overwrite"
		Expect(to.write(ctx, adopt)).To(BeRefused("spec.namespaces.withoutTenantPrefix[0]", "run: kubectl "+command))

		kubectl("", strings.Fields(command)...)
		Eventually(to.write).WithArguments(ctx, adopt).Should(Succeed())
		to.await(v1beta3.ConditionReady, metav1.ConditionTrue)
		Expect(to.status().DeployedNamespaces).To(ConsistOf(from.ns("dev")))
		Eventually(from.grants).Should(HaveEach(HavePrefix("ClusterRole")), "only the right to read its own Tenant is left")
	})

	It("are refused in the status if the Tenant was stored anyway, and block nothing else", func() {
		holder, t := newTeam("dev").onboard(), newTeam("dev")
		t.Spec.Namespaces.WithoutTenantPrefix = []string{holder.ns("dev"), "kube-system"}
		Expect(cluster.WithoutWebhooks(ctx, func() error { return cluster.Create(ctx, t.Tenant) })).To(Succeed())

		ready := t.await(v1beta3.ConditionReady, metav1.ConditionFalse)
		Expect(ready.Reason).To(Equal("NamespaceRefused"))
		Expect(ready.Message).To(Mention("withoutTenantPrefix[0]", holder.Name, "withoutTenantPrefix[1]", "reserved"))
		Expect(t.status().DeployedNamespaces).To(ConsistOf(t.ns("dev")))
		Expect(namespace("kube-system").Labels).NotTo(HaveKey(TenantLabel))
		Expect(namespace(holder.ns("dev")).Labels).To(HaveKeyWithValue(TenantLabel, holder.Name))
		Expect(t.grants()).NotTo(ContainElement(Or(ContainSubstring(holder.Name), ContainSubstring("kube-system"))))

		Expect(t.write(ctx, func(s *v1beta3.TenantSpec) { s.Desc = "edited" })).To(Succeed())
		t.change(func(s *v1beta3.TenantSpec) { s.Namespaces.WithoutTenantPrefix = nil })
	})
})
