package controlplane

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

const kubernetesVersion = "1.34"

// Binaries holds the absolute paths of the Kubernetes programs.
type Binaries struct {
	APIServer, Etcd, Kubectl string
	// ControllerManager is empty if there is none, as with setup-envtest.
	ControllerManager string
}

// FindBinaries looks in KUBEBUILDER_ASSETS, then under bin/. If neither has them, it installs into bin/,
// from conda-forge if micromamba is on the PATH and with setup-envtest otherwise.
func FindBinaries(ctx context.Context) (Binaries, error) {
	if dir := os.Getenv("KUBEBUILDER_ASSETS"); dir != "" {
		found, err := binariesIn(dir)
		if err != nil {
			return Binaries{}, fmt.Errorf("KUBEBUILDER_ASSETS must hold kube-apiserver, etcd and kubectl: %w", err)
		}
		return found, nil
	}

	root, err := repositoryRoot(ctx)
	if err != nil {
		return Binaries{}, err
	}
	unlock, err := lockBin(root)
	if err != nil {
		return Binaries{}, err
	}
	defer unlock()

	conda, envtest := filepath.Join(root, "bin", "conda"), filepath.Join(root, "bin", "envtest")
	earlier, _ := filepath.Glob(filepath.Join(envtest, "k8s", kubernetesVersion+".*"))
	for _, dir := range append([]string{filepath.Join(conda, "bin")}, earlier...) {
		if found, err := binariesIn(dir); err == nil {
			return found, nil
		}
	}

	var condaErr error
	if _, err := exec.LookPath("micromamba"); err == nil {
		fmt.Fprintln(os.Stderr, "Installing Kubernetes and etcd from conda-forge into bin/conda")
		_, condaErr = run(ctx, root, "micromamba", "create", "--yes", "--quiet", "--prefix", conda, "-c", "conda-forge",
			"kubernetes-server="+kubernetesVersion, "kubernetes-client="+kubernetesVersion, "etcd")
		if condaErr == nil {
			return binariesIn(filepath.Join(conda, "bin"))
		}
	}

	fmt.Fprintln(os.Stderr, "Installing Kubernetes and etcd with setup-envtest into bin/envtest")
	dir, err := run(ctx, filepath.Join(root, "hack", "tools"),
		"go", "tool", "setup-envtest", "use", kubernetesVersion+".x", "--bin-dir", envtest, "--print", "path")
	if err != nil {
		return Binaries{}, fmt.Errorf("cannot install kube-apiserver, etcd and kubectl; "+
			"set KUBEBUILDER_ASSETS to a directory that holds them: %w", errors.Join(condaErr, err))
	}
	return binariesIn(dir)
}

func binariesIn(dir string) (Binaries, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Binaries{}, err
	}
	apiServer, apiServerErr := exec.LookPath(filepath.Join(dir, "kube-apiserver"))
	etcd, etcdErr := exec.LookPath(filepath.Join(dir, "etcd"))
	kubectl, kubectlErr := exec.LookPath(filepath.Join(dir, "kubectl"))
	controllerManager, _ := exec.LookPath(filepath.Join(dir, "kube-controller-manager"))
	return Binaries{APIServer: apiServer, Etcd: etcd, Kubectl: kubectl, ControllerManager: controllerManager},
		errors.Join(apiServerErr, etcdErr, kubectlErr)
}

// buildHostfence brings bin/hostfence up to date, so that a bare `go test` never runs a stale binary.
// `make test` has just done so, and says it with HOSTFENCE_BUILT. Under `go test -race` it builds bin/hostfence-race instead.
func buildHostfence(ctx context.Context, root string) (string, error) {
	binary, build := filepath.Join(root, "bin", "hostfence"), []string{"build", "-tags=kustomize_disable_go_plugin_support"}
	if raceDetector {
		binary, build = binary+"-race", append(build, "-race")
	} else if os.Getenv("HOSTFENCE_BUILT") == "true" {
		return binary, nil
	}
	unlock, err := lockBin(root)
	if err != nil {
		return "", err
	}
	defer unlock()
	_, err = run(ctx, root, "go", append(build, "-o", binary, "./cmd/hostfence")...)
	return binary, err
}

// lockBin keeps test packages that run side by side from writing bin/ at once.
func lockBin(root string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Join(root, "bin"), 0o755); err != nil {
		return nil, err
	}
	lock, err := os.Create(filepath.Join(root, "bin", ".lock"))
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return func() { _ = lock.Close() }, nil
}

func repositoryRoot(ctx context.Context) (string, error) {
	return run(ctx, "", "go", "list", "-m", "-f", "{{.Dir}}")
}

// run returns a command's standard output, trimmed.
func run(ctx context.Context, dir, name string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	return strings.TrimSpace(string(out)), nil
}
