package settings

import (
	"path/filepath"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	networkingv1ac "k8s.io/client-go/applyconfigurations/networking/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/internal/enforcement"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

// status runs `hostfence status`, and puts a failure's exit code after its output.
func status(args ...string) string {
	output, err := cluster.Run(ctx, "", filepath.Join(cluster.Root, "bin", "hostfence"), append([]string{"status"}, args...)...)
	if err != nil {
		return output + "\n" + err.Error()
	}
	return output
}

func kubectl(args ...string) {
	GinkgoHelper()
	output, err := cluster.Kubectl(ctx, "", args...)
	Expect(err).NotTo(HaveOccurred(), output)
}

// editWebhook changes a webhook until the spec ends.
func editWebhook(name string, change func(*admissionv1.ValidatingWebhook)) {
	GinkgoHelper()
	configuration := &admissionv1.ValidatingWebhookConfiguration{}
	Expect(cluster.Get(ctx, client.ObjectKey{Name: "hostfence"}, configuration)).To(Succeed())
	sound := configuration.DeepCopy().Webhooks
	DeferCleanup(func() error { return cluster.Edit(ctx, configuration, func() { configuration.Webhooks = sound }) })
	Expect(cluster.Edit(ctx, configuration, func() {
		change(&configuration.Webhooks[slices.IndexFunc(sound, func(w admissionv1.ValidatingWebhook) bool { return w.Name == name })])
	})).To(Succeed())
}

var _ = Describe("The self-check", func() {
	var team *Tenant
	condition := func() *metav1.Condition {
		return meta.FindStatusCondition(team.Stored(ctx).Status.Conditions, "Enforced")
	}
	gauge := func() float64 { return cluster.Metrics(ctx).Sum("hostfence_enforced", nil) }
	is := func(status metav1.ConditionStatus, reason string, words ...string) OmegaMatcher {
		return And(Not(BeNil()), HaveField("Status", status), HaveField("Reason", reason), HaveField("Message", Mention(words...)))
	}
	verified := is(metav1.ConditionTrue, "Verified")
	check := func(namespace string) enforcement.Result {
		result, _ := enforcement.Check(ctx, cluster, namespace)
		return result
	}

	BeforeEach(func() {
		team = cluster.NewTenant(ctx)
		Eventually(condition).Should(verified)
		DeferCleanup(func() { Eventually(check).WithArguments(team.Namespace).Should(verified) })
	})

	It("shows deleted webhooks on every Tenant, in the gauge and in `hostfence status`, and then their return", func() {
		Expect(gauge()).To(BeEquivalentTo(1))
		Expect(cluster.WithoutWebhooks(ctx, func() error {
			Expect(status()).To(Mention("False (WebhookMissing)", "hosts.hostfence.dev", "exit status 1"))
			Eventually(condition).Should(is(metav1.ConditionFalse, "WebhookMissing", "hosts.hostfence.dev", "tenants.hostfence.dev"))
			Expect(gauge()).To(BeZero())
			team = cluster.NewTenant(ctx)
			Expect(condition()).To(is(metav1.ConditionFalse, "WebhookMissing"))
			return nil
		})).To(Succeed())
		Eventually(condition).Should(verified)
		Expect(gauge()).To(BeEquivalentTo(1))
	})

	It("notices narrowed rules although its dry run is still denied", func() {
		editWebhook("hosts.hostfence.dev", func(w *admissionv1.ValidatingWebhook) { w.Rules = slices.Delete(w.Rules, 1, 2) })
		const gap = "The webhook hosts.hostfence.dev in hostfence has rules that miss writes of routes.route.openshift.io."
		Expect(status()).To(Mention("False (WebhookChanged)", gap, "as far as the webhooks send them", "exit status 1"))
		Eventually(condition).Should(is(metav1.ConditionFalse, "WebhookChanged", gap))
	})

	It("notices an admission policy's binding that is weakened or gone", func() {
		binding := &admissionv1.ValidatingAdmissionPolicyBinding{}
		Expect(cluster.Get(ctx, client.ObjectKey{Name: "hostfence-rules"}, binding)).To(Succeed())
		DeferCleanup(func() { kubectl("apply", "--server-side", "--force-conflicts", "-k", "config/policy") })
		Expect(cluster.Edit(ctx, binding, func() { binding.Spec.ValidationActions = []admissionv1.ValidationAction{admissionv1.Audit} })).To(Succeed())
		Expect(check(team.Namespace)).To(is(metav1.ConditionFalse, "AdmissionPolicyChanged", "ValidatingAdmissionPolicyBinding hostfence-rules has been changed"))
		kubectl("delete", "validatingadmissionpolicy", "hostfence-isolation")
		Expect(check(team.Namespace)).To(is(metav1.ConditionFalse, "AdmissionPolicyMissing", "ValidatingAdmissionPolicy hostfence-isolation is missing"))
	})

	It("notices that a budget is no longer summed, or no longer guarded", func() {
		DeferCleanup(func() { kubectl("apply", "--server-side", "--force-conflicts", "-k", "config/policy") })
		kubectl("delete", "validatingadmissionpolicybinding", "hostfence-quota")
		Expect(check(team.Namespace)).To(is(metav1.ConditionFalse, "AdmissionPolicyMissing", "ValidatingAdmissionPolicyBinding hostfence-quota is missing"))
		kubectl("apply", "--server-side", "--force-conflicts", "-k", "config/policy")
		editWebhook("quota-bookings.hostfence.dev", func(w *admissionv1.ValidatingWebhook) { w.FailurePolicy = new(admissionv1.Ignore) })
		Expect(check(team.Namespace)).To(is(metav1.ConditionFalse, "WebhookChanged", "quota-bookings.hostfence.dev in hostfence has failurePolicy Ignore"))
	})

	It("notices that the host webhook alone cannot be called", func() {
		editWebhook("hosts.hostfence.dev", func(w *admissionv1.ValidatingWebhook) { w.ClientConfig.CABundle = nil })
		Eventually(check).WithArguments(team.Namespace).Should(And(
			is(metav1.ConditionFalse, "WebhookUnreachable", "hosts.hostfence.dev"), HaveField("Cause", Mention("x509"))))
	})

	It("does not take stored webhooks for proof", func() {
		// The API server calls no host webhook outside the tenants' namespaces.
		result, replica := enforcement.Check(ctx, cluster, "default")
		Expect(result).To(is(metav1.ConditionFalse, "ProbeAdmitted", "hosts.hostfence.dev"))
		Expect(replica).NotTo(BeNil(), "the namespace webhook still answers")
	})

	It("does not believe a Tenant's status while no manager runs", func() {
		Expect(cluster.Managers[0].Stop()).To(Succeed())
		DeferCleanup(func() error { return cluster.Managers[0].Restart(ctx) })
		Expect(condition()).To(verified)
		Expect(status()).To(Mention("False (WebhookUnreachable)", "no manager answered", "exit status 1"))
	})

	It("prints the replicas, the kinds and the manager's own settings, with no HostfenceConfig", func() {
		kubectl("create", "-f", "config/manager/deployment.yaml")
		DeferCleanup(func() { kubectl("delete", "-f", "config/manager/deployment.yaml") })
		Eventually(status).Should(And(Not(Mention("exit status")), Mention(
			"Enforced:      True (Verified)\n",
			"Replicas:      hostfence-system/hostfence-manager: 0 of 2 ready\n",
			"Kinds judged:  Ingress, Route, HTTPRoute, ",
			"className: hostfence\n")))
	})

	It("gives a tenant's member the verdict, and a stranger none", func() {
		kubectl("create", "role", "writer", "--verb=get,create,patch", "--resource=namespaces,ingresses.networking.k8s.io", "-n", team.Namespace)
		kubectl("create", "rolebinding", "writer", "--role=writer", "--user=amy", "-n", team.Namespace)
		Eventually(status).WithArguments("--as=amy", "-n", team.Namespace).Should(And(
			Mention("True (Verified)", "you may not list Deployments"), Not(Mention("exit status"))))
		Expect(status("--as=amy")).To(Mention("name a namespace with -n", "exit status 2"))
		Expect(status("-n", "default")).To(Mention("nothing in it is judged", "exit status 2"))

		stranger, err := cluster.User("stranger")
		Expect(err).NotTo(HaveOccurred())
		result, _ := enforcement.Check(ctx, stranger.Client, team.Namespace)
		Expect(result).To(is(metav1.ConditionUnknown, "CheckFailed"))
	})

	It("works with no tenant's namespace, and in one that refuses every Ingress first", func() {
		Expect(check("")).To(verified)
		Expect(cluster.Delete(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: team.Namespace}})).To(Succeed())
		Eventually(verdictOn(Ingress(team.Namespace, team.Host("shop")))).Should(MatchError(Mention("being terminated")))
		Expect(check(team.Namespace)).To(verified)
	})

	It("stores and counts nothing, and needs no right on another Ingress", func() {
		manager, err := cluster.ServiceAccount(ctx, controlplane.Namespace, "hostfence-manager")
		Expect(err).NotTo(HaveOccurred())
		counted := func() float64 {
			metrics := cluster.Metrics(ctx)
			return metrics.Sum("hostfence_admission_verdicts_total", nil) + metrics.Sum("hostfence_admission_duration_seconds", nil)
		}
		hostCalls := func() float64 {
			return cluster.Metrics(ctx).Sum("controller_runtime_webhook_requests_total", controlplane.Labels{"webhook": "/validate-hosts"})
		}
		countedBefore, callsBefore := counted(), hostCalls()
		for _, namespace := range []string{team.Namespace, ""} {
			result, replica := enforcement.Check(ctx, manager.Client, namespace)
			Expect(result).To(verified)
			Expect(replica).To(HaveField("Namespace", controlplane.Namespace))
		}
		Eventually(hostCalls).Should(BeNumerically(">", callsBefore))
		Expect(counted()).To(Equal(countedBefore))
		Expect(cluster.Get(ctx, client.ObjectKey{Namespace: team.Namespace, Name: "hostfence-probe"}, &networkingv1.Ingress{})).To(Satisfy(apierrors.IsNotFound))
		Expect(cluster.Get(ctx, client.ObjectKey{Name: "hostfence-probe"}, &corev1.Namespace{})).To(Satisfy(apierrors.IsNotFound))
		Expect(manager.Client.Apply(ctx, networkingv1ac.Ingress("web", team.Namespace), client.FieldOwner("test"))).To(MatchError(Mention(`cannot patch resource "ingresses"`)))
	})

	It("is not misled by a tenant's own Ingress of the probe's name, which is judged as any other", func() {
		namesake := Ingress(team.Namespace, team.Outside("shop"))
		namesake.Name = "hostfence-probe"
		Expect(cluster.Create(ctx, namesake)).To(BeDenied("HostNotAllowed"))
		namesake.Spec.Rules[0].Host = team.Host("shop")
		create(namesake)
		Expect(check(team.Namespace)).To(verified)

		By("trying the webhook for updates there, and not only that for namespaces")
		editWebhook("changed-hosts.hostfence.dev", func(w *admissionv1.ValidatingWebhook) { w.ClientConfig.CABundle = nil })
		Eventually(check).WithArguments(team.Namespace).Should(is(metav1.ConditionFalse, "WebhookUnreachable", "changed-hosts.hostfence.dev"))
	})
})
