package webhooks

import (
	"context"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/hostfence/hostfence/api/v1beta1"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/tenancy/quota"
	"github.com/hostfence/hostfence/internal/tenancy/quota/ledger"
)

// growthDeadline is within the webhooks' timeout of five seconds.
const growthDeadline = 4 * time.Second

// growth makes room for an object in its namespace's share of the budget, before the API server books it.
// In doubt it admits: the booking is then held to the share as it is.
type growth struct {
	admitter    *ledger.Admitter
	cache, live client.Reader
}

func (h growth) judge(ctx context.Context, req admission.Request) (v verdict, err error) {
	var kind string
	var next judge
	switch resource := (schema.GroupResource{Group: req.Resource.Group, Resource: req.Resource.Resource}); resource.String() {
	case "pods":
		kind, next = "Pod", measured(h, quota.PodUsage)
	case "persistentvolumeclaims":
		kind, next = "PersistentVolumeClaim", measured(h, quota.ClaimUsage)
	case "services":
		kind, next = "Service", measured(h, quota.ServiceUsage)
	case quota.DeviceClaims:
		kind, next = "ResourceClaim", measured(h, quota.DeviceUsage)
	case "secrets":
		kind, next = "Secret", h.counted(resource)
	default:
		kind, next = "Counted", h.counted(resource)
	}
	v, err = next(ctx, req)
	v.kind = kind
	return v, err
}

// counted never decodes the object, so nothing of a Secret's content can reach a log or a message.
func (h growth) counted(resource schema.GroupResource) judge {
	return func(ctx context.Context, req admission.Request) (verdict, error) {
		return h.makeRoom(ctx, req, quota.Count(resource), quota.Usage{}), nil
	}
}

func measured[T any](h growth, usage func(*T) quota.Usage) judge {
	return decoded(func(ctx context.Context, req admission.Request, object, stored *T) (verdict, error) {
		var before quota.Usage
		if stored != nil {
			before = usage(stored)
		}
		return h.makeRoom(ctx, req, usage(object), before), nil
	})
}

func (h growth) makeRoom(ctx context.Context, req admission.Request, next, before quota.Usage) verdict {
	if ptr.Deref(req.DryRun, false) {
		return admit() // It books nothing, and must move no share.
	}
	var own corev1.ResourceQuota
	key := client.ObjectKey{Namespace: req.Namespace, Name: quota.ObjectName}
	err := h.cache.Get(ctx, key, &own, client.UnsafeDisableDeepCopy)
	if apierrors.IsNotFound(err) {
		err = h.live.Get(ctx, key, &own) // The namespace may be new.
	}
	var excesses []quota.Excess
	if amounts, extra := quota.Growth(&own, next, before); len(amounts)+len(extra) > 0 {
		excesses, err = h.admitter.Admit(ctx, &own, amounts, extra)
	}
	if client.IgnoreNotFound(err) != nil {
		logFor(ctx, req).Error(err, "Could not make room in the budget, so the object is held to its namespace's share")
	}
	if len(excesses) == 0 {
		return admit()
	}
	return exceeded(own.Labels[tenancy.OwnerLabel], excesses)
}

func exceeded(tenant string, excesses []quota.Excess) verdict {
	details := &metav1.StatusDetails{}
	var lines []string
	for _, e := range excesses {
		details.Causes = append(details.Causes, metav1.StatusCause{Type: v1beta1.ReasonQuotaExceeded, Field: string(e.Resource), Message: e.Detail(tenant)})
		lines = append(lines, string(e.Resource)+": "+v1beta1.ReasonQuotaExceeded+": "+e.Detail(tenant))
	}
	v := forbid(strings.Join(lines, " ")+" Free some, or ask your platform team for more.", details)
	v.AuditAnnotations = map[string]string{"tenant": tenant}
	return v
}
