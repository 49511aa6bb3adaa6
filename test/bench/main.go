// Command bench compares hostfence with no policy, a CEL policy and an empty
// webhook, on a real API server. Every target is a ratio within one run, or memory.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

type options struct {
	tenants, samples int
	parts            []string
	plot, dir, pprof string
	profiles         string
	noise            *regexp.Regexp
	edits            time.Duration
}

func main() {
	var o options
	flag.IntVar(&o.tenants, "tenants", 1000, "tenants in the large cluster, each with ten hosts")
	flag.IntVar(&o.samples, "samples", 1200, "requests for each latency")
	flag.StringVar(&o.plot, "plot", "", "SVG file to draw the latencies in")
	flag.StringVar(&o.dir, "dir", "", "folder to keep the large cluster's logs and kubeconfig in")
	flag.StringVar(&o.pprof, "pprof", "", "address at which the large cluster's manager, and then the gateway, serves profiles")
	o.noise = regexp.MustCompile("")
	flag.TextVar(o.noise, "noise", regexp.MustCompile(""), "play only the noises whose names match this regular expression")
	flag.StringVar(&o.profiles, "profiles", "", "folder to write CPU profiles of each miss and each noise to, and heap profiles of the manager")
	flag.DurationVar(&o.edits, "edits", 5*time.Minute, "how long a tenant edits its route in the part edits")
	parts := flag.String("parts", strings.Join(partNames(), ","), "what to measure")
	empty := flag.Bool(emptyWebhookFlag, false, "be the empty webhook; the benchmark starts itself so")
	flag.Parse()
	o.parts = strings.Split(*parts, ",")

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	run := o.run
	if *empty {
		run = serveEmptyWebhook
	}
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func partNames() []string {
	return []string{"admission", "pods", "quota", "bindings", "copies", "gateway", "gateway-memory", "noisy", "edits", "defaults", "check"}
}

func (o options) wants(part string) bool { return slices.Contains(o.parts, part) }

// run goes on after a part has failed, and returns every failure.
func (o options) run(ctx context.Context) (err error) {
	for _, part := range o.parts {
		if !slices.Contains(partNames(), part) {
			return fmt.Errorf("-parts has %q; use some of %s", part, strings.Join(partNames(), ","))
		}
	}
	if o.wants("noisy") && len(o.chosen(slices.Concat(gatewayNoises(), storedNoises(), noises())))+len(o.chosenQuotaNoises()) == 0 {
		return fmt.Errorf("-noise is %q, which matches the name of no noise", o.noise)
	}
	// The servers would inherit these, which change the manager's memory and the cost of a write.
	if err := errors.Join(os.Unsetenv("GOGC"), os.Unsetenv("ETCD_UNSAFE_NO_FSYNC")); err != nil {
		return err
	}
	fmt.Printf("%s/%s, %d cores, %s\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	var r report
	// Each of these has its own clusters, which its parts share.
	for _, each := range []struct {
		wanted bool
		run    func(context.Context, *report) error
	}{
		{o.wants("admission") || o.wants("pods"), o.amongTenants},
		{o.wants("quota") || len(o.chosenQuotaNoises()) > 0, o.underQuotas},
		{o.wants("bindings"), o.bindings},
		{o.wants("copies"), o.copies},
		{o.wants("gateway"), o.gateway},
		{o.wants("gateway-memory"), o.gatewayMemory},
		{o.wants("noisy") || o.wants("edits"), o.noisy},
		{o.wants("defaults"), o.changeDefaults},
		{o.wants("check"), checkSizes},
	} {
		if !each.wanted || ctx.Err() != nil {
			continue
		}
		failure := each.run(ctx, &r)
		if r.print(); failure != nil {
			progress("FAILED: %v", failure)
		}
		err = errors.Join(err, failure)
	}
	progress("%d targets missed", r.missed)
	return errors.Join(err, ctx.Err())
}
