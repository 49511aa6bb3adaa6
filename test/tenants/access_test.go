package tenants

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

// may asks the API server's authorizer. resource is "plural.group".
func may(name, verb, resource, namespace string) bool {
	GinkgoHelper()
	plural, group, _ := strings.Cut(resource, ".")
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User:               name,
		ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: verb, Group: group, Resource: plural, Namespace: namespace},
	}}
	Expect(cluster.Create(ctx, review)).To(Succeed())
	return review.Status.Allowed
}

var _ = Describe("Access", func() {
	forbidden := MatchError(apierrors.IsForbidden, "IsForbidden")

	It("lets an owner publish in the tenant's namespaces, and read that Tenant and no other", func() {
		t, other := newTeam("dev").onboard(), newTeam("dev").onboard()
		owner := user(t.owner())
		Eventually(owner.Create).WithArguments(ctx, Ingress(t.ns("dev"), t.host("app"))).Should(Succeed())
		Eventually(owner.Create).WithArguments(ctx, HTTPRoute(t.ns("dev"), t.host("app"))).Should(Succeed())
		Expect(owner.Create(ctx, Ingress(t.ns("dev"), t.outside("app")))).To(BeDenied(v1beta3.HostNotAllowed))
		Expect(owner.Create(ctx, Ingress(other.ns("dev"), other.host("app")))).To(And(forbidden, MatchError(Mention("cannot create"))))

		own := &v1beta3.Tenant{}
		Eventually(func() error { return owner.Get(ctx, client.ObjectKey{Name: t.Name}, own) }).Should(Succeed())
		Expect(owner.Update(ctx, own)).To(forbidden)
		Expect(owner.Get(ctx, client.ObjectKey{Name: other.Name}, &v1beta3.Tenant{})).To(forbidden)
		Expect(owner.List(ctx, &v1beta3.TenantList{})).To(forbidden)
	})

	It("gives each role its rights, in the tenant's namespaces only", func() {
		t, outside := newTeam("dev"), cluster.NewNamespace(ctx, "")
		owner, editor, viewer := t.owner(), t.Name+"-editor", t.Name+"-viewer"
		t.Spec.AccessControl.Editors.Users, t.Spec.AccessControl.Viewers.Users = []string{editor}, []string{viewer}
		t.onboard()
		const gateway = ".gateway.networking.k8s.io"
		for resource, writers := range map[string][]string{
			"rolebindings.rbac.authorization.k8s.io": {owner},
			"ingresses.networking.k8s.io":            {owner, editor},
			"httproutes" + gateway:                   {owner, editor},
			"grpcroutes" + gateway:                   {owner, editor},
			"tlsroutes" + gateway:                    {owner, editor},
			"gateways" + gateway:                     {owner},
			"listenersets" + gateway:                 {owner},
		} {
			Eventually(func() (allowed []string) {
				for _, name := range []string{owner, editor, viewer} {
					if may(name, "create", resource, t.ns("dev")) {
						allowed = append(allowed, name)
					}
				}
				return allowed
			}).Should(Equal(writers), resource)
			Expect(may(owner, "get", resource, outside)).To(BeFalse(), resource)
		}
		for _, resource := range []string{"ingresses.networking.k8s.io", "httproutes" + gateway, "gateways" + gateway} {
			Eventually(may).WithArguments(viewer, "list", resource, t.ns("dev")).Should(BeTrue(), resource)
		}
	})

	It("is given to groups, and ends when they leave the spec", func() {
		t := newTeam("dev")
		t.Spec.AccessControl = v1beta3.AccessControl{Editors: v1beta3.Members{Groups: []string{t.Name}}}
		t.onboard()
		member := user("member", t.Name)
		publish := func() error { return member.Create(ctx, Ingress(t.ns("dev"), t.host("app")), client.DryRunAll) }
		read := func() error { return member.Get(ctx, client.ObjectKey{Name: t.Name}, &v1beta3.Tenant{}) }
		Eventually(publish).Should(Succeed())
		Eventually(read).Should(Succeed())

		t.change(func(s *v1beta3.TenantSpec) { s.AccessControl = v1beta3.AccessControl{} })
		Eventually(publish).Should(forbidden)
		Eventually(read).Should(forbidden)
		Eventually(t.grants).Should(BeEmpty())
	})

	It("is repaired after drift", func() {
		t := newTeam("dev").onboard()
		stranger := rbacv1.Subject{APIGroup: rbacv1.GroupName, Kind: "User", Name: "stranger"}
		key, reader := client.ObjectKey{Namespace: t.ns("dev"), Name: "hostfence-owners"}, client.ObjectKey{Name: "hostfence:tenant:" + t.Name}
		var binding *rbacv1.RoleBinding
		repaired := func(g Gomega) {
			binding = &rbacv1.RoleBinding{}
			g.Expect(cluster.Get(ctx, key, binding)).To(Succeed())
			g.Expect(binding.RoleRef.Name).To(Equal("admin"))
			g.Expect(binding.Subjects).To(ConsistOf(HaveField("Name", t.owner())))
			g.Expect(binding.Labels).To(HaveKeyWithValue(ownerLabel, t.Name))
			g.Expect(binding.OwnerReferences).To(ConsistOf(HaveField("UID", t.UID)))
		}
		Eventually(repaired).Should(Succeed())

		By("adding a subject")
		Expect(cluster.Edit(ctx, binding, func() { binding.Subjects = append(binding.Subjects, stranger) })).To(Succeed())
		Eventually(repaired).Should(Succeed())
		By("removing the label and the owner reference")
		Expect(cluster.Edit(ctx, binding, func() { binding.Labels, binding.OwnerReferences = nil, nil })).To(Succeed())
		Eventually(repaired).Should(Succeed())
		By("deleting the binding")
		Expect(cluster.Delete(ctx, binding)).To(Succeed())
		Eventually(repaired).Should(Succeed())

		By("widening the right to read")
		role := &rbacv1.ClusterRole{}
		Expect(cluster.Get(ctx, reader, role)).To(Succeed())
		Expect(cluster.Edit(ctx, role, func() { role.Rules[0].ResourceNames = nil })).To(Succeed())
		Eventually(func(g Gomega) {
			g.Expect(cluster.Get(ctx, reader, role)).To(Succeed())
			g.Expect(role.Rules).To(ConsistOf(HaveField("ResourceNames", ConsistOf(t.Name)), HaveField("Resources", ConsistOf("gatewayclasses")), HaveField("Resources", ConsistOf("lastdefaults"))))
		}).Should(Succeed())
	})

	It("stays with the old members while a policy refuses a new one, and still ends for those who are removed", func() {
		t := newTeam("dev")
		t.Spec.AccessControl.Owners.Users = []string{"amy", "bob"}
		t.onboard()
		stored := func() *rbacv1.RoleBinding {
			binding := &rbacv1.RoleBinding{}
			Expect(cluster.Get(ctx, client.ObjectKey{Namespace: t.ns("dev"), Name: "hostfence-owners"}, binding)).To(Succeed())
			return binding
		}
		first := stored()
		lift := refuseUnless("object.subjects.all(s, s.name != 'eve')", "CREATE, UPDATE", "rolebindings", t.ns("dev"), func() error {
			probe := stored()
			probe.Subjects[0].Name = "eve"
			return cluster.Update(ctx, probe, client.DryRunAll)
		})
		setOwners := func(names ...string) {
			Expect(t.write(ctx, func(s *v1beta3.TenantSpec) { s.AccessControl.Owners.Users = names })).To(Succeed())
			Expect(t.await(v1beta3.ConditionReady, metav1.ConditionFalse)).To(And(
				HaveField("Reason", "ReconcileFailed"), HaveField("Message", Mention(t.ns("dev")+"/hostfence-owners", "obstructed"))))
		}

		setOwners("amy", "bob", "eve")
		Expect(stored()).To(Equal(first))
		Eventually(may).WithArguments("bob", "create", "ingresses.networking.k8s.io", t.ns("dev")).Should(BeTrue())

		setOwners("amy", "eve")
		Expect(stored().Subjects).To(ConsistOf(HaveField("Name", "amy")))

		lift()
		t.await(v1beta3.ConditionReady, metav1.ConditionTrue)
		Expect(stored()).To(And(HaveField("UID", first.UID), HaveField("Subjects", HaveLen(2))))
	})

	It("replaces a binding of its name to another role, and leaves other bindings alone", func() {
		t, name := newTeam(), cluster.NewNamespace(ctx, "")
		binding := func(called string) *rbacv1.RoleBinding {
			return &rbacv1.RoleBinding{
				ObjectMeta: metav1.ObjectMeta{Namespace: name, Name: called},
				RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: "view"},
			}
		}
		ours, theirs := binding("hostfence-owners"), binding("auditors")
		Expect(cluster.Create(ctx, ours)).To(Succeed())
		Expect(cluster.Create(ctx, theirs)).To(Succeed())
		t.Spec.Namespaces.WithoutTenantPrefix = []string{name}
		t.onboard()
		Expect(cluster.Get(ctx, client.ObjectKeyFromObject(ours), ours)).To(Succeed())
		Expect(ours.RoleRef.Name).To(Equal("admin"))

		t.remove()
		Eventually(t.grants).Should(BeEmpty())
		Expect(lookUp(theirs)).To(Succeed())
	})
})
