// Package ledger stores changes of shares, so that replicas that race never hand out the same budget twice.
//
// Every write to a ResourceQuota carries the version that was read, so a share is never lowered below a use that
// went unseen. A raise is first entered in the tenant's ledger, by compare-and-swap, and so loses to any raise
// since the ledger was read. The ledger holds only the latest raise. Whoever finds that one unwritten writes it
// before deciding anything, so a replica that dies halfway strands nothing, and no step depends on a clock.
package ledger

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/tenancy/quota"
)

// +kubebuilder:rbac:groups=coordination.k8s.io,namespace=hostfence-system,resources=leases,verbs=get;create;update
// +kubebuilder:rbac:groups="",resources=resourcequotas,verbs=list
// +kubebuilder:rbac:groups="",resources=resourcequotas,resourceNames=hostfence-quota,verbs=patch

const (
	entryAnnotation = "hostfence.dev/latest-raise"
	retryPause      = 5 * time.Millisecond
)

// errAgain means that something changed after it was read, so the decision must be made again.
var errAgain = errors.New("the tenant's other namespaces keep changing their use of the quota")

// Ledger reads nothing from a cache, and so works before any watch has synced.
type Ledger struct {
	Writer client.Writer
	Live   client.Reader
	// Namespace is hostfence's own. Each tenant's ledger is a Lease object there.
	Namespace string
}

// entry is a raise, and the version of the ResourceQuota to which it applies.
type entry struct {
	quota.Change
	Version string `json:"resourceVersion"`
}

// Balance makes the tenant's shares add up to its budget.
func (l Ledger) Balance(ctx context.Context, tenant string) error {
	return retry(ctx, tenant, func() error {
		s, err := l.read(ctx, tenant)
		if err != nil || s.tenantDeleted() {
			return err
		}
		return l.store(ctx, s, quota.Read(s.quotas).Balance())
	})
}

// retry repeats attempt until it wins its races, or ctx ends.
func retry(ctx context.Context, tenant string, attempt func() error) error {
	err := wait.PollUntilContextCancel(ctx, retryPause, true, func(context.Context) (bool, error) {
		err := attempt()
		if errors.Is(err, errAgain) || apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) {
			return false, nil
		}
		return true, err
	})
	if err != nil {
		return fmt.Errorf("dividing the quota of tenant %q: %w", tenant, err)
	}
	return nil
}

// snapshot is a tenant's ledger, and its ResourceQuotas as they were afterwards.
type snapshot struct {
	tenant metav1.PartialObjectMetadata
	ledger coordinationv1.Lease
	quotas []corev1.ResourceQuota
}

func (s *snapshot) tenantDeleted() bool {
	return s.tenant.UID == "" || s.tenant.DeletionTimestamp != nil
}

func (s *snapshot) in(namespace string) *corev1.ResourceQuota {
	if i := slices.IndexFunc(s.quotas, func(q corev1.ResourceQuota) bool { return q.Namespace == namespace && q.Name == quota.ObjectName }); i >= 0 {
		return &s.quotas[i]
	}
	return nil
}

// read also writes the latest raise, if its ResourceQuota is still waiting for it.
func (l Ledger) read(ctx context.Context, tenant string) (*snapshot, error) {
	s := &snapshot{}
	s.tenant.SetGroupVersionKind(v1beta3.GroupVersion.WithKind("Tenant"))
	if err := l.Live.Get(ctx, client.ObjectKey{Name: tenant}, &s.tenant); client.IgnoreNotFound(err) != nil {
		return nil, err
	}
	if err := l.readLedger(ctx, tenant, s); err != nil {
		return nil, err
	}
	// One list has the interim ones too. Between two lists, a namespace whose ResourceQuota is replaced could go unseen.
	var list corev1.ResourceQuotaList
	if err := l.Live.List(ctx, &list, client.MatchingLabels{tenancy.OwnerLabel: tenant}); err != nil {
		return nil, err
	}
	s.quotas = list.Items

	latest := s.latestRaise()
	if q := s.in(latest.Namespace); q != nil && q.ResourceVersion == latest.Version {
		return s, l.annotate(ctx, q, latest.Change)
	}
	return s, nil
}

func (l Ledger) readLedger(ctx context.Context, tenant string, into *snapshot) error {
	into.ledger.Namespace, into.ledger.Name = l.Namespace, quota.ObjectName+"-"+tenant
	return client.IgnoreNotFound(l.Live.Get(ctx, client.ObjectKeyFromObject(&into.ledger), &into.ledger))
}

func (s *snapshot) latestRaise() (latest entry) {
	_ = json.Unmarshal([]byte(s.ledger.Annotations[entryAnnotation]), &latest) // A new ledger has no entry.
	return latest
}

func (l Ledger) store(ctx context.Context, s *snapshot, plan quota.Plan) error {
	for _, change := range plan.Lower {
		if err := l.annotate(ctx, s.in(change.Namespace), change); err != nil {
			return err
		}
	}
	for _, change := range plan.Raise {
		q := s.in(change.Namespace)
		if err := l.enter(ctx, s, q, change); err != nil {
			return err
		}
		if err := l.annotate(ctx, q, change); err != nil {
			return err
		}
	}
	return nil
}

func (l Ledger) enter(ctx context.Context, s *snapshot, q *corev1.ResourceQuota, raise quota.Change) error {
	encoded, _ := json.Marshal(entry{raise, q.ResourceVersion}) // Strings always encode.
	metav1.SetMetaDataAnnotation(&s.ledger.ObjectMeta, entryAnnotation, string(encoded))
	return l.writeLedger(ctx, s)
}

func (l Ledger) writeLedger(ctx context.Context, s *snapshot) error {
	ledger := &s.ledger
	if ledger.ResourceVersion != "" {
		return l.Writer.Update(ctx, ledger)
	}
	ledger.Labels = map[string]string{tenancy.OwnerLabel: s.tenant.Name}
	ledger.OwnerReferences = []metav1.OwnerReference{{APIVersion: v1beta3.GroupVersion.String(), Kind: "Tenant", Name: s.tenant.Name, UID: s.tenant.UID}}
	return l.Writer.Create(ctx, ledger)
}

// annotate updates q to what was stored.
func (l Ledger) annotate(ctx context.Context, q *corev1.ResourceQuota, change quota.Change) error {
	read := q.DeepCopy()
	q.Annotations = labels.Merge(q.Annotations, change.Annotations)
	err := l.Writer.Patch(ctx, q, client.MergeFromWithOptions(read, client.MergeFromWithOptimisticLock{}))
	if apierrors.IsNotFound(err) {
		return errAgain
	}
	return err
}
