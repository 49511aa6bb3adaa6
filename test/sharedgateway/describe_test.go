package sharedgateway

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

var _ = It("`hostfence describe` shows a member the listeners that take the tenant's routes, and no others", func() {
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
	blue := newTeam()
	foreign := Gateway(blue.Namespace, blue.Host("own"))
	foreign.Spec.Listeners[0].AllowedRoutes = platform.Spec.Listeners[0].AllowedRoutes.DeepCopy()
	create(foreign)
	create(own)
	create(platform)
	describe := func() (string, error) {
		return cluster.Run(ctx, "", cluster.Managers[0].Binary(), "describe", red.Name, "--kubeconfig", member.Kubeconfig)
	}
	ownLine := fmt.Sprintf(" %s/%s, listener listener-0: HTTP on port 80 for %s, only from %[1]s\n", own.Namespace, own.Name, red.Host("own"))
	sharedLine := fmt.Sprintf(" %s/%s, listener listener-0: HTTP on port 80 for any name", platform.Namespace, platform.Name)
	Eventually(describe).Should(And(
		Mention(ownLine, sharedLine+"\n"),
		Not(Or(Mention("closed.test"), Mention("blue.test"), Mention(blue.Host("own"))))))

	By("following an edit of the selector")
	edit(platform, func() {
		platform.Spec.Listeners[0].AllowedRoutes.Namespaces.Selector.MatchLabels = map[string]string{"exposed": red.Name}
	})
	Eventually(describe).Should(And(Mention(ownLine), Not(Mention(sharedLine))))

	By("following a namespace's labels")
	ns := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: red.Namespace}}
	edit(ns, func() { metav1.SetMetaDataLabel(&ns.ObjectMeta, "exposed", red.Name) })
	Eventually(describe).Should(Mention(sharedLine + ", only from " + red.Namespace + "\n"))

	By("following a deletion")
	Expect(cluster.Delete(ctx, platform)).To(Succeed())
	Eventually(describe).Should(And(Mention(ownLine), Not(Mention(sharedLine))))
})
