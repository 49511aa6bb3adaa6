package rulepolicy

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/tenancy/rules"
)

// Whose request an exemption needs is tested on an API server, in test/tenants.
func TestWhatThePlatformsControllersAreExemptFrom(t *testing.T) {
	const (
		solver   = `metadata: {labels: {acme.cert-manager.io/http01-solver: "true"}}, `
		build    = "Pod metadata: {labels: {openshift.io/build.name: web-1}}, "
		deployer = "Pod metadata: {labels: {openshift.io/deployer-pod-for.name: web-1}}, "
		release  = "'quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:0'"
		solving  = "containers: [{name: acmesolver, image: quay.io/jetstack/cert-manager-acmesolver}]"
		nodePort = "spec: {type: NodePort, ports: [{port: 8089}], selector: {app: solver}}"
	)
	namespace := namespaceWith(t, "imageRegistries: {allowed: [ghcr.io]}, podPriorityClasses: {allowed: [normal]}, ingressClasses: {allowed: [public]}, "+
		"serviceAccounts: {denied: [default, builder, deployer, admin]}, network: {denyNodePorts: true}")
	for name, c := range map[string]struct{ stored, object, exempt, refused string }{
		"the solver's Pod":     {object: "Pod " + solver + "spec: {" + solving + "}", exempt: "RegistryNotAllowed PriorityClassNotAllowed NodePortDenied ServiceAccountDenied"},
		"the solver's Service": {object: "Service " + solver + nodePort, exempt: "NodePortDenied"},
		"the solver's Ingress": {object: "Ingress " + solver + "spec: {}", exempt: "IngressClassNotAllowed"},
		"an Issuer's class":    {object: "Ingress " + solver + "spec: {ingressClassName: inner}", refused: "IngressClassNotAllowed"},
		"an Issuer's Pod template": {
			object: "Pod " + solver + "spec: {serviceAccountName: admin, priorityClassName: high, tolerations: [{operator: Exists}], " + solving + "}",
			exempt: "RegistryNotAllowed NodePortDenied", refused: "PriorityClassNotAllowed NodeNotAllowed ServiceAccountDenied",
		},
		"a sidecar of the solver": {
			object: "Pod " + solver + "spec: {priorityClassName: normal, serviceAccountName: web, initContainers: [{name: proxy, image: a}], " + solving + "}",
			exempt: "RegistryNotAllowed NodePortDenied", refused: "RegistryNotAllowed",
		},
		"a template like the solver": {object: "Deployment " + solver + "spec: {template: {" + solver + "spec: {" + solving + "}}}", refused: "RegistryNotAllowed ServiceAccountDenied"},
		"another image in the solver's Pod": {
			stored: "Pod " + solver + "spec: {priorityClassName: normal, " + solving + "}",
			object: "Pod " + solver + "spec: {priorityClassName: normal, containers: [{name: acmesolver, image: ghcr.io/web}]}", exempt: "NodePortDenied ServiceAccountDenied",
		},
		"a running Pod that takes the solver's label": {stored: "Pod spec: {}", object: "Pod " + solver + "spec: {}", refused: "NodePortDenied"},
		"an unchanged solver":                         {stored: "Pod " + solver + "spec: {" + solving + "}", object: "Pod " + solver + "spec: {" + solving + "}"},
		"the solver's Service without its label":      {stored: "Service " + solver + nodePort, object: "Service " + nodePort, refused: "NodePortDenied"},
		"a source build": {
			object: build + "spec: {serviceAccountName: builder, initContainers: [{name: git-clone, image: a}], containers: [{name: sti-build, image: a}]}",
			exempt: "RegistryNotAllowed RegistryNotAllowed PriorityClassNotAllowed ServiceAccountDenied",
		},
		"a custom build": {
			object:  build + "spec: {serviceAccountName: builder, containers: [{name: custom-build, image: a}]}",
			refused: "RegistryNotAllowed PriorityClassNotAllowed ServiceAccountDenied",
		},
		"a deployer": {
			object: deployer + "spec: {serviceAccountName: deployer, containers: [{name: deployment, image: " + release + "}]}",
			exempt: "RegistryNotAllowed PriorityClassNotAllowed ServiceAccountDenied",
		},
		"a custom deployer": {
			object:  deployer + "spec: {serviceAccountName: deployer, containers: [{name: deployment, image: a}]}",
			refused: "RegistryNotAllowed PriorityClassNotAllowed ServiceAccountDenied",
		},
	} {
		t.Run(name, func(t *testing.T) {
			kind, object := parse(t, c.object)
			var stored runtime.Object
			if c.stored != "" {
				_, stored = parse(t, c.stored)
			}
			reasons := map[bool][]string{}
			for _, v := range kind.Judge(t.Context(), namespace, object, stored) {
				reasons[v.Exempt] = append(reasons[v.Exempt], v.Reason)
			}
			g := NewWithT(t)
			g.Expect(strings.Join(reasons[true], " ")).To(Equal(c.exempt))
			g.Expect(strings.Join(reasons[false], " ")).To(Equal(c.refused))
		})
	}
}

func TestPlatformImages(t *testing.T) {
	tenant := &v1beta3.Tenant{Spec: v1beta3.TenantSpec{ImageRegistries: &v1beta3.AllowList{Allowed: []string{"ghcr.io"}}}}
	tenant.Name = "red"
	namespace := rules.For(tenant).AllowImages([]string{"docker.io/istio/proxyv2"}).Namespace("red-dev")
	object := pod("containers: [{image: ghcr.io/web}, {image: 'istio/proxyv2:1.27'}, {image: istio/proxyv22}]")
	NewWithT(t).Expect(judge(t, namespace, write{object: object})).To(ConsistOf(
		`spec.containers[2].image: RegistryNotAllowed: tenant "red" may not use "istio/proxyv22". Allowed: "ghcr.io". The rule is imageRegistries in the Tenant.`))
}

// A build runs a member's code, so it gets no way out of the tenant's pools and sandboxes.
func TestThePlatformsPodsUnderPoolsAndRuntimeClasses(t *testing.T) {
	const solver = `Pod metadata: {labels: {acme.cert-manager.io/http01-solver: "true"}}, spec: {containers: [{name: acmesolver, image: a}], `
	namespace := namespaceWith(t, twoPools+", runtimeClasses: {allowed: [kata]}")
	for text, want := range map[string][]bool{
		solver + "}": {true, true},
		solver + selects("hr") + ", runtimeClassName: runc}":                                                          {false, false},
		"Pod metadata: {labels: {openshift.io/build.name: web-1}}, spec: {containers: [{name: sti-build, image: a}]}": {false, false},
	} {
		kind, object := parse(t, text)
		NewWithT(t).Expect(kind.Judge(t.Context(), namespace, object, nil)).To(HaveExactElements(
			And(HaveField("Rule", "nodePools"), HaveField("Exempt", want[0])), And(HaveField("Rule", "runtimeClasses"), HaveField("Exempt", want[1]))), text)
	}
}
