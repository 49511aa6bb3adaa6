// Package survey gathers Tenants and objects from files or from a cluster, once,
// and judges them with the same core as the webhooks.
package survey

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/manifest"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/inventory"
	"github.com/hostfence/hostfence/internal/ownership"
	"github.com/hostfence/hostfence/internal/settings"
	"github.com/hostfence/hostfence/internal/tenancy"
)

// Survey holds Tenants and objects to judge. Fill it with the Read and Fetch methods,
// call BuildInventory, and then call Check, Explain or Hosts.
type Survey struct {
	// Settings change when a HostfenceConfig is read.
	*settings.Settings
	// Inventory is empty until BuildInventory.
	Inventory *inventory.Inventory
	// At is the time as of which exceptions are judged. Set it before reading anything.
	At time.Time
	// AllTenants is true if every Tenant was read, so that any other does not exist.
	AllTenants bool
	// ClaimsHidden is true if the cluster refused to show its HostClaims.
	ClaimsHidden bool
	// IngressClassesHidden is true if the cluster refused to show its IngressClasses.
	IngressClassesHidden bool
	// Unlisted names the kinds that are installed, and that the user may not list.
	Unlisted []string
	// Unconfirmed is true if a name was taken for free though the user could neither see its holder nor ask the webhook.
	Unconfirmed bool

	// cluster is set if the objects from files are judged as requests to it.
	cluster *Cluster
	// admitted counts the requests that passed.
	admitted int
	// partial is true if the user may read only a part of the namespaces, Tenants or objects.
	partial bool
	// listed is true once some kind could be listed. refusal is the first error for one that could not.
	listed     bool
	refusal    error
	namespaces map[string]namespace

	inputs settings.Inputs
	// config is where the HostfenceConfig in use was read, if it came from a file.
	config  manifest.Position
	tenants map[string]*tenant
	// labels has the namespaces whose labels are known, with "" for those without a tenant.
	labels  map[string]string
	objects []*object
	// hostless are the objects that claim no host and have a field that the gateway does not accept.
	hostless []*object
	subjects []*subject
	records  []*ownership.Record
	bindings refusedBindings
	// absent has the parents that the cluster was found not to have.
	absent map[claims.Ref]bool
	// findings are those made while reading.
	findings findings
	// judgedOnRead counts the objects that were judged while reading and are not in objects.
	judgedOnRead int
	// otherKinds counts the objects that claim no host.
	otherKinds int
	placements []placement
	// live is true if the settings are the cluster's.
	live bool
	// routeDomainsHidden is true if the cluster is OpenShift, and refused to show its routers' domains.
	routeDomainsHidden bool
	// hasSCCs is true if the cluster is known to be OpenShift.
	hasSCCs bool
	// fileLabels are the labels of the Namespaces in files.
	fileLabels map[string]map[string]string
	// needs are by group. FetchWorkloads sets them.
	needs map[string]*workloadNeeds

	// declared has the tenant of each namespace according to its label or a Tenant's list.
	declared map[string]string
	// fallback is the tenant given with --tenant, which gets the namespaces that have no other.
	fallback string
	// fallbackNamespaces are those that declared gives to fallback, sorted.
	fallbackNamespaces []string
}

type tenant struct {
	*v1beta3.Tenant
	// document is zero for a Tenant from the cluster.
	document manifest.Document
	// stored is the cluster's Tenant of this name, if that was read.
	stored *v1beta3.Tenant
	// unresolved is true if its policy holds a variable. Check sets it.
	unresolved bool
	// replaces is an earlier Tenant of this name in the files, or nil.
	replaces *tenant
}

func (t *tenant) fromFile() bool { return t.document.File != "" }

type object struct {
	*claims.Object
	source source
	// gateway is the whole object. It is kept only if it has a field that the gateway does not accept.
	gateway claims.Resource
	// referenceOnly marks an object that was fetched because the verdict on others depends on it. It is not judged itself.
	referenceOnly bool
	// request marks an object that is judged as a write to the cluster. before is the stored one that it would replace, or nil.
	request bool
	before  *claims.Object
	// renamed is the copy that Inventory has under another name, if an earlier object has this one.
	renamed *claims.Object
	// notJudged says why a part of the object is not judged. It is nil if the whole object is judged.
	notJudged *Finding
	// namesNamespace is true if the object's file or -n names its namespace.
	namesNamespace bool
}

func (o *object) stored() *claims.Object { return cmp.Or(o.renamed, o.Object) }

// source keeps the lines of the few fields that may be reported, in place of the document.
type source struct {
	manifest.Position
	lines []fieldLine
}

