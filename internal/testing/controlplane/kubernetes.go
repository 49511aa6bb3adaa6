package controlplane

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

const admissionConfiguration = `
apiVersion: apiserver.config.k8s.io/v1
kind: AdmissionConfiguration
plugins:
- name: PodSecurity
  configuration: {apiVersion: pod-security.admission.config.k8s.io/v1, kind: PodSecurityConfiguration, %s}
`

func (cp *ControlPlane) startAPIServer(opts Options) error {
	etcdPath, err := cp.tether.wrap(cp.Binaries.Etcd, cp.runtimeSettings()...)
	if err != nil {
		return err
	}
	apiServerPath, err := cp.tether.wrap(cp.Binaries.APIServer, cp.runtimeSettings()...)
	if err != nil {
		return err
	}
	output, err := os.Create(cp.path("kubernetes.log"))
	if err != nil {
		return err
	}
	cp.onStop(output.Close)

	var etcdAddress, peerAddress, apiAddress string
	if err := cp.reserve(&etcdAddress, &peerAddress, &apiAddress); err != nil {
		return err
	}
	etcd := &envtest.Etcd{Path: etcdPath, URL: &url.URL{Scheme: "http", Host: etcdAddress}, Out: output, Err: output}
	etcd.Configure().Set("listen-peer-urls", "http://"+peerAddress)
	apiServer := &envtest.APIServer{Path: apiServerPath, Out: output, Err: output}
	apiServer.Address, apiServer.Port, _ = net.SplitHostPort(apiAddress)
	apiServer.Configure().
		Set("service-cluster-ip-range", serviceRange).
		Set("authorization-mode", "RBAC").
		Set("enable-admission-plugins", append([]string{"OwnerReferencesPermissionEnforcement"}, opts.AdmissionPlugins...)...).
		// Image volumes are off by default before Kubernetes 1.35.
		Set("feature-gates", "ImageVolume=true").
		// Otherwise a watch that a test left open holds the API server's shutdown up for a minute.
		Set("shutdown-send-retry-after", "true").
		// Without these two flags the API server looks for a default route, which a machine may lack.
		Set("advertise-address", loopback).
		Set("endpoint-reconciler-type", "none")
	if opts.AuditLog {
		if err := cp.enableAuditLog(apiServer); err != nil {
			return err
		}
	}
	if opts.PodSecurity != "" {
		file := cp.path("admission.yaml")
		if err := os.WriteFile(file, fmt.Appendf(nil, admissionConfiguration, opts.PodSecurity), 0o600); err != nil {
			return err
		}
		apiServer.Configure().Set("admission-control-config-file", file)
	}

	cp.env = &envtest.Environment{
		ControlPlane:             envtest.ControlPlane{Etcd: etcd, APIServer: apiServer, KubectlPath: cp.Binaries.Kubectl},
		UseExistingCluster:       ptr.To(false),
		ControlPlaneStartTimeout: startTimeout,
		CRDInstallOptions:        envtest.CRDInstallOptions{MaxTime: startTimeout},
		ErrorIfCRDPathMissing:    true,
		// envtest only issues the serving certificate: installWebhooks does the rest.
		WebhookInstallOptions: envtest.WebhookInstallOptions{LocalServingHost: loopback},
	}
	if !opts.Bare {
		cp.env.CRDDirectoryPaths = []string{filepath.Join(cp.Root, "config", "crd")}
	}
	config, err := cp.env.Start()
	if err != nil {
		return fmt.Errorf("starting Kubernetes: %w\n%s", err, tail(output.Name()))
	}
	cp.onStop(func() error {
		// Its data goes with it, and a graceful end can outlast envtest's patience. Without /proc, envtest ends it.
		_ = cp.killAPIServer(context.Background())
		return cp.env.Stop()
	})
	cp.Admin, err = newUser(config, cp.path("kubeconfig"))
	return err
}

// NoControllerManagerNotice tells a user what a control plane lacks without Options.ControllerManager.
const NoControllerManagerNotice = "Running without kube-controller-manager, which was not found: " +
	"deleted namespaces stay Terminating, owned objects are not collected, and no Quota is counted."

// QuotaControllers are the Options.Controllers that count a ResourceQuota, and give Pods their default ServiceAccount.
func QuotaControllers() []string { return []string{"resourcequota", "serviceaccount"} }

func (cp *ControlPlane) startControllerManager(controllers []string) error {
	p, err := cp.spawn("kube-controller-manager", cp.Binaries.ControllerManager, append(os.Environ(), cp.runtimeSettings()...),
		"--kubeconfig="+cp.Admin.Kubeconfig,
		"--controllers="+strings.Join(append([]string{"namespace", "garbagecollector", "clusterrole-aggregation"}, controllers...), ","),
		"--leader-elect=false",
		"--secure-port=0",
		"--kube-api-qps=500",
		"--kube-api-burst=1000",
	)
	if err != nil {
		return err
	}
	cp.onStop(func() error {
		if !p.running() {
			return fmt.Errorf("kube-controller-manager ended early: %w\n%s", p.err, tail(p.logFile))
		}
		p.kill()
		return nil
	})
	return nil
}
