package settings

import (
	"context"
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	"sigs.k8s.io/yaml"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta1"
	"github.com/hostfence/hostfence/api/v1beta3"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
	"github.com/hostfence/hostfence/internal/testing/traffic"
)

var _ = Describe("tenants.defaults", func() {
	specOf := func(text string) *v1beta3.TenantSpec {
		GinkgoHelper()
		parsed := &v1beta3.TenantSpec{}
		Expect(yaml.UnmarshalStrict([]byte(text), parsed)).To(Succeed())
		return parsed
	}
	configWith := func(text string) *v1alpha1.HostfenceConfig {
		return configOf(spec{Tenants: v1alpha1.TenantSettings{Defaults: specOf(text)}})
	}
	read := func(namespace, name string, into client.Object) func() (client.Object, error) {
		return func() (client.Object, error) {
			return into, cluster.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, into)
		}
	}
	readViewers := func(namespace string) error {
		return cluster.Get(ctx, client.ObjectKey{Namespace: namespace, Name: "hostfence-viewers"}, &rbacv1.RoleBinding{})
	}
	copied := func() (*v1beta3.TenantSpec, error) {
		var last v1alpha1.LastDefaults
		err := cluster.Get(ctx, client.ObjectKey{Name: v1alpha1.ConfigName}, &last)
		return last.Spec.Defaults, err
	}
	// give keeps the defaults in force until the spec ends. Only a config without them ends them.
	give := func(text string) *v1alpha1.HostfenceConfig {
		GinkgoHelper()
		config := create(configWith(text))
		DeferCleanup(func() {
			Expect(client.IgnoreNotFound(cluster.Delete(ctx, config))).To(Succeed())
			Expect(cluster.Create(ctx, configOf(spec{}))).To(Succeed())
			Eventually(copied).Should(BeNil())
		})
		Eventually(copied).Should(Equal(config.Spec.Tenants.Defaults))
		return config
	}
	// The defaults reach every Tenant, so those of earlier specs would only cost time.
	BeforeEach(func() { Expect(cluster.DeleteAllOf(ctx, &v1beta3.Tenant{})).To(Succeed()) })
	named := func(team *Tenant, text string) *v1beta3.Tenant {
		return create(&v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: team.Name}, Spec: *specOf(text)})
	}

	It("suspend every Tenant, and say where that is set", func() {
		team := cluster.NewTenant(ctx)
		config := give(`{suspended: {reason: moving}}`)
		const why = `"moving". The rule is suspended in ` + v1beta3.DefaultsField + "."
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: team.Namespace, Name: "web"}, Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "web", Image: "web"}}}}
		ingress := Ingress(team.Namespace, team.Host("shop"))
		for _, object := range []client.Object{pod, ingress} {
			Eventually(cluster.DryRun).WithArguments(ctx, object).Should(MatchError(Mention("TenantSuspended", why)))
		}
		Eventually(cluster.Kubectl).WithArguments(ctx, "", "get", "tenant", team.Name).Should(MatchRegexp(`SUSPENDED +AGE\n.* moving +\S+$`))
		Expect(cluster.Run(ctx, "", cluster.Managers[0].Binary(), "describe", team.Name)).To(Mention(`Suspended:         "moving" (from the defaults)`))

		Expect(cluster.Edit(ctx, config, func() { config.Spec.Tenants.Defaults = nil })).To(Succeed())
		for _, object := range []client.Object{pod, ingress} {
			Eventually(cluster.DryRun).WithArguments(ctx, object).Should(Succeed())
		}
	})

	It("provision a Tenant that has only a name, follow a change, and leave the Tenant as written", func() {
		budget := &v1beta1.Quota{ObjectMeta: metav1.ObjectMeta{Name: UniqueName("small")}}
		budget.Spec.ResourceQuota.Hard = corev1.ResourceList{corev1.ResourcePods: resource.MustParse("3")}
		create(budget)
		config := give(`{namespaces: {withTenantPrefix: [dev], onDeletePurgeNamespaces: true, selfService: {max: 1}},
  accessControl: {owners: {groups: ["{{ TENANT.NAME }}-leads"]}, viewers: {groups: [auditors]}}, network: {denyNodePorts: true}}`)
		plain, contrary := cluster.AbsentTenant(ctx), cluster.AbsentTenant(ctx)
		written := []*v1beta3.Tenant{named(plain, "{}"), named(contrary, "{namespaces: {withTenantPrefix: []}, accessControl: {viewers: {groups: []}}, network: {denyNodePorts: false}}")}
		plain.AwaitReady(ctx, metav1.ConditionTrue)
		contrary.AwaitReady(ctx, metav1.ConditionTrue)
		dev, hasRule := plain.Name+"-dev", HaveField("Annotations", HaveKey("rules.hostfence.dev/denyNodePorts"))
		Expect(read("", dev, &corev1.Namespace{})()).To(hasRule)
		Expect(read(dev, "hostfence-viewers", &rbacv1.RoleBinding{})()).To(HaveField("Subjects", ConsistOf(HaveField("Name", "auditors"))))
		Expect(contrary.Stored(ctx).Status.DeployedNamespaces).To(ConsistOf(contrary.Namespace))
		Expect(read("", contrary.Namespace, &corev1.Namespace{})()).NotTo(hasRule)
		Expect(readViewers(contrary.Namespace)).To(Satisfy(apierrors.IsNotFound))

		By("letting a default owner create as many namespaces as the default allows")
		lead, err := cluster.User(plain.Name, plain.Name+"-leads")
		Expect(err).NotTo(HaveOccurred())
		request := func(team *Tenant, entry string) error {
			return lead.Client.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: team.Name + "-" + entry, Labels: map[string]string{TenantLabel: team.Name}}})
		}
		Eventually(request).WithArguments(plain, "one").Should(Succeed())
		Expect(request(plain, "two")).To(BeRefused("NamespaceLimitReached"))
		Expect(request(contrary, "one")).To(MatchError(Mention("TenantLabelProtected")))

		By("changing them")
		Expect(cluster.Edit(ctx, config, func() {
			config.Spec.Tenants.Defaults.AccessControl.Viewers, config.Spec.Tenants.Defaults.Quota = v1beta3.Members{}, budget.Name
		})).To(Succeed())
		Eventually(readViewers).WithArguments(dev).Should(Satisfy(apierrors.IsNotFound))
		Eventually(read("", budget.Name, &v1beta1.Quota{})).Should(HaveField("Status.TenantCount", BeEquivalentTo(2)))
		Expect(cluster.Edit(ctx, budget, func() { budget.Spec.ResourceQuota.Hard[corev1.ResourcePods] = resource.MustParse("7") })).To(Succeed())
		Eventually(cluster.Kubectl).WithArguments(ctx, "", "get", "resourcequotas", "-n", dev, "-o", "jsonpath={.items[*].spec.hard.pods}").Should(HavePrefix("7"))

		for i, team := range []*Tenant{plain, contrary} {
			Expect(team.Stored(ctx)).To(And(HaveField("Spec", written[i].Spec), HaveField("Generation", int64(1)), HaveField("Finalizers", HaveLen(1))))
		}
		Expect(Warnings(ctx, func(ctx context.Context) error { return cluster.Delete(ctx, written[0]) })).To(ContainElement(Mention(dev)))
		Eventually(read("", dev, &corev1.Namespace{})).Should(HaveField("DeletionTimestamp", Not(BeNil())))
	})

	It("take no other tenant's namespace, and bind nobody outside the tenant", func() {
		red, blue, outside := cluster.AbsentTenant(ctx), cluster.AbsentTenant(ctx), cluster.NewNamespace(ctx, "")
		Expect(verdictOn(configWith("{namespaces: {withoutTenantPrefix: [" + outside + "]}}"))()).
			To(BeRefused("spec.tenants.defaults.namespaces.withoutTenantPrefix[0]", "put {{ TENANT.NAME }} in its name"))
		taken := red.Name + "-dev"
		named(blue, "{namespaces: {withoutTenantPrefix: ["+taken+", "+blue.Name+"-x-dev]}}")
		blue.AwaitReady(ctx, metav1.ConditionTrue)
		named(red, "{}")
		give(`{namespaces: {withTenantPrefix: [dev]}, accessControl: {owners: {groups: ["{{ TENANT.NAME }}"]},
  bindings: [{groups: ["{{ TENANT.NAME }}-ci"], role: editor, namespaces: ["*", ` + outside + `]}]}}`)

		Expect(red.AwaitReady(ctx, metav1.ConditionFalse).Message).To(Mention(taken, "belongs to tenant"))
		Expect(verdictOn(&v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: blue.Name + "-x"}})()).To(BeRefused("belongs to tenant", blue.Name))
		subjectsIn := func(namespace string) (string, error) {
			return cluster.Kubectl(ctx, "", "get", "rolebindings", "-n", namespace, "-o", "jsonpath={.items[*].subjects[*].name}")
		}
		Eventually(subjectsIn).WithArguments(red.Namespace).Should(Mention(red.Name + "-ci"))
		Eventually(subjectsIn).WithArguments(taken).Should(And(Mention(blue.Name), Not(Mention(red.Name))))
		Expect(subjectsIn(outside)).To(BeEmpty())
	})

	It("outlast a deleted and a malformed HostfenceConfig, and the restart of every process", func() {
		team := cluster.AbsentTenant(ctx)
		named(team, "{}")
		team.AwaitReady(ctx, metav1.ConditionTrue)
		inside, outside := team.Host("shop"), team.Outside("shop")
		ca, err := traffic.NewCA()
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(cluster.Delete, ctx, cluster.NewGateway(ctx, ca, team.Namespace, inside, outside))
		route := HTTPRoute(team.Namespace, inside, outside)
		route.Spec.Rules = []gatewayv1.HTTPRouteRule{Rule("/", cluster.NewBackend(ctx, team.Namespace, "web", nil).Ref())}
		create(route)
		get := func(host string) (traffic.Answer, error) {
			return traffic.NewClient(cluster.Gateways[0], ca).Send(ctx, http.MethodGet, "http://"+host, "")
		}
		Eventually(get).WithArguments(outside).Should(ComeFrom("web"))
		config := give(`{hostValidationConfig: {allowedDomains: ["{{ TENANT.NAME }}.example.com"]}, network: {denyNodePorts: true}}`)
		hasRule := HaveField("Annotations", HaveKey("rules.hostfence.dev/denyNodePorts"))
		Eventually(read("", team.Namespace, &corev1.Namespace{})).Should(hasRule)
		Eventually(get).WithArguments(outside).Should(HaveStatus(http.StatusNotFound))
		expectInForce := func() {
			GinkgoHelper()
			Expect(verdictOn(Ingress(team.Namespace, team.Outside("new")))()).To(BeDenied(v1beta3.HostNotAllowed))
			Expect(get(outside)).To(HaveStatus(http.StatusNotFound))
			Eventually(get).WithArguments(inside).Should(ComeFrom("web"))
			joined := cluster.NewNamespace(ctx, team.Name)
			Eventually(read("", joined, &corev1.Namespace{})).Should(hasRule)
		}

		Expect(cluster.Delete(ctx, config)).To(Succeed())
		expectInForce()
		Expect(cluster.Managers[0].Restart(ctx)).To(Succeed())
		Expect(cluster.Gateways[0].Restart(ctx)).To(Succeed())
		expectInForce()

		Expect(cluster.Managers[0].Stop()).To(Succeed())
		Expect(cluster.Create(ctx, configWith("{namespaces: {withoutTenantPrefix: [shared]}}"))).To(Succeed())
		Expect(cluster.Managers[0].Restart(ctx)).To(Succeed())
		Eventually(storedStatus).Should(HaveField("Conditions", ConsistOf(HaveField("Reason", "SpecInvalid"))))
		expectInForce()
	})
})
