package tenants

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

// restart restarts the manager, and waits until the API server reaches it.
func restart(args ...string) {
	GinkgoHelper()
	Expect(cluster.Managers[0].Restart(ctx, args...)).To(Succeed())
	Eventually(cluster.DryRun).WithArguments(ctx, newTeam().Tenant).Should(Succeed())
}

// writes counts the manager's writes, since it started, that use one of the methods.
func writes(methods ...string) float64 { return cluster.Metrics(ctx).Writes(methods...) }

// obstruct makes the API server refuse one operation on or in one namespace, which stops the manager at a known point.
func obstruct(operation, resource, name string, probe func() error) (lift func()) {
	GinkgoHelper()
	return refuseUnless("false", operation, resource, name, probe)
}

// refuseUnless is obstruct for the requests that fail a CEL expression.
func refuseUnless(expression, operation, resource, name string, probe func() error) (lift func()) {
	GinkgoHelper()
	manifest := fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: %[2]s}
spec:
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[2]s}}
    resourceRules:
    - {apiGroups: ["*"], apiVersions: [v1], resources: [%[3]s], operations: [%[1]s]}
  validations: [{expression: %[4]q, message: obstructed}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: %[2]s}
spec: {policyName: %[2]s, validationActions: [Deny]}
`, operation, name, resource, expression)
	kubectl(manifest, "create", "-f", "-")
	Eventually(probe).Should(MatchError(Mention("obstructed")))
	return func() { kubectl(manifest, "delete", "--wait=false", "-f", "-") }
}

var _ = Describe("The manager", func() {
	It("writes nothing for a settled Tenant, across a restart and resyncs", func() {
		t := purgingTeam("dev", "prod")
		t.Spec.Quota = t.Name
		Expect(cluster.Create(ctx, &v1beta1.Quota{ObjectMeta: metav1.ObjectMeta{Name: t.Name}})).To(Succeed())
		t.Spec.HostValidationConfig.Mode = v1beta3.ModeWarn
		t.Spec.AccessControl.Viewers = v1beta3.Members{Users: []string{"zoe", "amy", "zoe"}, Groups: []string{"auditors"}}
		t.Spec.Namespaces.Metadata.Common = v1beta3.Metadata{Labels: map[string]string{"a": "b", "empty": ""}, Annotations: map[string]string{"c": "d"}}
		t.Spec.Namespaces.WithoutTenantPrefix = []string{cluster.NewNamespace(ctx, "")}
		source := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: controlplane.Namespace, Name: t.Name, Labels: map[string]string{"hostfence.dev/copyable": "true"}}}
		source.Type, source.StringData = corev1.SecretTypeDockercfg, map[string]string{corev1.DockerConfigKey: "{}"}
		Expect(cluster.Create(ctx, source)).To(Succeed())
		t.Spec.Copies = []v1beta3.Copy{{Kind: v1beta3.CopySecret, Name: source.Name, ImagePullSecret: true}}
		t.onboard()
		Expect(cluster.Create(ctx, Ingress(t.ns("dev"), t.host("app"), t.outside("app")))).To(Succeed())
		t.await(v1beta3.ConditionHostsCompliant, metav1.ConditionFalse)
		Eventually(events).WithArguments(t.ns("dev")).Should(HaveLen(1))
		Eventually(t.status).Should(HaveField("Hosts.EventsRaised", BeTrue()))
		t.await(v1beta3.ConditionEnforced, metav1.ConditionTrue)
		budget := &v1beta1.Quota{}
		Eventually(func() (*v1beta1.Quota, error) {
			return budget, cluster.Get(ctx, client.ObjectKey{Name: t.Name}, budget)
		}).
			Should(HaveField("Status.TenantCount", BeEquivalentTo(1)), "the Quota's status follows the Tenant's")
		version := t.stored().ResourceVersion

		restart("--resync-period=1s")
		defer restart()
		reconciles := func() float64 {
			return cluster.Metrics(ctx).Sum("controller_runtime_reconcile_total", controlplane.Labels{"controller": "tenant"})
		}
		Eventually(violationGauge).WithArguments(t).Should(BeEquivalentTo(1))
		Consistently(writes, "2500ms", "100ms").WithArguments("POST", "PUT", "PATCH", "DELETE").Should(BeZero())
		Eventually(reconciles).Should(BeNumerically(">", reconciles()), "resyncs are happening")
		Expect(writes("POST", "PUT", "PATCH", "DELETE")).To(BeZero())
		Expect(t.stored().ResourceVersion).To(Equal(version))
		Expect(events(t.ns("dev"))).To(ConsistOf(HaveField("Count", BeEquivalentTo(1))))

		By("showing that the counter sees a write")
		t.change(func(s *v1beta3.TenantSpec) { s.Desc = "edited" })
		Eventually(writes).WithArguments("PUT", "PATCH").ShouldNot(BeZero())
	})

	It("raises the Events that it had not got to when it was killed", func() {
		t := newTeam("a", "b")
		t.Spec.HostValidationConfig.Mode = v1beta3.ModeWarn
		t.onboard()
		probe := &corev1.Event{
			ObjectMeta: metav1.ObjectMeta{Namespace: t.ns("a"), Name: "probe"}, InvolvedObject: corev1.ObjectReference{Namespace: t.ns("a")},
		}
		lift := obstruct("CREATE", "events", t.ns("a"), func() error { return cluster.DryRun(ctx, probe) })
		hosts := make([]string, 120)
		for i := range hosts {
			hosts[i] = t.outside(fmt.Sprint("app", i))
		}
		Expect(cluster.Create(ctx, Ingress(t.ns("a"), hosts...))).To(Succeed())
		Expect(cluster.Create(ctx, Ingress(t.ns("b"), t.outside("other")))).To(Succeed())
		Eventually(t.status).Should(HaveField("Hosts.ViolationCount", BeEquivalentTo(len(hosts)+1)))
		Eventually(events).WithArguments(t.ns("b")).Should(HaveLen(1), "one namespace does not silence the next")
		message := func() string { return t.await(v1beta3.ConditionHostsCompliant, metav1.ConditionFalse).Message }
		const settled = "Hosts of stored objects that would be denied now: 121. See status.hosts.violations."
		Expect(message()).To(Equal(settled + " Some have no Event yet."))
		Expect(t.stored().Status.Hosts.EventsRaised).To(BeFalse())

		cluster.Managers[0].Kill()
		Expect(events(t.ns("a"))).To(BeEmpty())
		lift()
		restart()
		Eventually(events).WithArguments(t.ns("a")).Should(HaveLen(len(hosts)))
		Eventually(message).Should(Equal(settled))
		Expect(t.stored().Status.Hosts.EventsRaised).To(BeTrue())
		Expect(events(t.ns("b"))).To(HaveLen(1))
	})

	It("finishes an onboarding and a deletion that it was killed in", func() {
		t := purgingTeam("a", "b", "c")
		t.Spec.Namespaces.Metadata.Common.Labels = map[string]string{"cost": "a"}
		all, middle := []string{t.ns("a"), t.ns("b"), t.ns("c")}, named(t.ns("b"))

		By("onboarding")
		lift := obstruct("CREATE", "namespaces", middle.Name, func() error { return cluster.DryRun(ctx, middle) })
		Expect(cluster.Create(ctx, t.Tenant)).To(Succeed())
		Expect(t.await(v1beta3.ConditionReady, metav1.ConditionFalse)).To(And(
			HaveField("Reason", "ReconcileFailed"), HaveField("Message", Mention(middle.Name, "obstructed"))))
		cluster.Managers[0].Kill()
		Expect(lookUp(named(t.ns("a")))).To(Succeed())
		Expect(lookUp(middle)).To(beGone())
		lift()
		restart()
		t.await(v1beta3.ConditionReady, metav1.ConditionTrue)
		Expect(t.status().DeployedNamespaces).To(Equal(all))
		Expect(t.grants()).To(HaveLen(2*len(all) + 2))
		Expect(namespace(middle.Name).Labels).To(HaveKeyWithValue("cost", "a"))

		By("deleting")
		lift = obstruct("DELETE", "namespaces", middle.Name, func() error { return cluster.Delete(ctx, middle, client.DryRunAll) })
		Expect(cluster.Delete(ctx, t.Tenant)).To(Succeed())
		Eventually(purged).WithArguments(t.ns("a")).Should(BeTrue())
		cluster.Managers[0].Kill()
		Expect(purged(middle.Name)).To(BeFalse())
		Expect(t.stored().Finalizers).To(ConsistOf(purgeFinalizer))
		lift()
		restart()
		Eventually(lookUp).WithArguments(t.Tenant).Should(beGone())
		Expect(all).To(HaveEach(Satisfy(purged)))
		Eventually(t.grants).Should(BeEmpty())
	})
})
