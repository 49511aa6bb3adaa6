// Package tenant gives each Tenant its namespaces, their metadata, and the objects that tenancy.Desired lists.
package tenant

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/controllers"
	"github.com/hostfence/hostfence/controllers/apply"
	"github.com/hostfence/hostfence/internal/enforcement/podsecurity"
	"github.com/hostfence/hostfence/internal/inventory/watch"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/tenancy/rules"
)

type reconciler struct {
	apply.Clients
	feed      *watch.Feed
	selfCheck selfCheck
	// namespace is hostfence's own.
	namespace string
	retries   retries
	prober    *podsecurity.Prober
	bindable  bindable
	copyWatch *copyWatch
}

// Setup adds the controllers to the manager. namespace is hostfence's own.
func Setup(mgr ctrl.Manager, feed *watch.Feed, check selfCheck, namespace string) error {
	prober, err := podsecurity.NewProber(mgr.GetClient(), mgr.GetConfig(), client.Options{HTTPClient: mgr.GetHTTPClient(), Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper()})
	if err != nil {
		return err
	}
	r := &reconciler{Clients: apply.ClientsOf(mgr, feed), feed: feed, selfCheck: check, namespace: namespace, prober: prober}
	r.bindable.client = r.Client
	if r.copyWatch, err = newCopyWatch(mgr, namespace); err != nil {
		return err
	}
	b := ctrl.NewControllerManagedBy(mgr).
		Watches(&v1beta3.Tenant{}, &tenantHandler{apply.TenantHandler{Part: apply.Provisioning}, r.Clients}).
		Watches(&corev1.Namespace{}, apply.Enqueue(func(_ context.Context, ns client.Object) []string {
			return append(feed.WantedBy(ns.GetName()), tenancy.Of(ns.GetLabels()))
		})).
		Watches(&corev1.Namespace{}, handler.Funcs{UpdateFunc: namespaceLeft}).
		Watches(&corev1.ResourceQuota{}, handler.Funcs{UpdateFunc: r.soleShareChanged}).
		Watches(&admissionv1.ValidatingAdmissionPolicy{}, apply.Enqueue(r.tenantsConfinedBy)).
		Watches(&admissionv1.ValidatingAdmissionPolicyBinding{}, apply.Enqueue(r.tenantsConfinedBy)).
		WatchesRawSource(apply.DefaultsSource(feed, defaultsChanged)).
		WatchesRawSource(apply.SettingsSource(feed)).
		WatchesRawSource(&r.bindable).
		WatchesRawSource(r.copyWatch).
		WatchesRawSource(outdatedTenants(check, r.Client))
	r.WatchQuotas(b)
	r.WatchKinds(b)
	return errors.Join(controllers.Complete(b, "tenant", r, controller.Options{MaxConcurrentReconciles: 4, NewQueue: r.newQueue}), setupPlacementRemover(mgr, r.Client))
}

// Reconcile turns bad input into a condition. Failed I/O also returns an error.
func (r *reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	p, err := r.Begin(ctx, req.Name)
	if err != nil {
		return ctrl.Result{}, err
	}
	if p.Missing() || p.Tenant.DeletionTimestamp != nil {
		r.retries.since.Delete(req.Name)
		r.bindable.tenants.Delete(req.Name)
		r.copyWatch.tenants.Delete(req.Name)
		return p.End(errors.Join(removeObjects(ctx, p), finalize(ctx, p)))
	}
	compiled := rules.For(p.Tenant).AllowImages(r.feed.Settings().Rules.PlatformImages)
	seen := outcome{policyErrors: r.feed.PolicyOf(p.Tenant).Errors, invalid: append(tenancy.Validate(p.Tenant), compiled.Errors...)}
	if tenancy.CheckName(p.Tenant) == nil {
		limits := p.QuotaInForce(ctx)
		seen.quotaMissing = limits.Missing
		seen.namespaces, seen.refused, seen.failure = r.provision(ctx, provisioning{p, compiled.Metadata(), limits, r.prober, &seen.copies})
		seen.bindManifest = tenancy.AskForBind(p.Tenant, r.bindable.givenTo(req.Name), r.namespace)
	}
	seen.failure = r.retries.limit(req.Name, seen.failure, time.Now())
	seen.report(p)
	setEnforced(&p.Status, r.selfCheck.Condition())
	dropEndedReservations(ctx, p)
	return p.End(errors.Join(seen.failure, p.WriteStatus(ctx)))
}

// provisioning is a pass over a Tenant that exists.
type provisioning struct {
	*apply.Pass
	// rules are the labels and annotations from which the API server reads the Tenant's rules.
	rules  v1beta3.Metadata
	quota  apply.QuotaInForce
	prober *podsecurity.Prober
	copies *copying
}

