package main

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
)

const (
	hostsPerTenant = 10
	// commonDomain is open to every tenant, so its names are contested.
	commonDomain = "apps.example.com"
)

// cluster is a control plane with one manager and some tenants, all settled.
type cluster struct {
	*controlplane.ControlPlane
	client.Client
	manager *controlplane.Manager
	// pprof is where the manager serves profiles.
	pprof string
	// newcomers counts the tenants that were added after the first ones.
	tenants, newcomers int
}

// launch starts a cluster without tenants. An empty pprof is a free port.
func launch(ctx context.Context, settings controlplane.Options, pprof string) (*cluster, error) {
	pprof, err := orFreeAddress(pprof)
	if err != nil {
		return nil, err
	}
	// Without a Lease, every request that the manager makes is work.
	settings.ManagerArgs = append(settings.ManagerArgs, "--leader-elect=false", "--pprof-bind-address="+pprof)
	cp, err := controlplane.Start(ctx, settings)
	if err != nil {
		return nil, err
	}
	return &cluster{ControlPlane: cp, Client: cp.Client(), manager: cp.Managers[0], pprof: pprof}, nil
}

// subdir is where a part keeps its logs. It is empty without -dir.
func (o options) subdir(part string) string {
	if o.dir == "" {
		return ""
	}
	return filepath.Join(o.dir, part)
}

func tenantName(n int) string { return fmt.Sprintf("team-%d", n) }

func ownDomain(n int) string { return tenantName(n) + ".example.com" }

func servedHost(tenant, n int) string {
	return fmt.Sprintf("app-%d.%s", n%hostsPerTenant, ownDomain(tenant))
}

// tenant has one namespace of its own name, owners, and each sort of grant. No two have the same regex.
func tenant(n int) *v1beta3.Tenant {
	name := tenantName(n)
	return &v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: v1beta3.TenantSpec{
		Namespaces:    v1beta3.Namespaces{WithoutTenantPrefix: []string{name}},
		AccessControl: v1beta3.AccessControl{Owners: v1beta3.Members{Groups: []string{name}}},
		HostValidationConfig: &v1beta3.HostValidationConfig{
			Allowed:        []string{name + ".example.org"},
			AllowedDomains: []string{ownDomain(n)},
			AllowedRegex:   `^(` + name + `|open)-[a-z0-9-]+\.apps\.example\.com$`,
		},
	}}
}

func ingress(namespace, name, host string) *networkingv1.Ingress {
	return &networkingv1.Ingress{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
		Spec: networkingv1.IngressSpec{
			TLS: []networkingv1.IngressTLS{{Hosts: []string{host}, SecretName: name}},
			Rules: []networkingv1.IngressRule{{Host: host, IngressRuleValue: networkingv1.IngressRuleValue{HTTP: &networkingv1.HTTPIngressRuleValue{
				Paths: []networkingv1.HTTPIngressPath{{Path: "/", PathType: new(networkingv1.PathTypePrefix), Backend: networkingv1.IngressBackend{
					Service: &networkingv1.IngressServiceBackend{Name: name, Port: networkingv1.ServiceBackendPort{Number: 80}},
				}}},
			}}}},
		},
	}
}

func (c *cluster) addTenant(ctx context.Context, n int, t *v1beta3.Tenant) error {
	if err := c.addNamespace(ctx, tenantName(n), n, map[string]string{v1beta3.TenantLabel: tenantName(n)}); err != nil {
		return err
	}
	return c.Create(ctx, t)
}

// addNamespace fills it with the Ingresses of that tenant.
func (c *cluster) addNamespace(ctx context.Context, name string, tenant int, labels map[string]string) error {
	err := c.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels}})
	for n := 0; n < hostsPerTenant && err == nil; n++ {
		err = c.Create(ctx, ingress(name, fmt.Sprint("app-", n), servedHost(tenant, n)))
	}
	return err
}

// bypassBalancer has the API server call the manager directly, as it does the empty webhook.
func (c *cluster) bypassBalancer(ctx context.Context) error {
	var configuration admissionv1.ValidatingWebhookConfiguration
	if err := c.Get(ctx, client.ObjectKey{Name: "hostfence"}, &configuration); err != nil {
		return err
	}
	for _, w := range configuration.Webhooks {
		target, err := url.Parse(*w.ClientConfig.URL)
		if err != nil {
			return err
		}
		target.Host = c.manager.WebhookAddress
		*w.ClientConfig.URL = target.String()
	}
	return c.Update(ctx, &configuration)
}

// settle waits until the manager's queues are empty and it has made no request for longer than it puts any off.
func (c *cluster) settle(ctx context.Context) error { return c.awaitQuiet(ctx, 3500*time.Millisecond) }

func (c *cluster) awaitQuiet(ctx context.Context, period time.Duration) error {
	previous, since := -1.0, time.Now()
	// A scrape costs more the more tenants there are.
	interval := max(period/7, time.Duration(c.tenants)*time.Second/5000)
	return wait.PollUntilContextTimeout(ctx, interval, time.Hour, true, func(ctx context.Context) (bool, error) {
		metrics, err := c.manager.Metrics(ctx)
		if requests := metrics.Sum("rest_client_requests_total", nil); requests != previous || metrics.Sum("workqueue_depth", nil) > 0 {
			previous, since = requests, time.Now()
		}
		return time.Since(since) >= period, err
	})
}
