package sharedgateway

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

var _ = It("`hostfence describe` names the listeners that take the tenant's routes, or says that it may not read them", func() {
	red := newTeam()
	cluster.NewNamespace(ctx, red.Name)
	stored := red.Stored(ctx)
	edit(stored, func() { stored.Spec.AccessControl.Viewers.Users = []string{red.Name} })
	member, err := cluster.User(red.Name)
	Expect(err).NotTo(HaveOccurred())
	own, platform := Gateway(red.Namespace, red.Host("own")), Gateway(cluster.NewNamespace(ctx, ""), "", "closed.test", "blue.test")
	for i, tenant := range map[int]string{0: red.Name, 2: "blue"} {
		platform.Spec.Listeners[i].AllowedRoutes = &v1.AllowedRoutes{Namespaces: &v1.RouteNamespaces{
			From: new(v1.NamespacesFromSelector), Selector: &metav1.LabelSelector{MatchLabels: map[string]string{TenantLabel: tenant}},
		}}
	}
	create(own)
	create(platform)
	describe := func() (string, error) {
		return cluster.Run(ctx, "", cluster.Managers[0].Binary(), "describe", red.Name, "--kubeconfig", member.Kubeconfig)
	}
	ownLine := fmt.Sprintf(" %s/%s, listener listener-0: HTTP on port 80 for %s, only from %[1]s\n", own.Namespace, own.Name, red.Host("own"))
	const hidden = "You may not list Gateways outside the tenant; ask your platform team which are shared."
	Eventually(describe).Should(And(Mention(ownLine, hidden), Not(Mention(platform.Name))))

	name := metav1.ObjectMeta{Name: red.Name + "-gateways"}
	create(&rbacv1.ClusterRole{ObjectMeta: name, Rules: []rbacv1.PolicyRule{{APIGroups: []string{v1.GroupName}, Resources: []string{"gateways"}, Verbs: []string{"list"}}}})
	create(&rbacv1.ClusterRoleBinding{ObjectMeta: name, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: name.Name}, Subjects: []rbacv1.Subject{{Kind: "User", Name: red.Name}}})
	Eventually(describe).Should(And(
		Mention(ownLine, fmt.Sprintf(" %s/%s, listener listener-0: HTTP on port 80 for any name\n", platform.Namespace, platform.Name)),
		Not(Or(Mention(hidden), Mention("closed.test"), Mention("blue.test")))))
})
