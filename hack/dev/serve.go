package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/hostfence/hostfence/internal/controlplane"
)

// serve runs the control plane until a signal. It writes to standard output only once that is ready, then closes it.
func serve(replicas int, managerArgs []string) (err error) {
	ctx, cancel := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer cancel()

	lock, err := os.Create(pidFile)
	if err != nil {
		return err
	}
	defer lock.Close()
	if _, err := fmt.Fprintln(lock, os.Getpid()); err != nil {
		return err
	}
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return err
	}

	binaries, err := controlplane.FindBinaries(ctx)
	if err != nil {
		return err
	}
	cp, err := controlplane.Start(ctx, controlplane.Options{
		Dir:               dir,
		Replicas:          replicas,
		ManagerArgs:       managerArgs,
		ControllerManager: binaries.ControllerManager != "",
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cp.Stop()) }()

	bin := filepath.Join(cp.Root, dir, "bin")
	if err := os.Mkdir(bin, 0o755); err != nil {
		return err
	}
	if err := os.Symlink(binaries.Kubectl, filepath.Join(bin, "kubectl")); err != nil {
		return err
	}

	if binaries.ControllerManager == "" {
		fmt.Println(controlplane.NoControllerManagerNotice)
	}
	for i, m := range cp.Managers {
		fmt.Printf("manager-%d is ready: log %s/manager-%d.log, metrics http://%s/metrics\n", i, dir, i, m.MetricsAddress)
	}
	fmt.Printf("\n  export KUBECONFIG=%q PATH=\"%s:$PATH\"\n\nStop it with `make dev-stop`.\n", cp.Admin.Kubeconfig, bin)
	if err := os.Stdout.Close(); err != nil {
		return err
	}
	<-ctx.Done()
	return nil
}
