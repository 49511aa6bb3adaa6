//go:build e2e

package e2e

import (
	"context"
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	networkingv1 "k8s.io/api/networking/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

const (
	traefikCRDs  controlplane.CRDs = "github.com/traefik/traefik/v3@v3.8.0 docs/content/reference/dynamic-configuration/traefik.io_*.yaml"
	traefik2CRDs controlplane.CRDs = "github.com/traefik/traefik/v2@v2.11.53 docs/content/reference/dynamic-configuration/traefik.containo.us_ingressroutes.yaml"
)

// startTraefik does not wait for its Pod. The neighbour's name is also that of its IngressClass.
func (s *scene) startTraefik(ctx context.Context, moreCRDs ...controlplane.CRDs) *neighbour {
	GinkgoHelper()
	traefik := s.newNeighbour(ctx, "traefik", append(moreCRDs, traefikCRDs)...)
	traefik.add(ctx, traefik.manifest("traefik.yaml")...)
	return traefik
}

var _ = Describe("Behind Traefik", Label("traefik"), Ordered, ContinueOnFailure, func() {
	var (
		s       *scene
		traefik *neighbour
		v       visitor
		// holder has the name shop to itself. granted has a domain, and plain no host policy at all.
		holder, granted, plain *team
		shop                   string
	)
	ingress := func(t *team, host, path string) *networkingv1.Ingress {
		ingress := Ingress(t.namespace, host)
		ingress.Spec.IngressClassName = &traefik.name
		ingress.Spec.Rules[0].HTTP = &networkingv1.HTTPIngressRuleValue{Paths: []networkingv1.HTTPIngressPath{{
			Path: path, PathType: new(networkingv1.PathTypeImplementationSpecific),
			Backend: networkingv1.IngressBackend{Service: &networkingv1.IngressServiceBackend{Name: "web", Port: networkingv1.ServiceBackendPort{Number: 80}}},
		}}}
		return ingress
	}
	outranking := func(t *team, host, path string) *networkingv1.Ingress {
		ingress := ingress(t, host, path)
		ingress.Annotations = map[string]string{"traefik.ingress.kubernetes.io/router.priority": "1000"}
		return ingress
	}
	ingressRoute := func(t *team, group, spec string, args ...any) client.Object {
		return objectsIn(fmt.Sprintf("{apiVersion: %s/v1alpha1, kind: IngressRoute, metadata: {name: %s, namespace: %s}, spec: {%s}}",
			group, UniqueName("route"), t.namespace, fmt.Sprintf(spec, args...)))[0]
	}
	const outrankingRoute = "routes: [{kind: Rule, match: %q, priority: 1000, services: [{name: web, port: 80}]}]"

	type way func(*team) client.Object
	matching := func(group, rule string) way {
		return func(t *team) client.Object { return ingressRoute(t, group, outrankingRoute, rule) }
	}
	hostless := func(t *team) client.Object { return outranking(t, "", "/") }
	withPath := func(path string) way {
		return func(t *team) client.Object { return outranking(t, t.host("www"), path) }
	}
	withMatcher := func(t *team) client.Object {
		ingress := outranking(t, t.host("www"), "/")
		ingress.Annotations["traefik.ingress.kubernetes.io/router.pathmatcher"] = "Path(`/x`) || PathPrefix"
		return ingress
	}
	const pathWithBackticks = "/x`)||PathPrefix(`/"

	awaitShopAt := func(ctx context.Context, t *team) {
		GinkgoHelper()
		Eventually(v.get).WithArguments(ctx, "http://"+shop+"/cart").Should(reach(t.namespace, "web"))
	}
	// Traefik serves a new name only after it has read the Ingresses that were stored before.
	expectShopUntouched := func(ctx context.Context) {
		GinkgoHelper()
		marker := holder.host(UniqueName("marker"))
		create(ctx, holder.developer, ingress(holder, marker, "/"))
		Eventually(v.get).WithArguments(ctx, "http://"+marker+"/").Should(reach(holder.namespace, "web"))
		Expect(v.get(ctx, "http://"+shop+"/cart")).To(reach(holder.namespace, "web"))
	}

	BeforeAll(func(ctx context.Context) {
		s = newScene(ctx)
		traefik = s.startTraefik(ctx, traefik2CRDs)
		holder = s.onboard(ctx, "holder", func(t *team, spec *v1beta3.TenantSpec) {
			spec.HostValidationConfig = &Policy{ExclusiveDomains: []string{t.domain}}
		})
		granted = s.onboard(ctx, "granted", func(_ *team, spec *v1beta3.TenantSpec) { spec.HostValidationConfig.DenyWildcards = new(false) })
		plain = s.onboard(ctx, "plain", func(_ *team, spec *v1beta3.TenantSpec) { spec.HostValidationConfig = nil })
		shop = holder.host("shop")
		create(ctx, holder.developer, ingress(holder, shop, "/"))
		plain.expose(ctx, application(plain.namespace, "web", 1))
		holder.deploy(ctx, application(holder.namespace, "web", 1))
		awaitRollout(ctx, traefik.name, "traefik")
		v = s.visitorOf(ctx, traefik.name, "traefik", nil)
		awaitShopAt(ctx, holder)
	})
	JustAfterEach(func(ctx context.Context) { traefik.showOnFailure(ctx, "ingresses,ingressroutes.traefik.io") })

	DescribeTable("a catch-all is refused, and the holder keeps its requests", func(ctx context.Context, build way, field string) {
		for _, t := range []*team{granted, plain} {
			Expect(t.developer.Create(ctx, build(t))).To(BeDenied(v1beta3.HostRequired, field, "allowCatchAll"))
		}
		expectShopUntouched(ctx)
	},
		Entry("an IngressRoute for every path", matching("traefik.io", "PathPrefix(`/`)"), "spec.routes[0].match"),
		Entry("one of Traefik 2", matching("traefik.containo.us", "PathPrefix(`/`)"), "spec.routes[0].match"),
		Entry("an Ingress without a host", hostless, "spec.rules[0].host"),
		Entry("a path with backticks", withPath(pathWithBackticks), "paths[0].path"),
		Entry("a path with double quotes", withPath(`/x")||PathPrefix("/`), "paths[0].path"),
		Entry("a path with a space", withPath("/x y"), "paths[0].path"),
		Entry("a path with a control character", withPath("/x\x01"), "paths[0].path"),
		Entry("a path matcher that is a rule", withMatcher, "router.pathmatcher"),
	)

	It("an update that adds such a path is refused", func(ctx context.Context) {
		own := outranking(plain, plain.host("own"), "/")
		create(ctx, plain.developer, own)
		Eventually(v.get).WithArguments(ctx, "http://"+plain.host("own")+"/").Should(reach(plain.namespace, "web"))
		patch := client.MergeFrom(own.DeepCopy())
		own.Spec.Rules[0].HTTP.Paths[0].Path = pathWithBackticks
		Expect(plain.developer.Patch(ctx, own, patch)).To(BeDenied(v1beta3.HostRequired, "paths[0].path"))
		expectShopUntouched(ctx)
	})

	It("the holder's name is refused, and so is a wildcard over it", func(ctx context.Context) {
		Expect(plain.developer.Create(ctx, matching("traefik.io", "Host(`"+shop+"`)")(plain))).To(BeDenied(v1beta3.HostClaimed, shop))
		Expect(plain.developer.Create(ctx, outranking(plain, holder.host("*"), "/"))).To(BeDenied(v1beta3.HostClaimed, holder.host("*")))
		expectShopUntouched(ctx)
	})

	It("a child router is admitted, and gets only its parent's host", func(ctx context.Context) {
		parent := ingressRoute(plain, "traefik.io", "routes: [{kind: Rule, match: %q}]", "Host(`"+plain.host("parent")+"`)")
		create(ctx, plain.developer, parent)
		create(ctx, plain.developer, ingressRoute(plain, "traefik.io", "parentRefs: [{name: %s}], "+outrankingRoute, parent.GetName(), "PathPrefix(`/`)"))
		Eventually(v.get).WithArguments(ctx, "http://"+plain.host("parent")+"/").Should(reach(plain.namespace, "web"))
		expectShopUntouched(ctx)
	})

	DescribeTable("with allowCatchAll, the same object takes the holder's requests", func(ctx context.Context, build way) {
		Expect(s.change(ctx, plain, func(spec *v1beta3.TenantSpec) { spec.HostValidationConfig = &Policy{AllowCatchAll: new(true)} })).To(Succeed())
		object := build(plain)
		create(ctx, plain.developer, object)
		DeferCleanup(func(ctx context.Context) {
			s.remove(ctx, object)
			awaitShopAt(ctx, holder)
		})
		awaitShopAt(ctx, plain)
	},
		Entry("an IngressRoute for every path", matching("traefik.io", "PathPrefix(`/`)")),
		Entry("an Ingress without a host", hostless),
		Entry("a path matcher that is a rule, before Traefik 3.7.2", withMatcher),
	)
})
