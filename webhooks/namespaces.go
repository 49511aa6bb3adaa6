package webhooks

import (
	"context"
	"fmt"
	"slices"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/audit"
	"github.com/hostfence/hostfence/internal/inventory/watch"
	"github.com/hostfence/hostfence/internal/tenancy"
)

const (
	reasonLabelProtected = "TenantLabelProtected"
	labelPath            = "metadata.labels[" + v1beta3.TenantLabel + "]"
)

// namespaces guards the tenant label, and the annotations that say how a namespace came to its tenant. Whoever could change
// the label could take another tenant's hosts, or escape every policy.
type namespaces struct {
	client client.Client
	live   client.Reader
	feed   *watch.Feed
}

func (h *namespaces) judge(ctx context.Context, req admission.Request, next, stored *metav1.PartialObjectMetadata) (verdict, error) {
	if stored == nil {
		return h.judgeNew(ctx, req, &next.ObjectMeta)
	}
	from, to := tenancy.Of(stored.Labels), tenancy.Of(next.Labels)
	path := labelPath
	if from == to {
		marks := tenancy.Marks()
		changed := slices.IndexFunc(marks, func(key string) bool { return stored.Annotations[key] != next.Annotations[key] })
		if changed < 0 {
			return admit(), nil
		}
		path = annotationPath(marks[changed])
	}
	for _, tenant := range slices.Compact([]string{from, to}) {
		if tenant == "" {
			continue
		}
		allowed, err := h.mayUpdate(ctx, req.UserInfo, tenant)
		if err != nil {
			return verdict{}, err
		}
		if !allowed {
			return denyProtected(req, path, tenant), nil
		}
	}
	if _, marked := next.Annotations[tenancy.CreatedFor]; marked && from == "" {
		return denyNamespace(req, tenancy.Refusal{
			Field: annotationPath(tenancy.CreatedFor), Reason: reasonLabelProtected,
			Detail: "it would let the namespace be purged with its Tenant, and anybody could have set it outside a tenant. Remove it first.",
		}), nil
	}
	if to == "" || to == from {
		return admit(), nil
	}
	ctx, cancel := context.WithTimeout(ctx, warningBudget)
	defer cancel()
	return admit(audit.New(h.feed.Inventory, h.feed.Settings()).Move(ctx, req.Name, to)...), nil
}

func annotationPath(key string) string { return "metadata.annotations[" + key + "]" }

func denyProtected(req admission.Request, path, tenant string) verdict {
	return denyNamespace(req, tenancy.Refusal{Field: path, Reason: reasonLabelProtected, Detail: fmt.Sprintf(
		"adding, changing or removing it needs the right to update Tenant %q, which %q does not have. Ask your platform team.", tenant, req.UserInfo.Username)})
}

func denyNamespace(req admission.Request, refusals ...tenancy.Refusal) verdict {
	details := &metav1.StatusDetails{Kind: "Namespace", Name: req.Name}
	var lines []string
	for _, r := range refusals[:min(len(refusals), maxFieldErrors)] {
		details.Causes = append(details.Causes, metav1.StatusCause{Type: metav1.CauseType(r.Reason), Field: r.Field, Message: r.Detail})
		lines = append(lines, r.Error())
	}
	return forbid(strings.Join(lines, "\n"), details)
}

// mayUpdate checks for the cluster-wide right to update the Tenant. A check within a
// namespace would pass for each of its administrators, since OLM aggregates rights on
// Tenants into the admin role.
func (h *namespaces) mayUpdate(ctx context.Context, user authenticationv1.UserInfo, tenant string) (bool, error) {
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User: user.Username, UID: user.UID, Groups: user.Groups, Extra: map[string]authorizationv1.ExtraValue{},
		ResourceAttributes: &authorizationv1.ResourceAttributes{
			Verb: "update", Group: v1beta3.GroupVersion.Group, Version: v1beta3.GroupVersion.Version, Resource: "tenants", Name: tenant,
		},
	}}
	for key, values := range user.Extra {
		review.Spec.Extra[key] = authorizationv1.ExtraValue(values)
	}
	if err := h.client.Create(ctx, review); err != nil {
		return false, fmt.Errorf("asking who may update Tenant %q: %w", tenant, err)
	}
	return review.Status.Allowed, nil
}
