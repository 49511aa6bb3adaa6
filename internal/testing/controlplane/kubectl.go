package controlplane

import (
	"context"
	"os"
	"os/exec"
	"strings"
)

// Kubectl runs kubectl as the administrator, from the repository's top directory.
// It returns standard output and standard error together, trimmed, also when kubectl fails.
func (cp *ControlPlane) Kubectl(ctx context.Context, stdin string, args ...string) (string, error) {
	return cp.Run(ctx, stdin, cp.Binaries.Kubectl, args...)
}

// Run is like Kubectl, for any program that reads KUBECONFIG.
func (cp *ControlPlane) Run(ctx context.Context, stdin, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = cp.Root
	cmd.Env = append(os.Environ(), "KUBECONFIG="+cp.Admin.Kubeconfig, "KUBECACHEDIR="+cp.path("kubectl-cache"), "KUBERC=off")
	cmd.Env = append(cmd.Env, cp.runtimeSettings()...)
	cmd.Stdin = strings.NewReader(stdin)
	output, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(output)), err
}
