package apply

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/hostfence/hostfence/controllers"
	"github.com/hostfence/hostfence/internal/tenancy"
)

// The wait after a failure is as long as the namespace has been failing, within these bounds.
const (
	minCopyRetry = 100 * time.Millisecond
	maxCopyRetry = time.Minute
)

// CopyChecks stand in for a cache of one tenant's copies, which the manager neither keeps nor may watch. A namespace is
// read only if something that decides its copies has changed since it was last checked, so a settled one costs no request.
type CopyChecks struct {
	// ByNamespace must be kept from one pass over the tenant to the next.
	ByNamespace map[string]CopyCheck
	// AccountVersion, if set, returns the cached version of a namespace's default ServiceAccount.
	AccountVersion func(namespace string) string
	// SourcesErr says that the sources are not known, so that none counts as missing.
	SourcesErr error
}

// CopyCheck is the result of bringing one namespace's copies up to date.
type CopyCheck struct {
	// Taken names the objects of others that have a copy's name, such as "Secret red-dev/registry".
	Taken []string
	// Err is a failure that has lasted for pendingPatience.
	Err error
	// Pending says that there is no result yet: the namespace's turn has not come, or a failure may still pass.
	Pending bool
	// RetryAt is when to ask again. It is zero if only a change calls for that.
	RetryAt time.Time

	inputs       [sha256.Size]byte
	failingSince time.Time
}

// SyncCopies brings a namespace's copies up to date, unless that needs a request and the deadline has passed.
func (p *Pass) SyncCopies(ctx context.Context, want, have tenancy.Objects, deadline time.Time) CopyCheck {
	last, inputs := p.lastCopyCheck(want, have)
	switch now := time.Now(); {
	case last.inputs == inputs && (last.RetryAt.IsZero() || now.Before(last.RetryAt)):
		return last
	case now.After(deadline):
		return CopyCheck{Pending: true, RetryAt: now}
	}
	return p.checkCopies(ctx, want, have, last, inputs)
}

// awaitCopies returns an error while the namespace's first bindings must wait for its copies. One that cannot be made, as
// under a full Quota, keeps nobody out for longer than pendingPatience. Those of the namespace's last tenant must all be gone.
func (p *Pass) awaitCopies(ctx context.Context, want, have tenancy.Objects) error {
	check, inputs := p.lastCopyCheck(want, have)
	if check.inputs != inputs || !check.RetryAt.IsZero() {
		check = p.checkCopies(ctx, want, have, check, inputs)
	}
	if check.Pending {
		return controllers.ErrUnfinished
	}
	if have.Copier != nil && have.Copier.Labels[tenancy.OwnerLabel] != p.Tenant.Name {
		return check.Err
	}
	return nil
}

// checkCopies writes the copies and records the result. last and inputs are from lastCopyCheck.
func (p *Pass) checkCopies(ctx context.Context, want, have tenancy.Objects, last CopyCheck, inputs [sha256.Size]byte) CopyCheck {
	check, err := CopyCheck{inputs: inputs}, p.Copies.SourcesErr
	if err == nil {
		var taken []tenancy.Item
		taken, err = p.writeCopies(ctx, want, have.Copier)
		for _, item := range taken {
			check.Taken = append(check.Taken, item.Kind.String()+" "+item.Object.GetNamespace()+"/"+item.Object.GetName())
		}
	}
	if err != nil && (ctx.Err() != nil || p.stale) {
		// The pass has failed, which says nothing of this namespace.
		return CopyCheck{Pending: true, RetryAt: time.Now().Add(minCopyRetry)}
	}
	if now := time.Now(); err != nil {
		if check.failingSince = last.failingSince; last.failingSince.IsZero() {
			check.failingSince = now
		}
		// The API server's authorizer takes a moment to learn of the copier, and its quota to count a deletion.
		failing := now.Sub(check.failingSince)
		if check.Pending = failing < pendingPatience; !check.Pending {
			check.Err = err
		}
		check.RetryAt = now.Add(min(max(failing, minCopyRetry), maxCopyRetry))
	}
	if p.Copies.ByNamespace == nil {
		p.Copies.ByNamespace = map[string]CopyCheck{}
	}
	p.Copies.ByNamespace[copiesNamespace(want, have)] = check
	return check
}

// lastCopyCheck also returns a digest of the versions of all that decides the namespace's copies now.
// Both are zero for a namespace that neither has nor wants any.
func (p *Pass) lastCopyCheck(want, have tenancy.Objects) (last CopyCheck, inputs [sha256.Size]byte) {
	namespace := copiesNamespace(want, have)
	if namespace == "" {
		return last, inputs
	}
	text := fmt.Appendln(nil, p.Tenant.UID)
	if have.Copier != nil {
		text = fmt.Appendln(text, "copier", have.Copier.ResourceVersion)
	}
	for _, c := range want.Copies {
		text = fmt.Appendln(text, c.Kind, c.Object.GetName())
		if c.Source != nil {
			text = fmt.Appendln(text, "source", c.Source.GetResourceVersion())
		}
		if c.PullSecret && p.Copies.AccountVersion != nil {
			text = fmt.Appendln(text, "account", p.Copies.AccountVersion(namespace))
		}
	}
	return p.Copies.ByNamespace[namespace], sha256.Sum256(text)
}

func copiesNamespace(want, have tenancy.Objects) string {
	switch {
	case want.Copier != nil:
		return want.Copier.Namespace
	case have.Copier != nil:
		return have.Copier.Namespace
	}
	return ""
}
