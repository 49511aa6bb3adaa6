// Command picture takes the README's picture of the report, from invented tenants.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/chromedp/chromedp"

	"github.com/hostfence/hostfence/internal/cli/report"
	"github.com/hostfence/hostfence/internal/testing/invented"
	"github.com/hostfence/hostfence/test/browser"
)

func main() {
	picture := flag.String("o", "docs/report.png", "the README's picture")
	views := flag.String("views", "", "folder for the whole page in light, dark and narrow, and printed")
	flag.Parse()
	if err := run(*picture, *views); err != nil {
		fmt.Fprintln(os.Stderr, "picture:", err)
		os.Exit(1)
	}
}

// A view is the top of the page in a window, or with a height of 0 all of it.
type view struct {
	file, scheme  string
	width, height int64
}

func run(picture, folder string) error {
	dir, err := os.MkdirTemp("", "report")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	address, err := browser.Save(dir, report.Build(invented.Company().Input("")))
	if err != nil {
		return err
	}
	tab, stop, err := browser.Start(context.Background())
	if err != nil {
		return err
	}
	defer stop()
	if err := (view{picture, "light", 1120, 704}).take(tab, address); err != nil || folder == "" {
		return err
	}
	in := func(name string) string { return filepath.Join(folder, name) }
	for _, v := range []view{{in("dark.png"), "dark", 1200, 0}, {in("narrow.png"), "light", 390, 0}, {in("light.png"), "light", 1200, 0}} {
		if err := v.take(tab, address); err != nil {
			return err
		}
	}
	if err := browser.Emulate(tab, "", "dark"); err != nil {
		return err
	}
	printed, err := chromedp.Run(tab, chromedp.PrintToPDF(chromedp.PDFPreferCSSPageSize()))
	return errors.Join(err, os.WriteFile(in("print.pdf"), printed, 0o644))
}

func (v view) take(tab context.Context, address string) error {
	// What is out of view is not laid out, so the whole page needs a window that is higher than it.
	const higherThanThePage = 12000
	resize := func(height int64) error { return chromedp.Do(tab, chromedp.EmulateViewport(v.width, height)) }
	if err := errors.Join(browser.Emulate(tab, "screen", v.scheme), resize(higherThanThePage), chromedp.Do(tab, chromedp.Navigate(address))); err != nil {
		return err
	}
	height, err := chromedp.Run(tab, chromedp.Evaluate[int64](
		`new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(document.body.offsetHeight))))`, chromedp.EvalAwaitPromise))
	if v.height > 0 {
		height = v.height
	}
	if err := errors.Join(err, resize(height)); err != nil {
		return err
	}
	image, err := chromedp.Run(tab, chromedp.CaptureScreenshot())
	if err != nil {
		return err
	}
	return os.WriteFile(v.file, image, 0o644)
}
