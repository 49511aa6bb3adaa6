package translate

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/internal/gateway/model"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
)

// These are the checks of the support table that need more than a line.

func availablePort(l listenerToCheck) fault {
	if l.anyPort {
		return validPort(l.Port)
	}
	want, known := map[v1.ProtocolType]v1.PortNumber{v1.HTTPProtocolType: 80, v1.HTTPSProtocolType: 443}[l.Protocol]
	return require(!known || l.Port == want, l.Port, fmt.Sprintf("use %d for %s", want, l.Protocol))
}

func tlsForHTTPS(l v1.Listener) fault {
	if l.Protocol == v1.HTTPProtocolType {
		return require(l.TLS == nil, l.TLS, "remove it, or use the protocol HTTPS")
	}
	return require(l.Protocol != v1.HTTPSProtocolType || l.TLS != nil, "", "HTTPS needs it, with one entry in certificateRefs")
}

func hasIssuer(t v1.ListenerTLSConfig) bool {
	_, has := t.Options[IssuerOption]
	return has
}

// issuerOption accepts no option but IssuerOption. With a refusal, which says why, it does not accept that either.
func issuerOption(refusal string) func(v1.ListenerTLSConfig) fault {
	return func(t v1.ListenerTLSConfig) fault {
		switch {
		case len(t.Options) == 0:
			return fault{}
		case refusal != "" && hasIssuer(t):
			return fault{IssuerOption, refusal}
		case refusal != "":
			return refuseIfSet(true, t.Options)
		case len(t.Options) > 1 || !hasIssuer(t):
			return fault{formatValue(t.Options), "the only option is " + IssuerOption + "; remove any other"}
		}
		return require(len(validation.IsDNS1123Subdomain(string(t.Options[IssuerOption]))) == 0, t.Options, "write the name of a cert-manager ClusterIssuer")
	}
}

func listenerName(raw v1.Hostname) fault {
	if raw == "" {
		return fault{}
	}
	return anyName(raw)
}

func exactName[S ~string](raw S) fault {
	name, err := hostname.Parse(string(raw))
	if name.IsWildcard() {
		err = errors.New("a wildcard is not supported here; name each host")
	}
	return faultIf(raw, err)
}

// nameOf is zero for an empty or malformed name.
func nameOf[S ~string](raw S) hostname.Name {
	name, _ := hostname.Parse(string(raw))
	return name
}

func validPort(port v1.PortNumber) fault {
	return require(port > 0 && port <= math.MaxUint16, port, "use a port from 1 to 65535")
}

func validWeight(weight int32) fault {
	return require(weight >= 0 && weight <= 1_000_000, weight, "use a weight from 0 to 1000000")
}

func pathType(m v1.HTTPRouteMatch) v1.PathMatchType {
	return ptr.Deref(ptr.Deref(m.Path, v1.HTTPPathMatch{}).Type, v1.PathMatchPathPrefix)
}

func pathValue(m v1.HTTPRouteMatch) string {
	return ptr.Deref(ptr.Deref(m.Path, v1.HTTPPathMatch{}).Value, "/")
}

func safePath(m v1.HTTPRouteMatch) fault {
	if pathType(m) == v1.PathMatchRegularExpression {
		return fault{} // The type is reported already.
	}
	_, err := model.CheckPath(pathValue(m))
	return faultIf(pathValue(m), err)
}

func anyName(raw v1.Hostname) fault {
	_, err := hostname.Parse(string(raw))
	return faultIf(raw, err)
}

func ipAddresses(addresses []v1.GatewaySpecAddress) fault {
	return require(!slices.ContainsFunc(addresses, func(a v1.GatewaySpecAddress) bool {
		return ptr.Deref(a.Type, v1.IPAddressType) != v1.IPAddressType
	}), addresses, `use the type "IPAddress"`)
}

func validSelector(selector *metav1.LabelSelector) fault {
	_, err := metav1.LabelSelectorAsSelector(selector)
	return faultIf(selector, err)
}

// validDuration repeats the CRD's pattern, because `hostfence check` reads files that no API server has validated.
func validDuration(text v1.Duration) fault {
	d, err := time.ParseDuration(string(text))
	return require(err == nil && (d == 0 || d >= time.Millisecond), text, `write a duration such as "30s" or "500ms"`)
}

func sentPath(path string) fault { return faultIf(path, model.CheckSentPath(path)) }

func grpcName(name string) fault { return faultIf(name, model.CheckGRPCName(name)) }

func tokens[S ~string](names []S) fault { return faultIf(names, model.CheckTokens(toStrings(names))) }

// settableInResponse refuses the headers that NGINX always writes itself.
func settableInResponse(h v1.HTTPHeader) fault {
	return require(!slices.Contains([]string{"date", "server"}, strings.ToLower(string(h.Name))), h.Name, "NGINX writes this header itself; remove the entry")
}

// requiredForType refuses a filter of the given type that lacks that type's field.
func requiredForType[V any](f v1.HTTPRouteFilter, kind v1.HTTPRouteFilterType, field *V) fault {
	return require(f.Type != kind || field != nil, "", "it is required for this type")
}
