package gateway

import (
	"context"
	"errors"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	toolscache "k8s.io/client-go/tools/cache"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/internal/gateway/certmanager"
	"github.com/hostfence/hostfence/internal/gateway/issuance"
	"github.com/hostfence/hostfence/internal/inventory/watch"
)

// +kubebuilder:rbac:groups=cert-manager.io,namespace=hostfence-system,resources=certificates;certificaterequests,verbs=list;watch
// +kubebuilder:rbac:groups=acme.cert-manager.io,namespace=hostfence-system,resources=orders;challenges,verbs=list;watch

// certManager follows cert-manager's objects in the gateway's namespace, each kind from the moment that the API server serves it.
// They are no input of a translation, so their changes cost none, and nothing waits for them to be listed.
type certManager struct {
	// client reads from the API server.
	client                                     client.Client
	cache                                      cache.Cache
	certificates, requests, orders, challenges followedKind
	changed                                    func()
}

// followedKind is nil until the kind is served.
type followedKind = atomic.Pointer[cache.Informer]

func newCertManager(mgr ctrl.Manager, namespace string, changed func()) (*certManager, error) {
	scheme := runtime.NewScheme()
	certmanager.AddToScheme(scheme)
	scheme.AddKnownTypes(corev1.SchemeGroupVersion, &corev1.Secret{})
	live, err := client.New(mgr.GetConfig(), client.Options{HTTPClient: mgr.GetHTTPClient(), Scheme: scheme, Mapper: mgr.GetRESTMapper()})
	if err != nil {
		return nil, err
	}
	cached, err := cache.New(mgr.GetConfig(), cache.Options{
		HTTPClient: mgr.GetHTTPClient(), Scheme: scheme, Mapper: mgr.GetRESTMapper(), NewInformer: watch.NewInformer,
		DefaultNamespaces: map[string]cache.Config{namespace: {}}, DefaultTransform: cache.TransformStripManagedFields(),
	})
	if err != nil {
		return nil, err
	}
	return &certManager{client: live, cache: cached, changed: changed}, mgr.Add(everyReplica{cached})
}

// discover starts to follow the kinds that the API server has begun to serve. It must not run twice at once.
func (m *certManager) discover(ctx context.Context) error {
	return errors.Join(
		m.follow(ctx, &m.certificates, &certmanager.Certificate{}), m.follow(ctx, &m.requests, &certmanager.CertificateRequest{}),
		m.follow(ctx, &m.orders, &certmanager.Order{}), m.follow(ctx, &m.challenges, &certmanager.Challenge{}),
	)
}

func (m *certManager) follow(ctx context.Context, kind *followedKind, example client.Object) error {
	// Without Certificates the other kinds do not matter, and asking for each would cost a request.
	if kind.Load() != nil || (kind != &m.certificates && m.certificates.Load() == nil) {
		return nil
	}
	if _, err := m.client.IsObjectNamespaced(example); meta.IsNoMatchError(err) {
		return nil
	} else if err != nil {
		return err
	}
	informer, err := m.cache.GetInformer(ctx, example, cache.BlockUntilSynced(false))
	if err != nil {
		return err
	}
	kind.Store(&informer)
	_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc: func(any) { m.changed() }, UpdateFunc: func(any, any) { m.changed() }, DeleteFunc: func(any) { m.changed() },
	})
	return err
}

// progress counts the kinds that are served, and those of them that have been listed.
type progress struct{ served, listed int }

// certManagerKinds is the number of kinds that are followed.
const certManagerKinds = 4

func (m *certManager) progress() (p progress) {
	for _, kind := range [certManagerKinds]*followedKind{&m.certificates, &m.requests, &m.orders, &m.challenges} {
		if kind.Load() != nil {
			p.served++
		}
		if listed(kind) {
			p.listed++
		}
	}
	return p
}

func listed(kind *followedKind) bool {
	informer := kind.Load()
	return informer != nil && (*informer).HasSynced()
}

// observe returns the cache's objects, which must not be changed.
func (m *certManager) observe(ctx context.Context) (issuance.Observed, error) {
	var (
		certificates certmanager.CertificateList
		requests     certmanager.CertificateRequestList
		orders       certmanager.OrderList
		challenges   certmanager.ChallengeList
	)
	o := issuance.Observed{Installed: m.certificates.Load() != nil, Read: listed(&m.certificates)}
	for kind, list := range map[*followedKind]client.ObjectList{&m.certificates: &certificates, &m.requests: &requests, &m.orders: &orders, &m.challenges: &challenges} {
		if !listed(kind) {
			continue
		}
		if err := m.cache.List(ctx, list, client.UnsafeDisableDeepCopy); err != nil {
			return o, err
		}
	}
	o.Certificates, o.Requests, o.Orders, o.Challenges = certificates.Items, requests.Items, orders.Items, challenges.Items
	return o, nil
}
