// Package translate validates Gateway API objects field by field, and translates a
// snapshot of them into statuses and a configuration for NGINX. It is pure.
//
// A translation first places every listener, and then every route, oldest first: each gets a site for each of its names and
// ports, or findings that say why not. Sites that would be configured alike then become one NGINX server.
package translate

import (
	"cmp"
	"maps"

	"k8s.io/apimachinery/pkg/types"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/internal/gateway/issuance"
	"github.com/hostfence/hostfence/internal/gateway/model"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/hosts/policy"
	"github.com/hostfence/hostfence/internal/ownership"
)

// ControllerName is what a GatewayClass names to be served by hostfence.
const ControllerName v1.GatewayController = "hostfence.dev/gateway"

// Result is the output of one translation. Its statuses are true only once NGINX has loaded Config.
type Result struct {
	Config model.Config
	// Bindings has the route services of each guarded rule, by the ID in its Guard.
	Bindings map[string]model.Binding
	// Services are those that the Gateways with an address of their own need.
	Services []GatewayService
	// Reads are the Services, Secrets and ConfigMaps that were looked up. A change to any other cannot change the result.
	Reads map[Reference]bool
	// Unread are the placeholders among them, in any order. The result treats them as missing.
	Unread []Object
	// Tenants has those with a namespace in the snapshot.
	Tenants map[string]bool
	// HandedOver has the new holder of each moved name that it has served. The previous holder's routes never get such a
	// name back. It must be stored in the ConfigMap HandoversName, and is nil only if the class is another controller's.
	HandedOver map[hostname.Name]string

	// Class is nil if there is no class of ours. The other statuses are by the object's UID.
	Class         *v1.GatewayClassStatus
	Gateways      map[types.UID]v1.GatewayStatus
	ListenerSets  map[types.UID]v1.ListenerSetStatus
	RouteServices map[types.UID]v1alpha1.RouteServiceStatus
	// Routes and TLSPolicies have this controller's entries of status.parents and status.ancestors.
	Routes      map[types.UID][]v1.RouteParentStatus
	TLSPolicies map[types.UID][]v1.PolicyAncestorStatus
	// Certificates are by the UID of a Gateway or ListenerSet, and then by listener.
	Certificates map[types.UID]map[v1.SectionName]ListenerCertificate
	// Demand has the certificates that cert-manager is to issue. RouteCertificates says which
	// of them each route is served with, by its UID and then by the index of its entry in Routes.
	Demand            issuance.Demand
	RouteCertificates map[types.UID]map[int][]issuance.Use

	sites, solvers map[hostPort]*site
}

// Reader calls its argument with the cluster's names and policies, which do not change meanwhile.
// A translation calls it for each question, so that it never holds up a change for long.
type Reader func(func(ownership.World))

// translator is the state of one pass over a snapshot.
type translator struct {
	Snapshot
	*index
	read    Reader
	profile *profile
	// hasNamespace is true for the tenants that have at least one.
	hasNamespace map[string]bool
	handovers    map[hostname.Name]Handover
	budget       *budget
	nameTables   nameTables

	// These two come from an earlier pass, since they are known only once everything has been placed.
	// pendingHandovers has the names that the previous holder's routes must go on serving.
	pendingHandovers map[hostname.Name]Handover
	// routeEntries has what each route costs in all the NGINX servers that would have it.
	routeEntries map[types.UID]int

	classGateways []*gateway
	parents       map[claims.Ref]*parent
	sites         map[hostPort]*site
	// solvers has the ACME challenge routes that are served for a name whoever holds it. They are not in sites.
	solvers map[hostPort]*site
	// ports has the ports that have a site, by port.address.
	ports                map[types.UID][]port
	forbidden            forbiddenEndpoints
	routeServicesByName  map[types.NamespacedName]*routeService
	guards               map[*model.Guard]model.Binding
	tlsPoliciesByService map[types.NamespacedName][]*tlsPolicy
	statuses             map[types.UID][]v1.RouteParentStatus
	issued               issuedCertificates
}

