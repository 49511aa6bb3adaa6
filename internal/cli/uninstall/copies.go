package uninstall

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/internal/tenancy"
)

// deleteCopies deletes the copies, and takes them out of the default ServiceAccounts. The sources stay.
func (u cluster) deleteCopies(ctx context.Context) error {
	for _, kind := range tenancy.CopyKinds() {
		stored, err := u.list(ctx, kind.Empty, client.HasLabels{tenancy.CopyLabel, tenancy.OwnerLabel})
		if err != nil {
			return err
		}
		if err := u.delete(ctx, stored); err != nil {
			return err
		}
	}
	var accounts corev1.ServiceAccountList
	if err := u.List(ctx, &accounts, client.MatchingFields{"metadata.name": tenancy.DefaultAccount}); err != nil {
		return fmt.Errorf("listing the kind ServiceAccount: %w", err)
	}
	for _, account := range accounts.Items {
		next := account.DeepCopy()
		tenancy.SetPullSecrets(next, nil)
		if equality.Semantic.DeepEqual(next, &account) {
			continue
		}
		name := "ServiceAccount " + client.ObjectKeyFromObject(next).String()
		if err := u.Patch(ctx, next, client.MergeFromWithOptions(&account, client.MergeFromWithOptimisticLock{})); client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("changing %s: %w", name, err)
		}
		u.say(name + " cleared of hostfence's pull secrets")
	}
	return nil
}
