package apply

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/controllers"
	"github.com/hostfence/hostfence/internal/tenancy"
)

// +kubebuilder:rbac:groups=tenantoperator.stakater.com,resources=quotas,verbs=get;list;watch

// byQuota is the index that finds the Tenants that name a Quota, and under "" those that name none.
const byQuota = "spec.quota"

// Index adds the indexes that the functions of this package read.
func Index(ctx context.Context, indexer client.FieldIndexer) error {
	errs := []error{
		indexer.IndexField(ctx, &v1beta3.Tenant{}, byQuota, func(o client.Object) []string { return []string{o.(*v1beta3.Tenant).Spec.Quota} }),
		indexer.IndexField(ctx, &corev1.Namespace{}, tenancy.ByTenant, func(o client.Object) []string { return nonEmpty(tenancy.Of(o.GetLabels())) }),
	}
	for _, kind := range tenancy.Kinds() {
		errs = append(errs, indexer.IndexField(ctx, clone(kind.Empty), tenancy.ByTenant, func(o client.Object) []string { return nonEmpty(o.GetLabels()[tenancy.OwnerLabel]) }))
	}
	return errors.Join(errs...)
}

func nonEmpty(names ...string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// List fills the list with the tenant's objects. They share memory with the cache, and must not be changed.
func (c Clients) List(ctx context.Context, tenant string, list client.ObjectList) error {
	return c.Client.List(ctx, list, client.MatchingFields{tenancy.ByTenant: tenant}, client.UnsafeDisableDeepCopy)
}

// Namespaces returns those with the tenant's label, by name. They must not be changed.
func (c Clients) Namespaces(ctx context.Context, tenant string) (map[string]*corev1.Namespace, error) {
	var list corev1.NamespaceList
	err := c.List(ctx, tenant, &list)
	all := map[string]*corev1.Namespace{}
	for i := range list.Items {
		all[list.Items[i].Name] = &list.Items[i]
	}
	return all, err
}

// Stored returns the tenant's objects by namespace, with the cluster-wide ones under "". They must not be changed.
// In the tenant's own namespaces, the copier and an object of a kind with fixed names are included whichever tenant its label names.
func (c Clients) Stored(ctx context.Context, tenant string, namespaces map[string]*corev1.Namespace) (map[string]tenancy.Objects, error) {
	all := map[string]tenancy.Objects{}
	for _, kind := range tenancy.Kinds() {
		found, err := c.listKind(ctx, tenant, kind)
		if err != nil {
			return nil, err
		}
		add := func(o client.Object) {
			objects := all[o.GetNamespace()]
			objects.Add(kind, o)
			all[o.GetNamespace()] = objects
		}
		for _, item := range found {
			if o := item.(client.Object); kind.Manages(o) && (kind.OnlyName == "" || namespaces[o.GetNamespace()] == nil) {
				add(o)
			}
		}
		for _, name := range kind.Names() {
			for namespace := range namespaces {
				o := clone(kind.Empty)
				if err := c.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, o, client.UnsafeDisableDeepCopy); err == nil {
					add(o)
				} else if !apierrors.IsNotFound(err) {
					return nil, err
				}
			}
		}
	}
	for namespace := range namespaces {
		objects, copier := all[namespace], &rbacv1.RoleBinding{}
		if err := c.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: tenancy.CopierName}, copier, client.UnsafeDisableDeepCopy); err == nil {
			objects.Copier = copier
			all[namespace] = objects
		} else if !apierrors.IsNotFound(err) {
			return nil, err
		}
	}
	return all, nil
}

func (c Clients) listKind(ctx context.Context, tenant string, kind *tenancy.Kind) ([]runtime.Object, error) {
	list, err := c.newList(kind)
	if err != nil {
		return nil, err
	}
	if err := c.List(ctx, tenant, list); err != nil {
		return nil, err
	}
	return meta.ExtractList(list)
}

func (c Clients) newList(kind *tenancy.Kind) (client.ObjectList, error) {
	gvk, err := c.Client.GroupVersionKindFor(kind.Empty)
	if err != nil {
		return nil, err
	}
	list, err := c.Client.Scheme().New(gvk.GroupVersion().WithKind(gvk.Kind + "List"))
	if err != nil {
		return nil, err
	}
	return list.(client.ObjectList), nil
}

// Quota returns the Quota of that name, which must not be changed, or nil if there is none. It returns
// ErrStale if only the cache lacks it, as when it was applied together with its Tenant.
func (c Clients) Quota(ctx context.Context, name string) (*v1beta1.Quota, error) {
	if name == "" {
		return nil, nil
	}
	// Its status has an entry for each of its tenants, and so is not copied for each.
	q := &v1beta1.Quota{}
	if err := c.Client.Get(ctx, client.ObjectKey{Name: name}, q, client.UnsafeDisableDeepCopy); err == nil {
		return q, nil
	} else if !apierrors.IsNotFound(err) {
		return nil, err
	}
	var found v1beta1.QuotaList
	if err := c.Live.List(ctx, &found, client.MatchingFields{"metadata.name": name}); err != nil || len(found.Items) == 0 {
		return nil, err
	}
	return nil, controllers.ErrStale
}

// Limits returns the tenant's ResourceQuotas and LimitRanges, which must not be changed.
func (c Clients) Limits(ctx context.Context, tenant string) ([]corev1.ResourceQuota, []corev1.LimitRange, error) {
	var quotas corev1.ResourceQuotaList
	var limits corev1.LimitRangeList
	err := errors.Join(c.List(ctx, tenant, &quotas), c.List(ctx, tenant, &limits))
	return quotas.Items, limits.Items, err
}

// TenantsNaming returns the Tenants that name the Quota or have it by default, as they were written. They must not be changed.
func (c Clients) TenantsNaming(ctx context.Context, quota string) ([]v1beta3.Tenant, error) {
	var naming, byDefault v1beta3.TenantList
	err := c.Client.List(ctx, &naming, client.MatchingFields{byQuota: quota}, client.UnsafeDisableDeepCopy)
	if all, only := c.Feed.Defaults().QuotaUsers(quota); all {
		err = errors.Join(err, c.Client.List(ctx, &byDefault, client.MatchingFields{byQuota: ""}, client.UnsafeDisableDeepCopy))
	} else if only != "" {
		var t v1beta3.Tenant
		getErr := c.Client.Get(ctx, client.ObjectKey{Name: only}, &t, client.UnsafeDisableDeepCopy)
		if getErr == nil && t.Spec.Quota == "" {
			byDefault.Items = append(byDefault.Items, t)
		}
		err = errors.Join(err, client.IgnoreNotFound(getErr))
	}
	return append(naming.Items, byDefault.Items...), err
}
