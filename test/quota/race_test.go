package quota

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/internal/testing/controlplane"
)

var rounds = flag.Int("rounds", 1, "how often 200 Pods race for one budget")

const (
	racers = 200
	// roundsForARate is enough to tell 1 in 100, although the API server refuses Pods in batches. Fewer rounds fail once they have refused more than these may.
	roundsForARate = 20
	// patience is how long a manager lets a Pod wait for a place that another has been promised.
	patience = 4 * time.Second
)

// The tenant has five namespaces. The Pods go in turn to the first few.
var _ = DescribeTable("200 Pods that race never exceed the budget, and leave no place that a retry cannot have", func(budget, namespaces int) {
	refusals, fitted := map[string]int{}, 0
	var t team
	for round := range *rounds {
		t = newTeam(5, "pods", fmt.Sprint(budget))
		verdicts, took := make([]error, racers), make([]time.Duration, racers)
		var racing sync.WaitGroup
		for i := range racers {
			racing.Go(func() {
				began := time.Now()
				verdicts[i] = book(pod(t.namespaces[i%namespaces]))
				took[i] = time.Since(began)
			})
		}
		racing.Wait()
		stored := len(pods(t.namespaces...))
		Expect(stored).To(BeNumerically("<=", budget), "round %d", round)
		left, admitted := budget-stored, 0
		for i, err := range verdicts {
			if err == nil {
				admitted++
				continue
			}
			kind := kindOf(err)
			refusals[kind]++
			// These bounds on time are lower ones, so a slow machine cannot break them.
			if left > 0 && kind == "QuotaExceeded" {
				Expect(took[i]).To(BeNumerically(">=", patience), "round %d: with %d places left, a Pod did not wait for one: %v", round, left, err)
			}
		}
		if left > 0 && budget < racers {
			Expect(slices.Max(took)).To(BeNumerically(">=", patience), "round %d: no Pod waited for the %d places that were left", round, left)
		}
		Expect(admitted).To(Equal(stored), "round %d", round)
		fitted += left
		start(t.namespaces[0], left)
	}
	AddReportEntry("Refusals", fmt.Sprintf("%v. In %d rounds, %d of the %d Pods that would have fitted were refused.", refusals, *rounds, fitted, *rounds*budget))
	Expect(fitted).To(BeNumerically("<=", max(*rounds, roundsForARate)*budget/100), "99 in 100 that fit must be admitted at the first try")

	By("leaving the whole budget to any one namespace afterwards")
	for _, namespace := range t.namespaces {
		Expect(cluster.DeleteAllOf(ctx, &corev1.Pod{}, client.InNamespace(namespace))).To(Succeed())
	}
	for _, namespace := range t.namespaces {
		shrink(namespace, 0)
	}
	start(t.namespaces[4], budget)
	// The replicas take turns.
	for range 4 {
		Expect(book(pod(t.namespaces[0]))).To(beOverBudget())
	}
	for _, manager := range cluster.Managers {
		metrics, err := manager.Metrics(ctx)
		Expect(err).NotTo(HaveOccurred())
		Expect(metrics.Sum("hostfence_admission_verdicts_total", controlplane.Labels{"kind": "Pod"})).NotTo(BeZero(), "both replicas took part")
	}
},
	Entry("in five namespaces, for 50 places", 50, 5),
	Entry("in one namespace, for 50 places", 50, 1),
	Entry("in two namespaces, with a place for each", racers, 2),
)

func kindOf(refusal error) string {
	for _, known := range []string{"QuotaExceeded", "ShareExceeded", "exceeded quota", "has been modified", "quota evaluation timed out"} {
		if strings.Contains(refusal.Error(), known) {
			return known
		}
	}
	Fail("an unexpected refusal: " + refusal.Error())
	return ""
}
