// Package claims reduces every kind of object that can take traffic for a
// hostname to one input: the list of what it claims.
package claims

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"
	"unique"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/hostfence/hostfence/internal/hosts/hostname"
)

// Source is the sort of field that a claim comes from.
type Source uint8

const (
	// FromRule is an Ingress rule, or the hosts of a Route or Gateway API route.
	FromRule Source = iota
	FromDefaultBackend
	FromTLS
	FromListener
	// FromParent is the listener that a route without hostnames attaches to.
	FromParent
	FromAnnotation
	// FromStatus is a host in a Route's status that its spec does not claim.
	FromStatus
	// FromPath is a path, or a matcher for paths, that can break out of a router's rule.
	FromPath
	// FromSnippet is raw configuration for a router, in an annotation or a field.
	FromSnippet
	// FromPods is the wildcard for the names that external-dns gives the Pods of a headless Service.
	FromPods
	// FromParentRouter is a host that a child router of Traefik takes from its parent.
	FromParentRouter
)

// Claim is one host that one field of an object asks traffic for. It is a name, a malformed
// name or a catch-all, which takes every host.
type Claim struct {
	// Field is the path of the field, such as spec.rules[0].host.
	Field string
	// Host is zero for a malformed name and for a catch-all.
	Host hostname.Pattern
	// Raw is the text of a malformed name. For a catch-all it tells apart two with the same
	// Source: it is a listener's port, for example.
	Raw string
	// Problem says what is wrong with a malformed name, or why the field is a
	// catch-all, and what to write instead.
	Problem  string
	Source   Source
	CatchAll bool
	// Generated marks the host that OpenShift would generate for this Route.
	Generated bool
	// Redirect marks a name that from-to-www-redirect adds, such as www.a.dev for a.dev.
	Redirect bool
	// Solver marks a name of which the object takes only ACME challenges. See IsSolver.
	Solver bool
	// Certificate marks a name that is only certified. Another tenant's is refused, and it holds none.
	Certificate bool
	// BeatsExactNames marks a wildcard on a router whose rules have priorities, so that it can take the requests for an exact name under it.
	BeatsExactNames bool
	// Warn marks a claim that is judged as in Warn mode, whatever the Tenant's, because of hosts.otherKinds.
	Warn bool

	// pattern marks a catch-all such as shop.*, of which an object may have any number.
	pattern bool
}

// Malformed reports whether the field holds something that is not a hostname.
func (c Claim) Malformed() bool { return !c.CatchAll && c.Host.Name == "" }

// Routes reports whether the claim takes traffic for a particular name or wildcard, and so may hold it.
func (c Claim) Routes() bool { return c.Contends() && !c.Certificate }

// Contends reports whether the claim is refused if another tenant holds the name. A
// wildcard in an Ingress's spec.tls is not: it only selects a certificate.
func (c Claim) Contends() bool {
	return c.Host.Name != "" && (c.Source != FromTLS || !c.Host.Name.IsWildcard())
}

// String is the host as reports show it: "*" for a catch-all.
func (c Claim) String() string {
	switch {
	case c.CatchAll:
		return "*"
	case c.Malformed():
		return c.Raw
	}
	return string(c.Host.Name)
}

// Key is equal for claims that take the same traffic, whichever fields they are in.
type Key struct {
	host             hostname.Pattern
	routes, contends bool
	beatsExactNames  bool
	raw              string
	catchAll, solver bool
	source           Source
}

// Key identifies the claim across an update.
func (c Claim) Key() Key {
	k := Key{host: c.Host, routes: c.Routes(), contends: c.Contends(), beatsExactNames: c.BeatsExactNames, raw: c.Raw, catchAll: c.CatchAll, solver: c.Solver}
	if c.CatchAll {
		k.source = c.Source
	}
	return k
}

// Ref names an object. A kind is known by its group too: Istio and Gateway API both have a Gateway.
type Ref struct {
	Group, Kind, Namespace, Name string
}

func (r Ref) GroupKind() schema.GroupKind { return schema.GroupKind{Group: r.Group, Kind: r.Kind} }

func (r Ref) String() string { return r.Kind + " " + r.Namespace + "/" + r.Name }

