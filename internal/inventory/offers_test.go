package inventory

import (
	"testing"

	"github.com/hostfence/hostfence/internal/hosts/claims"
)

func TestOnlyAChangedOfferOutsideTheTenantsIsHeardOf(t *testing.T) {
	inv, heard := New(), 0
	inv.SetNamespace("red", "red")
	inv.SetNamespace("edge", "")
	inv.WatchOffers(func() { heard++ })
	ref := func(namespace string) claims.Ref {
		return claims.Ref{Kind: "Gateway", Namespace: namespace, Name: "web"}
	}
	set := func(namespace string, offer uint64) func() {
		return func() { inv.SetObject(&claims.Object{Ref: ref(namespace), Offer: offer}) }
	}
	for _, step := range []struct {
		name          string
		change        func()
		heard, offers int
	}{
		{"a tenant's Gateway", set("red", 1), 0, 0},
		{"the platform's Gateway", set("edge", 1), 1, 1},
		{"the same offer again", set("edge", 1), 0, 1},
		{"another offer", set("edge", 2), 1, 1},
		{"a namespace leaves its tenant", func() { inv.SetNamespace("red", "") }, 1, 2},
		{"a namespace joins a tenant", func() { inv.SetNamespace("red", "red") }, 1, 1},
		{"a deletion", func() { inv.DeleteObject(ref("edge")) }, 1, 0},
	} {
		heard = 0
		step.change()
		if offers := len(inv.Offers()); heard != step.heard || offers != step.offers {
			t.Errorf("%s: heard %d times of %d offers, want %d and %d", step.name, heard, offers, step.heard, step.offers)
		}
	}
}
