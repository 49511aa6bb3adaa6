package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
)

// defaultsOf gives each word its own domain, registry and viewers.
func defaultsOf(word string) *v1alpha1.HostfenceConfig {
	const name = "{{ TENANT.NAME }}"
	config := &v1alpha1.HostfenceConfig{ObjectMeta: metav1.ObjectMeta{Name: v1alpha1.ConfigName}}
	config.Spec.Tenants.Defaults = &v1beta3.TenantSpec{
		Namespaces:           v1beta3.Namespaces{WithoutTenantPrefix: []string{name}},
		AccessControl:        v1beta3.AccessControl{Owners: v1beta3.Members{Groups: []string{name}}, Viewers: v1beta3.Members{Groups: []string{word}}},
		HostValidationConfig: &v1beta3.HostValidationConfig{AllowedDomains: []string{name + ".example.com", name + "." + word + ".test"}},
		ImageRegistries:      &v1beta3.AllowList{Allowed: []string{word + ".test/" + name}},
	}
	return config
}

// changeDefaults replaces every tenant's second domain, registry and viewers in one write. The Tenants have only a name.
func (o options) changeDefaults(ctx context.Context, r *report) (err error) {
	progress("Starting a cluster with %d tenants under defaults", o.tenants)
	c, err := launch(ctx, controlplane.Options{Dir: o.subdir("defaults"), Settings: &defaultsOf("old").Spec}, "")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.Stop()) }()
	c.tenants = o.tenants
	if err := c.fillByName(ctx); err != nil {
		return err
	}

	progress("Changing the defaults")
	if err := c.Patch(ctx, defaultsOf("new"), client.MergeFrom(defaultsOf("old"))); err != nil {
		return err
	}
	changed := time.Now()
	if err := c.awaitNewDomain(ctx); err != nil {
		return err
	}
	hosts := time.Since(changed)
	revocation, err := c.revokeMeanwhile(ctx)
	if err != nil {
		return err
	}
	if err := wait.PollUntilContextTimeout(ctx, time.Second, 10*time.Minute, true, c.hasNewDefaults); err != nil {
		return fmt.Errorf("waiting for the new bindings and rules: %w", err)
	}
	r.atMost("A change of the defaults, until it holds for hosts", float64(hosts.Milliseconds()), 3000, " ms")
	r.atMost("The same, until every tenant has its bindings and rules", time.Since(changed).Seconds(), 60, " s")
	r.atMost("One tenant's revocation meanwhile, the slowest of five", float64(revocation.Milliseconds()), 3000, " ms")
	return nil
}

// fillByName has the manager provision one tenant, and copies it for the others.
func (c *cluster) fillByName(ctx context.Context) error {
	if err := c.WithoutWebhooks(ctx, func() error {
		return c.addTenant(ctx, 0, &v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: tenantName(0)}})
	}); err != nil {
		return err
	}
	if err := errors.Join(c.settle(ctx), c.expectConditions(ctx, v1beta3.ConditionReady)); err != nil {
		return err
	}
	model, err := c.readOriginal(ctx, tenantName(0))
	if err != nil {
		return err
	}
	if err := c.seed(ctx, func() error {
		return parallel(ctx, seeders, c.tenants-1, func(ctx context.Context, n int) error { return model.copyAs(ctx, c, tenantName(n+1)) })
	}); err != nil {
		return err
	}
	return errors.Join(c.settle(ctx), c.expectConditions(ctx, v1beta3.ConditionReady))
}

// lastTenants returns up to that many names, from the one that the manager reaches last.
func (c *cluster) lastTenants(count int) (names []string) {
	for n := range c.tenants {
		names = append(names, tenantName(n))
	}
	slices.Sort(names)
	slices.Reverse(names)
	return names[:min(count, len(names))]
}

func (c *cluster) awaitNewDomain(ctx context.Context) error {
	for _, name := range append(c.lastTenants(3), tenantName(0)) {
		var verdict error
		if err := wait.PollUntilContextTimeout(ctx, 20*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
			verdict = c.Create(ctx, ingress(name, probeName, name+".new.test"), client.DryRunAll)
			return verdict == nil, nil
		}); err != nil {
			return errors.Join(err, verdict)
		}
	}
	return nil
}

// revokeMeanwhile takes the default owners from tenants at the end of the queue, and returns the longest wait.
func (c *cluster) revokeMeanwhile(ctx context.Context) (longest time.Duration, _ error) {
	for _, name := range c.lastTenants(5) {
		start := time.Now()
		if err := c.Patch(ctx, &v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: name}}, mergePatch(`{"spec":{"accessControl":{"owners":{"groups":["others"]}}}}`)); err != nil {
			return 0, err
		}
		if err := wait.PollUntilContextTimeout(ctx, 20*time.Millisecond, 10*time.Minute, true, func(ctx context.Context) (bool, error) {
			var binding rbacv1.RoleBinding
			err := c.Get(ctx, client.ObjectKey{Namespace: name, Name: "hostfence-owners"}, &binding)
			return len(binding.Subjects) == 1 && binding.Subjects[0].Name == "others", err
		}); err != nil {
			return 0, err
		}
		longest = max(longest, time.Since(start))
	}
	return longest, nil
}

// hasNewDefaults reports whether every namespace has the new registry, and no binding has the old viewers.
func (c *cluster) hasNewDefaults(ctx context.Context) (bool, error) {
	// The lists would take the cores from the manager, so they wait until its queue is empty.
	if metrics, err := c.manager.Metrics(ctx); err != nil || metrics.Sum("workqueue_depth", controlplane.Labels{"name": "tenant"}) > 0 {
		return false, err
	}
	var namespaces corev1.NamespaceList
	var bindings rbacv1.RoleBindingList
	var readers rbacv1.ClusterRoleBindingList
	ours := client.HasLabels{tenancy.OwnerLabel}
	if err := errors.Join(c.List(ctx, &namespaces, client.HasLabels{v1beta3.TenantLabel}), c.List(ctx, &bindings, ours), c.List(ctx, &readers, ours)); err != nil {
		return false, err
	}
	subjects := map[string]int{}
	count := func(all []rbacv1.Subject) {
		for _, s := range all {
			subjects[s.Name]++
		}
	}
	for _, b := range bindings.Items {
		count(b.Subjects)
	}
	for _, b := range readers.Items {
		count(b.Subjects)
	}
	return subjects["old"] == 0 && subjects["new"] == 3*c.tenants && !slices.ContainsFunc(namespaces.Items, func(ns corev1.Namespace) bool {
		return !strings.Contains(ns.Annotations["rules.hostfence.dev/imageRegistries"], "new.test/"+ns.Name)
	}), nil
}
