package quota

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	// InForceAnnotation on an interim ResourceQuota holds when a manager first saw that it was counted.
	InForceAnnotation = "hostfence.dev/in-force-since"
	// drainTime outlasts a booking's four tries of at most a second each. The API server repeats a booking only
	// against the ResourceQuota that refused it, and admits the object if that one has gone meanwhile.
	drainTime = 5 * time.Second
)

// SameScope reports whether one ResourceQuota can be changed into the other.
// Scopes are immutable, and Kubernetes does not count again for a new selector.
func SameScope(a, b *corev1.ResourceQuota) bool {
	return slices.Equal(a.Spec.Scopes, b.Spec.Scopes) && equality.Semantic.DeepEqual(a.Spec.ScopeSelector, b.Spec.ScopeSelector)
}

// A Step is the next one in giving a namespace a ResourceQuota with other scopes.
type Step struct {
	// Interim is the interim ResourceQuota that the namespace should have, or nil.
	Interim *corev1.ResourceQuota
	// KeepOld says that the stored ResourceQuota must not go yet.
	KeepOld bool
	// Until, if set, is when the next step is due.
	Until time.Time
}

// NextStep never leaves a namespace without a counted ResourceQuota: an interim one admits nothing from before
// the stored one goes until the wanted one is counted. stored and interim are nil if the namespace has none.
func NextStep(want, stored, interim *corev1.ResourceQuota, now time.Time) Step {
	replace := stored != nil && !SameScope(stored, want)
	if !replace && (interim == nil || stored != nil && Counted(stored)) {
		return Step{}
	}
	next := &corev1.ResourceQuota{
		ObjectMeta: metav1.ObjectMeta{Namespace: want.Namespace, Name: InterimName, Labels: want.Labels},
		Spec:       corev1.ResourceQuotaSpec{Hard: corev1.ResourceList{}},
	}
	for name := range want.Spec.Hard {
		next.Spec.Hard[name] = resource.MustParse("0")
	}
	if !replace || interim == nil || !Counted(interim) {
		return Step{Interim: next, KeepOld: replace}
	}
	since, err := time.Parse(time.RFC3339Nano, interim.Annotations[InForceAnnotation])
	if err != nil {
		since = now
	}
	next.Annotations = map[string]string{InForceAnnotation: since.UTC().Format(time.RFC3339Nano)}
	if due := since.Add(drainTime); now.Before(due) {
		return Step{Interim: next, KeepOld: true, Until: due}
	}
	return Step{Interim: next}
}

// interimUse sums what the interim ResourceQuotas count beyond their namespaces' own, which may be missing or not yet counted.
func interimUse(quotas []corev1.ResourceQuota) corev1.ResourceList {
	total := corev1.ResourceList{}
	for i := range quotas {
		interim := &quotas[i]
		if interim.Name != InterimName {
			continue
		}
		var known corev1.ResourceList
		if own := slices.IndexFunc(quotas, func(q corev1.ResourceQuota) bool { return q.Namespace == interim.Namespace && q.Name == ObjectName }); own >= 0 {
			known = quotas[own].Status.Used
		}
		for name, used := range interim.Status.Used {
			if exceeds(used, known[name]) {
				total[name] = plus(total[name], minus(used, known[name]))
			}
		}
	}
	return total
}
