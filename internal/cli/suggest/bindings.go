package suggest

import (
	"context"
	"fmt"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/tenancy/rulepolicy"
	"github.com/hostfence/hostfence/internal/tenancy/rules"
	"github.com/hostfence/hostfence/internal/wording"
)

// refusedBindings are the stored RoleBindings that a member could not create again.
type refusedBindings struct {
	// byDefault have a subject that ownersMayBind permits, and always something that it does not.
	byDefault, always []claims.Ref
	// hidden is true if the user may not list some.
	hidden bool
}

func (r *refusedBindings) add(ctx context.Context, kind rulepolicy.Kind, b *rbacv1.RoleBinding) {
	if tenancy.IsOwnBinding(b) {
		return
	}
	violations := func(ownersMayBind bool) int {
		t := &v1beta3.Tenant{Spec: v1beta3.TenantSpec{AccessControl: v1beta3.AccessControl{OwnersMayBind: &ownersMayBind}}}
		return len(kind.Judge(ctx, rules.For(t).Namespace(b.Namespace), b, nil))
	}
	ref, left := claims.Ref{Kind: kind.Kind, Namespace: b.Namespace, Name: b.Name}, violations(true)
	if violations(false) > left {
		r.byDefault = append(r.byDefault, ref)
	}
	if left > 0 {
		r.always = append(r.always, ref)
	}
}

// draftAccess sets ownersMayBind if it is unset and a RoleBinding needs it. It returns what deserves a look.
func (n *Needs) draftAccess(access *v1beta3.AccessControl) (notes []string) {
	for _, ref := range n.bindings.always {
		notes = append(notes, fmt.Sprintf("No Tenant lets a member create %s again. `hostfence audit` says why.", ref))
	}
	if access.OwnersMayBind != nil {
		return notes
	}
	if needing := n.bindings.byDefault; len(needing) > 0 {
		access.OwnersMayBind = new(true)
		which := needing[0].String() + wording.AndMore(len(needing)-1)
		return append(notes, "ownersMayBind is for the users or groups in "+which+". List them in accessControl, and it can go.")
	}
	if n.bindings.hidden {
		notes = append(notes, "You may not list RoleBindings, so ownersMayBind may be missing here.")
	}
	return notes
}
