package suggest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/hosts/policy"
	"github.com/hostfence/hostfence/internal/ownership"
)

// Draft is a policy that admits what a group uses, and little else. It keeps all that the group's Tenant grants already.
type Draft struct {
	v1beta3.HostValidationConfig
	// Notes say what deserves a look before it is applied.
	Notes []string

	nameUses *NameUses
	group    string
	stored   *policy.Policy
	// names are those that the stored policy does not secure for the group.
	names map[hostname.Name]bool
	// excepted are those with an exception, ended or not.
	excepted map[hostname.Name]bool
}

// DraftAlone lists each name of the group, even one that others use too.
func (n *NameUses) DraftAlone(group string) *Draft {
	d := n.newDraft(group)
	for _, name := range slices.Sorted(maps.Keys(d.names)) {
		for _, u := range n.byName[name] {
			if u.Group != group {
				d.note("%q is also used by %s. Listing it takes it from there; remove it if it is theirs.", name, u.Object.Ref)
			}
		}
	}
	return d.finish()
}

// DraftAmongAll leaves out the disputed names, and proposes the domains that the group alone uses.
func (n *NameUses) DraftAmongAll(group string) *Draft {
	d := n.newDraft(group)
	maps.DeleteFunc(d.names, func(name hostname.Name, _ bool) bool { return n.disputed(name) })
	foldable := maps.Clone(d.names)
	maps.DeleteFunc(foldable, func(name hostname.Name, _ bool) bool {
		return n.underOthersWildcard(name, group) || d.reservedFor(name) != ""
	})
	maps.DeleteFunc(d.names, func(name hostname.Name, _ bool) bool { return foldable[name] })
	d.AllowedDomains = extend(d.AllowedDomains, n.proposeDomains(group, foldable))
	maps.Copy(d.names, foldable)
	return d.finish()
}

func (n *NameUses) newDraft(group string) *Draft {
	d := &Draft{nameUses: n, group: group, stored: n.state.Inventory.Policy(group), names: map[hostname.Name]bool{}}
	isNew := !d.stored.Exists()
	if t := inForce(n.state, group); t.Spec.HostValidationConfig != nil {
		d.HostValidationConfig = *t.Spec.HostValidationConfig.DeepCopy()
		if isNew {
			d.stored = policy.For(t)
		}
	}
	d.excepted = map[hostname.Name]bool{}
	for _, e := range d.Exceptions {
		name, _ := hostname.Parse(e.Host) // The policy's errors have a malformed one.
		d.excepted[name] = true
	}
	uses := n.byGroup[group]
	if open := d.stored.Hosts != nil && d.stored.Hosts.Open(); isNew || (open && !ptr.Deref(d.DenyWildcards, false)) {
		d.Mode = cmp.Or(d.Mode, v1beta3.ModeWarn)
		if !ptr.Deref(d.AllowCatchAll, false) && !slices.ContainsFunc(uses, func(u Use) bool { return u.Host.Name.IsWildcard() }) {
			d.DenyWildcards = new(true)
		}
	}
	for _, u := range uses {
		d.admit(u)
	}
	return d
}

func (d *Draft) admit(u Use) {
	name := u.Host.Name
	switch {
	case u.Malformed():
		d.note("%s has the malformed name %q, which no policy admits.", u.Object.Ref, u.Raw)
		return
	case u.CatchAll:
		d.AllowCatchAll, d.DenyWildcards = new(true), nil
		if u.Source == claims.FromSnippet || u.Source == claims.FromPath {
			d.note("%s can take every host through %s. Without that, allowCatchAll can go.", u.Object.Ref, u.Field)
		} else {
			d.note("%s takes every host. Give it one, and allowCatchAll can go.", u.Object.Ref)
		}
		return
	case u.onlyForTLS():
		return
	case d.excepted[name]:
		d.note("%s uses %q by an exception, which is meant to end, so it gets no grant.", u.Object.Ref, name)
		return
	}
	if name.IsWildcard() {
		d.DenyWildcards = nil
	}
	rank := policy.None
	if d.stored.Hosts != nil {
		rank = d.stored.Hosts.GrantFor(u.Claim).Rank
	}
	if u.Generated && rank == policy.None {
		d.AllowGeneratedHosts, rank = new(true), policy.Matched
	}
	if rank == policy.None || (rank < policy.Exclusive && (d.nameUses.published[name] || d.nameUses.underOthersWildcard(name, d.group))) {
		d.names[name] = true
	}
}

// onlyForTLS is true for a wildcard that selects or requests a certificate. A grant would also admit it for traffic.
func (u Use) onlyForTLS() bool { return u.Host.Name.IsWildcard() && !u.Routes() }

// reservedFor returns another tenant that lists the name or has it in an exclusive domain, or "".
func (d *Draft) reservedFor(name hostname.Name) (other string) {
	d.nameUses.state.Inventory.Read(func(w ownership.World) {
		if all := ownership.ReservedFor(w, name); len(all) > 0 && !slices.Contains(all, d.group) {
			other = all[0]
		}
	})
	return other
}

// finish writes the names into the policy.
func (d *Draft) finish() *Draft {
	if folded := foldIntoParents(d.names, policy.MaxEntries-len(d.Allowed)); len(folded) > 0 {
		d.AllowedDomains = extend(d.AllowedDomains, folded)
		d.note("There are too many names for one list, so allowedDomains covers the largest groups, and more than is in use.")
	}
	var listed []string
	for _, name := range slices.Sorted(maps.Keys(d.names)) {
		listed = append(listed, string(name))
		if other := d.reservedFor(name); other != "" {
			d.note("%q is reserved for tenant %q. Remove it here if it is theirs.", name, other)
		}
	}
	d.Allowed = extend(d.Allowed, listed)
	if len(d.Allowed)+len(d.AllowedDomains)+len(d.ExclusiveDomains)+len(d.AllowedRegex) == 0 {
		d.Allowed = []string{policy.Placeholder}
		d.note("No name needs listing. %s stands in, because a policy without a grant admits every name.", policy.Placeholder)
	}
	if matcher, errs := policy.Compile(&d.HostValidationConfig); len(errs) == 0 {
		for _, u := range d.nameUses.byGroup[d.group] {
			switch {
			case !u.onlyForTLS() || matcher.Check(u.Claim) == "":
			case u.Certificate:
				d.note("%s has %q for a certificate only, so it gets no grant. Renewal needs none, but creating the object again under Enforce does: "+
					"name the hosts there, or list the wildcard.", u.Object.Ref, u.Host.Name)
			default:
				d.note("%s has %q in spec.tls only, which is no reason to grant it. Name the hosts there before you enforce.", u.Object.Ref, u.Host.Name)
			}
		}
	}
	d.Notes = slices.Compact(d.Notes)
	return d
}

func (d *Draft) note(format string, args ...any) {
	d.Notes = append(d.Notes, fmt.Sprintf(format, args...))
}

// extend appends, sorted, the entries that the list lacks.
func extend(list, more []string) []string {
	return append(list, sets.List(sets.New(more...).Delete(list...))...)
}
