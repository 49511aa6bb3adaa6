package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/net/websocket"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/internal/settings"
	"github.com/hostfence/hostfence/internal/testing/traffic"
)

func gatewayNoises() []noise {
	return []noise{
		{name: "Gateway: 100 routes of 128 matches on 10 hosts", play: manyMatches},
		{name: "Gateway: 250 names that hash alike", play: collidingNames},
		{name: "Gateway: 30 Secrets of 1,600 certificates", play: longChains},
		{name: "Gateway: 89 edits, with a stream after each", play: func(ctx context.Context, t *noisyTenant) error { return t.holdStreams(ctx, 89, 1) }},
		{name: "Gateway: 8,186 streams", play: func(ctx context.Context, t *noisyTenant) error { return t.holdStreams(ctx, 1, 8186) }},
		{name: "Gateway: its namespace is force-deleted", play: forceDeletion},
		{name: "Gateway: X-Accel-Buffering to 20 clients that do not read", play: slowClients},
		{name: "Gateway: 17,000 unfinished headers", play: unfinishedHeaders, alone: true},
		{name: "Gateway: 17,000 unfinished TLS hellos", play: unfinishedHellos, alone: true},
	}
}

func (t *noisyTenant) openGateway(ctx context.Context) error {
	return t.Create(ctx, gatewayFor(t.name, "public", v1.Listener{Port: 80, Protocol: v1.HTTPProtocolType, Hostname: new(v1.Hostname("*." + t.domain))}))
}

func manyMatches(ctx context.Context, t *noisyTenant) error {
	return errors.Join(t.openGateway(ctx), t.createEach(ctx, 100, func(n int) client.Object {
		route := httpRoute(t.name, "public", fmt.Sprintf("r%d.%s", n, t.domain), "web", 80)
		for i := range 9 {
			route.Spec.Hostnames = append(route.Spec.Hostnames, v1.Hostname(fmt.Sprintf("r%d-%d.%s", n, i, t.domain)))
		}
		rules := append(route.Spec.Rules, route.Spec.Rules[0])
		for i := range 64 {
			rules[0].Matches = append(rules[0].Matches, v1.HTTPRouteMatch{Headers: []v1.HTTPHeaderMatch{{Name: "X-Version", Value: fmt.Sprint(i)}}})
			rules[1].Matches = append(rules[1].Matches, v1.HTTPRouteMatch{Path: &v1.HTTPPathMatch{Value: new(fmt.Sprint("/p", i))}})
		}
		route.Spec.Rules = rules
		return route
	}))
}

func collidingNames(ctx context.Context, t *noisyTenant) error {
	name := func(n int) string {
		return strings.NewReplacer("0", "an", "1", "c0").Replace(fmt.Sprintf("%031b", n)) + strings.Repeat("."+strings.Repeat("x", 61), 3) + "." + t.domain
	}
	return errors.Join(t.openGateway(ctx), t.note(t.Create(ctx, t.ingressOf(250, name))),
		t.createEach(ctx, 250, func(n int) client.Object { return httpRoute(t.name, "public", name(n), "web", 80) }))
}

func longChains(ctx context.Context, t *noisyTenant) error {
	ca, err := traffic.NewCA()
	if err != nil {
		return err
	}
	return parallel(ctx, 4, 30, func(ctx context.Context, n int) error {
		name := fmt.Sprint("chain-", n)
		secret, err := ca.Secret(t.name, name, name+"."+t.domain)
		if err != nil {
			return err
		}
		secret.Data[corev1.TLSCertKey] = bytes.Repeat(secret.Data[corev1.TLSCertKey], 1600)
		return errors.Join(t.note(t.Create(ctx, secret)), t.note(t.Create(ctx, gatewayFor(t.name, name, v1.Listener{
			Port: 443, Protocol: v1.HTTPSProtocolType, Hostname: new(v1.Hostname(name + "." + t.domain)),
			TLS: &v1.ListenerTLSConfig{CertificateRefs: []v1.SecretObjectReference{{Name: v1.ObjectName(name)}}},
		}))))
	})
}

// forceDeletion leaves a Gateway whose namespace has gone.
func forceDeletion(ctx context.Context, t *noisyTenant) error {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: t.name}}
	if err := errors.Join(t.openGateway(ctx), t.Delete(ctx, namespace), t.Get(ctx, client.ObjectKeyFromObject(namespace), namespace)); err != nil {
		return err
	}
	namespace.Spec.Finalizers = nil
	err := t.note(t.SubResource("finalize").Update(ctx, namespace))
	time.Sleep(aftermath)
	return err
}

