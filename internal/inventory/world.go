package inventory

import (
	"iter"
	"maps"
	"slices"

	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/hosts/policy"
	"github.com/hostfence/hostfence/internal/ownership"
)

// Read calls read under the read lock, so the World does not change meanwhile. read must
// not call the inventory, nor keep the World or its slices.
func (inv *Inventory) Read(read func(ownership.World)) {
	inv.mu.RLock()
	defer inv.mu.RUnlock()
	read(world{inv})
}

type world struct{ inv *Inventory }

func (w world) Policy(tenant string) *policy.Policy { return w.inv.policy(tenant) }

func (w world) Record(name hostname.Name) *ownership.Record { return w.inv.records[name] }

func (w world) Uses(name hostname.Name) []ownership.Use { return w.inv.uses[name] }

func (w world) ListedBy(name hostname.Name) []string { return w.inv.grants.listed[name].list() }

func (w world) ExclusiveTo(domain hostname.Name) []string {
	return w.inv.grants.exclusive[domain].list()
}

func (w world) Below(wildcard hostname.Pattern) iter.Seq[hostname.Name] { return w.inv.below(wildcard) }

func (w world) ReservedBelow(wildcard hostname.Pattern) iter.Seq[hostname.Name] {
	return covered(w.inv.reserved, wildcard)
}

func (w world) Names() []hostname.Name {
	names := slices.Collect(maps.Keys(w.inv.uses))
	names = slices.AppendSeq(names, maps.Keys(w.inv.records))
	names = slices.AppendSeq(names, maps.Keys(w.inv.grants.listed))
	for domain := range w.inv.grants.exclusive {
		names = append(names, domain, domain.Wildcard())
	}
	return names
}
