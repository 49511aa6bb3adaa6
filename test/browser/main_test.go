package browser

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	. "github.com/onsi/gomega"

	"github.com/hostfence/hostfence/internal/cli/report"
)

// chromium is the one browser that all tests share.
var chromium context.Context

func TestMain(m *testing.M) {
	var stop func()
	err := os.Chdir("../..")
	if err == nil {
		chromium, stop, err = Start(context.Background())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer stop()
	m.Run()
}

// A tab shows one report, and records what the page does.
type tab struct {
	*WithT
	ctx     context.Context
	address string

	mutex sync.Mutex
	// requested has every URL, and complaints every exception, dialog and entry of the console.
	requested, complaints []string
}

// newTab has not opened the report yet.
func newTab(t testing.TB, in report.Input) *tab {
	b := &tab{WithT: NewWithT(t)}
	address, err := Save(t.TempDir(), report.Build(in))
	b.Expect(err).NotTo(HaveOccurred())
	limited, cancel := context.WithTimeout(chromium, 5*time.Minute)
	t.Cleanup(cancel)
	ctx, closeTab := chromedp.NewContext(limited, chromedp.WithListener(func(event any) {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			b.requested = append(b.requested, e.Request.URL)
		case *log.EventEntryAdded:
			b.complaints = append(b.complaints, e.Entry.Text)
		case *runtime.EventExceptionThrown:
			b.complaints = append(b.complaints, e.ExceptionDetails.Text)
		case *page.EventJavascriptDialogOpening:
			b.complaints = append(b.complaints, "dialog: "+e.Message)
		}
	}))
	t.Cleanup(closeTab)
	b.ctx, b.address = ctx, address
	b.do(chromedp.EmulateViewport(1200, 800))
	return b
}

func open(t testing.TB, in report.Input) *tab {
	b := newTab(t, in)
	b.do(chromedp.Navigate(b.address))
	return b
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.ExpectWithOffset(1, chromedp.Do(b.ctx, steps...)).To(Succeed())
}

// search presses "/" and types. chromedp.KeyEvent would send that key's character even if the page takes the key.
func (b *tab) search(keys string) {
	_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: "/", Text: "/"})
	b.ExpectWithOffset(1, err).NotTo(HaveOccurred())
	b.do(chromedp.KeyEvent(keys))
}

func eval[T any](b *tab, expression string) T {
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	b.ExpectWithOffset(1, err).NotTo(HaveOccurred())
	return value
}

// shown returns the text of the elements that match and are displayed, in view or not.
func (b *tab) shown(selector string) []string {
	return eval[[]string](b, fmt.Sprintf(`[...document.querySelectorAll(%q)].filter((e) => e.checkVisibility()).map((e) => e.textContent.trim())`, selector))
}

func (b *tab) recorded() (requested, complaints []string) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return slices.Clone(b.requested), slices.Clone(b.complaints)
}

func (b *tab) expectSelfContained() {
	requested, complaints := b.recorded()
	b.ExpectWithOffset(1, requested).To(Equal([]string{b.address}))
	b.ExpectWithOffset(1, complaints).To(BeEmpty())
}
