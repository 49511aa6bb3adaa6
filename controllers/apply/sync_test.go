package apply

import (
	"errors"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/controllers"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/tenancy/quota"
)

func TestSyncWritesGuardsFirstAndThenNothing(t *testing.T) {
	c, in := settled(t)
	c.Expect(c.writes).To(Equal([]string{"apply hostfence-isolation", "create hostfence-owners", "create hostfence-owners-routes"}))
	c.Live = nil // A settled tenant costs no request.
	c.Expect(c.sync(in)).To(Succeed())
	c.Expect(c.writes).To(BeEmpty())
}

func TestNobodyIsBoundUntilTheResourceQuotaIsCounted(t *testing.T) {
	in := inputs("red")
	in.Quota = quotaOf("5")
	c := newCluster(t, in.Tenant, namespaceOf("red"))
	c.Expect(c.sync(in)).To(MatchError("ResourceQuota shop/hostfence-quota: kube-controller-manager has not counted it"))
	c.Expect(c.writes).To(Equal([]string{"apply hostfence-quota", "apply hostfence-quota", "apply hostfence-isolation"}))

	q := &corev1.ResourceQuota{}
	c.edit(quota.ObjectName, q, func() { q.Status.Hard = q.Spec.Hard })
	c.Expect(c.sync(in)).To(Succeed())
	c.Expect(c.writes).To(Equal([]string{"create hostfence-owners", "create hostfence-owners-routes"}))
}

func TestAGuardThatIsNotInForceDoesNotHoldUpARevocation(t *testing.T) {
	c, in := settled(t)
	in.Quota, in.Tenant.Spec.AccessControl.Owners.Users = quotaOf("5"), nil
	c.Expect(c.sync(in)).To(MatchError(ContainSubstring("has not counted")))
	c.Expect(c.writes).To(ContainElements("delete hostfence-owners", "delete hostfence-owners-routes"))
}

func TestSyncRepairsABinding(t *testing.T) {
	for sentence, test := range map[string]struct {
		damage func(*rbacv1.RoleBinding)
		writes []string
	}{
		"other subjects are patched":   {func(b *rbacv1.RoleBinding) { b.Subjects[0].Name = "eve" }, []string{"patch hostfence-owners"}},
		"another role needs a new one": {func(b *rbacv1.RoleBinding) { b.RoleRef.Name = "view" }, []string{"delete hostfence-owners", "create hostfence-owners"}},
		"also past a finalizer": {
			func(b *rbacv1.RoleBinding) { b.RoleRef.Name, b.Finalizers = "view", []string{"example.com/keep"} },
			[]string{"patch hostfence-owners", "delete hostfence-owners", "create hostfence-owners"},
		},
		"one without the label is found": {func(b *rbacv1.RoleBinding) { b.Labels = nil }, []string{"create hostfence-owners", "patch hostfence-owners"}},
		"an earlier Tenant is replaced":  {func(b *rbacv1.RoleBinding) { b.OwnerReferences[0].UID = "earlier" }, []string{"patch hostfence-owners"}},
		"another's annotation is let be": {func(b *rbacv1.RoleBinding) { b.Annotations = map[string]string{"a": "b"} }, nil},
	} {
		t.Run(sentence, func(t *testing.T) {
			c, in := settled(t)
			want, b := c.owners(), &rbacv1.RoleBinding{}
			c.edit(want.Name, b, func() { test.damage(b) })
			c.Expect(c.sync(in)).To(Succeed())
			c.Expect(c.writes).To(Equal(test.writes))
			c.Expect(c.owners()).To(And(HaveField("Subjects", want.Subjects), HaveField("RoleRef", want.RoleRef),
				HaveField("Labels", want.Labels), HaveField("OwnerReferences", want.OwnerReferences)))
		})
	}
}

func TestSyncRemovesOnlyWhatHostfenceWrote(t *testing.T) {
	theirs := &rbacv1.RoleBinding{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "ci", Labels: map[string]string{tenancy.OwnerLabel: "red"}}}
	unlabelled := &corev1.LimitRange{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: quota.ObjectName}}
	c, in := settled(t, theirs, unlabelled)
	in.Tenant.Spec = v1beta3.TenantSpec{}
	c.Expect(c.sync(in)).To(Succeed())
	c.Expect(c.writes).To(ConsistOf("delete hostfence-isolation", "delete hostfence-owners", "delete hostfence-owners-routes"))
}

func TestARefusedNewMemberDoesNotKeepARemovedOneIn(t *testing.T) {
	c, in := settled(t)
	c.refuse = func(o client.Object) error {
		if len(*subjectsOf(o)) > 0 {
			return apierrors.NewForbidden(rbacv1.Resource("rolebindings"), o.GetName(), errors.New("not eve"))
		}
		return nil
	}
	in.Tenant.Spec.AccessControl.Owners.Users = []string{"eve"}
	c.Expect(c.sync(in)).To(MatchError(ContainSubstring("not eve")))
	c.Expect(c.owners().Subjects).To(BeEmpty())
}

