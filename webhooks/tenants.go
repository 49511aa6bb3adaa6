package webhooks

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/policy"
)

// tenants refuses a malformed Tenant.
type tenants struct{}

func (*tenants) judge(_ context.Context, req admission.Request) (verdict, error) {
	v := verdict{kind: "Tenant", Response: admit()}
	tenant, stored, err := decodeBoth[v1beta3.Tenant](req)
	if err != nil || (stored != nil && equality.Semantic.DeepEqual(stored.Spec, tenant.Spec)) {
		return v, err
	}

	errs := policy.For(tenant).Errors
	if len(tenant.Name) > validation.DNS1123LabelMaxLength {
		errs = append(errs, field.Invalid(field.NewPath("metadata", "name"), tenant.Name,
			"it becomes a label value, so it can have at most 63 characters"))
	}
	if len(errs) > 0 {
		status := apierrors.NewInvalid(v1beta3.GroupVersion.WithKind("Tenant").GroupKind(), tenant.Name, errs).Status()
		v.Response, v.reason = refuse(status.Code, status.Reason, status.Message, status.Details), string(v1beta3.PolicyInvalid)
	}
	return v, nil
}

// decodeBoth reads the request's object and, on an update, the stored one.
func decodeBoth[T any](req admission.Request) (next, stored *T, err error) {
	next = new(T)
	if err = json.Unmarshal(req.Object.Raw, next); err == nil && len(req.OldObject.Raw) > 0 {
		stored = new(T)
		err = json.Unmarshal(req.OldObject.Raw, stored)
	}
	if err != nil {
		return nil, nil, badRequest{fmt.Errorf("reading the object: %w", err)}
	}
	return next, stored, nil
}
