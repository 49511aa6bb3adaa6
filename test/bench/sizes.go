package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
)

// compareSizes has the small cluster take turns with the large one.
func (o options) compareSizes(ctx context.Context, r *report, large, small arena) error {
	ours := large.contenders[hostfence]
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
		t, err := latencies(ctx, s.samples, s.small, s.large)
		if err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		rows = append(rows, []string{s.name, ms(t[0].p50()), ms(t[1].p50())})
		r.atMost(fmt.Sprintf("%s: p50 at %d tenants over that at %d", s.name, large.tenants, fewTenants), ratio(t[1].p50(), t[0].p50()), s.limit, times)
	}
	table([]string{"p50", fmt.Sprint(fewTenants, " tenants"), fmt.Sprint(large.tenants, " tenants")}, rows)
	return errors.Join(large.settle(ctx), o.compareOnboarding(ctx, r, large, small, ""))
}

func (o options) compareOnboarding(ctx context.Context, r *report, large, small arena, suffix string) error {
	progress("Onboarding%s", suffix)
	t, err := schedule{turn: 1, warmUp: 2}.run(ctx, 21, []request{small.onboarded, large.onboarded})
	if err != nil {
		return fmt.Errorf("onboarding: %w", err)
	}
	table([]string{"p50", fmt.Sprint(fewTenants, " tenants"), fmt.Sprint(large.tenants, " tenants")}, [][]string{{"Onboarding" + suffix, ms(t[0].p50()), ms(t[1].p50())}})
	missed := r.missed
	r.atMost(fmt.Sprintf("Onboarding%s: p50 at %d tenants over that at %d", suffix, large.tenants, fewTenants), ratio(t[1].p50(), t[0].p50()), 2, times)
	if r.missed > missed {
		return o.replay(ctx, large.cluster, "Onboarding"+suffix, 1, large.onboarded)
	}
	return large.settle(ctx)
}

// onboarded creates a Tenant, and waits until it has its namespace and its bindings.
func (c *cluster) onboarded(ctx context.Context, _ int) error {
	c.newcomers++
	t := tenant(c.tenants + c.newcomers) // The rivals have the number c.tenants.
	if err := c.Create(ctx, t); err != nil {
		return err
	}
	return wait.PollUntilContextTimeout(ctx, 5*time.Millisecond, time.Minute, false, func(ctx context.Context) (bool, error) {
		err := c.Get(ctx, client.ObjectKeyFromObject(t), t)
		return meta.IsStatusConditionTrue(t.Status.Conditions, v1beta3.ConditionReady), err
	})
}
