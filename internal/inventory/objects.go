package inventory

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/hostfence/hostfence/internal/hosts/claims"
)

// Entry is a stored object, with what depends on other objects: its tenant and its
// inherited claims.
type Entry struct {
	*claims.Object
	// Tenant is empty outside every tenant.
	Tenant string
	// Resolved is every claim of the object, inherited ones included.
	Resolved []claims.Claim
}

// byRef finds entries by kind first, so that a key need not repeat the kind. It keeps no empty maps.
type byRef map[schema.GroupKind]map[types.NamespacedName]*Entry

func nameOf(ref claims.Ref) types.NamespacedName {
	return types.NamespacedName{Namespace: ref.Namespace, Name: ref.Name}
}

func (x byRef) get(ref claims.Ref) *Entry { return x[ref.GroupKind()][nameOf(ref)] }

func (x byRef) put(e *Entry) {
	if x[e.GroupKind()] == nil {
		x[e.GroupKind()] = map[types.NamespacedName]*Entry{}
	}
	x[e.GroupKind()][nameOf(e.Ref)] = e
}

func (x byRef) remove(ref claims.Ref) {
	delete(x[ref.GroupKind()], nameOf(ref))
	if len(x[ref.GroupKind()]) == 0 {
		delete(x, ref.GroupKind())
	}
}

// Object is nil if no such object is known.
func (inv *Inventory) Object(ref claims.Ref) *claims.Object {
	inv.mu.RLock()
	defer inv.mu.RUnlock()
	return lockedLookup{inv: inv}.Object(ref)
}

// Resolve returns every claim of o, which need not be stored. The namespaces in moved count as the tenant's that it gives for them.
func (inv *Inventory) Resolve(o *claims.Object, moved map[string]string) []claims.Claim {
	inv.mu.RLock()
	defer inv.mu.RUnlock()
	return o.Resolve(lockedLookup{inv, moved})
}

// Entries returns the objects of a namespace, sorted by kind and name.
func (inv *Inventory) Entries(namespace string) []*Entry {
	inv.mu.RLock()
	entries := slices.Collect(inv.byNamespace[namespace].all)
	inv.mu.RUnlock()
	slices.SortFunc(entries, func(a, b *Entry) int { return a.Compare(b.Ref) })
	return entries
}

// SetObject stores the object, which must not change afterwards.
func (inv *Inventory) SetObject(o *claims.Object) {
	inv.write(func() { inv.replace(map[claims.Ref]*claims.Object{o.Ref: o}) })
}

func (inv *Inventory) DeleteObject(ref claims.Ref) {
	inv.write(func() { inv.replace(map[claims.Ref]*claims.Object{ref: nil}) })
}

// ReplaceKind stores the given objects, and forgets every other object of the kind.
func (inv *Inventory) ReplaceKind(kind schema.GroupKind, all []*claims.Object) {
	kept := make(map[claims.Ref]bool, len(all))
	for _, o := range all {
		kept[o.Ref] = true
		inv.SetObject(o)
	}
	inv.write(func() {
		gone := map[claims.Ref]*claims.Object{}
		for _, e := range inv.objects[kind] {
			if !kept[e.Ref] {
				gone[e.Ref] = nil
			}
		}
		inv.replace(gone)
	})
}

// replace stores each object under its ref, or deletes the ref if the object is nil.
func (inv *Inventory) replace(objects map[claims.Ref]*claims.Object) {
	var removed, added []*Entry
	withNewParents := map[string]bool{}
	for ref, o := range objects {
		old := inv.objects.get(ref)
		var next *Entry
		if o != nil {
			next = &Entry{Object: o, Tenant: inv.tenantOf[o.Namespace], Resolved: o.Resolve(lockedLookup{inv: inv})}
		}
		if old.equal(next) {
			continue
		}
		if old.sharedOffer() != next.sharedOffer() {
			inv.setOffer(nameOf(ref), next.sharedOffer())
		}
		if old != nil {
			removed = append(removed, old)
		}
		if next != nil {
			added = append(added, next)
		}
		if (old == nil || old.Object != o) && (old.mayBeParent() || next.mayBeParent()) {
			withNewParents[ref.Namespace] = true
		}
	}
	inv.unlink(removed)
	// The order of a name's uses decides which object a conflict names.
	slices.SortFunc(added, func(a, b *Entry) int { return a.Compare(b.Ref) })
	for _, e := range added {
		inv.link(e)
	}
	for namespace := range withNewParents {
		inv.refresh(inv.dependents[namespace])
	}
}

// refresh recomputes the entries after a namespace's tenant or a parent's listeners
// changed.
func (inv *Inventory) refresh(entries set[*Entry]) {
	objects := map[claims.Ref]*claims.Object{}
	for e := range entries.all {
		objects[e.Ref] = e.Object
	}
	inv.replace(objects)
}

func (inv *Inventory) link(e *Entry) {
	inv.objects.put(e)
	inv.byNamespace.add(e.Namespace, e)
	for _, namespace := range e.DependsOn() {
		inv.dependents.add(namespace, e)
	}
	inv.addUses(e)
	inv.count(e, 1)
	inv.pending.tenantChanged(e.Tenant)
}

func (inv *Inventory) unlink(entries []*Entry) {
	for _, e := range entries {
		inv.objects.remove(e.Ref)
		inv.byNamespace.remove(e.Namespace, e)
		for _, namespace := range e.DependsOn() {
			inv.dependents.remove(namespace, e)
		}
		inv.count(e, -1)
		inv.pending.tenantChanged(e.Tenant)
	}
	inv.removeUses(entries)
}

func (e *Entry) equal(other *Entry) bool {
	if e == nil || other == nil {
		return e == other
	}
	return e.UID == other.UID && e.Class == other.Class && e.Offer == other.Offer && e.Rules == other.Rules && e.Tenant == other.Tenant && slices.Equal(e.Resolved, other.Resolved) &&
		slices.Equal(e.Claims, other.Claims) && slices.Equal(e.Parents, other.Parents) && maps.Equal(e.Listeners, other.Listeners)
}

func (e *Entry) mayBeParent() bool { return e != nil && (len(e.Listeners) > 0 || e.IsTraefikRouter()) }

// lockedLookup is a claims.Lookup for a caller that already holds the inventory's lock.
type lockedLookup struct {
	inv   *Inventory
	moved map[string]string
}

func (s lockedLookup) TenantOf(namespace string) string {
	return cmp.Or(s.moved[namespace], s.inv.tenantOf[namespace])
}

func (s lockedLookup) Object(ref claims.Ref) *claims.Object {
	if e := s.inv.objects.get(ref); e != nil {
		return e.Object
	}
	return nil
}
