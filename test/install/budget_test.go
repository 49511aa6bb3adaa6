package install

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

// The release stored violet with a budget of four CPUs, and a Pod that takes three.
const (
	racerLabel = "racer"
	racerCPU   = "100m"
	racersFit  = 10
)

// violetNamespaces have stored shares of 667m, 3333m, nothing and zero.
func violetNamespaces() []string {
	return []string{"violet-dev", "violet-prod", "violet-preview", "violet-violet-lead-sandbox"}
}

func racer(namespace, cpu string) *corev1.Pod {
	pod := &corev1.Pod{Spec: corev1.PodSpec{ServiceAccountName: "app", Containers: []corev1.Container{{Name: "app", Image: "registry.example.com/app"}}}}
	pod.Namespace, pod.GenerateName, pod.Labels = namespace, "racer-", map[string]string{racerLabel: ""}
	pod.Spec.Containers[0].Resources.Requests = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu)}
	return pod
}

// keepRacing has Pods race for the rest of violet's budget, round after round, until the returned function is called.
// That fails if a round overshot, or if the budget never both admitted and refused a Pod.
func (u *upgrade) keepRacing() (finish func()) {
	var (
		running  sync.WaitGroup
		admitted []int
		refusals []string
		failure  error
	)
	race, stop := context.WithCancel(ctx)
	DeferCleanup(stop)
	running.Go(func() {
		for last := false; !last && failure == nil; {
			last = race.Err() != nil
			if failure = u.removeRacers(); failure == nil {
				refusals = append(refusals, u.race()...)
				var pods corev1.PodList
				failure = u.List(ctx, &pods, client.HasLabels{racerLabel})
				admitted = append(admitted, len(pods.Items))
			}
		}
	})
	return func() {
		GinkgoHelper()
		stop()
		running.Wait()
		AddReportEntry("Pods admitted in each round", admitted)
		Expect(failure).NotTo(HaveOccurred())
		Expect(admitted).To(And(HaveEach(BeNumerically("<=", racersFit)), ContainElement(BeNumerically(">", 0))))
		Expect(refusals).To(ContainElement(Mention("QuotaExceeded")))
	}
}

// race asks in each namespace for more than half of what fits, and returns the refusals.
func (u *upgrade) race() (refusals []string) {
	var (
		racing sync.WaitGroup
		mu     sync.Mutex
	)
	for _, namespace := range violetNamespaces() {
		for range 2 {
			racing.Go(func() {
				for range 3 {
					if err := u.Create(ctx, racer(namespace, racerCPU)); err != nil {
						mu.Lock()
						refusals = append(refusals, err.Error())
						mu.Unlock()
					}
				}
			})
		}
	}
	racing.Wait()
	return refusals
}

// removeRacers waits until Kubernetes has counted them out, since a count during a race can miss a Pod that is being stored.
func (u *upgrade) removeRacers() (err error) {
	for _, namespace := range violetNamespaces() {
		err = errors.Join(err, u.DeleteAllOf(ctx, &corev1.Pod{}, client.InNamespace(namespace), client.HasLabels{racerLabel}))
	}
	return errors.Join(err, wait.PollUntilContextTimeout(ctx, 250*time.Millisecond, time.Minute, false, func(ctx context.Context) (bool, error) {
		var quotas corev1.ResourceQuotaList
		err := u.List(ctx, &quotas)
		var pods int64
		for _, q := range quotas.Items {
			if strings.HasPrefix(q.Namespace, "violet-") {
				pods += q.Status.Used.Pods().Value()
			}
		}
		return pods == 1, err
	}))
}

// expectBudgetWhole has each namespace in turn take all that is left, and not a thousandth more.
func (u *upgrade) expectBudgetWhole() {
	GinkgoHelper()
	for _, namespace := range violetNamespaces() {
		Expect(u.removeRacers()).To(Succeed())
		Eventually(func() error { return u.Create(ctx, racer(namespace, "1")) }).Should(Succeed(), namespace)
		Expect(u.Create(ctx, racer("violet-dev", "1m"))).To(MatchError(Mention("QuotaExceeded")))
	}
}
