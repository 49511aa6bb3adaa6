package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/hostfence/hostfence/api/v1beta1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
)

// ownerName is the user who owns each Tenant that has a budget, and each namespace of its control.
const ownerName = "owner"

// underQuotas runs what needs Kubernetes's quota controller. The first of two managers leads, and serves the profiles.
func (o options) underQuotas(ctx context.Context, r *report) (err error) {
	progress("Starting a cluster with Quotas")
	cp, err := controlplane.Start(ctx, controlplane.Options{
		Replicas: 2, Dir: o.subdir("quota"), WithoutOptionalCRDs: true, ControllerManager: true, Controllers: controlplane.QuotaControllers(),
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cp.Stop()) }()
	c, second := &cluster{ControlPlane: cp, Client: cp.Client(), manager: cp.Managers[0]}, cp.Managers[1]
	if c.pprof, err = orFreeAddress(""); err != nil {
		return err
	}
	if err := errors.Join(second.Stop(), c.manager.Restart(ctx, "--pprof-bind-address="+c.pprof)); err != nil {
		return err
	}
	if o.wants("quota") {
		err = o.quota(ctx, r, c)
		r.print()
	}
	// Installing the webhooks again brings the balancer back.
	return errors.Join(err, cp.WithoutWebhooks(ctx, func() error { return second.Restart(ctx) }), o.playQuotaNoises(ctx, r, c))
}

// quota times a Pod create within a namespace's share, against one under a ResourceQuota with the same limits outside every tenant.
func (o options) quota(ctx context.Context, r *report, c *cluster) error {
	limits := corev1.ResourceList{
		corev1.ResourcePods: resource.MustParse("100000"), corev1.ResourceRequestsCPU: resource.MustParse("10000"), corev1.ResourceRequestsMemory: resource.MustParse("10Ti"),
	}
	native, nativeErr := c.addPlainQuotas(ctx, "native", 1, limits)
	single, singleErr := c.addBudget(ctx, "single", 1, limits)
	several, severalErr := c.addBudget(ctx, "several", 5, limits)
	if err := errors.Join(nativeErr, singleErr, severalErr, c.bypassBalancer(ctx), c.awaitBudgets(ctx)); err != nil {
		return err
	}
	create := func(namespaces []string) request {
		return func(ctx context.Context, _ int) error { return c.Create(ctx, sizedPod(namespaces[0], "100m")) }
	}
	progress("Creating Pods within their share")
	took, err := latencies(ctx, min(o.samples, 1500), create(native), create(single), create(several))
	if err != nil {
		return err
	}
	rows := [][]string{{"Under a native ResourceQuota", ms(took[0].p50()), ms(took[0].p99())}}
	for i, namespaces := range [][]string{single, several} {
		name, ours, missed := fmt.Sprintf("Within its share, in a %d-namespace tenant", len(namespaces)), took[i+1], r.missed
		rows = append(rows, []string{name, ms(ours.p50()), ms(ours.p99())})
		if r.atMost(name+": Pod create, p50, against a native ResourceQuota", ratio(ours.p50(), took[0].p50()), 1.15, times); r.missed > missed {
			err = errors.Join(err, o.replay(ctx, c, name, 1, create(namespaces)))
		}
	}
	table([]string{"Pod create", "p50", "p99"}, rows)
	return err
}

func sizedPod(namespace, cpu string) *corev1.Pod {
	requests := corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu), corev1.ResourceMemory: resource.MustParse("64Mi")}
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, GenerateName: "pod-"},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "app", Resources: corev1.ResourceRequirements{Requests: requests}}}},
	}
}

func numbered(prefix string, count int) (names []string) {
	for n := range count {
		names = append(names, fmt.Sprint(prefix, "-", n))
	}
	return names
}

// addBudget creates a Tenant and its Quota, and returns its namespaces.
func (c *cluster) addBudget(ctx context.Context, name string, namespaces int, limits corev1.ResourceList) ([]string, error) {
	q, t := &v1beta1.Quota{ObjectMeta: metav1.ObjectMeta{Name: name}}, &v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: name}}
	q.Spec.ResourceQuota.Hard = limits
	t.Spec.Quota, t.Spec.Namespaces.WithoutTenantPrefix, t.Spec.AccessControl.Owners.Users = name, numbered(name, namespaces), []string{ownerName}
	return numbered(name, namespaces), c.createAll(ctx, q, t)
}

// addPlainQuotas creates namespaces outside every tenant, each with a ResourceQuota that has the whole limits.
func (c *cluster) addPlainQuotas(ctx context.Context, prefix string, namespaces int, limits corev1.ResourceList) ([]string, error) {
	names := numbered(prefix, namespaces)
	return names, parallel(ctx, seeders, namespaces, func(ctx context.Context, n int) error {
		plain := metav1.ObjectMeta{Namespace: names[n], Name: "plain"}
		return c.createAll(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: names[n]}},
			&corev1.ResourceQuota{ObjectMeta: plain, Spec: corev1.ResourceQuotaSpec{Hard: limits.DeepCopy()}},
			&rbacv1.RoleBinding{
				ObjectMeta: plain, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: "admin"}, Subjects: []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: ownerName}},
			})
	})
}

// awaitBudgets waits until every Tenant's budget is in force, and Kubernetes has counted every ResourceQuota.
func (c *cluster) awaitBudgets(ctx context.Context) error {
	var pending error
	err := wait.PollUntilContextTimeout(ctx, 250*time.Millisecond, 2*time.Minute, true, func(ctx context.Context) (bool, error) {
		var all corev1.ResourceQuotaList
		pending = errors.Join(c.expectConditions(ctx, v1beta3.ConditionReady, v1beta3.ConditionQuotaEnforced), c.List(ctx, &all))
		for _, q := range all.Items {
			if len(q.Status.Used) == 0 || !equality.Semantic.DeepEqual(q.Spec.Hard, q.Status.Hard) {
				pending = fmt.Errorf("the ResourceQuota in %s is not counted", q.Namespace)
			}
		}
		return pending == nil, nil
	})
	return errors.Join(err, pending)
}
