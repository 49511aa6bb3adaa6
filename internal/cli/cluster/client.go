package cluster

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/pager"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/inventory/watch"
	"github.com/hostfence/hostfence/internal/scheme"
)

// Client reads a cluster with the user's own rights, in pages.
type Client struct {
	client.Client
	// source gives the reader of a kind.
	source func(claims.Kind) (watch.Source, error)
	// progress is as in Connect.
	progress func(text string)
}

// Connect makes no request yet. progress gets a line that says how much of a list has been read.
func Connect(cfg *rest.Config, progress func(text string)) (*Client, error) {
	httpClient, err := rest.HTTPClientFor(cfg)
	if err != nil {
		return nil, err
	}
	c := &Client{progress: progress}
	if c.Client, err = client.New(cfg, client.Options{HTTPClient: httpClient, Scheme: scheme.New()}); err != nil {
		return nil, err
	}
	c.source = func(kind claims.Kind) (watch.Source, error) { return watch.NewSource(kind, cfg, httpClient) }
	return c, nil
}

// each visits every item of a list, with one page at a time in memory.
func each[T runtime.Object](ctx context.Context, c *Client, kind string, page pager.ListPageFunc, visit func(T)) error {
	p, count := pager.New(page), 0
	p.PageBufferSize = 1
	err := p.EachListItemWithAlloc(ctx, metav1.ListOptions{}, func(item runtime.Object) error {
		visit(item.(T))
		if count++; int64(count)%p.PageSize == 1 {
			c.progress(fmt.Sprintf("Reading %s: %d", kind, count))
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("listing %s: %w", kind, err)
	}
	return nil
}

// Each visits the objects of the same kind of list as empty. An empty namespace means all. kind is for messages.
func Each[T runtime.Object](ctx context.Context, c *Client, kind string, empty client.ObjectList, namespace string, visit func(T)) error {
	return each(ctx, c, kind, func(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) {
		list := empty.DeepCopyObject().(client.ObjectList)
		return list, c.List(ctx, list, client.InNamespace(namespace), client.Limit(o.Limit), client.Continue(o.Continue))
	}, visit)
}

// absent reports whether err says that the object, or its whole kind, does not exist.
func absent(err error) bool {
	return err != nil && (meta.IsNoMatchError(err) || client.IgnoreNotFound(err) == nil)
}

// AbsentOrHidden reports whether err says that the object or its kind does not exist, or that the user may not read it.
func AbsentOrHidden(err error) bool { return absent(err) || apierrors.IsForbidden(err) }
