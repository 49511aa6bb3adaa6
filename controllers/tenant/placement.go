package tenant

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/controllers/apply"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/tenancy/rules"
)

// clearPlacement stops the cluster from putting the Pods of a namespace that has left every tenant on its last tenant's pool.
// The other rules may stay, since they hold only in a tenant. It retries by itself, because no later pass meets a released namespace.
func clearPlacement(ctx context.Context, p *apply.Pass, name string) error {
	key, ns := client.ObjectKey{Name: name}, &corev1.Namespace{}
	if err := p.Client.Get(ctx, key, ns); err != nil || len(rules.Placement(&ns.ObjectMeta)) == 0 {
		return client.IgnoreNotFound(err)
	}
	return about("node pool of", ns, client.IgnoreNotFound(retry.RetryOnConflict(retry.DefaultRetry, func() error {
		live := &corev1.Namespace{}
		if err := p.Live.Get(ctx, key, live); err != nil || tenancy.Of(live.Labels) != "" {
			return err
		}
		return edit(ctx, p, live, rules.ClearPlacement)
	})))
}
