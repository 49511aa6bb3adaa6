package settings

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

var _ = It("OpenShift's domains are followed as they change", func() {
	team := cluster.NewTenant(ctx)
	team.SetPolicy(ctx, &Policy{Allowed: []string{"shop.apps.example.org"}, AllowGeneratedHosts: new(true)})
	subdomain := Route(team.Namespace, "")
	subdomain.Spec.Subdomain = "shop"
	generatedUnder := func(domain string) func() error {
		route := Route(team.Namespace, "")
		route.Spec.Host = route.Name + "-" + team.Namespace + "." + domain
		return verdictOn(route)
	}
	Expect(verdictOn(subdomain)()).To(BeDenied(v1beta3.HostRequired))
	output, err := check(manifestOf(subdomain), "--live")
	Expect(err).To(MatchError("exit status 1"))
	Expect(output).To(Mention("HostRequired"))

	Expect(cluster.InstallCRDs(ctx, controlplane.OpenShiftIngressCRD, controlplane.IngressControllerCRD)).To(Succeed())
	ingress := create(&configv1.Ingress{ObjectMeta: metav1.ObjectMeta{Name: "cluster"}, Spec: configv1.IngressSpec{Domain: "apps.example.org"}})
	Eventually(verdictOn(subdomain)).Should(Succeed())
	Expect(generatedUnder("apps.example.org")()).To(Succeed())

	By("checking as a member, who may not read the domain")
	stored := team.Stored(ctx)
	Expect(cluster.Edit(ctx, stored, func() { stored.Spec.AccessControl.Owners.Users = []string{team.Name} })).To(Succeed())
	team.AwaitReady(ctx, metav1.ConditionTrue)
	member, err := cluster.User(team.Name)
	Expect(err).NotTo(HaveOccurred())
	hostless := manifestOf(Route(team.Namespace, ""))
	Eventually(check).WithArguments(hostless, "--live", "--tenant", team.Name, "--kubeconfig", member.Kubeconfig).Should(
		Mention("RouteDomainUnknown: its host depends on the router's domain, which you may not read"))
	Expect(check(hostless, "--live", "--strict")).To(Mention("0 violations, 0 warnings."))

	By("setting appsDomain")
	Expect(cluster.Edit(ctx, ingress, func() { ingress.Spec.AppsDomain = "web.example.org" })).To(Succeed())
	Eventually(generatedUnder("web.example.org")).Should(Succeed())
	Expect(generatedUnder("apps.example.org")()).To(BeDenied(v1beta3.HostNotAllowed))

	By("adding a router shard")
	create(&operatorv1.IngressController{
		ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "shard"}, Spec: operatorv1.IngressControllerSpec{Domain: "shard.example.org"},
	})
	Eventually(verdictOn(subdomain)).Should(BeDenied(v1beta3.HostNotAllowed, "shop.shard.example.org"))
})
