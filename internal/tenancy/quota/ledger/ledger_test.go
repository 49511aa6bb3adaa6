package ledger

import (
	"context"
	"errors"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/scheme"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/tenancy/quota"
)

// scene is the tenant red, with a budget of 10 Pods and the namespaces a and b, in a store that checks versions.
// test/quota has the same races on a real API server.
type scene struct {
	*WithT
	t     *testing.T
	store client.WithWatch
}

func pods(n int64) corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourcePods: *resource.NewQuantity(n, resource.DecimalSI)}
}

func red() *v1beta3.Tenant {
	return &v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: "red", UID: "red"}}
}

func newScene(t *testing.T, shareOfA, shareOfB string) scene {
	b := fake.NewClientBuilder().WithScheme(scheme.New()).WithObjects(red()).
		WithIndex(&corev1.ResourceQuota{}, tenancy.ByTenant, func(o client.Object) []string { return []string{o.GetLabels()[tenancy.OwnerLabel]} })
	for _, each := range [][3]string{{"a", "red", shareOfA}, {"b", "red", shareOfB}, {"elsewhere", "blue", "pods=10"}} {
		b.WithObjects(&corev1.ResourceQuota{
			ObjectMeta: metav1.ObjectMeta{
				Namespace: each[0], Name: quota.ObjectName,
				Labels: map[string]string{tenancy.OwnerLabel: each[1]}, Annotations: map[string]string{quota.ShareAnnotation: each[2]},
			},
			Spec: corev1.ResourceQuotaSpec{Hard: pods(10)},
		})
	}
	return scene{NewWithT(t), t, b.Build()}
}

// replica returns a Ledger that calls before ahead of each write, which fails if that does.
func (s scene) replica(before func(client.Object) error) Ledger {
	unless := func(o client.Object, write func() error) error {
		if err := before(o); err != nil {
			return err
		}
		return write()
	}
	return Ledger{Live: s.store, Namespace: "own", Writer: interceptor.NewClient(s.store, interceptor.Funcs{
		Create: func(ctx context.Context, c client.WithWatch, o client.Object, _ ...client.CreateOption) error {
			return unless(o, func() error { return c.Create(ctx, o) })
		},
		Update: func(ctx context.Context, c client.WithWatch, o client.Object, _ ...client.UpdateOption) error {
			return unless(o, func() error { return c.Update(ctx, o) })
		},
		Patch: func(ctx context.Context, c client.WithWatch, o client.Object, patch client.Patch, _ ...client.PatchOption) error {
			return unless(o, func() error { return c.Patch(ctx, o, patch) })
		},
	})}
}

func (s scene) ledger() Ledger { return Ledger{Writer: s.store, Live: s.store, Namespace: "own"} }

func (s scene) stored(namespace string) *corev1.ResourceQuota {
	q := &corev1.ResourceQuota{}
	s.Expect(s.store.Get(s.t.Context(), client.ObjectKey{Namespace: namespace, Name: quota.ObjectName}, q)).To(Succeed())
	return q
}

func (s scene) shares() []string {
	return []string{s.stored("a").Annotations[quota.ShareAnnotation], s.stored("b").Annotations[quota.ShareAnnotation]}
}

// book stores a use, as the API server does within a share.
func (s scene) book(namespace string, n int64) {
	q := s.stored(namespace)
	q.Status.Used = pods(n)
	s.Expect(s.store.Update(s.t.Context(), q)).To(Succeed())
}

// take asks a new replica for room for that many more Pods.
func (s scene) take(l Ledger, namespace string, n int64) ([]quota.Excess, error) {
	return (&Admitter{Ledger: l, Cache: s.store}).Admit(s.t.Context(), s.stored(namespace), pods(n), nil)
}

// once returns a hook that does something ahead of the first write only.
func once(do func()) func(client.Object) error {
	first := sync.OnceFunc(do)
	return func(client.Object) error { first(); return nil }
}

func TestBalanceWritesOnlyWhatDiffers(t *testing.T) {
	s := newScene(t, "", "")
	s.Expect(s.ledger().Balance(t.Context(), "red")).To(Succeed())
	s.Expect(s.shares()).To(Equal([]string{"pods=5", "pods=5"}))
	s.Expect(s.replica(func(client.Object) error { return errors.New("a write") }).Balance(t.Context(), "red")).To(Succeed())
}

func TestTakeMovesWhatIsSpareAndRefusesTheRest(t *testing.T) {
	s := newScene(t, "pods=5", "pods=5")
	s.book("b", 2)
	excesses, err := s.take(s.ledger(), "a", 9)
	s.Expect(err).NotTo(HaveOccurred())
	s.Expect(excesses).To(HaveLen(1))
	s.Expect(excesses[0].Detail("red")).To(Equal(`tenant "red" requested 9, uses 2 in all its namespaces, and is allowed 10.`))
	s.Expect(s.shares()).To(Equal([]string{"pods=5", "pods=5"}))

	s.Expect(s.take(s.ledger(), "a", 8)).To(BeEmpty())
	s.Expect(s.shares()).To(Equal([]string{"pods=8", "pods=2"}))
}

func TestNoShareOfADeletedTenantMoves(t *testing.T) {
	s := newScene(t, "pods=3", "pods=5")
	s.Expect(s.store.Delete(t.Context(), red())).To(Succeed())
	s.Expect(s.take(s.ledger(), "a", 3)).To(BeEmpty())
	s.Expect(s.take(s.ledger(), "a", 4)).To(ConsistOf(HaveField("OfShare", true)))
	s.Expect(s.ledger().Balance(t.Context(), "red")).To(Succeed())
	s.Expect(s.shares()).To(Equal([]string{"pods=3", "pods=5"}))
}

func TestAShareIsNotLoweredBelowAUseThatWentUnseen(t *testing.T) {
	s := newScene(t, "pods=5", "pods=5")
	s.Expect(s.take(s.replica(once(func() { s.book("b", 5) })), "a", 8)).To(HaveLen(1))
	s.Expect(s.shares()).To(Equal([]string{"pods=5", "pods=5"}))
}

func TestTwoReplicasDoNotHandOutTheSameBudget(t *testing.T) {
	s := newScene(t, "", "")
	rival := func() {
		s.Expect(s.take(s.ledger(), "b", 6)).To(BeEmpty())
		s.book("b", 6)
	}
	s.Expect(s.take(s.replica(once(rival)), "a", 6)).To(HaveLen(1))
	s.Expect(s.shares()).To(Equal([]string{"", "pods=6"}))
}

func TestTheNextReplicaWritesARaiseThatWasOnlyEntered(t *testing.T) {
	s := newScene(t, "", "")
	dying := s.replica(func(o client.Object) error {
		if o.GetNamespace() == "a" {
			return errors.New("killed")
		}
		return nil
	})
	s.Expect(s.take(dying, "a", 6)).Error().To(MatchError(`dividing the quota of tenant "red": killed`))
	s.Expect(s.shares()).To(Equal([]string{"", ""}))
	s.Expect(s.ledger().Balance(t.Context(), "red")).To(Succeed())
	s.Expect(s.shares()).To(Equal([]string{"pods=8", "pods=2"}))
}
