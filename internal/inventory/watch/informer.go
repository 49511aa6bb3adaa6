package watch

import (
	"context"
	"errors"
	"net"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/cache"
)

const redialInterval = 250 * time.Millisecond

// NewInformer returns an informer that resumes soon after an outage. client-go's own backs off for
// up to a minute, and would miss for that long the changes made once the API server is back.
// It has no index by namespace, which nothing reads and which takes 300 bytes for each kind in each
// namespace. A List from the cache that names only a namespace therefore fails.
func NewInformer(source cache.ListerWatcher, example runtime.Object, resync time.Duration, _ cache.Indexers) cache.SharedIndexInformer {
	plain := cache.ToListerWatcherWithContext(source)
	i := &informer{}
	i.SharedIndexInformer = cache.NewSharedIndexInformer(&cache.ListWatch{
		ListWithContextFunc:  retrying(plain.ListWithContext),
		WatchFuncWithContext: i.watch.track(retrying(plain.WatchWithContext)),
	}, example, resync, cache.Indexers{})
	return i
}

type informer struct {
	cache.SharedIndexInformer
	watch watchState
}

// membershipStale reports whether the watch on Tenants, on their defaults or on namespaces is broken. Call it only after Wait.
func (f *Feed) membershipStale() bool {
	return !f.config.absent.Load() && !f.config.watch.open() || slices.ContainsFunc(f.membership, func(i *informer) bool { return !i.watch.open() })
}

// retrying repeats a call while the API server is unreachable, so that the reflector sees no failure to back off from.
func retrying[T any](call func(context.Context, metav1.ListOptions) (T, error)) func(context.Context, metav1.ListOptions) (T, error) {
	return func(ctx context.Context, options metav1.ListOptions) (result T, err error) {
		// If ctx ends first, the last call's error is the one to return.
		_ = wait.PollUntilContextCancel(ctx, redialInterval, true, func(ctx context.Context) (bool, error) {
			result, err = call(ctx, options)
			return !errors.As(err, new(*net.OpError)) && !apierrors.IsServiceUnavailable(err), nil
		})
		return result, err
	}
}
