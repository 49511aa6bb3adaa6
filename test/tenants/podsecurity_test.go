package tenants

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

const enforceLabel = "pod-security.kubernetes.io/enforce"

func podWith(namespace string, change func(*corev1.PodSpec)) *corev1.Pod {
	p := pod(namespace, goodImage)
	change(&p.Spec)
	return p
}

func withHostPID(namespace string) *corev1.Pod {
	return podWith(namespace, func(s *corev1.PodSpec) { s.HostPID = true })
}

func withExternalIP(namespace string) *corev1.Service {
	s := service(namespace, corev1.ServiceTypeClusterIP)
	s.Spec.ExternalIPs = []string{"192.0.2.1"}
	return s
}

func violate(level string) OmegaMatcher {
	return MatchError(Mention(`violates PodSecurity "` + level + `:`))
}

// userWith has the rules in the namespace, or everywhere if that is empty.
func userWith(name, namespace string, rules ...rbacv1.PolicyRule) client.Client {
	GinkgoHelper()
	role := &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: UniqueName("role")}, Rules: rules}
	ref, subjects := rbacv1.RoleRef{Kind: "ClusterRole", Name: role.Name}, []rbacv1.Subject{{Kind: "User", Name: name}}
	var binding client.Object = &rbacv1.ClusterRoleBinding{ObjectMeta: role.ObjectMeta, RoleRef: ref, Subjects: subjects}
	if namespace != "" {
		binding = &rbacv1.RoleBinding{ObjectMeta: in(namespace), RoleRef: ref, Subjects: subjects}
	}
	for _, o := range []client.Object{role, binding} {
		Expect(cluster.Create(ctx, o)).To(Succeed())
		DeferCleanup(func() error { return cluster.Delete(ctx, o) })
	}
	return user(name)
}

func allOf(group string, resources ...string) rbacv1.PolicyRule {
	return rbacv1.PolicyRule{APIGroups: []string{group}, Resources: resources, Verbs: []string{"*"}}
}

func dryRunAs(c client.Client, o client.Object) error {
	return c.Create(ctx, o.DeepCopyObject().(client.Object), client.DryRunAll)
}

func runHostfence(stdin string, args ...string) string {
	output, _ := cluster.Run(ctx, stdin, filepath.Join(cluster.Root, "bin", "hostfence"), args...) // The output says what the exit code does.
	return output
}

