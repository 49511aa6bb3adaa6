package routeservices

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
	"github.com/hostfence/hostfence/internal/testing/traffic"
)

const (
	userHeader = "X-Auth-User"
	asJane     = "X-Session: jane"
)

// login is a ForwardAuth service that approves a request with X-Session, whose value is the user's name.
// Other headers of the request make it misbehave, or set cookies.
type login struct{ asked atomic.Pointer[traffic.Seen] }

func (l *login) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	l.asked.Store(&traffic.Seen{Method: r.Method, URI: r.RequestURI, Body: string(body), Header: r.Header})
	w.Header()["Set-Cookie"] = r.Header["X-Set-Cookie"]
	status, _ := strconv.Atoi(r.Header.Get("X-Refuse-With"))
	switch user := r.Header.Get("X-Session"); {
	case r.Header.Get("X-Hang-Up") != "":
		panic(http.ErrAbortHandler)
	case status != 0:
		w.Header().Set("Location", "https://login.example.net/?next=1")
		w.Header().Set("WWW-Authenticate", "Bearer")
		http.Error(w, "refused", status)
	case user == "":
		http.Error(w, "log in", http.StatusUnauthorized)
	case user != "nameless":
		w.Header().Set(userHeader, user)
		w.Header().Set("X-Unlisted", "secret")
	}
}

