package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/metrics/filters"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/hostfence/hostfence/internal/inventory/watch"
	"github.com/hostfence/hostfence/internal/liveness"
	"github.com/hostfence/hostfence/internal/scheme"
	"github.com/hostfence/hostfence/internal/settings"
)

const (
	// reconcileTimeout ends a reconcile that waits for the API server. The next one takes up its work.
	reconcileTimeout = 2 * time.Minute
	// firstSyncTimeout replaces controller-runtime's two minutes, after which a large cluster's manager would exit and begin again.
	firstSyncTimeout = 30 * time.Minute
)

// process holds the flags that the manager and the gateway both have.
type process struct {
	kubeconfig    string
	namespace     string
	metricsBind   string
	metricsSecure bool
	pprofBind     string
	probeBind     string
	leaderElect   bool
	shutdownDelay time.Duration
	logLevel      string

	reconciles liveness.Reconciles
}

func (p *process) bind(cmd *cobra.Command, shutdownDelay time.Duration) {
	cmd.SetFlagErrorFunc(explainRemovedFlag)
	flags := cmd.Flags()
	flags.StringVar(&p.kubeconfig, "kubeconfig", "", "kubeconfig file; by default $KUBECONFIG, ~/.kube/config or the Pod's ServiceAccount")
	flags.StringVar(&p.namespace, "namespace", cmp.Or(os.Getenv("POD_NAMESPACE"), settings.DefaultNamespace), "namespace that hostfence is installed in; $POD_NAMESPACE sets the default")
	flags.StringVar(&p.metricsBind, "metrics-bind-address", ":8443", "address of /metrics, or 0 for none")
	flags.BoolVar(&p.metricsSecure, "metrics-secure", true, "serve metrics over HTTPS, to clients that may get /metrics")
	flags.StringVar(&p.probeBind, "health-probe-bind-address", ":8081", "address of /healthz and /readyz")
	flags.StringVar(&p.pprofBind, "pprof-bind-address", "", "address of /debug/pprof, which has no authentication; by default none")
	flags.BoolVar(&p.leaderElect, "leader-elect", true, "let only one replica at a time run the controllers")
	flags.DurationVar(&p.shutdownDelay, "shutdown-delay", shutdownDelay, "how long to keep serving after SIGTERM, while Services and load balancers drop this replica")
	flags.StringVar(&p.logLevel, "log-level", "info", "debug, info or error")
}

// newManager completes options with the process's flags. name is its user agent.
func (p *process) newManager(ctx context.Context, name string, options ctrl.Options) (ctrl.Manager, error) {
	if p.shutdownDelay < 0 {
		return nil, fmt.Errorf("--shutdown-delay is %s; use 0 or more", p.shutdownDelay)
	}
	if err := p.startLogging(); err != nil {
		return nil, err
	}
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = p.kubeconfig
	cfg, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, nil).ClientConfig()
	if err != nil {
		return nil, fmt.Errorf("finding the cluster (see --kubeconfig): %w", err)
	}
	cfg.UserAgent = name
	cfg.QPS = -1 // The API server's priority and fairness does the limiting.
	if err := p.awaitAPIServer(ctx, cfg); err != nil {
		return nil, fmt.Errorf("reaching the API server: %w", err)
	}

	options.Scheme = scheme.New()
	if options.Cache.NewInformer == nil {
		options.Cache.NewInformer = watch.NewInformer
	}
	options.HealthProbeBindAddress, options.PprofBindAddress = p.probeBind, p.pprofBind
	options.Metrics = metricsserver.Options{BindAddress: p.metricsBind, SecureServing: p.metricsSecure}
	if p.metricsSecure {
		options.Metrics.FilterProvider = filters.WithAuthenticationAndAuthorization
	}
	options.Controller.ReconciliationTimeout, options.Controller.CacheSyncTimeout = reconcileTimeout, firstSyncTimeout
	p.reconciles.Timeout, options.BaseContext = reconcileTimeout, p.reconciles.BaseContext
	return ctrl.NewManager(cfg, options)
}

// lease is for controllers.NewElection. It is zero with --leader-elect=false.
func (p *process) lease(name string) client.ObjectKey {
	if !p.leaderElect {
		return client.ObjectKey{}
	}
	return client.ObjectKey{Namespace: p.namespace, Name: name}
}

func (p *process) startLogging() error {
	// logr's V(1) is slog's -1; slog's own debug level would add client-go's chatter.
	level, known := map[string]slog.Level{"debug": -1, "info": slog.LevelInfo, "error": slog.LevelError}[p.logLevel]
	if !known {
		return fmt.Errorf("--log-level is %q; use debug, info or error", p.logLevel)
	}
	logger := logr.FromSlogHandler(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
	ctrl.SetLogger(logger)
	klog.SetLogger(logger)
	return nil
}

// run serves until ctx ends, and for the shutdown delay more.
func (p *process) run(ctx context.Context, mgr ctrl.Manager, feed *watch.Feed) error {
	if err := errors.Join(
		mgr.AddHealthzCheck("ping", healthz.Ping),
		liveness.Watch(mgr, "inventory", liveness.RequestTolerance, func(context.Context) error { feed.Ping(); return nil }),
		liveness.Watch(mgr, "controllers", liveness.Tolerance, p.reconciles.Check),
	); err != nil {
		return err
	}
	serving, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	context.AfterFunc(ctx, func() { time.AfterFunc(p.shutdownDelay, stop) })
	return mgr.Start(serving)
}

// awaitAPIServer returns once the API server is ready, or has refused the credentials. Meanwhile the process
// is live but unready. If it exited, the kubelet's back-off would keep it away for minutes after an outage.
func (p *process) awaitAPIServer(ctx context.Context, cfg *rest.Config) error {
	const interval, timeout = time.Second, 5 * time.Second
	client, err := discovery.NewDiscoveryClientForConfig(cfg)
	if err != nil {
		return err
	}
	// "0" means no probes, and fails here. The manager reports any other bad address.
	if listener, err := net.Listen("tcp", cmp.Or(p.probeBind, "0")); err == nil {
		mux := http.NewServeMux()
		mux.HandleFunc("/healthz", func(http.ResponseWriter, *http.Request) {})
		server := &http.Server{Handler: mux, ReadHeaderTimeout: timeout}
		go func() { _ = server.Serve(listener) }()
		defer listener.Close()
		defer server.Close()
	}
	return wait.PollUntilContextCancel(ctx, interval, true, func(ctx context.Context) (bool, error) {
		err := client.RESTClient().Get().AbsPath("/readyz").Timeout(timeout).Do(ctx).Error()
		if apierrors.IsForbidden(err) {
			// Either /readyz is withheld from this account, or a starting API server has
			// not loaded its RBAC rules yet. Only in the first case does discovery work.
			err = client.RESTClient().Get().AbsPath("/apis").Timeout(timeout).Do(ctx).Error()
		}
		if untrusted := (*tls.CertificateVerificationError)(nil); err == nil || apierrors.IsUnauthorized(err) || errors.As(err, &untrusted) {
			return true, err
		}
		ctrl.Log.Info("Waiting for the API server", "cause", err.Error())
		return false, nil
	})
}
