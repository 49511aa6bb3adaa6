package admission

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/types"

	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/policy"
	"github.com/hostfence/hostfence/internal/ownership"
	"github.com/hostfence/hostfence/internal/ownership/reservation"
)

// HostWrite is a create or update of a tenant's object that claims hosts.
type HostWrite struct {
	// Policy is that of the object's tenant.
	Policy *policy.Policy
	Object claims.Ref
	UID    types.UID
	// Stored is zero for a create.
	Stored, Next Version
	// RequestID differs between any two requests. A dry run needs none.
	RequestID string
	DryRun    bool
}

// Version is an object before or after a write.
type Version struct {
	// Rules is claims.Object.Rules.
	Rules int
	// Claims include those that the object inherits from a parent.
	Claims []claims.Claim
}

// Hosts judges the write: its size, the tenant's policy, suspension and limits, and who holds each name. If nothing
// denies it and it is no dry run, Hosts reserves its new names. An error means that it could not decide.
func (j Judge) Hosts(ctx context.Context, w HostWrite) (policy.Review, error) {
	if found := j.CheckRules(w); found != nil {
		return policy.Review{Policy: w.Policy, Findings: found}, nil
	}
	review, err := j.byPolicy(ctx, w.Policy, w.Object, w.Stored.Claims, w.Next.Claims)
	if err != nil {
		return review, fmt.Errorf("checking the hostnames: %w", err)
	}
	j.refuseWhileSuspended(review, w.Object)
	before, after := j.Inventory.Usage(w.Policy.Tenant, w.Object, w.Stored.Claims, w.Next.Claims)
	review.Findings = append(review.Findings, j.limits().CheckUsage(before, after)...)
	if !j.Settings.Ownership {
		return review, nil
	}
	reserver := reservation.Reserver{Inventory: j.Inventory, Store: j.Store, RouteDomains: j.Settings.Extractor.GeneratedDomains, Unread: j.Unread}
	requester := ownership.Party{Tenant: w.Policy.Tenant, Object: w.Object, UID: w.UID}
	return review, reserver.Admit(ctx, reservation.Request{ID: w.RequestID, Review: review, Requester: requester, DryRun: w.DryRun})
}

// CheckRules is the first step of Hosts. If it finds anything, Hosts reads no claim, so a caller need not decode the object.
func (j Judge) CheckRules(w HostWrite) []policy.Finding {
	return j.limits().CheckRules(w.Stored.Rules, w.Next.Rules)
}

// byPolicy judges the claims of the object by p, and then corrects the findings with what only the
// cluster shows. It comes before the decision on who holds each name.
func (j Judge) byPolicy(ctx context.Context, p *policy.Policy, object claims.Ref, stored, next []claims.Claim) (policy.Review, error) {
	review, err := p.Review(ctx, stored, next, j.limits())
	if err == nil {
		j.admitSolvers(review, object.Namespace)
		j.admitRenewalRequests(review, object)
		j.refuseInheritedWildcards(review)
	}
	return review, err
}

// Claim judges one claim by its tenant's policy and, if names have holders, by who holds it. It is for a caller that
// has a World and no inventory. The conflict, if there is one, is marked on the finding too.
func Claim(w ownership.World, p *policy.Policy, c claims.Claim, namesHaveHolders bool) (policy.Finding, ownership.Conflict) {
	f := policy.Finding{Claim: c, Reason: p.Check(c)}
	if !namesHaveHolders || !ownership.AppliesTo(p, f) {
		return f, ownership.Conflict{}
	}
	conflict := ownership.Decide(w, p.Tenant, c).Conflict
	conflict.Mark(&f)
	return f, conflict
}
