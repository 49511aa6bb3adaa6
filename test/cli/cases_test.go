package cli

import (
	"fmt"
	"strings"

	routev1 "github.com/openshift/api/route/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

type agreementCase struct {
	name   string
	object client.Object
	// want keeps the two sides from agreeing on a wrong answer.
	want string
}

func tenant(name string, policy Policy) *v1beta3.Tenant {
	return &v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: v1beta3.TenantSpec{HostValidationConfig: &policy}}
}

// world is what the cases live in. Each namespace is named after its tenant, and "orphan" has no Tenant.
func world() []client.Object {
	edge := Gateway("platform", "edge.a.test", "edge.z.test", "")
	edge.Name = "edge"
	objects := []client.Object{
		tenant("a", Policy{AllowedDomains: []string{"a.test"}, AllowedRegex: `[a-z]+\.pool\.test`, Shared: []string{"both.pool.test"}}),
		tenant("b", Policy{Allowed: []string{"named.pool.test"}, AllowedRegex: `[a-z]+\.pool\.test`, Shared: []string{"both.pool.test"}, DenyWildcards: new(true)}),
		tenant("lenient", Policy{Mode: "Warn", AllowedRegex: `[a-z]+\.pool\.test`}),
		tenant("catcher", Policy{Allowed: []string{"catcher.test"}, ExclusiveDomains: []string{"lent.a.test"}, AllowCatchAll: new(true)}),
		tenant("open", Policy{}),
		&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "platform"}},
	}
	for _, name := range []string{"a", "b", "lenient", "catcher", "open", "orphan"} {
		objects = append(objects, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{TenantLabel: name}}})
	}
	return append(objects, edge)
}

func with[T client.Object](object T, change func(T)) T {
	change(object)
	return object
}

func objectCases() (all []agreementCase) {
	const notAllowed, required, claimed = "violation HostNotAllowed", "violation HostRequired", "violation HostClaimed"
	for _, pair := range [][2]client.Object{
		{Ingress("a", "www.a.test"), Ingress("a", "www.z.test")},
		{Route("a", "www.a.test"), Route("a", "www.z.test")},
		{HTTPRoute("a", "www.a.test"), HTTPRoute("a", "www.z.test")},
		{GRPCRoute("a", "www.a.test"), GRPCRoute("a", "www.z.test")},
		{TLSRoute("a", "www.a.test"), TLSRoute("a", "www.z.test")},
		{Gateway("a", "www.a.test"), Gateway("a", "www.z.test")},
		{ListenerSet("a", "www.a.test"), ListenerSet("a", "www.z.test")},
	} {
		all = append(all, agreementCase{fmt.Sprintf("a granted %T", pair[0]), pair[0], ""}, agreementCase{fmt.Sprintf("a foreign %T", pair[1]), pair[1], notAllowed})
	}
	annotated := func(key, value string) client.Object {
		return with(Ingress("a", "www.a.test"), func(i *networkingv1.Ingress) { i.Annotations = map[string]string{key: value} })
	}
	child := func(parent, section string) client.Object {
		return with(HTTPRoute("a"), func(r *gatewayv1.HTTPRoute) {
			r.Spec.ParentRefs[0] = ParentRef(&gatewayv1.Gateway{ObjectMeta: metav1.ObjectMeta{Namespace: "platform", Name: parent}}, section)
		})
	}
	return append(all, []agreementCase{
		{"two foreign hosts among three", Ingress("a", "x.z.test", "www.a.test", "y.z.test"), notAllowed + ", " + notAllowed},
		{"a foreign TLS host", with(Ingress("a", "www.a.test"), func(i *networkingv1.Ingress) {
			i.Spec.TLS = []networkingv1.IngressTLS{{Hosts: []string{"tls.z.test"}}}
		}), notAllowed},
		{"a granted wildcard", Ingress("a", "*.w.a.test"), ""},
		{"a denied wildcard", Ingress("b", "*.pool.test"), "violation WildcardDenied"},
		{"a Route for a whole subdomain", with(Route("a", "www.pool.test"), func(r *routev1.Route) { r.Spec.WildcardPolicy = routev1.WildcardPolicySubdomain }), notAllowed},

		{"a granted alias", annotated("nginx.ingress.kubernetes.io/server-alias", "alias.a.test"), ""},
		{"a foreign alias", annotated("nginx.ingress.kubernetes.io/server-alias", "alias.a.test, alias.z.test"), notAllowed},
		{"an alias pattern", annotated("nginx.ingress.kubernetes.io/server-alias", "~.*"), required},
		{"a foreign DNS name", annotated("external-dns.alpha.kubernetes.io/hostname", "DNS.z.test."), notAllowed},
		{"a malformed DNS name", annotated("external-dns.alpha.kubernetes.io/hostname", "a_b.a.test"), "violation HostInvalid"},

		{"a rule without a host", Ingress("a", ""), required},
		{"a default backend", with(Ingress("a"), func(i *networkingv1.Ingress) { i.Spec.DefaultBackend = IngressBackend() }), required},
		{"a Route without a host", Route("a", ""), required},
		{"a listener without a hostname", Gateway("a", ""), required},
		{"a permitted catch-all", Ingress("catcher", ""), ""},

		{"a parent in the tenant", HTTPRoute("a"), ""},
		{"a granted listener elsewhere", child("edge", "listener-0"), ""},
		{"a foreign listener elsewhere", child("edge", "listener-1"), notAllowed},
		{"a listener elsewhere without a hostname", child("edge", "listener-2"), required},
		{"a whole Gateway elsewhere", child("edge", ""), required},
		{"a whole Gateway that does not exist", child("none", ""), required},

		{"a foreign host in Warn mode", Ingress("lenient", "warn.z.test"), "warning HostNotAllowed"},
		{"a catch-all in Warn mode", Ingress("lenient", ""), "warning HostRequired"},
		{"any host without a grant", Ingress("open", "any.y.test"), ""},
		{"a catch-all without a grant", Ingress("open", ""), required},
		{"a snippet with NGINX's variable", annotated("nginx.ingress.kubernetes.io/server-snippet", "return 200 $host;"), required},
		{"a Tenant that does not exist", Ingress("orphan", "orphan.y.test"), "violation TenantNotFound"},

		{"the first to a name", Ingress("a", "first.pool.test"), ""},
		{"the second to a name, in another kind", HTTPRoute("b", "first.pool.test"), claimed},
		{"the second to a name, in Warn mode", Ingress("lenient", "first.pool.test"), claimed},
		{"the second to a name, without a grant", Ingress("open", "first.pool.test"), claimed},
		{"a name under another's wildcard", Ingress("open", "x.w.a.test"), claimed},
		{"the first to a shared name", Ingress("a", "both.pool.test"), ""},
		{"the second to a shared name", Ingress("b", "both.pool.test"), ""},
		{"the third to a name that two share", Ingress("lenient", "both.pool.test"), claimed},
		{"a name in another's exclusive domain", Ingress("a", "www.lent.a.test"), claimed},
		{"a name that the tenant lists", Ingress("b", "named.pool.test"), ""},
		{"a name that another lists and uses", Ingress("a", "named.pool.test"), claimed},
	}...)
}

