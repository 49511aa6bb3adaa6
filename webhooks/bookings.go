package webhooks

import (
	"context"
	"errors"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/hostfence/hostfence/api/v1beta1"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/tenancy/quota"
)

// judgeBooking stands in for the policy hostfence-quota-share while that is not in force. One of
// the API server's five quota workers waits for the answer, so it reads nothing and moves no share.
func judgeBooking(_ context.Context, _ admission.Request, next, stored *corev1.ResourceQuota) (verdict, error) {
	if stored == nil || stored.Name != quota.ObjectName || stored.Labels[tenancy.OwnerLabel] == "" {
		return verdict{}, badRequest{errors.New("send an UPDATE of a tenant's ResourceQuota " + quota.ObjectName)}
	}
	if len(quota.PastShare(stored, quota.Above(next.Status.Used, stored.Status.Used))) == 0 {
		return admit(), nil
	}
	return refuse(v1beta1.ReasonShareExceeded, metav1.Status{
		Code: http.StatusForbidden, Reason: metav1.StatusReasonForbidden,
		Message: v1beta1.ReasonShareExceeded + ": this namespace has used its share of the tenant's budget, and hostfence has not given it more. " +
			"Retry, and tell your platform team if this lasts.",
	}), nil
}
