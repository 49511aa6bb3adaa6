package translate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/hostfence/hostfence/internal/gateway/issuance"
)

// IssuerOption is the key in a listener's tls.options that names the cert-manager ClusterIssuer of its routes' certificates.
const IssuerOption = "hostfence.dev/cluster-issuer"

// IssuedSecret reports whether the object is a Secret that cert-manager has written for a route. own is the gateway's namespace.
func IssuedSecret(o Object, own string) bool {
	ref, _ := ReferenceTo(o)
	return ref.Kind == "Secret" && ref.Namespace == own && issuance.IsName(ref.Name)
}

// issuedCertificates is what one pass has found of the routes on listeners with an issuer.
type issuedCertificates struct {
	// secrets are the issued Secrets, sorted by name.
	secrets []Object
	// needs has each with the first route that has it.
	needs []routeNeed
	// uses are by a route's UID, and then by the index of its entry in status.parents.
	uses map[types.UID]map[int][]issuance.Use
}

type routeNeed struct {
	issuance.Need
	route Object
}

// placeIssuedCertificates gives each site that has a route on a listener with an issuer the certificate that was issued for it.
func (t *translator) placeIssuedCertificates() {
	t.issued.secrets = filter(t.Namespaces[t.Service.Namespace].Objects, func(o Object) bool { return IssuedSecret(o, t.Service.Namespace) })
	slices.SortFunc(t.issued.secrets, func(a, b Object) int { return cmp.Compare(a.GetName(), b.GetName()) })
	t.issued.uses = map[types.UID]map[int][]issuance.Use{}
	asks := func(p placement) bool { return p.via.issuer != "" && !p.solver }
	asking := maps.Clone(t.sites)
	maps.DeleteFunc(asking, func(_ hostPort, s *site) bool { return !slices.ContainsFunc(s.routes, asks) })
	for _, hp := range sortedHostPorts(asking) {
		s, use := asking[hp], issuance.Use{Host: hp.host}
		routes := filter(s.routes, asks)
		if given := s.certificateListener(); given.certificate != nil && given.validity.covers(hp.host) {
			use.NotAfter = given.validity.NotAfter
		} else if hp.host != "" && !hp.host.IsWildcard() {
			// Of tenants that share a name, the one with the oldest route has the certificate.
			first := routes[0]
			need := issuance.Need{
				Host: hp.host, Tenant: first.tenant, Issuer: first.via.issuer, Gateway: keyOf(first.via.gateway),
				Idle: !slices.ContainsFunc(routes, func(p placement) bool { return !p.allInvalid && !t.LeftOut[p.GetNamespace()] && !t.leftOut(p.via) }),
			}
			t.issued.needs, use = append(t.issued.needs, routeNeed{need, first.Object}), t.serveIssued(s, need)
		}
		for _, p := range routes {
			t.noteUse(p, use)
		}
	}
}

// serveIssued gives the site the need's certificate. Until that exists, one of another issuer for the same host and tenant will do.
func (t *translator) serveIssued(s *site, need issuance.Need) issuance.Use {
	use := issuance.Use{Host: need.Host, Name: need.Name()}
	switch c := t.issuedCertificate(use.Name); {
	case c.Err != nil:
		use.Unusable = c.Err.Error()
	case c.Loaded != nil && c.validity.covers(need.Host):
		s.issued, use.NotAfter = c.Loaded, c.validity.NotAfter
		return use
	case c.Loaded != nil:
		use.Unusable = "its certificate is for another name"
	}
	prefix, secrets := need.NamePrefix(), t.issued.secrets
	i, _ := slices.BinarySearchFunc(secrets, prefix, func(o Object, name string) int { return cmp.Compare(o.GetName(), name) })
	for ; s.issued == nil && i < len(secrets) && strings.HasPrefix(secrets[i].GetName(), prefix); i++ {
		if c := t.issuedCertificate(secrets[i].GetName()); c.validity.covers(need.Host) {
			s.issued = c.Loaded
		}
	}
	return use
}

// issuedCertificate is zero if there is no such Secret.
func (t *translator) issuedCertificate(name string) Certificate {
	secret := get[*corev1.Secret](t.index, "Secret", types.NamespacedName{Namespace: t.Service.Namespace, Name: name})
	if secret == nil {
		return Certificate{}
	}
	return t.Memo.certificates.get(secret, func() Certificate { return ParseCertificate(secret) })
}

// noteUse records the use for each parent of the route that is accepted and selects the listener.
func (t *translator) noteUse(p placement, use issuance.Use) {
	for i, status := range t.statuses[p.GetUID()] {
		ref := status.ParentRef
		if parentOf(p.GetNamespace(), ref) != refTo("Gateway", keyOf(p.via.gateway)) || !meta.IsStatusConditionTrue(status.Conditions, accepted) ||
			ptr.Deref(ref.SectionName, p.via.Name) != p.via.Name || ptr.Deref(ref.Port, p.via.Port) != p.via.Port {
			continue
		}
		if t.issued.uses[p.GetUID()] == nil {
			t.issued.uses[p.GetUID()] = map[int][]issuance.Use{}
		}
		t.issued.uses[p.GetUID()][i] = appendNew(t.issued.uses[p.GetUID()][i], use)
	}
}

// demand must be called after the last pass. A Secret that any pass has read is in use: if the
// certificate of a route that does not fit its tenant's entries went, the route would fit, and ask again.
func (t *translator) demand() issuance.Demand {
	d := issuance.Demand{Namespace: t.Service.Namespace, Secrets: map[string]issuance.Secret{}, Broken: map[types.NamespacedName]bool{}}
	slices.SortStableFunc(t.issued.needs, func(a, b routeNeed) int {
		return a.route.GetCreationTimestamp().Compare(b.route.GetCreationTimestamp().Time)
	})
	positions := map[string]int{}
	for _, need := range t.issued.needs {
		if i, repeated := positions[need.Name()]; !repeated {
			positions[need.Name()], d.Needs = len(d.Needs), append(d.Needs, need.Need)
		} else if d.Needs[i].Idle {
			d.Needs[i] = need.Need
		}
	}
	for _, o := range t.issued.secrets {
		d.Secrets[o.GetName()] = issuance.Secret{UID: o.GetUID(), Created: o.GetCreationTimestamp().Time, InUse: t.reads[Reference{"Secret", keyOf(o)}]}
	}
	for _, g := range t.classGateways {
		// Any option counts, since the mistake may be in its key.
		if t.outside(g.Namespace) && slices.ContainsFunc(g.listeners, func(l *listener) bool { return l.TLS != nil && len(l.TLS.Options) > 0 && (!l.valid() || t.leftOut(l)) }) {
			d.Broken[keyOf(g)] = true
		}
	}
	return d
}
