package tenant

import (
	"context"
	"fmt"
	"slices"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/controllers"
	"github.com/hostfence/hostfence/controllers/apply"
	"github.com/hostfence/hostfence/internal/tenancy"
)

const (
	// selfServicePolicy names the admission policy, and its binding, that confines the rights of self-service to the tenant.
	selfServicePolicy = "hostfence-self-service"
	// policyWarmUp covers the second that an API server takes to load a policy, and the rounding of its timestamp.
	policyWarmUp = 3 * time.Second
	// creationLimit is above the API server's time limit for a write.
	creationLimit = time.Minute
)

// keepSelfService marks a namespace that an owner has created, and deletes it after its ttl. It updates ns.
func keepSelfService(ctx context.Context, p *apply.Pass, ns *corev1.Namespace) error {
	mark := func(m *metav1.ObjectMeta) {
		tenancy.MarkSelfService(p.Tenant, m)
		tenancy.HoldTTL(p.Tenant, m, time.Now())
	}
	if err := edit(ctx, p, ns, mark); err != nil {
		return about("marking", ns, err)
	}
	switch expiry := tenancy.Expiry(ns); {
	case expiry.IsZero() || ns.DeletionTimestamp != nil:
	case time.Now().Before(expiry):
		p.WakeAt(expiry)
	default:
		if err := p.Delete(ctx, ns); err != nil {
			return fmt.Errorf("deleting namespace %s after its ttl: %w", ns.Name, err)
		}
		log.FromContext(ctx).Info("Deleted a namespace after its ttl", "deleted", ns.Name, "ttl", ns.Annotations[tenancy.TTL])
		ns.DeletionTimestamp = new(metav1.Now())
	}
	return nil
}

// dropEndedReservations takes out of status.namespaceReservations the namespaces that are marked, and those whose
// creation has failed. In doubt it keeps one.
func dropEndedReservations(ctx context.Context, p *apply.Pass) {
	p.Status.NamespaceReservations = slices.DeleteFunc(p.Status.NamespaceReservations, func(reserved v1beta3.NamespaceReservation) bool {
		key, ns := client.ObjectKey{Name: reserved.Name}, &corev1.Namespace{}
		if p.Client.Get(ctx, key, ns) == nil && ns.UID == reserved.UID {
			return ns.Annotations[tenancy.AllowedMetadata] != "" || tenancy.Of(ns.Labels) != p.Tenant.Name
		}
		if end := reserved.Time.Add(creationLimit); time.Now().Before(end) {
			p.WakeAt(end)
			return false
		}
		if err := p.Live.Get(ctx, key, ns); client.IgnoreNotFound(err) != nil {
			p.WakeAt(time.Now().Add(time.Second))
			return false
		}
		return ns.UID != reserved.UID
	})
}

// checkSelfServicePolicy returns an error if the Tenant has selfService and the policy that confines it is not in force.
func checkSelfServicePolicy(ctx context.Context, p *apply.Pass) error {
	if p.Tenant.Spec.Namespaces.SelfService == nil {
		return nil
	}
	for _, o := range []client.Object{&admissionv1.ValidatingAdmissionPolicy{}, &admissionv1.ValidatingAdmissionPolicyBinding{}} {
		if err := p.Client.Get(ctx, client.ObjectKey{Name: selfServicePolicy}, o); err != nil {
			return fmt.Errorf("self-service is off without its policy; apply hostfence's installer again: %w", err)
		}
		if time.Since(o.GetCreationTimestamp().Time) < policyWarmUp {
			return controllers.ErrUnfinished
		}
	}
	return nil
}

// tenantsConfinedBy returns the Tenants with selfService, if o is their policy or its binding.
func (r *reconciler) tenantsConfinedBy(ctx context.Context, o client.Object) (names []string) {
	var tenants v1beta3.TenantList
	if o.GetName() == selfServicePolicy && r.Client.List(ctx, &tenants, client.UnsafeDisableDeepCopy) == nil {
		for i := range tenants.Items {
			if t := r.InForce(&tenants.Items[i]); t.Spec.Namespaces.SelfService != nil {
				names = append(names, t.Name)
			}
		}
	}
	return names
}
