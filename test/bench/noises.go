package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// noise is the worst that one tenant can do in one way. play returns once it has sent its last request.
type noise struct {
	name string
	play func(context.Context, *noisyTenant) error
	// prepare, if set, runs before the bystander is measured.
	prepare func(context.Context, *stage) error
	// alone keeps the bystander to its dry runs, for a noise that measures what its other work would disturb.
	alone bool
}

// noises has the 500 Tenants last, since they take long to remove.
func noises() []noise {
	return []noise{
		{name: "A wildcard 36,000 times over 1,000 names", play: func(ctx context.Context, t *noisyTenant) error {
			return errors.Join(t.createNames(ctx, 1, 1000), t.note(t.Create(ctx, t.repeating("*."+t.domain, 36_000))), t.editTenant(ctx))
		}},
		{name: "500 wildcard Ingresses over 2,000 names", play: func(ctx context.Context, t *noisyTenant) error {
			return errors.Join(t.createNames(ctx, 2, 1000), t.createEach(ctx, 500, func(int) client.Object {
				return t.ingressOf(1, func(int) string { return "*." + t.domain })
			}), t.editTenant(ctx))
		}},
		{name: "100 annotations of 254 KiB", play: func(ctx context.Context, t *noisyTenant) error {
			return t.createEach(ctx, 100, func(int) client.Object { return t.repeating(t.domain, 254<<10/len(t.domain+",")) })
		}},
		{name: "700,000 empty rules", play: emptyRules},
		{name: "A costly regex on 1,000 long names", play: costlyRegex},
		{name: "Ten Ingresses of 1,024 names", play: func(ctx context.Context, t *noisyTenant) error { return t.createNames(ctx, 10, 1024) }},
		{name: "A burst of routes beside first HostClaims", play: burstOfRoutes, alone: true},
		{name: "An unlabelled NetworkPolicy outside every tenant", play: strayPolicy, alone: true},
		{name: "check on 3 million empty items", play: checkEmptyItems},
		{name: "500 Tenants at once", play: func(ctx context.Context, t *noisyTenant) error {
			return t.createEach(ctx, 500, func(n int) client.Object {
				newcomer := tenant(1 + gatewayTenants + n) // The edits' tenants come before.
				newcomer.Labels = t.object().Labels
				return newcomer
			})
		}},
	}
}

// emptyRules is unstructured, and so is sent as JSON. In protobuf it is too large for the API server.
func emptyRules(ctx context.Context, t *noisyTenant) error {
	return t.note(t.Create(ctx, &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "networking.k8s.io/v1", "kind": "Ingress",
		"metadata": map[string]any{"namespace": t.name, "name": "empty"},
		"spec":     map[string]any{"rules": slices.Repeat([]any{map[string]any{}}, 700_000)},
	}}, client.DryRunAll))
}

// costlyRegex also measures whether the manager goes on working once it has answered.
func costlyRegex(ctx context.Context, t *noisyTenant) error {
	regex := strings.Repeat("([a-z.]?){1000}", 4)
	if err := t.note(t.Patch(ctx, t.object(), mergePatch(`{"spec":{"hostValidationConfig":{"allowedRegex":%q}}}`, regex))); err != nil {
		return err
	}
	// Let the policy reach the webhook.
	time.Sleep(200 * time.Millisecond)
	long := strings.Repeat(strings.Repeat("a", 60)+".", 4)
	names := t.ingressOf(1000, func(n int) string { return fmt.Sprintf("%s%c%c%c.io", long, 'a'+n%10, 'a'+n/10%10, 'a'+n/100) })
	if err := t.note(t.Create(ctx, names, client.DryRunAll)); err != nil {
		return err
	}
	before, beforeErr := t.manager.Metrics(ctx)
	time.Sleep(time.Second)
	after, afterErr := t.manager.Metrics(ctx)
	const cpu = "process_cpu_seconds_total"
	t.figures = append(t.figures, figure{"manager's CPU in the next second", after.Sum(cpu, nil) - before.Sum(cpu, nil), 0.5, "%.2f s"})
	return errors.Join(beforeErr, afterErr)
}

// burstOfRoutes times the bystander's HostClaims during a burst outside every tenant, which is the control, and during the tenant's own.
func burstOfRoutes(ctx context.Context, t *noisyTenant) error {
	var medians []time.Duration
	for _, namespace := range []string{unjudged, t.name} {
		var delays timings
		var serial atomic.Int64
		var group errgroup.Group
		burst, end := context.WithCancel(ctx)
		group.Go(func() error {
			return parallel(ctx, 4, 4, func(ctx context.Context, _ int) (err error) {
				for err == nil && burst.Err() == nil {
					name := fmt.Sprint(namespace, "-", serial.Add(1))
					err = t.note(t.Create(ctx, ingress(namespace, name, name+"."+t.domain)))
				}
				return err
			})
		})
		group.Go(func() error {
			defer end()
			for range 11 {
				time.Sleep(pause)
				took, err := errand{start: t.claimName}.run(ctx, t.serial.Add(1))
				if delays = append(delays, took); err != nil {
					return err
				}
			}
			return nil
		})
		if err := group.Wait(); err != nil {
			return err
		}
		slices.Sort(delays)
		medians = append(medians, delays.p50())
	}
	t.figures = append(t.figures,
		figure{"HostClaim against the control", ratio(medians[1], medians[0]), 2, "%.2f×"}, figure{"HostClaim p50", medians[1].Seconds(), 3, "%.2f s"})
	return nil
}
