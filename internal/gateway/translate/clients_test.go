package translate_test

import (
	"crypto/tls"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/hostfence/hostfence/internal/testing/traffic"
)

func TestTLS12HasOnlyECDHEWithAEAD(t *testing.T) {
	b, g := serveRules(t, traffic.Echo("web"), toWeb)
	var accepted []string
	for _, suite := range slices.Concat(tls.CipherSuites(), tls.InsecureCipherSuites()) {
		for _, host := range []string{"a.test", "unknown.test"} { // Their keys are ECDSA and RSA.
			config := &tls.Config{ServerName: host, InsecureSkipVerify: true, MaxVersion: tls.VersionTLS12, CipherSuites: []uint16{suite.ID}}
			if conn, err := tls.Dial("tcp", b.settings.HTTPS.String(), config); err == nil {
				accepted = append(accepted, suite.Name)
				must(t, conn.Close())
			}
		}
	}
	g.Expect(accepted).To(ConsistOf(
		"TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256", "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384", "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256",
		"TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256", "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384", "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256",
	))
}

func TestOnlyATrustedPeerDescribesTheRequest(t *testing.T) {
	t.Parallel()
	b, g, web := startBench(t), NewWithT(t), serve(t, traffic.Echo("web"))
	const rules = toWeb + `  - {matches: [{path: {value: /h2c}}], backendRefs: [{name: h2c, port: $web}]}
  - matches: [{path: {value: /edited}}]
    backendRefs: [{name: web, port: $web}]
    filters: [{type: RequestHeaderModifier, requestHeaderModifier: {add: [{name: X-Forwarded-Prefix, value: /shop}, {name: Proxy, value: rule}]}}]
`
	relayed := []string{
		"Client-Ip", "True-Client-Ip", "X-Client-Ip", "X-Forwarded-Prefix", "X-Forwarded-Protocol", "X-Forwarded-Scheme", "X-Forwarded-Server",
		"X-Forwarded-Ssl", "X-Original-Method", "X-Original-Uri", "X-Original-Url", "X-Rewrite-Url", "X-Scheme",
	}
	var lines []string
	for _, name := range append(relayed, "Proxy", "X-Hostfence-Rule", "X-Hostfence-Token", "X-Hostfence-Authority", "X-Hostfence-Method", "X-Hostfence-Uri") {
		for _, spelled := range []string{name, strings.Replace(name, "-", "_", 1), strings.ReplaceAll(name, "-", "_"), strings.ReplaceAll(name, "-", ".")} {
			lines = append(lines, spelled+": claimed")
		}
	}
	for settings, want := range map[string][]string{"{}": nil, "{trustedProxies: [10.0.0.0/8]}": nil, "{trustedProxies: [127.0.0.1/32]}": relayed} {
		b.load(t, "settings: "+settings+oneHost+rules, map[string]any{"web": web})
		for _, path := range []string{"/", "/h2c", "/edited"} {
			seen := b.get(t, path, lines...).seen
			g.Expect(seen.Backend).To(Equal("web"))
			g.Expect(slices.Contains(seen.Header["X-Forwarded-Prefix"], "/shop")).To(Equal(path == "/edited"))
			maps.DeleteFunc(seen.Header, func(_ string, values []string) bool { return !strings.Contains(fmt.Sprint(values), "claimed") })
			g.Expect(slices.Sorted(maps.Keys(seen.Header))).To(Equal(want), "%s with %s", path, settings)
		}
	}
}

func TestAPreflightMatchesByWhatItAsksFor(t *testing.T) {
	// The rule that answers a preflight shows in its maxAge.
	rule := func(match string, maxAge int) string {
		return fmt.Sprintf("  - {matches: [%s], backendRefs: [{name: web, port: $web}], filters: [{type: CORS, cors: {allowOrigins: ['*'], maxAge: %d}}]}\n", match, maxAge)
	}
	b, g := serveRules(t, traffic.Echo("web"), rule("{method: PUT}", 1)+rule("{method: DELETE}", 2)+
		rule("{path: {value: /v}, method: POST, headers: [{name: X-Version, value: '2'}]}", 3)+
		rule("{path: {value: /exempt/a}, method: PUT}", 4)+rule("{path: {value: /exempt}, method: OPTIONS}", 5)+
		"  - {matches: [{method: PATCH}], backendRefs: [{name: web, port: $web}]}\n")
	const origin = "Origin: https://b.test"
	for _, c := range []struct{ path, method, headers, want string }{
		{"/", "PUT", "", "204 1"},
		{"/", "DELETE", "", "204 2"},
		{"/", "GET", "", "404 "},
		{"/", "PATCH", "", "404 "},
		{"/v/below", "PUT", "x-version", "204 1"},
		{"/v", "POST", "content-type,x-version", "204 3"},
		{"/v", "POST", "x-versions,ax-version", "404 "},
		{"/exempt/a", "PUT", "", "204 5"},
	} {
		a := b.do(t, http.MethodOptions, c.path, origin, "Access-Control-Request-Method: "+c.method, "Access-Control-Request-Headers: "+c.headers)
		g.Expect(fmt.Sprint(a.StatusCode, " ", a.Header.Get("Access-Control-Max-Age"))).To(Equal(c.want), "%+v", c)
	}

	// Any other request matches by what it has.
	g.Expect(b.do(t, http.MethodPut, "/", origin).seen.Method).To(Equal("PUT"))
	g.Expect(b.do(t, http.MethodPost, "/v", origin, "X-Version: 2").seen.Method).To(Equal("POST"))
	g.Expect(b.get(t, "/", origin, "Access-Control-Request-Method: PUT").StatusCode).To(Equal(http.StatusNotFound))
	g.Expect(b.do(t, http.MethodOptions, "/", "Access-Control-Request-Method: PUT").StatusCode).To(Equal(http.StatusNotFound))
	g.Expect(b.do(t, http.MethodPost, "/v", origin, "Access-Control-Request-Headers: x-version").StatusCode).To(Equal(http.StatusNotFound))
}

func TestARuleThatFailsKeepsItsCORS(t *testing.T) {
	rule := func(path, origin, other string) string {
		return fmt.Sprintf("  - {matches: [{path: {value: %s}}], backendRefs: [{name: web, port: $web}], filters: [{type: CORS, cors: {allowOrigins: [%q]}}, %s]}\n", path, origin, other)
	}
	const absent, invalid = "{type: ExtensionRef, extensionRef: {group: hostfence.dev, kind: RouteService, name: absent}}", "{type: URLRewrite, urlRewrite: {hostname: '_'}}"
	b, g := serveRules(t, traffic.Echo("web"), toWeb+rule("/unbound", "*", absent)+rule("/invalid", "*", invalid)+rule("/origin", "b.test", absent))
	for path, want := range map[string]string{"/unbound": "500 https://b.test", "/invalid": "500 https://b.test", "/origin": "500 "} {
		a := b.get(t, path, "Origin: https://b.test")
		g.Expect(fmt.Sprint(a.StatusCode, " ", a.Header.Get("Access-Control-Allow-Origin"))).To(Equal(want), path)
	}
}
