package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"syscall"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// quotaTurn is how long a noise is played under plain ResourceQuotas, and then under a Quota.
const quotaTurn = 10 * time.Second

// quotaNoise is what the owner of a tenant with ten CPUs does in its namespaces.
type quotaNoise struct {
	name       string
	namespaces int
	// play returns once ctx has ended.
	play func(ctx context.Context, owner *spender) error
	// fits says that no Pod would exceed the budget.
	fits bool
	// hang stops both managers. They lose their Lease, so no noise can follow.
	hang bool
}

// spender is the owner, at work in the tenant's namespaces or in those of the control.
type spender struct {
	client.Client
	namespaces []string
	tally
}

func (o options) chosenQuotaNoises() []quotaNoise {
	return slices.DeleteFunc([]quotaNoise{
		{name: "Quota: 6-CPU Pods in ten namespaces, three a second", namespaces: 10, play: churn("6", 3)},
		{name: "Quota: 6-CPU Pods in ten namespaces, up to thirty a second", namespaces: 10, play: churn("6", 30)},
		{name: "Quota: small Pods that all fit, in 20 namespaces", namespaces: 20, play: takeTurns, fits: true},
		{name: "Quota: 15 namespaces grow while both managers hang", namespaces: 15, play: churn("2", 15), hang: true},
	}, func(n quotaNoise) bool { return !o.wants("noisy") || !o.noise.MatchString(n.name) })
}

func (o options) playQuotaNoises(ctx context.Context, r *report, c *cluster) error {
	owner, err := c.User(ownerName)
	if err != nil {
		return err
	}
	if err := c.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: unjudged}}); err != nil {
		return err
	}
	for i, each := range o.chosenQuotaNoises() {
		progress("%s", each.name)
		if failure := o.playQuotaNoise(ctx, r, c, each, fmt.Sprint("noisy-", i), owner.Client); failure != nil {
			progress("FAILED: %v", failure)
			err = errors.Join(err, fmt.Errorf("%s: %w", each.name, failure))
		}
	}
	return err
}

func (o options) playQuotaNoise(ctx context.Context, r *report, c *cluster, each quotaNoise, name string, owner client.Client) (err error) {
	limits := corev1.ResourceList{corev1.ResourceRequestsCPU: resource.MustParse("10")}
	plain, plainErr := c.addPlainQuotas(ctx, "plain-"+name, each.namespaces, limits)
	budgeted, budgetErr := c.addBudget(ctx, name, each.namespaces, limits)
	if err := errors.Join(plainErr, budgetErr, c.awaitBudgets(ctx)); err != nil {
		return err
	}
	control, err := c.createsBeside(ctx, each, &spender{Client: owner, namespaces: plain})
	if err != nil {
		return fmt.Errorf("the control: %w", err)
	}
	if each.hang {
		for _, m := range c.Managers {
			defer m.Kill()
			if err := syscall.Kill(m.PID(), syscall.SIGSTOP); err != nil {
				return err
			}
		}
		o.profiles = "" // A stopped manager serves none.
	}
	tenant := &spender{Client: owner, namespaces: budgeted}
	profiled := o.profile(ctx, c, each.name)
	ours, err := c.createsBeside(ctx, each, tenant)
	if err := errors.Join(err, profiled()); err != nil {
		return err
	}
	median := figure{"ConfigMap create against the control", ratio(ours.p50(), control.p50()), 2, "%.2f×"}
	slowest := figure{"Slowest", slices.Max(ours).Seconds(), -1, "%.2f s"}
	if each.hang {
		median.bound, slowest.bound = -1, 1
	}
	figures := []figure{median, {"p50", ours.p50().Seconds() * 1000, -1, "%.1f ms"}, {"The control's", control.p50().Seconds() * 1000, -1, "%.1f ms"}, slowest}
	if each.fits {
		figures = append(figures, figure{"Pods refused", tenant.refused(), 1, "%.1f%%"})
	}
	r.noise(each.name, figures, tenant.outcome())
	return nil
}

// createsBeside times the creates of ConfigMaps outside every tenant, while the noise plays. They start on time, answered or not.
func (c *cluster) createsBeside(ctx context.Context, each quotaNoise, owner *spender) (timings, error) {
	window, closeWindow := context.WithTimeout(ctx, quotaTurn)
	defer closeWindow()
	var e experience
	var running sync.WaitGroup
	running.Go(func() {
		wait.JitterUntil(func() {
			running.Go(func() {
				start := time.Now()
				err := c.Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: unjudged, GenerateName: "probe-"}})
				took := time.Since(start)
				e.record(err, func() { e.unjudged = append(e.unjudged, took) })
			})
		}, 30*time.Millisecond, 1, false, window.Done())
	})
	err := each.play(window, owner)
	if window.Err() != nil {
		err = nil // Its last requests were cancelled.
	}
	closeWindow()
	running.Wait()
	slices.Sort(e.unjudged)
	return e.unjudged, errors.Join(err, e.failure, ctx.Err())
}

// churn creates and deletes a Pod in every namespace at once, at that rate in all.
func churn(cpu string, perSecond int) func(context.Context, *spender) error {
	return func(ctx context.Context, s *spender) error {
		period := time.Duration(len(s.namespaces)) * time.Second / time.Duration(perSecond)
		return parallel(ctx, len(s.namespaces), len(s.namespaces), func(ctx context.Context, n int) error {
			return wait.PollUntilContextCancel(ctx, period, true, func(ctx context.Context) (bool, error) {
				pod := sizedPod(s.namespaces[n], cpu)
				err := s.Create(ctx, pod)
				if err == nil {
					return false, errors.Join(s.note(nil), s.Delete(context.WithoutCancel(ctx), pod))
				}
				return false, s.note(err)
			})
		})
	}
}

// takeTurns has one half of the namespaces use nine CPUs between them and give them up, and then the other half.
func takeTurns(ctx context.Context, s *spender) (err error) {
	halves := slices.Collect(slices.Chunk(s.namespaces, len(s.namespaces)/2))
	for round := 0; err == nil; round++ {
		half := halves[round%2]
		err = errors.Join(ctx.Err(), parallel(ctx, len(half), len(half), func(ctx context.Context, n int) (err error) {
			for i := 0; i < 9 && err == nil; i++ {
				err = s.note(s.Create(ctx, sizedPod(half[n], "100m")))
				time.Sleep(200 * time.Millisecond)
			}
			return err
		}), parallel(ctx, len(half), len(half), func(ctx context.Context, n int) error { return s.empty(ctx, half[n]) }))
	}
	return err
}

// empty deletes the namespace's Pods, and waits until Kubernetes counts none.
func (s *spender) empty(ctx context.Context, namespace string) error {
	if err := s.DeleteAllOf(ctx, &corev1.Pod{}, client.InNamespace(namespace)); err != nil {
		return err
	}
	return wait.PollUntilContextCancel(ctx, 100*time.Millisecond, false, func(ctx context.Context) (bool, error) {
		var all corev1.ResourceQuotaList
		err := s.List(ctx, &all, client.InNamespace(namespace))
		return !slices.ContainsFunc(all.Items, func(q corev1.ResourceQuota) bool {
			return q.Status.Used.Name(corev1.ResourceRequestsCPU, "").Sign() > 0
		}), err
	})
}

// refused is a percentage of the answers.
func (t *tally) refused() float64 {
	all := 0
	for _, count := range t.answers {
		all += count
	}
	return 100 * float64(all-t.answers["accepted"]) / float64(max(all, 1))
}
