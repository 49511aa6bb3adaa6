package install

import (
	"os"
	"path/filepath"

	"github.com/blang/semver/v4"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/internal/testing/controlplane"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

var _ = Describe("docs/operate/install.md", Label("upgrade"), func() {
	Describe("with one YAML file", Ordered, func() {
		u := newUpgrade()
		BeforeAll(func() {
			u.prepare()
			Expect(u.InstallCRDs(ctx, controlplane.GatewayCRDs)).To(Succeed())
			for _, checkout := range []string{u.release, u.checkout} {
				u.kubectl("kustomize", checkout+"/config/default", "--output="+checkout+"/dist/install.yaml")
				u.kubectl("kustomize", checkout+"/config/gateway", "--output="+checkout+"/dist/gateway.yaml")
			}
			u.kubectl("apply", "--filename="+u.release+"/dist/install.yaml,"+u.release+"/dist/gateway.yaml")
			u.restore()
		})
		u.upgradeSpecs("With one YAML file or kustomize")
	})

	// The other installers are left to `make test-upgrade`, since each takes a cluster of its own.
	if *releasedBinary == "" {
		return
	}

	Describe("with Helm", Ordered, func() {
		u := newUpgrade()
		BeforeAll(func() {
			u.prepare()
			u.step("helm install hostfence ../hostfence-" + releasedVersion + "/config/helm --namespace hostfence-system --create-namespace")
			u.restore()
		})
		u.upgradeSpecs("With Helm")
	})

	Describe("under OLM v0", Ordered, func() {
		u := newUpgrade()
		o := &olmV0{olm: olm{site: u.site}}
		BeforeAll(func() {
			u.prepare()
			o.release = u.release
			o.install()
			u.restore()
			u.standIns = map[string]func(string){"operator-sdk": func(command string) {
				replaced := o.upgradeToThisCheckout()
				Expect(command).To(ContainSubstring("/hostfence-bundle:" + o.csv.Spec.Version.String() + " "))
				u.afterRoll = func() { o.retire(replaced) }
			}}
		})
		u.upgradeSpecs("Under OLM")
	})
})

// upgradeSpecs follows the page, with the installer's own steps under the heading.
func (u *upgrade) upgradeSpecs(heading string) {
	It("saves what is stored, and shows beforehand what will be refused", func() {
		u.kubectl("create", "rolebinding", "colleague", "--namespace=violet-dev", "--clusterrole=edit", "--user=amy")
		u.kubectl("create", "deployment", "agent", "--namespace=red-prod", "--image=registry.example.com/agent", "--replicas=0")
		u.kubectl("patch", "deployment", "agent", "--namespace=red-prod",
			`--patch={"spec":{"template":{"spec":{"hostPID":true,"priorityClassName":"system-node-critical","tolerations":[{"operator":"Exists"}]}}}}`)
		u.kubectl("expose", "deployment", "agent", "--namespace=red-prod", "--port=80", "--external-ip=192.0.2.1")
		Expect(u.follow("Before")).To(And(Not(Mention("BindingProtected")), Mention("HostClaimed", contested, "colleague", "BindingNotAllowed",
			"PodSecurityViolated", "PriorityClassNotAllowed", "NodeNotAllowed", "ExternalIPDenied")))
		u.kubectl("delete", "deployment,service", "agent", "--namespace=red-prod")
		u.kubectl("delete", "rolebinding", "colleague", "--namespace=violet-dev")
		Expect(os.ReadFile(filepath.Join(u.checkout, "hostfence-backup.yaml"))).To(Mention("kind: Tenant", "kind: Quota", "kind: HostfenceConfig", "host: "+contested))
	})

	It("keeps every holder and every budget and refuses a forbidden host at each step, and ends enforced", func() {
		finishRace := u.keepRacing()
		u.follow(heading)
		Expect(u.image).NotTo(Equal(releasedImage))
		// The API server takes a moment to learn of a changed webhook.
		Eventually(func(g Gomega) {
			output, err := u.shell("hostfence status")
			g.Expect(err).NotTo(HaveOccurred(), output)
		}).Should(Succeed())
		Eventually(u.caBundles).Should(And(HaveKey("changed-hosts.hostfence.dev"), HaveKey("quota-counts.hostfence.dev"), HaveEach(HavePrefix("-----BEGIN CERTIFICATE-----"))))
		Expect(u.follow("Verify")).To(Mention("True (Verified)", "hostfence-manager: 2"))
		u.kubectl("wait", "--for=condition=Enforced", "tenants", "--all")
		u.kubectl("wait", "--for=condition=Ready", "tenants", "--all")
		Eventually(u.tryOtherRegistry).Should(MatchError(ContainSubstring("RegistryNotAllowed")))
		finishRace()
	})

	It("lets any namespace use what is left of a stored budget", func() {
		u.expectBudgetWhole()
	})
}

func (u *upgrade) tryOtherRegistry() error {
	return u.DryRun(ctx, &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: "violet-prod", Name: "foreign"},
		Spec:       corev1.PodSpec{ServiceAccountName: "app", Containers: []corev1.Container{{Name: "app", Image: "elsewhere.example.org/app"}}},
	})
}

// upgradeToThisCheckout installs bundle/ beside the current CSV, and returns what goes with that one.
func (o *olmV0) upgradeToThisCheckout() (replaced []client.Object) {
	GinkgoHelper()
	old := o.csv
	for _, object := range o.readBundle(o.Root) {
		Expect(o.Apply(ctx, client.ApplyConfigurationFromUnstructured(object.(*unstructured.Unstructured)), client.FieldOwner("olm"), client.ForceOwnership)).To(Succeed())
	}
	Expect(o.csv.Spec.Replaces).To(Equal(old.Name))
	Expect(semver.MustParseRange(o.csv.Annotations["olm.skipRange"])(old.Spec.Version.Version)).To(BeTrue())
	o.kubectl("wait", "--for=condition=Established", "customresourcedefinitions", "--all")
	replaced = o.installBeside()
	for _, object := range o.csvWorkload() {
		if deployment, ok := object.(*appsv1.Deployment); ok {
			Expect(o.Update(ctx, deployment)).To(Succeed())
		}
	}
	return replaced
}

// retire deletes what the replaced CSV made. Until then the new managers answer on OLM's Service, and afterwards only on their own.
func (o *olmV0) retire(replaced []client.Object) {
	GinkgoHelper()
	leadTo := func(service string) OmegaMatcher {
		return HaveField("Webhooks", HaveEach(HaveField("ClientConfig.Service.Name", service)))
	}
	before, err := o.registered()
	Expect(before, err).To(leadTo(o.service))
	Expect(o.handshake(o.Managers[0].WebhookAddress, o.service)).NotTo(BeEmpty())
	Expect(o.policies()).NotTo(ContainElement("hostfence-bindings"), "the policies are left to the replaced managers")
	o.delete(replaced...)
	Eventually(o.registered).Should(And(HaveField("UID", before.UID), leadTo("hostfence-webhook"), HaveField("OwnerReferences", ConsistOf(
		HaveField("Kind", "ClusterRoleBinding"), HaveField("Kind", "ValidatingWebhookConfiguration")))))
	Eventually(o.kubectl).WithArguments("get", "validatingwebhookconfigurations").ShouldNot(ContainSubstring("hostfence-hosts"))
}
