package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
)

// copies times one change of a pull secret until every namespace has it, and a revocation that comes meanwhile.
// Half of the namespaces are one tenant's, which takes turns with itself. The others are a tenant each, and fill the queue.
func (o options) copies(ctx context.Context, r *report) (err error) {
	c, err := launch(ctx, controlplane.Options{Dir: o.subdir("copies"), WithoutOptionalCRDs: true}, "")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.Stop()) }()
	c.tenants = o.tenants/2 + 1
	progress("Starting %d tenants with %d namespaces", c.tenants, o.tenants)
	source := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: controlplane.Namespace, Name: "registry", Labels: map[string]string{tenancy.CopyableLabel: "true"}},
		Type:       corev1.SecretTypeDockerConfigJson, Data: registryLogin("first"),
	}
	if err := c.Create(ctx, source); err != nil {
		return err
	}
	if err := parallel(ctx, seeders, c.tenants, func(ctx context.Context, n int) error {
		t := tenant(n)
		t.Spec.Copies = []v1beta3.Copy{{Kind: "Secret", Name: source.Name, ImagePullSecret: true}}
		for i := 0; n == 0 && i < o.tenants-c.tenants; i++ {
			t.Spec.Namespaces.WithTenantPrefix = append(t.Spec.Namespaces.WithTenantPrefix, fmt.Sprint("pr-", i))
		}
		return c.Create(ctx, t)
	}); err != nil {
		return err
	}
	var unready error
	if err := errors.Join(wait.PollUntilContextTimeout(ctx, 3*time.Second, 10*time.Minute, false, func(ctx context.Context) (bool, error) {
		unready = c.expectConditions(ctx, v1beta3.ConditionReady)
		return unready == nil, nil
	}), c.settle(ctx)); err != nil {
		return errors.Join(err, unready)
	}

	progress("Changing the source")
	source.Data = registryLogin("second")
	start := time.Now()
	if err := errors.Join(c.Update(ctx, source), c.awaitCopies(ctx, source, 1)); err != nil {
		return err
	}
	var revoked []time.Duration
	for _, n := range []int{c.tenants - 1, 0} {
		took, err := c.timeRemovalOfOwners(ctx, n)
		if err != nil {
			return err
		}
		revoked = append(revoked, took)
	}
	if err := c.awaitCopies(ctx, source, o.tenants); err != nil {
		return err
	}
	r.atMost(fmt.Sprintf("From changing a source until %d namespaces have it", o.tenants), time.Since(start).Seconds(), 60, " s")
	r.atMost("A revocation meanwhile, the slower of a small tenant's and the large one's", slices.Max(revoked).Seconds()*1000, 3000, " ms")
	m, err := memoryOf(c.manager.PID())
	r.atMost("The manager's resident memory after that", m.resident, 100, mebibytes)
	return err
}

func registryLogin(password string) map[string][]byte {
	return map[string][]byte{corev1.DockerConfigJsonKey: fmt.Appendf(nil, `{"auths":{"registry.example.com":{"username":"ci","password":%q}}}`, password)}
}

// awaitCopies waits until that many namespaces have the source's content.
func (c *cluster) awaitCopies(ctx context.Context, source *corev1.Secret, count int) error {
	return wait.PollUntilContextTimeout(ctx, 500*time.Millisecond, 10*time.Minute, true, func(ctx context.Context) (bool, error) {
		var all corev1.SecretList
		err := c.List(ctx, &all, client.HasLabels{tenancy.CopyLabel}, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "0"}})
		current := slices.DeleteFunc(all.Items, func(s corev1.Secret) bool {
			return !slices.Equal(s.Data[corev1.DockerConfigJsonKey], source.Data[corev1.DockerConfigJsonKey])
		})
		return len(current) >= count, err
	})
}

// timeRemovalOfOwners measures until the binding has gone from the namespace of the tenant's name, which is its first.
func (c *cluster) timeRemovalOfOwners(ctx context.Context, n int) (time.Duration, error) {
	start := time.Now()
	if err := c.Patch(ctx, tenant(n), mergePatch(`{"spec":{"accessControl":{"owners":null}}}`)); err != nil {
		return 0, err
	}
	err := wait.PollUntilContextTimeout(ctx, 20*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		err := c.Get(ctx, client.ObjectKey{Namespace: tenantName(n), Name: "hostfence-owners"}, &rbacv1.RoleBinding{})
		return err != nil, client.IgnoreNotFound(err)
	})
	return time.Since(start), err
}
