package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/prometheus/procfs"
)

const plainRounds = 6

// comparePlain measures with the access log, which is the default, and then without.
func (e *edge) comparePlain(ctx context.Context, r *report) error {
	if err := e.loadPlain(ctx, r, true); err != nil {
		return err
	}
	if err := errors.Join(e.gateway.Restart(ctx, "--access-log=false"), e.awaitIdle(ctx)); err != nil {
		return err
	}
	return e.loadPlain(ctx, r, false)
}

func (e *edge) loadPlain(ctx context.Context, r *report, accessLog bool) (err error) {
	what := "access log " + map[bool]string{true: "on", false: "off"}[accessLog]
	progress("Loading a plain route, %s", what)
	address, err := freeAddress()
	if err != nil {
		return err
	}
	host := servedHost(0, 0)
	bare, err := startNGINX(ctx, handWritten(address, host, fmt.Sprint(e.addresses[0], ":", e.ports[0]), accessLog), "")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, bare.stop()) }()
	theirs, ours := newVisitor(address, host, answer(host, e.ports[0])), newVisitor(e.gateway.HTTPAddress, host, answer(host, e.ports[0]))
	if err := errors.Join(theirs.await(ctx), ours.await(ctx)); err != nil {
		return err
	}
	rates, costs, err := load(ctx, plainRounds, target{theirs, bare.master.Process.Pid}, target{ours, e.gateway.PID()})
	if err != nil {
		return err
	}
	table([]string{"Plain route, " + what, "requests/s", "CPU per request"}, [][]string{
		{"hand-written", fmt.Sprintf("%.0f", rates[0].perSecond), costs[0].String()},
		{"hostfence", fmt.Sprintf("%.0f", rates[1].perSecond), costs[1].String()},
	})
	r.atLeast("Gateway throughput, "+what+", against a hand-written NGINX", rates[1].perSecond/rates[0].perSecond, 0.9, times)
	return nil
}

// target is a server under load, and the process that all of its others descend from.
type target struct {
	*visitor
	pid int
}

// load returns each target's throughput and its CPU time for a request. A wrong answer is an error.
func load(ctx context.Context, rounds int, targets ...target) (rates []rate, costs []time.Duration, err error) {
	var requests []request
	for _, t := range targets {
		defer t.hangUp()
		before, err := cpuTime(t.pid)
		if err != nil {
			return nil, nil, err
		}
		requests, costs = append(requests, t.visit), append(costs, before)
	}
	rates = throughputs(ctx, visitors, rounds, requests...)
	for i, t := range targets {
		after, err := cpuTime(t.pid)
		if err := errors.Join(err, ctx.Err(), rates[i].check()); err != nil {
			return nil, nil, err
		}
		costs[i] = ((after - costs[i]) / time.Duration(t.answered.Load())).Round(100 * time.Nanosecond)
	}
	return rates, costs, nil
}

func (r rate) check() error {
	if r.errors > 0 {
		return fmt.Errorf("%d requests failed or got a wrong answer", r.errors)
	}
	return nil
}

// cpuTime is that of the process and its living descendants.
func cpuTime(pid int) (time.Duration, error) {
	all, err := procfs.AllProcs()
	parents, seconds := map[int]int{}, map[int]float64{}
	for _, p := range all {
		if stat, err := p.Stat(); err == nil { // Any process may have ended meanwhile.
			parents[p.PID], seconds[p.PID] = stat.PPID, stat.CPUTime()
		}
	}
	var sum float64
	for p, own := range seconds {
		for p != pid && p != 0 {
			p = parents[p]
		}
		if p == pid {
			sum += own
		}
	}
	return time.Duration(sum * float64(time.Second)), err
}
