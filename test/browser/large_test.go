package browser

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	. "github.com/onsi/gomega"

	"github.com/hostfence/hostfence/internal/testing/invented"
)

func TestAThousandTenants(t *testing.T) {
	b := open(t, invented.Large(1000).Input(""))
	b.Expect(b.shown(".totals dd")).To(Equal([]string{"1000", "10000", "0", "20", "20", "0"}))
	b.Expect(eval[[]int](b, `[".overview tbody tr", "article", ".hosts td:first-child", ".dispute"].map((s) => document.querySelectorAll(s).length)`)).
		To(Equal([]int{1000, 1000, 10020, 20}))

	b.search("7.team-731." + kb.Enter)
	b.Expect(b.shown("h3")).To(Equal([]string{"team-731"}))
	b.Expect(b.shown(".name, .labels span")).To(Equal([]string{"example.com", "team-731.example.com", "site-7"}))
	b.Expect(eval[bool](b, `((box) => box.top >= 0 && box.top < innerHeight)(document.activeElement.getBoundingClientRect())`)).To(BeTrue())
	b.expectSelfContained()
}

// BenchmarkOpen opens the page of 1,000 tenants and 10,000 names. Each figure is the browser's own, until it has drawn the result.
func BenchmarkOpen(bench *testing.B) {
	const drawn = `new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(performance.now() - since))))`
	b := newTab(bench, invented.Large(1000).Input(""))
	var opening, slowest, searching float64
	for bench.Loop() {
		b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(b.address))
		took := eval[float64](b, `var since = 0; `+drawn)
		opening, slowest = opening+took, max(slowest, took)
		searching += eval[float64](b, `since = performance.now(); search.value = "site-7.team-731."; search.dispatchEvent(new Event("input")); `+drawn)
	}
	bench.ReportMetric(0, "ns/op")
	bench.ReportMetric(opening/float64(bench.N), "ms/open")
	bench.ReportMetric(slowest, "ms/slowest-open")
	bench.ReportMetric(searching/float64(bench.N), "ms/first-search")
}
