package settings

import (
	"errors"
	"net/netip"
	"reflect"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/hosts/policy"
	"github.com/hostfence/hostfence/internal/tenancy/rules"
)

// Validate finds all that makes the spec malformed.
func Validate(spec v1alpha1.HostfenceConfigSpec) field.ErrorList {
	hosts := field.NewPath("spec", "hosts")
	return slices.Concat(
		checkEach(hosts.Child("routeDomains"), spec.Hosts.RouteDomains, checkDomain),
		checkEach(hosts.Child("annotations"), spec.Hosts.Annotations, checkAnnotation),
		checkEach(hosts.Child("deepWildcardClasses"), spec.Hosts.DeepWildcardClasses, checkIngressClass),
		checkOneOf(hosts.Child("otherKinds"), spec.Hosts.OtherKinds, v1alpha1.OtherKindsWarn, v1alpha1.OtherKindsEnforce, v1alpha1.OtherKindsIgnore),
		validateSources(hosts.Child("sources"), spec.Hosts.Sources),
		checkEach(field.NewPath("spec", "rules", "platformImages"), spec.Rules.PlatformImages, rules.CheckImage),
		validateDefaults(spec.Tenants.Defaults),
		validateGateway(spec.Gateway),
		validateLimits(field.NewPath("spec", "limits"), spec.Limits),
	)
}

// validateLimits repeats the CRD's minimum, which a file that is checked offline never meets.
func validateLimits(path *field.Path, limits v1alpha1.Limits) (errs field.ErrorList) {
	for f, value := range reflect.ValueOf(limits).Fields() {
		if name, _, _ := strings.Cut(f.Tag.Get("json"), ","); value.Int() < 0 {
			errs = append(errs, field.Invalid(path.Child(name), value.Int(), "write a positive number, or remove the field to get the default"))
		}
	}
	return errs
}

func checkEach(path *field.Path, entries []string, check func(string) error) (errs field.ErrorList) {
	for i, entry := range entries {
		if err := check(entry); err != nil {
			errs = append(errs, field.Invalid(path.Index(i), entry, err.Error()))
		}
	}
	return errs
}

// checkOneOf lets an empty value pass, which stands for the default.
func checkOneOf[T ~string](path *field.Path, value T, known ...T) field.ErrorList {
	if value != "" && !slices.Contains(known, value) {
		return field.ErrorList{field.NotSupported(path, value, known)}
	}
	return nil
}

func checkIngressClass(name string) error {
	if len(validation.IsDNS1123Subdomain(name)) > 0 {
		return errors.New("write the name of an IngressClass: lower-case letters, digits, hyphens and dots")
	}
	return nil
}

func checkDomain(raw string) error {
	_, err := hostname.Parse(raw)
	return err
}

func checkAnnotation(key string) error {
	// The host webhook's match condition takes a change of this one for no change.
	if key == corev1.LastAppliedConfigAnnotation {
		return errors.New("kubectl keeps a copy of the object there, not a list of hosts; remove it")
	}
	if problems := validation.IsQualifiedName(strings.ToLower(key)); len(problems) > 0 {
		return errors.New(problems[0])
	}
	return nil
}

var namespacePattern = regexp.MustCompile(`^[-a-z0-9*]+$`)

func validateGateway(g v1alpha1.GatewaySettings) field.ErrorList {
	path := field.NewPath("spec", "gateway")
	_, errs := compileHairpinning(g)
	if g.ClassName != "" && len(validation.IsDNS1123Subdomain(g.ClassName)) > 0 {
		errs = append(errs, field.Invalid(path.Child("className"), g.ClassName, "write the name of a GatewayClass: lower-case letters, digits, hyphens and dots"))
	}
	// Strict would move every internal Gateway to the shared address.
	if g.Profile == v1alpha1.ProfileStrict && g.AddressPerGateway {
		errs = append(errs, field.Forbidden(path.Child("addressPerGateway"), "the profile Strict has one address only; remove this field, or use the profile Standard"))
	}
	return slices.Concat(errs,
		checkOneOf(path.Child("profile"), g.Profile, v1alpha1.ProfileStandard, v1alpha1.ProfileStrict),
		checkEach(path.Child("trustedProxies"), g.TrustedProxies, checkCIDR),
		checkEach(path.Child("routeServices", "platformNamespaces"), g.RouteServices.PlatformNamespaces, checkNamespacePattern))
}

// compileHairpinning reads the allowlist as a Tenant's is read.
func compileHairpinning(g v1alpha1.GatewaySettings) (policy.Hairpinning, field.ErrorList) {
	allowlist := field.NewPath("spec", "gateway", "routeServices", "hairpinning", "allowlist")
	h := g.RouteServices.Hairpinning
	return policy.CompileHairpinning(v1beta3.Hairpinning{Enabled: &h.Enabled, Allowlist: h.Allowlist}, allowlist)
}

func checkCIDR(raw string) error {
	if _, err := netip.ParsePrefix(raw); err != nil {
		return errors.New("write a range such as 10.0.0.0/8, or 10.1.2.3/32 for one address")
	}
	return nil
}

func checkNamespacePattern(pattern string) error {
	if !namespacePattern.MatchString(pattern) {
		return errors.New("write the name of one namespace, with * for any text, such as infra-*")
	}
	return nil
}

var (
	kindName  = regexp.MustCompile(`^[A-Z][A-Za-z0-9]*$`)
	fieldPath = regexp.MustCompile(`^spec(\.[A-Za-z0-9_-]+(\[\])?)+$`)
)

// validateSources also keeps the text safe: a group and a kind become part of a match condition.
func validateSources(path *field.Path, sources []v1alpha1.HostSource) (errs field.ErrorList) {
	builtIn, seen := claims.KindsByName(), map[schema.GroupKind]bool{}
	for i, s := range sources {
		at, name := path.Index(i), schema.GroupKind{Group: s.Group, Kind: s.Kind}
		if !strings.Contains(s.Group, ".") || len(validation.IsDNS1123Subdomain(s.Group)) > 0 {
			errs = append(errs, field.Invalid(at.Child("group"), s.Group, "write the API group of a custom resource without its version, such as example.com"))
		}
		switch kind, isBuiltIn := builtIn[name]; {
		case !kindName.MatchString(s.Kind):
			errs = append(errs, field.Invalid(at.Child("kind"), s.Kind, "write the kind as a manifest does, such as Site"))
		case isBuiltIn && !kind.WasSource:
			errs = append(errs, field.Invalid(at.Child("kind"), s.Kind, "this kind is built in; remove the entry"))
		case seen[name]:
			errs = append(errs, field.Invalid(at.Child("kind"), s.Kind, "an earlier entry has this kind; list all its fields there"))
		}
		seen[name] = true
		if len(s.Fields) == 0 {
			errs = append(errs, field.Required(at.Child("fields"), "list the fields that hold hostnames"))
		}
		errs = slices.Concat(errs, checkEach(at.Child("fields"), s.Fields, checkPath),
			checkOneOf(at.Child("purpose"), s.Purpose, v1alpha1.PurposeTraffic, v1alpha1.PurposeDNS, v1alpha1.PurposeCertificate),
			checkOneOf(at.Child("wildcardDepth"), s.WildcardDepth, v1alpha1.DepthOneLabel, v1alpha1.DepthAny))
	}
	return errs
}

func checkPath(path string) error {
	if path != "metadata.name" && !fieldPath.MatchString(path) {
		return errors.New("write a path such as spec.host or spec.domains[].name, or metadata.name")
	}
	return nil
}
