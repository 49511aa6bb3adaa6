package watch

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/policy"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/tenancy/rules"
)

// The lookups in this file answer from the inventory and read live on a miss: a
// watch may lag, so a miss never proves that something does not exist.

// PolicyIn returns the policy in force in the namespace, or nil if it is outside
// every tenant. While the watch on Tenants or on namespaces is broken, it always reads live.
func (f *Feed) PolicyIn(ctx context.Context, namespace string) (*policy.Policy, error) {
	stale := f.membershipStale()
	tenant, _ := f.TenantOf(namespace)
	if tenant == "" || stale {
		var err error
		if tenant, err = f.liveTenantOf(ctx, namespace); tenant == "" {
			return nil, err
		}
	}
	if p := f.Policy(tenant); p.Exists() && !stale {
		return p, nil
	}
	p, err := f.LivePolicy(ctx, tenant)
	if err != nil || p.Exists() {
		return p, err
	}
	ns, err := f.liveNamespace(ctx, namespace)
	if err != nil {
		return nil, err
	}
	return policy.MissingAndSuspended(tenant, rules.WhySuspended(ns.Labels, ns.Annotations)), nil
}

// LivePolicy returns the policy of the Tenant as the API server has it now.
func (f *Feed) LivePolicy(ctx context.Context, tenant string) (*policy.Policy, error) {
	t, err := f.LiveTenant(ctx, tenant)
	switch {
	case apierrors.IsNotFound(err):
		return policy.Missing(tenant), nil
	case err != nil:
		return nil, fmt.Errorf("reading Tenant %q: %w", tenant, err)
	}
	return f.PolicyOf(t), nil
}

func (f *Feed) liveTenantOf(ctx context.Context, namespace string) (string, error) {
	ns, err := f.liveNamespace(ctx, namespace)
	return tenancy.Of(ns.Labels), err
}

// liveNamespace returns an empty namespace if there is none, and with an error.
func (f *Feed) liveNamespace(ctx context.Context, name string) (*corev1.Namespace, error) {
	ns := &corev1.Namespace{}
	if err := f.live.Get(ctx, client.ObjectKey{Name: name}, ns); client.IgnoreNotFound(err) != nil {
		return &corev1.Namespace{}, fmt.Errorf("reading namespace %q: %w", name, err)
	}
	return ns, nil
}

// Resolve returns all claims of an object of the given tenant.
func (f *Feed) Resolve(ctx context.Context, tenant string, o *claims.Object) ([]claims.Claim, error) {
	if len(o.DependsOn()) == 0 {
		return o.Claims, nil
	}
	s := &readThrough{ctx: ctx, feed: f, tenants: map[string]string{o.Namespace: tenant}}
	return o.Resolve(s), s.err
}

// ClassOf returns the class of a Gateway or of a ListenerSet's Gateway, or "" if it cannot be read.
func (f *Feed) ClassOf(ctx context.Context, parent claims.Ref) string {
	return claims.ClassOf(parent, (&readThrough{ctx: ctx, feed: f}).Object)
}

// readThrough is the claims.Lookup of one request. It keeps the first error.
type readThrough struct {
	ctx     context.Context
	feed    *Feed
	tenants map[string]string
	err     error
}

func (r *readThrough) TenantOf(namespace string) string {
	tenant, known := r.tenants[namespace]
	if !known {
		tenant, known = r.feed.TenantOf(namespace)
	}
	if !known {
		var err error
		tenant, err = r.feed.liveTenantOf(r.ctx, namespace)
		r.tenants[namespace], r.err = tenant, cmp.Or(r.err, err)
	}
	return tenant
}

func (r *readThrough) Object(ref claims.Ref) *claims.Object {
	if o := r.feed.Object(ref); o != nil {
		return o
	}
	if each := r.feed.objects.of(ref.GroupKind()); each != nil && (strings.HasPrefix(ref.Group, "gateway.networking.") || ref.IsTraefikRouter()) {
		resource, err := each.source.Get(r.ctx, ref.Namespace, ref.Name)
		if err != nil {
			r.err = cmp.Or(r.err, fmt.Errorf("reading %s: %w", ref, err))
		} else if resource != nil {
			return r.feed.Settings().Extractor.Extract(each.source.Kind, resource)
		}
	}
	return nil
}
