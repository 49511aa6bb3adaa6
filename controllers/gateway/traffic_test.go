package gateway

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/hostfence/hostfence/internal/gateway/model"
	"github.com/hostfence/hostfence/internal/gateway/nginx"
)

// configWith has that many routes for each tenant, named by their numbers from first on.
func configWith(first, routes int, tenants ...string) model.Config {
	var server model.Server
	for _, tenant := range tenants {
		for n := range routes {
			server.Matches = append(server.Matches, model.Match{Rule: &model.Rule{Tenant: tenant, Route: fmt.Sprint(first + n)}})
		}
	}
	return model.Config{Servers: []model.Server{server}}
}

func TestSeriesAreBoundedAndGoWithTheirRoutes(t *testing.T) {
	g, counter := NewWithT(t), newTraffic()
	request := func(tenant string, route int) {
		counter.count(nginx.Request{Tenant: []byte(tenant), Route: fmt.Append(nil, route), Class: 2})
	}
	requests := func() map[string]int {
		all := map[string]int{}
		for l, counts := range counter.snapshot() {
			all[l.tenant+"/"+l.route] = int(counts.byClass[1])
		}
		return all
	}
	counter.expect(configWith(0, countedRoutes+5, "red", "blue"))
	for n := range countedRoutes + 5 {
		request("red", n)
	}
	request("blue", 0)
	g.Expect(requests()).To(And(HaveLen(countedRoutes+3), HaveKeyWithValue("red/other", 5), HaveKeyWithValue("blue/0", 1)))

	counter.retire(configWith(1, countedRoutes+4, "red"))
	request("red", 0)
	request("blue", 0)
	g.Expect(requests()).To(And(Not(HaveKey("red/0")), Not(HaveKey(HavePrefix("blue"))), HaveKeyWithValue("red/1", 1),
		HaveKeyWithValue("red/other", 6), HaveKeyWithValue("/other", 1)), "a late request brings no series back")

	request("red", countedRoutes)
	request("red", countedRoutes+1)
	g.Expect(requests()).To(And(HaveKeyWithValue(fmt.Sprint("red/", countedRoutes), 1), HaveKeyWithValue("red/other", 7)), "one place was free")

	counter.retire(model.Config{})
	g.Expect(requests()).To(Equal(map[string]int{"/none": 0, "/other": 1}))
}

func TestCountingAllocatesNothing(t *testing.T) {
	counter, tenant := newTraffic(), strings.Repeat("t", 63)
	counter.expect(configWith(0, 1, tenant))
	for _, route := range []string{"0", "deleted", ""} {
		r := nginx.Request{Tenant: []byte(tenant), Route: []byte(route), Class: 2}
		NewWithT(t).Expect(testing.AllocsPerRun(100, func() { counter.count(r) })).To(BeZero(), route)
	}
}

func TestTheSeriesOfARoute(t *testing.T) {
	g, counter, registry := NewWithT(t), newTraffic(), prometheus.NewPedanticRegistry()
	registry.MustRegister(newTrafficCollector(counter))
	for class, duration := range map[int]time.Duration{1: time.Hour, 2: 5 * time.Millisecond, 4: 250 * time.Millisecond, 5: 2 * time.Minute} {
		counter.count(nginx.Request{Class: class, Duration: duration, Received: 1, Sent: 10})
	}
	families, err := registry.Gather()
	g.Expect(err).NotTo(HaveOccurred())
	var values []string
	for _, family := range families {
		for _, m := range family.GetMetric() {
			if h := m.GetHistogram(); h != nil {
				var buckets []uint64
				for _, b := range h.GetBucket() {
					buckets = append(buckets, b.GetCumulativeCount())
				}
				values = append(values, fmt.Sprintf("%v of %d in %.3f s", buckets, h.GetSampleCount(), h.GetSampleSum()))
			} else {
				values = append(values, fmt.Sprint(m.GetLabel()[0].GetValue(), " ", m.GetCounter().GetValue()))
			}
		}
	}
	g.Expect(values).To(Equal([]string{"received 4", "sent 40", "[1 1 1 1 1 2 2 2 2 2 2] of 3 in 120.255 s", "1xx 1", "2xx 1", "3xx 0", "4xx 1", "5xx 1"}))
}
