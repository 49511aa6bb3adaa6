package tenant

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/controllers/apply"
	"github.com/hostfence/hostfence/internal/tenancy"
)

// +kubebuilder:rbac:groups=tenantoperator.stakater.com,resources=tenants,verbs=update;patch

const purgeFinalizer = "hostfence.dev/purge-namespaces"

// removeObjects takes all access away from a Tenant that is being deleted, as the garbage collector would, but sooner
// and after an orphaning delete too. A namespace keeps its guards and its copies until it leaves the tenant.
func removeObjects(ctx context.Context, p *apply.Pass) error {
	namespaces, err := p.Namespaces(ctx, p.Tenant.Name)
	if err != nil {
		return err
	}
	stored, err := p.Stored(ctx, p.Tenant.Name, namespaces)
	errs := []error{err}
	for _, have := range stored {
		errs = append(errs, p.Sync(ctx, tenancy.Objects{}, tenancy.Objects{Access: have.Access}))
	}
	if !p.Missing() {
		return errors.Join(errs...)
	}
	for name, have := range stored {
		if namespaces[name] == nil {
			errs = append(errs, p.Release(ctx, tenancy.Objects{Guards: have.Guards, Copier: have.Copier}))
		} else {
			errs = append(errs, p.Disown(ctx, have.Guards))
		}
	}
	return errors.Join(errs...)
}

func setFinalizer(ctx context.Context, p *apply.Pass, wanted bool) error {
	if controllerutil.ContainsFinalizer(p.Tenant, purgeFinalizer) == wanted {
		return nil
	}
	// The answer has the spec as it was written, so it must not be decoded into p.Tenant.
	next := &v1beta3.Tenant{ObjectMeta: *p.Tenant.ObjectMeta.DeepCopy()}
	patch := client.MergeFromWithOptions(next.DeepCopy(), client.MergeFromWithOptimisticLock{})
	if wanted {
		controllerutil.AddFinalizer(next, purgeFinalizer)
	} else {
		controllerutil.RemoveFinalizer(next, purgeFinalizer)
	}
	if err := p.Client.Patch(ctx, next, patch); err != nil {
		return err
	}
	p.Tenant.ObjectMeta = next.ObjectMeta
	return nil
}

// finalize removes a deleted Tenant's finalizer, after deleting its namespaces if it asked for that.
func finalize(ctx context.Context, p *apply.Pass) error {
	if ptr.Deref(p.Tenant.Spec.Namespaces.OnDeletePurgeNamespaces, false) && controllerutil.ContainsFinalizer(p.Tenant, purgeFinalizer) {
		if err := purge(ctx, p); err != nil {
			return fmt.Errorf("purging namespaces: %w", err)
		}
	}
	return client.IgnoreNotFound(setFinalizer(ctx, p, false))
}

// purge deletes the namespaces that were created for the Tenant. That cannot be undone, so
// it reads from the API server and not from the cache.
func purge(ctx context.Context, p *apply.Pass) error {
	var crd apiextensionsv1.CustomResourceDefinition
	if err := p.Live.Get(ctx, client.ObjectKey{Name: "tenants." + v1beta3.GroupVersion.Group}, &crd); err != nil || crd.DeletionTimestamp != nil {
		// Deleting the CRD deletes every Tenant. That is an uninstall, so the namespaces stay.
		return client.IgnoreNotFound(err)
	}
	var namespaces corev1.NamespaceList
	if err := p.Live.List(ctx, &namespaces, client.MatchingLabels{v1beta3.TenantLabel: p.Tenant.Name}); err != nil {
		return err
	}
	for i := range namespaces.Items {
		if ns := &namespaces.Items[i]; ns.DeletionTimestamp == nil && tenancy.Purges(p.Tenant, ns) {
			if err := p.Delete(ctx, ns); err != nil {
				return err
			}
		}
	}
	return nil
}
