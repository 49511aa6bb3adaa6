package routeservices

import (
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"regexp"
	"strings"

	"github.com/oauth2-proxy/mockoidc"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/hostfence/hostfence/api/v1alpha1"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
	"github.com/hostfence/hostfence/internal/testing/traffic"
)

// documentedFlags returns the manual's flags for oauth2-proxy.
func documentedFlags() []string {
	GinkgoHelper()
	command := regexp.MustCompile("(?s)\noauth2-proxy (.*?)```").FindSubmatch(must(os.ReadFile("../../docs/gateway/route-services.md")))
	Expect(command).NotTo(BeNil())
	return strings.Fields(strings.ReplaceAll(string(command[1]), `\`, ""))
}

var _ = Describe("An unmodified oauth2-proxy", func() {
	It("logs a browser in, brings it back to the URL that it asked for, and tells the backend its user", func() {
		provider := must(mockoidc.Run())
		DeferCleanup(provider.Shutdown)
		t, a := newTenantApp(nil)
		ref, address := vacantBackend(a.namespace, "oauth2-proxy")
		// Of two values for a flag, the later counts.
		DeferCleanup(must(cluster.StartOAuth2Proxy(ctx, append(documentedFlags(), "--http-address="+address, "--oidc-issuer-url="+provider.Issuer(),
			"--client-id="+provider.ClientID, "--client-secret="+provider.ClientSecret, "--cookie-secret="+strings.Repeat("k", 32),
			"--redirect-url="+a.url+"/oauth2/callback")...)))
		Expect(cluster.Edit(ctx, a.route, func() { a.route.Spec.Rules[1] = Rule("/oauth2", ref) })).To(Succeed())
		lb := balancer(cluster.Gateways[0].HTTPSAddress)
		a.service = create(forwardAuth(a.namespace, fmt.Sprintf("https://%s:%d/oauth2/check", a.host, lb.Port()),
			"X-Auth-Request-Preferred-Username", "X-Auth-Request-Email"))

		logIn := func(resolution v1alpha1.Resolution, reason string) {
			By(string(resolution))
			a.awaitStatus(resolution, reason)
			settle(a.url, HaveStatus(http.StatusFound))
			browser := traffic.NewClient(cluster.Gateways[0], ca)
			browser.Jar = must(cookiejar.New(nil))
			const asked = "/cart/a%20b?item=7&colour=red"
			before := a.requests.Load()

			toProvider := must(browser.Send(ctx, http.MethodGet, a.url+asked, "", "X-Auth-Request-Email: root@example.com"))
			Expect(toProvider.Header.Get("Location")).To(HavePrefix(provider.AuthorizationEndpoint()))
			direct := &traffic.Client{Client: &http.Client{CheckRedirect: browser.CheckRedirect}}
			toCallback := must(direct.SendWithoutWaiting(ctx, http.MethodGet, toProvider.Header.Get("Location"), ""))
			Expect(toCallback.Header.Get("Location")).To(HavePrefix(a.url+"/oauth2/callback"), toCallback.Body)
			toApp := must(browser.Send(ctx, http.MethodGet, toCallback.Header.Get("Location"), ""))
			Expect(toApp).To(HaveStatus(http.StatusFound))
			target := must(must(url.Parse(a.url)).Parse(toApp.Header.Get("Location"))).String()
			Expect(target).To(Equal(a.url + asked))
			Expect(a.requests.Load()).To(Equal(before))

			user := mockoidc.DefaultUser()
			Expect(browser.Send(ctx, http.MethodPost, target, "order", "X-Auth-Request-Email: root@example.com")).To(And(
				ComeFrom("app"), HaveField("Seen.URI", asked), HaveField("Seen.Body", "order"),
				tell("X-Auth-Request-Preferred-Username", user.PreferredUsername), tell("X-Auth-Request-Email", user.Email)))
		}
		logIn("External", "HairpinningDisabled")
		hairpin(t, true, a.host)
		logIn("Internal", "OnAllowlist")
	})
})
