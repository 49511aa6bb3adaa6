package gateway

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/internal/gateway/translate"
)

// maxCertificateWait bounds the wait for the next expiry, since a timer does not notice when the wall clock is set.
const maxCertificateWait = time.Hour

// listenerStatuses completes the wanted statuses of the object's listeners: with transition times, and with a condition
// where clients would refuse the certificate now. newProblems are those of these conditions that are not stored yet.
func listenerStatuses[L v1.ListenerStatus | v1.ListenerEntryStatus](result translate.Result, o translate.Object, want, have []L) (all []L, newProblems []metav1.Condition) {
	stored := map[v1.SectionName][]metav1.Condition{}
	for _, listener := range have {
		l := v1.ListenerStatus(listener)
		stored[l.Name] = l.Conditions
	}
	for _, listener := range want {
		l := v1.ListenerStatus(listener)
		var problem *metav1.Condition
		if certificate, has := result.Certificates[o.GetUID()][l.Name]; has {
			problem = certificate.Problem(time.Now(), o.GetGeneration())
		}
		if problem != nil {
			l.Conditions = append(slices.Clip(l.Conditions), *problem)
			if before := meta.FindStatusCondition(stored[l.Name], problem.Type); before == nil || before.Reason != problem.Reason {
				newProblems = append(newProblems, *problem)
			}
		}
		l.Conditions = withTransitionTimes(l.Conditions, stored[l.Name])
		all = append(all, L(l))
	}
	return all, newProblems
}

// warn raises an Event for each condition.
func (w *statusWriter) warn(o translate.Object, problems []metav1.Condition) {
	for _, c := range problems {
		// The recorder merges Events that have the same action, so the action names the listener's field.
		field, _, _ := strings.Cut(c.Message, ":")
		w.events.Eventf(o, nil, corev1.EventTypeWarning, c.Reason, "Check "+field, "%s", c.Message)
	}
}

// servedCertificates yields the validity of each certificate that is served, with the namespace and name of its Secret.
func servedCertificates(result translate.Result) iter.Seq2[string, translate.Validity] {
	return func(yield func(string, translate.Validity) bool) {
		for _, listeners := range result.Certificates {
			for _, c := range listeners {
				if !yield(c.Secret.String(), c.Validity) {
					return
				}
			}
		}
		for _, parents := range result.RouteCertificates {
			for _, use := range slices.Concat(slices.Collect(maps.Values(parents))...) {
				if use.Name != "" && !use.NotAfter.IsZero() && !yield(result.Demand.Namespace+"/"+use.Name, translate.Validity{NotAfter: use.NotAfter}) {
					return
				}
			}
		}
	}
}

// nextCertificateCheck returns the time until the next certificate expires or becomes valid, or zero if none will.
func nextCertificateCheck(result translate.Result, since time.Time) (wait time.Duration) {
	for _, c := range servedCertificates(result) {
		for _, moment := range []time.Time{c.NotBefore, c.NotAfter} {
			if left := min(max(time.Until(moment), 0), maxCertificateWait) + time.Millisecond; !moment.Before(since) && (wait == 0 || left < wait) {
				wait = left
			}
		}
	}
	return wait
}

// setExpiries sets the expiry gauge for the certificates that are served, and deletes its other series.
func (m *metrics) setExpiries(result translate.Result) {
	served := sets.New[string]()
	for secret, c := range servedCertificates(result) {
		served.Insert(secret)
		m.expiry.WithLabelValues(secret).Set(float64(c.NotAfter.Unix()))
	}
	for secret := range m.secrets.Difference(served) {
		m.expiry.DeleteLabelValues(secret)
	}
	m.secrets = served
}
