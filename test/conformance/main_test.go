// Package conformance runs Gateway API's own suite against the gateway. See docs/reference/gateway-fields.md.
//
// `make conformance` takes under two minutes on two cores, and writes dist/conformance.yaml and dist/conformance-logs/.
// TESTS='HTTPRouteCORS|ListenerSet' picks tests, and TEST_FLAGS takes the suite's flags. It needs unprivileged user
// namespaces, and the kernel modules veth and bridge. On Ubuntu 24.04, first run:
//
//	sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
//
// The setting gateway.addressPerGateway is on, since the suite tells its Gateways apart by address.
// This is a Go module of its own: after changing a dependency, run `go mod tidy -C test/conformance`.
package conformance

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/hostfence/hostfence/internal/testing/controlplane"
)

const (
	isolatedVariable = "HOSTFENCE_CONFORMANCE_ISOLATED"
	// Not 0: as root, NGINX would switch its workers to a user that the namespace does not have.
	isolatedUser = 1000
)

// TestMain runs the tests in a copy of this program that has a network namespace of its own.
func TestMain(m *testing.M) {
	if os.Getenv(isolatedVariable) != "" {
		os.Exit(m.Run())
	}
	if err := runIsolated(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runIsolated() error {
	if _, err := os.Stat(echoServer); err != nil {
		return fmt.Errorf("run the suite with `make conformance`: %w", err)
	}
	if err := controlplane.Download(context.Background()); err != nil {
		return err
	}
	cmd := exec.Command("/proc/self/exe", os.Args[1:]...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), isolatedVariable+"=true"), os.Stdout, os.Stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: isolatedUser, HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: isolatedUser, HostID: os.Getgid(), Size: 1}},
		AmbientCaps: []uintptr{unix.CAP_NET_ADMIN, unix.CAP_NET_BIND_SERVICE, unix.CAP_SYS_ADMIN, unix.CAP_SYS_CHROOT},
		Pdeathsig:   syscall.SIGKILL,
	}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("the suite needs unprivileged user namespaces; see test/conformance/main_test.go: %w", err)
	}
	return cmd.Wait()
}