// slowClients has a backend send as much as it can, and ask NGINX to spool that.
func slowClients(ctx context.Context, t *noisyTenant) error {
	const readers, mostEach = 20, 256 << 20
	var sent atomic.Int64
	route, stop, err := t.serveStreams(ctx, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Accel-Buffering", "yes")
		for range mostEach >> 16 {
			n, err := w.Write(make([]byte, 1<<16))
			if sent.Add(int64(n)); err != nil {
				return
			}
		}
	})
	if err != nil {
		return err
	}
	defer stop()
	for range readers {
		conn, err := t.openStream(route.Name)
		if err != nil {
			return err
		}
		defer func() { _ = conn.Close() }()
	}
	time.Sleep(aftermath)
	t.figures = append(t.figures, figure{"taken from the backend for each", float64(sent.Load()) / readers / (1 << 20), 32, "%.0f MiB"})
	return nil
}

// serveStreams returns once a route is served whose backend answers /stream with the handler.
func (t *noisyTenant) serveStreams(ctx context.Context, stream http.HandlerFunc) (route *v1.HTTPRoute, stop func(), err error) {
	backend, err := traffic.StartBackend(ctx, t.Client, t.name, "endless", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/stream" {
			stream(w, r)
		}
	}))
	if err != nil {
		return nil, nil, err
	}
	route = httpRoute(t.name, "public", "www."+t.domain, "endless", *backend.Ref().Port)
	if err := errors.Join(t.openGateway(ctx), t.Create(ctx, route), newVisitor(t.gateway.HTTPAddress, route.Name, "").await(ctx)); err != nil {
		return nil, nil, errors.Join(err, backend.Close())
	}
	time.Sleep(pause)
	return route, func() { _ = backend.Close() }, nil
}

// openStream counts the answer's status, and reads no further.
func (t *noisyTenant) openStream(host string) (net.Conn, error) {
	conn, err := net.Dial("tcp", t.gateway.HTTPAddress)
	if err != nil {
		return nil, err
	}
	status := make([]byte, len("HTTP/1.1 200"))
	_ = conn.SetDeadline(time.Now().Add(patience))
	_, _ = fmt.Fprintf(conn, "GET /stream HTTP/1.1\r\nHost: %s\r\n\r\n", host)
	if _, err := io.ReadFull(conn, status); err != nil {
		status = []byte("no answer")
	}
	t.count(string(status))
	return conn, nil
}

// holdStreams edits a route that many times, and after each edit opens streams that its backend never ends.
func (t *noisyTenant) holdStreams(ctx context.Context, edits, streams int) error {
	route, stop, err := t.serveStreams(ctx, func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	if err != nil {
		return err
	}
	defer stop()
	host := route.Name
	for n := range edits {
		if err := t.note(t.Patch(ctx, route, mergePatch(`{"spec":{"hostnames":[%q,"v%d.%s"]}}`, host, n, t.domain))); err != nil {
			return err
		}
		time.Sleep(150 * time.Millisecond)
		for range streams {
			conn, err := t.openStream(host)
			if err != nil {
				return err
			}
			defer func() { _ = conn.Close() }()
		}
	}
	time.Sleep(time.Second)
	total, processes, err := nginxMemory(t.gateway)
	metrics, metricsErr := t.gateway.Metrics(ctx)
	limits := settings.Inputs{}.Settings().Limits
	t.figures = append(t.figures,
		figure{"Connections cut", metrics.Sum("hostfence_gateway_connections_cut_total", nil), 0, "%.0f"},
		figure{"NGINX's processes", float64(processes), -1, "%.0f"},
		figure{"Their memory", total, float64(limits.GatewayDrainingMiB), "%.0f MiB"})
	return errors.Join(err, metricsErr)
}

// visitBystander asks a server for the route of addBystandersSite, on a new connection.
func visitBystander(ctx context.Context, address string) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	req, _ := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+"/", nil)
	req.Host, req.Close = steadyHost(), true
	resp, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		return err
	}
	if _ = resp.Body.Close(); resp.StatusCode != http.StatusOK {
		return fmt.Errorf("the gateway answered %s", resp.Status)
	}
	return nil
}

func steadyHost() string { return "steady." + ownDomain(bystander) }

// addBystandersSite gives the bystander a route that it never changes, with a backend that lives as long as ctx.
func (s *stage) addBystandersSite(ctx context.Context) error {
	site := http.NewServeMux()
	site.Handle("/", traffic.Echo("steady"))
	site.Handle("/socket", websocket.Handler(func(c *websocket.Conn) { _, _ = io.Copy(c, c) }))
	backend, err := traffic.StartBackend(ctx, s.Client, tenantName(bystander), "steady", site)
	if err != nil {
		return err
	}
	s.backend = fmt.Sprint(backend.Service.Spec.ClusterIP, ":", *backend.Ref().Port)
	context.AfterFunc(ctx, func() { _ = backend.Close() })
	return s.Create(ctx, httpRoute(tenantName(bystander), "public", steadyHost(), "steady", *backend.Ref().Port))
}
