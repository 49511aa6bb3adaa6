package gateway

import (
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/hostfence/hostfence/internal/gateway/translate"
)

// earlyCause is the cause of a reload that goes ahead although its tenant waits. No tenant's name has a slash.
func earlyCause(tenant string) string { return tenant + "/early" }

// goingEarly returns the waiting tenants that are loaded all the same, since they may have revoked something. All their changes go together:
// deleting a guarded route without adding its replacement would open its paths. Such reloads have limits of their own, as large
// as the tenant's others, so that edits cannot use them up, and deleting routes one by one cannot cut others' connections.
func (l *loader) goingEarly(snap translate.Snapshot, draining drainingUsage, now time.Time) sets.Set[string] {
	spent, _ := l.earlyPace.waiting(snap.Limits, drainingUsage{}, now)
	early := sets.New[string]()
	for _, name := range namespacesOf(snap, l.waiting) {
		tenant := snap.Namespaces[name].Tenant
		if spent[tenant] == "" && draining.byTenant[earlyCause(tenant)].pastPart(snap.Limits) == "" &&
			mayRevoke(l.last.Namespaces[name], snap.Namespaces[name], l.last.result.Reads) {
			early.Insert(tenant)
		}
	}
	return early
}

// mayRevoke reports whether a namespace with an object in use has lost it, or has other labels, by which a listener may select it.
func mayRevoke(before, now translate.Namespace, reads map[translate.Reference]bool) bool {
	remaining, relabelled := sets.New[types.UID](), !maps.Equal(before.Labels, now.Labels)
	for _, o := range now.Objects {
		remaining.Insert(o.GetUID())
	}
	return slices.ContainsFunc(before.Objects, func(o translate.Object) bool {
		ref, referable := translate.ReferenceTo(o)
		return (!referable || reads[ref]) && (relabelled || !remaining.Has(o.GetUID()))
	})
}

// withoutWaitingChanges gives the namespaces of the waiting tenants, but for the early ones, the objects and labels of the last update.
// A namespace that has come from another tenant has its present labels.
func (l *loader) withoutWaitingChanges(snap translate.Snapshot, early sets.Set[string]) translate.Snapshot {
	held := slices.DeleteFunc(namespacesOf(snap, l.waiting), func(name string) bool { return early.Has(snap.Namespaces[name].Tenant) })
	snap = l.heldBack(snap, held)
	for _, name := range held {
		if namespace, before := snap.Namespaces[name], l.last.Namespaces[name]; namespace.Tenant == before.Tenant {
			namespace.Labels = before.Labels
			snap.Namespaces[name] = namespace
		}
	}
	l.holdBackIssuedSecrets(snap, tenantsOf(snap, held))
	return snap
}

// holdBackIssuedSecrets gives the tenants' routes the issued Secrets of the last update. They
// are in the gateway's namespace, and wait as a Secret in the tenant's own namespace would.
func (l *loader) holdBackIssuedSecrets(snap translate.Snapshot, tenants sets.Set[string]) {
	names, own := sets.New[string](), snap.Service.Namespace
	for _, need := range l.last.result.Demand.Needs {
		if tenants.Has(need.Tenant) {
			names.Insert(need.Name())
		}
	}
	namespace, known := snap.Namespaces[own]
	if !known || len(names) == 0 {
		return
	}
	held := func(o translate.Object) bool { return names.Has(o.GetName()) && translate.IssuedSecret(o, own) }
	namespace.Objects = slices.DeleteFunc(slices.Clone(namespace.Objects), held)
	for _, o := range l.last.Namespaces[own].Objects {
		if held(o) {
			namespace.Objects = append(namespace.Objects, o)
		}
	}
	snap.Namespaces[own] = namespace
}

// causesOf returns what the workers count against that a change of the namespaces leaves behind.
func causesOf(snap translate.Snapshot, namespaces []string, early sets.Set[string]) []string {
	causes := sets.List(tenantsOf(snap, namespaces))
	for i, tenant := range causes {
		if early.Has(tenant) {
			causes[i] = earlyCause(tenant)
		}
	}
	return causes
}

// charge counts a reload for the tenants of the changed namespaces. A revocation does not lengthen the wait of a tenant that waits.
func (l *loader) charge(snap translate.Snapshot, changed []string, early sets.Set[string], now time.Time) {
	var inTurn, outOfTurn []string
	for _, name := range changed {
		switch tenant := snap.Namespaces[name].Tenant; {
		case early.Has(tenant):
			outOfTurn = append(outOfTurn, name)
		case l.waiting[tenant] == "":
			inTurn = append(inTurn, name)
		}
	}
	l.pace.charge(snap, inTurn, now)
	l.earlyPace.charge(snap, outOfTurn, now)
}
