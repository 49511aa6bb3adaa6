// Package browser opens the report in a real Chromium, from a file, as somebody does who got it by mail.
//
// This is a Go module of its own: after changing a dependency, run `go mod tidy -C test/browser`.
package browser

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/hostfence/hostfence/internal/cli/report"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
)

// Start runs Chromium until stop is called. Each chromedp.NewContext of the result is a tab. The working directory must be
// the repository's root. The browser can resolve no name, so nothing that it does leaves the machine.
func Start(ctx context.Context) (browser context.Context, stop func(), err error) {
	path, err := controlplane.FindChromium(ctx)
	if err != nil {
		return nil, nil, err
	}
	// chromedp turns the sandbox off only for root, as whom Chromium does not start with it.
	ctx, stopProcess := chromedp.NewExecAllocator(ctx, slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"), chromedp.Flag("hide-scrollbars", true),
	})...)
	browser, closeTab := chromedp.NewContext(ctx)
	stop = func() { closeTab(); stopProcess() }
	if err := chromedp.Do(browser); err != nil {
		stop()
		return nil, nil, fmt.Errorf("starting %s: %w", path, err)
	}
	return browser, stop, nil
}

// Save writes the page into the folder, and returns its URL.
func Save(dir string, page *report.Page) (string, error) {
	file, err := os.CreateTemp(dir, "report-*.html")
	if err != nil {
		return "", err
	}
	return (&url.URL{Scheme: "file", Path: file.Name()}).String(), errors.Join(page.Write(file), file.Close())
}

// Emulate shows the page on a medium, screen or print, for a user who prefers a scheme, light or dark.
func Emulate(tab context.Context, medium, scheme string) error {
	_, err := chromedp.Call(tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Media: medium, Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	return err
}
