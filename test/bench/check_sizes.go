package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A run of `hostfence check` is ended at either cap, to spare the machine.
const (
	checkMemoryCap = 1024
	checkTimeCap   = 5 * time.Minute
)

// checkInput is a large input of `hostfence check`.
type checkInput struct {
	name string
	// text is nil for standard input that never ends.
	text func() string
	// want is a part of what the command must print, and target its most memory in MiB.
	want   string
	target float64
}

func checkInputs() []checkInput {
	const (
		deployment = `---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web-%[1]d
  namespace: tenant-%[2]d
  labels: {app: web-%[1]d}
spec:
  replicas: 2
  selector:
    matchLabels: {app: web-%[1]d}
  template:
    metadata:
      labels: {app: web-%[1]d}
    spec:
      containers:
      - name: web
        image: registry.example.com/web:%[1]d
        ports: [{containerPort: 8080}]
        resources:
          requests: {cpu: 100m, memory: 64Mi}
`
		ingress = `{"apiVersion": "networking.k8s.io/v1", "kind": "Ingress", "metadata": {"name": "web-%[1]d", "namespace": "tenant-%[2]d"}, "spec": {"rules": [{"host": "web-%[1]d.tenant-%[2]d.example.com", ` +
			`"http": {"paths": [{"path": "/", "pathType": "Prefix", "backend": {"service": {"name": "web", "port": {"number": 80}}}}]}}]}}`
		clean = "100000 objects: 0 violations"
	)
	many := func(head, object, tail string) func() string {
		return func() string { return head + forEachTenant(100_000, object) + tail }
	}
	pod := func(list, item string, count int) func() string {
		return func() string {
			return "apiVersion: v1\nkind: Pod\nmetadata: {name: web, namespace: tenant-0}\nspec:\n  " + list + ": [" + strings.Repeat(item, count) + "]\n"
		}
	}
	return []checkInput{
		{"100,000 Deployments", many("", deployment, ""), clean, 300},
		{"100,000 Ingresses in one JSON List", many(`{"apiVersion": "v1", "kind": "List", "items": [`, ingress+",\n", "null]}"), clean, 300},
		{"One Pod of 1.9 million numbers", pod("x", "0,", 1_900_000), "the limit of 4 MiB or 300000 entries", 300},
		{"One Pod with the most nodes that are parsed", pod("x", "{"+strings.Repeat("a,", 98)+"},", 3000), "is given twice", 300},
		{"One Pod with the most containers that are judged", pod("containers", "{},", 99_990), "1 object", 300},
		{"Endless standard input", nil, "the limit of 512 MiB", 600},
	}
}

// forEachTenant repeats a format that takes a serial number, and that of one of 100 tenants.
func forEachTenant(count int, format string) string {
	var text strings.Builder
	for n := range count {
		fmt.Fprintf(&text, format, n, n%100)
	}
	return text.String()
}

// checkSizes measures `hostfence check` on each of checkInputs. It needs no cluster.
func checkSizes(ctx context.Context, r *report) error {
	const tenant = "---\n{apiVersion: tenantoperator.stakater.com/v1beta3, kind: Tenant, metadata: {name: tenant-%[2]d}, spec: {namespaces: {withoutTenantPrefix: [tenant-%[2]d]}, " +
		"hostValidationConfig: {allowedDomains: [tenant-%[2]d.example.com]}, imageRegistries: {allowed: [registry.example.com]}}}\n"
	dir, err := os.MkdirTemp("", "hostfence-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	program, tenants, file := filepath.Join(dir, "hostfence"), filepath.Join(dir, "tenants.yaml"), filepath.Join(dir, "input.yaml")
	if output, err := exec.CommandContext(ctx, "go", "build", "-o", program, "github.com/hostfence/hostfence/cmd/hostfence").CombinedOutput(); err != nil {
		return fmt.Errorf("building hostfence: %w: %s", err, output)
	}
	if err := os.WriteFile(tenants, []byte(forEachTenant(100, tenant)), 0o600); err != nil {
		return err
	}
	var rows [][]string
	for _, in := range checkInputs() {
		check, size := exec.CommandContext(ctx, program, "check", "-f", tenants, "-f"), "-"
		if in.text == nil {
			check.Args, check.Stdin = append(check.Args, "-"), comments{}
		} else {
			text := in.text()
			check.Args, size = append(check.Args, file), fmt.Sprintf("%.1f MiB", float64(len(text))/(1<<20))
			err = errors.Join(err, os.WriteFile(file, []byte(text), 0o600))
		}
		var output bytes.Buffer
		check.Stdout, check.Stderr = &output, &output
		peak, startErr := runCapped(check)
		if startErr != nil {
			return startErr
		}
		if !strings.Contains(output.String(), in.want) {
			err = errors.Join(err, fmt.Errorf("%s: %s without %q: %.300s", in.name, check.ProcessState, in.want, &output))
		}
		rows = append(rows, []string{in.name, size, fmt.Sprintf("%.1f s", (check.ProcessState.UserTime() + check.ProcessState.SystemTime()).Seconds())})
		r.atMost("check's peak: "+in.name, peak, in.target, mebibytes)
	}
	table([]string{"Input", "Size", "CPU time"}, rows)
	return err
}

// runCapped returns the command's peak in MiB. It samples that, since the peak that the kernel gives at the exit includes the parent's.
func runCapped(command *exec.Cmd) (peak float64, err error) {
	if err := command.Start(); err != nil {
		return 0, err
	}
	exited, start := make(chan struct{}), time.Now()
	go func() { _ = command.Wait(); close(exited) }()
	for {
		if now, err := memoryOf(command.Process.Pid); err == nil {
			peak = now.peak
		}
		if peak > checkMemoryCap || time.Since(start) > checkTimeCap {
			_ = command.Process.Kill() // It may have ended just now.
		}
		select {
		case <-exited:
			return peak, nil
		case <-time.After(2 * time.Millisecond):
		}
	}
}

// comments never ends.
type comments struct{}

func (comments) Read(p []byte) (int, error) { return copy(p, bytes.Repeat([]byte("#\n"), len(p))), nil }
