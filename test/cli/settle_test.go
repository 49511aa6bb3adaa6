package cli

import (
	"context"
	"strings"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/cluster"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/ownership"
	"github.com/hostfence/hostfence/internal/settings"
)

// write creates the object, or replaces the stored one of its name.
func (p *previews) write(ctx context.Context, object client.Object, dryRun bool) error {
	c := p.cp.Client()
	if dryRun {
		c = client.NewDryRunClient(c)
	}
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		stored, next := object.DeepCopyObject().(client.Object), object.DeepCopyObject().(client.Object)
		if err := c.Get(ctx, client.ObjectKeyFromObject(object), stored); client.IgnoreNotFound(err) != nil {
			return err
		} else if err != nil {
			return c.Create(ctx, next)
		}
		next.SetResourceVersion(stored.GetResourceVersion())
		return c.Update(ctx, next)
	})
}

// settle waits until the manager has adopted every namespace, recorded every holder and audited every
// tenant as a plain `audit` does. It returns the violations in the Tenants' statuses.
func (p *previews) settle() []violation {
	p.Eventually(func(g Gomega) {
		p.stated(g)
		p.expectRecorded(g)
	}).Should(Succeed())
	audited := p.audit()
	p.Eventually(p.stated).Should(ConsistOf(audited))
	return audited
}

func (p *previews) stated(g Gomega) (all []violation) {
	var tenants v1beta3.TenantList
	g.Expect(p.cp.Client().List(p.t.Context(), &tenants)).To(Succeed())
	for _, t := range tenants.Items {
		if !strings.HasPrefix(t.Name, "site") {
			continue
		}
		g.Expect(t.Status.ObservedGeneration).To(Equal(t.Generation))
		g.Expect(meta.IsStatusConditionTrue(t.Status.Conditions, v1beta3.ConditionReady)).To(BeTrue(), "%v", t.Status.Conditions)
		g.Expect(t.Status.DeployedNamespaces).To(ConsistOf(t.Spec.Namespaces.WithoutTenantPrefix))
		for _, v := range t.Status.Hosts.Violations {
			all = append(all, violation{t.Name, v})
		}
	}
	return all
}

func (p *previews) expectRecorded(g Gomega) {
	c, err := cluster.Connect(p.cp.Config(), func(string) {})
	g.Expect(err).NotTo(HaveOccurred())
	snapshot, err := cluster.New(p.t.Context(), settings.Flags{}, c)
	g.Expect(err).NotTo(HaveOccurred())
	s, err := snapshot.Load(p.t.Context(), cluster.Scope{})
	g.Expect(err).NotTo(HaveOccurred())
	var missing []hostname.Name
	s.Inventory.Read(func(w ownership.World) {
		for _, name := range w.Names() {
			needed, stored := ownership.Needed(w, name), w.Record(name)
			if strings.Contains(string(name), "site") && needed != nil && needed.Tenant == ownership.Holder(w, name) && (stored == nil || stored.Tenant != needed.Tenant) {
				missing = append(missing, name)
			}
		}
	})
	g.Expect(missing).To(BeEmpty())
}
