package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/ownership/hostclaim"
)

const (
	// bystander is the number of the tenant that is measured.
	bystander = 0
	// unjudged is a namespace outside every tenant. Its latency shows what the noise does to the API server and the machine.
	unjudged = "unjudged"
	// patience is when an errand is given up. Its delay is then reported as this long.
	patience = 10 * time.Second
)

// errand is a change by the bystander that must take effect within 3 s.
type errand struct {
	name string
	// start makes change number n, and returns the test for its effect.
	start func(ctx context.Context, n int64) (wait.ConditionWithContextFunc, error)
}

func (s *stage) errands() []errand {
	return []errand{{"HostClaim", s.claimName}, {"Revocation", s.replaceOwner}, {"Route change", s.changeRoute}}
}

func (s *stage) addBystander(ctx context.Context) error {
	namespace := tenantName(bystander)
	return errors.Join(
		s.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: unjudged}}),
		s.Create(ctx, &corev1.Service{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "web"},
			Spec:       corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: 80}}},
		}),
		s.Create(ctx, gatewayFor(namespace, "public", v1.Listener{Port: 80, Protocol: v1.HTTPProtocolType, Hostname: new(v1.Hostname("*." + ownDomain(bystander)))})),
		s.Create(ctx, bystandersRoute()),
	)
}

func bystandersRoute() *v1.HTTPRoute {
	return httpRoute(tenantName(bystander), "public", "route."+ownDomain(bystander), "web", 80)
}

func (s *stage) claimName(ctx context.Context, n int64) (wait.ConditionWithContextFunc, error) {
	name := fmt.Sprintf("new-%d.%s", n, ownDomain(bystander))
	return func(ctx context.Context) (bool, error) {
		err := s.Get(ctx, client.ObjectKey{Name: hostclaim.ObjectName(hostname.Name(name))}, &v1alpha1.HostClaim{})
		return err == nil, client.IgnoreNotFound(err)
	}, s.Create(ctx, ingress(tenantName(bystander), fmt.Sprint("new-", n), name))
}

func (s *stage) replaceOwner(ctx context.Context, n int64) (wait.ConditionWithContextFunc, error) {
	owner := fmt.Sprint("owners-", n)
	return func(ctx context.Context) (bool, error) {
		var binding rbacv1.RoleBinding
		err := s.Get(ctx, client.ObjectKey{Namespace: tenantName(bystander), Name: "hostfence-owners"}, &binding)
		return len(binding.Subjects) == 1 && binding.Subjects[0].Name == owner, err
	}, s.Patch(ctx, tenant(bystander), mergePatch(`{"spec":{"accessControl":{"owners":{"groups":[%q]}}}}`, owner))
}

// changeRoute waits for the route's status, which the gateway writes once NGINX has loaded the change.
func (s *stage) changeRoute(ctx context.Context, n int64) (wait.ConditionWithContextFunc, error) {
	route := bystandersRoute()
	return func(ctx context.Context) (bool, error) {
			err := s.Get(ctx, client.ObjectKeyFromObject(route), route)
			return len(route.Status.Parents) > 0 && slices.ContainsFunc(route.Status.Parents[0].Conditions, func(c metav1.Condition) bool {
				return c.Type == string(v1.RouteConditionAccepted) && c.Status == metav1.ConditionTrue && c.ObservedGeneration == route.Generation
			}), err
		}, s.Patch(ctx, route, mergePatch(
			`{"spec":{"rules":[{"matches":[{"path":{"value":"/v%d"}}],"backendRefs":[{"name":"web","port":80}]}]}}`, n))
}

func mergePatch(format string, args ...any) client.Patch {
	return client.RawPatch(types.MergePatchType, fmt.Appendf(nil, format, args...))
}

// experience is what the bystander met with.
type experience struct {
	mu               sync.Mutex
	judged, unjudged timings
	// delays has the longest of each errand, in seconds.
	delays []figure
	failed int
	// failure is the first.
	failure error
}

// observe is the bystander at work for as long as during runs. It finishes what it has begun. With alone, it makes only dry runs.
func (s *stage) observe(ctx context.Context, alone bool, during func()) *experience {
	e := &experience{}
	window, closeWindow := context.WithCancel(ctx)
	var running sync.WaitGroup
	admit := func(namespace string, into *timings) {
		start := time.Now()
		err := s.Create(ctx, ingress(namespace, "twin", servedHost(bystander, 0)), client.DryRunAll)
		took := time.Since(start)
		e.record(err, func() { *into = append(*into, took) })
	}
	// Requests start on time, answered or not. Otherwise a stall of ten seconds would be one slow sample.
	for namespace, into := range map[string]*timings{tenantName(bystander): &e.judged, unjudged: &e.unjudged} {
		running.Go(func() {
			wait.JitterUntil(func() { running.Go(func() { admit(namespace, into) }) }, 15*time.Millisecond, 1, false, window.Done())
		})
	}
	var errands []errand
	if !alone {
		errands = s.errands()
		running.Go(func() {
			wait.Until(func() { e.record(visitBystander(ctx, s.gateway.HTTPAddress), func() {}) }, 50*time.Millisecond, window.Done())
		})
	}
	e.delays = make([]figure, len(errands))
	for i, each := range errands {
		e.delays[i] = figure{name: each.name, bound: 3, format: "%.2f s"}
		running.Go(func() {
			wait.Until(func() {
				took, err := each.run(ctx, s.serial.Add(1))
				e.record(err, func() { e.delays[i].got = max(e.delays[i].got, took.Seconds()) })
			}, 400*time.Millisecond, window.Done())
		})
	}
	during()
	closeWindow()
	running.Wait()
	slices.Sort(e.judged)
	slices.Sort(e.unjudged)
	return e
}

// run returns the time from sending the change to seeing its effect. An effect that does not come is a delay, and no error.
func (e errand) run(ctx context.Context, n int64) (time.Duration, error) {
	start := time.Now()
	done, err := e.start(ctx, n)
	if err == nil {
		if err = wait.PollUntilContextTimeout(ctx, 25*time.Millisecond, patience, false, done); wait.Interrupted(err) {
			err = nil
		}
	}
	return time.Since(start), err
}

func (e *experience) record(err error, measurement func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if measurement(); err != nil {
		e.failed, e.failure = e.failed+1, cmp.Or(e.failure, err)
	}
}

// against bounds how much slower the noise makes a dry run that hostfence judges, by how much slower it makes one that nothing judges.
func (e *experience) against(usual *experience) []figure {
	ours, control := ratio(e.judged.p50(), usual.judged.p50()), ratio(e.unjudged.p50(), usual.unjudged.p50())
	return append([]figure{
		{"Admission against the control", ours / control, 2, "%.2f×"},
		{"Admission against calm", ours, -1, "%.2f×"},
		{"The control against calm", control, -1, "%.2f×"},
		{"Slowest", slices.Max(e.judged).Seconds(), -1, "%.2f s"},
		{"Failed", float64(e.failed), 0, "%.0f"},
	}, e.delays...)
}
