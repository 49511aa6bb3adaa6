package tenants

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

const previewApplication = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop-pr-1}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      containers:
      - name: web
        image: ghcr.io/shop/web:1
        securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
`

var _ = Describe("Previews", func() {
	It("are made, used and deleted by a CI account that cannot read prod, in a Tenant that has the rest from the defaults", func() {
		const platform = "test/tenants/testdata/previews-platform.yaml"
		kubectl("", "create", "-f", platform)
		DeferCleanup(func() {
			// The defaults outlast the HostfenceConfig, unless they are taken out of it first.
			kubectl("", "patch", "hostfenceconfig", "cluster", "--type=merge", "-p", `{"spec":{"tenants":null}}`)
			Eventually(kubectl).WithArguments("", "get", "lastdefaults", "-o", "jsonpath={.items[*].spec.defaults}").Should(BeEmpty())
			kubectl("", "delete", "-f", platform)
		})
		Expect(cluster.Create(ctx, named("ci"))).To(Succeed())
		Expect(cluster.Create(ctx, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: "ci", Name: "deployer"}})).To(Succeed())
		account, err := cluster.ServiceAccount(ctx, "ci", "deployer")
		Expect(err).NotTo(HaveOccurred())
		ci, developer, onCall := terminal{account}, terminalOf("dana", "shop-devs"), terminalOf("omar", "on-call")
		kubectl("", "create", "-f", "test/tenants/testdata/previews.yaml")
		for _, name := range []string{"shop", "blog"} {
			t := team{&v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: name}}}
			Eventually(t.status).Should(HaveField("DeployedNamespaces", ConsistOf(t.ns("dev"), t.ns("prod"))))
			t.await(v1beta3.ConditionReady, metav1.ConditionTrue)
		}
		Eventually(user("bea", "blog-leads").Create).WithArguments(ctx, Ingress("blog-prod", "www.blog.apps.example.com"), client.DryRunAll).Should(Succeed())

		By("making a preview")
		Expect(ci.hostfence("namespace", "create", "shop-pr-1")).To(Equal("namespace/shop-pr-1 created"))
		Expect(ci.submit("apply", previewApplication)).To(Equal("deployment.apps/web created"))
		Expect(namespace("shop-pr-1").Labels).To(HaveKeyWithValue("pod-security.kubernetes.io/enforce", "restricted"))
		Expect(ci.Client.Create(ctx, Ingress("shop-pr-1", "pr-1.shop.apps.example.com"), client.DryRunAll)).To(Succeed())
		Expect(ci.Client.Create(ctx, Ingress("shop-pr-1", "pr-1.blog.apps.example.com"))).To(BeDenied(v1beta3.HostNotAllowed))

		By("keeping everybody to their namespaces")
		Expect(refused(ci.submit("create", namespaceManifest("shop", "shop-staging", "")))).To(Mention("NamespaceNotAllowed", "shop-pr-*"))
		Expect(refused(ci.submit("create", namespaceManifest("blog", "blog-pr-1", "")))).To(Mention("TenantLabelProtected"))
		Expect(refused(ci.kubectl("get", "secrets", "-n", "shop-prod"))).To(Mention(`cannot list resource "secrets"`))
		Expect(refused(ci.kubectl("get", "namespace", "shop-prod"))).To(Mention(`cannot get resource "namespaces"`))
		Expect(refused(ci.kubectl("delete", "namespace", "shop-prod"))).To(Mention(`cannot delete resource "namespaces"`))
		configure := func(namespace string) error {
			return developer.Client.Create(ctx, &corev1.ConfigMap{ObjectMeta: in(namespace)}, client.DryRunAll)
		}
		Expect([]error{configure("shop-dev"), configure("shop-pr-1"), developer.Client.List(ctx, &corev1.PodList{}, client.InNamespace("shop-prod"))}).To(HaveEach(Succeed()))
		Expect(configure("shop-prod")).To(beForbidden("cannot create"))
		for _, name := range []string{"shop-pr-1", "blog-prod"} {
			Expect(onCall.kubectl("auth", "can-i", "create", "pods", "--subresource=exec", "-n", name)).To(Equal("yes"))
		}

		By("deleting it with kubectl, which returns once it has gone")
		Eventually(ci.follow).WithArguments("shop-pr-1").Should(Succeed())
		Expect(ci.kubectl("delete", "namespace", "shop-pr-1")).To(Equal(`namespace "shop-pr-1" deleted`))
		Expect(lookUp(named("shop-pr-1"))).To(beGone())
		Eventually(ci.follow).WithArguments("shop-pr-1").Should(beForbidden("cannot list"))
	})
})
