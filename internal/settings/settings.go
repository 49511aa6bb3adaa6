// Package settings turns a HostfenceConfig and the defaults into the one value
// that the manager, the gateway and the command line judge by.
package settings

import (
	"cmp"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/hosts/policy"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/tenancy/defaults"
)

// Settings are immutable. Read them once for each request or pass, so that all of
// it is judged by the same ones.
type Settings struct {
	// HostfenceConfigSpec has every default filled in.
	v1alpha1.HostfenceConfigSpec
	// Namespace is hostfence's own.
	Namespace string
	Extractor claims.Extractor
	// Ownership is false if names have no holders.
	Ownership bool
	// Hairpinning applies to routes outside every tenant.
	Hairpinning policy.Hairpinning
	// Defaults are those in tenants.defaults, or nil.
	Defaults *defaults.Defaults
}

// Inputs are what settings are made from. The zero value gives the defaults.
type Inputs struct {
	// Flags are the command line's.
	Flags Flags
	// Spec must have passed Validate.
	Spec      v1alpha1.HostfenceConfigSpec
	Namespace string
	OpenShift OpenShift
	// IngressClasses say which router serves an Ingress.
	IngressClasses IngressClasses
}

// Settings lets a flag win over the spec, and the spec over OpenShift and the defaults.
func (in Inputs) Settings() *Settings {
	namespace := cmp.Or(in.Namespace, DefaultNamespace)
	spec := withDefaults(in.Flags.override(in.Spec), namespace)
	s := &Settings{HostfenceConfigSpec: spec, Namespace: namespace, Ownership: *spec.Hosts.Ownership}
	s.Hairpinning, _ = compileHairpinning(spec.Gateway) // Validate has reported its errors.
	s.Defaults = defaults.New(spec.Tenants.Defaults)
	s.Extractor.HostAnnotations = spec.Hosts.Annotations
	s.Extractor.OtherKinds, s.Extractor.Sources = spec.Hosts.OtherKinds, spec.Hosts.Sources
	s.Extractor.DeepWildcardClasses = in.IngressClasses.withDeepWildcards(spec.Hosts.DeepWildcardClasses)
	s.Extractor.RankedRuleClasses = in.IngressClasses.withRankedRules()
	s.Extractor.RouteDomains = domains(spec.Hosts.RouteDomains)
	s.Extractor.GeneratedDomains = s.Extractor.RouteDomains
	if len(spec.Hosts.RouteDomains) == 0 {
		s.Extractor.RouteDomains, s.Extractor.GeneratedDomains = in.OpenShift.domains()
	}
	return s
}

// domains leaves out repeats and what is malformed.
func domains(raw []string) (all []hostname.Name) {
	for _, text := range raw {
		if name, err := hostname.Parse(text); err == nil && !slices.Contains(all, name.Base()) {
			all = append(all, name.Base())
		}
	}
	return all
}

// LastGood returns the config's spec or, if that is malformed, the one that its
// status records as in force. It returns nil if neither is well formed.
func LastGood(config *v1alpha1.HostfenceConfig) *v1alpha1.HostfenceConfigSpec {
	for _, spec := range []*v1alpha1.HostfenceConfigSpec{&config.Spec, config.Status.InForce} {
		if spec != nil && len(Validate(*spec)) == 0 {
			return spec
		}
	}
	return nil
}

// OpenShift is what an OpenShift cluster says about its routers. It is zero on other clusters.
type OpenShift struct {
	// Ingress is the spec of the cluster's ingress configuration.
	Ingress     configv1.IngressSpec
	Controllers []*operatorv1.IngressController
}

// domains returns those under which a Route's subdomain is served, and the one of generated hosts.
func (o OpenShift) domains() (served, generated []hostname.Name) {
	var routers []string
	for _, c := range o.Controllers {
		routers = append(routers, cmp.Or(c.Status.Domain, c.Spec.Domain))
	}
	slices.Sort(routers)
	return domains(append([]string{o.Ingress.Domain}, routers...)), domains([]string{cmp.Or(o.Ingress.AppsDomain, o.Ingress.Domain)})
}

const (
	// DefaultNamespace is where hostfence is installed unless it is told otherwise.
	DefaultNamespace = "hostfence-system"
	// DefaultGatewayClass is the class that the gateway serves unless it is told otherwise.
	DefaultGatewayClass = "hostfence"
)

// withDefaults fills in what is unset. namespace is hostfence's own.
func withDefaults(spec v1alpha1.HostfenceConfigSpec, namespace string) v1alpha1.HostfenceConfigSpec {
	spec.Hosts.Ownership = cmp.Or(spec.Hosts.Ownership, new(true))
	spec.Hosts.OtherKinds = cmp.Or(spec.Hosts.OtherKinds, v1alpha1.OtherKindsEnforce)
	spec.Hosts.Sources = withoutBuiltIn(spec.Hosts.Sources)
	spec.Tenants.ReadableByMembers = cmp.Or(spec.Tenants.ReadableByMembers, new(true))
	spec.Gateway.ClassName = cmp.Or(spec.Gateway.ClassName, DefaultGatewayClass)
	spec.Gateway.Profile = cmp.Or(spec.Gateway.Profile, v1alpha1.ProfileStandard)
	if spec.Gateway.RouteServices.PlatformNamespaces == nil {
		spec.Gateway.RouteServices.PlatformNamespaces = tenancy.PlatformPatterns(namespace)
	}
	spec.Limits = withDefaultLimits(spec.Limits)
	return spec
}

// withoutBuiltIn leaves out the entries that were written before their kind was built in.
func withoutBuiltIn(sources []v1alpha1.HostSource) []v1alpha1.HostSource {
	builtIn := claims.KindsByName()
	return slices.DeleteFunc(slices.Clone(sources), func(s v1alpha1.HostSource) bool {
		return builtIn[schema.GroupKind{Group: s.Group, Kind: s.Kind}].WasSource
	})
}

func withDefaultLimits(l v1alpha1.Limits) v1alpha1.Limits {
	l.NamesPerObject = cmp.Or(l.NamesPerObject, 1024)
	l.RulesPerObject = cmp.Or(l.RulesPerObject, 10_000)
	l.NamesPerTenant = cmp.Or(l.NamesPerTenant, 10_000)
	l.HostEntriesPerTenant = cmp.Or(l.HostEntriesPerTenant, 100_000)
	l.FindingsPerCheck = cmp.Or(l.FindingsPerCheck, 10_000)
	l.GatewayEntriesPerTenant = cmp.Or(l.GatewayEntriesPerTenant, 10_000)
	l.RequestsPerTenant = cmp.Or(l.RequestsPerTenant, 2048)
	l.GatewayReloadsPerMinute = cmp.Or(l.GatewayReloadsPerMinute, 30)
	l.GatewayDrainingWorkers = cmp.Or(l.GatewayDrainingWorkers, 200)
	l.GatewayDrainingMiB = cmp.Or(l.GatewayDrainingMiB, 1536)
	l.CertificatesPerChain = cmp.Or(l.CertificatesPerChain, 10)
	l.CertificatesPerBundle = cmp.Or(l.CertificatesPerBundle, 200)
	l.CertificatesPerTenant = cmp.Or(l.CertificatesPerTenant, 50)
	l.NewCertificatesPerDay = cmp.Or(l.NewCertificatesPerDay, 20)
	l.PendingCertificatesPerTenant = cmp.Or(l.PendingCertificatesPerTenant, 10)
	return l
}
