package cli

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/testing/fixture"
)

// siteMember is an editor in every tenant of every site.
const siteMember = "site-developer"

// site is a small random cluster: two tenants and five namespaces, which compete for the few names of one domain.
type site struct {
	name, domain string
	random       *rand.Rand
	// outside are the namespaces that no tenant has adopted yet.
	outside []string
	tenants []*v1beta3.Tenant
	objects []client.Object
	serial  int
	history []client.Object
}

type violation struct {
	Tenant string
	v1beta3.HostViolation
}

func newSite(name string, random *rand.Rand) *site {
	return &site{name: name, domain: name + ".example.com", random: random}
}

func pick[T any](s *site, from ...T) T { return from[s.random.IntN(len(from))] }

func (s *site) host() string {
	return pick(s, "a.", "a.", "b.", "b.", "a.sub.", "b.sub.", "*.", "*.sub.") + s.domain
}

// initial are the namespaces, the objects that were there before any Tenant, and then the Tenants.
func (s *site) initial() (all []client.Object) {
	for i := range 5 {
		namespace := fmt.Sprint(s.name, "-", i)
		s.outside = append(s.outside, namespace)
		all = append(all, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}})
	}
	for range 7 {
		s.accept(s.object(pick(s, s.outside...)))
	}
	for _, colour := range []string{"red", "blue"} {
		t := &v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: s.name + "-" + colour}}
		t.Spec.AccessControl.Editors.Users = []string{siteMember}
		t.Spec.HostValidationConfig, t.Spec.Namespaces.WithoutTenantPrefix = s.policy(), []string{s.outside[0]}
		s.accept(t)
	}
	for _, object := range s.history {
		all = append(all, object.DeepCopyObject().(client.Object))
	}
	return all
}

func (s *site) object(namespace string) client.Object {
	s.serial++
	return s.build(pick(s, "ingress", "route", "httproute"), namespace, fmt.Sprint(s.name, "-", s.serial), s.host())
}

// build puts the kind at the end of the name.
func (*site) build(kind, namespace, name string, hosts ...string) (object client.Object) {
	switch kind {
	case "ingress":
		object = fixture.Ingress(namespace, hosts...)
	case "route":
		object = fixture.Route(namespace, strings.Replace(hosts[0], "*", "a", 1))
	default:
		object = fixture.HTTPRoute(namespace, hosts...)
	}
	object.SetName(name + "." + kind)
	return object
}

func (s *site) policy() *fixture.Policy {
	p := &fixture.Policy{Mode: pick(s, v1beta3.ModeEnforce, v1beta3.ModeWarn), DenyWildcards: new(s.random.IntN(8) == 0)}
	for range s.random.IntN(3) {
		p.Allowed = append(p.Allowed, s.host())
	}
	p.AllowedDomains = pick(s, nil, []string{s.domain}, []string{s.domain}, []string{"sub." + s.domain})
	if s.random.IntN(4) == 0 {
		p.Shared = []string{s.host()}
	}
	exclusive := pick(s, "", "", "", "", s.domain, "sub."+s.domain)
	if exclusive != "" && !slices.ContainsFunc(s.tenants, func(t *v1beta3.Tenant) bool {
		return slices.Contains(t.Spec.HostValidationConfig.ExclusiveDomains, exclusive)
	}) {
		p.ExclusiveDomains = []string{exclusive}
	}
	return p
}

// edit changes one Tenant's policy, adopts a namespace, or does both.
func (s *site) edit() client.Object {
	t, change := pick(s, s.tenants...).DeepCopy(), s.random.IntN(3)
	if change > 0 && len(s.outside) > 1 {
		t.Spec.Namespaces.WithoutTenantPrefix = append(t.Spec.Namespaces.WithoutTenantPrefix, s.outside[0])
	}
	if change < 2 || len(s.outside) == 1 {
		t.Spec.HostValidationConfig = s.policy()
	}
	return t
}

func (s *site) tenantNamespace() string {
	return pick(s, pick(s, s.tenants...).Spec.Namespaces.WithoutTenantPrefix...)
}

// request is a new object, a stored one as it is, or a stored one with other hosts.
func (s *site) request() client.Object {
	stored := pick(s, s.objects...)
	name, kind, _ := strings.Cut(stored.GetName(), ".")
	switch change := s.random.IntN(3); {
	case change == 0 || slices.Contains(s.outside, stored.GetNamespace()):
		return s.object(s.tenantNamespace())
	case change == 1:
		return stored
	}
	return s.build(kind, stored.GetNamespace(), name, slices.Compact([]string{s.host(), s.host()})...)
}

// accept notes a write.
func (s *site) accept(object client.Object) {
	s.history = append(s.history, object)
	if t, ok := object.(*v1beta3.Tenant); ok {
		s.tenants = append(slices.DeleteFunc(s.tenants, func(old *v1beta3.Tenant) bool { return old.Name == t.Name }), t)
		s.outside = slices.DeleteFunc(s.outside, func(namespace string) bool { return slices.Contains(t.Spec.Namespaces.WithoutTenantPrefix, namespace) })
		return
	}
	s.objects = append(slices.DeleteFunc(s.objects, func(old client.Object) bool { return old.GetName() == object.GetName() }), object)
}

func (s *site) own(all []violation) []violation {
	return slices.DeleteFunc(slices.Clone(all), func(v violation) bool { return !strings.HasPrefix(v.Tenant, s.name+"-") })
}

// impact is what a dry run of next must warn of: each new violation, and on leaving Warn mode all of the tenant's own.
func (s *site) impact(next *v1beta3.Tenant, before, after []violation) (lines []string) {
	stored := s.tenants[slices.IndexFunc(s.tenants, func(t *v1beta3.Tenant) bool { return t.Name == next.Name })]
	if equality.Semantic.DeepEqual(stored.Spec, next.Spec) {
		return nil
	}
	tightens := stored.Spec.HostValidationConfig.Mode == v1beta3.ModeWarn && next.Spec.HostValidationConfig.Mode != v1beta3.ModeWarn
	for _, v := range s.own(after) {
		of := fmt.Sprintf(" of tenant %q", v.Tenant)
		if v.Tenant == next.Name {
			of = ""
		}
		// Another tenant's name that is no longer claimed may still break that tenant's own policy, as it did before.
		claimed := v
		claimed.Reason = v1beta3.HostClaimed
		if of != "" && slices.Contains(before, claimed) {
			continue
		}
		if !slices.Contains(before, v) || (of == "" && tightens) {
			lines = append(lines, fmt.Sprintf("Impact: %s %s/%s%s would be in violation: %s for %q.", v.Kind, v.Namespace, v.Name, of, v.Reason, v.Host))
		}
	}
	return lines
}

// describe lists the site's writes for a failure's message, and then next unless it is nil.
func (s *site) describe(next client.Object) string {
	var text strings.Builder
	for _, object := range append(slices.Clone(s.history), next) {
		encoded, _ := json.Marshal(object)
		fmt.Fprintf(&text, "%s\n", encoded)
	}
	return text.String()
}
