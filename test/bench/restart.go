package main

import (
	"context"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
)

// restart compares starting the manager with listing what it reads, by the median of a few turns.
func (c *cluster) restart(ctx context.Context, r *report) error {
	progress("Restarts")
	var listing, starting timings
	var writes float64
	restarts := 3
	if c.tenants > 1000 { // One is then long enough to be steady.
		restarts = 1
	}
	for range restarts {
		if err := c.manager.Stop(); err != nil {
			return err
		}
		start := time.Now()
		if err := c.listAll(ctx); err != nil {
			return err
		}
		listing, start = append(listing, time.Since(start)), time.Now()
		if err := c.manager.Restart(ctx); err != nil {
			return err
		}
		starting = append(starting, time.Since(start))

		if err := c.settle(ctx); err != nil {
			return err
		}
		metrics, err := c.manager.Metrics(ctx)
		if err != nil {
			return err
		}
		writes += metrics.Writes("POST", "PUT", "PATCH", "DELETE")
	}
	slices.Sort(listing)
	slices.Sort(starting)
	table([]string{"Listing the objects", "Restart until ready"}, [][]string{{ms(listing.p50()), ms(starting.p50())}})
	r.atMost("Restart until ready, over listing the objects", ratio(starting.p50(), listing.p50()), 2, times)
	r.atMost("Writes after those restarts", writes, 0, "")
	return nil
}

// listAll reads one kind after another, each in one request.
func (c *cluster) listAll(ctx context.Context) (err error) {
	for _, list := range []client.ObjectList{
		&v1beta3.TenantList{}, &corev1.NamespaceList{}, &networkingv1.IngressList{}, &v1alpha1.HostClaimList{},
		&rbacv1.RoleBindingList{}, &rbacv1.ClusterRoleList{}, &rbacv1.ClusterRoleBindingList{},
		&networkingv1.NetworkPolicyList{}, &corev1.ResourceQuotaList{},
	} {
		err = errors.Join(err, c.List(ctx, list))
	}
	return err
}
