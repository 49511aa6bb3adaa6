package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/ownership/hostclaim"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/tenancy/rules"
)

// ErrNotInstalled is for a command that cannot go on if Unseen.NotInstalled.
var ErrNotInstalled = errors.New("hostfence is not installed in this cluster; give the Tenants with -f")

// Reach says in which namespaces a cluster is read.
type Reach int

const (
	// Everywhere fails for a user who may not list namespaces.
	Everywhere Reach = iota
	// Named is only Scope.Namespaces.
	Named
	// Visible is everywhere if the user may, and otherwise Scope.Namespaces.
	Visible
	// VisibleOrTenant is as Visible, and adds the namespaces of Scope.Tenant, or else of the first one's tenant.
	VisibleOrTenant
)

// Scope says what to read of a cluster.
type Scope struct {
	Reach      Reach
	Namespaces []string
	// Tenant is read even if the user may not list Tenants. It gets the written objects that have no other.
	Tenant string
	// Host, if set, leaves out the HostClaims that cannot cover it.
	Host hostname.Name
	// Parents are read beside those that the objects attach to.
	Parents []claims.Ref
	// OnlyTenants leaves out everything but the namespaces and the Tenants.
	OnlyTenants bool
}

// Load reads the cluster, if there is a Client, and indexes all that was read.
func (s *Snapshot) Load(ctx context.Context, scope Scope) (*State, error) {
	if s.Client != nil {
		steps := []func(context.Context, Scope) error{s.fetchNamespaces, s.fetchTenants}
		if !scope.OnlyTenants {
			steps = append(steps, s.fetchClaims, s.fetchObjects, s.fetchParents)
		}
		for _, fetch := range steps {
			if err := fetch(ctx, scope); err != nil {
				return nil, err
			}
		}
	}
	return s.Index(scope.Tenant), nil
}

func (s *Snapshot) fetchNamespaces(ctx context.Context, scope Scope) error {
	add := func(ns *corev1.Namespace) {
		maps.DeleteFunc(ns.Annotations, func(key, _ string) bool {
			return !rules.AboutPodSecurity(key) && !rules.AboutPlacement(key) &&
				!slices.Contains([]string{tenancy.SandboxOf, tenancy.SelfServiceMark, tenancy.CreatedFor, rules.Suspended}, key)
		})
		written := s.Namespaces[ns.Name]
		s.Namespaces[ns.Name] = Namespace{
			Tenant: cmp.Or(written.Tenant, tenancy.Of(ns.Labels)), Labels: labels.Merge(ns.Labels, written.Labels), Annotations: ns.Annotations,
			Stored: true, Terminating: ns.DeletionTimestamp != nil,
		}
	}
	if scope.Reach != Named {
		err := Each(ctx, s.Client, "Namespaces", &corev1.NamespaceList{}, "", add)
		if scope.Reach == Everywhere || !apierrors.IsForbidden(err) {
			return err
		}
		s.Partial, s.NamespacesHidden = true, true
	}
	refused, err := getEach(ctx, s.Client, "namespace", scope.Namespaces, &corev1.Namespace{}, add)
	if refused {
		s.noteHidden("namespaces")
	}
	return err
}

// fetchTenants reads all Tenants or, failing that, the named one and those of the known namespaces.
func (s *Snapshot) fetchTenants(ctx context.Context, scope Scope) error {
	add := func(t *v1beta3.Tenant) {
		s.Tenants[t.Name] = cmp.Or(s.Tenants[t.Name], &Tenant{Tenant: s.InForce(t), Written: t})
		s.Tenants[t.Name].Stored = s.storedDefaults.Apply(t)
		for _, name := range t.Status.DeployedNamespaces {
			if !s.HasNamespace(name) {
				s.Namespaces[name] = Namespace{Tenant: t.Name}
			}
		}
	}
	err := Each(ctx, s.Client, "Tenants", &v1beta3.TenantList{}, "", add)
	s.AllTenants = !apierrors.IsForbidden(err)
	if absent(err) {
		s.NotInstalled = len(s.Tenants) == 0
		return nil
	} else if s.AllTenants {
		return err
	}
	s.Partial, s.TenantsHidden = true, true
	names := sets.New(scope.Tenant)
	for _, ns := range s.Namespaces {
		names.Insert(ns.Tenant)
	}
	_, err = getEach(ctx, s.Client, "Tenant", sets.List(names.Delete("")), &v1beta3.Tenant{}, add)
	return err
}

// getEach visits those of the named objects that exist, and that the user may read.
func getEach[T client.Object](ctx context.Context, c *Client, kind string, names []string, empty T, visit func(T)) (refused bool, _ error) {
	for _, name := range names {
		o := empty.DeepCopyObject().(T)
		if err := c.Get(ctx, client.ObjectKey{Name: name}, o); err == nil {
			visit(o)
		} else if apierrors.IsForbidden(err) {
			refused = true
		} else if !absent(err) {
			return refused, fmt.Errorf("reading %s %q: %w", kind, name, err)
		}
	}
	return refused, nil
}

func (s *Snapshot) fetchClaims(ctx context.Context, scope Scope) (err error) {
	add := func(claim *v1alpha1.HostClaim) {
		if r := hostclaim.Record(claim); r != nil {
			s.records = append(s.records, r)
		}
	}
	if host := scope.Host; host != "" && !host.IsWildcard() {
		names := []string{hostclaim.ObjectName(host)}
		for domain := range host.Ancestors() {
			names = append(names, hostclaim.ObjectName(domain.Wildcard()))
		}
		s.ClaimsHidden, err = getEach(ctx, s.Client, "HostClaim", names, &v1alpha1.HostClaim{}, add)
		return err
	}
	err = Each(ctx, s.Client, "HostClaims", &v1alpha1.HostClaimList{}, "", add)
	s.ClaimsHidden = apierrors.IsForbidden(err)
	if AbsentOrHidden(err) {
		return nil
	}
	return err
}
