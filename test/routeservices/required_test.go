package routeservices

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
	"github.com/hostfence/hostfence/internal/testing/traffic"
)

const unwanted = "X-Unwanted: yes"

// trail records which services a request passes.
type trail struct {
	mu    sync.Mutex
	names []string
}

func (t *trail) take() (names []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	names, t.names = t.names, nil
	return names
}

func (t *trail) add(name string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.names = append(t.names, name)
}

func (t *trail) through(name string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.add(name)
		next.ServeHTTP(w, r)
	})
}

// firewall refuses what is unwanted. In ForwardAuth it names the user "checked" and sets a cookie.
func firewall(protocol v1alpha1.Protocol) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("X-Unwanted") != "":
			http.Error(w, "firewall", http.StatusForbidden)
		case protocol == v1alpha1.ProtocolCloudFoundry:
			traffic.RouteService("firewall", back).ServeHTTP(w, r)
		default:
			w.Header().Set(userHeader, "checked")
			w.Header().Set("Set-Cookie", "checked=1")
		}
	})
}

// require has the tenant use the service, and returns the warnings.
func require(t *Tenant, namespace string) []string {
	GinkgoHelper()
	stored := t.Stored(ctx)
	return Warnings(ctx, func(ctx context.Context) error {
		return cluster.Edit(ctx, stored, func() {
			stored.Spec.RouteServices.Required = v1beta3.RouteServiceReference{Namespace: namespace, Name: "waf"}
		})
	})
}

func http2Backend(namespace string) gatewayv1.BackendRef {
	GinkgoHelper()
	ref, address := vacantBackend(namespace, "grpc")
	server := &httptest.Server{Config: &http.Server{Handler: traffic.Echo("grpc"), Protocols: &http.Protocols{}}}
	server.Config.Protocols.SetUnencryptedHTTP2(true)
	Eventually(func() (err error) { server.Listener, err = net.Listen("tcp", address); return err }).Should(Succeed())
	server.Start()
	DeferCleanup(server.Close)
	return ref.BackendRef
}

