package gateway

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/pager"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/internal/gateway/translate"
	"github.com/hostfence/hostfence/internal/inventory/watch"
)

// pageSize is small since each object of a page may have 1 MiB.
const pageSize = 10

// CacheOptions caches Secrets, ConfigMaps, Services and EndpointSlices as translate.ReduceUnused leaves them, and of Secrets only those for TLS.
func CacheOptions(namespace string) cache.Options {
	reduce := func(o translate.Object) translate.Object {
		o.SetManagedFields(nil)
		return translate.ReduceUnused(o, namespace)
	}
	return cache.Options{
		DefaultTransform: func(item any) (any, error) {
			if o, ok := item.(translate.Object); ok {
				return reduce(o), nil
			}
			return item, nil
		},
		ByObject: map[client.Object]cache.ByObject{&corev1.Secret{}: {Field: fields.OneTermEqualSelector("type", string(corev1.SecretTypeTLS))}},
		NewInformer: func(source toolscache.ListerWatcher, example runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
			switch example.(type) {
			case *metav1.PartialObjectMetadata, *corev1.Service, *discoveryv1.EndpointSlice:
				source = inSmallPages(toolscache.ToListerWatcherWithContext(source), reduce)
			}
			return watch.NewInformer(source, example, resync, indexers)
		},
	}
}

// inSmallPages reduces a list page by page. Where the API server cannot stream a list, an informer would otherwise hold every whole object at once.
// It returns the whole list: once a page has expired, the informer's own pager would ask again and take the answer for all there is.
func inSmallPages(source toolscache.ListerWatcherWithContext, reduce func(translate.Object) translate.Object) *toolscache.ListWatch {
	pages := &pager.ListPager{PageFn: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		page, err := source.ListWithContext(ctx, options)
		if err != nil {
			return nil, err
		}
		items, err := meta.ExtractList(page)
		if err != nil {
			return nil, err
		}
		for i, item := range items {
			items[i] = reduce(item.(translate.Object))
		}
		return page, meta.SetList(page, items)
	}}
	return &toolscache.ListWatch{
		WatchFuncWithContext: source.WatchWithContext,
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			// With a resource version, the API server may ignore the limit.
			options.Limit, options.ResourceVersion, options.ResourceVersionMatch = pageSize, "", ""
			list, _, err := pages.ListWithAlloc(ctx, options)
			return list, err
		},
	}
}
