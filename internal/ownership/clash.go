package ownership

import (
	"slices"

	"github.com/hostfence/hostfence/internal/hosts/hostname"
)

// Holding is a name or wildcard, and a tenant that holds it or for which it is reserved.
type Holding struct {
	Name   hostname.Name
	Tenant string
}

// Clash is a name that one tenant has here, and another has there: as that very name, or by a wildcard or an exclusive domain over it.
type Clash struct{ Here, There Holding }

// Clashes compares two clusters, in which Tenants of one name are one tenant, and is sorted by name. It asks who has each name
// of here in there, so the names of there that lie under a wildcard of here take a second call with the two swapped.
// A name that both tenants share is no clash.
func Clashes(here, there World) (all []Clash) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(here.Names()))) {
		if name.Under("invalid") { // It never resolves, and stands in for no name in an allowed list.
			continue
		}
		ours := holdingsOf(here, name)
		theirs := holdingsOver(there, name)
		for _, our := range ours {
			if slices.ContainsFunc(theirs, func(h Holding) bool { return h.Tenant == our.Tenant }) {
				continue
			}
			for _, their := range theirs {
				if !Shares(here.Policy(our.Tenant), there.Policy(their.Tenant), name) {
					all = append(all, Clash{our, their})
				}
			}
		}
	}
	return all
}

// holdingsOf has the name's holder, or else the tenants for which it is reserved.
func holdingsOf(w World, name hostname.Name) (all []Holding) {
	if holder := Holder(w, name); holder != "" {
		return []Holding{{name, holder}}
	}
	for _, tenant := range ReservedFor(w, name) {
		all = append(all, Holding{name, tenant})
	}
	return all
}

// holdingsOver falls back on the nearest wildcard that covers the name and has a holder.
func holdingsOver(w World, name hostname.Name) []Holding {
	if all := holdingsOf(w, name); all != nil {
		return all
	}
	for domain := range name.Ancestors() {
		wildcard := domain.Wildcard()
		if holder := Holder(w, wildcard); holder != "" && slices.ContainsFunc(claimants(w, wildcard), func(p claimant) bool {
			return p.tenant() == holder && p.host.Covers(name)
		}) {
			return []Holding{{wildcard, holder}}
		}
	}
	return nil
}
