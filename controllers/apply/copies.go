package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/controllers"
	"github.com/hostfence/hostfence/internal/tenancy"
)

// writeCopies reads a namespace's copies from the API server, and turns them into those that are wanted. It returns
// the objects of others that have a copy's name. copier is the stored one, or nil.
//
// The copier is written first and removed last. Its label names another tenant for as long as a copy for that one may be left.
func (p *Pass) writeCopies(ctx context.Context, want tenancy.Objects, copier *rbacv1.RoleBinding) (taken []tenancy.Item, err error) {
	if want.Copier == nil {
		return nil, p.removeCopies(ctx, copier, true)
	}
	namespace := want.Copier.Namespace
	if copier, err = p.writeCopier(ctx, want.Copier, copier); err != nil {
		return nil, err
	}
	have, err := p.pruneCopies(ctx, namespace, want.Copies, true)
	if err != nil {
		return nil, err
	}
	var (
		errs        []error
		named       []tenancy.Item
		pullSecrets []string
	)
	for _, c := range want.Copies {
		stored, err := p.writeCopy(ctx, c, tenancy.Find(have, c.Item))
		errs = append(errs, about(c.Object, err))
		if stored == nil {
			continue
		}
		item := tenancy.Item{Kind: c.Kind, Object: stored}
		if stored.GetDeletionTimestamp() == nil {
			named = append(named, item)
		} else {
			// The garbage collector may take such an owner off the copier at once, and again after each repair.
			errs = append(errs, about(c.Object, errors.New("it is being deleted, and a finalizer holds it")))
		}
		if !c.Kind.Manages(stored) {
			taken = append(taken, item)
		} else if c.PullSecret {
			pullSecrets = append(pullSecrets, stored.GetName())
		}
	}
	next := copier.DeepCopy()
	next.Labels[tenancy.OwnerLabel], next.OwnerReferences = p.Tenant.Name, tenancy.CopierOwners(want.Copier, named)
	return taken, errors.Join(append(errs, p.writePullSecrets(ctx, namespace, pullSecrets, true), about(copier, p.Patch(ctx, copier, next)))...)
}

// writeCopier returns the binding as it is stored afterwards. One that exists keeps its label.
func (p *Pass) writeCopier(ctx context.Context, want, have *rbacv1.RoleBinding) (*rbacv1.RoleBinding, error) {
	var existing client.Object
	if have != nil {
		existing, want = have, want.DeepCopy()
		want.Labels = have.Labels
	}
	stored, err := p.write(ctx, tenancy.Item{Kind: tenancy.KindOf(want), Object: want}, existing)
	if err != nil {
		return nil, about(want, err)
	}
	return stored.(*rbacv1.RoleBinding), nil
}

// removeCopies leaves nothing of the copies in the copier's namespace. ours says whether that is still in the tenant.
func (p *Pass) removeCopies(ctx context.Context, copier *rbacv1.RoleBinding, ours bool) error {
	if _, err := p.pruneCopies(ctx, copier.Namespace, nil, ours); err != nil {
		return err
	}
	if err := p.writePullSecrets(ctx, copier.Namespace, nil, ours); err != nil {
		return err
	}
	return about(copier, p.remove(ctx, copier))
}

// pruneCopies deletes the copies that are not wanted, and returns the rest.
func (p *Pass) pruneCopies(ctx context.Context, namespace string, want []tenancy.Copy, ours bool) (kept []tenancy.Item, err error) {
	for _, kind := range tenancy.CopyKinds() {
		list, err := p.newList(kind)
		if err != nil {
			return nil, err
		}
		if err := p.Live.List(ctx, list, client.InNamespace(namespace), client.HasLabels{tenancy.CopyLabel, tenancy.OwnerLabel}); err != nil {
			return nil, fmt.Errorf("reading the copies in namespace %s: %w", namespace, err)
		}
		if err := meta.EachListItem(list, func(item runtime.Object) error {
			o := item.(client.Object)
			if slices.ContainsFunc(want, func(c tenancy.Copy) bool { return c.Kind == kind && c.Object.GetName() == o.GetName() }) {
				kept = append(kept, tenancy.Item{Kind: kind, Object: o})
				return nil
			}
			if _, err := p.confirmNamespace(ctx, namespace, ours); err != nil {
				return err
			}
			return about(o, p.Delete(ctx, o))
		}); err != nil {
			return nil, err
		}
	}
	return kept, nil
}

// writeCopy returns what has the copy's name afterwards, which may be somebody else's object, or nil. have is the stored copy, or nil.
func (p *Pass) writeCopy(ctx context.Context, c tenancy.Copy, have client.Object) (client.Object, error) {
	if c.Source == nil {
		return have, nil
	}
	if have == nil {
		if theirs, err := p.metadataOf(ctx, c.Kind, c.Object); err == nil {
			return theirs, nil
		} else if !apierrors.IsNotFound(err) {
			return nil, err
		}
	} else if next, inPlace := updated(c.Kind, have, c.Object); inPlace && equality.Semantic.DeepEqual(have, next) {
		return have, nil
	}
	// No watch would tell a newer leader that a frozen one has put an old password back.
	if source, err := p.metadataOf(ctx, c.Kind, c.Source); client.IgnoreNotFound(err) != nil {
		return have, err
	} else if source.ResourceVersion != c.Source.GetResourceVersion() {
		return have, controllers.ErrStale
	}
	stored, err := p.write(ctx, c.Item, have)
	if err != nil {
		return have, err
	}
	return stored, nil
}

// metadataOf reads from the API server the object that has the namespace and the name of like, without its content.
func (p *Pass) metadataOf(ctx context.Context, kind *tenancy.Kind, like client.Object) (*metav1.PartialObjectMetadata, error) {
	stored := &metav1.PartialObjectMetadata{}
	stored.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind(kind.String()))
	return stored, p.Live.Get(ctx, client.ObjectKeyFromObject(like), stored)
}

// writePullSecrets creates the account if Kubernetes has yet to, so that no Pod finds it without them.
func (p *Pass) writePullSecrets(ctx context.Context, namespace string, names []string, ours bool) error {
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: tenancy.DefaultAccount}}
	readErr := p.Live.Get(ctx, client.ObjectKeyFromObject(account), account)
	if client.IgnoreNotFound(readErr) != nil {
		return about(account, readErr)
	}
	next := account.DeepCopy()
	tenancy.SetPullSecrets(next, names)
	if equality.Semantic.DeepEqual(account, next) {
		return nil
	}
	if _, err := p.confirmNamespace(ctx, namespace, ours); err != nil {
		return err
	}
	if readErr == nil {
		return about(account, p.patch(ctx, "", account, next))
	}
	if err := p.Confirm(ctx, ""); err != nil {
		return err
	}
	return about(account, controllers.CreateByName(ctx, p.Client, next))
}
