package outage

import (
	"fmt"
	"strconv"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

// These specs hold the workers' writes while a backlog builds up. They then compare the order
// of the writes, and not their times: one etcd numbers them all.
var _ = Describe("A backlog", func() {
	const workers = 4
	revision := func(o client.Object) int {
		GinkgoHelper()
		n, err := strconv.Atoi(o.GetResourceVersion())
		Expect(err).NotTo(HaveOccurred())
		return n
	}
	waiting := func(queue string) float64 {
		return cluster.Metrics(ctx).Sum("workqueue_depth", controlplane.Labels{"name": queue})
	}

	It("of one tenant's names does not hold up another's HostClaim", func() {
		const names = 120
		noisy, bystander := cluster.NewTenant(ctx), cluster.NewTenant(ctx)
		hosts := make([]string, names)
		for i := range hosts {
			hosts[i] = noisy.Host(fmt.Sprint("app", i))
		}
		writes := hold("create", "hostclaims")
		// Admission would write a new Tenant's HostClaims itself, so the names come with a namespace that joins.
		bring := func(team *Tenant, hosts ...string) {
			namespace := cluster.NewNamespace(ctx, "")
			Expect(cluster.Create(ctx, Ingress(namespace, hosts...))).To(Succeed())
			moveNamespace(namespace, team.Name)
			Eventually(func() int32 { return team.Stored(ctx).Status.Hosts.InUse }).Should(BeEquivalentTo(len(hosts)))
		}
		bring(noisy, hosts...)
		bring(bystander, bystander.Host("shop"))
		Eventually(writes.Hits).Should(Equal(2), "one write for each tenant")
		Expect(waiting("hostclaim")).To(BeNumerically(">=", names-1))
		writes.Restore()

		var revisions map[string][]int
		Eventually(func() int {
			var claims v1alpha1.HostClaimList
			Expect(cluster.List(ctx, &claims)).To(Succeed())
			revisions = map[string][]int{}
			for _, claim := range claims.Items {
				revisions[claim.Spec.Tenant] = append(revisions[claim.Spec.Tenant], revision(&claim))
			}
			return len(revisions[noisy.Name]) + len(revisions[bystander.Name])
		}, "30s", "200ms").Should(Equal(names + 1))
		Expect(below(revisions[noisy.Name], revisions[bystander.Name][0])).To(BeNumerically("<", names/2))
	})

	It("of new Tenants waits for revocations, edits and repairs", func() {
		const newcomers = 48
		revoked, edited, drifted, left := ownedTenant("amy", "bob"), ownedTenant("amy"), ownedTenant("amy"), ownedTenant("amy")
		writes, batch := hold("create", "namespaces"), UniqueName("new")
		for i := range newcomers {
			tenant := &v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint(batch, "-", i)}}
			tenant.Spec.Namespaces.WithoutTenantPrefix = []string{tenant.Name}
			tenant.Spec.AccessControl.Owners.Users = []string{"amy"}
			Expect(cluster.Create(ctx, tenant)).To(Succeed())
		}
		Eventually(writes.Hits).Should(Equal(workers))

		Expect(cluster.Delete(ctx, ownersBinding(drifted.Namespace))).To(Succeed())
		setOwners(edited, "amy", "cat")
		setOwners(revoked, "amy")
		moveNamespace(left.Namespace, edited.Name)
		withPriority := func(priority string) float64 {
			return cluster.Metrics(ctx).Sum("workqueue_depth", controlplane.Labels{"name": "tenant", "priority": priority})
		}
		Eventually(withPriority).WithArguments("3").Should(BeEquivalentTo(2), "the revocations")
		Eventually(withPriority).WithArguments("1").Should(BeEquivalentTo(1), "the edit")
		writes.Restore()

		var onboarded []int
		for i := range newcomers {
			namespace := &corev1.Namespace{}
			Eventually(func() error { return cluster.Get(ctx, client.ObjectKey{Name: fmt.Sprint(batch, "-", i)}, namespace) }).Should(Succeed())
			onboarded = append(onboarded, revision(namespace))
		}
		for team, owners := range map[*Tenant][]string{revoked: {"amy"}, edited: {"amy", "cat"}, drifted: {"amy"}} {
			Eventually(ownersIn).WithArguments(team.Namespace).Should(Equal(owners))
			Expect(below(onboarded, revision(ownersBinding(team.Namespace)))).To(BeNumerically("<", newcomers/2))
		}
	})
})

func below(revisions []int, limit int) (count int) {
	for _, revision := range revisions {
		if revision < limit {
			count++
		}
	}
	return count
}
