package gateway

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/internal/gateway/certmanager"
	"github.com/hostfence/hostfence/internal/gateway/issuance"
	"github.com/hostfence/hostfence/internal/gateway/translate"
)

// +kubebuilder:rbac:groups=cert-manager.io,namespace=hostfence-system,resources=certificates,verbs=create;patch;delete
// +kubebuilder:rbac:groups="",namespace=hostfence-system,resources=secrets,verbs=delete

// listPoll is how often the certificate writer looks whether a kind has been listed. An empty list raises no event.
const listPoll = 500 * time.Millisecond

// certificateWriter writes the Certificates that the leader's routes need. It runs apart from
// the status writer, since each write waits for cert-manager's webhook, which may be down.
type certificateWriter struct {
	*certManager
	latest      *atomic.Pointer[served]
	leading     func() bool
	writeStatus func()
	// createErrors is issuance.Observed.CreateErrors.
	createErrors atomic.Pointer[map[string]string]
	// reported is the progress that the status writer was last told of.
	reported progress
}

func (w *certificateWriter) Reconcile(ctx context.Context, _ ctrl.Request) (ctrl.Result, error) {
	discoveryErr := w.discover(ctx)
	p := w.progress()
	if p != w.reported {
		w.reported = p
		w.writeStatus()
	}
	wait := maxCertificateWait
	if p.listed < p.served {
		wait = listPoll
	} else if p.served < certManagerKinds {
		wait = kindPoll
	}
	next, err := w.sync(ctx)
	if err := errors.Join(discoveryErr, err); err != nil {
		return ctrl.Result{}, err
	}
	if !next.IsZero() {
		wait = min(wait, max(time.Until(next), time.Millisecond))
	}
	return ctrl.Result{RequeueAfter: wait}, nil
}

// sync makes the writes that are due, and returns issuance.Plan.Next.
func (w *certificateWriter) sync(ctx context.Context) (time.Time, error) {
	s := w.latest.Load()
	if s == nil || s.result.Demand.Namespace == "" || !w.leading() {
		return time.Time{}, nil
	}
	observed, err := w.observe(ctx)
	if err != nil || !observed.Read {
		return time.Time{}, err
	}
	demand, failed := s.result.Demand, map[string]string{}
	defer func() {
		if before := w.createErrors.Swap(&failed); !maps.Equal(ptr.Deref(before, nil), failed) {
			w.writeStatus()
		}
	}()
	plan := issuance.Decide(demand, s.complete, observed.Certificates, s.Limits, time.Now())
	if !plan.HasWrites() {
		return plan.Next, nil
	}
	// The cache may lack what this or the previous leader has just created, which counts against the limits.
	var stored certmanager.CertificateList
	if err := w.client.List(ctx, &stored, client.InNamespace(demand.Namespace)); err != nil {
		for _, c := range plan.Create {
			failed[c.Name] = err.Error()
		}
		return time.Time{}, err
	}
	plan = issuance.Decide(demand, s.complete, stored.Items, s.Limits, time.Now())
	// It is safe to stop early: a newer translation has queued another reconcile.
	return plan.Next, w.tasks(plan, demand, failed).run(ctx, func() bool { return w.latest.Load() != s || !w.leading() })
}

// tasks notes in failed why a Certificate was not created. A conflict needs no retry, since that change brings about another reconcile.
func (w *certificateWriter) tasks(plan issuance.Plan, demand issuance.Demand, failed map[string]string) *tenantTasks {
	due := &tenantTasks{}
	add := func(tenant string, write task) {
		due.add(tenant, func(ctx context.Context) error {
			if err := write(ctx); !apierrors.IsConflict(err) {
				return client.IgnoreNotFound(err)
			}
			return nil
		})
	}
	secret := func(name string) *corev1.Secret {
		return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: demand.Namespace, Name: name}}
	}
	for _, c := range plan.Create {
		due.add(c.Labels[issuance.TenantLabel], func(ctx context.Context) error {
			err := client.IgnoreAlreadyExists(w.client.Create(ctx, c))
			if err != nil {
				failed[c.Name] = err.Error()
			}
			return err
		})
	}
	for _, edit := range plan.Edit {
		add(edit.To.Labels[issuance.TenantLabel], func(ctx context.Context) error {
			return w.client.Patch(ctx, edit.To, client.MergeFromWithOptions(edit.From, client.MergeFromWithOptimisticLock{}))
		})
	}
	for _, c := range plan.Delete {
		add(c.Labels[issuance.TenantLabel], func(ctx context.Context) error {
			// If the Secret went first, cert-manager would issue it again.
			if err := w.client.Delete(ctx, c, client.Preconditions{UID: &c.UID, ResourceVersion: &c.ResourceVersion}); err != nil {
				return err
			}
			return w.client.Delete(ctx, secret(c.Name))
		})
	}
	for _, name := range plan.DeleteSecrets {
		add("", func(ctx context.Context) error {
			return w.client.Delete(ctx, secret(name), client.Preconditions{UID: new(demand.Secrets[name].UID)})
		})
	}
	return due
}

// obstacles returns what keeps the certificates of the served routes from being issued or renewed.
func (w *certificateWriter) obstacles(ctx context.Context, s *served) (map[string]issuance.Obstacle, error) {
	if len(s.result.Demand.Needs) == 0 {
		return nil, nil
	}
	observed, err := w.observe(ctx)
	observed.CreateErrors = ptr.Deref(w.createErrors.Load(), nil)
	return issuance.Obstacles(s.result.Demand, observed, s.Limits, time.Now()), err
}

// routeParents returns this controller's entries of the route's status.parents, with the condition about issued certificates.
func routeParents(result translate.Result, obstacles map[string]issuance.Obstacle, uid types.UID, generation int64) []v1.RouteParentStatus {
	parents := slices.Clone(result.Routes[uid])
	for i, uses := range result.RouteCertificates[uid] {
		parents[i].Conditions = append(slices.Clip(parents[i].Conditions), issuance.Condition(uses, obstacles, time.Now(), generation))
	}
	return parents
}
