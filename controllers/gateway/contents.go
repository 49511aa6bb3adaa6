package gateway

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/internal/gateway/translate"
)

const (
	parallelReads = 8
	// readTime is how long an update reads objects before it goes on without the rest, so that one tenant's references hold up no other tenant.
	readTime = time.Second
	// firstReadTime is the same for the first update, which is then tried again.
	firstReadTime = 30 * time.Second
)

// contents reads from the API server the objects that the cache has only placeholders for, and keeps them while something refers to them.
type contents struct {
	reader client.Reader
	held   map[types.UID]content
}

type content struct {
	placeholder translate.Object
	// object is at least as new as the placeholder. It is nil if it has been deleted.
	object translate.Object
}

// fill returns the snapshot with the contents that its translation needs, and that translation. If reading fails or passes the limit,
// unread has the namespaces that still lack some, and err one of the causes. What has been read is kept for the next call.
func (c *contents) fill(ctx context.Context, snap translate.Snapshot, translated func(translate.Snapshot) translate.Result, limit time.Duration) (
	filled translate.Snapshot, result translate.Result, unread []string, err error,
) {
	for {
		filled = c.replacePlaceholders(snap)
		result = translated(filled)
		if len(result.Unread) == 0 || err != nil {
			break
		}
		err = c.read(ctx, result.Unread, snap.Service.Namespace, limit)
	}
	maps.DeleteFunc(c.held, func(_ types.UID, held content) bool {
		ref, _ := translate.ReferenceTo(held.placeholder)
		return !result.Reads[ref]
	})
	namespaces := sets.New[string]()
	for _, o := range result.Unread {
		namespaces.Insert(o.GetNamespace())
	}
	return filled, result, sets.List(namespaces), err
}

// forgetDeleted drops the contents of the objects that the snapshot lacks.
func (c *contents) forgetDeleted(snap translate.Snapshot) {
	remaining := make(map[types.UID]content, len(c.held))
	for _, namespace := range snap.Namespaces {
		for _, o := range namespace.Objects {
			if held, has := c.held[o.GetUID()]; has {
				remaining[o.GetUID()] = held
			}
		}
	}
	c.held = remaining
}

func (c *contents) replacePlaceholders(snap translate.Snapshot) translate.Snapshot {
	snap.Namespaces = maps.Clone(snap.Namespaces)
	for name, namespace := range snap.Namespaces {
		if !slices.ContainsFunc(namespace.Objects, c.has) {
			continue
		}
		objects := make([]translate.Object, 0, len(namespace.Objects))
		for _, o := range namespace.Objects {
			if c.has(o) {
				o = c.held[o.GetUID()].object
			}
			if o != nil {
				objects = append(objects, o)
			}
		}
		namespace.Objects = objects
		snap.Namespaces[name] = namespace
	}
	return snap
}

func (c *contents) has(o translate.Object) bool {
	held, has := c.held[o.GetUID()]
	return has && translate.IsPlaceholder(o) && held.placeholder.GetResourceVersion() == o.GetResourceVersion()
}

// read begins with the namespaces that need the fewest objects.
func (c *contents) read(ctx context.Context, placeholders []translate.Object, own string, limit time.Duration) (failure error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	needs := map[string]int{}
	for _, o := range placeholders {
		needs[o.GetNamespace()]++
	}
	slices.SortFunc(placeholders, func(a, b translate.Object) int { return cmp.Compare(needs[a.GetNamespace()], needs[b.GetNamespace()]) })

	if c.held == nil {
		c.held = map[types.UID]content{}
	}
	var mu sync.Mutex
	workqueue.ParallelizeUntil(ctx, parallelReads, len(placeholders), func(i int) {
		placeholder := placeholders[i]
		o := emptyFor(placeholder)
		err := c.reader.Get(ctx, client.ObjectKeyFromObject(placeholder), o)
		mu.Lock()
		defer mu.Unlock()
		switch {
		case client.IgnoreNotFound(err) != nil:
			failure = fmt.Errorf("reading %T %s: %w", o, client.ObjectKeyFromObject(placeholder), err)
		case err != nil || o.GetUID() != placeholder.GetUID():
			c.held[placeholder.GetUID()] = content{placeholder: placeholder}
		default:
			c.held[placeholder.GetUID()] = content{placeholder, translate.Reduce(o, own)}
		}
	})
	return cmp.Or(failure, ctx.Err())
}

func emptyFor(placeholder translate.Object) client.Object {
	switch placeholder.(type) {
	case *corev1.Service:
		return &corev1.Service{}
	case *discoveryv1.EndpointSlice:
		return &discoveryv1.EndpointSlice{}
	}
	if ref, _ := translate.ReferenceTo(placeholder); ref.Kind == "Secret" {
		return &corev1.Secret{}
	}
	return &corev1.ConfigMap{}
}
