package quota

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var _ = Describe("The sum", func() {
	// OpenShift's API server runs Kubernetes's quota admission, and so books by writing the ResourceQuota's status as its own user.
	DescribeTable("covers what OpenShift's API server books", func(user string) {
		const routes = "count/routes.route.openshift.io"
		t, server := plan(2), as(user, "system:masters")
		Expect(cluster.Create(ctx, t.quota(routes, "4"))).To(Succeed())
		Expect(cluster.Create(ctx, t.tenant())).To(Succeed())
		t.await("Ready", "Reconciled")
		bookRoutes := func(namespace, count string) error {
			q := counter(namespace)
			q.Status.Used = amounts(routes, count)
			return server.Status().Update(ctx, q)
		}
		Eventually(bookRoutes).WithArguments(t.namespaces[0], "2").Should(Succeed())
		Eventually(func() error {
			err := bookRoutes(t.namespaces[1], "3")
			Expect(err).To(HaveOccurred())
			return err
		}).Should(beOverShare())
	},
		Entry("in a cluster of its own", "system:serviceaccount:openshift-apiserver:openshift-apiserver-sa"),
		Entry("on a hosted control plane", "system:admin"),
	)

	It("covers a count in any API group", func() {
		const leases = "count/leases.coordination.k8s.io"
		t := newTeam(2, leases, "3")
		store := func(namespace string) error {
			return book(&coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, GenerateName: "lease-"}})
		}
		for range 3 {
			Expect(store(t.namespaces[0])).To(Succeed())
		}
		Expect(store(t.namespaces[1])).To(beOverBudget(leases, "uses 3"))
	})

	It("reports the resources that it cannot cover, and holds the others", func() {
		t := plan(2)
		Expect(cluster.Create(ctx, t.quota("pods", "1", "count/routeservices.hostfence.dev", "1", "count/deployment.apps", "1"))).To(Succeed())
		Expect(cluster.Create(ctx, t.tenant())).To(Succeed())
		Eventually(func() metav1.Condition { return *t.await("QuotaEnforced", "QuotaNotSummed") }).WithTimeout(time.Minute).Should(And(
			HaveField("Status", metav1.ConditionFalse),
			HaveField("Message", fmt.Sprintf("Quota %q limits every namespace, except for these in spec.resourcequota.hard. ", t.name)+
				"count/deployment.apps: Kubernetes counts no such resource; correct the name, or install the kind.")))
		start(t.namespaces[0], 1)
		Expect(book(pod(t.namespaces[1]))).To(beOverBudget("uses 1"))
	})
})
