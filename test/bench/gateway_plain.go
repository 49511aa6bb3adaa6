package main

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"testing/fstest"
	"time"

	"github.com/prometheus/procfs"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/internal/testing/controlplane"
	"github.com/hostfence/hostfence/internal/testing/traffic"
)

const plainRounds = 24

// variant is how a route is served.
type variant struct{ accessLog, secure bool }

func (v variant) String() string {
	return map[bool]string{false: "plain", true: "TLS and header filters"}[v.secure] + ", access log " + map[bool]string{false: "off", true: "on"}[v.accessLog]
}

// comparePlain measures with the access log, which is the default, and then without.
func (e *edge) comparePlain(ctx context.Context, r *report) error {
	site, err := e.addSecureSite(ctx)
	if err != nil {
		return err
	}
	if err := errors.Join(e.loadPlain(ctx, r, variant{accessLog: true}, site), e.loadPlain(ctx, r, variant{accessLog: true, secure: true}, site)); err != nil {
		return err
	}
	if err := errors.Join(e.gateway.Restart(ctx, "--access-log=false"), e.awaitIdle(ctx)); err != nil {
		return err
	}
	return e.loadPlain(ctx, r, variant{}, site)
}

// secureSite is a route with TLS and header filters.
type secureSite struct {
	client *tls.Config
	// files has its certificate for a hand-written NGINX.
	files fs.FS
}

func (e *edge) addSecureSite(ctx context.Context) (site secureSite, err error) {
	namespace, host := tenantName(0), "secure."+ownDomain(0)
	ca, err := traffic.NewCA()
	if err != nil {
		return site, err
	}
	gateway, secret, err := secureGateway(ca, namespace, "secure", host)
	if err != nil {
		return site, err
	}
	route := httpRoute(namespace, "secure", host, "web", e.ports[0])
	route.Spec.Rules[0].Filters = []v1.HTTPRouteFilter{
		{Type: v1.HTTPRouteFilterRequestHeaderModifier, RequestHeaderModifier: &v1.HTTPHeaderFilter{Set: []v1.HTTPHeader{{Name: "X-Team", Value: "red"}}}},
		{Type: v1.HTTPRouteFilterResponseHeaderModifier, ResponseHeaderModifier: &v1.HTTPHeaderFilter{Set: []v1.HTTPHeader{{Name: "X-Frame-Options", Value: "DENY"}}}},
	}
	site = secureSite{
		client: &tls.Config{ServerName: host, RootCAs: x509.NewCertPool()},
		files:  fstest.MapFS{"certs/site.pem": {Data: slices.Concat(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey])}},
	}
	site.client.RootCAs.AddCert(ca.Certificate)
	return site, errors.Join(e.createAll(ctx, secret, gateway, route), e.awaitIdle(ctx))
}

func (e *edge) loadPlain(ctx context.Context, r *report, v variant, site secureSite) (err error) {
	what := v.String()
	progress("Loading a route: %s", what)
	address, err := freeAddress()
	if err != nil {
		return err
	}
	host, gateway := servedHost(0, 0), e.gateway.HTTPAddress
	if v.secure {
		host, gateway = site.client.ServerName, e.gateway.HTTPSAddress
	}
	bare, err := startNGINX(ctx, handWritten(address, host, fmt.Sprint(e.addresses[0], ":", e.ports[0]), v), site.files)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, bare.stop()) }()
	theirs, ours := newVisitor(address, host, answer(host, e.ports[0])), newVisitor(gateway, host, answer(host, e.ports[0]))
	if v.secure {
		theirs.tls, ours.tls = site.client, site.client
	}
	if err := errors.Join(theirs.await(ctx), ours.await(ctx)); err != nil {
		return err
	}
	rates, costs, err := load(ctx, plainRounds, target{theirs, bare.master.Process.Pid}, target{ours, e.gateway.PID()})
	if err != nil {
		return err
	}
	if err := e.awaitCounted(ctx, host, ours.answered.Load()); err != nil {
		return err
	}
	table([]string{"A route, " + what, "requests/s", "CPU per request"}, [][]string{
		{"hand-written", fmt.Sprintf("%.0f", rates[0].perSecond), costs[0].String()},
		{"hostfence", fmt.Sprintf("%.0f", rates[1].perSecond), costs[1].String()},
	})
	r.atLeast("Gateway throughput, "+what+", against a hand-written NGINX", rates[1].perSecond/rates[0].perSecond, 0.9, times)
	return nil
}

// awaitCounted fails unless the metrics of the host's route come to have every request that was answered.
func (e *edge) awaitCounted(ctx context.Context, host string, answered int64) error {
	var counted float64
	err := wait.PollUntilContextTimeout(ctx, 200*time.Millisecond, 10*time.Second, true, func(ctx context.Context) (bool, error) {
		metrics, err := e.gateway.Metrics(ctx)
		counted = metrics.Sum("hostfence_gateway_requests_total", controlplane.Labels{"route": "HTTPRoute/" + tenantName(0) + "/" + host, "class": "2xx"})
		return int64(counted) >= answered, err
	})
	if err != nil {
		return fmt.Errorf("the metrics have %.0f of %d requests: %w", counted, answered, err)
	}
	return nil
}

// target is a server under load, and the process that all of its others descend from.
type target struct {
	*visitor
	pid int
}

// load returns each target's throughput and its CPU time for a request. A wrong answer is an error.
func load(ctx context.Context, rounds int, targets ...target) (rates []rate, costs []time.Duration, err error) {
	var requests []request
	for _, t := range targets {
		defer t.hangUp()
		before, err := cpuTime(t.pid)
		if err != nil {
			return nil, nil, err
		}
		requests, costs = append(requests, t.visit), append(costs, before)
	}
	rates = throughputs(ctx, visitors, rounds, requests...)
	for i, t := range targets {
		after, err := cpuTime(t.pid)
		if err := errors.Join(err, ctx.Err(), rates[i].check()); err != nil {
			return nil, nil, err
		}
		costs[i] = ((after - costs[i]) / time.Duration(t.answered.Load())).Round(100 * time.Nanosecond)
	}
	return rates, costs, nil
}

func (r rate) check() error {
	if r.errors > 0 {
		return fmt.Errorf("%d requests failed or got a wrong answer", r.errors)
	}
	return nil
}

// cpuTime is that of the process and its living descendants.
func cpuTime(pid int) (time.Duration, error) {
	all, err := procfs.AllProcs()
	parents, seconds := map[int]int{}, map[int]float64{}
	for _, p := range all {
		if stat, err := p.Stat(); err == nil { // Any process may have ended meanwhile.
			parents[p.PID], seconds[p.PID] = stat.PPID, stat.CPUTime()
		}
	}
	var sum float64
	for p, own := range seconds {
		for p != pid && p != 0 {
			p = parents[p]
		}
		if p == pid {
			sum += own
		}
	}
	return time.Duration(sum * float64(time.Second)), err
}
