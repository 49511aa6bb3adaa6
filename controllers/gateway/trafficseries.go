package gateway

import (
	"fmt"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/hostfence/hostfence/internal/gateway/nginx"
)

// durationBounds are the histogram's buckets.
var durationBounds = [...]time.Duration{
	5 * time.Millisecond, 10 * time.Millisecond, 25 * time.Millisecond, 50 * time.Millisecond, 100 * time.Millisecond,
	250 * time.Millisecond, 500 * time.Millisecond, time.Second, 2500 * time.Millisecond, 10 * time.Second, time.Minute,
}

// requestCounts are the values of one route's series.
type requestCounts struct {
	byClass [5]uint64
	// byDuration is not cumulative. Its last entry is for requests past every bound.
	byDuration     [len(durationBounds) + 1]uint64
	seconds        float64
	received, sent int64
}

func (c *requestCounts) add(r nginx.Request) {
	c.byClass[r.Class-1]++
	c.received, c.sent = c.received+r.Received, c.sent+r.Sent
	if r.Class == 1 {
		return // How long a WebSocket stays open is no latency.
	}
	bucket := 0
	for bucket < len(durationBounds) && r.Duration > durationBounds[bucket] {
		bucket++
	}
	c.byDuration[bucket]++
	c.seconds += r.Duration.Seconds()
}

// trafficCollector turns the counts into series at each scrape.
type trafficCollector struct {
	*traffic
	requests, duration, bytes *prometheus.Desc
}

func newTrafficCollector(t *traffic) trafficCollector {
	describe := func(o prometheus.Opts, labels ...string) *prometheus.Desc {
		return prometheus.NewDesc(o.Name, o.Help, append([]string{"tenant", "route"}, labels...), nil)
	}
	return trafficCollector{
		traffic: t,
		requests: describe(prometheus.Opts{
			Name: "hostfence_gateway_requests_total",
			Help: "Requests that have ended, by tenant, route and class of status (1xx to 5xx).",
		}, "class"),
		duration: describe(prometheus.Opts{
			Name: "hostfence_gateway_request_duration_seconds",
			Help: "Time from a request's first byte to its answer's last, by tenant and route. WebSockets are left out.",
		}),
		bytes: describe(prometheus.Opts{
			Name: "hostfence_gateway_bytes_total",
			Help: "Bytes of requests that have ended and of their answers, by tenant, route and direction (received or sent).",
		}, "direction"),
	}
}

func (c trafficCollector) Describe(into chan<- *prometheus.Desc) {
	into <- c.requests
	into <- c.duration
	into <- c.bytes
}

// Collect reports every class, even at zero, so that a rate sees a route's first error.
func (c trafficCollector) Collect(into chan<- prometheus.Metric) {
	for l, counts := range c.snapshot() {
		for i, n := range counts.byClass {
			into <- prometheus.MustNewConstMetric(c.requests, prometheus.CounterValue, float64(n), l.tenant, l.route, fmt.Sprint(i+1, "xx"))
		}
		into <- prometheus.MustNewConstMetric(c.bytes, prometheus.CounterValue, float64(counts.received), l.tenant, l.route, "received")
		into <- prometheus.MustNewConstMetric(c.bytes, prometheus.CounterValue, float64(counts.sent), l.tenant, l.route, "sent")

		buckets, total := make(map[float64]uint64, len(durationBounds)), uint64(0)
		for i, bound := range durationBounds {
			total += counts.byDuration[i]
			buckets[bound.Seconds()] = total
		}
		into <- prometheus.MustNewConstHistogram(c.duration, total+counts.byDuration[len(durationBounds)], counts.seconds, buckets, l.tenant, l.route)
	}
}
