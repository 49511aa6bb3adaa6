package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/hostfence/hostfence/internal/ownership/reservation"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
)

const (
	// calm is how long the bystander is measured before each noise. Until the noisy Tenant is
	// this old, admission writes its HostClaims, and they would not reach the queue.
	calm = reservation.SettleTime
	// aftermath is the longest that it is measured after the noisy tenant's last request, while the manager has a backlog.
	aftermath = 3 * time.Second
)

// stage is a cluster with a gateway, in which one tenant after another makes its noise.
type stage struct {
	*cluster
	gateway *controlplane.Gateway
	// gatewayPprof is where the gateway serves profiles, and backend where the bystander's site listens.
	gatewayPprof, backend string
	// serial numbers the bystander's names and owners.
	serial atomic.Int64
}

// figure is one measurement with its upper bound. A negative bound means that it has none.
type figure struct {
	name       string
	got, bound float64
	format     string
}

func (f figure) missed() bool { return f.bound >= 0 && f.got > f.bound }

func (f figure) String() string {
	if f.missed() {
		return fmt.Sprintf(f.format+" MISSED "+f.format, f.got, f.bound)
	}
	return fmt.Sprintf(f.format, f.got)
}

// chosen returns the noises that -parts and -noise ask for.
func (o options) chosen(all []noise) []noise {
	return slices.DeleteFunc(all, func(n noise) bool { return !o.wants("noisy") || !o.noise.MatchString(n.name) })
}

func (o options) noisy(ctx context.Context, r *report) (err error) {
	all := o.chosen(slices.Concat(gatewayNoises(), storedNoises(), noises()))
	if o.wants("edits") {
		all = append(all, o.editsNoise())
	}
	if len(all) == 0 {
		return nil
	}
	progress("Starting a cluster with a bystander")
	// The long grace period keeps the release of one noise's HostClaims out of the next.
	c, err := launch(ctx, controlplane.Options{Dir: o.subdir("noisy"), ManagerArgs: []string{"--claim-grace-period=1h"}}, "")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.Stop()) }()
	s := &stage{cluster: c}
	if err := s.open(ctx); err != nil {
		return err
	}

	var previous *noisyTenant
	for i, each := range all {
		progress("%s", each.name)
		if resetErr := s.reset(ctx, previous); resetErr != nil {
			return errors.Join(err, resetErr)
		}
		previous = s.noisyTenant(i)
		figures, failure := o.play(ctx, each, previous)
		if failure != nil {
			progress("FAILED: %v", failure)
			err = errors.Join(err, fmt.Errorf("%s: %w", each.name, failure))
			continue
		}
		r.noise(each.name, append(figures, previous.figures...), previous.outcome())
	}
	return err
}

// open adds the bystander and the gateway.
func (s *stage) open(ctx context.Context) (err error) {
	s.tenants = 1
	if err := s.seed(ctx, func() error {
		return errors.Join(s.addTenant(ctx, bystander, tenant(bystander)), s.addBystander(ctx), s.addBystandersSite(ctx))
	}); err != nil {
		return err
	}
	if s.gatewayPprof, err = orFreeAddress(""); err != nil {
		return err
	}
	s.gateway, err = s.StartGateway(ctx, controlplane.GatewayOptions{Args: []string{"--leader-elect=false", "--pprof-bind-address=" + s.gatewayPprof}})
	return err
}

// noise prints a noise's figures and the answers to its requests, and counts the bounds that were missed.
func (r *report) noise(name string, figures []figure, answers string) {
	var parts []string
	missed := 0.0
	for _, f := range figures {
		if parts = append(parts, f.name+": "+f.String()); f.missed() {
			missed++
		}
	}
	fmt.Printf("\n%s\n  %s\n  Its requests: %s\n", name, strings.Join(parts, "; "), answers)
	r.atMost(name+": bounds missed", missed, 0, "")
}

// reset removes what the previous noise stored, and restarts the processes so that their peak memory is the next noise's.
func (s *stage) reset(ctx context.Context, previous *noisyTenant) error {
	if previous != nil {
		if err := errors.Join(s.manager.Stop(), s.gateway.Stop(), previous.leave(ctx), s.manager.Restart(ctx), s.gateway.Restart(ctx)); err != nil {
			return err
		}
	}
	return s.awaitQuiet(ctx, 250*time.Millisecond)
}

// play measures the bystander without the noise, and then with it.
func (o options) play(ctx context.Context, each noise, noisy *noisyTenant) ([]figure, error) {
	s := noisy.stage
	if each.prepare != nil {
		if err := each.prepare(ctx, s); err != nil {
			return nil, err
		}
	}
	if err := noisy.arrive(ctx); err != nil {
		return nil, err
	}
	usual := s.observe(ctx, each.alone, func() { time.Sleep(calm) })
	if usual.failure != nil {
		return nil, fmt.Errorf("the bystander fails without any noise: %w", usual.failure)
	}
	processes := []struct {
		name   string
		pid    int
		before memory
	}{{name: "Manager", pid: s.manager.PID()}, {name: "Gateway", pid: s.gateway.PID()}}
	var err error
	for i, p := range processes {
		if processes[i].before, err = memoryOf(p.pid); err != nil {
			return nil, err
		}
	}

	profiled := o.profile(ctx, s.cluster, each.name)
	disturbed := s.observe(ctx, each.alone, func() {
		if err = each.play(ctx, noisy); err == nil {
			s.awaitEmptyQueues(ctx)
		}
	})
	if err := errors.Join(err, profiled()); err != nil {
		return nil, err
	}
	if disturbed.failure != nil {
		progress("The bystander's first failure: %v", disturbed.failure)
	}
	figures := disturbed.against(usual)
	for _, p := range processes {
		after, err := memoryOf(p.pid)
		if err != nil {
			return nil, err
		}
		figures = append(figures, growth(p.name, p.before, after))
	}
	return figures, errors.Join(ctx.Err(), o.profileHeap(ctx, s.cluster, each.name))
}

// growth holds a process's peak to twice its memory from before, plus 100 MiB.
func growth(process string, before, after memory) figure {
	return figure{process + "'s peak", after.peak, 2*before.resident + 100, "%.0f MiB"}
}

// awaitEmptyQueues gives up after the aftermath. It does not wait for calm, which would flatter the median.
func (s *stage) awaitEmptyQueues(ctx context.Context) {
	_ = wait.PollUntilContextTimeout(ctx, 250*time.Millisecond, aftermath, false, func(ctx context.Context) (bool, error) {
		metrics, err := s.manager.Metrics(ctx)
		return err == nil && metrics.Sum("workqueue_depth", nil) == 0, nil
	})
}
