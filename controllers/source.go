package controllers

import (
	"context"
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/hostfence/hostfence/internal/inventory/watch"
)

// Queue is a controller's work queue.
type Queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// InventorySource enqueues the names that Subscribe reports, each after a delay, so
// that a burst of reports causes one reconcile. It holds the controller back until the
// inventory is filled, so that an object that is not loaded yet is not taken for deleted.
type InventorySource struct {
	Feed      *watch.Feed
	Delay     time.Duration
	Subscribe func(changed func(name string))
	// LowPriority puts the names behind all other work in the queue.
	LowPriority bool
	queue       Queue
}

var _ source.SyncingSource = (*InventorySource)(nil)

func (s *InventorySource) Start(_ context.Context, queue Queue) error {
	s.queue = queue
	return nil
}

// WaitForSync subscribes after the inventory is filled, so that filling it does not flood the queue.
func (s *InventorySource) WaitForSync(ctx context.Context) error {
	if err := s.Feed.Wait(ctx); err != nil {
		return err
	}
	s.Subscribe(s.enqueue)
	return nil
}

// Queue returns the controller's, once the source has started.
func (s *InventorySource) Queue() Queue { return s.queue }

func (s *InventorySource) enqueue(name string) {
	if s.LowPriority {
		s.queue.(priorityqueue.PriorityQueue[reconcile.Request]).AddWithOpts(priorityqueue.AddOpts{After: s.Delay, Priority: new(handler.LowPriority)}, Request(name))
	} else {
		s.queue.AddAfter(Request(name), s.Delay)
	}
}

func (*InventorySource) String() string { return "inventory" }

// OnSettingsChange asks for a reconcile of that name whenever the settings change.
func OnSettingsChange(feed *watch.Feed, name string) source.Source {
	return &InventorySource{Feed: feed, Subscribe: func(changed func(string)) {
		feed.WatchSettings(func() { changed(name) })
	}}
}

// Request asks for a reconcile of the cluster-wide object of that name.
func Request(name string) reconcile.Request {
	return reconcile.Request{NamespacedName: client.ObjectKey{Name: name}}
}
