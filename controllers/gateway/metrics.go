package gateway

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

type meter struct {
	reloads  *prometheus.CounterVec
	restarts prometheus.Counter
	leftOut  prometheus.Gauge
}

func newMeter(registry prometheus.Registerer) *meter {
	factory := promauto.With(registry)
	m := &meter{
		reloads: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "hostfence_gateway_reloads_total",
			Help: "Attempts to load a changed configuration into NGINX, by result (success or failure).",
		}, []string{"result"}),
		restarts: factory.NewCounter(prometheus.CounterOpts{
			Name: "hostfence_gateway_nginx_restarts_total",
			Help: "Times that NGINX was found dead and started again.",
		}),
		leftOut: factory.NewGauge(prometheus.GaugeOpts{
			Name: "hostfence_gateway_namespaces_left_out",
			Help: "Namespaces that are not served because NGINX refused their configuration.",
		}),
	}
	// From zero, so that an alert on an increase sees the first failure.
	m.reloads.WithLabelValues("failure")
	return m
}
