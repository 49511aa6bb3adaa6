package audit

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/source"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/controllers"
	"github.com/hostfence/hostfence/controllers/apply"
	"github.com/hostfence/hostfence/internal/gateway/translate"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/inventory/watch"
)

// gatewayReadTimeout bounds how long reading Gateways holds up an audit.
const gatewayReadTimeout = 5 * time.Second

// offersSource asks for a pass over every tenant, behind all other work, when the platform's Gateways offer something else.
func offersSource(feed *watch.Feed) source.Source {
	return &controllers.InventorySource{Feed: feed, Delay: auditDelay, LowPriority: true, Subscribe: func(changed func(string)) {
		feed.WatchOffers(func() {
			for _, tenant := range feed.Tenants() {
				changed(tenant)
			}
		})
	}}
}

// setSharedGateways leaves the status as it is if a Gateway cannot be read.
func (r *reconciler) setSharedGateways(ctx context.Context, pass *apply.Pass, namespaces map[string]*corev1.Namespace) error {
	gateways, err := r.gateways.all(ctx)
	if err != nil {
		return err
	}
	labelsOf := make(map[string]labels.Set, len(namespaces))
	for name, ns := range namespaces {
		labelsOf[name] = ns.Labels
	}
	pass.Status.SharedGateways = translate.OpenListeners(r.feed.Settings().Gateway, gateways, labelsOf)
	return nil
}

// sharedGateways has the Gateways of which the inventory has only an offer's digest. It reads each once per offer, for all tenants.
type sharedGateways struct {
	live   client.Reader
	offers func() map[client.ObjectKey]uint64

	mu   sync.Mutex
	read map[client.ObjectKey]readGateway
}

type readGateway struct {
	offer uint64
	spec  gatewayv1.GatewaySpec
}

// all returns them in no order. They must not be changed.
func (s *sharedGateways) all(ctx context.Context) ([]gatewayv1.Gateway, error) {
	ctx, cancel := context.WithTimeout(ctx, gatewayReadTimeout)
	defer cancel()
	s.mu.Lock()
	defer s.mu.Unlock()
	offers := s.offers()
	maps.DeleteFunc(s.read, func(key client.ObjectKey, g readGateway) bool { return g.offer != offers[key] })
	all := make([]gatewayv1.Gateway, 0, len(offers))
	for key := range offers {
		if _, known := s.read[key]; !known {
			var g gatewayv1.Gateway
			if err := s.live.Get(ctx, key, &g); apierrors.IsNotFound(err) || meta.IsNoMatchError(err) {
				continue
			} else if err != nil {
				return nil, fmt.Errorf("reading Gateway %s: %w", key, err)
			}
			// The API server may be ahead of the inventory, so the digest is that of what was read.
			s.read[key] = readGateway{offer: claims.OfferOf(&g), spec: g.Spec}
		}
		all = append(all, gatewayv1.Gateway{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}, Spec: s.read[key].spec})
	}
	return all, nil
}