type fieldLine struct {
	field string
	line  int
}

func (s *source) keepLine(d manifest.Document, field string) {
	s.lines = append(s.lines, fieldLine{field, d.At(field).Line})
}

func (s source) at(field string) manifest.Position {
	if i := slices.IndexFunc(s.lines, func(l fieldLine) bool { return l.field == field }); i >= 0 {
		s.Line = s.lines[i].line
	}
	return s.Position
}

// New returns an empty survey.
func New(flags settings.Flags) *Survey {
	inputs := settings.Inputs{Flags: flags}
	return &Survey{
		Settings: inputs.Settings(), inputs: inputs, Inventory: inventory.New(), tenants: map[string]*tenant{}, labels: map[string]string{}, absent: map[claims.Ref]bool{},
		At: time.Now(), findings: findings{counts: map[Level]int{}, notJudged: map[string]int{}},
		namespaces: map[string]namespace{}, fileLabels: map[string]map[string]string{},
	}
}

// Tenant is nil if the survey has none of that name.
func (s *Survey) Tenant(name string) *v1beta3.Tenant {
	if t := s.tenants[name]; t != nil {
		return t.Tenant
	}
	return nil
}

// KnowsTenant reports whether the survey has the Tenant, or can tell that there is none.
func (s *Survey) KnowsTenant(tenant string) bool { return s.tenants[tenant] != nil || s.AllTenants }

// HasNamespace reports whether the namespace itself, or a Tenant's status that names it, was read.
func (s *Survey) HasNamespace(name string) bool {
	_, known := s.labels[name]
	return known
}

// TenantNames are sorted.
func (s *Survey) TenantNames() []string { return slices.Sorted(maps.Keys(s.tenants)) }

// BuildInventory fills Inventory from what was read. A namespace belongs to the tenant in its
// label, or else to the Tenant that lists it. If neither applies and it has objects, it
// belongs to fallback, which may be empty.
func (s *Survey) BuildInventory(fallback string) {
	s.Inventory = inventory.New()
	s.Inventory.SetTime(s.At)
	tenantOf := maps.Clone(s.labels)
	for _, name := range s.TenantNames() {
		t := s.tenants[name].Tenant
		s.Inventory.SetTenant(t)
		for _, l := range tenancy.Namespaces(t) {
			if tenantOf[l.Name] == "" && l.Check(s.Namespace) == nil {
				tenantOf[l.Name] = name
			}
		}
	}
	s.declared, s.fallback = maps.Clone(tenantOf), fallback
	s.fallbackNamespaces = s.Adopted().Members()[fallback]
	for _, o := range s.objects {
		if !o.referenceOnly && fallback != "" {
			tenantOf[o.Namespace] = cmp.Or(tenantOf[o.Namespace], fallback)
		}
	}
	for namespace, tenant := range tenantOf {
		s.Inventory.SetNamespace(namespace, tenant)
	}
	s.Inventory.ReplaceRecords(s.records, "")

	// A route attaches to the parent that its own overlay built, if several overlays build one of that name.
	type built struct {
		claims.Ref
		overlay string
	}
	renamed := map[built]string{}
	// Parents first, so that each route is resolved once.
	for _, parents := range []bool{true, false} {
		for i, o := range s.objects {
			// An object whose tenant is unknown must not count as the platform's.
			if _, known := tenantOf[o.Namespace]; (o.Listeners != nil) == parents && (known || parents) {
				for j, p := range o.Parents {
					o.Parents[j].Name = cmp.Or(renamed[built{p.Ref, o.source.Overlay}], p.Name)
				}
				s.store(i, o)
				if o.renamed != nil && o.source.Overlay != "" {
					renamed[built{o.Ref, o.source.Overlay}] = o.renamed.Name
				}
			}
		}
	}
}

// store adds the object to Inventory. A second object with the same name, as from two
// kustomize overlays of one base, gets a suffix so that it does not replace the first.
// A request to a tenant's namespace is stored only once it is admitted.
func (s *Survey) store(serial int, o *object) {
	switch tenant, _ := s.Inventory.TenantOf(o.Namespace); {
	case o.request && tenant != "":
		if o.Listeners != nil {
			s.Inventory.SetObject(o.asParent())
		}
		return
	case s.Inventory.Object(o.Ref) == nil:
	case o.referenceOnly && tenant != "":
		return // The request that replaces this parent has brought its claims.
	default:
		renamed := *o.Object
		renamed.Name = fmt.Sprintf("%s (%d)", o.Name, serial)
		o.renamed = &renamed
	}
	s.Inventory.SetObject(o.stored())
}
