package tenants

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

const ttl = "hostfence.dev/ttl"

func selfServiceTeam(limit int32) team {
	t := newTeam("dev")
	t.Spec.Namespaces.SelfService = &v1beta3.SelfService{Max: limit, AllowedMetadata: []string{"example.com/*", "*.dev/*"}}
	return t
}

func (t team) request(entry string) *corev1.Namespace {
	ns := named(t.ns(entry))
	ns.Labels = map[string]string{TenantLabel: t.Name}
	return ns
}

// asOwner returns the owner's client once it may create namespaces.
func (t team) asOwner() client.Client {
	GinkgoHelper()
	Eventually(may).WithArguments(t.owner(), "create", "namespaces", "").Should(BeTrue())
	return user(t.owner())
}

// obtain creates a namespace as the owner, and waits for its last binding.
func (t team) obtain(owner client.Client, ns *corev1.Namespace) {
	GinkgoHelper()
	Expect(owner.Create(ctx, ns)).To(Succeed())
	Eventually(may).WithArguments(t.owner(), "delete", "namespaces", ns.Name).Should(BeTrue())
}

func beForbidden(words ...string) OmegaMatcher {
	return And(MatchError(apierrors.IsForbidden, "IsForbidden"), MatchError(Mention(words...)))
}

func patchMetadata(c client.Client, name, metadata string) error {
	return c.Patch(ctx, named(name), client.RawPatch(types.MergePatchType, []byte(`{"metadata":`+metadata+`}`)))
}

