// Package cluster says what is there: the settings, Tenants, namespaces and objects of files, of a live cluster, or
// of both. Files go into a Snapshot. Its Load adds the live cluster, and gives the State that is judged.
package cluster

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/manifest"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/ownership"
	"github.com/hostfence/hostfence/internal/settings"
)

// Snapshot is what has been read so far. What comes from files wins over what comes from the cluster.
type Snapshot struct {
	Config
	Unseen
	// Client is nil if only files are read.
	Client *Client
	// At is the time as of which exceptions are judged.
	At      time.Time
	Tenants map[string]*Tenant
	// Namespaces has those that were read, and those that a Tenant's status names.
	Namespaces map[string]Namespace
	// Written are the objects of files. With a Client, each is a request to the cluster.
	Written []*Written
	// Stored are the cluster's objects. Parents are those outside the Scope that others attach to.
	Stored, Parents []*claims.Object
	// Absent has the parents that the cluster was found not to have.
	Absent map[claims.Ref]bool

	records []*ownership.Record
}

// Unseen says what the user could not read.
type Unseen struct {
	// AllTenants is true if every Tenant was read, so that any other does not exist.
	AllTenants bool
	// Partial is true if the user may read only a part of the namespaces, Tenants or objects.
	Partial bool
	// NotInstalled is true if neither the cluster has the Tenant CRD, nor the files a Tenant.
	NotInstalled bool
	// These are true if the user may not list the kind.
	NamespacesHidden, TenantsHidden, ClaimsHidden bool
	// Hidden names the resources of the namespaces and parents that the user asked for by name, and was refused.
	Hidden []string
	// Unlisted names the kinds that are installed, and that the user may not list.
	Unlisted []string

	// listed is true once some kind could be listed. refusal is the first error for one that could not.
	listed  bool
	refusal error
}

// Tenant is the version in use: a file's, or else the cluster's.
type Tenant struct {
	// Tenant has the spec in force, and Written the one without the defaults.
	*v1beta3.Tenant
	Written *v1beta3.Tenant
	// Document is zero for a Tenant from the cluster.
	Document manifest.Document
	// Stored is the cluster's Tenant of this name with the cluster's defaults, and Replaces an earlier one in the files. Either may be nil.
	Stored   *v1beta3.Tenant
	Replaces *Tenant
}

// FromFile is false for nil.
func (t *Tenant) FromFile() bool { return t != nil && t.Document.File != "" }

// Namespace has only the annotations that the Pod Security level depends on, those that place Pods, those that say how its tenant came by it, and that of a suspension.
type Namespace struct {
	// Tenant is the one in its label.
	Tenant              string
	Labels, Annotations map[string]string
	Stored, Terminating bool
}

// Written is an object from a file.
type Written struct {
	*claims.Object
	// Overlay is what it was built for, if it was built.
	Overlay string
	// Before is the stored object that it would replace, or nil.
	Before *claims.Object
	// Indexed is the object as the inventory has it: under another name, if an earlier object has this one.
	Indexed *claims.Object
}

// New returns a snapshot that holds only the settings: the flags', over those of the cluster unless c is nil.
func New(ctx context.Context, flags settings.Flags, c *Client) (*Snapshot, error) {
	s := &Snapshot{Client: c, At: time.Now(), Tenants: map[string]*Tenant{}, Namespaces: map[string]Namespace{}, Absent: map[claims.Ref]bool{}}
	s.inputs.Flags = flags
	err := flags.Validate()
	if err == nil && c != nil {
		err = s.Config.fetch(ctx, c)
	}
	s.Settings = s.inputs.Settings()
	return s, err
}

// Tenant is nil if the snapshot has none of that name.
func (s *Snapshot) Tenant(name string) *v1beta3.Tenant {
	if t := s.Tenants[name]; t != nil {
		return t.Tenant
	}
	return nil
}

// KnowsTenant reports whether the snapshot has the Tenant, or can tell that there is none.
func (s *Snapshot) KnowsTenant(tenant string) bool { return s.Tenants[tenant] != nil || s.AllTenants }

// TenantNames are sorted.
func (s *Snapshot) TenantNames() []string { return slices.Sorted(maps.Keys(s.Tenants)) }

// HasNamespace reports whether the namespace itself, or a Tenant's status that names it, was read.
func (s *Snapshot) HasNamespace(name string) bool {
	_, known := s.Namespaces[name]
	return known
}