var _ = DescribeTableSubtree("A ForwardAuth call", func(resolution v1alpha1.Resolution, reason string) {
	var t *Tenant
	var a *app
	var service login
	var hosting *gatewayv1.HTTPRoute
	var lb *traffic.Balancer

	BeforeAll(func() {
		t, a = newTenantApp(nil)
		hairpin(t, resolution == "Internal", a.host)
		hosting = HTTPRoute(a.namespace, a.host)
		hosting.Spec.Rules = []gatewayv1.HTTPRouteRule{Rule("/auth", cluster.NewBackend(ctx, a.namespace, "login", &service).Ref())}
		create(hosting)
		a.addRoute(`[{matches: [{path: {value: /added}}], filters: [BOUND,
  {type: RequestHeaderModifier, requestHeaderModifier: {add: [{name: X_Auth_User, value: added}]}}]},
  {matches: [{path: {value: /cors}}], filters: [BOUND, {type: CORS, cors: {allowOrigins: ["https://a.example.net"]}}]}]`)
		lb = external(a.host, &service)
		a.service = create(forwardAuth(a.namespace, fmt.Sprintf("https://%s:%d/auth?realm=shop", a.host, lb.Port()), userHeader, "Authorization"))
		a.awaitStatus(resolution, reason)
		settle(a.url, HaveStatus(http.StatusUnauthorized))
	})

	It("has the request's headers and a description of it, and no body", func() {
		Expect(front.Send(ctx, http.MethodPut, a.url+"/a%2Fb?q=%20;x", "body", asJane, "Authorization: Bearer mine",
			"X-Forwarded-Uri: /open", "X-Forwarded_Uri: /open", "X-Forwarded-Method: GET", "X-Forwarded-Host: other.example", "X-Forwarded-Proto: http",
			"Proxy: evil.example", "X-Original-URL: /open", "X_Original-URL: /open", "X-Forwarded-Prefix: /open",
			"X-Forwarded-For: 192.0.2.1")).To(And(ComeFrom("app"), HaveField("Seen.Method", "PUT"), HaveField("Seen.URI", "/a%2Fb?q=%20;x")))
		asked := traffic.Answer{Seen: *service.asked.Load()}
		Expect(asked).To(And(HaveField("Seen.Method", "GET"), HaveField("Seen.URI", "/auth?realm=shop"), HaveField("Seen.Body", ""),
			tell("Authorization", "Bearer mine"), tell("X-Forwarded-Method", "PUT"), tell("X-Forwarded-Proto", "https"),
			tell("X-Forwarded-Host", a.host), tell("X-Forwarded-Uri", "/a%2Fb?q=%20;x"), tell("X-Forwarded-For", "127.0.0.1")))
		Expect(asked.Seen.Header).NotTo(HaveKey(Or(HavePrefix("X-Hostfence-"), ContainSubstring("_"), BeElementOf("Proxy", "X-Original-Url", "X-Forwarded-Prefix"))))
	})

	It("lets a page read any answer of a rule with CORS", func() {
		const page = "https://a.example.net"
		for header, status := range map[string]int{asJane: 200, "X-Refuse-With: 302": 302, "X-Refuse-With: 401": 401, "X-Hang-Up: yes": 502} {
			Expect(get(a.url+"/cors", header, "Origin: "+page)).To(And(HaveStatus(status), haveHeader("Access-Control-Allow-Origin", page)))
			for path, origin := range map[string]string{"/cors": "https://b.example.net", "/": page} {
				Expect(get(a.url+path, header, "Origin: "+origin)).To(And(HaveStatus(status), HaveField("Header", Not(HaveKey("Access-Control-Allow-Origin")))))
			}
		}
	})

	It("leaves the body to the backend, with or without a length", func() {
		body := strings.Repeat("0123456789", 100_000)
		for _, reader := range []io.Reader{strings.NewReader(body), io.MultiReader(strings.NewReader(body))} {
			request := must(http.NewRequest(http.MethodPost, a.url, reader))
			request.Header.Set("X-Session", "jane")
			Expect(front.Do(request)).To(HaveHTTPBody(ContainSubstring(`"Body":%q`, body)))
		}
	})

	It("gives the client any other answer than 2xx, whole", func() {
		before := a.requests.Load()
		for _, status := range []int{302, 401, 403, 418, 429, 500, 502, 503} {
			Expect(front.Send(ctx, http.MethodPost, a.url, "body", fmt.Sprint("X-Refuse-With: ", status), "X-Set-Cookie: a=1; Path=/", "X-Set-Cookie: b=2")).To(And(
				HaveStatus(status), HaveField("Body", "refused\n"), haveHeader("Location", "https://login.example.net/?next=1"),
				haveHeader("Set-Cookie", "a=1; Path=/", "b=2"), haveHeader("Www-Authenticate", "Bearer"), HaveField("Header", Not(HaveKey(HavePrefix("X-Hostfence-"))))))
		}
		Expect(front.Send(ctx, http.MethodPost, a.url, strings.Repeat("x", 4<<20))).To(HaveStatus(http.StatusUnauthorized))
		Expect(a.requests.Load()).To(Equal(before))
	})

	It("gives the backend the listed headers, and never a client's values in any spelling", func() {
		forged := []string{userHeader + ": root", "x-auth-user: root", "X_Auth_User: root", "X.Auth.User: root", "Authorization: root"}
		for _, path := range []string{"/", "/added"} {
			for _, user := range []string{"jane", "nameless"} {
				answer := must(get(a.url+path, append(forged, "X-Session: "+user)...))
				Expect(answer).To(And(ComeFrom("app"), HaveField("Body", Not(Or(ContainSubstring("root"), ContainSubstring("secret"))))))
				Expect(answer.Seen.Header.Get(userHeader)).To(Equal(strings.TrimPrefix(user, "nameless")))
			}
		}
		Expect(get(a.url, asJane, "X-Auth_User: root")).To(failWith(400, "HeaderRefused"))
	})

	It("gives the client the cookies of an approval, all or none", func() {
		cookies := []string{asJane, "X-Set-Cookie: a=1; Path=/", "X-Set-Cookie: b=2", "X-Set-Cookie: c=3", "X-Set-Cookie: d=4"}
		Expect(get(a.url, cookies...)).To(And(ComeFrom("app"), haveHeader("Set-Cookie", "a=1; Path=/", "b=2", "c=3", "d=4")))
		Expect(get(a.url, append(cookies, "X-Set-Cookie: e=5")...)).To(And(ComeFrom("app"), HaveField("Header", Not(HaveKey("Set-Cookie")))))
	})

	It("shows in the metric and the access log, and goes the way that they say", func() {
		labels := controlplane.Labels{"tenant": t.Name, "resolution": string(resolution)}
		before := metric("hostfence_route_service_calls_total", labels)
		Expect(get(a.url+"/logged", asJane)).To(ComeFrom("app"))
		Expect(metric("hostfence_route_service_calls_total", labels)).To(Equal(before + 1))
		leftTheGateway := lb.Connections.Load() > 0
		Expect(leftTheGateway).To(Equal(resolution == "External"))
		Eventually(cluster.Gateways[0].Logs).Should(MatchRegexp(`"host":"%s".*"path":"/logged".*"routeService":"%s"`, a.host, resolution))
	})

	It("that fails is 502, never the backend", func() {
		labels := controlplane.Labels{"reason": "Unreachable"}
		requests, failures := a.requests.Load(), metric("hostfence_route_service_failures_total", labels)
		Expect(get(a.url, asJane, "X-Hang-Up: yes")).To(failWith(502, "Unreachable"))
		Expect(metric("hostfence_route_service_failures_total", labels)).To(Equal(failures + 1))
		if resolution == "Internal" {
			By("losing the service's backend")
			Expect(cluster.Edit(ctx, hosting, func() { hosting.Spec.Rules[0].BackendRefs[0].Name = "gone" })).To(Succeed())
			settle(a.url, failWith(502, "Unreachable"))
		}
		Expect(a.requests.Load()).To(Equal(requests))
	})
},
	Entry("that is external", Ordered, ContinueOnFailure, v1alpha1.ResolutionExternal, "HairpinningDisabled"),
	Entry("that hairpins", Ordered, ContinueOnFailure, v1alpha1.ResolutionInternal, "OnAllowlist"),
)