// provision returns the tenant's namespaces, sorted, and an error for each listed one that it cannot have.
func (r *reconciler) provision(ctx context.Context, p provisioning) ([]string, field.ErrorList, error) {
	if err := setFinalizer(ctx, p.Pass, ptr.Deref(p.Tenant.Spec.Namespaces.OnDeletePurgeNamespaces, false)); err != nil {
		return p.Status.DeployedNamespaces, nil, err
	}
	namespaces, refused, namespacesErr := r.ensureNamespaces(ctx, p)
	names := slices.Sorted(maps.Keys(namespaces))
	stored, err := p.Stored(ctx, p.Tenant.Name, namespaces)
	if err != nil {
		return names, refused, err
	}
	policyErr := checkSelfServicePolicy(ctx, p.Pass)
	in := tenancy.Inputs{Tenant: p.Tenant, Quota: p.quota.Quota, ReadableByMembers: *r.feed.Settings().Tenants.ReadableByMembers, SelfServiceConfined: policyErr == nil}
	in.Grants = tenancy.Grants(p.Tenant)
	var reviewErr error
	in.BindableRoles, reviewErr = r.bindable.rolesFor(ctx, p.Tenant, stored)
	in.NamespacesVisible = r.feed.Settings().Tenants.NamespacesVisible
	r.beginCopies(ctx, p, &in)

	errs := []error{namespacesErr, p.quota.Err, policyErr, reviewErr}
	for _, name := range slices.Sorted(maps.Keys(stored)) {
		if name != "" && namespaces[name] == nil {
			errs = append(errs, p.Release(ctx, stored[name]))
		}
	}
	sole := len(names) == 1 && namespacesErr == nil // After an error, one may be missing.
	for _, name := range names {
		ns := namespaces[name].DeepCopy()
		errs = append(errs, p.fill(ctx, in, ns, stored[name], sole))
		in.Namespaces = append(in.Namespaces, ns)
	}
	errs = append(errs, p.Sync(ctx, tenancy.Desired(in, nil), stored[""]))
	r.finishCopies(ctx, p, namespaces)
	return names, refused, errors.Join(errs...)
}

// fill gives one namespace its rules, its metadata and its objects. Without the Quota, it loses no limit and gets no first binding. It updates ns.
func (p provisioning) fill(ctx context.Context, in tenancy.Inputs, ns *corev1.Namespace, have tenancy.Objects, sole bool) error {
	markErr := keepSelfService(ctx, p.Pass, ns)
	want := tenancy.Desired(in, ns)
	p.rules.Labels = labels.Merge(p.rules.Labels, tenancy.BudgetLabelsFor(want.Guards, have.Guards, sole)) // p is a copy.
	want.Guards, have.Guards = p.KeepLimits(ctx, p.quota, ns, want.Guards, have.Guards)
	if ns.DeletionTimestamp != nil {
		want.Guards, want.Access = apply.OnlyExisting(want.Guards, have.Guards), apply.OnlyExisting(want.Access, have.Access)
		suspensionErr := edit(ctx, p.Pass, ns, func(m *metav1.ObjectMeta) { rules.SetSuspension(m, p.Tenant.WhySuspended()) })
		return errors.Join(markErr, about("suspension of", ns, client.IgnoreNotFound(suspensionErr)), p.Sync(ctx, want, have))
	}
	// The rules are a write of their own, so that a label which the cluster refuses cannot hold them back.
	rulesErr := about("rules of", ns, edit(ctx, p.Pass, ns, func(m *metav1.ObjectMeta) { tenancy.SetRules(m, p.rules) }))
	rulesErr = errors.Join(rulesErr, about("Pod Security level of", ns, p.setPodSecurity(ctx, ns)))
	metadataErr := about("metadata of", ns, apply.SyncMetadata(ctx, p.Pass, ns))

	unguarded := (rulesErr != nil || !p.quota.Found()) && len(have.Access) == 0
	// A self-service namespace is created without the Tenant's labels.
	unlabelled := markErr != nil || metadataErr != nil && tenancy.IsSelfService(ns)
	if unguarded || unlabelled {
		want.Access = apply.OnlyExisting(want.Access, have.Access)
	}
	syncErr := p.Sync(ctx, want, have)
	if (want.Copier != nil || have.Copier != nil) && (syncErr == nil || len(have.Access) > 0) {
		p.copies.later = append(p.copies.later, wantedAndStored{want, have})
	}
	return errors.Join(markErr, rulesErr, metadataErr, syncErr)
}
