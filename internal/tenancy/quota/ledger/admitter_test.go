package ledger

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/internal/tenancy/quota"
)

func TestWhatFitsEasilyNeedsNoClient(t *testing.T) {
	s := newScene(t, "pods=8", "pods=2")
	a := &Admitter{}
	for n := range int64(5) {
		before := s.stored("a")
		s.Expect(a.Admit(t.Context(), before, pods(1), nil)).To(BeEmpty())
		s.book("a", n+1)
		a.observe(before, s.stored("a"))
	}
}

func TestAReplicaKeepsRoomForWhatAnotherHasAdmitted(t *testing.T) {
	s := newScene(t, "pods=8", "pods=2")
	first, second := &Admitter{Ledger: s.ledger(), Cache: s.store}, &Admitter{Ledger: s.ledger(), Cache: s.store}
	for _, n := range []int64{2, 5} { // The first is from memory, and is entered with the second.
		s.Expect(first.Admit(t.Context(), s.stored("a"), pods(n), nil)).To(BeEmpty())
	}
	impatient, cancel := context.WithTimeout(t.Context(), quota.AwaitedFor/2)
	defer cancel()
	s.Expect(second.Admit(impatient, s.stored("b"), pods(4), nil)).To(ConsistOf(WithTransform(
		func(e quota.Excess) string { return e.Detail("red") }, ContainSubstring("requested 4, uses 7"))))
	s.Expect(s.shares()).To(Equal([]string{"pods=8", "pods=2"}))

	s.Expect(second.Admit(t.Context(), s.stored("b"), pods(10), nil)).To(BeEmpty(), "they were never booked")
	s.Expect(s.shares()).To(Equal([]string{"pods=0", "pods=10"}))
}

func TestAShareIsNotLoweredBelowWhatAnotherReplicaHasJustAdmitted(t *testing.T) {
	s := newScene(t, "pods=8", "pods=2")
	other := &Admitter{Ledger: s.ledger(), Cache: s.store}
	l := s.replica(once(func() { s.Expect(other.Admit(t.Context(), s.stored("a"), pods(6), nil)).To(BeEmpty()) }))
	s.Expect((&Admitter{Ledger: l, Cache: s.store}).Admit(t.Context(), s.stored("b"), pods(4), nil)).To(BeEmpty())
	s.Expect(s.shares()).To(Equal([]string{"pods=6", "pods=4"}))
}

func TestNothingIsAdmittedIntoAShareThatIsAboutToBeLowered(t *testing.T) {
	s := newScene(t, "pods=8", "pods=2")
	other, verdict := &Admitter{Ledger: s.ledger(), Cache: s.store}, make(chan error, 1)
	admit := once(func() {
		impatient, cancel := context.WithTimeout(t.Context(), moveTime/20)
		defer cancel()
		_, err := other.Admit(impatient, s.stored("a"), pods(5), nil)
		verdict <- err
	})
	l := s.replica(func(o client.Object) error {
		if o.GetNamespace() == "a" {
			return admit(o)
		}
		return nil
	})
	s.Expect((&Admitter{Ledger: l, Cache: s.store}).Admit(t.Context(), s.stored("b"), pods(4), nil)).To(BeEmpty())
	s.Expect(verdict).To(Receive(MatchError(ContainSubstring("waiting for the ledger"))))
}

func TestABookedObjectIsNotCountedTwice(t *testing.T) {
	s := newScene(t, "pods=10", "pods=0")
	a := &Admitter{Ledger: s.ledger(), Cache: s.store}
	s.Expect(a.Admit(t.Context(), s.stored("a"), pods(6), nil)).To(BeEmpty())
	before := s.stored("a")
	s.book("a", 6)
	a.observe(before, s.stored("a"))
	impatient, cancel := context.WithTimeout(t.Context(), quota.AwaitedFor/2)
	defer cancel()
	s.Expect(a.Admit(impatient, s.stored("b"), pods(4), nil)).To(BeEmpty())
}

func TestAStaleCacheRefusesNothing(t *testing.T) {
	s, stale := newScene(t, "pods=10", "pods=0"), newScene(t, "pods=10", "pods=0")
	stale.book("a", 10)
	s.Expect((&Admitter{Ledger: s.ledger(), Cache: stale.store}).Admit(t.Context(), s.stored("b"), pods(6), nil)).To(BeEmpty())
	s.Expect(s.shares()).To(Equal([]string{"pods=4", "pods=6"}))
}

func TestABatchThatIsRepeatedDoesNotCountItself(t *testing.T) {
	s := newScene(t, "pods=0", "pods=10")
	conflict := once(func() { s.book("a", 0) })
	l := s.replica(func(o client.Object) error {
		if o.GetNamespace() == "a" {
			return conflict(o)
		}
		return nil
	})
	impatient, cancel := context.WithTimeout(t.Context(), quota.AwaitedFor/2)
	defer cancel()
	s.Expect((&Admitter{Ledger: l, Cache: s.store}).Admit(impatient, s.stored("a"), pods(10), nil)).To(BeEmpty())
	s.Expect(s.shares()).To(Equal([]string{"pods=10", "pods=0"}))
}

func TestAnExtraGetsWhatIsLeftAndNeverWaits(t *testing.T) {
	s := newScene(t, "pods=0", "pods=10")
	s.book("b", 7)
	a := &Admitter{Ledger: s.ledger(), Cache: s.store}
	s.Expect(a.Admit(t.Context(), s.stored("a"), pods(4), pods(9))).To(ConsistOf(WithTransform(
		func(e quota.Excess) string { return e.Detail("red") }, ContainSubstring("requested 4, uses 7"))))
	s.Expect(a.Admit(t.Context(), s.stored("a"), pods(1), pods(9))).To(BeEmpty())
	s.Expect(s.shares()).To(Equal([]string{"pods=3", "pods=7"}))

	impatient, cancel := context.WithTimeout(t.Context(), quota.AwaitedFor/2)
	defer cancel()
	s.Expect(a.Admit(impatient, s.stored("b"), nil, pods(9))).To(BeEmpty())
}