var _ = DescribeTableSubtree("A required service", func(protocol v1alpha1.Protocol) {
	var t *Tenant
	var a *app
	var passed trail
	var platform string
	blocked := And(HaveStatus(http.StatusForbidden), HaveField("Body", "firewall\n"))

	// The rule for / has the tenant's own Cloud Foundry service, which the tenant serves itself. /login has a ForwardAuth one.
	BeforeAll(func() {
		platform = namespaceNamed("platform")
		required := routeService(platform, externalURL(passed.through("required", firewall(protocol))))
		if required.Spec.Protocol = protocol; protocol == v1alpha1.ProtocolForwardAuth {
			required.Spec.ForwardAuth.ResponseHeaders = []string{userHeader}
		}
		create(required)
		t, a = newTenantApp(nil)
		hairpin(t, true, a.host)
		Expect(require(t, platform)).To(BeEmpty())

		own := cluster.NewBackend(ctx, a.namespace, "own", passed.through("own", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("X-Show") != "" {
				traffic.Echo("waf").ServeHTTP(w, r)
			} else {
				traffic.RouteService("own", back).ServeHTTP(w, r)
			}
		})))
		hosting := HTTPRoute(a.namespace, a.host)
		hosting.Spec.Rules = []gatewayv1.HTTPRouteRule{Rule("/inspect", own.Ref())}
		create(hosting)
		ownLogin := forwardAuth(a.namespace, externalURL(passed.through("login", &login{})), userHeader)
		ownLogin.Name = "login"
		create(ownLogin)
		a.addRoute(`
- matches: [{path: {value: /login}}]
  filters: [{type: ExtensionRef, extensionRef: {group: hostfence.dev, kind: RouteService, name: login}}]
- matches: [{path: {value: /moved}}]
  filters: [{type: RequestRedirect, requestRedirect: {hostname: elsewhere.example.net}}]
- matches: [{path: {value: /cors}}]
  filters: [{type: CORS, cors: {allowOrigins: ["https://a.example.net"], allowMethods: [PUT]}}]
- matches: [{path: {type: RegularExpression, value: /open/dropped}}]
- matches: [{path: {value: /added}}]
  filters: [{type: RequestHeaderModifier, requestHeaderModifier: {add: [{name: X_Cf_Proxy_Signature, value: added}]}}]`)
		grpc := GRPCRoute(a.namespace, t.Host("grpc"))
		gateway := Gateway(a.namespace, t.Host("grpc"))
		gateway.Name, gateway.Spec.GatewayClassName = "grpc", "hostfence"
		grpc.Spec.ParentRefs = []gatewayv1.ParentReference{ParentRef(create(gateway), "")}
		grpc.Spec.Rules = []gatewayv1.GRPCRouteRule{{BackendRefs: []gatewayv1.GRPCBackendRef{{BackendRef: http2Backend(a.namespace)}}}}
		create(grpc)
		a.call(a.host, balancer(""))
		a.awaitStatus("Internal", "OnAllowlist")
		if protocol == v1alpha1.ProtocolForwardAuth {
			settle("http://"+t.Host("grpc")+"/shop.Cart/Add", ComeFrom("grpc"))
		} else {
			Eventually(func() ([]gatewayv1.RouteParentStatus, error) {
				err := cluster.Get(ctx, client.ObjectKeyFromObject(grpc), grpc)
				return grpc.Status.Parents, err
			}).Should(ConsistOf(HaveField("Conditions", ContainElement(And(HaveField("Reason", "UnsupportedProtocol"), HaveField("Message",
				`spec.rules[0]: "`+platform+`/waf": gRPC cannot pass a RouteService in the protocol CloudFoundry; use one with ForwardAuth.`))))))
		}
		settle(a.url, ComeFrom("app"))
	})
	BeforeEach(func() { passed.take() })

	It("is passed alone, and before the rule's own of either protocol", func() {
		// A request that returns from a Cloud Foundry service passes the required one again.
		for path, trail := range map[string][]string{"/open": {"required"}, "/login": {"required", "login"}, "/": {"required", "own", "required"}} {
			answer := must(front.Send(ctx, http.MethodPost, a.url+path, "body", asJane))
			Expect(answer).To(And(ComeFrom("app"), HaveField("Seen.Body", "body")), path)
			Expect(passed.take()).To(Equal(trail), path)
			if protocol == v1alpha1.ProtocolForwardAuth {
				Expect(answer).To(tell(userHeader, "checked"), path)
			}
		}
	})

	It("decides on every request, whatever the rule does with it", func() {
		preflight := []string{"Origin: https://a.example.net", "Access-Control-Request-Method: PUT"}
		Expect(front.Send(ctx, http.MethodOptions, a.url+"/cors", "", preflight...)).To(haveHeader("Access-Control-Allow-Methods", "PUT"))
		Expect(get(a.url + "/moved")).To(haveHeader("Location", "https://elsewhere.example.net/moved"))
		passed.take()
		before := a.requests.Load()
		Expect(front.Send(ctx, http.MethodOptions, a.url+"/cors", "", append(preflight, unwanted)...)).To(blocked)
		for _, path := range []string{"/", "/open", "/login", "/moved", "/cors", "/open/dropped", "/inspect"} {
			Expect(get(a.url+path, asJane, unwanted)).To(blocked, path)
		}
		if call := must(get("http://"+t.Host("grpc")+"/shop.Cart/Add", unwanted)); protocol == v1alpha1.ProtocolForwardAuth {
			Expect(call).To(blocked)
		} else {
			Expect(call).To(HaveStatus(http.StatusServiceUnavailable))
		}
		Expect(passed.take()).To(HaveEach("required"))
		Expect(a.requests.Load()).To(Equal(before))
	})

	It("is not skipped with the signature of the tenant's own service", func() {
		shown := must(get(a.url, "X-Show: yes")).Seen.Header
		signed := []string{signature + ": " + shown.Get(signature), metadata + ": " + shown.Get(metadata)}
		Expect(get(a.url, signed...)).To(ComeFrom("app"))
		Expect(get(a.url, append(signed, unwanted)...)).To(blocked)
		Expect(get(a.url+"/open", append(signed, unwanted)...)).To(Or(blocked, failWith(502, "SignatureInvalid")))
	})

	if protocol == v1alpha1.ProtocolForwardAuth {
		It("gives the tenant's service its headers, and the client its cookies", func() {
			Expect(get(a.url, "X-Show: yes", userHeader+": root", "X_Auth_User: root")).To(And(
				ComeFrom("waf"), tell(userHeader, "checked"), HaveField("Body", Not(ContainSubstring("root"))), haveHeader("Set-Cookie", "checked=1")))
			Expect(get(a.url + "/moved")).To(haveHeader("Set-Cookie", "checked=1"))
		})

		It("is not skipped by another tenant's hairpin", func() {
			other, b := newTenantApp(nil)
			hairpin(other, true)
			require(other, platform)
			b.service = create(routeService(b.namespace, a.url+"/open"))
			b.awaitStatus("Internal", "ChainingNotSupported")
			settle(b.url, failWith(502, "ChainingNotSupported"))
		})

		It("is still passed once the Tenant is deleted", func() {
			gone, b := newTenantApp(nil)
			require(gone, platform)
			b.callExternal(traffic.RouteService("waf", back))
			route := b.addRoute(`[{matches: [{path: {value: /checked}}]}]`)
			settle(b.url+"/checked", tell(userHeader, "checked"))
			Eventually(cluster.Get).WithArguments(ctx, client.ObjectKey{Name: b.host}, &v1alpha1.HostClaim{}).Should(Succeed())
			gone.AwaitReady(ctx, metav1.ConditionTrue)

			Expect(cluster.Delete(ctx, gone.Stored(ctx))).To(Succeed())
			Eventually(cluster.DryRun).WithArguments(ctx, Ingress(b.namespace, gone.Host("new"))).Should(BeDenied(v1beta3.TenantNotFound))
			Expect(cluster.Edit(ctx, route, func() { route.Spec.Rules = rulesOf(b.backend(), `[{matches: [{path: {value: /later}}]}]`) })).To(Succeed())
			settle(b.url+"/later", And(tell(userHeader, "checked"), HaveField("Seen.Header", Not(HaveKey(traffic.InspectedBy)))))
			Expect(get(b.url+"/later", unwanted)).To(blocked)
		})

		It("gives 500 and the reason while it is missing or inside a tenant", func() {
			refused := func(reason, problem string) {
				GinkgoHelper()
				awaitFalse(a.route, "ResolvedRefs", reason, fmt.Sprintf("tenant %q must use this RouteService, and %s", t.Name, problem))
				settle(a.url+"/open", HaveStatus(http.StatusInternalServerError))
				Expect(get(a.url + "/moved")).To(HaveStatus(http.StatusInternalServerError))
			}
			const warning = "spec.routeServices.required.namespace: %q %s, so the tenant's routes answer 500; name a RouteService outside every tenant"
			Expect(require(t, "absent")).To(ConsistOf(fmt.Sprintf(warning, "absent", "does not exist")))
			refused("BackendNotFound", "it does not exist")
			Expect(require(t, a.namespace)).To(ConsistOf(fmt.Sprintf(warning, a.namespace, fmt.Sprintf("belongs to tenant %q", t.Name))))
			refused("RefNotPermitted", "it is in a tenant's namespace")
		})
		return
	}

	It("keeps its signature from the backend, whatever a filter adds", func() {
		Expect(get(a.url + "/added")).To(And(ComeFrom("app"), tell("X_cf_proxy_signature", "added"), HaveField("Seen.Header", Not(HaveKey(signature)))))
	})

	It("leaves no room for the signature of an external call to the tenant's own route, and the status says so", func() {
		hairpin(t, false)
		a.awaitStatus("External", "ChainingNotSupported")
	})
},
	Entry("in Cloud Foundry's protocol", Ordered, ContinueOnFailure, v1alpha1.ProtocolCloudFoundry),
	Entry("in ForwardAuth", Ordered, ContinueOnFailure, v1alpha1.ProtocolForwardAuth),
)
