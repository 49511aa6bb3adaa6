package gateway

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/hostfence/hostfence/internal/gateway/nginx"
)

type metrics struct {
	reloads                      *prometheus.CounterVec
	restarts                     prometheus.Counter
	leftOut                      prometheus.Gauge
	limited, dropped             *prometheus.CounterVec
	endedWorkers, cutConnections prometheus.Counter
	expiry                       *prometheus.GaugeVec
	traffic                      *traffic
	// secrets are the label values that expiry has.
	secrets sets.Set[string]
}

func newMetrics(registry prometheus.Registerer) *metrics {
	factory := promauto.With(registry)
	m := &metrics{
		traffic: newTraffic(),
		reloads: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "hostfence_gateway_reloads_total",
			Help: "Attempts to load a changed configuration into NGINX, by result (success or failure).",
		}, []string{"result"}),
		restarts: factory.NewCounter(prometheus.CounterOpts{
			Name: "hostfence_gateway_nginx_restarts_total",
			Help: "Times that NGINX was found dead and started again.",
		}),
		limited: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "hostfence_gateway_limited_total",
			Help: "Requests refused and updates held back because a tenant was at a limit, by the limit's field.",
		}, []string{"limit"}),
		dropped: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "hostfence_gateway_log_lines_dropped_total",
			Help: "Lines of NGINX's logs that were dropped because nobody read them in time, by log (access or error).",
		}, []string{"log"}),
		endedWorkers: factory.NewCounter(prometheus.CounterOpts{
			Name: "hostfence_gateway_draining_workers_ended_total",
			Help: "Workers of earlier configurations that were ended, with their requests, to stay within the limits on draining workers.",
		}),
		cutConnections: factory.NewCounter(prometheus.CounterOpts{
			Name: "hostfence_gateway_connections_cut_total",
			Help: "Connections of clients that were cut to stay within the limits on draining workers.",
		}),
		expiry: factory.NewGaugeVec(prometheus.GaugeOpts{
			Name: "hostfence_gateway_certificate_expiry_timestamp_seconds",
			Help: "When the certificate of an accepted listener or route expires, by the namespace and name of its Secret.",
		}, []string{"secret"}),
		leftOut: factory.NewGauge(prometheus.GaugeOpts{
			Name: "hostfence_gateway_namespaces_left_out",
			Help: "Namespaces that are not served because NGINX refused their configuration.",
		}),
	}
	registry.MustRegister(newTrafficCollector(m.traffic))
	// Start these series at zero, so that an alert on an increase sees the first failure.
	m.reloads.WithLabelValues("failure")
	m.limited.WithLabelValues("requestsPerTenant")
	m.limited.WithLabelValues("gatewayReloadsPerMinute")
	m.limited.WithLabelValues("gatewayDrainingMiB")
	m.limited.WithLabelValues("gatewayDrainingWorkers")
	m.dropped.WithLabelValues("access")
	m.dropped.WithLabelValues("error")
	return m
}

func (m *metrics) observe(s *nginx.Supervisor, registry prometheus.Registerer) {
	promauto.With(registry).NewGaugeFunc(prometheus.GaugeOpts{
		Name: "hostfence_gateway_draining_bytes",
		Help: "Memory of the workers of earlier configurations that still have requests.",
	}, func() float64 { return float64(usageOf(s.Draining()).total.bytes) })
	s.Answered = m.traffic.count
	s.Restarted = m.restarts.Inc
	s.Dropped = func(log string) { m.dropped.WithLabelValues(log).Inc() }
	s.EndedWorkers = func(workers, connections int) {
		m.endedWorkers.Add(float64(workers))
		m.cutConnections.Add(float64(connections))
	}
}
