package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/hostfence/hostfence/internal/testing/controlplane"
)

const (
	fewTenants = 10
	clients    = 64
	// burst is how many objects a contender creates in a row.
	burst = 200
)

// scenario is one sort of request, with its targets as multiples of the empty webhook's latency.
type scenario struct {
	name    string
	request func(contender) request
	// A target is zero where there is none.
	p50, p99 float64
	// creates is true if the manager is left with work to do.
	creates bool
	timings []timings
}

// arena is a cluster with the contenders in force.
type arena struct {
	*cluster
	contenders []contender
}

// amongTenants runs the parts that compare a large cluster with a small one.
func (o options) amongTenants(ctx context.Context, r *report) (err error) {
	empty, err := startEmptyWebhook(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, empty.stop()) }()
	// With the same rivals, both API servers have the same configurations to match.
	var large, small arena
	for _, each := range []struct {
		*arena
		tenants    int
		dir, pprof string
	}{{&small, fewTenants, "", ""}, {&large, o.tenants, o.dir, o.pprof}} {
		if each.cluster, err = startFullCluster(ctx, each.tenants, each.dir, each.pprof); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, each.Stop()) }()
		if each.contenders, err = each.addContenders(ctx, empty.config); err != nil {
			return err
		}
	}
	if o.wants("admission") {
		err = o.admission(ctx, r, large, small, empty.Process.Pid)
	}
	if o.wants("pods") {
		err = errors.Join(err, o.pods(ctx, r, empty.config, small.cluster, large.cluster))
	}
	return err
}

func (o options) admission(ctx context.Context, r *report, large, small arena, emptyPID int) error {
	// What stores nothing new comes first, so that it meets the stated number of hosts.
	scenarios := []*scenario{
		{name: "Update, no host changed", request: large.updated, p50: 0.9},
		{name: "Dry-run create, served name", request: large.served, p50: 1.15, p99: 1.3},
		{name: "The same, in a tenant with every rule", request: large.servedUnderRules},
		{name: "Denial", request: large.forbidden, p50: 1.15, p99: 1.3},
		{name: "Create, new name in own domain", request: large.ownName, p50: 1.3, creates: true},
		{name: "Create, new name in exclusive domain", request: large.exclusiveName, p50: 1.3, creates: true},
		{name: "Create, new contested name", request: large.contestedName("open-a"), p50: 2.5, creates: true},
	}
	for _, step := range []func() error{
		func() error { return o.withoutReaders(ctx, r, large, small) },
		func() error {
			return errors.Join(small.allowReaders(ctx), small.manager.Restart(ctx), large.allowReaders(ctx))
		},
		func() error { return large.restart(ctx, r) },
		func() error { return o.compare(ctx, r, large, scenarios[:4]...) },
		func() error { return o.load(ctx, r, large, emptyPID) },
		func() error { return o.compareSizes(ctx, r, large, small) },
		func() error { return o.compare(ctx, r, large, scenarios[4:]...) },
	} {
		if err := step(); err != nil {
			return err
		}
		r.print()
	}
	printLatencies(large.contenders, scenarios)
	if o.plot == "" {
		return nil
	}
	return draw(o.plot, o.tenants, large.contenders, scenarios)
}

// withoutReaders measures what the Tenants' ClusterRoleBindings slow down, while there are none. They matter only by the thousand.
func (o options) withoutReaders(ctx context.Context, r *report, large, small arena) error {
	if large.tenants <= 1000 {
		return nil
	}
	const suffix = ", with readableByMembers off"
	return errors.Join(
		o.compare(ctx, r, large, &scenario{name: "Create, new contested name" + suffix, request: large.contestedName("open-b"), p50: 2.5, creates: true}),
		o.compareOnboarding(ctx, r, large, small, suffix))
}

func (o options) compare(ctx context.Context, r *report, a arena, scenarios ...*scenario) (err error) {
	for _, s := range scenarios {
		progress("%s", s.name)
		missed := r.missed
		if s.creates {
			err = a.bursts(ctx, r, s, o.samples/3)
		} else {
			s.timings, err = latencies(ctx, o.samples, each(a.contenders, s.request)...)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		ours, base := s.timings[hostfence], s.timings[emptyWebhook]
		if r.atMost(s.name+": p50 over the empty webhook's", ratio(ours.p50(), base.p50()), s.p50, times); s.p99 > 0 {
			r.atMost(s.name+": p99 over the empty webhook's", ratio(ours.p99(), base.p99()), s.p99, times)
		}
		if r.missed > missed {
			if err := o.replay(ctx, a.cluster, s.name, 1, s.request(a.contenders[hostfence])); err != nil {
				return err
			}
		}
	}
	return nil
}

// bursts lets the manager finish after each of hostfence's turns, so that the work that it puts off slows no rival down.
func (a arena) bursts(ctx context.Context, r *report, s *scenario, samples int) (err error) {
	var longest time.Duration
	s.timings, err = schedule{turn: burst, after: func(who int) error {
		if who != hostfence {
			return nil
		}
		end := time.Now()
		err := wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
			metrics, err := a.manager.Metrics(ctx)
			return metrics.Sum("workqueue_depth", controlplane.Labels{"name": "hostclaim"}) == 0, err
		})
		longest = max(longest, time.Since(end))
		return errors.Join(err, a.settle(ctx))
	}}.run(ctx, samples, each(a.contenders, s.request))
	r.atMost(s.name+": wait for the last HostClaim of a burst", float64(longest.Milliseconds()), 3000, " ms")
	return err
}

func each(contenders []contender, of func(contender) request) (all []request) {
	for _, who := range contenders {
		all = append(all, of(who))
	}
	return all
}

// load measures throughput, and memory right after it.
func (o options) load(ctx context.Context, r *report, a arena, emptyPID int) error {
	progress("%d clients at once", clients)
	// Only the last two contenders have a target, and so need many turns.
	requests := each(a.contenders, a.served)
	rates := append(throughputs(ctx, clients, 4, requests[:emptyWebhook]...), throughputs(ctx, clients, min(40, o.samples/30+1), requests[emptyWebhook:]...)...)
	missed := r.missed
	ours, oursErr := memoryOf(a.manager.PID())
	base, baseErr := memoryOf(emptyPID)
	var rows [][]string
	for i, who := range a.contenders {
		used := ""
		if m, hasProcess := map[int]memory{emptyWebhook: base, hostfence: ours}[i]; hasProcess {
			used = fmt.Sprintf("%.0f MiB (peak %.0f)", m.resident, m.peak)
		}
		rows = append(rows, []string{who.name, fmt.Sprintf("%.0f", rates[i].perSecond), fmt.Sprint(rates[i].errors), used})
	}
	table([]string{fmt.Sprintf("At %d clients", clients), "Requests/s", "Errors", "Resident memory"}, rows)

	r.atLeast("Throughput over the empty webhook's", rates[hostfence].perSecond/rates[emptyWebhook].perSecond, 0.9, times)
	r.atMost("Errors under that load", float64(rates[hostfence].errors), 0, "")
	slow := r.missed > missed
	limit := 100.0
	if a.tenants > 1000 {
		limit = 400
	}
	r.atMost("Manager's resident memory after that load", ours.resident, limit, mebibytes)
	err := errors.Join(oursErr, baseErr, o.profileHeap(ctx, a.cluster, "Memory"))
	if slow {
		err = errors.Join(err, o.replay(ctx, a.cluster, "Throughput", clients, requests[hostfence]))
	}
	return err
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
