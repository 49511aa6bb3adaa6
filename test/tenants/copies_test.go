package tenants

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

var _ = Describe("Copies", func() {
	const manager = "system:serviceaccount:hostfence-system:hostfence-manager"
	var (
		t        team
		ns       string
		registry *corev1.Secret
		ca       *corev1.ConfigMap
	)
	at := func(namespace, name string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Namespace: namespace, Name: name}
	}
	offered := func(prefix string) metav1.ObjectMeta {
		m := at(controlplane.Namespace, UniqueName(prefix))
		m.Labels, m.Annotations = map[string]string{"hostfence.dev/copyable": "true", "app.kubernetes.io/instance": "argo"}, map[string]string{"note": "theirs"}
		return m
	}
	login := func(password string) map[string][]byte {
		return map[string][]byte{corev1.DockerConfigJsonKey: []byte(`{"auths":{"r.example":{"password":"` + password + `"}}}`)}
	}
	secretIn := func(namespace string) (*corev1.Secret, error) {
		s := &corev1.Secret{}
		return s, cluster.Get(ctx, client.ObjectKey{Namespace: namespace, Name: registry.Name}, s)
	}
	configMapIn := func(namespace string) (*corev1.ConfigMap, error) {
		c := &corev1.ConfigMap{}
		return c, cluster.Get(ctx, client.ObjectKey{Namespace: namespace, Name: ca.Name}, c)
	}
	pullSecrets := func(namespace string) string {
		return kubectl("", "get", "serviceaccount/default", "-n", namespace, "-o", "jsonpath={.imagePullSecrets[*].name}")
	}
	notReady := func(reason string, words ...string) {
		GinkgoHelper()
		Eventually(t.await).WithArguments(v1beta3.ConditionReady, metav1.ConditionFalse).Should(And(HaveField("Reason", reason), HaveField("Message", Mention(words...))))
	}
	expectNone := func(namespace string) {
		GinkgoHelper()
		Eventually(lookUp).WithArguments(&rbacv1.RoleBinding{ObjectMeta: at(namespace, "hostfence-copier")}).Should(beGone())
		Expect(lookUp(&corev1.Secret{ObjectMeta: at(namespace, registry.Name)})).To(beGone())
		Expect(lookUp(&corev1.ConfigMap{ObjectMeta: at(namespace, ca.Name)})).To(beGone())
		Expect(pullSecrets(namespace)).NotTo(ContainSubstring(registry.Name))
		Eventually(may).WithArguments(manager, "get", "secrets", namespace).Should(BeFalse())
	}
	// No Tenant has been created yet.
	BeforeEach(func() {
		registry = &corev1.Secret{ObjectMeta: offered("registry"), Type: corev1.SecretTypeDockerConfigJson, Data: login("first")}
		ca = &corev1.ConfigMap{ObjectMeta: offered("ca"), Data: map[string]string{"ca.crt": "first", "old": "x"}}
		Expect(cluster.Create(ctx, registry)).To(Succeed())
		Expect(cluster.Create(ctx, ca)).To(Succeed())
		t = selfServiceTeam(1)
		t.Spec.Copies = []v1beta3.Copy{{Kind: "Secret", Name: registry.Name, ImagePullSecret: true}, {Kind: "ConfigMap", Name: ca.Name}}
		ns = t.ns("dev")
	})

	It("are in a preview when `namespace create` returns, and add up with the defaults", func() {
		fromDefaults := t.Spec.Copies[:1]
		t.Spec.Copies = t.Spec.Copies[1:]
		config := &v1alpha1.HostfenceConfig{ObjectMeta: metav1.ObjectMeta{Name: v1alpha1.ConfigName}}
		config.Spec.Tenants.Defaults = &v1beta3.TenantSpec{Copies: fromDefaults}
		Expect(cluster.Create(ctx, config)).To(Succeed())
		DeferCleanup(func() {
			// The defaults outlast the HostfenceConfig, unless they are taken out of it first.
			Expect(cluster.Patch(ctx, config, mergePatch(`{"spec":null}`))).To(Succeed())
			Eventually(kubectl).WithArguments("", "get", "lastdefaults", "-o", "jsonpath={.items[*].spec.defaults}").Should(BeEmpty())
			Expect(cluster.Delete(ctx, config)).To(Succeed())
		})
		t.onboard().asOwner()
		Eventually(secretIn).WithArguments(ns).Should(HaveField("Data", registry.Data))
		owner := terminalOf(t.owner())
		Expect(owner.hostfence("namespace", "create", "pr-1")).To(HaveSuffix("created"))
		Expect(secretIn(t.ns("pr-1"))).To(And(HaveField("Type", registry.Type), HaveField("Data", registry.Data), HaveField("Annotations", BeEmpty()),
			HaveField("Labels", Equal(map[string]string{ownerLabel: t.Name, "hostfence.dev/copy": "true"}))))
		Expect(configMapIn(t.ns("pr-1"))).To(HaveField("Data", ca.Data))
		Expect(pullSecrets(t.ns("pr-1"))).To(Equal(registry.Name))
		Expect(owner.hostfence("describe")).To(Mention("Copies:            ConfigMap "+ca.Name+"\n", "Secret "+registry.Name+", a pull secret of the account default (from the defaults)\n"))
	})

	It("follow their sources, also to another type, outlast them, and come back", func() {
		t.onboard()
		Expect(cluster.Edit(ctx, registry, func() { registry.Data, registry.Immutable = login("second"), new(true) })).To(Succeed())
		Expect(cluster.Edit(ctx, ca, func() {
			ca.Data, ca.BinaryData = map[string]string{"ca.crt": "second"}, map[string][]byte{"der": {0xff}}
		})).To(Succeed())
		Eventually(secretIn).WithArguments(ns).Should(And(HaveField("Data", login("second")), HaveField("Immutable", BeNil())))
		Eventually(configMapIn).WithArguments(ns).Should(And(HaveField("Data", ca.Data), HaveField("BinaryData", ca.BinaryData)))

		By("deleting a copy as the administrator")
		Expect(cluster.Delete(ctx, &corev1.ConfigMap{ObjectMeta: at(ns, ca.Name)})).To(Succeed())
		Eventually(configMapIn).WithArguments(ns).Should(HaveField("Data", ca.Data))

		By("deleting a source")
		Expect(cluster.Delete(ctx, registry)).To(Succeed())
		notReady("CopySourceMissing", `has no Secret "`+registry.Name+`" with the label hostfence.dev/copyable=true`)
		Expect(secretIn(ns)).To(HaveField("Data", login("second")))
		Expect(pullSecrets(ns)).To(Equal(registry.Name))

		By("creating it again with another type")
		registry.ResourceVersion, registry.Type, registry.Data = "", corev1.SecretTypeDockercfg, map[string][]byte{corev1.DockerConfigKey: []byte("{}")}
		Expect(cluster.Create(ctx, registry)).To(Succeed())
		t.await(v1beta3.ConditionReady, metav1.ConditionTrue)
		Expect(secretIn(ns)).To(And(HaveField("Type", registry.Type), HaveField("Data", registry.Data)))
		Expect(pullSecrets(ns)).To(Equal(registry.Name))
	})

	It("cannot be changed, deleted or forged by members while no manager runs, and catch up afterwards", func() {
		t.onboard()
		owner, protected := user(t.owner()), breakRule("CopyProtected")
		own := &corev1.Secret{ObjectMeta: at(ns, "own")}
		Eventually(owner.Create).WithArguments(ctx, own).Should(Succeed())
		Expect(cluster.Managers[0].Stop()).To(Succeed())
		func() {
			defer restart()
			for _, o := range []client.Object{&corev1.Secret{ObjectMeta: at(ns, registry.Name)}, &corev1.ConfigMap{ObjectMeta: at(ns, ca.Name)}} {
				for _, change := range []string{`{"data":{"more":"eA=="}}`, `{"immutable":true}`, `{"metadata":{"labels":null}}`, `{"metadata":{"finalizers":["example.com/keep"]}}`} {
					Expect(owner.Patch(ctx, o, mergePatch(change))).To(protected, change)
				}
				Expect(owner.Delete(ctx, o)).To(protected)
				Expect(owner.DeleteAllOf(ctx, o, client.InNamespace(ns), client.HasLabels{ownerLabel})).To(protected)
				Expect(cluster.Patch(ctx, o, mergePatch(`{"data":{"more":"eA=="}}`))).To(breakRule("CopyProtected", "Change its source"))
				Expect(cluster.Patch(ctx, o, mergePatch(`{"metadata":{"annotations":{"note":"x"}}}`))).To(Succeed())
			}
			forged := &corev1.ConfigMap{ObjectMeta: at(ns, "forged")}
			forged.Labels = map[string]string{"hostfence.dev/copy": "true"}
			Expect(owner.Create(ctx, forged)).To(breakRule("CopyProtected", "Leave the label out"))
			Expect(owner.Patch(ctx, own, mergePatch(`{"metadata":{"labels":{"hostfence.dev/copy":"true"}}}`))).To(protected)
			Expect(owner.Delete(ctx, own)).To(Succeed())
			Expect(owner.Delete(ctx, &rbacv1.RoleBinding{ObjectMeta: at(ns, "hostfence-copier")})).To(breakRule("BindingProtected"))
			Expect(cluster.Edit(ctx, ca, func() { ca.Data["ca.crt"] = "second" })).To(Succeed())
		}()
		Eventually(configMapIn).WithArguments(ns).Should(HaveField("Data", ca.Data))
		Expect(secretIn(ns)).To(HaveField("Data", registry.Data))

		By("letting Kubernetes empty a terminating namespace")
		t.obtain(t.asOwner(), t.request("old"))
		held := &corev1.Secret{ObjectMeta: at(t.ns("old"), registry.Name)}
		Expect(controllerAccount("namespace-controller").Delete(ctx, held, client.DryRunAll)).To(protected)
		Expect(cluster.Patch(ctx, held, mergePatch(`{"metadata":{"finalizers":["example.com/keep"]}}`))).To(Succeed())
		Expect(cluster.Delete(ctx, named(t.ns("old")))).To(Succeed())
		Eventually(controllerAccount("namespace-controller").Delete).WithArguments(ctx, held).Should(Succeed())
		Expect(cluster.Patch(ctx, held, mergePatch(`{"metadata":{"finalizers":null}}`))).To(Succeed())
	})

	It("leave what is others' alone, and go with their entry", func() {
		ns = cluster.NewNamespace(ctx, "")
		theirs := &corev1.ConfigMap{ObjectMeta: at(ns, ca.Name), Data: map[string]string{"mine": "yes"}}
		account := &corev1.ServiceAccount{ObjectMeta: at(ns, "default"), ImagePullSecrets: []corev1.LocalObjectReference{{Name: "theirs"}}}
		Expect(cluster.Create(ctx, theirs)).To(Succeed())
		Expect(cluster.Create(ctx, account)).To(Succeed())
		t.Spec.Namespaces.WithoutTenantPrefix = []string{ns}
		Expect(cluster.Create(ctx, t.Tenant)).To(Succeed())
		notReady("CopyNameTaken", "ConfigMap "+ns+"/"+ca.Name)
		Expect(configMapIn(ns)).To(HaveField("ResourceVersion", theirs.ResourceVersion))
		Expect(pullSecrets(ns)).To(Equal("theirs " + registry.Name))

		By("deleting it as the owner")
		owner := user(t.owner())
		Eventually(owner.Delete).WithArguments(ctx, theirs).Should(Succeed())
		t.await(v1beta3.ConditionReady, metav1.ConditionTrue)
		Expect(configMapIn(ns)).To(HaveField("Data", ca.Data))

		By("replacing the account's list")
		Expect(owner.Patch(ctx, account, mergePatch(`{"imagePullSecrets":[{"name":"other"}]}`))).To(Succeed())
		Eventually(pullSecrets).WithArguments(ns).Should(Equal("other " + registry.Name))

		By("taking the entries out")
		t.change(func(s *v1beta3.TenantSpec) { s.Copies = s.Copies[1:] })
		Expect(lookUp(&corev1.Secret{ObjectMeta: at(ns, registry.Name)})).To(beGone())
		Expect(pullSecrets(ns)).To(Equal("other"))
		Expect(configMapIn(ns)).To(HaveField("Data", ca.Data))
		t.change(func(s *v1beta3.TenantSpec) { s.Copies = nil })
		expectNone(ns)
	})

	It("stay when the Tenant is deleted, and go when a namespace leaves or moves, as does the manager's right to read Secrets", func() {
		moving, leaving, other := cluster.NewNamespace(ctx, t.Name), cluster.NewNamespace(ctx, t.Name), newTeam("dev").onboard()
		t.onboard()
		Expect(may(manager, "get", "secrets", leaving)).To(BeTrue())
		for _, outside := range []string{"", "default", "kube-system", other.ns("dev")} {
			for _, verb := range []string{"get", "list", "watch"} {
				Expect(may(manager, verb, "secrets", outside)).To(BeFalse(), "%s in %q", verb, outside)
			}
		}
		editNamespace(leaving, func(m *metav1.ObjectMeta) { delete(m.Labels, TenantLabel) })
		expectNone(leaving)

		editNamespace(moving, func(m *metav1.ObjectMeta) { m.Labels[TenantLabel] = other.Name })
		Eventually(may).WithArguments(other.owner(), "get", "secrets", moving).Should(BeTrue())
		Expect(lookUp(&corev1.Secret{ObjectMeta: at(moving, registry.Name)})).To(beGone())
		expectNone(moving)

		t.remove()
		Eventually(may).WithArguments(t.owner(), "get", "secrets", ns).Should(BeFalse())
		Expect(secretIn(ns)).To(HaveField("Data", registry.Data))
		editNamespace(ns, func(m *metav1.ObjectMeta) { delete(m.Labels, TenantLabel) })
		expectNone(ns)
	})

	It("are never of hostfence's keys, of a token, or of what is unlabelled or elsewhere", func() {
		t.Spec.Copies = []v1beta3.Copy{{Kind: "Secret", Name: "hostfence-webhook-cert"}}
		Expect(cluster.DryRun(ctx, t.Tenant)).To(BeRefused("spec.copies[0].name", "hostfence's own keys"))

		token, unlabelled, elsewhere := &corev1.Secret{ObjectMeta: offered("token")}, &corev1.Secret{ObjectMeta: offered("plain")}, &corev1.Secret{ObjectMeta: offered("far")}
		token.Type, token.Annotations[corev1.ServiceAccountNameKey] = corev1.SecretTypeServiceAccountToken, "hostfence-manager"
		unlabelled.Labels, elsewhere.Namespace, t.Spec.Copies = nil, "default", nil
		for _, s := range []*corev1.Secret{token, unlabelled, elsewhere} {
			Expect(cluster.Create(ctx, s)).To(Succeed())
			t.Spec.Copies = append(t.Spec.Copies, v1beta3.Copy{Kind: "Secret", Name: s.Name})
		}
		Expect(cluster.Create(ctx, t.Tenant)).To(Succeed())
		notReady("CopySourceMissing", token.Name, unlabelled.Name, elsewhere.Name)
		Eventually(may).WithArguments(t.owner(), "get", "secrets", ns).Should(BeTrue())
		Expect(kubectl("", "get", "secrets", "-n", ns, "-o", "name")).To(BeEmpty())
	})
})
