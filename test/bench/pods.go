package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
)

const (
	// The namespaces in which Pods are timed. The last two are also their Tenants' names.
	emptyPods, defaultPods, ruledPods = "pods-empty", "pods-default", "pods-ruled"
	podImage                          = "registry.example.com:5000/web:1"
	podPool                           = "pay"
)

// pods compares creating a Pod in a tenant with creating one that an empty webhook judges, and one outside every tenant.
func (o options) pods(ctx context.Context, r *report, empty admissionv1.WebhookClientConfig, clusters ...*cluster) error {
	var rows [][]string
	for _, c := range clusters {
		progress("Creating Pods among %d tenants", c.tenants)
		if err := c.addPodNamespaces(ctx, empty); err != nil {
			return err
		}
		create := func(namespace string) request {
			return func(ctx context.Context, _ int) error { return c.Create(ctx, pod(namespace, podImage)) }
		}
		all, err := latencies(ctx, min(o.samples, 1000), create(metav1.NamespaceDefault), create(emptyPods), create(defaultPods), create(ruledPods))
		if err != nil {
			return err
		}
		row := []string{fmt.Sprint(c.tenants, " tenants")}
		for _, t := range all {
			row = append(row, ms(t.p50())+" / "+ms(t.p99()))
		}
		rows = append(rows, row)
		for _, target := range []struct {
			name, namespace string
			ours, base      timings
			limit           float64
		}{
			{"Pod create under the default rules, over the empty webhook's", defaultPods, all[2], all[1], 0.9},
			{"Pod create under every rule, over the empty webhook's", ruledPods, all[3], all[1], 1},
			{"Pod create under every rule, over one outside every tenant", ruledPods, all[3], all[0], 1.25},
		} {
			missed := r.missed
			r.atMost(fmt.Sprintf("%s, p50, %d tenants", target.name, c.tenants), ratio(target.ours.p50(), target.base.p50()), target.limit, times)
			if r.missed > missed && c.tenants == o.tenants {
				if err := o.replay(ctx, c, target.name, 1, create(target.namespace)); err != nil {
					return err
				}
			}
		}
	}
	table([]string{"Pod create, p50 / p99", "outside", "empty webhook", "default rules", "every rule"}, rows)
	return nil
}

// addPodNamespaces returns once each of them refuses a Pod for its own reason, since one that is not in force would win.
func (c *cluster) addPodNamespaces(ctx context.Context, empty admissionv1.WebhookClientConfig) error {
	plain, ruled := &v1beta3.Tenant{}, ruledTenant(0)
	for name, t := range map[string]*v1beta3.Tenant{defaultPods: plain, ruledPods: ruled} {
		t.Name, t.Spec.Namespaces.WithoutTenantPrefix = name, []string{name}
	}
	if err := c.createAll(ctx, plain, ruled, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: emptyPods}},
		emptyWebhookOn(empty, emptyPods, admissionv1.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{"pods"}}),
	); err != nil {
		return err
	}
	probe, pinned := pod(emptyPods, podImage), pod(defaultPods, podImage)
	probe.Name, pinned.Spec.NodeName = probeName, "control-plane"
	for reason, refused := range map[string]*corev1.Pod{probeName: probe, "NodeNotAllowed": pinned, "RegistryNotAllowed": pod(ruledPods, "quay.io/web")} {
		var answer error
		if err := wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
			answer = c.Create(ctx, refused.DeepCopy(), client.DryRunAll)
			return answer != nil && strings.Contains(answer.Error(), reason), nil
		}); err != nil {
			return errors.Join(fmt.Errorf("a Pod in %s should be denied with %s: %w", refused.Namespace, reason, err), answer)
		}
	}
	return c.settle(ctx)
}

func ruledTenant(n int) *v1beta3.Tenant {
	allow := func(entries ...string) *v1beta3.AllowList { return &v1beta3.AllowList{Allowed: entries} }
	t := &v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: tenantName(n)}}
	s := &t.Spec
	s.Namespaces.WithoutTenantPrefix = []string{t.Name}
	s.ImageRegistries, s.StorageClasses = allow("registry.example.com:5000", "ghcr.io/"+t.Name), allow("standard")
	s.IngressClasses, s.GatewayClasses, s.PodPriorityClasses = allow("public"), allow("hostfence"), allow("", "normal")
	s.ServiceAccounts = &v1beta3.DenyList{Denied: []string{"default"}}
	s.NodePools, s.RuntimeClasses = allow(podPool), allow("", "gvisor")
	s.Network = v1beta3.Network{
		Isolate: new(true), DenyNodePorts: new(true), DenyHostPorts: new(true), DenyExternalIPs: new(true), DenyLoadBalancers: new(true), DenyExternalNames: new(true),
	}
	return t
}

// pod selects and tolerates a pool, except under the default rules, which allow none. There it names another key, to be as large.
func pod(namespace, image string) *corev1.Pod {
	key := v1beta3.PoolKey
	if namespace == defaultPods {
		key = "example.com/pool"
	}
	return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, GenerateName: "web-"}, Spec: corev1.PodSpec{
		ServiceAccountName: "web",
		NodeSelector:       map[string]string{key: podPool},
		Tolerations:        []corev1.Toleration{{Key: key, Value: podPool}},
		InitContainers:     []corev1.Container{{Name: "migrate", Image: image}},
		Containers:         []corev1.Container{{Name: "web", Image: image, Ports: []corev1.ContainerPort{{ContainerPort: 8080}}}},
		Volumes:            []corev1.Volume{{Name: "cache"}},
	}}
}
