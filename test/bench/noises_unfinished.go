package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/hostfence/hostfence/internal/testing/traffic"
)

const (
	// unfinished is more connections than NGINX's workers have room for, and fewer than 20,000 open files.
	unfinished = 17_000
	// closedWithin is the bound on such a connection's life. It is watched for two seconds more.
	closedWithin = 10 * time.Second
)

func unfinishedHeaders(ctx context.Context, t *noisyTenant) error {
	return t.leaveUnfinished(ctx, false, "GET / HTTP/1.1\r\nHost: www."+t.domain+"\r\n")
}

// unfinishedHellos sends the start of a TLS record that announces 512 bytes.
func unfinishedHellos(ctx context.Context, t *noisyTenant) error {
	return t.leaveUnfinished(ctx, true, "\x16\x03\x01\x02\x00\x01\x00\x01\xfc\x03\x03")
}

// leaveUnfinished does the same to a hand-written NGINX and to the gateway, while the bystander's site is asked for on each.
func (t *noisyTenant) leaveUnfinished(ctx context.Context, secure bool, start string) (err error) {
	ca, err := traffic.NewCA()
	if err != nil {
		return err
	}
	gateway, secret, err := secureGateway(ca, t.name, "secure", "www."+t.domain)
	if err != nil {
		return err
	}
	if err := t.createAll(ctx, secret, gateway); err != nil {
		return err
	}
	control, err := t.startControl(ctx, secret)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, control.stop()) }()
	theirs, ours := control.plain, t.gateway.HTTPAddress
	if secure {
		theirs, ours = control.secure, t.gateway.HTTPSAddress
	}
	base, got := t.stall(ctx, theirs, control.plain, start), t.stall(ctx, ours, t.gateway.HTTPAddress, start)
	t.figures = append(t.figures,
		figure{"Longest life", math.Round(got.longest.Seconds()), closedWithin.Seconds(), "%.0f s"},
		figure{"The control's", math.Round(base.longest.Seconds()), -1, "%.0f s"},
		figure{"Other requests that failed", got.failed, 2 * base.failed, "%.0f%%"},
		figure{"The control's", base.failed, -1, "%.0f%%"})
	return errors.Join(base.err, got.err)
}

// stalled is what came of the unfinished connections to one server.
type stalled struct {
	longest time.Duration
	// failed is a percentage of the bystander's requests.
	failed float64
	err    error
}

func (t *noisyTenant) stall(ctx context.Context, address, site, start string) (result stalled) {
	var visits, failures atomic.Int64
	var visiting, holding sync.WaitGroup
	stop := make(chan struct{})
	visiting.Go(func() {
		wait.Until(func() {
			visiting.Go(func() {
				if visits.Add(1); visitBystander(ctx, site) != nil {
					failures.Add(1)
				}
			})
		}, 100*time.Millisecond, stop)
	})
	var mu sync.Mutex
	result.err = parallel(ctx, 16, unfinished, func(ctx context.Context, n int) error {
		// From one address, they would use up the ports of every other program on the machine.
		dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.IPv4(127, 0, 1, byte(1+n%250))}, Timeout: patience}
		conn, err := dialer.DialContext(ctx, "tcp", address)
		if err != nil {
			return fmt.Errorf("connection %d: %w", n, err)
		}
		opened := time.Now()
		holding.Go(func() {
			defer func() { _ = conn.Close() }()
			_ = conn.(*net.TCPConn).SetLinger(0)
			_ = conn.SetDeadline(opened.Add(closedWithin + 2*time.Second))
			_, _ = io.WriteString(conn, start)
			_, _ = conn.Read(make([]byte, 1)) // The answer to an unfinished request is the end of its connection.
			mu.Lock()
			defer mu.Unlock()
			result.longest = max(result.longest, time.Since(opened))
		})
		return nil
	})
	holding.Wait()
	close(stop)
	visiting.Wait()
	t.count(fmt.Sprint(unfinished, " connections"))
	result.failed = 100 * float64(failures.Load()) / float64(visits.Load())
	return result
}
