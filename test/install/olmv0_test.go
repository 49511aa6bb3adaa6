package install

import (
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	olmv1alpha1 "github.com/operator-framework/api/pkg/operators/v1alpha1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/enforcement"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

const webhookLabel = "olm.webhook-description-generate-name"

// olmV0 is operator-lifecycle-manager, which installs a ClusterServiceVersion.
type olmV0 struct {
	olm
	// own is what the current CSV made for itself, and adopted is what each CSV takes over from the one before. Both go with it.
	own, adopted []client.Object
	delegator    *rbacv1.ClusterRoleBinding
}

func (o *olmV0) install() {
	GinkgoHelper()
	for _, object := range o.create(o.unpack()...) {
		// The API server has cleared the namespace of those that are cluster-scoped, which OLM leaves behind, as it does Roles and their bindings.
		if object.GetNamespace() != "" && object.GetObjectKind().GroupVersionKind().Group != rbacv1.GroupName {
			o.adopted = append(o.adopted, object)
		}
	}
	o.delegator = &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: o.service + "-system:auth-delegator", Labels: o.ownerLabels()},
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: "system:auth-delegator"}, Subjects: o.account(),
	}
	o.create(&rbacv1.RoleBinding{
		ObjectMeta: metav1.ObjectMeta{Namespace: "kube-system", Name: o.service + "-auth-reader"},
		RoleRef:    rbacv1.RoleRef{Kind: "Role", Name: "extension-apiserver-authentication-reader"}, Subjects: o.account(),
	})
	o.adopted = append(o.adopted, o.create(slices.Concat(o.csvWorkload(), o.crdRoles(), []client.Object{o.issue(), o.delegator})...)...)
	o.own = slices.Concat(o.create(o.permissions()...), o.registerWebhooks())
}

func (o *olmV0) csvWorkload() []client.Object {
	return o.workload(
		map[string]string{"webhook-cert": "/tmp/k8s-webhook-server/serving-certs", "apiservice-cert": "/apiserver.local.config/certificates"},
		corev1.EnvVar{Name: "OPERATOR_CONDITION_NAME", Value: o.csv.Name})
}

func (o *olmV0) ownerLabels() map[string]string {
	return map[string]string{"olm.owner": o.csv.Name, "olm.owner.kind": olmv1alpha1.ClusterServiceVersionKind, "olm.owner.namespace": o.namespace}
}

func (o *olmV0) registerWebhooks() []client.Object {
	return o.register(o.bundle(), func(webhook string) metav1.ObjectMeta {
		return metav1.ObjectMeta{GenerateName: webhook + "-", Labels: labels.Merge(o.ownerLabels(), labels.Set{webhookLabel: webhook})}
	})
}

// crdRoles are the four roles for each CRD, which Kubernetes adds to admin, edit and view.
func (o *olmV0) crdRoles() (roles []client.Object) {
	for _, owned := range o.csv.Spec.CustomResourceDefinitions.Owned {
		role := func(suffix, into string, resource schema.GroupResource, names []string, verbs ...string) client.Object {
			return &rbacv1.ClusterRole{
				ObjectMeta: metav1.ObjectMeta{
					Name: owned.Name + "-" + owned.Version + "-" + suffix, Labels: map[string]string{"rbac.authorization.k8s.io/aggregate-to-" + into: "true"},
				},
				Rules: []rbacv1.PolicyRule{{APIGroups: []string{resource.Group}, Resources: []string{resource.Resource}, ResourceNames: names, Verbs: verbs}},
			}
		}
		resource := schema.ParseGroupResource(owned.Name)
		roles = append(roles,
			role("admin", "admin", resource, nil, "*"),
			role("edit", "edit", resource, nil, "create", "update", "patch", "delete"),
			role("view", "view", resource, nil, "get", "list", "watch"),
			role("crdview", "view", schema.ParseGroupResource("customresourcedefinitions.apiextensions.k8s.io"), []string{owned.Name}, "get"))
	}
	return roles
}

// beginUpgrade installs the next CSV beside the current one, and returns what goes when the replaced one is deleted.
func (o *olmV0) beginUpgrade() (replaced []client.Object) {
	GinkgoHelper()
	o.csv.Name += "-next"
	return o.installBeside()
}

// installBeside is beginUpgrade for a CSV that has been read already.
func (o *olmV0) installBeside() (replaced []client.Object) {
	GinkgoHelper()
	Expect(o.Edit(ctx, o.delegator, func() { o.delegator.Labels = o.ownerLabels() })).To(Succeed())
	replaced, o.own = o.own, slices.Concat(o.create(o.permissions()...), o.registerWebhooks())
	return replaced
}

// loseLeader kills the managers, and leaves their Lease held for longer than the suite runs.
func (o *olmV0) loseLeader() {
	GinkgoHelper()
	o.kill()
	lease := &coordinationv1.Lease{}
	Expect(o.Get(ctx, client.ObjectKey{Namespace: o.namespace, Name: "hostfence-manager"}, lease)).To(Succeed())
	Expect(o.Edit(ctx, lease, func() { lease.Spec.HolderIdentity, lease.Spec.LeaseDurationSeconds = new("killed"), new(int32(3600)) })).To(Succeed())
}