var _ = Describe("Workloads of a Tenant that sets nothing", func() {
	dangerous := func(ns string) map[client.Object]OmegaMatcher {
		const privileged = "spec.podSecurity.level: privileged"
		return map[client.Object]OmegaMatcher{
			podWith(ns, func(s *corev1.PodSpec) {
				s.Containers[0].SecurityContext = &corev1.SecurityContext{Privileged: new(true)}
			}): violate("baseline"),
			podWith(ns, func(s *corev1.PodSpec) { s.PriorityClassName = "system-cluster-critical" }):                         breakRule("PriorityClassNotAllowed", "spec.podPriorityClasses.allowed"),
			podWith(ns, func(s *corev1.PodSpec) { s.NodeName = "a" }):                                                        breakRule("spec.nodeName: NodeNotAllowed", privileged),
			workloads(podWith(ns, func(s *corev1.PodSpec) { s.Tolerations = []corev1.Toleration{{Operator: "Exists"}} }))[2]: breakRule("tolerations[0].key: NodeNotAllowed"),
			withExternalIP(ns): breakRule("ExternalIPDenied", "denyExternalIPs: false"),
		}
	}

	It("reach no node, with no manager running and after the Tenant has gone", func() {
		t := newTeam("dev").onboard()
		ns := t.ns("dev")
		refused := func() {
			for object, verdict := range dangerous(ns) {
				Eventually(cluster.DryRun).WithArguments(ctx, object).Should(verdict)
			}
			Expect(cluster.DryRun(ctx, pod(ns, goodImage))).To(Succeed())
		}
		Expect(cluster.Managers[0].Stop()).To(Succeed())
		func() {
			defer restart()
			refused()
		}()
		t.remove()
		Eventually(t.grants).Should(BeEmpty())
		refused()
	})

	It("keep no other tenant's Pods off a node", func() {
		t := newTeam("dev").onboard()
		avoiding := func(namespaces map[string]string) *corev1.Pod {
			return podWith(t.ns("dev"), func(s *corev1.PodSpec) {
				s.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{
					TopologyKey: corev1.LabelTopologyZone, LabelSelector: &metav1.LabelSelector{},
					Namespaces: []string{t.ns("dev")}, NamespaceSelector: &metav1.LabelSelector{MatchLabels: namespaces},
				}}}}
			})
		}
		const denial = "[0].namespaceSelector.matchLabels[stakater.com/tenant]: NodeNotAllowed"
		for _, object := range append(workloads(avoiding(nil)), avoiding(nil)) {
			Eventually(cluster.DryRun).WithArguments(ctx, object).Should(breakRule(denial))
		}
		Expect(checkLive(avoiding(nil))).To(Mention("error: ", denial))

		own := avoiding(map[string]string{v1beta3.TenantLabel: t.Name})
		Expect(checkLive(own.DeepCopy())).To(Mention("0 violations"))
		Expect(cluster.Create(ctx, own)).To(Succeed())
		Expect(cluster.Edit(ctx, own, func() { own.Labels = map[string]string{"still": "editable"} })).To(Succeed())
	})

	It("only draw warnings in Warn mode, and pass with the lines that the denials name", func() {
		t := newTeam("dev").onboard()
		t.change(func(s *v1beta3.TenantSpec) { s.RulesMode = v1beta3.ModeWarn })
		expectWarnings := func(match OmegaMatcher) {
			for object := range dangerous(t.ns("dev")) {
				try := func(ctx context.Context) error { return cluster.DryRun(ctx, object) }
				Eventually(try).WithArguments(ctx).Should(Succeed())
				Eventually(Warnings).WithArguments(ctx, try).Should(match)
			}
		}
		expectWarnings(ContainElement(MatchRegexp("would violate PodSecurity|To permit it")))
		t.change(func(s *v1beta3.TenantSpec) {
			s.RulesMode, s.PodSecurity.Level = v1beta3.ModeEnforce, v1beta3.PodSecurityPrivileged
			s.PodPriorityClasses, s.Network.DenyExternalIPs = allow("", "system-cluster-critical"), new(false)
		})
		expectWarnings(Not(ContainElement(MatchRegexp("PodSecurity|To permit it"))))
	})

	It("are bound to a node by a scheduler alone, and stay editable there", func() {
		t := newTeam("dev").onboard()
		running := pod(t.ns("dev"), goodImage)
		Expect(cluster.Create(ctx, running)).To(Succeed())
		binding := func() *corev1.Binding {
			return &corev1.Binding{ObjectMeta: metav1.ObjectMeta{Namespace: running.Namespace, Name: running.Name}, Target: corev1.ObjectReference{Name: "a"}}
		}
		bind := func(c client.Client) error { return c.SubResource("binding").Create(ctx, running, binding()) }
		Eventually(bind).WithArguments(userWith(t.owner(), t.ns("dev"), allOf("", "pods/binding"))).Should(breakRule("NodeNotAllowed"))
		Expect(cluster.Create(ctx, binding())).To(breakRule("NodeNotAllowed"), "a manifest that a cluster-admin applies")
		_, denial, _ := strings.Cut(cluster.Create(ctx, binding()).Error(), "denied request: ")
		Expect(runHostfence("{apiVersion: v1, kind: Binding, metadata: {name: web}, target: {name: a}}", "check", "--live", "-n", running.Namespace, "-f", "-")).To(
			Mention("error: Binding "+running.Namespace+"/web: "+denial+"\n", "1 violation"))
		Eventually(bind).WithArguments(userWith(UniqueName("scheduler"), "", allOf("", "pods/binding"))).Should(Succeed())

		Expect(cluster.Edit(ctx, running, func() { running.Labels = map[string]string{"still": "editable"} })).To(Succeed())
		Expect(running.Spec.NodeName).To(Equal("a"))
		Expect(runHostfence("", "audit", "-n", running.Namespace)).To(And(Mention("0 violations"), Not(Mention("NodeNotAllowed"))))
		Expect(cluster.Edit(ctx, running, func() {
			running.Spec.Tolerations = append(running.Spec.Tolerations, corev1.Toleration{Operator: "Exists"})
		})).To(breakRule("NodeNotAllowed"))
		Expect(cluster.Delete(ctx, running, client.GracePeriodSeconds(0))).To(Succeed())
	})

	It("keep a level that somebody else labelled, and cannot loosen their own", func() {
		t, labelled := selfServiceTeam(1), named(UniqueName("ns"))
		labelled.Labels = map[string]string{enforceLabel: "restricted"}
		Expect(cluster.Create(ctx, labelled)).To(Succeed())
		t.Spec.Namespaces.WithoutTenantPrefix, t.Spec.Namespaces.SelfService.AllowedMetadata = []string{labelled.Name}, []string{"*"}
		owner, lax, ns := t.onboard().asOwner(), t.request("a"), t.request("a")
		Expect(cluster.DryRun(ctx, pod(labelled.Name, goodImage))).To(violate("restricted"))

		lax.Labels[enforceLabel] = "privileged"
		Eventually(dryRunAs).WithArguments(owner, lax).Should(beForbidden("MetadataNotAllowed", "spec.podSecurity"))
		t.obtain(owner, ns)
		Expect(dryRunAs(owner, withHostPID(ns.Name))).To(violate("baseline"))
		for _, change := range []string{`"` + enforceLabel + `":"privileged"`, `"` + enforceLabel + `":null`, `"` + enforceLabel + `-version":"v1.0"`} {
			Expect(patchMetadata(owner, ns.Name, `{"labels":{`+change+`}}`)).To(breakRule("RulesProtected", "spec.podSecurity"))
		}
	})

	It("are named by a dry run of a higher level", func() {
		t := newTeam("dev").onboard()
		running := pod(t.ns("dev"), goodImage)
		Expect(cluster.Create(ctx, running)).To(Succeed())
		Expect(Warnings(ctx, func(ctx context.Context) error {
			return t.write(ctx, func(s *v1beta3.TenantSpec) { s.PodSecurity.Level = v1beta3.PodSecurityRestricted }, client.DryRunAll)
		})).To(ContainElement(Mention("Impact: namespace "+running.Namespace+": "+running.Name, "runAsNonRoot")))
		Expect(namespace(running.Namespace).Labels).To(HaveKeyWithValue(enforceLabel, "baseline"))
	})

	It("include an ordinary Helm chart", func() {
		t := newTeam("dev").onboard()
		owner, err := cluster.User(t.owner())
		Expect(err).NotTo(HaveOccurred())
		helm, err := controlplane.FindHelm(ctx)
		Expect(err).NotTo(HaveOccurred())
		chart := filepath.Join(GinkgoT().TempDir(), "web")
		Expect(cluster.Run(ctx, "", helm, "create", chart)).To(Mention("Creating"))
		Expect(cluster.Run(ctx, "", helm, "install", "web", chart, "-n", t.ns("dev"), "--kubeconfig", owner.Kubeconfig)).To(
			And(Mention("STATUS: deployed"), Not(Mention("PodSecurity"))))
		deployment := &appsv1.Deployment{}
		Expect(cluster.Get(ctx, client.ObjectKey{Namespace: t.ns("dev"), Name: "web"}, deployment)).To(Succeed())
		Expect(dryRunAs(owner.Client, &corev1.Pod{ObjectMeta: in(t.ns("dev")), Spec: deployment.Spec.Template.Spec})).To(Succeed())
	})

	It("are listed by audit beforehand, and permitted by what suggest drafts", func() {
		ns := cluster.NewNamespace(ctx, "")
		var stored []client.Object
		for object := range dangerous(ns) {
			if p, isPod := object.(*corev1.Pod); isPod && p.Spec.Containers[0].SecurityContext != nil {
				object = workloads(p)[0] // No controller makes its Pods.
			}
			stored = append(stored, object.DeepCopyObject().(client.Object))
			Expect(cluster.Create(ctx, object)).To(Succeed())
		}
		file := filepath.Join(GinkgoT().TempDir(), "tenant.yaml")
		Expect(os.WriteFile(file, []byte("{apiVersion: tenantoperator.stakater.com/v1beta3, kind: Tenant, metadata: {name: "+ns+"}, "+
			"spec: {namespaces: {withoutTenantPrefix: ["+ns+"]}}}"), 0o600)).To(Succeed())
		Expect(runHostfence("", "audit", "-n", ns, "-f", file)).To(
			Mention("PodSecurityViolated", "PriorityClassNotAllowed", "spec.nodeName", "tolerations[0].key", "ExternalIPDenied", "Rules: 5 violations."))

		labelled := cluster.NewNamespace(ctx, "")
		kubectl("", "label", "namespace", labelled, enforceLabel+"=restricted")
		Expect(runHostfence("", "suggest", ns, labelled)).To(Mention("privileged replaces the stricter level of " + labelled + "."))

		kubectl(strings.ReplaceAll(runHostfence("", "suggest", ns), ": Warn", ": Enforce"), "create", "-f", "-")
		team{&v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: ns}}}.await(v1beta3.ConditionReady, metav1.ConditionTrue)
		Expect(runHostfence("", "audit", "-n", ns)).To(And(Mention("0 violations"), Not(Mention("Rules:"))))
		for _, object := range stored {
			object.SetName("again")
			Expect(cluster.DryRun(ctx, object)).To(Succeed())
		}
	})

	It("get no level on OpenShift, unless the Tenant asks", func() {
		const sccs = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: securitycontextconstraints.security.openshift.io},
  spec: {group: security.openshift.io, scope: Cluster, names: {kind: SecurityContextConstraints, plural: securitycontextconstraints},
    versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`
		kubectl("---\n"+sccs, "create", "-f", "-")
		defer kubectl("---\n"+sccs, "delete", "-f", "-")
		kubectl("---\n"+sccs, "wait", "--for=condition=Established", "-f", "-")
		t := newTeam("dev").onboard()
		defer t.remove() // Without the SCCs, its namespace would be written again in some later spec.
		Expect(namespace(t.ns("dev")).Labels).NotTo(HaveKey(HavePrefix("pod-security")))
		Expect(cluster.Create(ctx, workloads(withHostPID(t.ns("dev")))[0])).To(Succeed())
		Expect(runHostfence("", "audit", "-n", t.ns("dev"))).To(And(Mention("0 violations"), Not(Mention("PodSecurityViolated"))))
		t.change(func(s *v1beta3.TenantSpec) {
			s.PodSecurity = v1beta3.PodSecurity{Level: v1beta3.PodSecurityBaseline, Version: "v1.30"}
		})
		Eventually(cluster.DryRun).WithArguments(ctx, withHostPID(t.ns("dev"))).Should(MatchError(Mention(`"baseline:v1.30"`)))
	})

	clusterWith := func(podSecurity string) *Cluster {
		return StartCluster(ctx, controlplane.Options{PodSecurity: podSecurity, WithoutOptionalCRDs: true, ManagerArgs: []string{"--leader-elect=false"}})
	}

	It("keep a cluster's warnings about restricted in Warn mode", func() {
		wary, ns := clusterWith("defaults: {warn: restricted}"), named("shop")
		tenant := &v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: ns.Name}, Spec: v1beta3.TenantSpec{RulesMode: v1beta3.ModeWarn}}
		tenant.Spec.Namespaces.WithoutTenantPrefix = []string{ns.Name}
		Expect(wary.Create(ctx, tenant)).To(Succeed())
		Expect(wary.Kubectl(ctx, "", "wait", "--for=condition=Ready", "tenant/shop")).To(Mention("condition met"))
		Expect(wary.Get(ctx, client.ObjectKeyFromObject(ns), ns)).To(Succeed())
		Expect(ns.Labels).NotTo(HaveKey(HavePrefix("pod-security")))
		Expect(Warnings(ctx, func(ctx context.Context) error { return wary.DryRun(ctx, pod(ns.Name, goodImage)) })).To(
			ContainElement(Mention(`would violate PodSecurity "restricted:`)))
	})

	It("keep a cluster's default of restricted", func() {
		strict := clusterWith("defaults: {enforce: restricted}, exemptions: {namespaces: [default, kube-node-lease, kube-public, kube-system]}")
		t := strict.NewTenant(ctx)
		t.AwaitReady(ctx, metav1.ConditionTrue)
		Eventually(func(g Gomega) {
			ns := named(t.Namespace)
			g.Expect(strict.Get(ctx, client.ObjectKeyFromObject(ns), ns)).To(Succeed())
			g.Expect(ns.Labels).To(HaveKeyWithValue(enforceLabel, "restricted"))
		}).Should(Succeed())
		Expect(strict.DryRun(ctx, pod(t.Namespace, goodImage))).To(violate("restricted"))

		By("with a right that can run no Pod")
		manager, err := strict.ServiceAccount(ctx, controlplane.Namespace, "hostfence-manager")
		Expect(err).NotTo(HaveOccurred())
		apply := func(name string) error {
			return manager.Client.Apply(ctx, corev1ac.Pod(name, "default").WithSpec(corev1ac.PodSpec().WithContainers(
				corev1ac.Container().WithName("web").WithImage(goodImage))), client.FieldOwner("test"))
		}
		Expect(apply("hostfence-pod-security-probe")).To(breakRule("hostfence-pod-probe"))
		Expect(apply("web")).To(MatchError(Mention(`cannot patch resource "pods"`)))
	})
})
