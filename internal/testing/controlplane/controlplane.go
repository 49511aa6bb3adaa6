// Package controlplane runs hostfence against a real kube-apiserver and etcd on loopback, installed from config/.
// Tests, benchmarks, the demo and `make dev` share it. The product does not import it.
package controlplane

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/hostfence/hostfence/api/v1alpha1"
)

const (
	// Namespace is where hostfence is installed.
	Namespace = "hostfence-system"

	loopback = "127.0.0.1"
	// ClusterIPs are loopback addresses, so a backend can listen on its Service's own.
	serviceRange = "127.77.0.0/16"
	startTimeout = 2 * time.Minute
)

// Options selects what to run. The zero value is one manager with the Route and standard Gateway API CRDs.
type Options struct {
	// Bare starts Kubernetes alone, without hostfence or its CRDs. See RunDeployment.
	Bare bool
	// Replicas is the number of managers. Zero means one.
	Replicas int
	// SpreadRequests balances each webhook request, not each connection, so that overlapping ones reach different replicas.
	SpreadRequests bool
	// Settings, if set, are stored as the HostfenceConfig before any manager or gateway starts.
	Settings *v1alpha1.HostfenceConfigSpec
	// ManagerArgs follow the launcher's own flags, and so override them.
	ManagerArgs []string
	// APIProxy puts a proxy between each manager and the API server. See Manager.API.
	APIProxy bool
	// Gateways is the number of gateways, each with its own NGINX on free ports. See also StartGateway.
	Gateways int
	// GatewayArgs follow the launcher's own flags for each gateway, and so override them.
	GatewayArgs []string
	// WithoutOptionalCRDs leaves out the Route and Gateway API CRDs.
	WithoutOptionalCRDs bool
	// ControllerManager adds namespace deletion, garbage collection and ClusterRole aggregation.
	// Start downloads kube-controller-manager if Binaries has none.
	ControllerManager bool
	// Controllers names further controllers for it to run, such as "deployment".
	Controllers []string
	// AuditLog makes the API server log writes of the judged kinds. See AuditAnnotations.
	AuditLog bool
	// PodSecurity has fields of the API server's PodSecurityConfiguration on one line, such as "defaults: {enforce: restricted}".
	PodSecurity string
	// AdmissionPlugins are enabled beside the API server's default ones.
	AdmissionPlugins []string
	// Thrifty spends less CPU, for suites that run side by side. Leave it off to measure. See runtimeSettings and Shrink.
	Thrifty bool
	// Dir receives kubeconfigs, logs and process ids, and is kept. Empty means a temporary one that Stop removes.
	Dir string
}

// ControlPlane is a running cluster with hostfence installed.
type ControlPlane struct {
	// Root is the repository's top directory.
	Root     string
	Binaries Binaries
	// Admin is a member of system:masters.
	Admin    *User
	Managers []*Manager
	Gateways []*Gateway
	// Images maps a Deployment's image to the binary that runs for it. Any other image is this checkout.
	Images map[string]string

	dir      string
	thrifty  bool
	env      *envtest.Environment
	tether   *tether
	balancer *balancer
	// webhookAddress is where the API server calls the managers of startManagers.
	webhookAddress string
	cleanups       []func() error
}

// Start builds bin/hostfence, starts everything, and returns once the webhooks answer.
// ctx bounds the start only. The processes run until Stop, or until the calling process ends.
func Start(ctx context.Context, opts Options) (*ControlPlane, error) {
	log.SetLogger(logr.Discard())
	cp := &ControlPlane{thrifty: opts.Thrifty}
	if err := cp.start(ctx, opts); err != nil {
		return nil, errors.Join(err, cp.Stop())
	}
	return cp, nil
}

// Stop ends every process that Start began, and fails if one of them logged a data race. It may be called more than once.
func (cp *ControlPlane) Stop() error {
	var errs []error
	for _, cleanup := range slices.Backward(cp.cleanups) {
		errs = append(errs, cleanup())
	}
	cp.cleanups = nil
	return errors.Join(errs...)
}

func (cp *ControlPlane) onStop(cleanup func() error) {
	cp.cleanups = append(cp.cleanups, cleanup)
}

func (cp *ControlPlane) start(ctx context.Context, opts Options) (err error) {
	if cp.Root, err = repositoryRoot(ctx); err != nil {
		return err
	}
	if cp.Binaries, err = FindBinaries(ctx); err != nil {
		return err
	}
	if opts.ControllerManager && cp.Binaries.ControllerManager == "" {
		if cp.Binaries.ControllerManager, err = fetchControllerManager(ctx, cp.Root, cp.Binaries.APIServer); err != nil {
			return errors.Join(err, errNoControllerManager)
		}
	}
	if err := cp.prepareDir(opts.Dir); err != nil {
		return err
	}
	if err := cp.startAPIServer(opts); err != nil {
		return err
	}
	if !opts.WithoutOptionalCRDs {
		if err := cp.InstallCRDs(ctx, RouteCRD, GatewayCRDs); err != nil {
			return err
		}
	}
	if opts.ControllerManager {
		if err := cp.startControllerManager(opts.Controllers); err != nil {
			return err
		}
	}
	if opts.Bare {
		return nil
	}
	if err := cp.installRBACAndPolicies(ctx); err != nil {
		return err
	}
	if opts.Settings != nil {
		config := &v1alpha1.HostfenceConfig{ObjectMeta: metav1.ObjectMeta{Name: v1alpha1.ConfigName}, Spec: *opts.Settings}
		if err := cp.Client().Create(ctx, config); err != nil {
			return err
		}
	}
	if err := cp.startManagers(ctx, opts); err != nil {
		return err
	}
	if err := cp.installWebhooks(ctx); err != nil {
		return err
	}
	for range opts.Gateways {
		if _, err := cp.StartGateway(ctx, GatewayOptions{Args: opts.GatewayArgs}); err != nil {
			return err
		}
	}
	return nil
}

func (cp *ControlPlane) prepareDir(dir string) (err error) {
	if dir == "" {
		if dir, err = os.MkdirTemp("", "hostfence-"); err != nil {
			return err
		}
		cp.onStop(func() error { return os.RemoveAll(dir) })
	}
	if cp.dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	if cp.tether, err = newTether(filepath.Join(cp.dir, "tether")); err != nil {
		return err
	}
	cp.onStop(cp.tether.cut)
	cp.onStop(cp.checkRaces)
	return nil
}

// Client returns the administrator's uncached client.
func (cp *ControlPlane) Client() client.Client { return cp.Admin.Client }

// Config returns a copy of the administrator's connection settings.
func (cp *ControlPlane) Config() *rest.Config { return rest.CopyConfig(cp.Admin.Config) }

func (cp *ControlPlane) path(format string, args ...any) string {
	return filepath.Join(cp.dir, fmt.Sprintf(format, args...))
}
