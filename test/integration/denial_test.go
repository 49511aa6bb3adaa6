package integration

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

var _ = Describe("A denial", func() {
	It("lists every violation in field order, in the message and in status.details.causes", func() {
		t := cluster.NewTenant(ctx)
		t.SetPolicy(ctx, &Policy{AllowedDomains: []string{t.Domain}, DenyWildcards: new(true)})
		err := cluster.Create(ctx, Ingress(t.Namespace, t.Outside("z"), t.Host("fine"), t.Host("*"), t.Outside("a")))

		Expect(err).To(MatchError(apierrors.IsForbidden, "IsForbidden"))
		cause := func(field string, reason v1beta3.HostReason, host string) OmegaMatcher {
			return And(HaveField("Field", field), HaveField("Type", BeEquivalentTo(reason)), HaveField("Message", Mention(host, t.Name)))
		}
		Expect(Causes(err)).To(HaveExactElements(
			cause("spec.rules[0].host", v1beta3.HostNotAllowed, t.Outside("z")),
			cause("spec.rules[2].host", v1beta3.WildcardDenied, t.Host("*")),
			cause("spec.rules[3].host", v1beta3.HostNotAllowed, t.Outside("a")),
		))
		var lines []string
		for _, c := range Causes(err) {
			lines = append(lines, fmt.Sprintf("%s: %s: %s", c.Field, c.Type, c.Message))
		}
		Expect(err).To(BeRefused(strings.Join(lines, "\n")))
	})

	It("is the same for a namespace's editor as for the cluster's administrator", func() {
		t := cluster.NewTenant(ctx)
		meta := metav1.ObjectMeta{Namespace: t.Namespace, Name: "ingress-editor"}
		Expect(cluster.Create(ctx, &rbacv1.Role{ObjectMeta: meta, Rules: []rbacv1.PolicyRule{
			{APIGroups: []string{networkingv1.GroupName}, Resources: []string{"ingresses"}, Verbs: []string{"create"}},
		}})).To(Succeed())
		Expect(cluster.Create(ctx, &rbacv1.RoleBinding{
			ObjectMeta: meta,
			RoleRef:    rbacv1.RoleRef{Kind: "Role", Name: meta.Name},
			Subjects:   []rbacv1.Subject{{Kind: rbacv1.GroupKind, Name: t.Name}},
		})).To(Succeed())
		developer, err := cluster.User("developer", t.Name)
		Expect(err).NotTo(HaveOccurred())
		Eventually(func() error { return developer.Client.Create(ctx, Ingress(t.Namespace, t.Host("app"))) }).Should(Succeed())

		ingress := Ingress(t.Namespace, t.Outside("app"))
		denial := cluster.Create(ctx, ingress)
		Expect(denial).To(BeDenied(v1beta3.HostNotAllowed))
		Expect(developer.Client.Create(ctx, ingress)).To(MatchError(denial.Error()))
	})
})
