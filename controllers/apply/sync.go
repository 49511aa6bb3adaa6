package apply

import (
	"context"
	"errors"
	"fmt"
	"path"
	"reflect"
	"slices"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/controllers"
	"github.com/hostfence/hostfence/internal/tenancy"
)

// pendingPatience is how long a new object may take to come into force before that is reported as a failure.
const pendingPatience = 5 * time.Second

// Sync turns the objects that one of the tenant's namespaces has, or its cluster-wide ones, into those that
// are wanted. While a guard is not in force, a namespace without bindings gets none. One that has them is
// kept up to date, so that revoking still works. The first bindings also wait for the copies, which are otherwise left to SyncCopies.
func (p *Pass) Sync(ctx context.Context, want, have tenancy.Objects) error {
	err := p.sync(ctx, want.Guards, have.Guards, func(o client.Object) error {
		// The namespace may have passed to a tenant that needs this guard.
		if _, err := p.confirmNamespace(ctx, o.GetNamespace(), true); err != nil {
			return err
		}
		return p.Delete(ctx, o)
	})
	if err == nil && len(have.Access) == 0 && len(want.Access) > 0 {
		err = p.awaitCopies(ctx, want, have)
	}
	if err != nil && len(have.Access) == 0 {
		return err
	}
	return errors.Join(err, p.sync(ctx, want.Access, have.Access, func(o client.Object) error { return p.remove(ctx, o) }))
}

// Release removes the tenant's objects from a namespace that has left it. If the namespace has moved to another
// Tenant, the guards and the copies stay for that one to take over or remove, so that it is never without them meanwhile.
func (p *Pass) Release(ctx context.Context, have tenancy.Objects) error {
	release := func(items []tenancy.Item, handOver bool) error {
		return p.sync(ctx, nil, items, func(o client.Object) error {
			name, err := p.confirmNamespace(ctx, o.GetNamespace(), false)
			if err != nil {
				return err
			}
			var next v1beta3.Tenant
			if handOver && p.Client.Get(ctx, client.ObjectKey{Name: name}, &next) == nil && next.DeletionTimestamp == nil {
				return nil
			}
			if o.GetName() == tenancy.CopierName {
				return p.removeCopies(ctx, have.Copier, false)
			}
			return p.remove(ctx, o)
		})
	}
	var copier []tenancy.Item
	if have.Copier != nil {
		copier = []tenancy.Item{{Kind: tenancy.KindOf(have.Copier), Object: have.Copier}}
	}
	return errors.Join(release(have.Access, false), release(copier, true), release(have.Guards, true))
}

// OnlyExisting returns the wanted items that have has too. Given those, Sync corrects and removes but adds nothing.
func OnlyExisting(want, have []tenancy.Item) []tenancy.Item {
	return slices.DeleteFunc(slices.Clone(want), func(item tenancy.Item) bool { return tenancy.Find(have, item) == nil })
}

// sync goes on after a failure, and returns them all.
func (p *Pass) sync(ctx context.Context, want, have []tenancy.Item, prune func(client.Object) error) error {
	var errs []error
	for _, item := range have {
		if tenancy.Find(want, item) == nil && item.Kind.Manages(item.Object) {
			errs = append(errs, about(item.Object, prune(item.Object)))
		}
	}
	var failed []client.Object
	for _, item := range want {
		existing := tenancy.Find(have, item)
		if existing == nil && slices.ContainsFunc(failed, func(o client.Object) bool { return item.Kind.Needs(item.Object, o) }) {
			continue
		}
		stored, err := p.write(ctx, item, existing)
		if err != nil {
			failed = append(failed, item.Object)
		}
		if apierrors.IsNotFound(err) {
			err = controllers.ErrStale
		} else if err == nil {
			err = inForce(item.Kind, stored)
		}
		errs = append(errs, about(item.Object, err))
	}
	return errors.Join(errs...)
}

// write returns the object as it is stored afterwards. have is nil if the cache has none.
func (p *Pass) write(ctx context.Context, want tenancy.Item, have client.Object) (client.Object, error) {
	if have == nil {
		created, err := p.create(ctx, want)
		if !apierrors.IsAlreadyExists(err) && (want.Kind.InterimName == "" || !apierrors.IsConflict(err)) {
			return created, err
		}
		// It lacks the tenant's label, or the cache is behind.
		have = clone(want.Kind.Empty)
		if err := p.Live.Get(ctx, client.ObjectKeyFromObject(want.Object), have); err != nil {
			return nil, err
		}
		if want.Kind.Copied && !want.Kind.Manages(have) {
			return nil, controllers.ErrStale
		}
	}
	next, inPlace := updated(want.Kind, have, want.Object)
	if !inPlace {
		if err := p.Confirm(ctx, have.GetNamespace()); err != nil {
			return nil, err
		}
		if err := p.removeNow(ctx, have); err != nil {
			return nil, err
		}
		return p.create(ctx, want)
	}
	err := p.Patch(ctx, have, next)
	if subjects := subjectsOf(next); subjects != nil && refused(err) {
		// A policy that refuses a new member must not keep a removed one in.
		before := *subjectsOf(have)
		*subjects = tenancy.Among(before, *subjects)
		if len(*subjects) < len(before) {
			err = errors.Join(err, p.Patch(ctx, have, next))
		}
	}
	return next, err
}

func (p *Pass) create(ctx context.Context, want tenancy.Item) (client.Object, error) {
	o := clone(want.Object)
	if err := p.Confirm(ctx, o.GetNamespace()); err != nil {
		return nil, err
	}
	if want.Kind.OnlyName != "" {
		return o, controllers.CreateByName(ctx, p.Client, o)
	}
	return o, p.Client.Create(ctx, o)
}

// updated returns have with the content, the label and the owner of want, and whether it can be changed to that in place.
// What others have added to its metadata stays.
func updated(kind *tenancy.Kind, have, want client.Object) (next client.Object, inPlace bool) {
	next = clone(have)
	inPlace = kind.Update(next, clone(want))
	next.SetLabels(labels.Merge(next.GetLabels(), want.GetLabels()))
	if kind.Guard {
		disown(next)
	}
	for _, owner := range want.GetOwnerReferences() {
		if owners := next.GetOwnerReferences(); !slices.Contains(owners, owner) {
			next.SetOwnerReferences(append(slices.DeleteFunc(owners, func(o metav1.OwnerReference) bool { return o.Kind == owner.Kind }), owner))
		}
	}
	return next, inPlace
}

func inForce(kind *tenancy.Kind, stored client.Object) error {
	switch why := kind.Pending(stored); {
	case why == "":
		return nil
	case time.Since(stored.GetCreationTimestamp().Time) <= pendingPatience:
		return controllers.ErrUnfinished
	default:
		return errors.New(why)
	}
}

// subjectsOf returns nil unless o is a binding.
func subjectsOf(o client.Object) *[]rbacv1.Subject {
	switch b := o.(type) {
	case *rbacv1.RoleBinding:
		return &b.Subjects
	case *rbacv1.ClusterRoleBinding:
		return &b.Subjects
	}
	return nil
}

// about names the object in err, which may be nil.
func about(o client.Object, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s %s: %w", reflect.TypeOf(o).Elem().Name(), path.Join(o.GetNamespace(), o.GetName()), err)
}

func clone(o client.Object) client.Object { return o.DeepCopyObject().(client.Object) }
