package integration

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admission/v1"
)

var _ = Describe("A malformed review", Ordered, ContinueOnFailure, func() {
	const jsonType = "application/json"
	// sound holds, for each path, a review that is allowed. Every case spoils it in one way.
	var sound map[string]string

	BeforeAll(func() {
		tenant := cluster.NewTenant(ctx)
		review := func(group, kind, spec string) string {
			return fmt.Sprintf(`{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","request":{"uid":"1","operation":"CREATE","dryRun":true,`+
				`"namespace":%q,"kind":{"group":%q,"kind":%q},"object":{"metadata":{"name":"sound"},"spec":%s}}}`, tenant.Namespace, group, kind, spec)
		}
		sound = map[string]string{
			"/validate-hosts":         review("networking.k8s.io", "Ingress", fmt.Sprintf(`{"rules":[{"host":%q}]}`, tenant.Host("app"))),
			"/validate-tenants":       review("tenantoperator.stakater.com", "Tenant", `{}`),
			"/validate-routeservices": review("hostfence.dev", "RouteService", `{"url":"https://auth.example.com"}`),
			"/validate-namespaces":    review("", "Namespace", `{}`),
		}
	})

	post := func(path, contentType, body string, length int) net.Conn {
		conn, err := cluster.Managers[0].DialWebhooks()
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func() { _ = conn.Close() })
		Expect(conn.SetDeadline(time.Now().Add(20 * time.Second))).To(Succeed())
		// The manager may answer before it has read everything.
		go func() {
			_, _ = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: manager\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n%s", path, contentType, length, body)
		}()
		return conn
	}
	answer := func(conn net.Conn) *admissionv1.AdmissionResponse {
		GinkgoHelper()
		response, err := http.ReadResponse(bufio.NewReader(conn), nil)
		Expect(err).NotTo(HaveOccurred())
		defer response.Body.Close()
		var review admissionv1.AdmissionReview
		Expect(json.NewDecoder(response.Body).Decode(&review)).To(Succeed())
		return review.Response
	}
	refusal := func(reason string) OmegaMatcher {
		return And(HaveField("Allowed", false), HaveField("Result.Code", BeElementOf(int32(400), int32(413))), HaveField("Result.Message", MatchRegexp(reason)))
	}
	whole := func(body string) func(string) string { return func(string) string { return body } }
	swap := func(from, to string) func(string) string {
		return func(review string) string { return strings.Replace(review, from, to, 1) }
	}
	object := func(value string) func(string) string { return swap(`"object":`, `"object":`+value+`,"unused":`) }

	AfterEach(func() {
		for path, review := range sound {
			Expect(answer(post(path, jsonType, review, len(review)))).To(HaveField("Allowed", true), path)
		}
		Expect(cluster.Managers[0].Logs()).NotTo(ContainSubstring("panic"))
	})

	DescribeTable("is refused on every path", func(spoil func(string) string, reason string) {
		for path, review := range sound {
			body := spoil(review)
			Expect(answer(post(path, jsonType, body, len(body)))).To(refusal(reason), path)
		}
	},
		Entry("empty", whole(""), "body is empty"),
		Entry("null", whole("null"), "request.uid is missing"),
		Entry("an array", whole("[]"), "cannot unmarshal array"),
		Entry("not text", whole("\x00\xff\xfe"), "yaml|json"),
		Entry("truncated", func(review string) string { return review[:len(review)/2] }, "unexpected end"),
		Entry("oversized", object(`{"a":"`+strings.Repeat("a", 7<<20)+`"}`), "too large"),
		Entry("deeply nested", object(strings.Repeat(`{"a":`, 100_000)+"1"+strings.Repeat("}", 100_000)), "max depth"),
		Entry("without a request", swap(`"request"`, `"unused"`), "request.uid is missing"),
		Entry("with a null request", swap(`"request":`, `"request":null,"unused":`), "request.uid is missing"),
		Entry("of another kind", swap(`"kind":{`, `"kind":{"kind":"Pod"},"unused":{`), `kind "Pod"`),
		Entry("of another operation", swap("CREATE", "DELETE"), `request.operation is "DELETE"`),
		Entry("with a null object", object("null"), "request.object must be"),
		Entry("with a string for an object", object(`"text"`), "request.object must be"),
		Entry("with a field of the wrong type", object(`{"metadata":7}`), "cannot unmarshal number"),
		Entry("of an update without the old object", swap("CREATE", "UPDATE"), "request.oldObject must be"),
	)

	It("is refused for its content type", func() {
		for path, review := range sound {
			Expect(answer(post(path, "text/plain", review, len(review)))).To(refusal("expected application/json"), path)
		}
	})

	It("is refused, and loses its connection, when its body stalls", func() {
		var stalled []net.Conn
		for path, review := range sound {
			stalled = append(stalled, post(path, jsonType, review, len(review)+1))
		}
		for _, conn := range stalled {
			Expect(answer(conn)).To(refusal("i/o timeout"))
			Expect(io.ReadAll(conn)).Error().NotTo(HaveOccurred())
		}
	})
})
