package webhooks

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/tenancy"
)

// maxAttempts bounds the entries for one name in a Tenant's status.namespaceReservations. Each is a request that something else refused after we admitted it.
const maxAttempts = 32

// judgeNew judges a new namespace. Whoever may update a Tenant may create any in it. The tenant's owners may create what its selfService allows.
func (h *namespaces) judgeNew(ctx context.Context, req admission.Request, ns *metav1.ObjectMeta) (verdict, error) {
	v := admit()
	name := tenancy.Of(ns.Labels)
	if name == "" {
		return v, nil
	}
	// An administrator asks for a self-service namespace by setting SelfServiceMark. One that is restored from a backup has CreatedFor too.
	asksForSelfService := ns.Annotations[tenancy.SelfServiceMark] != "" && ns.Annotations[tenancy.CreatedFor] == ""
	administrator, err := h.mayUpdate(ctx, req.UserInfo, name)
	if err != nil || administrator && !asksForSelfService {
		return v, err
	}
	// The Tenant's status is written on condition that it is as it was read, so requests on all replicas take turns.
	untilDeadline := wait.Backoff{Steps: math.MaxInt, Duration: 10 * time.Millisecond, Jitter: 4}
	err = retry.RetryOnConflict(untilDeadline, func() error {
		tenant, err := h.feed.LiveTenant(ctx, name)
		outside := tenancy.ReviewOwner(tenant, req.UserInfo.Username, req.UserInfo.Groups, ns.Name)
		switch off := tenant.Spec.Namespaces.SelfService == nil || tenant.DeletionTimestamp != nil; {
		case client.IgnoreNotFound(err) != nil:
			return fmt.Errorf("reading Tenant %q: %w", name, err)
		case !administrator && (off || !tenancy.IsOwner(tenant, req.UserInfo.Username, req.UserInfo.Groups)):
			v = denyProtected(req, labelPath, name)
		case off:
			v = denyNamespace(req, tenancy.Refusal{
				Field: annotationPath(tenancy.SelfServiceMark), Reason: tenancy.ReasonMetadataNotAllowed,
				Detail: fmt.Sprintf("tenant %q has no self-service. Set spec.namespaces.selfService, or remove the annotation.", name),
			})
		case !administrator && tenant.Spec.Suspended != nil:
			v = denyNamespace(req, tenancy.ReviewSuspension(tenant)...)
		case !administrator && len(outside) > 0:
			v = denyNamespace(req, outside...)
		default:
			v, err = h.judgeSelfService(ctx, req, tenant, ns)
			return err
		}
		return nil
	})
	// RetryOnConflict takes an expired context for its own timeout, and may then return no error.
	return v, cmp.Or(err, ctx.Err())
}

// judgeSelfService judges a request for a self-service namespace. Before it admits one, it records the name in the Tenant's status, so that the next request counts it.
func (h *namespaces) judgeSelfService(ctx context.Context, req admission.Request, tenant *v1beta3.Tenant, ns *metav1.ObjectMeta) (verdict, error) {
	if refusals := tenancy.ReviewRequest(tenant, ns, h.feed.Settings().Namespace, h.feed.WantedBy(ns.Name)); len(refusals) > 0 {
		return denyNamespace(req, refusals...), nil
	}
	// Refuse an existing name here. If the namespace were deleted before the API server looks, this request would succeed without being counted.
	if err := h.live.Get(ctx, client.ObjectKey{Name: ns.Name}, &corev1.Namespace{}); err == nil {
		return refuse(string(metav1.StatusReasonAlreadyExists), apierrors.NewAlreadyExists(corev1.Resource("namespaces"), ns.Name).Status()), nil
	} else if !apierrors.IsNotFound(err) {
		return verdict{}, fmt.Errorf("reading namespace %q: %w", ns.Name, err)
	}
	var members metav1.PartialObjectMetadataList
	members.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("NamespaceList"))
	if err := h.live.List(ctx, &members, client.MatchingLabels{v1beta3.TenantLabel: tenant.Name}); err != nil {
		return verdict{}, fmt.Errorf("listing the namespaces of tenant %q: %w", tenant.Name, err)
	}
	if refusals := tenancy.ReviewCount(tenant, ns.Name, members.Items); len(refusals) > 0 {
		return denyNamespace(req, refusals...), nil
	}
	if ptr.Deref(req.DryRun, false) {
		return admit(), nil
	}
	attempts := slices.DeleteFunc(slices.Clone(tenant.Status.NamespaceReservations), func(r v1beta3.NamespaceReservation) bool { return r.Name != ns.Name })
	if len(attempts) >= maxAttempts {
		return verdict{}, fmt.Errorf("%d requests for namespace %q are under way or have just failed; wait a minute", len(attempts), ns.Name)
	}
	tenant.Status.NamespaceReservations = append(tenant.Status.NamespaceReservations, v1beta3.NamespaceReservation{Name: ns.Name, UID: ns.UID, Time: metav1.Now()})
	// The spec in force shares memory with the defaults, and is not for storing.
	if err := h.client.Status().Update(ctx, &v1beta3.Tenant{ObjectMeta: tenant.ObjectMeta, Status: tenant.Status}); err != nil {
		return verdict{}, fmt.Errorf("reserving namespace %q: %w", ns.Name, err)
	}
	return admit(), nil
}
