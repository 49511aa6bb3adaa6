package quota

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
)

func TestNextStep(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 10, 0, time.UTC)
	fresh := func(scopes ...corev1.ResourceQuotaScope) *corev1.ResourceQuota {
		return &corev1.ResourceQuota{Spec: corev1.ResourceQuotaSpec{Hard: parse("pods=6"), Scopes: scopes}}
	}
	counted := func(q *corev1.ResourceQuota, since string) *corev1.ResourceQuota {
		q.Status.Hard, q.Annotations = q.Spec.Hard, map[string]string{InForceAnnotation: since}
		return q
	}
	want, old, drained := fresh("BestEffort"), counted(fresh(), ""), counted(fresh(), "2030-01-01T00:00:05Z")
	for sentence, c := range map[string]struct {
		stored, interim      *corev1.ResourceQuota
		wantInterim, keepOld bool
		wait                 time.Duration
	}{
		"a new namespace needs no interim one":    {},
		"nor do the same scopes":                  {stored: fresh("BestEffort")},
		"other scopes begin with one":             {stored: old, wantInterim: true, keepOld: true},
		"which must be counted":                   {stored: old, interim: fresh(), wantInterim: true, keepOld: true},
		"then bookings under way must end":        {stored: old, interim: counted(fresh(), ""), wantInterim: true, keepOld: true, wait: drainTime},
		"another manager goes on with that wait":  {stored: old, interim: counted(fresh(), "2030-01-01T00:00:06Z"), wantInterim: true, keepOld: true, wait: time.Second},
		"then the old one goes":                   {stored: old, interim: drained, wantInterim: true},
		"the interim one stays while none exists": {interim: drained, wantInterim: true},
		"and while the new one is not counted":    {stored: fresh("BestEffort"), interim: drained, wantInterim: true},
		"and then goes":                           {stored: counted(fresh("BestEffort"), ""), interim: drained},
	} {
		t.Run(sentence, func(t *testing.T) {
			g, step := NewWithT(t), NextStep(want, c.stored, c.interim, now)
			g.Expect(step.Interim != nil).To(Equal(c.wantInterim))
			g.Expect(step.KeepOld).To(Equal(c.keepOld))
			g.Expect(max(0, step.Until.Sub(now))).To(Equal(c.wait))
			if c.wantInterim {
				g.Expect(step.Interim.Spec).To(Equal(corev1.ResourceQuotaSpec{Hard: parse("pods=0")}))
			}
		})
	}
}

func TestUseThatOnlyAnInterimResourceQuotaShowsIsNotFree(t *testing.T) {
	for sentence, own := range map[string][][2]string{"its own is missing": nil, "is not counted": {{}}, "has narrower scopes": {{"pods=1", "pods=1"}}} {
		t.Run(sentence, func(t *testing.T) {
			g := NewWithT(t)
			interim := tenant("pods=0", [2]string{}, [2]string{"pods=4"})[1]
			interim.Name = InterimName
			quotas := append(tenant("pods=6", append([][2]string{{}}, own...)...), interim)
			budget := Read(quotas)
			g.Expect(budget.Take([]Request{{Namespace: "0", Growth: parse("pods=3")}}, nil).Verdicts[0].Excesses).To(HaveLen(1))
			g.Expect(budget.Take([]Request{{Namespace: "0", Growth: parse("pods=2")}}, nil).Verdicts[0].Excesses).To(BeEmpty())
			share := parse(store(quotas, budget.Balance(), func() {})[0])
			g.Expect(share.Pods().Value()).To(BeNumerically("<=", 2))
		})
	}
}
