package sharedgateway

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/internal/gateway/translate"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
	"github.com/hostfence/hostfence/internal/testing/traffic"
)

var _ = Describe("A Gateway with an address of its own", func() {
	servicesOf := func(g *v1.Gateway) ([]corev1.Service, error) {
		var list corev1.ServiceList
		err := cluster.List(ctx, &list, client.MatchingLabels{translate.GatewayLabel: string(g.UID)})
		return list.Items, err
	}
	// through stands in for kube-proxy: it sends to the target of the Service's port.
	through := func(port corev1.ServicePort) *traffic.Client {
		return traffic.NewClient(&controlplane.Gateway{HTTPAddress: fmt.Sprint("127.0.0.1:", port.TargetPort.IntVal), NGINXDir: cluster.Gateways[0].NGINXDir}, nil)
	}

	It("gets a Service that follows it, and its routes answer only there", func() {
		red := newTeam()
		internal := Gateway(cluster.NewNamespace(ctx, ""), "*.example.com")
		openToAll(internal)
		internal.Spec.Listeners[0].Port = 8080
		internal.Spec.Infrastructure = &v1.GatewayInfrastructure{Annotations: map[v1.AnnotationKey]v1.AnnotationValue{"example.com/internal": "true"}}
		create(internal)
		red.serve(internal, red.Host("admin"))
		red.serve(shared, red.Host("www"))
		await(internal, "Programmed", "True", "Programmed")

		services, err := servicesOf(internal)
		Expect(services, err).To(ConsistOf(And(
			HaveField("Annotations", HaveKeyWithValue("example.com/internal", "true")),
			HaveField("Spec.Selector", published.Spec.Selector),
			HaveField("Spec.Ports", ConsistOf(HaveField("Port", int32(8080)))))))
		service := services[0]
		Expect(internal.Status.Addresses).To(ConsistOf(HaveField("Value", service.Spec.ClusterIP)))
		inside := through(service.Spec.Ports[0])
		Expect(inside.Send(ctx, "GET", "http://"+red.Host("admin"), "")).To(ComeFrom(red.Name))
		Expect(inside.Send(ctx, "GET", "http://"+red.Host("www"), "")).To(HaveStatus(404))
		awaitOnBoth(red.Host("admin"), HaveStatus(404))

		By("adding a port, and trading the annotation for a label")
		edit(internal, func() {
			second := internal.Spec.Listeners[0]
			second.Name, second.Port = "second", 9090
			internal.Spec.Listeners = append(internal.Spec.Listeners, second)
			internal.Spec.Infrastructure = &v1.GatewayInfrastructure{Labels: map[v1.LabelKey]v1.LabelValue{"example.com/zone": "office"}}
		})
		await(internal, "Programmed", "True", "Programmed")
		services, err = servicesOf(internal)
		Expect(services, err).To(ConsistOf(And(
			HaveField("UID", service.UID),
			HaveField("Annotations", Not(HaveKey("example.com/internal"))),
			HaveField("Labels", HaveKeyWithValue("example.com/zone", "office")),
			HaveField("Spec.Ports", HaveExactElements(service.Spec.Ports[0], HaveField("Port", int32(9090)))))))
		Expect(through(services[0].Spec.Ports[1]).Send(ctx, "GET", "http://"+red.Host("admin"), "")).To(ComeFrom(red.Name))

		remove(internal)
		Eventually(servicesOf).WithArguments(internal).Should(BeEmpty())
		awaitOnBoth(red.Host("admin"), HaveStatus(404))
	})

	It("inherits the shared Service's annotations, but not its identity or bookkeeping", func() {
		const aws, inherit = "service.beta.kubernetes.io/aws-load-balancer-", "hostfence.dev/inherit-annotations"
		DeferCleanup(func() { edit(published, func() { published.Annotations = nil }) })
		edit(published, func() {
			published.Annotations = map[string]string{
				aws + "scheme": "internal", aws + "type": "nlb", aws + "proxy-protocol": "*", "loadbalancer.openstack.org/subnet-id": "private",
				aws + "name": "a", aws + "eip-allocations": "a", "metallb.io/loadBalancerIPs": "a", "external-dns.alpha.kubernetes.io/hostname": "a.test",
				"meta.helm.sh/release-name": "a", "argocd.argoproj.io/tracking-id": "a", "kubectl.kubernetes.io/last-applied-configuration": "{}",
			}
		})
		g := Gateway(cluster.NewNamespace(ctx, ""), "inherits.test")
		openToAll(g)
		g.Spec.Infrastructure = &v1.GatewayInfrastructure{Annotations: map[v1.AnnotationKey]v1.AnnotationValue{aws + "type": "external", aws + "proxy-protocol": ""}}
		create(g)
		var service corev1.Service
		annotations := func() (map[string]string, error) {
			services, err := servicesOf(g)
			if len(services) == 0 {
				return nil, err
			}
			service = services[0]
			delete(service.Annotations, translate.GatewayLabel)
			delete(service.Annotations, "hostfence.dev/applied")
			return service.Annotations, nil
		}
		Eventually(annotations).Should(Equal(map[string]string{
			aws + "scheme": "internal", aws + "type": "external", "loadbalancer.openstack.org/subnet-id": "private", inherit: "true",
		}))
		edit(published, func() { published.Annotations["example.com/later"] = "yes" })
		Eventually(annotations).Should(HaveKey("example.com/later"))

		By("leaving alone a Service as 0.2.0 made it, until it is annotated")
		mark := func(value string) {
			Expect(cluster.Patch(ctx, &service, client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"metadata": {"annotations": {%q: %s}}}`, inherit, value)))).To(Succeed())
		}
		mark("null")
		Eventually(annotations).Should(Equal(map[string]string{aws + "type": "external", aws + "proxy-protocol": ""}))
		mark(`"true"`)
		Eventually(annotations).Should(HaveKeyWithValue(aws+"scheme", "internal"))
	})

	It("cannot be a tenant's", func() {
		red := newTeam()
		g := Gateway(red.Namespace, red.Host("app"))
		g.Spec.GatewayClassName, g.Spec.Infrastructure = "hostfence", &v1.GatewayInfrastructure{Labels: map[v1.LabelKey]v1.LabelValue{"a": "b"}}
		Expect(warnings(g)).To(ConsistOf(Mention("spec.infrastructure: UnsupportedValue", "a tenant's Gateway has the shared address")))
		create(g)
		Expect(await(g, "Accepted", "False", "ListenersNotValid")).To(Mention("spec.infrastructure"))
		Expect(servicesOf(g)).To(BeEmpty())
	})

	It("lets no tenant's ListenerSet open a port, or choose the protocol of one", func() {
		red := newTeam()
		g := Gateway(cluster.NewNamespace(ctx, ""), "waiting.test")
		openToAll(g)
		g.Spec.Infrastructure = &v1.GatewayInfrastructure{}
		l := &g.Spec.Listeners[0]
		l.Port, l.Protocol, l.TLS = 8443, v1.HTTPSProtocolType, &v1.ListenerTLSConfig{CertificateRefs: []v1.SecretObjectReference{{Name: "not-issued-yet"}}}
		create(g)
		set := ListenerSet(red.Namespace, red.Host("a"), red.Host("b"))
		set.Spec.ParentRef = v1.ParentGatewayReference{Namespace: new(v1.Namespace(g.Namespace)), Name: v1.ObjectName(g.Name)}
		set.Spec.Listeners[0].Port, set.Spec.Listeners[1].Port = 8443, 9000
		create(set)
		Expect(await(set, "Accepted", "False", "ListenersNotValid")).To(Mention("0 of 2", `[0].port: "8443"`, `[1].port: "9000"`))
		Eventually(servicesOf).WithArguments(g).Should(ConsistOf(HaveField("Spec.Ports", ConsistOf(HaveField("Port", int32(8443))))))
	})
})
