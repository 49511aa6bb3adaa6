package admission

import (
	"context"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/policy"
)

// refuseWhileSuspended refuses every claim that the write adds, unless it renews a stored Certificate. The
// policy itself admits what it did before, so the tenant keeps its names, and none of them counts as a violation.
func (j Judge) refuseWhileSuspended(review policy.Review, object claims.Ref) {
	if review.Policy.Suspended == "" {
		return
	}
	renewed := j.renewable(object)
	for i, f := range review.Findings {
		if f.Added && f.Reason != v1beta3.LimitExceeded && !(f.Certificate && renewed[f.Key()]) {
			review.Findings[i] = policy.Finding{Claim: f.Claim, Added: true, Reason: v1beta3.TenantSuspended}
		}
	}
}

// New is Stored for an object that has yet to be created, which a suspension refuses.
func (pass *Pass) New(ctx context.Context, p *policy.Policy, o *claims.Object, all []claims.Claim) (policy.Review, error) {
	review, err := pass.Stored(ctx, p, o, all)
	if err == nil {
		pass.judge.refuseWhileSuspended(review, o.Ref)
	}
	return review, err
}
