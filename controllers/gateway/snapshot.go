package gateway

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/internal/gateway/translate"
	"github.com/hostfence/hostfence/internal/inventory/watch"
	"github.com/hostfence/hostfence/internal/tenancy/rules"
)

// systemRoots is where Debian and Alpine keep their CA certificates.
const systemRoots = "/etc/ssl/certs/ca-certificates.crt"

// snapshotter takes snapshots from the informers' caches. It does not copy the objects, so nobody may change them.
type snapshotter struct {
	reader       client.Reader
	inputs       *inputs
	feed         *watch.Feed
	options      Options
	installation translate.Installation
	memo         translate.Memo
}

// installation returns what does not change while the gateway runs.
func (o Options) installation() (translate.Installation, error) {
	pem, _ := os.ReadFile(systemRoots) // If this fails, a BackendTLSPolicy that needs them reports it.
	i := translate.Installation{Service: o.Service, SystemRoots: translate.ParseBundle(pem).Loaded}
	for _, ip := range []netip.Addr{o.NGINX.HTTP.IP, o.NGINX.HTTPS.IP} {
		if ip.IsValid() && !ip.IsUnspecified() {
			i.IPs = append(i.IPs, ip)
			continue
		}
		all, err := net.InterfaceAddrs()
		if err != nil {
			return i, fmt.Errorf("listing this machine's addresses: %w", err)
		}
		for _, a := range all {
			if prefix, err := netip.ParsePrefix(a.String()); err == nil {
				i.IPs = append(i.IPs, prefix.Addr())
			}
		}
	}
	return i, nil
}

// take leaves out a namespace whose tenant is not known yet, and then returns complete as false. An
// object whose Namespace is not in the cache is left out too, until that arrives.
func (s *snapshotter) take(ctx context.Context) (snap translate.Snapshot, complete bool, err error) {
	if err := s.feed.Wait(ctx); err != nil {
		return snap, false, err
	}
	settings := s.feed.Settings()
	snap = translate.Snapshot{
		Settings: settings.Gateway, Limits: settings.Limits, Ownership: settings.Ownership, Hairpinning: settings.Hairpinning,
		Installation: s.installation, Class: &v1.GatewayClass{}, Namespaces: map[string]translate.Namespace{}, Memo: &s.memo,
	}
	if err := s.reader.Get(ctx, client.ObjectKey{Name: settings.Gateway.ClassName}, snap.Class); apierrors.IsNotFound(err) {
		snap.Class = nil
	} else if err != nil {
		return snap, false, err
	}
	objects := map[string][]translate.Object{}
	var namespaces corev1.NamespaceList
	if err := errors.Join(
		s.inputs.each(ctx, func(o translate.Object) { objects[o.GetNamespace()] = append(objects[o.GetNamespace()], o) }),
		s.reader.List(ctx, &namespaces, client.UnsafeDisableDeepCopy),
	); err != nil {
		return snap, false, err
	}
	complete = true
	for _, namespace := range namespaces.Items {
		if tenant, known := s.feed.TenantOf(namespace.Name); known {
			snap.Namespaces[namespace.Name] = translate.Namespace{
				Tenant: tenant, Labels: namespace.Labels, RequiredService: rules.RequiredService(namespace.Annotations), Objects: objects[namespace.Name],
				Suspended: rules.WhySuspended(namespace.Labels, namespace.Annotations) != "",
			}
		} else {
			complete = false
		}
	}
	snap.Addresses = translate.StatusAddresses(s.addresses(ownServices(snap)[snap.Service.Name]))
	return snap, complete, nil
}

func (s *snapshotter) translate(snap translate.Snapshot) translate.Result {
	return translate.Translate(snap, s.feed.Read)
}

// addresses returns those of the shared address: the configured ones, else the Service's, else the IP that NGINX listens on.
func (s *snapshotter) addresses(service *corev1.Service) []string {
	values := s.options.Addresses
	if len(values) == 0 && service != nil {
		values = translate.AddressesOf(service)
		if len(values) == 0 && service.Spec.ClusterIP != corev1.ClusterIPNone {
			values = service.Spec.ClusterIPs
		}
	}
	if ip := s.options.NGINX.HTTP.IP; len(values) == 0 && ip.IsValid() && !ip.IsUnspecified() {
		values = []string{ip.String()}
	}
	return values
}
