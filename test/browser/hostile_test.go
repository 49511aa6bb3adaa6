package browser

import (
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	. "github.com/onsi/gomega"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/access"
	"github.com/hostfence/hostfence/internal/cli/report"
	"github.com/hostfence/hostfence/internal/testing/invented"
)

// saying puts the text wherever a user's can be, and in places that the API server would refuse it for.
func saying(text string) report.Input {
	c := invented.New()
	t := c.AddTenant("red", "{namespaces: {withTenantPrefix: [prod]}, imageRegistries: {allowed: [example.com]}}")
	t.Spec.Desc, t.Spec.StorageClasses = text, &v1beta3.AllowList{Allowed: []string{text}}
	t.Spec.HostValidationConfig = &v1beta3.HostValidationConfig{
		Allowed: []string{"red.example.com"}, Exceptions: []v1beta3.HostException{{Host: "old.example.com", Until: "2027-03-02T00:00:00Z", Reason: text}},
	}
	invented.SetQuota(t, text, "pods 1/2")
	t.Status.Conditions[0].Status, t.Status.Conditions[0].Message = "False", text
	c.AddIngress("red-prod", text, "red.example.com", text)
	c.AddPod("red-prod", text, text)
	c.AddTenant(text, "{}")
	c.Access.Rows = []access.Row{{Tenant: "red", Namespace: "red-prod", Kind: "User", Subject: text, Role: text, Source: access.FromRoleBinding, Binding: text}}
	c.Access.Unread = []string{text}
	in := c.Input("")
	in.Cluster = text
	return in
}

// structure gives the kinds of elements and attributes in the page.
const structure = `[...new Set([...document.all].flatMap((e) => [e.tagName, ...e.getAttributeNames().map((name) => e.tagName + " " + name)]))].sort()`

func TestUsersTextStaysText(t *testing.T) {
	plain := eval[[]string](open(t, saying("plain text")), structure)
	for name, c := range map[string]struct{ text, shown string }{
		"markup":            {text: `</title></td></style></script><script>window.ran = true</script><img src="absent.png" onerror="window.ran = true"><!--`},
		"an attribute":      {text: `" autofocus onfocus="window.ran = true" x=' {{.Policy}} &lt; javascript:`},
		"other scripts":     {text: "Bücher 書店 🙂"},
		"hidden characters": {text: "a\u202eb\x1b[2Jc\u200b", shown: `a\u202eb\x1b[2Jc\u200b`},
		"one long word":     {text: strings.Repeat("W", 200) + "!"},
	} {
		t.Run(name, func(t *testing.T) {
			if c.shown == "" {
				c.shown = c.text
			}
			// The escaping must be enough by itself, since a mail program may drop the policy.
			b := newTab(t, saying(c.text))
			_, err := chromedp.Call(b.ctx, page.SetBypassCSP, page.SetBypassCSPParams{Enabled: true})
			b.Expect(err).NotTo(HaveOccurred())
			b.do(chromedp.Navigate(b.address))
			b.layOutAll(1200)
			b.Expect(eval[[]string](b, structure)).To(Equal(plain))
			b.Expect(b.shown("#tenant-red header p")).To(ConsistOf(c.shown))
			b.Expect(b.shown("#tenant-red .access td:first-child")).To(ConsistOf(c.shown + " User"))
			b.Expect(b.shown("h3")).To(ConsistOf("red", c.shown))
			b.Expect(eval[[]string](b, overflowing)).To(BeEmpty())

			b.search("<img src=a>")
			b.Expect(b.shown("#matches")).To(ConsistOf(ContainSubstring("<img src=a>")))
			b.Expect(eval[bool](b, `"ran" in window || document.images.length > 0`)).To(BeFalse())
			b.expectSelfContained()
		})
	}
}

func TestPolicyRefusesWhatIsAdded(t *testing.T) {
	b := open(t, invented.New().Input(""))
	refused := eval[[]string](b, `new Promise((done) => {
		const refused = new Set();
		addEventListener("securitypolicyviolation", (e) => refused.add(e.effectiveDirective).size === 4 && done([...refused]));
		const add = (tag, fields) => document.body.append(Object.assign(document.createElement(tag), fields));
		add("img", {src: "absent.png"});
		add("style", {textContent: "body {display: none}"});
		fetch("absent.json").catch(() => {});
		try { document.body.innerHTML = "<b></b>"; } catch {}
		setTimeout(() => done([...refused]), 20000);
	})`)
	b.Expect(refused).To(ConsistOf("img-src", "style-src-elem", "connect-src", "require-trusted-types-for"))
}
