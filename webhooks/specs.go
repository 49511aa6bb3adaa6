package webhooks

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/internal/gateway/model"
)

// judgeRouteService refuses a RouteService that could never be called.
func judgeRouteService(_ context.Context, req admission.Request, service, _ *v1alpha1.RouteService) (verdict, error) {
	if _, errs := model.ParseEndpoint(service.Spec); len(errs) > 0 {
		return invalid(v1alpha1.ReasonSpecInvalid, kindOf(req), service.Name, errs), nil
	}
	return admit(), nil
}
