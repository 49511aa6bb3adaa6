package install

import (
	"errors"
	"io"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/tenancy/rules"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

var _ = Describe("config/default", Ordered, func() {
	s := &site{namespace: "hostfence-system", secret: "hostfence-webhook-cert"}
	BeforeAll(func() {
		s.start()
		s.kubectl("apply", "--kustomize=config/default")
		s.run()
	})

	s.endToEndSpecs()
	s.runningSpecs()

	DescribeTable("applies again with no failed request, no new CA bundle and no drift", func(how string) {
		s.expectSteady(func() { s.kubectl("apply", how, "--kustomize=config/default") })
		Expect(s.kubectl("diff", how, "--kustomize=config/default")).To(BeEmpty())
	},
		Entry("on the client", "--server-side=false"),
		Entry("on the server", "--server-side=true"),
	)

	DescribeTable("has overlays that the API server accepts, with restricted Pods", func(folder string, deployments int) {
		// These groups' CRDs come with other products.
		foreign := []string{"cert-manager.io", "monitoring.coreos.com", "gateway.networking.k8s.io"}
		objects := decode(s.kubectl("kustomize", folder))
		Expect(objects).NotTo(BeEmpty())
		for _, object := range objects {
			if slices.Contains(foreign, object.GroupVersionKind().Group) {
				continue
			}
			if object.GetKind() == "Deployment" {
				var deployment appsv1.Deployment
				Expect(runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &deployment)).To(Succeed())
				s.expectRestricted(&deployment)
				deployments--
			}
			// An object is validated before its name is found to be taken.
			Expect(client.IgnoreAlreadyExists(s.Create(ctx, object, client.DryRunAll, client.FieldValidation("Strict")))).To(Succeed())
		}
		Expect(deployments).To(BeZero())
	},
		Entry("cert-manager", "config/overlays/cert-manager", 1),
		Entry("OpenShift", "config/overlays/openshift", 1),
		Entry("the gateway", "config/gateway", 1),
		Entry("monitoring", "config/monitoring", 0),
	)

	s.selfManagedRotationSpec()

	s.deletedSecretSpec()

	It("starts with a new CA if its Secret went while no manager ran", func() {
		old := s.caBundles()["hosts.hostfence.dev"]
		s.kill()
		s.kubectl("delete", "secret", s.secret, "--namespace="+s.namespace)
		Expect(s.RestartManagers(ctx)).To(Succeed())
		Eventually(s.caBundles).Should(HaveEach(Not(Equal(old))))
		for _, m := range s.Managers {
			Eventually(s.handshake).WithArguments(m.WebhookAddress, "hostfence-webhook").ShouldNot(BeEmpty())
		}
		Eventually(s.DryRun).WithArguments(ctx, Ingress(s.team.Namespace, s.team.Outside("shop"))).Should(BeDenied(v1beta3.HostNotAllowed))
	})

	s.leasePrioritySpec()
	s.outageSpec()

	It("is not touched by `hostfence uninstall` while its Deployment is there", func() {
		output, err := s.Run(ctx, "", "bin/hostfence", "uninstall", "--yes", "--timeout=1s")
		Expect(err).To(MatchError("exit status 2"))
		Expect(output).To(HaveSuffix("Deployment hostfence-system/hostfence-manager is still there after 1s; remove the manager first, with the installer that made it"))
		Expect(s.team.Stored(ctx).Finalizers).NotTo(BeEmpty())
	})

	It("goes by the manual's commands, and refuses no Pod after a reinstall", func() {
		Expect(s.tryPodOnNode(s.team.Namespace)).To(MatchError(ContainSubstring("violates PodSecurity")))
		Expect(s.InstallCRDs(ctx, "github.com/cert-manager/cert-manager@v1.21.3 deploy/crds/cert-manager.io_certificates.yaml")).To(Succeed())
		// In hostfence's own namespace they would go with the namespace.
		issued, tenantsOwn := s.issuedForRoute("default"), s.issuedForRoute(s.team.Namespace)
		s.uninstall("One YAML file or kustomize", nil)
		Expect(issued()).To(BeEmpty())
		Expect(tenantsOwn()).To(Equal("Certificate Secret"))

		ruled := &corev1.Namespace{ObjectMeta: rules.For(s.team.Object(nil)).Namespace("ruled").ObjectMeta}
		Expect(s.Create(ctx, ruled)).To(Succeed())
		s.kubectl("apply", "--kustomize=config/default")
		Eventually(s.tryPodOnNode).WithArguments(ruled.Name).Should(MatchError(ContainSubstring("hostfence-rules")), "the policies are in force again")
		Expect(s.tryPodOnNode(s.team.Namespace)).To(Succeed())
	})

	It("goes with `make undeploy` too", func() {
		Expect(s.rulesOnNamespaces()).NotTo(BeEmpty())
		s.make("undeploy")
		Expect(s.rulesOnNamespaces()).To(BeEmpty())
		Eventually(s.leftovers).Should(BeEmpty())
	})

	It("can be undeployed twice, and gets its CRDs alone from `make install`", func() {
		s.make("undeploy")
		s.make("install")
		Expect(s.leftovers()).To(And(HaveLen(len(decode(s.kubectl("kustomize", "config/crd")))), HaveEach(HavePrefix("customresourcedefinition"))))
	})
})

func decode(manifests string) (objects []*unstructured.Unstructured) {
	GinkgoHelper()
	decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(manifests))
	for {
		object := &unstructured.Unstructured{}
		err := decoder.Decode(object)
		if errors.Is(err, io.EOF) {
			return objects
		}
		Expect(err).NotTo(HaveOccurred())
		objects = append(objects, object)
	}
}
