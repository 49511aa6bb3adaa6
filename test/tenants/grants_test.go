package tenants

import (
	"context"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/hostfence/hostfence/api/v1beta3"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

var _ = Describe("accessControl.bindings", func() {
	const routes = "httproutes.gateway.networking.k8s.io"
	entries := func(text string) (all []v1beta3.Binding) {
		Expect(yaml.UnmarshalStrict([]byte("["+text+"]"), &all)).To(Succeed())
		return all
	}
	set := func(text string) func(*v1beta3.TenantSpec) {
		return func(s *v1beta3.TenantSpec) { s.AccessControl.Bindings = entries(text) }
	}
	// where returns those of the namespaces in which a member of the group may do that.
	where := func(group, verb, resource string, namespaces ...string) (allowed []string) {
		plural, apiGroup, _ := strings.Cut(resource, ".")
		for _, ns := range namespaces {
			review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
				Groups: []string{group}, ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: verb, Group: apiGroup, Resource: plural, Namespace: ns},
			}}
			Expect(cluster.Create(ctx, review)).To(Succeed())
			if review.Status.Allowed {
				allowed = append(allowed, ns)
			}
		}
		return allowed
	}
	// asked waits until Ready asks for bind, and returns the manifest, which is deleted when the spec ends.
	asked := func(t team) string {
		GinkgoHelper()
		ready := t.await(v1beta3.ConditionReady, metav1.ConditionFalse)
		Expect(ready.Reason).To(Equal("ClusterRoleNotAllowed"), ready.Message)
		DeferCleanup(func() { kubectl(ready.Message, "delete", "--ignore-not-found", "-f", "-") })
		return ready.Message
	}
	newRole := func(name, verb, resource string) {
		role := &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: name}, Rules: []rbacv1.PolicyRule{{APIGroups: []string{""}, Resources: []string{resource}, Verbs: []string{verb}}}}
		Expect(cluster.Create(ctx, role)).To(Succeed())
		DeferCleanup(func() error { return cluster.Delete(ctx, role) })
	}

	It("let developers edit dev and read prod, keep CI in previews, and give on-call its role once the platform allows it", func() {
		const deployer = "system:serviceaccount:ci:deployer"
		t, debugger := newTeam(), UniqueName("debugger")
		newRole(debugger, "delete", "pods")
		kubectl(strings.NewReplacer("shop", t.Name, "debugger", debugger).Replace(`
apiVersion: tenantoperator.stakater.com/v1beta3
kind: Tenant
metadata: {name: shop}
spec:
  namespaces: {withTenantPrefix: [dev, prod, pr-1]}
  accessControl:
    viewers: {groups: [shop-devs]}
    bindings:
      - {groups: [shop-devs], role: editor, namespaces: [shop-dev, "shop-pr-*"]}
      - {users: ["system:serviceaccount:ci:deployer"], role: owner, namespaces: ["shop-pr-*"]}
      - {groups: [on-call], clusterRole: debugger}
`), "apply", "-f", "-")
		manifest, developers := asked(t), t.Name+"-devs"
		everywhere := func(group, verb, resource string) func() []string {
			return func() []string {
				return where(group, verb, resource, t.ns("dev"), t.ns("pr-1"), t.ns("prod"), "default", "")
			}
		}
		all := []string{t.ns("dev"), t.ns("pr-1"), t.ns("prod")}

		By("giving the other entries meanwhile")
		for _, resource := range []string{"deployments.apps", routes} {
			Eventually(everywhere(developers, "create", resource)).Should(Equal(all[:2]), resource)
			Eventually(everywhere(developers, "list", resource)).Should(Equal(all), resource)
		}
		Eventually(may).WithArguments(deployer, "create", "gateways.gateway.networking.k8s.io", t.ns("pr-1")).Should(BeTrue())
		Expect(may(deployer, "list", "pods", t.ns("prod"))).To(BeFalse())
		Expect(everywhere("on-call", "delete", "pods")()).To(BeEmpty())
		for _, member := range []client.Client{user(deployer), user("ana", "on-call")} {
			Eventually(func() error { return member.Get(ctx, client.ObjectKey{Name: t.Name}, &v1beta3.Tenant{}) }).Should(Succeed())
		}

		By("applying what Ready says")
		kubectl(manifest, "apply", "-f", "-")
		Expect(t.await(v1beta3.ConditionReady, metav1.ConditionTrue).ObservedGeneration).To(BeEquivalentTo(1))
		Eventually(everywhere("on-call", "delete", "pods")).Should(Equal(all))

		By("keeping an owner from changing the bindings")
		for _, name := range []string{"hostfence-owners", "hostfence-clusterrole-" + debugger} {
			binding, owner := &rbacv1.RoleBinding{ObjectMeta: metav1.ObjectMeta{Namespace: t.ns("pr-1"), Name: name}}, user(deployer)
			Expect(owner.Patch(ctx, binding, mergePatch(`{"subjects":null}`))).To(breakRule("BindingProtected"))
			Expect(owner.Delete(ctx, binding)).To(breakRule("BindingProtected"))
		}

		By("taking entries out")
		t.change(func(s *v1beta3.TenantSpec) { s.AccessControl.Bindings = s.AccessControl.Bindings[2:] })
		Eventually(everywhere(developers, "create", routes)).Should(BeEmpty())
		Eventually(may).WithArguments(deployer, "list", "pods", t.ns("pr-1")).Should(BeFalse())
		Expect(everywhere(developers, "list", routes)()).To(Equal(all))

		By("withdrawing bind")
		kubectl(manifest, "delete", "-f", "-")
		Expect(asked(t)).To(Equal(manifest))
		Eventually(everywhere("on-call", "delete", "pods")).Should(BeEmpty())
	})

	It("give nothing outside the tenant or in a private sandbox, by name or by pattern", func() {
		t, other, outside := newTeam("dev"), newTeam("dev").onboard(), cluster.NewNamespace(ctx, "")
		lookalike, sandbox := t.ns("pr-1"), t.ns("amy-sandbox")
		Expect(cluster.Create(ctx, named(lookalike))).To(Succeed())
		t.Spec.AccessControl.Owners.Users, t.Spec.Namespaces.Sandboxes = []string{"amy"}, &v1beta3.Sandboxes{Enabled: new(true), Private: new(true)}
		t.onboard()
		tried := []string{t.ns("dev"), other.ns("dev"), outside, lookalike, sandbox, "kube-system"}
		change := set(`{groups: [by-name], role: owner, namespaces: [` + strings.Join(tried, ",") + `]},
			{groups: [by-pattern], role: owner, namespaces: ["*", "` + t.ns("*") + `", "kube-*"]},
			{groups: [by-role], clusterRole: view, namespaces: ["*", ` + other.ns("dev") + `]}`)
		Expect(Warnings(ctx, func(ctx context.Context) error { return t.write(ctx, change, client.DryRunAll) })).To(ContainElements(
			`spec.accessControl.bindings[0].namespaces[1]: "`+other.ns("dev")+`" is not in this tenant, so the entry gives nothing there.`,
			`spec.accessControl.bindings[0].namespaces[5]: "kube-system" is not in this tenant, so the entry gives nothing there.`))
		t.change(change)
		Expect(t.status().DeployedNamespaces).To(ConsistOf(t.ns("dev"), sandbox))
		for _, group := range []string{"by-name", "by-pattern", "by-role"} {
			Eventually(func() []string { return where(group, "list", "pods", append(tried, "")...) }).Should(Equal(tried[:1]), group)
		}

		By("following a namespace that joins and leaves")
		editNamespace(lookalike, func(m *metav1.ObjectMeta) { m.Labels[TenantLabel] = t.Name })
		Eventually(where).WithArguments("by-role", "list", "pods", lookalike).Should(HaveLen(1))
		editNamespace(lookalike, func(m *metav1.ObjectMeta) { m.Labels[TenantLabel] = other.Name })
		for _, group := range []string{"by-name", "by-pattern", "by-role"} {
			Eventually(where).WithArguments(group, "list", "pods", lookalike).Should(BeEmpty(), group)
		}
	})

	It("give no ClusterRole that the platform has not allowed, though Kubernetes would let the manager bind it", func() {
		t := newTeam("dev").onboard()
		held := t.Name + "-held"
		newRole(held, "delete", "namespaces")
		Eventually(user("system:serviceaccount:hostfence-system:hostfence-manager").Create).WithArguments(ctx, &rbacv1.RoleBinding{
			ObjectMeta: metav1.ObjectMeta{Namespace: t.ns("dev"), Name: "probe"}, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: held},
		}, client.DryRunAll).Should(Succeed(), "the manager holds the role's rights")

		Expect(t.write(ctx, set(`{groups: [eve], clusterRole: cluster-admin}, {groups: [eve], clusterRole: `+held+`}`))).To(Succeed())
		Expect(asked(t)).To(Mention(`resourceNames: ["cluster-admin", "` + held + `"]`))
		Expect(t.grants()).NotTo(ContainElement(Mention("clusterrole-")))
		Expect(where("eve", "delete", "namespaces", t.ns("dev"), "")).To(BeEmpty())

		for _, own := range []string{"hostfence-manager", "hostfence-namespace-owner", "hostfence-namespace-creator", "hostfence:tenant:" + t.Name} {
			Expect(t.write(ctx, set(`{groups: [eve], clusterRole: "`+own+`"}`))).To(BeRefused("spec.accessControl.bindings[0].clusterRole", "hostfence's own roles"))
		}
		Expect(cluster.Patch(ctx, t.stored(), mergePatch(`{"spec":{"accessControl":{"bindings":[{"groups":["eve"],"role":"owner","namespaces":[]}]}}}`))).
			To(MatchError(Mention("spec.accessControl.bindings[0].namespaces")))
	})
})
