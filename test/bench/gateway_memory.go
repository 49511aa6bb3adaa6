package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/hostfence/hostfence/internal/testing/controlplane"
)

// gatewayMemory starts a gateway on 1,000 routes, and another on 10,000.
func (o options) gatewayMemory(ctx context.Context, r *report) (err error) {
	cp, err := controlplane.Start(ctx, controlplane.Options{ManagerArgs: []string{"--leader-elect=false"}})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cp.Stop()) }()
	e := &edge{cluster: &cluster{ControlPlane: cp, Client: cp.Client(), tenants: gatewayTenants}, ports: [2]int32{80, 81}}
	// The gateway needs no manager, which would only slow the filling of the cluster.
	if err := errors.Join(
		e.DeleteAllOf(ctx, &admissionv1.ValidatingAdmissionPolicyBinding{}),
		cp.WithoutWebhooks(ctx, func() error {
			return errors.Join(e.addSharedGateway(ctx), parallel(ctx, seeders, e.tenants, e.addSite))
		}), cp.Managers[0].Stop(),
		e.DeleteAllOf(ctx, &admissionv1.ValidatingWebhookConfiguration{}),
	); err != nil {
		return err
	}
	var rows [][]string
	var totals []float64
	for _, routes := range []int{1000, 10_000} {
		progress("A gateway with %d routes", routes)
		if err := parallel(ctx, seeders, routes-e.tenants*hostsPerTenant, func(ctx context.Context, n int) error {
			return e.Create(ctx, e.sharedRoute(tenantName(n%e.tenants), fmt.Sprintf("more-%d.%s", n, ownDomain(n%e.tenants))))
		}); err != nil {
			return err
		}
		gateway, err := cp.StartGateway(ctx, controlplane.GatewayOptions{Args: []string{"--leader-elect=false"}})
		if err != nil {
			return err
		}
		own, ownErr := memoryOf(gateway.PID())
		nginx, _, nginxErr := nginxMemory(gateway)
		config, configErr := os.ReadFile(filepath.Join(gateway.NGINXDir, "nginx.conf"))
		if err := errors.Join(ownErr, nginxErr, configErr, gateway.Stop()); err != nil {
			return err
		}
		if served := strings.Count(string(config), "location @rule1 "); served != routes {
			return fmt.Errorf("the gateway serves %d of %d routes", served, routes)
		}
		totals = append(totals, own.peak+nginx)
		rows = append(rows, []string{fmt.Sprint(routes), fmt.Sprintf("%.0f MiB", own.peak), fmt.Sprintf("%.0f MiB", nginx)})
		progress("%v", rows[len(rows)-1])
	}
	table([]string{"Routes", "hostfence's peak", "NGINX"}, rows)
	r.atMost("Gateway, memory at 10,000 routes against 1,000", totals[1]/totals[0], 10, times)
	return nil
}

// nginxMemory is the proportional set size of the master and its workers, in MiB: a page that they share counts once.
func nginxMemory(gateway *controlplane.Gateway) (total float64, processes int, err error) {
	master, err := gateway.NGINXPID()
	if err != nil {
		return 0, 0, err
	}
	all, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range all {
		status, _ := os.ReadFile(dir + "/status")
		if dir != fmt.Sprint("/proc/", master) && !strings.Contains(string(status), fmt.Sprintf("\nPPid:\t%d\n", master)) {
			continue
		}
		maps, _ := os.ReadFile(dir + "/smaps") // A worker may have ended.
		for line := range strings.Lines(string(maps)) {
			var kib float64
			if rest, ok := strings.CutPrefix(line, "Pss:"); ok {
				_, _ = fmt.Sscan(rest, &kib)
			}
			total += kib / 1024
		}
		processes++
	}
	return total, processes, nil
}
