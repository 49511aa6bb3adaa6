package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/net/websocket"
	"k8s.io/apimachinery/pkg/util/wait"
	v1 "sigs.k8s.io/gateway-api/apis/v1"
)

const (
	editInterval   = 2 * time.Second
	socketInterval = 600 * time.Millisecond
	// editsWait is the bound on how long the editing tenant's changes wait.
	editsWait = 30 * time.Second
)

// editsNoise leaves its routes behind, and so must come last.
func (o options) editsNoise() noise {
	return noise{
		name:    fmt.Sprintf("Gateway: %s of edits among 1,000 routes, beside WebSockets", o.edits),
		prepare: addThousandRoutes, alone: true,
		play: func(ctx context.Context, t *noisyTenant) error { return t.editBesideSockets(ctx, o.edits) },
	}
}

func addThousandRoutes(ctx context.Context, s *stage) error {
	e := &edge{cluster: s.cluster, gateway: s.gateway, ports: [2]int32{80, 81}}
	if err := errors.Join(s.gateway.Stop(), s.seed(ctx, func() error {
		// Tenant 0 is the bystander.
		return errors.Join(e.addSharedGateway(ctx), parallel(ctx, seeders, gatewayTenants, func(ctx context.Context, n int) error { return e.addSite(ctx, n+1) }))
	})); err != nil {
		return err
	}
	return errors.Join(s.gateway.Restart(ctx), e.awaitIdle(ctx), s.settle(ctx))
}

// editBesideSockets has the bystander open WebSockets through the gateway, and through a hand-written NGINX that reloads at each edit.
func (t *noisyTenant) editBesideSockets(ctx context.Context, duration time.Duration) (err error) {
	route, stop, err := t.serveStreams(ctx, nil)
	if err != nil {
		return err
	}
	defer stop()
	control, err := t.startControl(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, control.stop()) }()

	var ours, theirs sockets
	var running sync.WaitGroup
	window, closeWindow := context.WithCancel(ctx)
	defer closeWindow()
	running.Go(func() {
		wait.Until(func() {
			running.Go(func() { ours.hold(window, t.gateway.HTTPAddress) })
			running.Go(func() { theirs.hold(window, control.plain) })
		}, socketInterval, window.Done())
	})
	longest, err := t.keepEditing(ctx, route, duration, func() error { return control.reload(control.config) })
	memory, processes, memoryErr := nginxMemory(t.gateway)
	closeWindow()
	running.Wait()
	t.figures = append(t.figures,
		figure{"WebSockets", float64(ours.opened.Load()), -1, "%.0f"},
		figure{"Cut or refused", float64(ours.lost.Load()), float64(theirs.lost.Load()), "%.0f"},
		figure{"The control's", float64(theirs.lost.Load()), -1, "%.0f"},
		figure{"Longest wait of an edit", longest.Seconds(), editsWait.Seconds(), "%.1f s"},
		figure{"NGINX's processes", float64(processes), -1, "%.0f"}, figure{"Their memory", memory, -1, "%.0f MiB"})
	return errors.Join(err, memoryErr)
}

// keepEditing gives the route a new name at each edit. It returns the longest time until that name or a later one was served.
func (t *noisyTenant) keepEditing(ctx context.Context, route *v1.HTTPRoute, duration time.Duration, also func() error) (longest time.Duration, err error) {
	name := func(n int) string { return fmt.Sprintf("v%d.%s", n, t.domain) }
	var sent []time.Time
	served, start := 0, time.Now()
	err = wait.PollUntilContextCancel(ctx, 100*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		editing := time.Since(start) < duration
		if editing && time.Since(start) >= time.Duration(len(sent))*editInterval {
			patch := mergePatch(`{"spec":{"hostnames":[%q,%q]}}`, route.Name, name(len(sent)))
			if err := t.Patch(ctx, route, patch); err != nil {
				return false, err
			}
			t.count("accepted")
			sent = append(sent, time.Now())
			if err := also(); err != nil {
				return false, err
			}
		}
		if served < len(sent) {
			longest = max(longest, time.Since(sent[served]))
		}
		for n := served; n < len(sent); n++ {
			v := newVisitor(t.gateway.HTTPAddress, name(n), "")
			if v.visit(ctx, 0) == nil {
				served = n + 1
			}
			v.hangUp()
		}
		return !editing && (served == len(sent) || longest > 2*editsWait), nil
	})
	return longest, err
}

// sockets counts the bystander's WebSockets through one server.
type sockets struct{ opened, lost atomic.Int64 }

// hold keeps one in use until ctx ends.
func (s *sockets) hold(ctx context.Context, address string) {
	s.opened.Add(1)
	if echoUntilDone(ctx, address) != nil {
		s.lost.Add(1)
	}
}

func echoUntilDone(ctx context.Context, address string) error {
	config, err := websocket.NewConfig("ws://"+steadyHost()+"/socket", "http://"+steadyHost())
	if err != nil {
		return err
	}
	conn, err := net.DialTimeout("tcp", address, patience)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	_ = conn.SetDeadline(time.Now().Add(patience))
	socket, err := websocket.NewClient(config, conn)
	for last := false; err == nil && !last; {
		select {
		case <-ctx.Done():
			last = true
		case <-time.After(5 * time.Second):
		}
		_ = conn.SetDeadline(time.Now().Add(patience))
		var echo string
		if err = websocket.Message.Send(socket, "ping"); err == nil {
			err = websocket.Message.Receive(socket, &echo)
		}
	}
	return err
}
