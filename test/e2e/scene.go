// Package e2e judges an installed hostfence from outside. Specs needs only the Kubernetes API, so test/install runs it too,
// on each installer. The scenes that need Pods are in the files with the build tag e2e, which `make test-e2e` runs.
package e2e

import (
	"context"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/scheme"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

// Specs declares the suite. It calls administrator once, before the first spec.
func Specs(administrator func() *rest.Config) bool {
	return Describe("hostfence", Label("api"), Ordered, func() {
		s := &scene{}
		BeforeAll(func(ctx context.Context) {
			s.connect(administrator())
			s.ensureRouteKinds(ctx)
			DeferCleanup(s.cleanUp)
			s.red, s.blue = s.onboard(ctx, "red"), s.onboard(ctx, "blue")
		})
		Describe("for a tenant's developer", s.developerSpecs)
		Describe("for a platform engineer", s.platformSpecs)
	})
}

type scene struct {
	config    *rest.Config
	platform  client.Client
	red, blue *team
	// teams is all that cleanUp removes.
	teams []*team
}

// A team is a Tenant with one namespace, and a domain that is reserved never to resolve.
type team struct {
	name, namespace, domain string
	// developer is an owner: the user NAME-developer, in the group NAME.
	developer client.Client
}

func (t *team) host(label string) string { return label + "." + t.domain }

func (t *team) tenant() *v1beta3.Tenant {
	return &v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: t.name}}
}

func (s *scene) connect(administrator *rest.Config) {
	GinkgoHelper()
	log.SetLogger(logr.Discard())
	s.config = administrator
	s.platform = s.as(rest.ImpersonationConfig{})
}

func (s *scene) as(user rest.ImpersonationConfig) client.Client {
	GinkgoHelper()
	config := rest.CopyConfig(s.config)
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{}
	if user.UserName != "" {
		config.Impersonate = user
	}
	c, err := client.New(config, client.Options{Scheme: scheme.New()})
	Expect(err).NotTo(HaveOccurred())
	return c
}

// onboard returns once the team's developer may use its domain. The changes edit the Tenant before it is created.
func (s *scene) onboard(ctx context.Context, colour string, changes ...func(*team, *v1beta3.TenantSpec)) *team {
	GinkgoHelper()
	name := UniqueName("e2e-" + colour)
	t := &team{name: name, namespace: name + "-dev", domain: name + ".hostfence.test"}
	t.developer = s.as(rest.ImpersonationConfig{UserName: name + "-developer", Groups: []string{name}})
	s.teams = append(s.teams, t)

	tenant := t.tenant()
	tenant.Spec = v1beta3.TenantSpec{
		Namespaces:           v1beta3.Namespaces{WithTenantPrefix: []string{"dev"}},
		AccessControl:        v1beta3.AccessControl{Owners: v1beta3.Members{Groups: []string{name}}},
		HostValidationConfig: &Policy{AllowedDomains: []string{t.domain}, DenyWildcards: new(true)},
	}
	for _, change := range changes {
		change(t, &tenant.Spec)
	}
	Eventually(ctx, func() error { return s.platform.Create(ctx, tenant) }).WithTimeout(time.Minute).Should(Succeed(), "is hostfence installed and ready?")
	Eventually(s.condition).WithArguments(ctx, t, v1beta3.ConditionReady).Should(HaveField("Status", metav1.ConditionTrue))
	Eventually(try).WithArguments(ctx, t.developer, Ingress(t.namespace, t.host("www"))).Should(Succeed())
	return t
}

func (s *scene) stored(ctx context.Context, t *team) *v1beta3.Tenant {
	GinkgoHelper()
	tenant := t.tenant()
	Expect(s.platform.Get(ctx, client.ObjectKeyFromObject(tenant), tenant)).To(Succeed())
	return tenant
}

// condition is empty until it describes the current generation.
func (s *scene) condition(ctx context.Context, t *team, kind string) metav1.Condition {
	tenant := s.stored(ctx, t)
	if c := meta.FindStatusCondition(tenant.Status.Conditions, kind); c != nil && c.ObservedGeneration == tenant.Generation {
		return *c
	}
	return metav1.Condition{}
}

func (s *scene) change(ctx context.Context, t *team, change func(*v1beta3.TenantSpec)) error {
	tenant := s.stored(ctx, t)
	patch := client.MergeFrom(tenant.DeepCopy())
	change(&tenant.Spec)
	return s.platform.Patch(ctx, tenant, patch)
}

// try returns the verdict on creating object, and stores nothing.
func try(ctx context.Context, c client.Client, object client.Object) error {
	return c.Create(ctx, object.DeepCopyObject().(client.Object), client.DryRunAll)
}

// create retries, since each replica learns of a change in its own time.
func create(ctx context.Context, c client.Client, object client.Object) {
	GinkgoHelper()
	Eventually(func() error { return c.Create(ctx, object) }).Should(Succeed())
}

func (s *scene) cleanUp(ctx context.Context) {
	var objects []client.Object
	for _, t := range s.teams {
		objects = append(objects, t.tenant())
		var namespaces corev1.NamespaceList
		Expect(s.platform.List(ctx, &namespaces, client.MatchingLabels{TenantLabel: t.name})).To(Succeed())
		for _, namespace := range namespaces.Items {
			objects = append(objects, &namespace)
		}
	}
	s.remove(ctx, objects...)
	// The manager would release these too, but only after its grace period.
	for _, t := range s.teams {
		Expect(s.platform.DeleteAllOf(ctx, &v1alpha1.HostClaim{}, client.MatchingFields{"spec.tenant": t.name})).To(Succeed())
	}
}

// remove returns once the objects are gone.
func (s *scene) remove(ctx context.Context, objects ...client.Object) {
	GinkgoHelper()
	for _, object := range objects {
		Expect(client.IgnoreNotFound(s.platform.Delete(ctx, object))).To(Succeed())
	}
	for _, object := range objects {
		Eventually(func() error { return s.platform.Get(ctx, client.ObjectKeyFromObject(object), object) }).
			WithTimeout(3*time.Minute).WithPolling(100*time.Millisecond).Should(MatchError(ContainSubstring("not found")), object.GetName())
	}
}