func TestAFinalizerKeepsNobodyIn(t *testing.T) {
	for sentence, revoke := range map[string]func(*cluster, tenancy.Inputs) error{
		"the last owner is removed": func(c *cluster, in tenancy.Inputs) error {
			in.Tenant.Spec.AccessControl.Owners.Users = nil
			return c.sync(in)
		},
		"the namespace has left": func(c *cluster, _ tenancy.Inputs) error {
			c.moveNamespace("blue")
			p, have := c.begin("red")
			return p.Release(c.t.Context(), have)
		},
	} {
		t.Run(sentence, func(t *testing.T) {
			c, in := settled(t)
			b := &rbacv1.RoleBinding{}
			c.edit("hostfence-owners", b, func() { b.Finalizers = []string{"example.com/keep"} })
			c.Expect(revoke(c, in)).To(Succeed())
			c.Expect(c.owners()).To(And(HaveField("Subjects", BeEmpty()), HaveField("DeletionTimestamp", Not(BeNil())), HaveField("Finalizers", b.Finalizers)))
			c.Expect(revoke(c, in)).To(Succeed())
			c.Expect(c.writes).To(BeEmpty())
		})
	}
}

func TestNobodyIsBoundToAClusterRoleThatCouldNotBeWritten(t *testing.T) {
	c, in := settled(t, &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: "hostfence:tenant:red"}})
	c.refuse = func(client.Object) error { return errors.New("refused") }
	p, _ := c.begin("red")
	c.Expect(p.Sync(t.Context(), tenancy.Desired(in, nil), tenancy.Objects{})).To(MatchError("ClusterRole hostfence:tenant:red: refused"))
	var bindings rbacv1.ClusterRoleBindingList
	c.Expect(c.admin.List(t.Context(), &bindings)).To(Succeed())
	c.Expect(bindings.Items).To(BeEmpty())

	c.refuse = nil
	c.Expect(p.Sync(t.Context(), tenancy.Desired(in, nil), tenancy.Objects{})).To(Succeed())
	c.Expect(c.admin.List(t.Context(), &bindings)).To(Succeed())
	c.Expect(bindings.Items).To(HaveLen(1))
}

func TestAPassThatIsBehindTheAPIServerWritesNothing(t *testing.T) {
	for sentence, meanwhile := range map[string]func(*cluster){
		"the Tenant was edited": func(c *cluster) {
			var tenant v1beta3.Tenant
			c.edit("red", &tenant, func() { tenant.Generation++ })
		},
		"the Tenant was deleted":  func(c *cluster) { c.Expect(c.admin.Delete(c.t.Context(), inputs("red").Tenant)).To(Succeed()) },
		"the namespace has moved": func(c *cluster) { c.moveNamespace("blue") },
	} {
		t.Run(sentence, func(t *testing.T) {
			c, in := settled(t)
			p, have := c.begin("red")
			meanwhile(c)
			in.Tenant.Spec.Network.Isolate, in.Tenant.Spec.AccessControl.Owners.Users, in.Tenant.Spec.AccessControl.Viewers.Users = nil, []string{"eve"}, []string{"eve"}
			c.Expect(p.Sync(t.Context(), tenancy.Desired(in, namespaceOf("red")), have)).To(MatchError(controllers.ErrStale))
			c.Expect(c.writes).To(BeEmpty())
		})
	}
}

func TestANamespaceThatMovesKeepsItsGuards(t *testing.T) {
	terminating := inputs("green").Tenant
	terminating.DeletionTimestamp, terminating.Finalizers = new(metav1.Now()), []string{"example.com/wait"}
	access := []string{"delete hostfence-owners", "delete hostfence-owners-routes"}
	everything := append([]string{"delete hostfence-isolation", "delete hostfence-quota", "delete hostfence-quota"}, access...)
	for next, writes := range map[string][]string{"blue": access, "green": everything, "missing": everything} {
		t.Run(next, func(t *testing.T) {
			c, in := settled(t, inputs("blue").Tenant, terminating.DeepCopy())
			in.Quota = quotaOf("5")
			c.Expect(c.sync(in)).To(MatchError(ContainSubstring("has not counted")))
			c.moveNamespace(next)
			p, have := c.begin("red")
			c.Expect(p.Release(t.Context(), have)).To(Succeed())
			c.Expect(c.writes).To(ConsistOf(writes))
		})
	}
}

func TestTheNextTenantTakesOverOrRemovesTheGuards(t *testing.T) {
	for isolate, write := range map[bool]string{true: "patch hostfence-isolation", false: "delete hostfence-isolation"} {
		blue := inputs("blue")
		blue.Tenant.Spec = v1beta3.TenantSpec{Network: v1beta3.Network{Isolate: new(isolate)}}
		c, _ := settled(t, blue.Tenant)
		c.moveNamespace("blue")
		c.Expect(c.sync(blue)).To(Succeed())
		c.Expect(c.writes).To(ConsistOf(write))
	}
}

func TestReleaseLeavesANamespaceThatIsStillTheTenants(t *testing.T) {
	c, _ := settled(t)
	p, have := c.begin("red")
	c.Expect(p.Release(t.Context(), have)).To(MatchError(controllers.ErrStale))
	c.Expect(c.writes).To(BeEmpty())
}
