package gateway

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/client-go/tools/events"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/gateway/translate"
)

const (
	// limitEventInterval is the least time between two rounds of Events for the same tenant and limit.
	limitEventInterval = time.Minute
	// maxLimitEvents bounds the Events of one round.
	maxLimitEvents = 20
)

// limitReporter tells a tenant that it has reached a limit on this replica. It uses Events, since only the leader writes status.
type limitReporter struct {
	events  events.EventRecorder
	metrics *metrics
	latest  func() *served
	// reported has each tenantLimit that had Events in the last limitEventInterval.
	reported *cache.Expiring
}

type tenantLimit struct{ tenant, field string }

func (r *limitReporter) requests(tenant string) {
	if s := r.latest(); s != nil {
		r.report(s, tenant, "requestsPerTenant", s.Limits.RequestsPerTenant, "requests in flight, so further ones get 503")
	}
}

// reloads takes the field of the limit that the tenant's changes wait for.
func (r *limitReporter) reloads(s *served, tenant, field string) {
	const leftBehind = " that its changes have left to open connections, so its next changes wait up to 30 s"
	switch field {
	case drainingMiBField:
		r.report(s, tenant, field, s.Limits.GatewayDrainingMiB/drainingParts, "MiB of old NGINX workers"+leftBehind)
	case drainingWorkersField:
		r.report(s, tenant, field, s.Limits.GatewayDrainingWorkers/drainingParts, "old NGINX workers"+leftBehind)
	default:
		r.report(s, tenant, field, s.Limits.GatewayReloadsPerMinute, "reloads in a minute, so its next changes wait their turn")
	}
}

// report counts the occurrence, and puts an Event on one served route in each of the tenant's namespaces.
func (r *limitReporter) report(s *served, tenant, field string, limit int32, what string) {
	if !s.result.Tenants[tenant] {
		return
	}
	r.metrics.limited.WithLabelValues(field).Inc()
	if _, recent := r.reported.Get(tenantLimit{tenant, field}); recent {
		return
	}
	r.reported.Set(tenantLimit{tenant, field}, true, limitEventInterval)

	note := fmt.Sprintf("Tenant %q has reached its limit of %d %s. Your platform team can raise limits.%s in HostfenceConfig.", tenant, limit, what, field)
	sent := 0
	for _, namespace := range s.Namespaces {
		if namespace.Tenant != tenant || sent == maxLimitEvents {
			continue
		}
		if i := slices.IndexFunc(namespace.Objects, func(o translate.Object) bool { return len(s.result.Routes[o.GetUID()]) > 0 }); i >= 0 {
			r.events.Eventf(namespace.Objects[i], nil, corev1.EventTypeWarning, string(v1beta3.LimitExceeded), field, "%s", note)
			sent++
		}
	}
}
