// Package install runs each installer on a bare local control plane, which stands in for the kubelet and kube-proxy.
package install

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/internal/testing/controlplane"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
	"github.com/hostfence/hostfence/test/e2e"
)

var ctx = context.Background()

func TestInstall(t *testing.T) { RunSuite(t, "Install") }

// A site is a cluster with hostfence installed in one way.
type site struct {
	*Cluster
	namespace string
	// secret holds the webhooks' certificate.
	secret     string
	deployment *appsv1.Deployment
	// address is where the API server dials the webhooks.
	address string
	// team purges its namespace on deletion, and has an Ingress in it.
	team *Tenant
	// creates counts what the latest duringCreates has finished.
	creates atomic.Int64
}

// start gives the site a cluster without hostfence, for the calling container.
func (s *site) start() {
	GinkgoHelper()
	s.Cluster = StartCluster(ctx, controlplane.Options{Bare: true, ControllerManager: true, Controllers: []string{"resourcequota"}, WithoutOptionalCRDs: true})
}

// run starts the managers of the installed Deployment.
func (s *site) run() {
	GinkgoHelper()
	s.startManagers()
	s.serve()
}

func (s *site) startManagers() {
	GinkgoHelper()
	s.deployment = &appsv1.Deployment{}
	Expect(s.Get(ctx, client.ObjectKey{Namespace: s.namespace, Name: "hostfence-manager"}, s.deployment)).To(Succeed())
	s.kubectl("wait", "--for=condition=Established", "customresourcedefinitions", "--all")
	DeferCleanup(s.kill)
	Expect(s.RunDeployment(ctx, s.deployment)).To(Succeed())
	Expect(s.Managers).To(HaveLen(2))
}

// serve connects the registered webhooks to the managers, and onboards the team.
func (s *site) serve() {
	GinkgoHelper()
	var err error
	s.address, err = s.ServeWebhooks(ctx, s.deployment)
	Expect(err).NotTo(HaveOccurred())
	s.team = s.purgingTeam()
}

func (s *site) kill() {
	for _, m := range s.Managers {
		m.Kill()
	}
}

// endToEndSpecs try the rights and the webhooks that an installer has set up. The chart
// needs no run of its own, since test/chart compares its objects with those of config/default.
func (s *site) endToEndSpecs() { e2e.Specs(func() *rest.Config { return s.Config() }) }

// runningSpecs hold for every installer.
func (s *site) runningSpecs() {
	s.securitySpecs()
	s.enforcedSpec()
	It("asks AKS to leave the host webhooks' selectors alone", func() {
		Expect(s.kubectl("get", "validatingwebhookconfigurations", "--selector=admissions.enforcer/disabled=true", "--output=jsonpath={..webhooks[*].name}")).
			To(WithTransform(strings.Fields, ContainElements("host-annotations.hostfence.dev", "hosts.hostfence.dev", "unchanged-hosts.hostfence.dev")))
	})
	It("warns about an update that leaves the hosts alone", func() {
		team := s.NewTenant(ctx)
		ingress := Ingress(team.Namespace, team.Host("old"))
		Eventually(func() error { return s.Create(ctx, ingress) }).Should(Succeed())
		team.SetPolicy(ctx, &Policy{Allowed: []string{team.Host("new")}})
		Eventually(Warnings).WithArguments(ctx, func(ctx context.Context) error {
			return s.Edit(ctx, ingress, func() { ingress.Spec.Rules[0].HTTP.Paths[0].Backend.Service.Name = UniqueName("web") })
		}).Should(ConsistOf(Mention("HostNotAllowed", team.Host("old"))))
	})
}

func (s *site) enforcedSpec() {
	It("has each admission policy, and its binding", func() {
		names := []string{"hostfence-bindings", "hostfence-isolation", "hostfence-namespace-rules", "hostfence-own-bindings", "hostfence-projects", "hostfence-quota", "hostfence-quota-share", "hostfence-rules", "hostfence-self-service",
			"hostfence-suspended-members", "hostfence-suspended-pods", "hostfence-terminating"}
		Expect(s.policies()).To(ContainElements(slices.Concat(names, names, []string{"hostfence-bindings-warn", "hostfence-class-rules", "hostfence-class-rules-warn", "hostfence-own-bindings-outside", "hostfence-rules-warn"})))
	})
	It("proves that it enforces", func() {
		s.kubectl("wait", "--for=condition=Enforced", "tenant/"+s.team.Name)
		Expect(s.command(filepath.Join(s.Root, "bin", "hostfence"), "status")).To(Mention("True (Verified)", s.namespace+"/hostfence-manager: "))
	})
}

func (s *site) kubectl(args ...string) string {
	GinkgoHelper()
	return s.command(s.Binaries.Kubectl, args...)
}

func (s *site) make(target string) {
	GinkgoHelper()
	s.command("make", target, "KUBECTL="+s.Binaries.Kubectl)
}

func (s *site) command(program string, args ...string) string {
	GinkgoHelper()
	output, err := s.Run(ctx, "", program, args...)
	Expect(err).NotTo(HaveOccurred(), output)
	return output
}

// caBundles has every registered webhook, by name.
func (s *site) caBundles() map[string]string {
	GinkgoHelper()
	var list admissionv1.ValidatingWebhookConfigurationList
	Expect(s.List(ctx, &list)).To(Succeed())
	bundles := map[string]string{}
	for _, configuration := range list.Items {
		for _, webhook := range configuration.Webhooks {
			bundles[webhook.Name] = string(webhook.ClientConfig.CABundle)
		}
	}
	return bundles
}
