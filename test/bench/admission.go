package main

import (
	"context"
	"errors"
	"fmt"
	"time"
)

const (
	fewTenants = 10
	clients    = 64
)

// scenario is one sort of request, with its targets as multiples of the empty webhook's latency.
type scenario struct {
	name    string
	request func(contender) request
	// p99 is zero where there is no target for it.
	p50, p99 float64
	// pause lets what a request leaves behind finish before the next one.
	pause   time.Duration
	timings []timings
}

func (o options) admission(ctx context.Context, r *report) (err error) {
	large, err := startCluster(ctx, o.tenants, o.dir, "--pprof-bind-address="+o.pprof)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, large.Stop()) }()
	empty, err := startEmptyWebhook(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, empty.stop()) }()
	contenders, err := large.addContenders(ctx, empty.config)
	if err != nil {
		return err
	}

	// What stores nothing new comes first, so that it meets the stated number of hosts.
	scenarios := []*scenario{
		{name: "Dry-run create, served name", request: large.served, p50: 1.15, p99: 1.3},
		{name: "Update, served name", request: large.updated, p50: 1.15, p99: 1.3},
		{name: "Denial", request: large.forbidden, p50: 1.15, p99: 1.3},
		{name: "Create, new name in own domain", request: large.ownName, p50: 1.3},
		{name: "Create, new name in own domain, paced", request: large.pacedName, p50: 1.3, pause: 15 * time.Millisecond},
		{name: "Create, new contested name", request: large.contestedName, p50: 2.5},
	}
	for _, step := range []func() error{
		func() error { return large.restart(ctx, r) },
		func() error { return o.compare(ctx, r, large, contenders, scenarios[:3]) },
		func() error { return large.load(ctx, r, contenders, empty.Process.Pid) },
		func() error { return o.compareSizes(ctx, r, large, empty) },
		func() error { return o.compare(ctx, r, large, contenders, scenarios[3:]) },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	printLatencies(contenders, scenarios)
	if o.plot == "" {
		return nil
	}
	return draw(o.plot, o.tenants, contenders, scenarios)
}

func (o options) compare(ctx context.Context, r *report, c *cluster, contenders []contender, scenarios []*scenario) (err error) {
	for _, s := range scenarios {
		progress("%s", s.name)
		samples := o.samples
		if s.pause > 0 {
			samples /= 5
		}
		if s.timings, err = latencies(ctx, samples, s.pause, each(contenders, s.request)...); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		ours, base := s.timings[hostfence], s.timings[emptyWebhook]
		if r.atMost(s.name+": p50 over the empty webhook's", ratio(ours.p50(), base.p50()), s.p50, times); s.p99 > 0 {
			r.atMost(s.name+": p99 over the empty webhook's", ratio(ours.p99(), base.p99()), s.p99, times)
		}
		if err := c.settle(ctx); err != nil {
			return err
		}
	}
	return nil
}

func each(contenders []contender, of func(contender) request) (all []request) {
	for _, who := range contenders {
		all = append(all, of(who))
	}
	return all
}

// load measures throughput, and memory right after it.
func (c *cluster) load(ctx context.Context, r *report, contenders []contender, emptyPID int) error {
	progress("%d clients at once", clients)
	rates := throughputs(ctx, clients, 10, each(contenders, c.served)...)
	ours, oursErr := memoryOf(c.manager.PID())
	base, baseErr := memoryOf(emptyPID)
	var rows [][]string
	for i, who := range contenders {
		used := ""
		if m, hasProcess := map[int]memory{emptyWebhook: base, hostfence: ours}[i]; hasProcess {
			used = fmt.Sprintf("%.0f MiB (peak %.0f)", m.resident, m.peak)
		}
		rows = append(rows, []string{who.name, fmt.Sprintf("%.0f", rates[i].perSecond), fmt.Sprint(rates[i].errors), used})
	}
	table([]string{fmt.Sprintf("At %d clients", clients), "Requests/s", "Errors", "Resident memory"}, rows)

	r.atLeast("Throughput over the empty webhook's", rates[hostfence].perSecond/rates[emptyWebhook].perSecond, 0.85, times)
	r.atMost("Errors under that load", float64(rates[hostfence].errors), 0, "")
	limit := 100.0
	if c.tenants > 1000 {
		limit = 400
	}
	r.atMost("Manager's resident memory after that load", ours.resident, limit, mebibytes)
	return errors.Join(oursErr, baseErr)
}

// compareSizes has a small cluster take turns with the large one.
func (o options) compareSizes(ctx context.Context, r *report, large *cluster, empty *emptyProcess) (err error) {
	small, err := startCluster(ctx, fewTenants, "")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, small.Stop()) }()
	// With the same rivals, both API servers have the same configurations to match.
	contenders, err := small.addContenders(ctx, empty.config)
	if err != nil {
		return err
	}
	ours := contenders[hostfence]
	var rows [][]string
	for _, s := range []struct {
		name         string
		small, large request
		samples      int
		limit        float64
	}{
		{"Dry-run create, served name", small.served(ours), large.served(ours), o.samples, 1.1},
		{"Denial", small.forbidden(ours), large.forbidden(ours), o.samples, 1.1},
		{"Writing a Tenant", small.tenantWritten, large.tenantWritten, o.samples / 10, 3},
	} {
		t, err := latencies(ctx, s.samples, 0, s.small, s.large)
		if err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		rows = append(rows, []string{s.name, ms(t[0].p50()), ms(t[1].p50())})
		r.atMost(fmt.Sprintf("%s: p50 at %d tenants over that at %d", s.name, large.tenants, fewTenants), ratio(t[1].p50(), t[0].p50()), s.limit, times)
	}
	table([]string{"p50", fmt.Sprint(fewTenants, " tenants"), fmt.Sprint(large.tenants, " tenants")}, rows)
	return large.settle(ctx)
}

func printLatencies(contenders []contender, scenarios []*scenario) {
	head := []string{"p50 / p99"}
	for _, who := range contenders {
		head = append(head, who.name)
	}
	var rows [][]string
	for _, s := range scenarios {
		row := []string{s.name}
		for _, t := range s.timings {
			row = append(row, ms(t.p50())+" / "+ms(t.p99()))
		}
		rows = append(rows, row)
	}
	table(head, rows)
}
