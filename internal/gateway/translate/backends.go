package translate

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/internal/gateway/model"
)

const (
	backendNotFound = string(v1.RouteReasonBackendNotFound)
	// maxHTTP2Name is the longest header name that NGINX's fixed tables for HTTP/2 backends hold.
	maxHTTP2Name = 46
)

// backendsOf returns the rule's backends, and adds each reference that does not resolve to r.unresolved. Its requests get 500.
func (t *translator) backendsOf(r *route, rulePath string, rule v1.HTTPRouteRule) (all []model.Backend) {
	for i, ref := range rule.BackendRefs {
		path := at(rulePath+".backendRefs", i)
		var b model.Backend
		findings := r.support.checkBackend(path, ref)
		if len(findings) == 0 {
			b, findings = t.resolveBackend(r, path, ref)
		}
		r.unresolved = append(r.unresolved, findings...)
		if len(b.Addresses) == 0 {
			b.Forwarding = model.Forwarding{}
		}
		b.Weight = ptr.Deref(ref.Weight, 1)
		if b.Weight > 0 {
			all = append(all, b)
		}
	}
	return all
}

func (t *translator) resolveBackend(r *route, path string, ref v1.HTTPBackendRef) (b model.Backend, _ []Finding) {
	key := keyIn(r.GetNamespace(), ref.Namespace, ref.Name)
	if to := (Reference{"Service", key}); !t.granted(r.spec.kind, r.GetNamespace(), to) {
		return b, []Finding{notGranted(path, r.spec.kind, to)}
	}
	service := get[*corev1.Service](t.index, "Service", key)
	if service == nil {
		return model.Backend{}, oneFinding(path+".name", backendNotFound, key.Name, "there is no such Service in "+namespacePhrase(key, r.GetNamespace())+"; create it")
	}
	if findings := r.support.service.check(path, service); len(findings) > 0 {
		return b, findings
	}
	i := slices.IndexFunc(service.Spec.Ports, func(p corev1.ServicePort) bool {
		return p.Port == *ref.Port && (p.Protocol == "" || p.Protocol == corev1.ProtocolTCP)
	})
	if i < 0 || validPort(*ref.Port).problem != "" {
		return model.Backend{}, oneFinding(path+".port", backendNotFound, formatValue(ref.Port), "the Service has no such TCP port; name one that it has")
	}
	port := service.Spec.Ports[i]

	r.tlsPolicies = append(r.tlsPolicies, t.tlsPoliciesByService[key]...)
	if policy := t.tlsPolicyFor(key, port.Name); policy != nil {
		if policy.tls == nil {
			return model.Backend{}, oneFinding(path+".name", unsupportedValue, key.Name, fmt.Sprintf("the Service's BackendTLSPolicy %q is invalid; see its status", policy.Name))
		}
		b.TLS = policy.tls
	}
	http2, problem := t.speaksHTTP2(ptr.Deref(port.AppProtocol, ""), b.TLS != nil)
	if problem != "" {
		return model.Backend{}, oneFinding(path+".port", unsupportedProtocol, *port.AppProtocol, problem)
	}
	b.Name = fmt.Sprint(key.String(), ":", port.Port)
	b.HTTP2 = http2 || r.spec.grpc()
	b.Request, b.Response = headerEdits(ref.Filters)

	endpoints := t.endpointsOf(service, port)
	if i := slices.IndexFunc(endpoints.all, t.forbidden.contains); i >= 0 {
		return model.Backend{}, oneFinding(path+".name", unsupportedValue, key.Name, fmt.Sprintf("its endpoint %s is the gateway's own, a loopback or a link-local address; remove it", endpoints.all[i]))
	}
	b.Unready = len(endpoints.inUse) == 0 && (endpoints.hasSlices || isHeadless(service))
	if isHeadless(service) {
		b.Addresses = inOneFamily(endpoints.inUse, service)
	} else if !b.Unready {
		ip, _ := netip.ParseAddr(service.Spec.ClusterIP) // The support table has checked it.
		b.Addresses = []netip.AddrPort{netip.AddrPortFrom(ip, uint16(port.Port))}
	}
	return b, nil
}

func hasClusterIP(s *corev1.Service) bool {
	ip, err := netip.ParseAddr(s.Spec.ClusterIP)
	return err == nil && ip.Zone() == "" && s.Spec.Type != corev1.ServiceTypeExternalName
}

func isHeadless(s *corev1.Service) bool {
	return s.Spec.ClusterIP == corev1.ClusterIPNone && s.Spec.Type != corev1.ServiceTypeExternalName
}

// speaksHTTP2 reads a Service port's appProtocol. It returns a problem for one that the gateway cannot speak.
func (t *translator) speaksHTTP2(appProtocol string, tls bool) (http2 bool, problem string) {
	switch protocol := strings.ToLower(appProtocol); {
	case !t.profile.readsAppProtocol || slices.Contains([]string{"", "http", "tcp", "ws", "kubernetes.io/ws"}, protocol):
		return false, ""
	case slices.Contains([]string{"kubernetes.io/h2c", "h2c", "http2", "grpc"}, protocol):
		return true, ""
	case !slices.Contains([]string{"https", "wss", "kubernetes.io/wss"}, protocol):
		return false, `this appProtocol is not supported; use "http", "kubernetes.io/h2c", "kubernetes.io/ws" or "https"`
	case !tls:
		return false, "a port with this appProtocol needs a BackendTLSPolicy; create one"
	}
	return false, ""
}

// checkHTTP2 finds the edits of a rule that NGINX cannot make for an HTTP/2 backend.
func checkHTTP2(path string, rule *model.Rule) []Finding {
	for _, b := range rule.Backends {
		if !b.HTTP2 {
			continue
		}
		names := slices.Clone(ptr.Deref(rule.Guard, model.Guard{}).Headers)
		for _, edit := range slices.Concat(rule.Request, rule.Response, b.Request, b.Response) {
			names = append(names, edit.Name)
		}
		problem := "the path of a request to an HTTP/2 backend cannot be rewritten; remove the filter"
		if i := slices.IndexFunc(names, func(name string) bool { return len(name) > maxHTTP2Name }); i >= 0 {
			problem = fmt.Sprintf("with an HTTP/2 backend, a header's name has at most %d characters; shorten %q", maxHTTP2Name, names[i])
		} else if rule.Path == nil {
			continue
		}
		return oneFinding(path+".backendRefs", unsupportedProtocol, "", problem)
	}
	return nil
}
