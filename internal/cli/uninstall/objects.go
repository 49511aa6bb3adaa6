package uninstall

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/internal/cli/describe"
)

const pollInterval = 500 * time.Millisecond

// list returns the metadata of the objects that have the kind of empty.
func (u cluster) list(ctx context.Context, empty runtime.Object, options ...client.ListOption) ([]object, error) {
	kind, err := u.GroupVersionKindFor(empty)
	if err != nil {
		return nil, err
	}
	var list metav1.PartialObjectMetadataList
	list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
	if err := u.List(ctx, &list, options...); err != nil {
		return nil, fmt.Errorf("listing the kind %s: %w", kind.Kind, err)
	}
	for i := range list.Items {
		list.Items[i].SetGroupVersionKind(kind)
	}
	return list.Items, nil
}

func (u cluster) delete(ctx context.Context, objects []object) error {
	for _, o := range objects {
		if err := u.Delete(ctx, &o); client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("deleting %s: %w", nameOf(o), err)
		}
		u.say(nameOf(o) + " deleted")
	}
	return nil
}

// edit stores what change does to each object, and reports those that it changes as done.
func (u cluster) edit(ctx context.Context, objects []object, done string, change func(*metav1.ObjectMeta)) error {
	for _, o := range objects {
		name, stale := nameOf(o), false
		err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
			if stale {
				if err := u.Get(ctx, client.ObjectKeyFromObject(&o), &o); err != nil {
					return err
				}
			}
			stale = true
			next := o.DeepCopy()
			change(&next.ObjectMeta)
			if equality.Semantic.DeepEqual(next, &o) {
				return nil
			}
			if err := u.Patch(ctx, next, client.MergeFromWithOptions(&o, client.MergeFromWithOptimisticLock{})); err != nil {
				return err
			}
			u.say(name + " " + done)
			return nil
		})
		if client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("changing %s: %w", name, err)
		}
	}
	return nil
}

// awaitNone returns once find has no object. After the timeout, its error names one, and the fix.
func (u cluster) awaitNone(ctx context.Context, find func(context.Context) ([]object, error), fix string) error {
	var left string
	err := wait.PollUntilContextTimeout(ctx, pollInterval, u.timeout, true, func(context.Context) (bool, error) {
		found, err := find(ctx)
		if err == nil && len(found) > 0 && left != nameOf(found[0]) {
			left = nameOf(found[0])
			u.say("Waiting for " + left + " to go")
		}
		return len(found) == 0, err
	})
	if left != "" && wait.Interrupted(err) {
		return fmt.Errorf("%s is still there after %s; %s", left, u.timeout, fix)
	}
	return err
}

func nameOf(o object) string { return describe.Object(o.Kind, o.Namespace, o.Name) }
