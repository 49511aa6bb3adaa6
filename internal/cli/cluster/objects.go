package cluster

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/inventory/watch"
	"github.com/hostfence/hostfence/internal/tenancy/rulepolicy"
)

// fetchObjects reads the objects that claim hosts. A kind that the user may not list is noted in Unlisted.
func (s *Snapshot) fetchObjects(ctx context.Context, scope Scope) error {
	own := s.namespacesIn(scope)
	for _, kind := range s.Extractor.Kinds() {
		source, err := s.Client.source(kind)
		if err != nil {
			return err
		}
		if scope.Reach != Named {
			err = s.list(ctx, kind, source, "")
		}
		if fallsBack := scope.Reach != Everywhere && apierrors.IsForbidden(err); fallsBack || scope.Reach == Named {
			s.Partial, err = s.Partial || fallsBack, nil
			for _, namespace := range own {
				if err := s.noteUnlisted(source.String(), s.list(ctx, kind, source, namespace)); err != nil {
					return err
				}
			}
		}
		if err := s.noteUnlisted(source.String(), err); err != nil {
			return err
		}
	}
	stored := map[claims.Ref]*claims.Object{}
	for _, o := range s.Stored {
		stored[o.Ref] = o
	}
	for _, o := range s.Written {
		o.Before = stored[o.Ref]
	}
	return nil
}

func (s *Snapshot) namespacesIn(scope Scope) []string {
	all := sets.New(scope.Namespaces...)
	if scope.Reach == VisibleOrTenant {
		tenantOf, tenant := s.tenantsByNamespace(), scope.Tenant
		if tenant == "" {
			tenant = cmp.Or(tenantOf[scope.Namespaces[0]], scope.Namespaces[0])
		}
		maps.DeleteFunc(tenantOf, func(_, other string) bool { return other != tenant })
		all = all.Union(sets.KeySet(tenantOf))
	}
	return sets.List(all)
}

func (s *Snapshot) list(ctx context.Context, kind claims.Kind, source watch.Source, namespace string) error {
	err := each(ctx, s.Client, cmp.Or(kind.Resource, kind.Kind), source.Pages(namespace), func(r claims.Resource) {
		if o := s.Extractor.Extract(kind, r); kind.Keeps(o) {
			s.Stored = append(s.Stored, o)
		}
	})
	s.listed = s.listed || err == nil
	if apierrors.IsForbidden(err) {
		// The API server checks the user's rights before it looks for the kind.
		if installed, findErr := source.Installed(ctx); !installed {
			return findErr
		}
	}
	return err
}

// fetchParents reads the Gateways and ListenerSets that objects attach to, and that the snapshot lacks.
func (s *Snapshot) fetchParents(ctx context.Context, scope Scope) error {
	wanted, have, kinds := slices.Clone(scope.Parents), map[claims.Ref]bool{}, claims.KindsByName()
	want := func(o *claims.Object) {
		have[o.Ref] = true
		if o.Gateway != nil {
			wanted = append(wanted, *o.Gateway)
		}
		for _, p := range o.Parents {
			wanted = append(wanted, p.Ref)
		}
	}
	for _, o := range s.Written {
		want(o.Object)
	}
	for _, o := range s.Stored {
		want(o)
	}
	for i := 0; i < len(wanted); i++ { // A ListenerSet that is read adds a parent of its own.
		ref := wanted[i]
		kind, known := kinds[ref.GroupKind()]
		if have[ref] || !known {
			continue
		}
		have[ref] = true
		source, err := s.Client.source(kind)
		if err != nil {
			return err
		}
		switch r, err := source.Get(ctx, ref.Namespace, ref.Name); {
		case apierrors.IsForbidden(err):
			s.noteHidden(source.String())
		case err != nil:
			return fmt.Errorf("reading %s: %w", ref, err)
		case r == nil:
			s.Absent[ref] = true
		default:
			parent := s.Extractor.Extract(kind, r)
			s.Parents = append(s.Parents, parent)
			want(parent)
		}
	}
	return nil
}

// EachStored visits the objects of a kind in the namespace, or in all if it is empty. A kind that the user may not list is noted in Unlisted.
func (s *Snapshot) EachStored(ctx context.Context, kind rulepolicy.Kind, namespace string, visit func(client.Object)) error {
	if !kind.IsStored() {
		return nil
	}
	empty, err := s.Client.Scheme().New(kind.GroupVersion().WithKind(kind.Kind + "List"))
	if err != nil {
		return err
	}
	err = Each(ctx, s.Client, kind.Kind+" objects", empty.(client.ObjectList), namespace, visit)
	if err := s.noteUnlisted(kind.Resource.GroupResource().String(), err); !absent(err) {
		return err
	}
	return nil
}

// noteUnlisted returns the error of listing a kind, unless it is a refusal.
func (u *Unseen) noteUnlisted(kind string, err error) error {
	if !apierrors.IsForbidden(err) {
		return err
	}
	u.refusal = cmp.Or(u.refusal, err)
	if !slices.Contains(u.Unlisted, kind) {
		u.Unlisted = append(u.Unlisted, kind)
	}
	return nil
}

// CheckListed returns the first refusal if the user may list no kind at all.
func (u *Unseen) CheckListed() error {
	if u.listed {
		return nil
	}
	return u.refusal
}
