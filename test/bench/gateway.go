package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/hostfence/hostfence/internal/testing/controlplane"
	"github.com/hostfence/hostfence/internal/testing/traffic"
)

const gatewayTenants = 100

// edge is a cluster whose gateway serves a route for each host of each tenant.
type edge struct {
	*cluster
	gateway *controlplane.Gateway
	// Every tenant's Service has these ports, and its routes begin with the first.
	ports [2]int32
	// addresses has each tenant's cluster IP.
	addresses [gatewayTenants]string
}

func (o options) gateway(ctx context.Context, r *report) (err error) {
	progress("Starting a gateway with %d routes", gatewayTenants*hostsPerTenant)
	c, err := launch(ctx, controlplane.Options{Dir: o.subdir("gateway")}, "")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.Stop()) }()
	c.tenants = gatewayTenants
	e := &edge{cluster: c}
	for i := range e.ports {
		if e.ports[i], err = freePort(); err != nil {
			return err
		}
	}
	if err := c.seed(ctx, func() error {
		return errors.Join(e.addSharedGateway(ctx), parallel(ctx, seeders, e.tenants, e.addSite))
	}); err != nil {
		return err
	}
	backend, err := startNGINX(ctx, e.backendConfig(), nil)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, backend.stop()) }()
	dns, err := traffic.StartDNS()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, dns.Close()) }()
	e.gateway, err = c.StartGateway(ctx, controlplane.GatewayOptions{
		Args: append(dns.GatewayArgs(), "--leader-elect=false", "--pprof-bind-address="+o.pprof),
	})
	if err != nil {
		return err
	}
	if err := errors.Join(e.awaitIdle(ctx), e.settle(ctx)); err != nil {
		return err
	}
	if err := e.compareChanges(ctx, r); err != nil {
		return err
	}
	if err := e.comparePlain(ctx, r); err != nil {
		return err
	}
	if err := e.compareRouteServices(ctx); err != nil {
		return err
	}
	return e.timeRevocations(ctx, r)
}

// awaitIdle waits until the gateway has written its statuses, and made no request for a second.
func (e *edge) awaitIdle(ctx context.Context) error {
	previous := -1
	return wait.PollUntilContextTimeout(ctx, time.Second, 5*time.Minute, true, func(ctx context.Context) (bool, error) {
		requests, err := e.gateway.APIRequests(ctx)
		quiet := requests == previous
		previous = requests
		return quiet, err
	})
}

// answer is what the backend says to a request for the host on that port.
func answer(host string, port int32) string { return fmt.Sprintf("%s:%d", host, port) }
