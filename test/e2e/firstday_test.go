//go:build e2e

package e2e

import (
	"context"
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

var _ = Describe("A team's first day", Label("first-day", "gateway"), Ordered, func() {
	var (
		s           *scene
		t           *team
		v           visitor
		shop, login string
	)
	helmInstall := func(ctx context.Context, host string) error {
		_, err := trySh(ctx, `helm upgrade --install shop test/e2e/testdata/shop "$@"`, "--namespace="+t.namespace,
			"--kube-as-user="+t.name+"-developer", "--kube-as-group="+t.name, "--wait", "--wait-for-jobs", "--timeout=3m",
			"--set-string=host="+host+",image="+image("APP_IMG")+",jobImage="+image("BUSYBOX_IMG"))
		return err
	}
	BeforeAll(func(ctx context.Context) {
		s = newScene(ctx)
		t = s.onboard(ctx, "shop", func(t *team, spec *v1beta3.TenantSpec) {
			spec.RouteServices = v1beta3.RouteServices{Hairpinning: v1beta3.Hairpinning{Enabled: new(true), Allowlist: []string{t.host("login")}}}
		})
		shop, login = t.host("shop"), t.host("login")
		v = s.visitor(ctx, t.openGateway(ctx, shop, login))
	})

	It("lets an owner install a chart, whose Job reaches its Service", func(ctx context.Context) {
		Expect(helmInstall(ctx, shop)).To(Succeed())
		Expect(t.kubectl(ctx, "logs", "job/warm-up")).To(ContainSubstring(`"path": "/warm-up"`))
	})

	It("serves it through the gateway's Pods, with the team's certificate", func(ctx context.Context) {
		Eventually(v.get).WithArguments(ctx, "https://"+shop+"/cart").Should(And(reach(t.namespace, "shop"), WithTransform(echoed, And(
			HaveField("Host", shop), HaveField("Path", "/cart"), HaveField("Headers", HaveKeyWithValue("X-Forwarded-Proto", ConsistOf("https"))),
		))))
	})

	It("refuses the chart with a name that is not the team's, and keeps serving", func(ctx context.Context) {
		Expect(helmInstall(ctx, "shop.forbidden.test")).To(BeDenied(v1beta3.HostNotAllowed, "shop.forbidden.test"))
		Expect(v.get(ctx, "http://shop.forbidden.test/")).To(HaveStatus(http.StatusNotFound))
		Eventually(v.get).WithArguments(ctx, "https://"+shop+"/").Should(reach(t.namespace, "shop"))
	})

	It("answers 503 and lets the team only read while it is suspended, and loses nothing", func(ctx context.Context) {
		pods := func() string { return t.kubectl(ctx, "get", "pods", "--output=jsonpath={.items[*].metadata.uid}") }
		before, note := pods(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: t.namespace, Name: "note"}}
		Expect(s.change(ctx, t, func(spec *v1beta3.TenantSpec) { spec.Suspended = &v1beta3.Suspension{Reason: "Invoice 4711 is unpaid"} })).To(Succeed())
		Eventually(s.condition).WithArguments(ctx, t, v1beta3.ConditionSuspended).Should(HaveField("Status", metav1.ConditionTrue))
		Eventually(v.get).WithArguments(ctx, "https://"+shop+"/").MustPassRepeatedly(8).Should(HaveStatus(http.StatusServiceUnavailable))
		Eventually(try).WithArguments(ctx, t.developer, note).Should(MatchError(Mention("cannot create")))
		Expect(t.kubectl(ctx, "logs", "job/warm-up")).To(ContainSubstring(`"path": "/warm-up"`))

		Expect(s.change(ctx, t, func(spec *v1beta3.TenantSpec) { spec.Suspended = nil })).To(Succeed())
		Eventually(try).WithArguments(ctx, t.developer, note).Should(Succeed())
		Eventually(v.get).WithArguments(ctx, "https://"+shop+"/").MustPassRepeatedly(8).Should(reach(t.namespace, "shop"))
		Expect(pods()).To(Equal(before))
	})

	// No DNS server knows the login's name, so only a call that stays inside the gateway can reach it.
	It("hairpins a call to the team's route service, which decides", func(ctx context.Context) {
		t.deploy(ctx, application(t.namespace, "login", 1))
		t.route(ctx, login, "login")
		service := &v1alpha1.RouteService{ObjectMeta: metav1.ObjectMeta{Namespace: t.namespace, Name: "login"}}
		service.Spec.URL, service.Spec.Protocol = "https://"+login+"/status/401", "ForwardAuth"
		create(ctx, t.developer, service)
		t.kubectl(ctx, "patch", "httproute/shop", "--type=json",
			`--patch=[{"op": "add", "path": "/spec/rules/0/filters", "value": [{"type": "ExtensionRef", `+
				`"extensionRef": {"group": "hostfence.dev", "kind": "RouteService", "name": "login"}}]}]`)
		Eventually(v.get).WithArguments(ctx, "https://"+shop+"/").MustPassRepeatedly(8).Should(HaveStatus(http.StatusUnauthorized))

		patch := client.MergeFrom(service.DeepCopy())
		service.Spec.URL = "https://" + login + "/status/204"
		Expect(t.developer.Patch(ctx, service, patch)).To(Succeed())
		Eventually(v.get).WithArguments(ctx, "https://"+shop+"/").Should(reach(t.namespace, "shop"))
		Eventually(t.kubectl).WithArguments(ctx, "get", "routeservice/login", "--output=jsonpath={.status.resolution} {.status.reason}").
			Should(Equal("Internal OnAllowlist"))
	})
})
