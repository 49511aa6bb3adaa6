package cluster

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hostfence/hostfence/internal/admission"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/inventory"
	"github.com/hostfence/hostfence/internal/tenancy"
)

// State is a Snapshot with its inventory.
type State struct {
	*Snapshot
	Inventory *inventory.Inventory
	// TenantOf has the namespaces that are in a tenant, by their label or else by a Tenant's list.
	TenantOf map[string]string
}

// Index reads no more of the cluster. The namespaces of written objects that have no other tenant get fallback, which may be empty.
func (s *Snapshot) Index(fallback string) *State {
	state := &State{Snapshot: s, Inventory: inventory.New(), TenantOf: s.tenantsByNamespace()}
	state.Inventory.SetTime(s.At)
	for _, name := range s.TenantNames() {
		state.Inventory.SetTenant(s.Tenant(name))
	}
	for name := range s.Namespaces {
		state.Inventory.SetNamespace(name, state.TenantOf[name])
	}
	for name, tenant := range state.TenantOf {
		state.Inventory.SetNamespace(name, tenant)
	}
	for _, o := range s.Written {
		o.Indexed = o.Object
		if fallback != "" && state.TenantOf[o.Namespace] == "" {
			state.Inventory.SetNamespace(o.Namespace, fallback)
		}
	}
	state.Inventory.ReplaceRecords(s.records, "")
	state.indexObjects()
	return state
}

func (s *Snapshot) tenantsByNamespace() map[string]string {
	tenantOf := map[string]string{}
	for name, ns := range s.Namespaces {
		if ns.Tenant != "" {
			tenantOf[name] = ns.Tenant
		}
	}
	for _, name := range s.TenantNames() {
		for _, l := range tenancy.Namespaces(s.Tenant(name)) {
			if tenantOf[l.Name] == "" && l.Check(s.Namespace) == nil {
				tenantOf[l.Name] = name
			}
		}
	}
	return tenantOf
}

func (s *State) indexObjects() {
	// A route attaches to the parent that its own overlay built, if several overlays build one of that name.
	type built struct {
		claims.Ref
		overlay string
	}
	renamed := map[built]string{}
	// Parents first, so that each route is resolved once. A route whose tenant is unknown must not count as the platform's.
	for _, parents := range []bool{true, false} {
		for i, o := range s.Written {
			tenant, known := s.Inventory.TenantOf(o.Namespace)
			if (o.Listeners != nil) != parents || !known && !parents {
				continue
			}
			for j, p := range o.Parents {
				o.Parents[j].Name = cmp.Or(renamed[built{p.Ref, o.Overlay}], p.Name)
			}
			if s.Client == nil || tenant == "" {
				if o.Indexed = s.index(i, o.Object); o.Indexed != o.Object && o.Overlay != "" {
					renamed[built{o.Ref, o.Overlay}] = o.Indexed.Name
				}
			} else if parents { // A request's claims count only once it is admitted.
				s.Inventory.SetObject(o.asParent())
			}
		}
		for i, o := range slices.Concat(s.Stored, s.Parents) {
			tenant, known := s.Inventory.TenantOf(o.Namespace)
			replacedByRequest := tenant != "" && s.Inventory.Object(o.Ref) != nil
			if (o.Listeners != nil) == parents && (known || parents) && !replacedByRequest {
				s.index(len(s.Written)+i, o)
			}
		}
	}
}

// index returns what it adds to the inventory. A second object of one name, as from two overlays of one base,
// gets a suffix so that it does not replace the first.
func (s *State) index(serial int, o *claims.Object) *claims.Object {
	if s.Inventory.Object(o.Ref) != nil {
		o = new(*o)
		o.Name = fmt.Sprintf("%s (%d)", o.Name, serial)
	}
	s.Inventory.SetObject(o)
	return o
}

// asParent is what the inventory has of a Gateway or ListenerSet that is still to be judged: its new
// listeners, for the routes of the input, with only the claims that it has stored.
func (o *Written) asParent() *claims.Object {
	parent := *o.Object
	parent.Claims = nil
	if o.Before != nil {
		parent.Claims, parent.Age = o.Before.Claims, o.Before.Age
	}
	return &parent
}

// Judge gives the webhook's verdicts on this state.
func (s *State) Judge() admission.Judge {
	return admission.Judge{Inventory: s.Inventory, Settings: s.Settings}
}
