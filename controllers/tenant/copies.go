package tenant

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/controllers/apply"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/wording"
)

const (
	// copyTurn is how long one pass updates copies. A tenant with many namespaces then
	// goes back into the queue, so that a revocation waits no longer, not even its own.
	copyTurn = time.Second
	// maxCopyProblems is how many of one sort Ready's message has.
	maxCopyProblems = 5
)

// copying is one pass's work on copies.
type copying struct {
	// later are the namespaces whose copies hold back no binding, and so wait until all else is done.
	later []wantedAndStored
	// pending says that some namespace has no result yet.
	pending bool
	// The problems for Ready's message.
	missing, unfit, taken []string
	failures              []error
}

type wantedAndStored struct{ want, have tenancy.Objects }

// beginCopies gives the pass and the inputs what they need for copies.
func (r *reconciler) beginCopies(ctx context.Context, p provisioning, in *tenancy.Inputs) {
	in.OwnNamespace = r.namespace
	in.Sources, p.Copies = r.copyWatch.begin(ctx, p.Tenant)
	if p.Copies.SourcesErr == nil {
		p.copies.missing, p.copies.unfit = tenancy.SourceProblems(p.Tenant, in.Sources, r.namespace)
	}
}

// finishCopies updates copies for one turn, and asks for the next.
func (r *reconciler) finishCopies(ctx context.Context, p provisioning, namespaces map[string]*corev1.Namespace) {
	var next time.Time
	c, deadline := p.copies, time.Now().Add(copyTurn)
	for _, each := range c.later {
		check := p.SyncCopies(ctx, each.want, each.have, deadline)
		c.pending, c.taken = c.pending || check.Pending, append(c.taken, check.Taken...)
		if check.Err != nil {
			c.failures = append(c.failures, check.Err)
		}
		if !check.RetryAt.IsZero() && (next.IsZero() || check.RetryAt.Before(next)) {
			next = check.RetryAt
		}
	}
	maps.DeleteFunc(p.Copies.ByNamespace, func(name string, _ apply.CopyCheck) bool { return namespaces[name] == nil })
	r.copyWatch.end(p.Tenant, p.Copies.ByNamespace)
	if !next.IsZero() {
		enqueueAfter(r.copyWatch.queue, p.Tenant.Name, priorityCopies, time.Until(next))
	}
}

// readiness returns an empty reason if nothing is wrong.
func (c copying) readiness() (reason, message string) {
	switch {
	case len(c.missing) > 0:
		return v1beta3.ReasonCopySourceMissing, strings.Join(c.missing, " ")
	case len(c.taken) > 0:
		return v1beta3.ReasonCopyNameTaken, fmt.Sprintf("These are not hostfence's, and stay as they are: %s%s. Delete each to get the copy in its place.",
			strings.Join(c.taken[:min(len(c.taken), maxCopyProblems)], ", "), wording.AndMore(len(c.taken)-maxCopyProblems))
	case len(c.unfit) > 0:
		return v1beta3.ReasonCopyFailed, strings.Join(c.unfit, " ")
	case len(c.failures) > 0:
		return v1beta3.ReasonCopyFailed, errors.Join(c.failures[:min(len(c.failures), maxCopyProblems)]...).Error() + wording.AndMore(len(c.failures)-maxCopyProblems)
	}
	return "", ""
}
