package inventory

import (
	"maps"

	"k8s.io/apimachinery/pkg/types"
)

// Offers returns the Gateways outside every tenant that may take routes from other namespaces, each with its claims.OfferOf.
func (inv *Inventory) Offers() map[types.NamespacedName]uint64 {
	inv.mu.RLock()
	defer inv.mu.RUnlock()
	return maps.Clone(inv.offers)
}

// WatchOffers registers changed, to be called whenever Offers has changed. The rules of WatchTenants apply.
func (inv *Inventory) WatchOffers(changed func()) {
	inv.writing.Lock()
	defer inv.writing.Unlock()
	inv.offerWatchers = append(inv.offerWatchers, changed)
}

func (inv *Inventory) setOffer(gateway types.NamespacedName, offer uint64) {
	if offer == 0 {
		delete(inv.offers, gateway)
	} else {
		inv.offers[gateway] = offer
	}
	if inv.pending != nil {
		inv.pending.offersChanged = true
	}
}

// sharedOffer is 0 for nil, and for a tenant's Gateway.
func (e *Entry) sharedOffer() uint64 {
	if e == nil || e.Tenant != "" {
		return 0
	}
	return e.Offer
}
