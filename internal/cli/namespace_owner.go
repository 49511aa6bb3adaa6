package cli

import (
	"context"
	"fmt"
	"slices"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/tenancy"
)

// checkOwnName returns a tenancy.Refusal if the user is an owner only of other names, and has the verb on this namespace from nowhere else.
// The API server refuses such a user too, but for a namespace that exists it cannot say why.
func checkOwnName(ctx context.Context, c client.Client, tenant *v1beta3.Tenant, verb, name string) error {
	owners := tenancy.WithRole(tenancy.Grants(tenant), v1beta3.RoleOwner)
	if !slices.ContainsFunc(owners, func(g tenancy.Grant) bool { return g.Namespaces != nil }) {
		return nil
	}
	if may, err := permitted(ctx, c, authorizationv1.ResourceAttributes{Verb: verb, Resource: "namespaces", Namespace: name, Name: name}); may || err != nil {
		return err
	}
	self := &authenticationv1.SelfSubjectReview{}
	if err := c.Create(ctx, self); err != nil {
		return fmt.Errorf("asking who you are: %w", err)
	}
	if refusals := tenancy.ReviewOwner(tenant, self.Status.UserInfo.Username, self.Status.UserInfo.Groups, name); len(refusals) > 0 {
		return refusals[0]
	}
	return nil
}

// checkSuspension returns a tenancy.Refusal if the tenant is suspended, and the user lacks the verb on all namespaces. RBAC would refuse without saying why.
func checkSuspension(ctx context.Context, c client.Client, tenant *v1beta3.Tenant, verb string) error {
	refusals := tenancy.ReviewSuspension(tenant)
	if len(refusals) == 0 {
		return nil
	}
	if may, err := permitted(ctx, c, authorizationv1.ResourceAttributes{Verb: verb, Resource: "namespaces"}); may || err != nil {
		return err
	}
	return refusals[0]
}