var _ = Describe("Self-service", func() {
	It("gives an owner a namespace with the tenant's rules, and only the allowed say over it", func() {
		t := selfServiceTeam(1)
		t.Spec.Namespaces.Metadata.Common.Labels = map[string]string{"level": "lax"}
		t.Spec.ImageRegistries = &v1beta3.AllowList{Allowed: []string{"ghcr.io/red"}}
		owner, ns := t.onboard().asOwner(), t.request("a")
		ns.Labels["example.com/pr"], ns.Labels["level"] = "12", "lax"
		t.obtain(owner, ns)
		Expect(owner.Create(ctx, pod(ns.Name, badImage))).To(breakRule("RegistryNotAllowed"))
		Expect(owner.Create(ctx, t.request("a"))).To(MatchError(apierrors.IsAlreadyExists, "IsAlreadyExists"))
		Expect(owner.Create(ctx, t.request("b"))).To(beForbidden("NamespaceLimitReached"))

		Expect(patchMetadata(owner, ns.Name, `{"labels":{"example.com/pr":null},"annotations":{"example.com/x":"y","hostfence.dev/ttl":"72h"}}`)).To(Succeed())
		for change, field := range map[string]string{
			`{"labels":{"pod-security.kubernetes.io/warn":"privileged"}}`:                  "metadata.labels[pod-security.kubernetes.io/warn]",
			`{"labels":{"level":null}}`:                                                    "metadata.labels[level]",
			`{"annotations":{"hostfence.dev/allowed-metadata":".*"}}`:                      "metadata.annotations[hostfence.dev/allowed-metadata]",
			`{"annotations":{"hostfence.dev/ttl":"3 days"}}`:                               "metadata.annotations[hostfence.dev/ttl]",
			`{"ownerReferences":[{"apiVersion":"v1","kind":"Node","name":"a","uid":"1"}]}`: "metadata.ownerReferences",
			`{"finalizers":["example.com/keep"]}`:                                          "metadata.finalizers",
		} {
			Expect(patchMetadata(owner, ns.Name, change)).To(beForbidden(field + ": MetadataNotAllowed"))
		}
		for _, change := range []string{`{"labels":{"rules.hostfence.dev/mode":"Warn"}}`, `{"annotations":{"rules.hostfence.dev/imageRegistries":null}}`} {
			Expect(patchMetadata(owner, ns.Name, change)).To(Or(beForbidden("]: RulesProtected"), beForbidden("]: MetadataNotAllowed")), "both policies refuse it")
		}
		Expect(patchMetadata(cluster, ns.Name, `{"labels":{"any":"thing"}}`)).To(Succeed())
		apply := func(manager string) error {
			return owner.Apply(ctx, corev1ac.Namespace(ns.Name).WithLabels(map[string]string{"any": "thing"}), client.FieldOwner(manager))
		}
		Expect(apply("hostfence")).To(beForbidden("metadata.managedFields: MetadataNotAllowed"))
		Expect(apply("pipeline")).To(Succeed())
		t.change(func(s *v1beta3.TenantSpec) { s.Namespaces.Metadata.Common.Labels = nil })
		Expect(namespace(ns.Name).Labels).NotTo(HaveKey("level"))

		By("deleting it, which frees its place")
		Expect(owner.Delete(ctx, named(t.ns("dev")))).To(beForbidden("cannot delete"))
		Expect(owner.Delete(ctx, ns)).To(Succeed())
		Eventually(func() error { return owner.Create(ctx, t.request("b"), client.DryRunAll) }, emptying).Should(Succeed())
		Expect(t.status().NamespaceReservations).To(BeEmpty())
	})

	It("binds nobody in the namespace until it has its rules", func() {
		t := selfServiceTeam(1)
		everyRule(&t.Spec)
		obstacle := t.requireOfNamespaces(`(object.metadata.name.endsWith('-dev') || !('rules.hostfence.dev/mode' in object.metadata.labels))`)
		owner, ns := t.onboard().asOwner(), t.request("a")
		Expect(owner.Create(ctx, ns)).To(Succeed())
		Expect(t.await(v1beta3.ConditionReady, metav1.ConditionFalse).Message).To(Mention("rules of namespace "+ns.Name, "the cluster says no"))
		Expect(t.grants()).NotTo(ContainElement(HavePrefix("RoleBinding " + ns.Name + "/")))

		Expect(cluster.Delete(ctx, obstacle)).To(Succeed())
		Eventually(may).WithArguments(t.owner(), "create", "pods", ns.Name).Should(BeTrue())
		Expect(owner.Create(ctx, pod(ns.Name, badImage))).To(breakRule("RegistryNotAllowed"))
	})

	It("refuses other names, tenants and metadata, also while no manager runs", func() {
		t, other := selfServiceTeam(5), newTeam()
		other.Spec.Namespaces.WithoutTenantPrefix = []string{t.ns("theirs")}
		other.Spec.AccessControl.Owners.Users = []string{t.owner()}
		other.onboard()
		Expect(other.grants()).NotTo(ContainElement(ContainSubstring("self-service")))
		owner, editor := t.onboard().asOwner(), namespaceEditor()
		outside, stranger := t.request("x"), newTeam().request("x")
		outside.Name = UniqueName("ns")
		Expect(owner.Create(ctx, t.request("theirs"))).To(beForbidden("NamespaceNotAllowed", "another tenant lists it"))
		Expect(owner.Create(ctx, other.request("x"))).To(beForbidden("TenantLabelProtected"))
		Expect(editor.Create(ctx, t.request("x"))).To(beForbidden("TenantLabelProtected"))
		for key, value := range map[string]string{"scheduler.alpha.kubernetes.io/node-selector": "", createdFor: "x", ttl: "0s"} {
			ns := t.request("x")
			ns.Annotations = map[string]string{key: value}
			Expect(owner.Create(ctx, ns)).To(beForbidden("metadata.annotations[" + key + "]: MetadataNotAllowed"))
		}
		lax, held, owned := t.request("x"), t.request("x"), t.request("x")
		lax.Labels["rules.hostfence.dev/mode"] = "Warn"
		held.Spec.Finalizers = []corev1.FinalizerName{"example.com/keep"}
		owned.OwnerReferences = []metav1.OwnerReference{{APIVersion: "v1", Kind: "Node", Name: "a", UID: "1"}}
		Expect(owner.Create(ctx, lax)).To(beForbidden("metadata.labels[rules.hostfence.dev/mode]: RulesProtected"))
		Expect(owner.Create(ctx, held)).To(beForbidden("spec.finalizers: MetadataNotAllowed"))
		Expect(owner.Create(ctx, owned)).To(beForbidden("metadata.ownerReferences: MetadataNotAllowed"))

		Expect(cluster.Managers[0].Stop()).To(Succeed())
		defer restart()
		Expect(owner.Create(ctx, named(t.ns("bare")))).To(beForbidden("NamespaceNotAllowed"))
		Expect(owner.Create(ctx, outside)).To(beForbidden("NamespaceNotAllowed"))
		Expect(owner.Create(ctx, stranger)).To(beForbidden("TenantLabelProtected"))
		Expect(owner.Create(ctx, t.request("x"))).To(MatchError(Mention("failed calling webhook")))
		Expect(editor.Create(ctx, named(UniqueName("ns")))).To(Succeed())
		Expect(user(t.owner(), "system:masters").Create(ctx, named(UniqueName("ns")))).To(Succeed())
	})

	It("ends for a namespace that the Tenant lists, and honours no ttl there", func() {
		t := selfServiceTeam(1)
		t.Spec.AccessControl.OwnersMayBind = new(true)
		t.onboard()
		owner, ns := t.asOwner(), t.request("kept")
		t.obtain(owner, ns)
		Expect(owner.Create(ctx, &rbacv1.RoleBinding{
			ObjectMeta: metav1.ObjectMeta{Namespace: ns.Name, Name: "own"},
			RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: "hostfence-namespace-owner"},
			Subjects:   []rbacv1.Subject{{Kind: "User", Name: t.owner()}},
		})).To(Succeed())
		t.change(func(s *v1beta3.TenantSpec) { s.Namespaces.WithTenantPrefix = []string{"dev", "kept"} })
		Expect(owner.Delete(ctx, ns)).To(beForbidden("NamespaceProtected"))
		t.change(func(s *v1beta3.TenantSpec) { s.Namespaces.Metadata.Common.Annotations = map[string]string{ttl: "1s"} })

		brief := t.request("brief")
		Expect(owner.Create(ctx, brief)).To(Succeed())
		Eventually(purged).WithArguments(brief.Name).Should(BeTrue())
		Expect([]bool{purged(ns.Name), purged(t.ns("dev"))}).To(HaveEach(BeFalse()))

		t.change(func(s *v1beta3.TenantSpec) { s.Namespaces.SelfService = nil })
		Eventually(may).WithArguments(t.owner(), "create", "namespaces", "").Should(BeFalse())
	})

	It("withdraws the right while its policy is not bound", func() {
		t := selfServiceTeam(1).onboard()
		t.asOwner()
		kubectl("", "delete", "validatingadmissionpolicybinding", "hostfence-self-service")
		DeferCleanup(kubectl, "", "apply", "--server-side", "-f", "config/policy/self-service.yaml")
		Eventually(may).WithArguments(t.owner(), "create", "namespaces", "").Should(BeFalse())
		Expect(t.await(v1beta3.ConditionReady, metav1.ConditionFalse).Message).To(Mention("self-service is off", "hostfence-self-service"))
	})

	It("serves a CI ServiceAccount that installs a chart at once, and ends the namespace after its ttl", func() {
		t, home := selfServiceTeam(2), cluster.NewNamespace(ctx, "")
		Expect(cluster.Create(ctx, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: home, Name: "ci"}})).To(Succeed())
		t.Spec.AccessControl.Owners.Users = []string{t.owner(), "system:serviceaccount:" + home + ":ci"}
		t.Spec.StorageClasses = &v1beta3.AllowList{Allowed: []string{"standard"}}
		t.Spec.AccessControl.Editors.Users = []string{t.Name + "-editor"}
		t.Spec.Namespaces.Metadata.Common.Labels = map[string]string{"cost-centre": "42"}
		t.requireOfNamespaces(`'cost-centre' in object.metadata.labels`)
		t.onboard().asOwner()
		ci, err := cluster.ServiceAccount(ctx, home, "ci")
		Expect(err).NotTo(HaveOccurred())
		helm, err := controlplane.FindHelm(ctx)
		Expect(err).NotTo(HaveOccurred())
		hostfence := func(args ...string) (string, error) {
			return cluster.Run(ctx, "", cluster.Managers[0].Binary(), append(args, "--kubeconfig", ci.Kubeconfig)...)
		}
		name := t.ns("pr")

		Expect(hostfence("namespace", "create", name, "--ttl", "72h")).To(Equal("namespace/" + name + " created"))
		Expect(cluster.Run(ctx, "", helm, "install", "web", "test/tenants/testdata/chart", "-n", name, "--kubeconfig", ci.Kubeconfig)).To(Mention("STATUS: deployed"))

		expires := namespace(name).CreationTimestamp.Add(72 * time.Hour).UTC().Format(time.RFC3339)
		Eventually(hostfence).WithArguments("namespace", "list").Should(MatchRegexp(`-dev +listed +Active +never\n%s +self-service +Active +%s$`, name, expires))
		Expect(hostfence("describe")).To(Equal(fmt.Sprintf(`Tenant:            %[1]s
Namespaces:        %[1]s-dev (listed)
                   %[1]s-pr (self-service)
Members:           owner: users %[2]q, "system:serviceaccount:%[3]s:ci"
                   editor: users "%[1]s-editor"
Self-service:      1 of 2 namespaces
                   labels and annotations: "example.com/*", "*.dev/*"
Hosts:             0 in use
                   Allowed: anything in or under "%[1]s.example.com".
Gateways:          none
Quota:             none
Rules:             accessControl.ownersMayBind: false
                   gatewayClasses.allowed: any
                   imageRegistries.allowed: any
                   ingressClasses.allowed: any
                   namespaces.metadata.common.labels: {"cost-centre":"42"}
                   network.denyExternalIPs: true
                   network.denyExternalNames: false
                   network.denyHostPorts: false
                   network.denyLoadBalancers: false
                   network.denyNodePorts: false
                   network.isolate: false
                   nodePools.allowed: only the common nodes
                   podPriorityClasses.allowed: any that does not begin with "system-"
                   podSecurity.level: baseline, unless the namespace or the cluster has another
                   rulesMode: Enforce
                   runtimeClasses.allowed: any
                   serviceAccounts.denied: none
                   storageClasses.allowed: "standard"`, t.Name, t.owner(), home)))
		for complaint, args := range map[string][]string{"not a self-service namespace": {"delete", "dev"}, "MetadataNotAllowed": {"create", "x", "--label", "a=b"}} {
			output, err := hostfence(append([]string{"namespace"}, args...)...)
			Expect(err).To(MatchError("exit status 1"), output)
			Expect(output).To(Mention(complaint))
		}
		editor, err := cluster.User(t.Name + "-editor")
		Expect(err).NotTo(HaveOccurred())
		output, err := cluster.Run(ctx, "", cluster.Managers[0].Binary(), "namespace", "create", name, "--kubeconfig", editor.Kubeconfig)
		Expect(err).To(MatchError("exit status 1"), output)
		Expect(output).To(Mention("creating namespaces is for the owners"))
		Expect(hostfence("namespace", "create", "other")).To(HaveSuffix("created"))
		Expect(hostfence("namespace", "delete", "other")).To(HaveSuffix("deleted"))
		Expect(purged(t.ns("other"))).To(BeTrue())
		Expect(hostfence("namespace", "delete", "absent")).To(HaveSuffix("is not in the tenant"))

		soon := time.Since(namespace(name).CreationTimestamp.Time).Truncate(time.Second) + 2*time.Second
		Expect(hostfence("namespace", "create", "pr", "--ttl", soon.String())).To(Equal("namespace/" + name + " exists"))
		Eventually(lookUp).WithArguments(named(name)).WithTimeout(emptying).Should(beGone())
	})
})
