package config

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/controllers"
	"github.com/hostfence/hostfence/internal/tenancy/defaults"
)

// +kubebuilder:rbac:groups=hostfence.dev,resources=lastdefaults,verbs=create;update

// storeDefaults copies the defaults in force to where a process finds them that starts without a well-formed
// HostfenceConfig. A cluster that has never had any gets no copy.
func (r *reconciler) storeDefaults(ctx context.Context) error {
	stored := &v1alpha1.LastDefaults{}
	if err := r.client.Get(ctx, client.ObjectKey{Name: v1alpha1.ConfigName}, stored); client.IgnoreNotFound(err) != nil {
		return err
	}
	inForce := r.feed.LastDefaults()
	digest := defaults.New(inForce.Defaults).Digest()
	if digest == defaults.New(stored.Spec.Defaults).Digest() {
		return nil
	}
	// A leader that was frozen must not replace a newer leader's copy.
	if live, err := r.feed.LiveDefaults(ctx); err != nil {
		return err
	} else if live.Digest() != digest {
		return controllers.ErrStale
	}
	stored.Name, stored.Spec = v1alpha1.ConfigName, *inForce.DeepCopy()
	if stored.UID == "" {
		return r.client.Create(ctx, stored)
	}
	return r.client.Update(ctx, stored)
}