// Compare orders by kind, namespace, name and group.
func (r Ref) Compare(other Ref) int {
	return cmp.Or(cmp.Compare(r.Kind, other.Kind), cmp.Compare(r.Namespace, other.Namespace), cmp.Compare(r.Name, other.Name), cmp.Compare(r.Group, other.Group))
}

// Age orders objects by creation.
type Age struct {
	Created time.Time
	// Serial is the resourceVersion. It breaks ties, since Created has whole seconds only.
	Serial uint64
}

// Compare is negative if a is the older.
func (a Age) Compare(b Age) int {
	return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.Serial, b.Serial))
}

// Object is all that hostfence keeps of an object that claims hosts.
type Object struct {
	Ref
	UID types.UID
	Age Age
	// Claims are those that the object makes by itself, in field order. Resolve
	// adds the ones that depend on other objects.
	Claims []Claim
	// Rules counts the entries of an Ingress's spec.rules and spec.tls. It is 0 for other
	// kinds, whose schemas bound their lists.
	Rules int
	// Parents is set only for a route without hostnames.
	Parents []Parent
	// Listeners maps a listener's name to its hostname, which is zero if it has none.
	// It is nil for an Ingress or a route.
	Listeners map[string]hostname.Name
	// Class is a Gateway's gatewayClassName, and empty for other kinds.
	Class string
	// Gateway is a ListenerSet's parent, and nil for other kinds.
	Gateway *Ref
	// Offer is a Gateway's OfferOf, and 0 for other kinds.
	Offer uint64
	// OnlyRedirects is true for an HTTPRoute without hostnames whose every rule redirects.
	OnlyRedirects bool

	// warn is Claim.Warn for the claims that the object inherits.
	warn bool
	// serviceNamespaces are those that the claims name as a Service's, such as shop in web.shop.svc.
	serviceNamespaces []string
}

// Intern makes o share the strings that other objects and its own claims repeat. It is worth its time
// only for an object that is kept.
func (o *Object) Intern() {
	o.Namespace = unique.Make(o.Namespace).Value()
	for i := range o.Claims {
		c := &o.Claims[i]
		c.Field, c.Host.Name = unique.Make(c.Field).Value(), unique.Make(c.Host.Name).Value()
	}
}

// maxRaw bounds how much of a malformed name is kept and repeated.
const maxRaw, digestBytes = 300, 8

func named(field, raw string, source Source, reach hostname.Reach) Claim {
	name, err := hostname.Parse(raw)
	if err != nil {
		return Claim{Field: field, Source: source, Raw: clip(raw), Problem: err.Error()}
	}
	return Claim{Field: field, Source: source, Host: name.Reaching(reach)}
}

func catchAll(field string, source Source, raw, problem string) Claim {
	return Claim{Field: field, Source: source, CatchAll: true, Raw: clip(raw), Problem: problem}
}

// clip ends a long text with its digest. Otherwise an update could add a name after the cut, and count as unchanged.
func clip(s string) string {
	if len(s) <= maxRaw {
		return s
	}
	digest := sha256.Sum256([]byte(s))
	return fmt.Sprintf("%s...%x", strings.ToValidUTF8(s[:maxRaw-2*digestBytes], ""), digest[:digestBytes])
}

func uncheckable(field, pattern string, source Source) Claim {
	c := catchAll(field, source, pattern,
		fmt.Sprintf("The pattern %q cannot be checked name by name: list the names instead", clip(pattern)))
	c.pattern = true
	return c
}

// glob reads a name in which "*" and "?" may stand anywhere. It claims the narrowest wildcard that
// covers the pattern, such as *.a.dev for shop-*.a.dev. One such as shop.* is a catch-all.
func glob(field, pattern string, source Source) Claim {
	last := strings.LastIndexAny(pattern, "*?")
	if last < 0 {
		return named(field, pattern, source, hostname.AnyDepth)
	}
	if _, domain, _ := strings.Cut(pattern[last:], "."); domain != "" {
		return named(field, "*."+domain, source, hostname.AnyDepth)
	}
	if pattern == "*" {
		return everyHost(field, source)
	}
	return uncheckable(field, pattern, source)
}

func everyHost(field string, source Source) Claim {
	return catchAll(field, source, "*", `"*" matches every host: list the names instead`)
}
