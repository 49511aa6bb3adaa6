package apply

import (
	"context"
	"errors"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/controllers"
	"github.com/hostfence/hostfence/internal/tenancy"
)

// copying returns a cluster whose tenant red is yet to get its pull secret, and that source.
func copying(t *testing.T) (*cluster, tenancy.Inputs, *corev1.Secret) {
	source := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: "platform", Name: "registry", Labels: map[string]string{tenancy.CopyableLabel: "true"}},
		Data:       map[string][]byte{"password": []byte("first")},
	}
	in := inputs("red")
	in.Tenant.Spec.Copies = []v1beta3.Copy{{Kind: "Secret", Name: source.Name, ImagePullSecret: true}}
	in.OwnNamespace, in.Sources = source.Namespace, tenancy.Sources{tenancy.KeyOf(source): source}
	c := newCluster(t, in.Tenant, namespaceOf("red"))
	c.Expect(c.admin.Create(t.Context(), source)).To(Succeed())
	return c, in, source
}

func (c *cluster) rotate(source *corev1.Secret, password string) {
	source.Data = map[string][]byte{"password": []byte(password)}
	c.Expect(c.admin.Update(c.t.Context(), source)).To(Succeed())
}

// outlastPatience makes the namespace's failure one that began long ago.
func outlastPatience(p *Pass) {
	check := p.Copies.ByNamespace[namespace]
	check.failingSince = check.failingSince.Add(-pendingPatience)
	p.Copies.ByNamespace[namespace] = check
}

func TestCopiesComeBetweenTheGuardsAndTheFirstBindings(t *testing.T) {
	c, in, _ := copying(t)
	c.Expect(c.sync(in)).To(Succeed())
	c.Expect(c.writes).To(Equal([]string{
		"apply hostfence-isolation", "create hostfence-copier", "create registry", "apply default", "patch hostfence-copier",
		"create hostfence-owners", "create hostfence-owners-routes",
	}))
}

func TestASettledCopyCostsNoRequestAndAChangeWaitsForItsTurn(t *testing.T) {
	c, in, source := copying(t)
	c.Expect(c.sync(in)).To(Succeed())
	p, have := c.begin("red")
	syncBy := func(deadline time.Duration) CopyCheck {
		return p.SyncCopies(t.Context(), tenancy.Desired(in, namespaceOf("red")), have, time.Now().Add(deadline))
	}
	c.Expect(syncBy(time.Hour).RetryAt).To(BeZero())
	live := p.Live
	p.Live = nil // A read would panic.
	c.Expect(syncBy(time.Hour).Pending).To(BeFalse())

	c.rotate(source, "second")
	in.Tenant.Spec.AccessControl.Owners.Users = nil
	c.Expect(syncBy(-time.Hour)).To(And(HaveField("Pending", true), HaveField("RetryAt", Not(BeZero()))))
	p.Live = live
	c.Expect(p.Sync(t.Context(), tenancy.Desired(in, namespaceOf("red")), have)).To(Succeed())
	c.Expect(syncBy(time.Hour).Pending).To(BeFalse())
	c.Expect(c.writes).To(ConsistOf("delete hostfence-owners", "delete hostfence-owners-routes", "patch registry"))
	c.Expect(c.writes[2]).To(Equal("patch registry"))
}

func TestAnOutdatedSourceIsNotCopied(t *testing.T) {
	c, in, source := copying(t)
	c.rotate(source.DeepCopy(), "second")
	c.Expect(c.sync(in)).To(MatchError(controllers.ErrUnfinished))
	c.Expect(c.writes).NotTo(ContainElements("create registry"))
	c.Expect(c.writes).NotTo(ContainElements("create hostfence-owners"))
}

func TestACopyThatFailsKeepsMembersOutOnlyForAWhile(t *testing.T) {
	c, in, _ := copying(t)
	p, have := c.begin("red")
	p.Copies.SourcesErr = errors.New("unread")
	want := tenancy.Desired(in, namespaceOf("red"))
	want.Guards = nil
	c.Expect(p.Sync(t.Context(), want, have)).To(MatchError(controllers.ErrUnfinished))
	c.Expect(c.writes).To(BeEmpty())
	outlastPatience(p)
	c.Expect(p.Sync(t.Context(), want, have)).To(Succeed())
	c.Expect(c.writes).To(ContainElement("create hostfence-owners"))
	c.Expect(p.SyncCopies(t.Context(), want, have, time.Time{}).Err).To(MatchError("unread"))
}

func TestAnObjectThatIsBeingDeletedIsRetriedAndOwnsNothing(t *testing.T) {
	c, in, _ := copying(t)
	theirs := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "registry", Finalizers: []string{metav1.FinalizerDeleteDependents}}}
	c.Expect(errors.Join(c.admin.Create(t.Context(), theirs), c.admin.Delete(t.Context(), theirs))).To(Succeed())
	p, have := c.begin("red")
	check := p.SyncCopies(t.Context(), tenancy.Desired(in, namespaceOf("red")), have, time.Now().Add(time.Hour))
	c.Expect(check).To(And(HaveField("Taken", ConsistOf("Secret shop/registry")), HaveField("RetryAt", Not(BeZero()))))
	c.Expect(c.writes).To(ConsistOf("create hostfence-copier"))
}

func TestAPassThatRunsOutOfTimeIsNoFailureOfACopy(t *testing.T) {
	c, in, _ := copying(t)
	p, have := c.begin("red")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	p.Copies.SourcesErr = ctx.Err()
	c.Expect(p.SyncCopies(ctx, tenancy.Desired(in, namespaceOf("red")), have, time.Now().Add(time.Hour)).Pending).To(BeTrue())
	c.Expect(p.Copies.ByNamespace).To(BeEmpty())
}

func TestTheLastTenantsCopyKeepsMembersOutUntilItHasGone(t *testing.T) {
	c, in, _ := copying(t)
	c.Expect(c.sync(in)).To(Succeed())
	blue := inputs("blue")
	c.Expect(c.admin.Create(t.Context(), blue.Tenant)).To(Succeed())
	c.moveNamespace("blue")
	p, have := c.begin("blue")
	want, working := tenancy.Desired(blue, namespaceOf("blue")), p.Client
	want.Guards, have.Guards = nil, nil
	p.Client = interceptor.NewClient(working.(client.WithWatch), interceptor.Funcs{
		Delete: func(context.Context, client.WithWatch, client.Object, ...client.DeleteOption) error {
			return errors.New("refused")
		},
	})
	c.Expect(p.Sync(t.Context(), want, have)).To(MatchError(controllers.ErrUnfinished))
	outlastPatience(p)
	c.Expect(p.Sync(t.Context(), want, have)).To(MatchError("Secret shop/registry: refused"))
	c.Expect(c.writes).To(BeEmpty())
	p.Client = working
	c.Expect(p.Sync(t.Context(), want, have)).To(Succeed())
	c.Expect(c.writes[:4]).To(Equal([]string{"delete registry", "patch default", "delete hostfence-copier", "create hostfence-owners"}))
}
