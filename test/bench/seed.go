package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/controllers/apply"
	"github.com/hostfence/hostfence/internal/tenancy"
)

// seeders is how many writes are in flight while a cluster is filled. etcd syncs them together.
const seeders = 32

// seed runs fill with no manager, no webhook and no admission policy. The manager comes back last, and is called
// directly: one that found itself not enforced would write that into every Tenant.
func (c *cluster) seed(ctx context.Context, fill func() error) error {
	var bindings admissionv1.ValidatingAdmissionPolicyBindingList
	var webhooks admissionv1.ValidatingWebhookConfigurationList
	if err := errors.Join(c.manager.Stop(), c.bypassBalancer(ctx), c.List(ctx, &bindings), c.List(ctx, &webhooks),
		c.DeleteAllOf(ctx, &admissionv1.ValidatingAdmissionPolicyBinding{}), c.DeleteAllOf(ctx, &admissionv1.ValidatingWebhookConfiguration{}),
	); err != nil {
		return err
	}
	if err := c.awaitTenantProbe(ctx, true); err != nil {
		return err
	}
	restore := func(item runtime.Object) error {
		o := item.(client.Object)
		o.SetResourceVersion("")
		o.SetUID("")
		return c.Create(ctx, o)
	}
	if err := errors.Join(fill(), meta.EachListItem(&bindings, restore), meta.EachListItem(&webhooks, restore)); err != nil {
		return err
	}
	return errors.Join(c.awaitTenantProbe(ctx, false), c.manager.Restart(ctx))
}

// awaitTenantProbe waits until a dry run of a Tenant is admitted, or until it is not. With the manager stopped, that shows whether it is called.
func (c *cluster) awaitTenantProbe(ctx context.Context, admitted bool) error {
	return wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		err := c.Create(ctx, &v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: probeName}}, client.DryRunAll)
		return (err == nil) == admitted, nil
	})
}

// original is a Tenant, followed by its namespaces and all that is stored for it.
type original []stored

// stored is an object with its JSON.
type stored struct {
	client.Object
	text []byte
}

func (c *cluster) readOriginal(ctx context.Context, name string) (all original, err error) {
	add := func(item runtime.Object) error {
		text, err := json.Marshal(item)
		all = append(all, stored{item.(client.Object), text})
		return err
	}
	read := func(list client.ObjectList, selection client.ListOption) {
		err = errors.Join(err, c.List(ctx, list, selection), meta.EachListItem(list, add))
	}
	read(&v1beta3.TenantList{}, client.MatchingFields{"metadata.name": name})
	read(&corev1.NamespaceList{}, client.MatchingLabels{v1beta3.TenantLabel: name})
	read(&networkingv1.IngressList{}, client.InNamespace(name))
	for _, list := range []client.ObjectList{
		&v1alpha1.HostClaimList{}, &rbacv1.RoleBindingList{}, &rbacv1.ClusterRoleList{}, &rbacv1.ClusterRoleBindingList{},
		&networkingv1.NetworkPolicyList{}, &corev1.ResourceQuotaList{}, &corev1.LimitRangeList{}, &coordinationv1.LeaseList{},
	} {
		read(list, client.MatchingLabels{tenancy.OwnerLabel: name})
	}
	return all, err
}

// copyAs stores the objects again for another tenant, statuses included. A manager corrects whatever is wrong with a copy.
func (o original) copyAs(ctx context.Context, c client.Client, name string) error {
	tenant := o[0]
	uid := tenant.GetUID()
	for _, each := range o {
		text := bytes.ReplaceAll(each.text, []byte(tenant.GetName()), []byte(name))
		text = bytes.ReplaceAll(text, []byte(tenant.GetUID()), []byte(uid))
		object := reflect.New(reflect.TypeOf(each.Object).Elem()).Interface().(client.Object)
		if err := json.Unmarshal(text, object); err != nil {
			return err
		}
		object.SetUID("")
		object.SetResourceVersion("")
		object.SetManagedFields(nil)
		whole := object.DeepCopyObject().(client.Object)
		err := c.Create(ctx, object, client.FieldOwner(apply.CreationOwner)) // The manager would otherwise apply a namespace's labels again.
		switch object.(type) {
		case *v1beta3.Tenant, *corev1.ResourceQuota:
			whole.SetResourceVersion(object.GetResourceVersion())
			err = errors.Join(err, c.Status().Update(ctx, whole))
		}
		if err != nil {
			return fmt.Errorf("creating %T %s: %w", object, client.ObjectKeyFromObject(object), err)
		}
		if each.Object == tenant.Object {
			uid = object.GetUID()
		}
	}
	return nil
}
