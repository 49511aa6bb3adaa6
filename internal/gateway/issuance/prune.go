package issuance

import (
	"maps"
	"slices"
	"time"

	"github.com/hostfence/hostfence/internal/gateway/certmanager"
)

const (
	keepUnused = 7 * day
	// keepUseless is for a Certificate that was never issued, or whose name another tenant has now. It is
	// no shorter than a day, or deleting it would give back a place in the limit on new certificates.
	keepUseless = day
)

// prune marks the Certificates that nothing needs, and deletes those that have been marked for long enough.
func (p *Plan) prune(d Demand, unneeded map[string]*certmanager.Certificate, now time.Time) {
	holders := map[string]string{}
	for _, need := range d.Needs {
		holders[string(need.Host)] = need.Tenant
	}
	for _, name := range slices.Sorted(maps.Keys(unneeded)) {
		c := unneeded[name]
		moved := slices.ContainsFunc(c.Spec.DNSNames, func(host string) bool {
			holder, needed := holders[host]
			return needed && holder != c.Labels[TenantLabel]
		})
		keep := keepUnused
		if moved || d.neverIssued(c) {
			keep = keepUseless
		}
		switch since, err := time.Parse(time.RFC3339, c.Annotations[UnusedAnnotation]); {
		case c.DeletionTimestamp != nil:
		case d.Secrets[name].InUse || d.Broken[gatewayOf(c)]:
			p.annotate(c, nil)
		case err != nil:
			p.annotate(c, map[string]string{UnusedAnnotation: now.UTC().Format(time.RFC3339)})
		case now.Before(since.Add(keep)):
			p.decideAgainAt(since.Add(keep))
		default:
			p.Delete = append(p.Delete, c)
		}
	}
}

// pruneSecrets deletes the unused Secrets that have lost their Certificate, as when a leader ended between
// the two deletions. A new one stays: a restore may have brought it back ahead of its route.
func (p *Plan) pruneSecrets(d Demand, stored []certmanager.Certificate, now time.Time) {
	if len(d.Broken) > 0 {
		return
	}
	orphans := maps.Clone(d.Secrets)
	for _, c := range stored {
		delete(orphans, c.Spec.SecretName)
	}
	for _, name := range slices.Sorted(maps.Keys(orphans)) {
		switch end := orphans[name].Created.Add(keepUnused); {
		case orphans[name].InUse:
		case now.Before(end):
			p.decideAgainAt(end)
		default:
			p.DeleteSecrets = append(p.DeleteSecrets, name)
		}
	}
}
