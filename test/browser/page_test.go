package browser

import (
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	. "github.com/onsi/gomega"

	"github.com/hostfence/hostfence/internal/testing/invented"
)

const rows = ".overview tbody th"

func worstFirst() []string {
	return []string{"analytics", "marketing", "search", "support", "shop", "payments", "docs"}
}

// layOutAll makes the window higher than the page, since what is out of view has no layout.
func (b *tab) layOutAll(width int64) {
	b.do(chromedp.EmulateViewport(width, 12000))
	eval[bool](b, `new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(true))))`)
}

func TestOpensAndLoadsNothing(t *testing.T) {
	b := open(t, invented.Company().Input(""))
	b.Expect(b.shown(rows)).To(Equal(worstFirst()))
	b.Expect(b.shown("h3")).To(Equal(worstFirst()))
	b.Expect(b.shown(".dispute, .delegation")).To(Equal([]string{"disputed by marketing", "delegated from shop"}))
	b.Expect(eval[string](b, `getComputedStyle(document.querySelector("#tenant-shop .bar")).backgroundImage`)).To(ContainSubstring(" 92%"))
	b.Expect(eval[[]string](b, `[...document.links].map((a) => a.getAttribute("href")).filter((to) => !document.getElementById(to.slice(1)))`)).To(BeEmpty())
	b.expectSelfContained()
}

func TestIsWholeWithoutScript(t *testing.T) {
	b := newTab(t, invented.Company().Input(""))
	_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	b.Expect(err).NotTo(HaveOccurred())
	b.do(chromedp.Navigate(b.address))
	b.Expect(b.shown("input")).To(BeEmpty(), "a search that cannot work is not offered")
	b.Expect(b.shown(rows)).To(Equal(worstFirst()))
	b.Expect(b.shown(".violations b.bad")).To(Equal([]string{"HostClaimed", "HostNotAllowed", "RegistryNotAllowed"}))
	b.Expect(b.shown(".dispute")).To(HaveLen(1))
}

func TestSearchByKeyboard(t *testing.T) {
	b := open(t, invented.Company().Input(""))
	b.search("NEWS.apps")
	b.Expect(b.shown(rows)).To(Equal([]string{"marketing", "support"}))
	b.Expect(b.shown("h3")).To(Equal([]string{"marketing", "support"}))
	b.Expect(b.shown(".name, .labels span")).To(Equal([]string{"example.com", "apps.example.com", "news.apps.example.com"}))
	b.Expect(b.shown("#matches")).To(ConsistOf(`Only what matches "NEWS.apps": 2 of 7 tenants, and 1 in the tree of names`))
	b.Expect(eval[int](b, `CSS.highlights.get("match").size`)).To(BeNumerically(">", 0))

	b.do(chromedp.KeyEvent(kb.Enter))
	b.Expect(eval[string](b, "document.activeElement.id")).To(Equal("tenant-marketing"))

	b.search("payments-leads owner")
	b.Expect(b.shown(rows)).To(Equal([]string{"payments"}))
	b.do(chromedp.KeyEvent(kb.Escape + "refunds.pay"))
	b.Expect(b.shown(".labels span")).To(Equal([]string{"refunds"}))

	// shop is above that name in the tree, and is no match.
	b.do(chromedp.Focus(chromedp.CSS(`.delegation a`)), chromedp.KeyEvent(kb.Enter))
	b.Eventually(func() []string { return b.shown(":target h3") }, "30s").Should(Equal([]string{"shop"}))
	b.Expect(b.shown(rows)).To(Equal(worstFirst()))
	b.expectSelfContained()
}

func TestTabReachesATenant(t *testing.T) {
	b := open(t, invented.Company().Input(""))
	var stops []string
	for range 7 {
		b.do(chromedp.KeyEvent(kb.Tab))
		stops = append(stops, eval[string](b, `(({id, textContent}) => id || textContent)(document.activeElement)`))
		b.Expect(eval[string](b, `getComputedStyle(document.activeElement).outlineStyle`)).To(Equal("solid"))
	}
	b.Expect(stops).To(Equal([]string{"Overview", "Tenants", "Access", "Names", "search", "analytics", "marketing"}))
	b.do(chromedp.KeyEvent(kb.Enter))
	b.Eventually(func() string { return eval[string](b, "document.activeElement.id") }, "30s").Should(Equal("tenant-marketing"))
}

// faintText gives each text whose contrast with what is behind it is under 4.5, as WCAG defines it.
const faintText = `(() => {
	const luminance = (colour) => colour.match(/[\d.]+/g).slice(0, 3).map((c) => c / 255)
		.map((c) => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4).reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0);
	const behind = (e) => ((colour) => colour === "rgba(0, 0, 0, 0)" ? behind(e.parentElement) : colour)(getComputedStyle(e).backgroundColor);
	return [...document.body.querySelectorAll(":not(script)")].filter((e) => [...e.childNodes].some((n) => n.data?.trim())).filter((e) => {
		const [a, b] = [getComputedStyle(e).color, behind(e)].map((colour) => luminance(colour) + 0.05);
		return Math.max(a / b, b / a) < 4.5;
	}).map((e) => e.textContent);
})()`

func TestIsReadable(t *testing.T) {
	c := invented.Company()
	c.ClaimsHidden = true
	b := open(t, c.Input(""))
	b.layOutAll(1200)
	for _, each := range []struct{ medium, scheme, background string }{
		{"screen", "light", "rgb(247, 247, 245)"}, {"screen", "dark", "rgb(20, 23, 28)"}, {"print", "dark", "rgb(255, 255, 255)"},
	} {
		b.Expect(Emulate(b.ctx, each.medium, each.scheme)).To(Succeed())
		b.Expect(eval[string](b, "getComputedStyle(document.body).backgroundColor")).To(Equal(each.background))
		b.Expect(eval[[]string](b, faintText)).To(BeEmpty(), "%v", each)
	}
	b.Expect(b.shown("#unread")).To(ConsistOf(ContainSubstring("the right to read hostclaims.hostfence.dev.")))
}

// overflowing gives each text that reaches past the window's right edge.
const overflowing = `[...document.querySelectorAll("main *:not(thead *)")].filter((e) => e.getBoundingClientRect().right > document.documentElement.clientWidth).map((e) => e.textContent)`

func TestFitsAPhone(t *testing.T) {
	b := open(t, invented.Company().Input(""))
	for _, width := range []int64{360, 900} {
		b.layOutAll(width)
		b.Expect(eval[[]string](b, overflowing)).To(BeEmpty(), "at %d pixels", width)
	}
}

func TestPrintsEverything(t *testing.T) {
	b := open(t, invented.Company().Input(""))
	eval[bool](b, `addEventListener("beforeprint", () => window.closedInPrint = document.querySelectorAll("details:not([open])").length), true`)
	printed, err := chromedp.Run(b.ctx, chromedp.PrintToPDF(chromedp.PDFOutlineAndTagged()))
	b.Expect(err).NotTo(HaveOccurred())
	for _, tenant := range worstFirst() {
		b.Expect(string(printed)).To(ContainSubstring("/Title (" + tenant + ")"))
	}
	b.Expect(eval[[]int](b, `[closedInPrint, document.querySelectorAll("details[open]").length]`)).To(Equal([]int{0, 0}))
	b.Expect(Emulate(b.ctx, "print", "light")).To(Succeed())
	b.Expect(b.shown("input, nav a")).To(BeEmpty())
}
