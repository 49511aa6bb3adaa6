package tenants

import (
	"context"
	"strconv"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

// unpaid has what would end a string or a line, or clear a terminal, if it were not kept as text.
const unpaid = "Invoice \"4711\" is unpaid'\n\x1b[2J ${host} \\"

func suspend(s *v1beta3.TenantSpec) { s.Suspended = &v1beta3.Suspension{Reason: unpaid} }
func resume(s *v1beta3.TenantSpec)  { s.Suspended = nil }

// suspend waits until the API server enforces it in the namespace dev.
func (t team) suspend() {
	GinkgoHelper()
	t.change(suspend)
	Eventually(cluster.DryRun).WithArguments(ctx, pod(t.ns("dev"), goodImage)).Should(breakRule("TenantSuspended"))
}

// everyWrite tries each kind of write on a Pod that is on no node, and on its namespace. It stores nothing.
func everyWrite(u *controlplane.User, running *corev1.Pod) map[string]error {
	GinkgoHelper()
	core, err := corev1client.NewForConfig(u.Config)
	Expect(err).NotTo(HaveOccurred())
	ns, c := running.Namespace, client.NewDryRunClient(u.Client)
	debugged := mergePatch(`{"spec":{"ephemeralContainers":[{"name":"debug","image":"` + goodImage + `"}]}}`)
	all := map[string]error{
		"create":           c.Create(ctx, &corev1.ConfigMap{ObjectMeta: in(ns)}),
		"patch":            c.Patch(ctx, running.DeepCopy(), mergePatch(`{"metadata":{"labels":{"a":"b"}}}`)),
		"delete":           c.Delete(ctx, running.DeepCopy()),
		"deletecollection": c.DeleteAllOf(ctx, &corev1.Pod{}, client.InNamespace(ns)),
		"status":           c.Status().Patch(ctx, running.DeepCopy(), mergePatch(`{"status":{"message":"x"}}`)),
		"debug":            c.SubResource("ephemeralcontainers").Patch(ctx, running.DeepCopy(), debugged),
		"eviction":         c.SubResource("eviction").Create(ctx, running.DeepCopy(), &policyv1.Eviction{}),
		"namespace":        c.Patch(ctx, named(ns), mergePatch(`{"metadata":{"labels":{"a":"b"}}}`)),
		"delete namespace": c.Delete(ctx, named(ns)),
	}
	for _, subresource := range []string{"exec", "attach", "portforward", "proxy"} {
		for _, method := range []string{"GET", "POST"} {
			all[method+" "+subresource] = core.RESTClient().Verb(method).Namespace(ns).Resource("pods").Name(running.Name).SubResource(subresource).Param("stdout", "true").Do(ctx).Error()
		}
	}
	return all
}

var _ = Describe("A suspended Tenant", func() {
	why := "while it is suspended: " + strconv.Quote(unpaid) + ". Ask your platform team."
	identity := func(name string) *controlplane.User {
		GinkgoHelper()
		u, err := cluster.User(name)
		Expect(err).NotTo(HaveOccurred())
		return u
	}

	It("has members who can only read, wherever their rights come from, until it resumes", func() {
		t, other := selfServiceTeam(2), newTeam("dev").onboard()
		ns, editor, onCall := t.ns("dev"), t.Name+"-editor", t.Name+"-on-call"
		t.Spec.AccessControl.Editors.Users, t.Spec.Namespaces.Sandboxes = []string{"amy"}, &v1beta3.Sandboxes{Enabled: new(true), Private: new(true)}
		t.Spec.AccessControl.Bindings = []v1beta3.Binding{{Users: []string{editor}, Role: v1beta3.RoleEditor, Namespaces: []string{ns}}, {Users: []string{onCall}, ClusterRole: "edit"}}
		owner, preview, running := t.onboard().asOwner(), t.request("pr"), pod(ns, goodImage)
		t.obtain(owner, preview)
		Expect(owner.Create(ctx, running)).To(Succeed())

		By("giving an account of its own every right in the namespace")
		account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: "app"}}
		Expect(owner.Create(ctx, account)).To(Succeed())
		Expect(cluster.Create(ctx, &rbacv1.RoleBinding{
			ObjectMeta: in(ns), RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: "cluster-admin"}, Subjects: []rbacv1.Subject{{Kind: "ServiceAccount", Name: "app", Namespace: ns}},
		})).To(Succeed())
		app, err := cluster.ServiceAccount(ctx, ns, "app")
		Expect(err).NotTo(HaveOccurred())
		// A Pod that is on no node has nothing to connect to.
		getThrough := HaveEach(Or(Succeed(), MatchError(Or(Mention("does not have a host assigned"), Mention("address not allowed")))))
		Eventually(everyWrite).WithArguments(app, running).Should(getThrough)
		// This cluster has no Node authorizer, which gives a kubelet rights only where it has Pods.
		userWith("system:node:"+t.Name, ns, allOf("", "pods/status"))
		kubelet, err := cluster.User("system:node:"+t.Name, "system:nodes")
		Expect(err).NotTo(HaveOccurred())
		// The right to follow the preview is written after its last RoleBinding.
		Eventually(terminal{identity(t.owner())}.follow).WithArguments(preview.Name).Should(Succeed())
		before := t.grants()

		t.suspend()
		Expect(kubectl("", "get", "tenant", t.Name)).To(MatchRegexp(`SUSPENDED +AGE\n.* Invoice "4711" is unpaid.* +\S+$`))
		Expect(t.await("Suspended", metav1.ConditionTrue).Message).To(Equal(unpaid))
		for _, c := range [][2]string{{t.owner(), ns}, {t.owner(), preview.Name}, {editor, ns}, {"amy", t.ns("amy-sandbox")}} {
			for _, resource := range []string{"deployments.apps", "httproutes.gateway.networking.k8s.io"} {
				Eventually(may).WithArguments(c[0], "create", resource, c[1]).Should(BeFalse(), "%s %s", c, resource)
				Eventually(may).WithArguments(c[0], "list", resource, c[1]).Should(BeTrue(), "%s %s", c, resource)
			}
		}
		Expect([]bool{may(editor, "list", "pods", preview.Name), may(t.owner(), "list", "pods", t.ns("amy-sandbox"))}).To(HaveEach(BeFalse()))
		Eventually(may).WithArguments(t.owner(), "create", "namespaces", "").Should(BeFalse())
		Expect(may(t.owner(), "delete", "namespaces", preview.Name)).To(BeFalse())
		asOwner := "--kubeconfig=" + identity(t.owner()).Kubeconfig
		Expect(runHostfence("", "namespace", "create", "more", asOwner)).To(Mention("TenantSuspended", why))
		Expect(runHostfence("", "namespace", "delete", "pr", asOwner)).To(Mention("TenantSuspended", why))
		Expect(runHostfence("", "describe", asOwner)).To(Mention("Suspended:         " + strconv.Quote(unpaid) + "\n"))
		creator := userWith(t.owner(), "", rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"namespaces"}, Verbs: []string{"create"}})
		Eventually(dryRunAs).WithArguments(creator, t.request("more")).Should(BeRefused("TenantSuspended", why))

		By("refusing the other writers, with no manager running")
		Expect(cluster.Managers[0].Stop()).To(Succeed())
		func() {
			defer restart()
			readOnly := MatchError(HaveSuffix(`denied request: TenantSuspended: members of tenant "` + t.Name + `" can only read ` + why))
			for write, err := range everyWrite(app, running) {
				Expect(err).To(readOnly, write)
			}
			Expect(everyWrite(identity(onCall), running)).To(And(HaveKeyWithValue("delete", readOnly), HaveKeyWithValue("POST exec", readOnly)))
			for _, reader := range []client.Client{app.Client, user(onCall), owner} {
				Expect(reader.List(ctx, &corev1.PodList{}, client.InNamespace(ns))).To(Succeed())
			}
			Expect(everyWrite(cluster.Admin, running)).To(getThrough)
			Expect(everyWrite(identity("system:serviceaccount:kube-system:generic-garbage-collector"), running)).To(And(
				HaveKeyWithValue("patch", Succeed()), HaveKeyWithValue("delete", Succeed())))
			Expect(everyWrite(kubelet, running)).To(HaveKeyWithValue("status", Succeed()))
			Expect(dryRunAs(user(other.owner()), pod(other.ns("dev"), goodImage))).To(Succeed())
		}()

		By("resuming")
		t.change(resume)
		Expect(t.grants()).To(ConsistOf(before))
		Expect(t.status().Conditions).NotTo(ContainElement(HaveField("Type", "Suspended")))
		Eventually(everyWrite).WithArguments(app, running).Should(getThrough)
		Eventually(dryRunAs).WithArguments(owner, pod(preview.Name, goodImage)).Should(Succeed())
		Expect(lookUp(running)).To(Succeed())
	})

	It("gets no new Pod or host in any mode, even once it is deleted, and the command line agrees", func() {
		t := newTeam("dev")
		t.Spec.RulesMode, t.Spec.HostValidationConfig.Mode = v1beta3.ModeWarn, v1beta3.ModeWarn
		ns := t.onboard().ns("dev")
		site, running := Ingress(ns, t.host("shop")), pod(ns, goodImage)
		Expect(cluster.Create(ctx, site)).To(Succeed())
		Expect(cluster.Create(ctx, running)).To(Succeed())
		t.suspend()

		noPod, noHost := `tenant "`+t.Name+`" may not add a Pod `+why, `tenant "`+t.Name+`" may not add "`+t.host("new")+`" `+why
		manifests := "{apiVersion: v1, kind: Pod, metadata: {name: new}, spec: {containers: [{name: web, image: web}]}}\n---\n" +
			"{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: new}, spec: {rules: [{host: " + t.host("new") + "}]}}"
		expectRefusals := func() {
			GinkgoHelper()
			Expect(cluster.DryRun(ctx, pod(ns, goodImage))).To(MatchError(HaveSuffix("denied request: metadata.namespace: TenantSuspended: " + noPod)))
			Expect(cluster.DryRun(ctx, Ingress(ns, t.host("new")))).To(MatchError(HaveSuffix("spec.rules[0].host: TenantSuspended: " + noHost)))
			Expect(runHostfence(manifests, "check", "--live", "-n", ns, "-f", "-")).To(Mention(noPod, noHost, "2 violations"))
			Expect(runHostfence("", "explain", t.host("new"), "-n", ns)).To(Mention("no, TenantSuspended: "+noHost, "spec.suspended"))
			Expect(runHostfence("", "audit", "-n", ns)).To(MatchRegexp(`Pod +%s +%s .*TenantSuspended`, ns, running.Name))
		}
		expectRefusals()
		Expect(runHostfence("", "audit", "-n", ns)).To(And(Mention("1 host: 0 violations", "spec.suspended"), Not(Mention("\x1b"))))
		Expect(t.status().Hosts).To(And(HaveField("InUse", BeEquivalentTo(1)), HaveField("ViolationCount", BeZero())))
		Expect(Warnings(ctx, func(ctx context.Context) error {
			return cluster.Edit(ctx, site, func() { site.Spec.Rules[0].HTTP.Paths[0].Path = "/moved" })
		})).To(BeEmpty())
		editor := namespaceEditor()
		Expect(patchMetadata(editor, ns, `{"labels":{"rules.hostfence.dev/suspended":null}}`)).To(breakRule("RulesProtected"))

		By("stopping the manager")
		Expect(cluster.Managers[0].Stop()).To(Succeed())
		func() {
			defer restart()
			Expect(cluster.DryRun(ctx, pod(ns, goodImage))).To(breakRule(noPod))
		}()

		By("deleting the Tenant")
		t.remove()
		Eventually(t.grants).Should(BeEmpty())
		expectRefusals()

		By("creating it again")
		again := newTeam("dev")
		again.Name, again.Spec.HostValidationConfig = t.Name, t.Spec.HostValidationConfig
		again.onboard()
		Eventually(cluster.DryRun).WithArguments(ctx, pod(ns, goodImage)).Should(Succeed())
		Expect(cluster.DryRun(ctx, Ingress(ns, t.host("new")))).To(Succeed())
	})

	It("loses no preview to its ttl, which starts again when it resumes, and an administrator can delete one", func() {
		t := selfServiceTeam(2)
		owner, kept, deleted := t.onboard().asOwner(), t.request("kept"), t.request("deleted")
		t.obtain(owner, kept)
		t.obtain(owner, deleted)
		Expect(owner.Create(ctx, pod(deleted.Name, goodImage))).To(Succeed())
		t.suspend()
		Expect(cluster.Delete(ctx, deleted)).To(Succeed())

		// The ttl is over at once, and the manager has seen that when it is Ready again.
		Eventually(func() time.Duration { return time.Since(kept.CreationTimestamp.Time) }).Should(BeNumerically(">", 4*time.Second))
		editNamespace(kept.Name, func(m *metav1.ObjectMeta) { m.Annotations[ttl] = "4s" })
		t.change(func(s *v1beta3.TenantSpec) { s.Desc = "seen" })
		Expect(purged(kept.Name)).To(BeFalse())
		Eventually(func() ([]corev1.Pod, error) {
			var pods corev1.PodList
			err := cluster.List(ctx, &pods, client.InNamespace(deleted.Name))
			return pods.Items, err
		}, emptying).Should(BeEmpty())

		resumed := time.Now().Truncate(time.Second)
		t.change(resume)
		Eventually(purged).WithArguments(kept.Name).Should(BeTrue())
		Expect(namespace(kept.Name).DeletionTimestamp.Time).To(BeTemporally(">=", resumed.Add(4*time.Second)))
	})
})

var _ = It("What a namespace that was finalized by force leaves behind can be deleted, though a suspension's policy covers every kind", func() {
	ns := named(cluster.NewNamespace(ctx, ""))
	left := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: ns.Name, Name: "left", Finalizers: []string{"example.com/keep"}}}
	Expect(cluster.Create(ctx, left)).To(Succeed())
	Expect(cluster.Delete(ctx, ns)).To(Succeed())
	Eventually(func() error {
		ns = namespace(ns.Name)
		ns.Spec.Finalizers = nil
		return cluster.SubResource("finalize").Update(ctx, ns)
	}).Should(Succeed())
	Eventually(lookUp).WithArguments(ns).Should(beGone())
	// The API server's cache of namespaces follows a moment later.
	Eventually(cluster.DryRun).WithArguments(ctx, &corev1.ConfigMap{ObjectMeta: in(ns.Name)}).Should(beGone())
	Expect(cluster.Delete(ctx, left)).To(Succeed())
})
