package apply

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/hostfence/hostfence/api/v1beta1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/scheme"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/tenancy/defaults"
)

// The tests write into one namespace. What a real API server adds is tested in test/tenants and test/outage.
const namespace = "shop"

// inputs are those of an isolated Tenant with one owner, amy.
func inputs(tenant string) tenancy.Inputs {
	t := &v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: tenant, UID: types.UID(tenant), Generation: 1}}
	t.Spec.AccessControl.Owners.Users, t.Spec.Network.Isolate = []string{"amy"}, new(true)
	return tenancy.Inputs{Tenant: t, ReadableByMembers: true}
}

func namespaceOf(tenant string) *corev1.Namespace {
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace, Labels: map[string]string{v1beta3.TenantLabel: tenant}}}
}

func quotaOf(pods string) *v1beta1.Quota {
	hard := func() corev1.ResourceList { return corev1.ResourceList{corev1.ResourcePods: resource.MustParse(pods)} }
	return &v1beta1.Quota{Spec: v1beta1.QuotaSpec{
		ResourceQuota: corev1.ResourceQuotaSpec{Hard: hard()},
		LimitRange:    &corev1.LimitRangeSpec{Limits: []corev1.LimitRangeItem{{Max: hard()}}},
	}}
}

// cluster keeps objects in memory, and records the writes that go through its Clients.
type cluster struct {
	*WithT
	Clients
	t *testing.T
	// admin writes without being recorded.
	admin  client.Client
	writes []string
	// refuse, if set, can fail a patch.
	refuse func(client.Object) error
}

// fixedDefaults has those that the cache shows, and those that the API server has.
type fixedDefaults struct{ cached, live *defaults.Defaults }

func (f fixedDefaults) Defaults() *defaults.Defaults { return f.cached }

func (f fixedDefaults) ConfirmDefaults(_ context.Context, digest string) (bool, error) {
	return digest == f.live.Digest(), nil
}

type builderIndexer struct{ *fake.ClientBuilder }

func (b builderIndexer) IndexField(_ context.Context, o client.Object, field string, values client.IndexerFunc) error {
	b.WithIndex(o, field, values)
	return nil
}

func newCluster(t *testing.T, objects ...client.Object) *cluster {
	c := &cluster{WithT: NewWithT(t), t: t}
	b := fake.NewClientBuilder().WithScheme(scheme.New()).WithTypeConverters(managedfields.NewDeducedTypeConverter()).WithObjects(objects...)
	c.Expect(Index(t.Context(), builderIndexer{b})).To(Succeed())
	store := b.Build()
	note := func(verb string, o metav1.Object) { c.writes = append(c.writes, verb+" "+o.GetName()) }
	c.admin, c.Live, c.Feed = store, store, fixedDefaults{}
	c.Client = interceptor.NewClient(store, interceptor.Funcs{
		Create: func(ctx context.Context, _ client.WithWatch, o client.Object, opts ...client.CreateOption) error {
			note("create", o)
			return store.Create(ctx, o, opts...)
		},
		Apply: func(ctx context.Context, _ client.WithWatch, o runtime.ApplyConfiguration, opts ...client.ApplyOption) error {
			note("apply", o.(metav1.Object))
			return store.Apply(ctx, o, opts...)
		},
		Patch: func(ctx context.Context, _ client.WithWatch, o client.Object, patch client.Patch, opts ...client.PatchOption) error {
			if c.refuse != nil && c.refuse(o) != nil {
				return c.refuse(o)
			}
			note("patch", o)
			return store.Patch(ctx, o, patch, opts...)
		},
		Delete: func(ctx context.Context, _ client.WithWatch, o client.Object, opts ...client.DeleteOption) error {
			note("delete", o)
			return store.Delete(ctx, o, opts...)
		},
	})
	return c
}

// begin starts a pass, and returns what the tenant has in the namespace.
func (c *cluster) begin(tenant string) (*Pass, tenancy.Objects) {
	c.t.Helper()
	p, err := c.Begin(c.t.Context(), tenant)
	c.Expect(err).NotTo(HaveOccurred())
	namespaces, err := c.Namespaces(c.t.Context(), tenant)
	c.Expect(err).NotTo(HaveOccurred())
	stored, err := c.Stored(c.t.Context(), tenant, namespaces)
	c.Expect(err).NotTo(HaveOccurred())
	c.writes = nil
	return p, stored[namespace]
}

func (c *cluster) sync(in tenancy.Inputs) error {
	p, have := c.begin(in.Tenant.Name)
	return p.Sync(c.t.Context(), tenancy.Desired(in, namespaceOf(in.Tenant.Name)), have)
}

// edit reads the object of that name into o, and stores what change makes of it.
func (c *cluster) edit(name string, o client.Object, change func()) {
	c.t.Helper()
	key := client.ObjectKey{Namespace: namespace, Name: name}
	switch o.(type) {
	case *v1beta3.Tenant, *corev1.Namespace:
		key.Namespace = ""
	}
	c.Expect(c.admin.Get(c.t.Context(), key, o)).To(Succeed())
	change()
	c.Expect(c.admin.Update(c.t.Context(), o)).To(Succeed())
}

func (c *cluster) owners() (b rbacv1.RoleBinding) {
	c.t.Helper()
	c.Expect(c.admin.Get(c.t.Context(), client.ObjectKey{Namespace: namespace, Name: "hostfence-owners"}, &b)).To(Succeed())
	return b
}

func (c *cluster) moveNamespace(tenant string) {
	var ns corev1.Namespace
	c.edit(namespace, &ns, func() { ns.Labels = namespaceOf(tenant).Labels })
}

// settled returns a cluster in which the tenant red has all that it wants.
func settled(t *testing.T, others ...client.Object) (*cluster, tenancy.Inputs) {
	in := inputs("red")
	c := newCluster(t, append(others, in.Tenant, namespaceOf("red"))...)
	c.Expect(c.sync(in)).To(Succeed())
	return c, in
}
