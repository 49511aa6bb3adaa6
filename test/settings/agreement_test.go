package settings

import (
	"fmt"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
	"github.com/hostfence/hostfence/internal/testing/traffic"
)

const sharedDefaults = `{apiVersion: hostfence.dev/v1alpha1, kind: HostfenceConfig, metadata: {name: cluster}, spec: {tenants: {defaults: {
  hostValidationConfig: {allowedDomains: ["{{ TENANT.NAME }}.example.com"]},
  network: {denyNodePorts: true, denyHostPorts: true, isolate: true},
  namespaces: {selfService: {max: 1, maxTTL: 1h, allowedMetadata: [example.com/pr]}},
  accessControl: {owners: {groups: ["{{ TENANT.NAME }}-leads"]}, bindings: [{groups: [on-call], role: viewer}]}}}}}`

var _ = It("Webhooks, policies, gateway, controllers and commands agree on the spec in force", func() {
	// The preview looks at Tenants' Pods in name order and for a limited time, which those of earlier specs could use up.
	Expect(cluster.DeleteAllOf(ctx, &v1beta3.Tenant{})).To(Succeed())
	team := cluster.AbsentTenant(ctx)
	tenant := team.Object(nil)
	tenant.Spec.Network.DenyHostPorts = new(false)
	create(tenant)
	team.AwaitReady(ctx, metav1.ConditionTrue)
	inside, outside := team.Host("shop"), team.Outside("shop")
	ca, err := traffic.NewCA()
	Expect(err).NotTo(HaveOccurred())
	gateway, route := cluster.NewGateway(ctx, ca, team.Namespace, inside, outside), HTTPRoute(team.Namespace, inside, outside)
	DeferCleanup(cluster.Delete, ctx, gateway)
	route.Spec.Rules = []gatewayv1.HTTPRouteRule{Rule("/", cluster.NewBackend(ctx, team.Namespace, "web", nil).Ref())}
	create(route)
	get := func(host string) (traffic.Answer, error) {
		return traffic.NewClient(cluster.Gateways[0], ca).Send(ctx, http.MethodGet, "http://"+host, "")
	}
	Eventually(get).WithArguments(outside).Should(ComeFrom("web"))
	lead, err := cluster.User(team.Name, team.Name+"-leads")
	Expect(err).NotTo(HaveOccurred())
	asLead := func(stdin string, args ...string) string {
		output, _ := cluster.Run(ctx, stdin, cluster.Managers[0].Binary(), append(args, "--tenant", team.Name, "-n", team.Namespace, "--kubeconfig", lead.Kubeconfig)...)
		return output
	}

	By("previewing the defaults")
	Expect(cluster.Kubectl(ctx, sharedDefaults, "apply", "--dry-run=server", "-f", "-")).To(Mention("Impact: this changes the spec in force of ", "would be in violation"))
	pod := create(&corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: team.Namespace, Name: "as-root"},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "web", Image: "web"}}},
	})
	stricter := strings.Replace(sharedDefaults, "network:", "quota: absent, podSecurity: {level: restricted}, network:", 1)
	Expect(cluster.Kubectl(ctx, stricter, "apply", "--dry-run=server", "-f", "-")).To(Mention(
		"spec.tenants.defaults.quota: QuotaNotFound", fmt.Sprintf("Impact: namespace %s: %s:", team.Namespace, pod.Name)))
	preview, _ := cluster.Run(ctx, sharedDefaults, cluster.Managers[0].Binary(), "audit", "-f", "-", "-n", team.Namespace, "--violations")
	violation := MatchRegexp(`%s +HTTPRoute .* HostNotAllowed`, outside)
	Expect(preview).To(And(violation, Not(Mention(inside))))
	Expect(get(outside)).To(ComeFrom("web"))

	By("applying them")
	Expect(cluster.Kubectl(ctx, sharedDefaults, "apply", "-f", "-")).To(Mention("created"))
	DeferCleanup(func() {
		Expect(cluster.Kubectl(ctx, "", "patch", "hostfenceconfig", "cluster", "--type=merge", "-p", `{"spec": null}`)).To(Mention("patched"))
		Eventually(inForce).Should(Equal(defaults))
		Eventually(cluster.Kubectl).WithArguments(ctx, "", "get", "lastdefaults", "-o", "jsonpath={.items[*].spec.defaults}").Should(BeEmpty())
		Expect(cluster.Delete(ctx, configOf(spec{}))).To(Succeed())
	})
	const hostsSetIn = "This is set in the HostfenceConfig's tenants.defaults (allowedDomains)."
	const portsSetIn = "The rule is network.denyNodePorts in the HostfenceConfig's tenants.defaults."
	nodePort := &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: team.Namespace, Name: "open"},
		Spec:       corev1.ServiceSpec{Type: corev1.ServiceTypeNodePort, Ports: []corev1.ServicePort{{Port: 80}}},
	}
	Eventually(verdictOn(Ingress(team.Namespace, team.Outside("new")))).Should(BeDenied(v1beta3.HostNotAllowed, hostsSetIn))
	Expect(verdictOn(Ingress(team.Namespace, team.Host("new")))()).To(Succeed())
	Eventually(verdictOn(nodePort)).Should(MatchError(Mention("NodePortDenied", portsSetIn)))
	Eventually(get).WithArguments(outside).Should(HaveStatus(http.StatusNotFound))
	Expect(get(inside)).To(ComeFrom("web"))
	Eventually(team.Stored).WithArguments(ctx).Should(HaveField("Status.Hosts.Violations", And(Not(BeEmpty()), HaveEach(HaveField("Host", outside)))))
	Expect(team.Stored(ctx).Spec).To(Equal(tenant.Spec))
	Eventually(lead.Client.Get).WithArguments(ctx, client.ObjectKeyFromObject(tenant), &v1beta3.Tenant{}).Should(Succeed())
	Eventually(lead.Client.Get).WithArguments(ctx, client.ObjectKeyFromObject(route), &gatewayv1.HTTPRoute{}).Should(Succeed())

	By("meeting the defaults' limits, as an owner")
	inDefaults := func(field string) OmegaMatcher {
		return MatchError(Mention("The rule is namespaces.selfService." + field + " in the HostfenceConfig's tenants.defaults."))
	}
	Eventually(asLead).WithArguments("", "namespace", "create", "pr", "--ttl=2h").Should(Mention("MetadataNotAllowed", "maxTTL in the HostfenceConfig's"))
	own := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: team.Name + "-pr", Labels: map[string]string{TenantLabel: team.Name}}}
	second := own.DeepCopy()
	second.Name += "2"
	Expect(lead.Client.Create(ctx, own)).To(Succeed())
	Expect(lead.Client.Create(ctx, second)).To(inDefaults("max"))
	annotate := func(annotation string) error {
		return lead.Client.Patch(ctx, own, client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"annotations": {`+annotation+`}}}`)), client.DryRunAll)
	}
	Eventually(annotate).WithArguments(`"hostfence.dev/ttl": "2h"`).Should(inDefaults("maxTTL"))
	Expect(annotate(`"example.com/other": "1"`)).To(inDefaults("allowedMetadata"))
	Expect(cluster.Kubectl(ctx, "", "create", "role", "policies", "-n", team.Namespace, "--verb=delete", "--resource=networkpolicies")).To(Mention("created"))
	Expect(cluster.Kubectl(ctx, "", "create", "rolebinding", "policies", "-n", team.Namespace, "--role=policies", "--user", team.Name)).To(Mention("created"))
	isolation := &networkingv1.NetworkPolicy{ObjectMeta: metav1.ObjectMeta{Namespace: team.Namespace, Name: "hostfence-isolation"}}
	Eventually(lead.Client.Delete).WithArguments(ctx, isolation, client.DryRunAll).Should(MatchError(Mention("IsolationProtected", "which the HostfenceConfig's tenants.defaults sets")))

	manifests := fmt.Sprintf(`{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web}, spec: {rules: [{host: %s}, {host: %s}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: open}, spec: {type: NodePort, ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: web, image: web}]}}`, team.Host("new"), team.Outside("new"))
	findings := Mention(fmt.Sprintf("may not use %q", team.Outside("new")), hostsSetIn, portsSetIn, "2 violations")
	commandsAgree := func(g Gomega) {
		g.Expect(asLead(manifests, "check", "--live", "-f", "-")).To(findings)
		g.Expect(asLead("", "explain", inside)).To(Mention(fmt.Sprintf("yes, by %q in allowedDomains (from the defaults)", team.Domain)))
		g.Expect(asLead("", "explain", outside)).To(Mention("no, HostNotAllowed", "replaces the defaults' allowedDomains"))
		g.Expect(asLead("", "audit", "--violations")).To(And(violation, Not(Mention(inside))))
		g.Expect(asLead("", "describe")).To(Mention(
			fmt.Sprintf("owner: groups %q (from the defaults)\n", team.Name+"-leads"), `viewer: groups "on-call" (from the defaults)`,
			fmt.Sprintf("Allowed: anything in or under %q.\n", team.Domain), "From the defaults: allowedDomains.",
			"network.denyNodePorts: true (from the defaults)\n", "network.denyHostPorts: false\n"))
	}
	By("asking the commands, as a member")
	commandsAgree(Default)
	Expect(cluster.Run(ctx, "", cluster.Managers[0].Binary(), "access", "-n", team.Namespace)).To(MatchRegexp(`Group +on-call +viewer +defaults\n`))
	Expect(asLead("", "suggest")).To(And(Mention("- "+outside), Not(Or(Mention(inside), Mention("allowedDomains"), Mention("denyNodePorts")))))
	files := strings.Join([]string{manifests, "{apiVersion: tenantoperator.stakater.com/v1beta3, kind: Tenant, metadata: {name: " + team.Name + "}}", sharedDefaults}, "\n---\n")
	offline, _ := check(files, "--tenant", team.Name)
	Expect(offline).To(findings)

	By("hiding the HostfenceConfig from the member")
	readers := &rbacv1.ClusterRoleBinding{}
	Expect(cluster.Get(ctx, client.ObjectKey{Name: "hostfence-config-reader"}, readers)).To(Succeed())
	everybody := readers.Subjects
	Expect(cluster.Edit(ctx, readers, func() { readers.Subjects = nil })).To(Succeed())
	DeferCleanup(func() error { return cluster.Edit(ctx, readers, func() { readers.Subjects = everybody }) })
	Eventually(lead.Client.Get).WithArguments(ctx, client.ObjectKey{Name: "cluster"}, configOf(spec{})).Should(Satisfy(apierrors.IsForbidden))
	Eventually(commandsAgree).Should(Succeed())
})
