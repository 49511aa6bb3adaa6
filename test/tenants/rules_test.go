package tenants

import (
	"context"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

const goodImage, badImage = "ghcr.io/red/web:1", "quay.io/web"

func everyRule(s *v1beta3.TenantSpec) {
	s.ImageRegistries, s.StorageClasses = allow("ghcr.io/red", "registry.example.com:5000", "docker.io/library/nginx"), allow("standard")
	s.IngressClasses, s.GatewayClasses, s.PodPriorityClasses = allow("public"), allow("hostfence"), allow("", "normal")
	s.ServiceAccounts = &v1beta3.DenyList{Denied: []string{"default"}}
	// Pod Security would refuse a host port first.
	s.PodSecurity.Level = v1beta3.PodSecurityPrivileged
	s.Network = v1beta3.Network{DenyNodePorts: new(true), DenyHostPorts: new(true), DenyExternalIPs: new(true)}
}

// restrict gives a team every rule, and waits until the API server enforces them in its namespace dev.
func (t team) restrict() {
	GinkgoHelper()
	t.change(everyRule)
	Eventually(cluster.DryRun).WithArguments(ctx, pod(t.ns("dev"), badImage)).Should(breakRule("RegistryNotAllowed"))
}

// breakRule matches a denial by one of hostfence's admission policies.
func breakRule(words ...string) OmegaMatcher {
	return And(MatchError(apierrors.IsForbidden, "IsForbidden"), MatchError(Mention(append(words, "ValidatingAdmissionPolicy 'hostfence-")...)))
}

var _ = Describe("A Tenant's rules", func() {
	var (
		t  team
		ns string
	)
	BeforeEach(func() {
		t = newTeam("dev").onboard()
		ns = t.ns("dev")
	})

	It("admit and deny with no manager running", func() {
		t.restrict()
		Expect(cluster.Managers[0].Stop()).To(Succeed())
		defer restart()

		Expect(cluster.DryRun(ctx, pod(ns, goodImage))).To(Succeed())
		for _, workload := range workloads(pod(ns, goodImage)) {
			Expect(cluster.DryRun(ctx, workload)).To(Succeed())
		}

		bad := pod(ns, badImage)
		bad.Spec.ServiceAccountName, bad.Spec.PriorityClassName, bad.Spec.HostNetwork = "", "system-node-critical", true
		Expect(cluster.DryRun(ctx, bad)).To(MatchError(HaveSuffix("denied request: " + strings.ReplaceAll(
			`spec.containers[0].image: RegistryNotAllowed: tenant "T" may not use "quay.io/web". Allowed: "ghcr.io/red", "registry.example.com:5000", "docker.io/library/nginx". The rule is imageRegistries in the Tenant. `+
				`spec.priorityClassName: PriorityClassNotAllowed: tenant "T" may not use "system-node-critical". Allowed: "", "normal". The rule is podPriorityClasses in the Tenant. `+
				`spec.serviceAccountName: ServiceAccountDenied: tenant "T" may not use "default". Allowed: any but "default". The rule is serviceAccounts in the Tenant. `+
				`spec.hostNetwork: HostPortDenied: tenant "T" may not use "true". Allowed: a containerPort behind a Service. The rule is network.denyHostPorts in the Tenant.`, `"T"`, `"`+t.Name+`"`))))
		bad.Namespace = "kube-system"
		Expect(cluster.DryRun(ctx, bad)).To(Succeed())

		By("a debugging container")
		running := pod(ns, goodImage)
		Expect(cluster.Create(ctx, running)).To(Succeed())
		running.Spec.EphemeralContainers = []corev1.EphemeralContainer{{EphemeralContainerCommon: corev1.EphemeralContainerCommon{Name: "debug", Image: badImage}}}
		Expect(cluster.SubResource("ephemeralcontainers").Update(ctx, running)).To(breakRule("spec.ephemeralContainers[0].image: RegistryNotAllowed"))

		By("Services, claims and classes")
		balancer := service(ns, corev1.ServiceTypeLoadBalancer)
		Expect(cluster.DryRun(ctx, balancer)).To(breakRule("NodePortDenied"))
		balancer.Spec.AllocateLoadBalancerNodePorts = new(false)
		Expect(cluster.DryRun(ctx, balancer)).To(Succeed())
		Expect(cluster.DryRun(ctx, claim(ns, new("standard")))).To(Succeed())
		Expect(cluster.DryRun(ctx, claim(ns, new("fast")))).To(breakRule("StorageClassNotAllowed"))
		Expect(cluster.DryRun(ctx, Ingress(ns, t.host("shop")))).To(breakRule("IngressClassNotAllowed", "may not leave it unset"))
		Expect(cluster.DryRun(ctx, Gateway(ns, t.host("shop")))).To(breakRule("GatewayClassNotAllowed"))

		By("an edit of what the policy reads")
		editor := namespaceEditor()
		for field, change := range map[string]func(*corev1.Namespace){
			"labels[rules.hostfence.dev/mode]":                 func(n *corev1.Namespace) { n.Labels["rules.hostfence.dev/mode"] = "Warn" },
			"labels[rules.hostfence.dev/anyClass]":             func(n *corev1.Namespace) { n.Labels["rules.hostfence.dev/anyClass"] = "true" },
			"annotations[rules.hostfence.dev/imageRegistries]": func(n *corev1.Namespace) { delete(n.Annotations, "rules.hostfence.dev/imageRegistries") },
		} {
			changed := namespace(ns)
			change(changed)
			protected := breakRule("metadata." + field + ": RulesProtected")
			Expect(editor.Update(ctx, changed)).To(protected)
			Expect(editor.Status().Update(ctx, changed)).To(protected)
			Expect(editor.SubResource("finalize").Update(ctx, changed)).To(protected)
		}
		free := namespace(ns)
		free.Annotations["note"] = "free"
		Expect(editor.Update(ctx, free)).To(Succeed())
	})

	It("are not run on claims, Ingresses and Gateways in a namespace whose label says that no class is limited", func() {
		const anyClass = "rules.hostfence.dev/anyClass"
		Expect(namespace(ns).Labels).To(HaveKey(anyClass))
		Expect(cluster.Managers[0].Stop()).To(Succeed())
		defer restart()
		// Only an administrator can put a rule beside the label. Here it shows whether the policy runs.
		stored := namespace(ns)
		Expect(cluster.Edit(ctx, stored, func() {
			for _, rule := range []string{"storageClasses", "ingressClasses", "gatewayClasses", "imageRegistries"} {
				stored.Annotations["rules.hostfence.dev/"+rule] = `"other"`
			}
		})).To(Succeed())
		Eventually(cluster.DryRun).WithArguments(ctx, pod(ns, badImage)).Should(breakRule("RegistryNotAllowed"))
		Expect(cluster.DryRun(ctx, claim(ns, new("fast")))).To(Succeed())
		routes := []client.Object{Ingress(ns, t.host("shop")), Gateway(ns, t.host("shop"))}
		for _, o := range routes {
			Expect(cluster.DryRun(ctx, o)).To(MatchError(Mention("failed calling webhook")), "policies come before webhooks")
		}

		By("judging a namespace as 0.2.0 left it")
		Expect(cluster.Edit(ctx, stored, func() { delete(stored.Labels, anyClass) })).To(Succeed())
		Eventually(cluster.DryRun).WithArguments(ctx, claim(ns, new("fast"))).Should(breakRule("StorageClassNotAllowed"))
		for _, o := range routes {
			Expect(cluster.DryRun(ctx, o)).To(breakRule("ClassNotAllowed"))
		}
	})

	It("judge an update on what it adds", func() {
		t.change(func(s *v1beta3.TenantSpec) { s.Network.DenyExternalIPs = new(false) })
		Eventually(cluster.DryRun).WithArguments(ctx, withExternalIP(ns)).Should(Succeed())
		old := pod(ns, badImage)
		old.Spec.ServiceAccountName, old.Spec.PriorityClassName = "", "high"
		old.Spec.Containers[0].Ports = []corev1.ContainerPort{{ContainerPort: 80, HostPort: 80}}
		deployment, pvc := workloads(old)[0].(*appsv1.Deployment), claim(ns, new("fast"))
		nodePort, ingress := service(ns, corev1.ServiceTypeNodePort), Ingress(ns, t.host("shop"))
		nodePort.Spec.ExternalIPs = []string{"192.0.2.1"}
		stored := []client.Object{deployment, pvc, nodePort, ingress}
		for _, o := range stored {
			Expect(cluster.Create(ctx, o)).To(Succeed())
		}
		t.restrict()
		for _, o := range stored {
			Expect(cluster.Edit(ctx, o, func() { o.SetLabels(map[string]string{"still": "editable"}) })).To(Succeed())
		}

		spec := &deployment.Spec.Template.Spec
		Expect(cluster.Edit(ctx, deployment, func() { spec.Containers[0].Image += ":2" })).To(breakRule("RegistryNotAllowed"))
		Expect(cluster.Edit(ctx, deployment, func() { spec.PriorityClassName = "higher" })).To(breakRule("PriorityClassNotAllowed"))
		Expect(cluster.Edit(ctx, deployment, func() {
			spec.Containers[0].Ports = append(spec.Containers[0].Ports, corev1.ContainerPort{ContainerPort: 81, HostPort: 81})
		})).To(breakRule("ports[1].hostPort: HostPortDenied"))
		Expect(cluster.Edit(ctx, nodePort, func() {
			nodePort.Spec.Ports = append(nodePort.Spec.Ports, corev1.ServicePort{Name: "more", Port: 81})
		})).To(breakRule("NodePortDenied"))
		Expect(cluster.Edit(ctx, nodePort, func() { nodePort.Spec.ExternalIPs = []string{"192.0.2.1", "192.0.2.2"} })).To(breakRule("externalIPs[1]: ExternalIPDenied"))

		Expect(cluster.Edit(ctx, ingress, func() { ingress.Spec.IngressClassName = new("public") })).To(Succeed())
		Expect(cluster.Edit(ctx, ingress, func() { ingress.Spec.IngressClassName = nil })).To(breakRule("IngressClassNotAllowed"))
		ingress.Annotations, pvc.Annotations = map[string]string{legacyIngressClass: "internal"}, map[string]string{legacyStorageClass: "faster"}
		Expect(cluster.Update(ctx, ingress)).To(breakRule(legacyIngressClass + "]: IngressClassNotAllowed"))
		Expect(cluster.Status().Update(ctx, ingress)).To(breakRule("IngressClassNotAllowed"))
		Expect(cluster.Status().Update(ctx, pvc)).To(breakRule("StorageClassNotAllowed"))
	})

	It("judge a default class once it is filled in, and no template before that", func() {
		t.restrict()
		t.change(func(s *v1beta3.TenantSpec) { s.PodPriorityClasses = allow("normal") })
		Eventually(cluster.DryRun).WithArguments(ctx, pod(ns, goodImage)).Should(breakRule("PriorityClassNotAllowed"))
		set := workloads(pod(ns, goodImage))[1].(*appsv1.StatefulSet)
		set.Spec.VolumeClaimTemplates = []corev1.PersistentVolumeClaim{*claim("", nil)}
		Expect(cluster.DryRun(ctx, set)).To(Succeed())

		for name, verdict := range map[string]OmegaMatcher{"standard": Succeed(), "fast": breakRule(`may not use "fast"`)} {
			class := &storagev1.StorageClass{Provisioner: "example.com/disks", ObjectMeta: metav1.ObjectMeta{
				Name: name, Annotations: map[string]string{"storageclass.kubernetes.io/is-default-class": "true"},
			}}
			Expect(cluster.Create(ctx, class)).To(Succeed())
			Eventually(cluster.DryRun).WithArguments(ctx, claim(ns, nil)).Should(verdict)
			Expect(cluster.Delete(ctx, class)).To(Succeed())
			Eventually(cluster.DryRun).WithArguments(ctx, claim(ns, nil)).Should(breakRule("may not leave it unset"))
		}
	})

	It("only warn in Warn mode, and leave the namespace when they leave the Tenant", func() {
		t.restrict()
		t.change(func(s *v1beta3.TenantSpec) { s.RulesMode = v1beta3.ModeWarn })
		try := func(ctx context.Context) error { return cluster.DryRun(ctx, pod(ns, badImage)) }
		Eventually(try).WithArguments(ctx).Should(Succeed())
		Expect(Warnings(ctx, try)).To(ConsistOf(Mention("RegistryNotAllowed", badImage)))
		Expect(Warnings(ctx, func(ctx context.Context) error { return cluster.DryRun(ctx, claim(ns, new("fast"))) })).To(ConsistOf(Mention("StorageClassNotAllowed")))

		t.change(func(s *v1beta3.TenantSpec) { *s = t.Spec })
		Eventually(Warnings).WithArguments(ctx, try).Should(BeEmpty())
		Expect(namespace(ns).Annotations).NotTo(HaveKey("rules.hostfence.dev/imageRegistries"))
	})

	It("refuse a new malformed entry, and let a stored one admit nothing", func() {
		Expect(t.write(ctx, func(s *v1beta3.TenantSpec) { s.ImageRegistries = allow("quay.io", "https://ghcr.io") })).To(BeRefused("spec.imageRegistries.allowed[1]", "write a registry"))
		var many []string
		for i := range 10000 {
			many = append(many, fmt.Sprint("account-", i))
		}
		Expect(cluster.WithoutWebhooks(ctx, func() error {
			return t.write(ctx, func(s *v1beta3.TenantSpec) {
				s.ImageRegistries, s.StorageClasses, s.ServiceAccounts = allow("https://ghcr.io"), allow("Fast Disks", "standard"), &v1beta3.DenyList{Denied: many}
			})
		})).To(Succeed())
		Expect(t.await(v1beta3.ConditionReady, metav1.ConditionFalse)).To(And(HaveField("Reason", "SpecInvalid"),
			HaveField("Message", Mention("spec.imageRegistries.allowed[0]", "spec.storageClasses.allowed[0]", "spec.serviceAccounts.denied", "16 KiB"))))
		Eventually(cluster.DryRun).WithArguments(ctx, pod(ns, "nginx")).Should(breakRule("RegistryNotAllowed", "Allowed: nothing.", "ServiceAccountDenied"))
		Expect(cluster.DryRun(ctx, claim(ns, new("standard")))).To(Succeed())

		By("leaving the rest of the Tenant editable")
		Expect(Warnings(ctx, func(ctx context.Context) error {
			return t.write(ctx, func(s *v1beta3.TenantSpec) { s.StorageClasses = allow("standard", "Fast Disks") })
		})).To(ContainElement(Mention("spec.storageClasses.allowed[1]")))
	})
})
