//go:build e2e

package e2e

import (
	"context"
	"os"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta1"
	"github.com/hostfence/hostfence/api/v1beta3"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
	"github.com/hostfence/hostfence/internal/testing/traffic"
)

var undecided = regexp.MustCompile(`hostfence could not decide|failed calling webhook`)

// retryingUndecided retries once, as the manual says: a manager of 0.2.0 cancels its requests and cuts its connections when it stops.
func retryingUndecided(p probe) probe {
	return probe{p.name, p.pause, func(ctx context.Context) error {
		if err := p.try(ctx); err == nil || !undecided.MatchString(err.Error()) {
			return err
		}
		return p.try(ctx)
	}}
}

// It comes first, while the cluster has no hostfence. The later scenes thus also test an installation after an uninstall.
var _ = Describe("The last release", Label("upgrade", "gateway", disruptive), Ordered, SpecPriority(1), func() {
	var (
		s         *scene
		red, blue *team
		ca        *traffic.CA
		// contested is red's, although blue has an equal right to it.
		contested string
	)
	upgradeCommands := func(heading string) []string { return manual("docs/operate/install.md", "Upgrade", heading) }
	// The rules refuse this Pod in red's namespace for its registry. It is only ever a dry run.
	foreignPod := func(ctx context.Context) error {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: red.namespace, Name: "foreign"}, Spec: application("", "", 0).Spec.Template.Spec}
		pod.Spec.Containers[0].Image = "registry.forbidden.test/app"
		return try(ctx, s.platform, pod)
	}
	BeforeAll(func(ctx context.Context) {
		Expect(hostfence.installed).To(BeFalse(), "this scene must be the first")
		last := release{GinkgoT().TempDir(), image("LAST_IMG"), image("LAST_GATEWAY_IMG")}
		sh(ctx, `git archive "$1" | tar -x -C "$2"`, os.Getenv("LAST_RELEASE"), last.folder)
		hostfence.install(ctx, last)

		s = &scene{}
		s.connect(hostfence.config)
		pool, quota := UniqueName("pool")+".hostfence.test", s.newQuota(ctx, 4)
		contested = "shop." + pool
		change := func(t *team, spec *v1beta3.TenantSpec) {
			spec.HostValidationConfig.AllowedDomains = []string{t.domain, pool}
			spec.Quota, spec.Namespaces.WithTenantPrefix, spec.Namespaces.OnDeletePurgeNamespaces = quota, []string{"dev", "prod"}, new(true)
			registry, _, _ := strings.Cut(image("APP_IMG"), "/")
			spec.ImageRegistries = &v1beta3.AllowList{Allowed: []string{registry}}
			spec.Network.Isolate = new(true)
		}
		red, blue = s.onboard(ctx, "red", change), s.onboard(ctx, "blue", change)
		DeferCleanup(func(ctx context.Context) {
			if hostfence.installed {
				hostfence.uninstall(ctx)
			}
			kubectl(ctx, "delete", "namespaces", "--wait=false", "--selector="+TenantLabel+" in ("+red.name+","+blue.name+")")
		})
		ca = red.openGateway(ctx, contested)
		red.deploy(ctx, application(red.namespace, "shop", 1))
		red.route(ctx, contested, "shop")
		create(ctx, red.developer, claim(red.namespace))
		Eventually(s.visitor(ctx, ca).get).WithArguments(ctx, "https://"+contested).MustPassRepeatedly(15).Should(reach(red.namespace, "shop"))
	})

	It("is upgraded by the manual's commands, with no lost visit and no forbidden host", func(ctx context.Context) {
		follow(ctx, GinkgoT().TempDir(), upgradeCommands("Before")...)
		commands := append([]string{"make build-installer"}, upgradeCommands("With one YAML file or kustomize")...)
		if *installer == "helm" {
			// The manual says to set the new tags if the values have any.
			commands = upgradeCommands("With Helm")
			commands[0] += " " + strings.Join(thisRelease().helmImages(), " ")
		}
		held := probe{"another tenant's host", blue.verdicts()[0].pause, func(ctx context.Context) error {
			return mismatch(try(ctx, blue.developer, Ingress(blue.namespace, contested)), BeDenied(v1beta3.HostClaimed))
		}}
		probes := s.visits(ctx, ca, contested, red.namespace, "shop")
		for _, p := range append(blue.verdicts(), held) {
			probes = append(probes, retryingUndecided(p))
		}
		throughout(ctx, probes, func() {
			s.replacing(ctx, hostfence.namespace, client.MatchingLabels{"app.kubernetes.io/name": "hostfence"}, func() { follow(ctx, ".", commands...) })
		})
		Expect(strings.Fields(kubectl(ctx, "get", "pods", "--namespace="+hostfence.namespace, "--output=jsonpath={.items[*].spec.containers[*].image}"))).
			To(ConsistOf(image("IMG"), image("IMG"), image("GATEWAY_IMG"), image("GATEWAY_IMG")))
		Eventually(trySh).WithArguments(ctx, strings.Join(upgradeCommands("Verify"), "\n")).Should(Mention("True (Verified)", red.name, blue.name))
	})

	It("still has its rules and budgets afterwards", func(ctx context.Context) {
		Expect(foreignPod(ctx)).To(MatchError(Mention("RegistryNotAllowed")))
		Expect(red.developer.Create(ctx, claim(red.name+"-prod"))).To(BeRefused("requests.storage", v1beta1.ReasonQuotaExceeded))
	})

	It("is then uninstalled by the manual's commands, which leave the teams' work and nothing that acts", func(ctx context.Context) {
		leftovers := func() []string {
			all := kubectl(ctx, "get", "--all-namespaces", "--output=name", "namespaces,customresourcedefinitions,validatingwebhookconfigurations,"+
				"validatingadmissionpolicies,validatingadmissionpolicybindings,networkpolicies,resourcequotas,limitranges,clusterroles,clusterrolebindings,"+
				"roles,rolebindings,leases,pods,services,gatewayclasses,flowschemas,prioritylevelconfigurations,priorityclasses")
			return slices.DeleteFunc(strings.Fields(all), func(name string) bool {
				return !strings.Contains(name, "hostfence") && !strings.Contains(name, "stakater")
			})
		}
		pods := s.podNames(ctx, red.namespace, nil)
		Expect(leftovers()).To(ContainElements(HavePrefix("networkpolicy"), HavePrefix("resourcequota"), HavePrefix("rolebinding")))
		hostfence.uninstall(ctx)

		Eventually(leftovers).Should(BeEmpty())
		Expect(s.readyPods(ctx, red.namespace, nil)).To(ConsistOf(HaveField("Name", pods[0])))
		Expect(kubectl(ctx, "get", "namespace", red.namespace, "--output=jsonpath={.metadata}")).NotTo(Or(
			Mention("rules.hostfence.dev"), Mention("pod-security.kubernetes.io"), Mention("deletionTimestamp")))
		Eventually(foreignPod).WithArguments(ctx).Should(Succeed())
		Eventually(try).WithArguments(ctx, s.platform, Ingress(blue.namespace, contested)).Should(Succeed())
		Eventually(try).WithArguments(ctx, blue.developer, Ingress(blue.namespace, contested)).Should(MatchError(Mention(`cannot create resource "ingresses"`)))
	})
})
