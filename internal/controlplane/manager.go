package controlplane

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// Manager is one replica of `hostfence manager`: a child process under the ServiceAccount from config/rbac.
// Its addresses stay the same across restarts.
type Manager struct {
	WebhookAddress, MetricsAddress, ProbeAddress string

	cp      *ControlPlane
	name    string
	binary  string
	args    []string
	process *process
	// ready plays the part of a Service's endpoint: the balancer sends new connections only while it is set.
	ready atomic.Bool
}

func (cp *ControlPlane) startManagers(ctx context.Context, replicas int, args []string) error {
	binary, err := buildHostfence(ctx, cp.Root)
	if err != nil {
		return err
	}
	account, err := cp.ServiceAccount(ctx, Namespace, "hostfence-manager")
	if err != nil {
		return err
	}
	for i := range replicas {
		m := &Manager{cp: cp, name: fmt.Sprintf("manager-%d", i), binary: binary}
		if err := freeAddresses(&m.WebhookAddress, &m.MetricsAddress, &m.ProbeAddress); err != nil {
			return err
		}
		m.args = append([]string{
			"manager",
			"--kubeconfig=" + account.Kubeconfig,
			"--namespace=" + Namespace,
			"--webhook-bind-address=" + m.WebhookAddress,
			"--webhook-cert-dir=" + cp.env.WebhookInstallOptions.LocalServingCertDir,
			"--metrics-bind-address=" + m.MetricsAddress,
			"--metrics-secure=false",
			"--health-probe-bind-address=" + m.ProbeAddress,
			"--shutdown-delay=0",
		}, args...)
		cp.Managers = append(cp.Managers, m)
		cp.onStop(m.Stop)
		if err := m.Restart(ctx); err != nil {
			return err
		}
	}
	if cp.balancer, err = newBalancer(cp.Managers); err != nil {
		return err
	}
	cp.onStop(cp.balancer.listener.Close)
	return nil
}

// Restart stops the manager if it runs, starts it, and waits until it is ready. extraArgs hold for this run only.
func (m *Manager) Restart(ctx context.Context, extraArgs ...string) error {
	if err := m.Stop(); err != nil {
		return err
	}
	p, err := m.cp.spawn(m.name, m.binary, slices.Concat(m.args, extraArgs)...)
	if err != nil {
		return err
	}
	m.process = p
	err = poll(ctx, func(ctx context.Context) (bool, error) {
		if !p.running() {
			return false, fmt.Errorf("it ended with %s", p.cmd.ProcessState)
		}
		_, notReady := get(ctx, "http://"+m.ProbeAddress+"/readyz")
		return notReady == nil, nil
	})
	if err != nil {
		p.kill()
		return fmt.Errorf("%s did not become ready: %w\n%s", m.name, err, tail(p.logFile))
	}
	m.ready.Store(true)
	return nil
}

// Stop sends SIGTERM and waits. It fails unless the manager exits with status 0.
func (m *Manager) Stop() error {
	m.ready.Store(false)
	if m.process == nil {
		return nil
	}
	if err := m.process.stop(); err != nil {
		return fmt.Errorf("%s: %w", m.name, err)
	}
	return nil
}

// Kill sends SIGKILL and waits. As after a crash, the balancer is not told.
func (m *Manager) Kill() { m.process.kill() }

// PID returns the process id of the latest run.
func (m *Manager) PID() int { return m.process.cmd.Process.Pid }

// Logs returns the output of every run so far.
func (m *Manager) Logs() (string, error) {
	text, err := os.ReadFile(m.process.logFile)
	return string(text), err
}

// freeAddresses sets each address to a different unused loopback port.
func freeAddresses(addresses ...*string) error {
	for _, address := range addresses {
		listener, err := net.Listen("tcp", loopback+":0")
		if err != nil {
			return err
		}
		defer listener.Close()
		*address = listener.Addr().String()
	}
	return nil
}

func poll(ctx context.Context, done wait.ConditionWithContextFunc) error {
	return wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, startTimeout, true, done)
}

func get(ctx context.Context, url string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("GET %s: %s", url, response.Status)
	}
	return io.ReadAll(response.Body)
}
