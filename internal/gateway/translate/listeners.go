package translate

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/internal/gateway/model"
	"github.com/hostfence/hostfence/internal/hosts/claims"
)

const (
	hostnameConflict = string(v1.ListenerReasonHostnameConflict)
	protocolConflict = string(v1.ListenerReasonProtocolConflict)
)

// listener belongs to a Gateway of the served class, or to one of its ListenerSets. It is served if it has no findings.
type listener struct {
	v1.Listener
	hostPort
	gateway *gateway
	// kind and namespace are those of the object that it is written in, and path is its field there.
	kind, namespace, path string
	// inRefusedSet is true if its whole ListenerSet is refused.
	inRefusedSet bool
	// tenant is empty outside every tenant.
	tenant      string
	certificate *model.Certificate
	validity    Validity
	// issuer is the ClusterIssuer for the names that certificate does not cover, or empty.
	issuer   string
	findings []Finding
	// kinds are the kinds of route that it accepts. unknownKinds reports the unsupported ones that it lists.
	kinds        []v1.Kind
	unknownKinds []Finding
	// routes are those that its status counts as attached.
	routes map[types.UID]bool
}

func (t *translator) listenerOf(g *gateway, kind, namespace string, i int, spec v1.Listener, findings []Finding) *listener {
	l := &listener{
		Listener: spec, gateway: g, kind: kind, namespace: namespace, path: at("spec.listeners", i), findings: findings, routes: map[types.UID]bool{},
		hostPort: hostPort{port{number: spec.Port, tls: spec.Protocol == v1.HTTPSProtocolType}, nameOf(ptr.Deref(spec.Hostname, ""))},
	}
	l.tenant = t.tenantOf(namespace)
	if g.ownAddress {
		l.address = g.UID
	}
	l.kinds, l.unknownKinds = t.scope(namespace).routeKinds(l.path, spec)
	// The platform's listener may have a tenant's name, since each route on it is judged by the policy of the route's own tenant.
	if c, ok := claims.OfListener(i, spec); ok && !c.Malformed() && !t.scope(namespace).isPlatform() {
		l.findings = append(l.findings, t.checkHost(namespace, c)...)
	}
	if l.tls && spec.TLS != nil {
		l.issuer = string(spec.TLS.Options[IssuerOption])
	}
	if l.tls && spec.TLS != nil && len(spec.TLS.CertificateRefs) == 1 && len(l.findingsWith(invalidCertificate)) == 0 {
		l.findings = append(l.findings, t.resolveCertificate(l, spec.TLS.CertificateRefs[0])...)
	}
	return l
}

func (t *translator) resolveCertificate(l *listener, ref v1.SecretObjectReference) []Finding {
	path, key := l.path+".tls.certificateRefs[0]", keyIn(l.namespace, ref.Namespace, ref.Name)
	if to := (Reference{"Secret", key}); !t.granted(l.kind, l.namespace, to) {
		return []Finding{notGranted(path, l.kind, to)}
	}
	secret := get[*corev1.Secret](t.index, "Secret", key)
	if secret == nil {
		return oneFinding(path+".name", invalidCertificate, key.Name, "there is no such Secret of type kubernetes.io/tls in "+namespacePhrase(key, l.namespace)+"; create it")
	}
	count := t.Memo.counts.get(secret, func() int { return countCertificates(secret.Data[corev1.TLSCertKey]) })
	if over := checkCount(path+".name", key.Name, "certificatesPerChain", t.Limits.CertificatesPerChain, count); len(over) > 0 {
		return over
	}
	c := t.Memo.certificates.get(secret, func() Certificate { return ParseCertificate(secret) })
	if c.Err != nil {
		return oneFinding(path+".name", invalidCertificate, key.Name, c.Err.Error())
	}
	l.certificate, l.validity = c.Loaded, c.validity
	return nil
}

// namespacePhrase names the key's namespace in a message that is shown in the namespace reader.
func namespacePhrase(key types.NamespacedName, reader string) string {
	if key.Namespace == reader {
		return "this namespace"
	}
	return "that namespace"
}

// placeListeners gives each name and port to the first listener that may have it.
// A listener refused with HostClaimed reports HostnameConflict instead, if another serves the name on its port.
func (t *translator) placeListeners(all []*listener) {
	for _, l := range all {
		taken, valid := l.gateway.protocols[l.Port], l.valid()
		switch {
		case taken != "" && taken != l.Protocol && (valid || (l.kind == "ListenerSet" && !l.inRefusedSet)):
			l.findings = oneFinding(l.path+".protocol", protocolConflict, string(l.Protocol),
				fmt.Sprintf("an earlier listener of the Gateway serves %s on port %d; choose another port", taken, l.Port))
		case !valid:
		case t.awaitsHandover(l):
			l.gateway.accepted[l.hostPort] = cmp.Or(l.gateway.accepted[l.hostPort], l)
		case l.gateway.accepted[l.hostPort] != nil && l.kind == "ListenerSet":
			l.findings = oneFinding(l.path+".hostname", hostnameConflict, string(l.host),
				fmt.Sprintf("an earlier listener of the Gateway has this hostname on port %d; choose another", l.Port))
		case !t.listenerCanJoin(l):
			l.findings = []Finding{hostTaken(l.path+".hostname", hostnameConflict, l.hostPort)}
		default:
			t.acceptListener(l)
		}
	}
	for _, l := range all {
		if len(l.findings) > 0 && l.findings[0].Reason == hostClaimed && !t.listenerCanJoin(l) {
			l.findings[0] = hostTaken(l.path+".hostname", hostnameConflict, l.hostPort)
		}
	}
}

// acceptListener gives the listener its site, or a finding if its tenant is at a limit.
func (t *translator) acceptListener(l *listener) {
	l.findings = t.nameTables.add(l.tenant, l.path+".hostname", l.host)
	if l.valid() {
		l.findings = t.budget.charge(l.tenant, l.path, "listener", 1+certificateEntries(l.certificate))
	}
	if !l.valid() {
		return
	}
	l.gateway.accepted[l.hostPort] = l
	l.gateway.protocols[l.Port] = l.Protocol
	// A tenant's listener without a hostname gets no site, or its certificate would be shown for every unknown name.
	if l.host != "" || t.scope(l.namespace).isPlatform() {
		s := t.siteAt(l.hostPort)
		s.listeners = append(s.listeners, l)
	}
}

func (l *listener) valid() bool { return len(l.findings) == 0 }

func (l *listener) findingsWith(reasons ...string) []Finding {
	return filter(l.findings, func(f Finding) bool { return slices.Contains(reasons, f.Reason) })
}

// unresolved returns the findings about its certificate.
func (l *listener) unresolved() []Finding { return l.findingsWith(invalidCertificate, refNotPermitted) }
