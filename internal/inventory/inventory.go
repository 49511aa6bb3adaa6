// Package inventory is the in-memory picture of a cluster that decisions are made
// from: compiled policies, the tenant of each namespace, and what each object
// claims. Watches fill it in a running process; files can fill it just as well.
package inventory

import (
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/third_party/forked/golang/btree"

	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/hosts/policy"
	"github.com/hostfence/hostfence/internal/ownership"
)

// Inventory is safe for concurrent use. What it returns is immutable or a copy.
type Inventory struct {
	// writing admits one writer at a time, from its change to the end of its fan-out. Whoever
	// holds it may read every field without mu.
	writing sync.Mutex
	// mu keeps readers out, and only while the fields are being changed.
	mu sync.RWMutex
	// pending is what the current writer has yet to tell the watchers. It is nil if there are none.
	pending *fanOut

	policies map[string]*policy.Policy
	// deleted has the deleted Tenants that had exclusive domains, for as long as they have namespaces. A name in an
	// exclusive domain has no HostClaim, and this lets it get one once its Tenant is gone.
	deleted map[string]*policy.Policy
	// now is the time as of which the policies' exceptions are judged.
	now time.Time
	// policySince is when each policy entered the inventory.
	policySince map[string]time.Time
	grants      grants
	// tenantOf has every namespace, with "" for one outside every tenant.
	tenantOf map[string]string
	members  index[string, string]
	// wanted maps a Tenant to the namespaces in its spec, and wantedBy is the reverse.
	wanted, wantedBy index[string, string]

	objects     byRef
	byNamespace index[string, *Entry]
	// dependents maps a namespace to the objects whose claims depend on it, such as a route that has
	// a parent there and no hostnames of its own.
	dependents index[string, *Entry]
	// offers has the claims.Object.Offer of each Gateway outside every tenant that has one.
	offers map[types.NamespacedName]uint64

	uses map[hostname.Name][]ownership.Use
	// inOrder has every used or recorded name, sorted as if spelled backwards, so that
	// the names under a domain are adjacent.
	inOrder *btree.BTree[hostname.Name]
	// reserved has every listed name and exclusive domain, in the same order.
	reserved *btree.BTree[hostname.Name]
	// tallies has what the objects of each tenant add up to.
	tallies   map[string]tally
	records   map[hostname.Name]*ownership.Record
	recordsOf index[string, hostname.Name]
	// recordsAdvanced is closed, and replaced, whenever recordsVersion is set.
	recordsVersion  string
	recordsAdvanced chan struct{}

	tenantWatchers, nameWatchers []func(string)
	offerWatchers                []func()
}

func New() *Inventory {
	return &Inventory{
		policies:        map[string]*policy.Policy{},
		grants:          newGrants(),
		tenantOf:        map[string]string{},
		members:         index[string, string]{},
		wanted:          index[string, string]{},
		wantedBy:        index[string, string]{},
		objects:         byRef{},
		byNamespace:     index[string, *Entry]{},
		dependents:      index[string, *Entry]{},
		offers:          map[types.NamespacedName]uint64{},
		deleted:         map[string]*policy.Policy{},
		policySince:     map[string]time.Time{},
		uses:            map[hostname.Name][]ownership.Use{},
		inOrder:         newNameTree(),
		reserved:        newNameTree(),
		tallies:         map[string]tally{},
		records:         map[hostname.Name]*ownership.Record{},
		recordsOf:       index[string, hostname.Name]{},
		recordsAdvanced: make(chan struct{}),
	}
}

func newNameTree() *btree.BTree[hostname.Name] {
	return btree.New(32, func(a, b hostname.Name) bool { return hostname.CompareBackwards(a, b) < 0 })
}

// write runs change with readers locked out, and then lets them in again before it works
// out whom the change concerns.
func (inv *Inventory) write(change func()) {
	inv.writing.Lock()
	defer inv.writing.Unlock()
	if len(inv.nameWatchers)+len(inv.tenantWatchers)+len(inv.offerWatchers) > 0 {
		inv.pending = newFanOut(inv)
	}
	inv.mu.Lock()
	change()
	inv.mu.Unlock()
	inv.pending.run()
	inv.pending = nil
}

// Ping returns once the inventory can take a change. It hangs while a reader, a writer or a watcher does.
func (inv *Inventory) Ping() { inv.write(func() {}) }

// WatchTenants registers changed, to be called whenever the verdict on an object of a
// tenant may have changed. It may read the inventory. The next change waits for it, so it
// must neither block nor write.
func (inv *Inventory) WatchTenants(changed func(tenant string)) {
	inv.writing.Lock()
	defer inv.writing.Unlock()
	inv.tenantWatchers = append(inv.tenantWatchers, changed)
}

// WatchNames registers changed, to be called whenever a name's holder may have changed.
// The rules of WatchTenants apply.
func (inv *Inventory) WatchNames(changed func(name string)) {
	inv.writing.Lock()
	defer inv.writing.Unlock()
	inv.nameWatchers = append(inv.nameWatchers, changed)
}