func tenantCases() []agreementCase {
	const config = "spec.hostValidationConfig."
	listing := func(namespace string) client.Object {
		return with(tenant("new", Policy{}), func(t *v1beta3.Tenant) { t.Spec.Namespaces.WithoutTenantPrefix = []string{namespace} })
	}
	return []agreementCase{
		{"a sound Tenant", tenant("new", Policy{Allowed: []string{"new.test"}}), ""},
		{"a URL for a name", tenant("new", Policy{Allowed: []string{"new.test", "https://new.test/"}}), config + "allowed[1]"},
		{"a wildcard for a domain", tenant("new", Policy{AllowedDomains: []string{"*.new.test"}}), config + "allowedDomains[0]"},
		{"another's exclusive domain", tenant("new", Policy{ExclusiveDomains: []string{"new.test", "lent.a.test"}}), config + "exclusiveDomains[1]"},
		{"a broken regex", tenant("new", Policy{AllowedRegex: "(new"}), config + "allowedRegex"},
		{"a regex past its limit", tenant("new", Policy{AllowedRegex: strings.Repeat("a", 4097)}), config + "allowedRegex"},
		{"catch-alls without wildcards", tenant("new", Policy{AllowCatchAll: new(true), DenyWildcards: new(true)}), config + "allowCatchAll"},
		{"a mode in lower case", tenant("new", Policy{Mode: "warn"}), config + "mode"},
		{"a name in upper case", tenant("New", Policy{}), "metadata.name"},
		{"a name past its limit", tenant(strings.Repeat("n", 64), Policy{}), "metadata.name"},
		{"a malformed namespace", listing("New_Namespace"), "spec.namespaces.withoutTenantPrefix[0]"},
		{"a system namespace", listing("kube-system"), "spec.namespaces.withoutTenantPrefix[0]"},
		{"another tenant's namespace", listing("a"), "spec.namespaces.withoutTenantPrefix[0]"},
	}
}
