package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/spf13/cobra"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/hostfence/hostfence/controllers"
	"github.com/hostfence/hostfence/controllers/apply"
	"github.com/hostfence/hostfence/controllers/audit"
	"github.com/hostfence/hostfence/controllers/config"
	"github.com/hostfence/hostfence/controllers/hostclaim"
	"github.com/hostfence/hostfence/controllers/quota"
	"github.com/hostfence/hostfence/controllers/registration"
	"github.com/hostfence/hostfence/controllers/tenant"
	"github.com/hostfence/hostfence/internal/inventory/watch"
	"github.com/hostfence/hostfence/internal/servingcert"
	"github.com/hostfence/hostfence/webhooks"
)

type managerOptions struct {
	process
	webhookBind      string
	claimGrace       time.Duration
	selfManagedCerts bool
	olm              bool
	certDir          string
	resync           time.Duration
}

func managerCommand() *cobra.Command {
	var o managerOptions
	cmd := &cobra.Command{
		Use:   "manager",
		Short: "Run the admission webhooks and the controllers",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return o.start(ctrl.SetupSignalHandler()) },
	}
	o.bind(cmd, 5*time.Second)
	flags := cmd.Flags()
	flags.StringVar(&o.webhookBind, "webhook-bind-address", ":10250", "address of the admission webhooks")
	flags.StringVar(&o.certDir, "webhook-cert-dir", "/tmp/k8s-webhook-server/serving-certs", "folder with the webhooks' tls.crt and tls.key")
	flags.BoolVar(&o.selfManagedCerts, "self-managed-certs", false, "issue and renew the webhooks' certificate in the Secret hostfence-webhook-cert, and keep their CA bundle up to date")
	flags.BoolVar(&o.olm, "olm", false, "as --self-managed-certs, and also register the webhooks and the admission policies, which OLM cannot")
	cmd.MarkFlagsMutuallyExclusive("self-managed-certs", "olm")
	flags.DurationVar(&o.resync, "resync-period", 10*time.Hour, "how often every Tenant is checked again without a change")
	flags.DurationVar(&o.claimGrace, "claim-grace-period", 50*time.Second, "how long a HostClaim outlives its last use; keep it above the API server's time limit for a write")
	return cmd
}

func (o *managerOptions) start(ctx context.Context) error {
	// Most of the heap is the inventory, which lives long. By default as much again would be garbage.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(30)
	}
	rotator := &servingcert.Rotator{}
	server, err := o.webhookServer(rotator)
	if err != nil {
		return err
	}
	mgr, err := o.newManager(ctx, "hostfence-manager", ctrl.Options{WebhookServer: webhooks.Draining(ctx, server), Cache: apply.CacheOptions(o.resync)})
	if err != nil {
		return err
	}
	// The Lease is short, so that a revocation waits little for a leader that has crashed. Losing it only pauses the controllers.
	election, err := controllers.NewElection(mgr, o.lease("hostfence-manager"), controllers.Timing{LeaseDuration: 15 * time.Second, RenewDeadline: 10 * time.Second, RetryPeriod: 2 * time.Second})
	if err != nil {
		return err
	}
	mgr = election.Govern(mgr)
	feed, err := watch.NewFeed(mgr, o.namespace)
	if err != nil {
		return err
	}
	store, err := hostclaim.Setup(mgr, feed, o.claimGrace)
	if err != nil {
		return err
	}
	selfCheck, err := registration.SetupSelfCheck(mgr, feed, election, metrics.Registry)
	if err != nil {
		return err
	}
	errs := []error{
		webhooks.Register(mgr, feed, store, metrics.Registry),
		config.Setup(mgr, feed),
		registration.SetupConfiguredWebhooks(mgr, feed),
		apply.Index(ctx, mgr.GetFieldIndexer()),
		tenant.Setup(mgr, feed, selfCheck, o.namespace),
		quota.Setup(mgr, feed, o.namespace, election.Registry(metrics.Registry)),
		audit.Setup(mgr, feed, election.Registry(metrics.Registry)),
		mgr.AddReadyzCheck("running", func(*http.Request) error { return ctx.Err() }),
		mgr.AddReadyzCheck("inventory", feed.Ready),
		mgr.AddReadyzCheck("webhooks", server.StartedChecker()),
	}
	if o.selfManagedCerts || o.olm {
		errs = append(errs, rotator.Setup(mgr, o.namespace))
	}
	if o.olm {
		errs = append(errs, registration.SetupOLM(mgr, o.namespace, rotator.CABundle))
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	return o.run(ctx, mgr, feed)
}

func (o *managerOptions) webhookServer(rotator *servingcert.Rotator) (webhook.Server, error) {
	host, portText, _ := net.SplitHostPort(o.webhookBind)
	port, err := strconv.ParseUint(portText, 10, 16)
	if err != nil || port == 0 {
		return nil, fmt.Errorf("--webhook-bind-address is %q; write host:port or :port", o.webhookBind)
	}
	configure := func(c *tls.Config) {
		// Over HTTP/2 an API server would keep one connection, and so use only one replica.
		c.NextProtos = []string{"http/1.1"}
		if o.selfManagedCerts {
			c.GetCertificate = rotator.GetCertificate
		} else if o.olm {
			c.GetCertificate = registration.WithOLMCertificate(o.certDir, rotator.GetCertificate)
		}
	}
	return webhook.NewServer(webhook.Options{Host: host, Port: int(port), CertDir: o.certDir, TLSOpts: []func(*tls.Config){configure}}), nil
}
