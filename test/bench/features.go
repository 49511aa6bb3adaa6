package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
)

const sharedQuota = "team"

func exclusiveDomain(n int) string { return tenantName(n) + ".example.io" }

// unruled is how many of the first tenants have no rules, so that only the host webhook judges their Ingresses.
func (c *cluster) unruled() int { return max(2, c.tenants/20) }

// fullTenant uses every feature. Self-service, a sandbox and an exception are for every tenth tenant.
func (c *cluster) fullTenant(n int) *v1beta3.Tenant {
	t := tenant(n)
	if n >= c.unruled() {
		hosts, members := t.Spec.HostValidationConfig, t.Spec.AccessControl
		t = ruledTenant(n)
		t.Spec.HostValidationConfig, t.Spec.AccessControl = hosts, members
	}
	s := &t.Spec
	s.Quota, s.HostValidationConfig.ExclusiveDomains = sharedQuota, []string{exclusiveDomain(n)}
	if n%10 == 9 {
		s.HostValidationConfig.Exceptions = []v1beta3.HostException{{Host: t.Name + ".example.net", Until: time.Now().AddDate(1, 0, 0).Format(time.RFC3339)}}
		s.AccessControl.Owners.Users = []string{"lead"}
		s.Namespaces.SelfService, s.Namespaces.Sandboxes = &v1beta3.SelfService{}, &v1beta3.Sandboxes{Enabled: new(true)}
	}
	return t
}

// startFullCluster has tenants that use every feature, but that their members cannot read until allowReaders.
func startFullCluster(ctx context.Context, tenants int, dir, pprof string) (*cluster, error) {
	progress("Starting a cluster with %d tenants and %d hosts", tenants, tenants*hostsPerTenant)
	c, err := launch(ctx, controlplane.Options{Dir: dir, Settings: &unreadable().Spec}, pprof)
	if err != nil {
		return nil, err
	}
	c.tenants = tenants
	if err := c.fill(ctx); err != nil {
		return nil, errors.Join(err, c.Stop())
	}
	return c, nil
}

// model returns the first tenant that differs from tenant n only by its name.
func (c *cluster) model(n int) int {
	first := 0
	if n >= c.unruled() {
		first = c.unruled()
	}
	for (first%10 == 9) != (n%10 == 9) {
		first++
	}
	return first
}

// fill has the manager provision one tenant of each sort, and copies those for the others.
func (c *cluster) fill(ctx context.Context) error {
	q := &v1beta1.Quota{ObjectMeta: metav1.ObjectMeta{Name: sharedQuota}}
	q.Spec.ResourceQuota.Hard = corev1.ResourceList{corev1.ResourcePods: resource.MustParse("100"), corev1.ResourceRequestsCPU: resource.MustParse("20")}
	models := map[int]original{}
	if err := c.WithoutWebhooks(ctx, func() error {
		err := c.Create(ctx, q)
		for n := range c.tenants {
			if c.model(n) == n {
				models[n], err = nil, errors.Join(err, c.addTenant(ctx, n, c.fullTenant(n)))
			}
		}
		return err
	}); err != nil {
		return err
	}
	err := c.countQuotas(ctx)
	for n := range models {
		if err == nil {
			models[n], err = c.readOriginal(ctx, tenantName(n))
		}
	}
	if err != nil {
		return err
	}
	if err := c.seed(ctx, func() error {
		// The API server takes a moment to forget a policy. This Ingress has no class, which a rule asks for.
		if err := wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
			return c.Create(ctx, ingress(tenantName(c.unruled()), probeName, servedHost(c.unruled(), 0)), client.DryRunAll) == nil, nil
		}); err != nil {
			return fmt.Errorf("waiting for the admission policies to go: %w", err)
		}
		return parallel(ctx, seeders, c.tenants, func(ctx context.Context, n int) error {
			if n > 0 && n%1000 == 0 {
				progress("%d tenants", n)
			}
			if c.model(n) == n {
				return nil
			}
			return models[c.model(n)].copyAs(ctx, c, tenantName(n))
		})
	}); err != nil {
		return err
	}
	if err := c.countQuotas(ctx); err != nil {
		return err
	}
	metrics, err := c.manager.Metrics(ctx)
	progress("Settled, after %.0f writes by the manager", metrics.Writes("POST", "PUT", "PATCH", "DELETE"))
	return err
}

func unreadable() *v1alpha1.HostfenceConfig {
	config := &v1alpha1.HostfenceConfig{ObjectMeta: metav1.ObjectMeta{Name: v1alpha1.ConfigName}}
	config.Spec.Tenants.ReadableByMembers = new(false)
	return config
}

// countQuotas does the part of Kubernetes' quota controller, whose watches would take a share of the cores.
// It returns once every Tenant is Ready with its budget in force, and the manager has settled.
func (c *cluster) countQuotas(ctx context.Context) error {
	var unready error
	err := wait.PollUntilContextTimeout(ctx, 250*time.Millisecond, time.Minute+time.Duration(c.tenants)*time.Second/10, true, func(ctx context.Context) (bool, error) {
		var all corev1.ResourceQuotaList
		if err := c.List(ctx, &all); err != nil {
			return false, err
		}
		uncounted := slices.DeleteFunc(all.Items, func(q corev1.ResourceQuota) bool { return equality.Semantic.DeepEqual(q.Status.Hard, q.Spec.Hard) })
		if len(uncounted) == 0 {
			unready = c.expectConditions(ctx, v1beta3.ConditionReady, v1beta3.ConditionQuotaEnforced)
			return unready == nil, nil
		}
		return false, parallel(ctx, seeders, len(uncounted), func(ctx context.Context, n int) error {
			q := uncounted[n].DeepCopy()
			q.Status.Hard, q.Status.Used = q.Spec.Hard, corev1.ResourceList{}
			for name := range q.Spec.Hard {
				q.Status.Used[name] = resource.Quantity{}
			}
			return c.Status().Patch(ctx, q, client.MergeFrom(&uncounted[n]))
		})
	})
	if err != nil {
		return errors.Join(err, unready)
	}
	return c.settle(ctx)
}

// expectConditions fails unless every Tenant has them, and they are true.
func (c *cluster) expectConditions(ctx context.Context, conditions ...string) error {
	var all v1beta3.TenantList
	err := c.List(ctx, &all)
	for _, t := range all.Items {
		for _, condition := range conditions {
			if !meta.IsStatusConditionTrue(t.Status.Conditions, condition) {
				return fmt.Errorf("the Tenant %s is not %s: %v", t.Name, condition, t.Status.Conditions)
			}
		}
	}
	return err
}

// allowReaders returns to the default settings. It leaves the manager stopped.
func (c *cluster) allowReaders(ctx context.Context) error {
	progress("Letting the members of %d tenants read them", c.tenants)
	var all v1beta3.TenantList
	if err := errors.Join(c.manager.Stop(), c.Delete(ctx, unreadable()), c.List(ctx, &all)); err != nil {
		return err
	}
	return parallel(ctx, seeders, len(all.Items), func(ctx context.Context, n int) error { return addReaders(ctx, c, &all.Items[n]) })
}