// Translate validates everything, and serves what is valid.
func Translate(s Snapshot, read Reader) Result {
	if s.Class != nil && s.Class.Spec.ControllerName != ControllerName {
		return Result{}
	}
	s.Memo = cmp.Or(s.Memo, &Memo{})
	defer s.Memo.sweep()
	x := indexOf(s.Namespaces)

	t := place(s, x, read, nil, nil)
	pending, handedOver := t.settleHandovers()
	if len(pending) > 0 {
		t = place(s, x, read, pending, nil)
	}
	groups := t.groupSites()
	if entries, over := t.budget.recount(groups); over {
		t = place(s, x, read, pending, entries)
		groups = t.groupSites()
	}

	r := Result{Config: t.assemble(groups), Services: t.wantedServices(), Reads: x.reads, Tenants: t.hasNamespace, HandedOver: handedOver, sites: t.sites, solvers: t.solvers}
	r.RouteServices = t.decideHairpins(&r.Config)
	r.Bindings = t.assignBindingIDs()
	r.Class, r.Routes, r.TLSPolicies = t.classStatus(), t.statuses, t.tlsPolicyStatuses()
	r.Gateways, r.ListenerSets = map[types.UID]v1.GatewayStatus{}, map[types.UID]v1.ListenerSetStatus{}
	r.Certificates = map[types.UID]map[v1.SectionName]ListenerCertificate{}
	for _, g := range t.classGateways {
		r.Gateways[g.UID], r.Certificates[g.UID] = t.gatewayStatus(g), certificatesOf(g.parent)
		for _, set := range g.sets {
			r.ListenerSets[set.UID], r.Certificates[set.UID] = t.listenerSetStatus(set), certificatesOf(set.parent)
		}
	}
	r.Demand, r.RouteCertificates = t.demand(), t.issued.uses
	r.Unread = x.unread()
	return r
}

// place makes one pass, which gives every listener and route either its sites or its findings.
func place(s Snapshot, x *index, read Reader, pending map[hostname.Name]Handover, entries map[types.UID]int) *translator {
	t := &translator{
		Snapshot: s, index: x, read: read, profile: Scope{GatewaySettings: s.Settings}.profile(), pendingHandovers: pending, routeEntries: entries,
		hasNamespace: map[string]bool{}, handovers: map[hostname.Name]Handover{},
		budget:     &budget{limit: int(s.Limits.GatewayEntriesPerTenant), used: map[string]int{}, headers: map[tenantHeader]bool{}},
		nameTables: nameTables{map[string]*bucketCounts{}, newBucketCounts()},
		parents:    map[claims.Ref]*parent{}, sites: map[hostPort]*site{}, solvers: map[hostPort]*site{}, ports: map[types.UID][]port{},
		guards: map[*model.Guard]model.Binding{}, statuses: map[types.UID][]v1.RouteParentStatus{},
	}
	for _, namespace := range s.Namespaces {
		t.hasNamespace[namespace.Tenant] = true
	}
	t.forbidden, t.routeServicesByName, t.tlsPoliciesByService = t.forbiddenEndpoints(), t.parseRouteServices(), t.parseTLSPolicies()
	t.placeListeners(t.readGateways())
	t.budget.usedBeforeRoutes = maps.Clone(t.budget.used)
	for _, r := range x.routes {
		if parents := t.placeRoute(r); len(parents) > 0 {
			t.statuses[r.GetUID()] = parents
		}
	}
	t.placeIssuedCertificates()
	return t
}

func (t *translator) tenantOf(namespace string) string { return t.Namespaces[namespace].Tenant }

// outside reports whether the namespace belongs to no tenant.
func (t *translator) outside(namespace string) bool { return t.tenantOf(namespace) == "" }

func (t *translator) policyOf(tenant string) (p *policy.Policy) {
	t.read(func(w ownership.World) { p = w.Policy(tenant) })
	return p
}

func (t *translator) scope(namespace string) Scope {
	return Scope{GatewaySettings: t.Settings, InTenant: !t.outside(namespace)}
}
