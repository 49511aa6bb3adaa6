package quota

import (
	"net/http"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apiserver/pkg/endpoints/request"

	"github.com/hostfence/hostfence/internal/testing/controlplane"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

// breakManagers injects a fault into each manager's requests, until the returned function is called or the spec ends.
func breakManagers(inject func(*controlplane.APIProxy) *controlplane.Fault) (restore func()) {
	var faults []*controlplane.Fault
	for _, manager := range cluster.Managers {
		faults = append(faults, inject(manager.API))
	}
	restore = func() {
		for _, fault := range faults {
			fault.Restore()
		}
	}
	DeferCleanup(restore)
	return restore
}

var _ = Describe("An outage", func() {
	// outsider is in no tenant, and has a ResourceQuota of its own.
	outsider := func() string {
		namespace := cluster.NewNamespace(ctx, "")
		Expect(cluster.Create(ctx, &corev1.ResourceQuota{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: objectName}, Spec: corev1.ResourceQuotaSpec{Hard: amounts("pods", "1000")},
		})).To(Succeed())
		Eventually(counter).WithArguments(namespace).Should(HaveField("Status.Used", HaveLen(1)))
		return namespace
	}

	It("stops only growth past the share, and the webhook is back before the host watches", func() {
		t, single, outside := newTeam(2, "pods", "6"), newTeam(1, "pods", "4"), outsider()
		a, b := t.namespaces[0], t.namespaces[1]
		start(b, 1)
		start(a, 5)
		for _, manager := range cluster.Managers {
			manager.Kill()
		}

		shrink(a, 3)
		start(a, 2)
		start(single.namespaces[0], 4)
		start(outside, 2)
		shrink(a, 4)
		Expect(cluster.Create(ctx, pod(b))).To(beOverShare())

		restore := breakManagers(func(api *controlplane.APIProxy) *controlplane.Fault {
			return api.Hang(controlplane.Requests("ingresses"))
		})
		for _, manager := range cluster.Managers {
			Expect(manager.RestartWithoutWaiting()).To(Succeed())
			manager.Publish()
		}
		Eventually(func() error { return cluster.Create(ctx, pod(b)) }).Should(Succeed())
		Expect(cluster.Managers[0].Probe(ctx, "/readyz")).NotTo(Succeed())
		restore()
		for _, manager := range cluster.Managers {
			Expect(manager.AwaitReady(ctx)).To(Succeed())
		}
	})

	It("holds up nobody else while the managers hang and fifteen namespaces wait for them, and admits what fits a share", func() {
		t, single, outside := newTeam(16, "pods", "5"), newTeam(1, "pods", "1000"), outsider()
		start(t.namespaces[0], 5)
		shrink(t.namespaces[0], 0)
		for _, manager := range cluster.Managers {
			Expect(syscall.Kill(manager.PID(), syscall.SIGSTOP)).To(Succeed())
			DeferCleanup(syscall.Kill, manager.PID(), syscall.SIGCONT)
		}
		within, past := make(chan error, 1), make(chan error, 15)
		go func() { within <- book(pod(t.namespaces[0])) }()
		for _, namespace := range t.namespaces[1:] {
			go func() { past <- book(pod(namespace)) }()
		}
		Eventually(func() int {
			for _, namespace := range []string{outside, single.namespaces[0]} {
				began := time.Now()
				start(namespace, 1)
				Expect(time.Since(began)).To(BeNumerically("<", time.Second), namespace)
			}
			return len(past)
		}).Should(Equal(15))
		for range 15 {
			Expect(<-past).To(beOverShare())
		}
		Expect(<-within).To(Succeed())
	})

	It("of the policy leaves a webhook to hold each namespace to its share", func() {
		t := newTeam(2, "pods", "4")
		bookPastShare := func() error {
			q := counter(t.namespaces[0])
			q.Status.Used = amounts("pods", "3")
			err := as("system:admin", "system:masters").Status().Update(ctx, q)
			Expect(err).To(MatchError(Mention("ShareExceeded")))
			return err
		}
		Expect(bookPastShare()).To(beOverShare())
		DeferCleanup(func() {
			Expect(cluster.Kubectl(ctx, "", "apply", "--server-side", "--force-conflicts", "-f", "config/policy/quota-share.yaml")).Error().To(Succeed())
			Eventually(bookPastShare).Should(beOverShare())
		})
		Expect(cluster.Kubectl(ctx, "", "delete", "validatingadmissionpolicybinding", "hostfence-quota-share")).Error().To(Succeed())
		Eventually(bookPastShare).Should(MatchError(Mention(`admission webhook "quota-bookings.hostfence.dev" denied`)))
	})

	It("strands nothing if a manager stops between the ledger and the share", func() {
		t := newTeam(2, "pods", "4")
		a, b := t.namespaces[0], t.namespaces[1]
		start(b, 4)
		shrink(b, 0) // The whole budget is now b's share.
		restore := breakManagers(func(api *controlplane.APIProxy) *controlplane.Fault {
			return api.Fail(func(r *request.RequestInfo) bool {
				return r.Verb == "patch" && r.Resource == "resourcequotas" && r.Namespace == a
			}, http.StatusInternalServerError)
		})
		Expect(book(pod(a))).To(beOverShare())
		restore()
		start(b, 4)
		Expect(book(pod(a))).To(beOverBudget("uses 4"))
	})
})