var _ = Describe("The bundle under OLM v0", Ordered, func() {
	o := &olmV0{olm: olm{site: &site{namespace: "operators"}}}
	ownedBy := func(kinds ...string) OmegaMatcher {
		var owners []OmegaMatcher
		for _, kind := range kinds {
			owners = append(owners, HaveField("Kind", kind))
		}
		return HaveField("OwnerReferences", ConsistOf(owners))
	}

	BeforeAll(func() {
		o.start()
		o.install()
		o.run()
	})

	o.endToEndSpecs()
	o.runningSpecs()
	o.samplesSpec()
	o.selfManagedRotationSpec()
	o.deletedSecretSpec()

	Context("with no leader", func() {
		BeforeAll(o.loseLeader)

		It("keeps the webhooks through an upgrade that no manager sees", func() {
			before, err := o.registered()
			Expect(err).NotTo(HaveOccurred())
			o.delete(o.beginUpgrade()...)
			// The garbage collector has had its turn once it has dropped the owner that is gone.
			Eventually(o.registered).Should(And(HaveField("UID", before.UID), ownedBy("ClusterRoleBinding")))
			Expect(o.tryForbiddenHost()).To(failToCall("hosts"))
		})

		It("is not ready until it has registered the webhooks", func() {
			registered, err := o.registered()
			Expect(err).NotTo(HaveOccurred())
			o.delete(registered)
			// Without this label the manager does not know the CSV's webhook.
			relabel := func(name string) {
				Expect(o.Edit(ctx, o.configurations[0], func() { o.configurations[0].Labels[webhookLabel] = name })).To(Succeed())
			}
			relabel("")
			for _, m := range o.Managers {
				Expect(m.RestartWithoutWaiting()).To(Succeed())
			}
			first := o.Managers[0]
			Eventually(first.Probe).WithArguments(ctx, "/readyz?exclude=olm-webhooks").Should(Succeed())
			Consistently(first.Probe, 500*time.Millisecond).WithArguments(ctx, "/readyz").Should(MatchError(ContainSubstring("500")))

			relabel(enforcement.CSVWebhook)
			for _, m := range o.Managers {
				Expect(m.AwaitReady(ctx)).To(Succeed())
				Expect(o.registered()).To(And(ownedBy("ClusterRoleBinding", "ValidatingWebhookConfiguration"), HaveField("Webhooks", Equal(registered.Webhooks))))
			}
			Eventually(o.tryForbiddenHost).Should(BeDenied(v1beta3.HostNotAllowed))
		})

		It("denies a forbidden host at each step of an upgrade", func() {
			replaced := o.beginUpgrade()
			Eventually(func(g Gomega) {
				Expect(o.tryForbiddenHost()).To(BeDenied(v1beta3.HostNotAllowed))
				g.Expect(o.registered()).To(ownedBy("ClusterRoleBinding", "ValidatingWebhookConfiguration", "ValidatingWebhookConfiguration"))
			}).Should(Succeed())
			o.delete(replaced...)
			Eventually(func(g Gomega) {
				Expect(o.tryForbiddenHost()).To(BeDenied(v1beta3.HostNotAllowed))
				g.Expect(o.registered()).To(ownedBy("ClusterRoleBinding", "ValidatingWebhookConfiguration"))
			}).Should(Succeed())
		})

		// The Secret goes with the replaced CSV, and OLM issues another.
		o.newCASpec()

		It("restores an admission policy that is changed, and a binding that is deleted", func() {
			o.kubectl("patch", "validatingadmissionpolicy", "hostfence-rules", "--type=merge", `--patch={"spec":{"matchConditions":[{"name":"never","expression":"false"}]}}`)
			o.kubectl("delete", "validatingadmissionpolicybinding", "hostfence-rules", "--wait=false")
			Eventually(enforcement.Inspect).WithArguments(ctx, o.Cluster, v1alpha1.HostfenceConfigSpec{}).Should(HaveField("Reason", v1beta3.ReasonVerified))
		})

		DescribeTable("restores the webhooks", func(damage func(*admissionv1.ValidatingWebhookConfiguration) error) {
			intact, err := o.registered()
			Expect(err).NotTo(HaveOccurred())
			Expect(damage(intact.DeepCopy())).To(Succeed())
			Eventually(o.registered).Should(HaveField("Webhooks", And(
				HaveLen(len(intact.Webhooks)), HaveEach(HaveField("ObjectSelector.MatchLabels", BeEmpty())))))
			Eventually(o.tryForbiddenHost).Should(BeDenied(v1beta3.HostNotAllowed))
		},
			Entry("if they are narrowed", func(c *admissionv1.ValidatingWebhookConfiguration) error {
				return o.Edit(ctx, c, func() { c.Webhooks[1].ObjectSelector.MatchLabels = map[string]string{"judge": "me"} })
			}),
			Entry("if they are emptied", func(c *admissionv1.ValidatingWebhookConfiguration) error {
				return o.Edit(ctx, c, func() { c.Webhooks = nil })
			}),
			Entry("if they are deleted", func(c *admissionv1.ValidatingWebhookConfiguration) error { return o.Delete(ctx, c) }),
		)
	})

	o.outageSpec()

	It("stays closed after an abandoned upgrade, and goes once both CSVs are deleted", func() {
		o.applyPriority()
		o.uninstall("OLM v0", map[string]func(){"clusterserviceversions": func() {
			replaced := o.beginUpgrade()
			o.delete(slices.Concat(o.own, o.adopted)...)
			Eventually(o.registered).Should(ownedBy("ValidatingWebhookConfiguration"))
			Expect(o.tryForbiddenHost()).To(failToCall("hosts"))

			o.delete(replaced...)
			o.expectUnfenced()
		}})
	})
})
