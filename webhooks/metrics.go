package webhooks

import (
	"cmp"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// meter counts verdicts. Every label value comes from a fixed set, never from a request.
type meter struct {
	verdicts *prometheus.CounterVec
	duration *prometheus.HistogramVec
}

func newMeter(registry prometheus.Registerer) *meter {
	factory := promauto.With(registry)
	return &meter{
		verdicts: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "hostfence_admission_verdicts_total",
			Help: "Admission requests by kind, decision (allowed, warned, denied or error) and the reason of the first violation.",
		}, []string{"kind", "decision", "reason"}),
		duration: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "hostfence_admission_duration_seconds",
			Help:    "Time taken to judge an admission request.",
			Buckets: prometheus.ExponentialBuckets(0.00005, 3, 12),
		}, []string{"kind"}),
	}
}

func (m *meter) observe(v verdict, err error, took time.Duration) {
	decision := "allowed"
	switch {
	case err != nil:
		decision = "error"
	case !v.Allowed:
		decision = "denied"
	case len(v.Warnings) > 0:
		decision = "warned"
	}
	kind := cmp.Or(v.kind, "Unknown")
	m.verdicts.WithLabelValues(kind, decision, v.reason).Inc()
	m.duration.WithLabelValues(kind).Observe(took.Seconds())
}
