package controllers

import (
	"context"
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/hostfence/hostfence/internal/watch"
)

// inventorySource enqueues the names that subscribe reports, each after a delay
// within which further reports of it merge. It holds the controller back until the
// inventory is filled, so that nothing is concluded from half a cluster.
type inventorySource struct {
	feed      *watch.Feed
	delay     time.Duration
	subscribe func(changed func(name string))
}

var _ source.SyncingSource = inventorySource{}

func (s inventorySource) Start(_ context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	s.subscribe(func(name string) { queue.AddAfter(request(name), s.delay) })
	return nil
}

func (s inventorySource) WaitForSync(ctx context.Context) error { return s.feed.Wait(ctx) }

func (inventorySource) String() string { return "inventory" }

func request(name string) reconcile.Request {
	return reconcile.Request{NamespacedName: client.ObjectKey{Name: name}}
}

// retries backs off per item, and never for so long that an outage outlives its cause.
func retries() workqueue.TypedRateLimiter[reconcile.Request] {
	return workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](50*time.Millisecond, 10*time.Second)
}
