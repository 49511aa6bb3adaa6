package main

import (
	"context"
	"errors"
	"slices"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/internal/testing/controlplane"
)

// bindings times taking an entry out of accessControl.bindings, until the API server's authorizer says no.
func (o options) bindings(ctx context.Context, r *report) (err error) {
	c, err := startFullCluster(ctx, o.tenants, o.subdir("bindings"), "")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.Stop()) }()
	if err := c.allowRouteDeleter(ctx); err != nil {
		return err
	}
	for _, entry := range []struct{ field, value string }{{"role", "editor"}, {"clusterRole", routeDeleter}} {
		progress("Revoking an entry with %s in %d tenants", entry.field, revocations)
		var took timings
		for n := max(0, c.tenants-revocations); n < c.tenants; n++ {
			add := mergePatch(`{"spec":{"accessControl":{"bindings":[{"users":["guest"],%q:%q,"namespaces":["team-*"]}]}}}`, entry.field, entry.value)
			if err := errors.Join(c.Patch(ctx, tenant(n), add), c.awaitGuest(ctx, n, true)); err != nil {
				return err
			}
			start := time.Now()
			if err := errors.Join(c.Patch(ctx, tenant(n), mergePatch(`{"spec":{"accessControl":{"bindings":null}}}`)), c.awaitGuest(ctx, n, false)); err != nil {
				return err
			}
			took = append(took, time.Since(start))
		}
		r.atMost("From taking out an entry with "+entry.field+" until its right has gone, slowest", slices.Max(took).Seconds()*1000, 3000, " ms")
	}
	return nil
}

const routeDeleter = "route-deleter"

// allowRouteDeleter creates that ClusterRole, and lets the manager bind it.
func (c *cluster) allowRouteDeleter(ctx context.Context) (err error) {
	bind := metav1.ObjectMeta{Name: "bind-" + routeDeleter}
	for _, o := range []client.Object{
		&rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: routeDeleter}, Rules: []rbacv1.PolicyRule{{
			APIGroups: []string{"gateway.networking.k8s.io"}, Resources: []string{"httproutes"}, Verbs: []string{"delete"},
		}}},
		&rbacv1.ClusterRole{ObjectMeta: bind, Rules: []rbacv1.PolicyRule{{
			APIGroups: []string{rbacv1.GroupName}, Resources: []string{"clusterroles"}, Verbs: []string{"bind"}, ResourceNames: []string{routeDeleter},
		}}},
		&rbacv1.ClusterRoleBinding{
			ObjectMeta: bind, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: bind.Name},
			Subjects: []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: controlplane.Namespace, Name: "hostfence-manager"}},
		},
	} {
		err = errors.Join(err, c.Create(ctx, o))
	}
	return err
}

// awaitGuest waits until the user guest may delete routes in the tenant's namespace, or may not.
func (c *cluster) awaitGuest(ctx context.Context, tenant int, allowed bool) error {
	return wait.PollUntilContextTimeout(ctx, 10*time.Millisecond, 30*time.Second, true, func(ctx context.Context) (bool, error) {
		review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{User: "guest", ResourceAttributes: &authorizationv1.ResourceAttributes{
			Verb: "delete", Group: "gateway.networking.k8s.io", Resource: "httproutes", Namespace: tenantName(tenant),
		}}}
		err := c.Create(ctx, review)
		return review.Status.Allowed == allowed, err
	})
}
