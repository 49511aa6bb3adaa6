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
	// want is a part of what the command must print, and wantBuilt the same if a kustomization includes the input.
	want, wantBuilt string
	// target is the most memory in MiB.
	target float64
}

// These formats take a serial number, and that of a tenant.
const (
	checkedDeployment = `---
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
	checkedIngress = `{"apiVersion": "networking.k8s.io/v1", "kind": "Ingress", "metadata": {"name": "web-%[1]d", "namespace": "tenant-%[2]d"}, "spec": {"rules": [{"host": "web-%[1]d.tenant-%[2]d.example.com", ` +
		`"http": {"paths": [{"path": "/", "pathType": "Prefix", "backend": {"service": {"name": "web", "port": {"number": 80}}}}]}}]}}`
)

func checkInputs() []checkInput {
	const (
		clean    = "100000 objects: 0 violations"
		tooLarge = "the limit of 4 MiB or 300000 entries"
		notBuilt = "the limit of"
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
		{"100,000 Deployments", many("", checkedDeployment, ""), clean, notBuilt, 300},
		{"100,000 Ingresses in one JSON List", many(`{"apiVersion": "v1", "kind": "List", "items": [`, checkedIngress+",\n", "null]}"), clean, notBuilt, 300},
		{"One Pod of 1.9 million numbers", pod("x", "0,", 1_900_000), tooLarge, tooLarge, 300},
		{"One Pod with the most nodes that are parsed", pod("x", "{"+strings.Repeat("a,", 98)+"},", 2990), "is given twice", notBuilt, 300},
		{"One Pod with the most containers that are judged", pod("containers", "{},", 99_990), "1 object", "1 object", 300},
		{"Endless standard input", nil, "the limit of 480 MiB", "", 600},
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
	c := checker{dir}
	if output, err := exec.CommandContext(ctx, "go", "build", "-o", filepath.Join(dir, "hostfence"), "github.com/hostfence/hostfence/cmd/hostfence").CombinedOutput(); err != nil {
		return fmt.Errorf("building hostfence: %w: %s", err, output)
	}
	if err := c.write(map[string]string{"tenants.yaml": forEachTenant(100, tenant), "large/kustomization.yaml": "resources: [input.yaml]\n"}); err != nil {
		return err
	}
	var rows [][]string
	measure := func(name, path, want string, target float64) {
		cost, failure := c.check(ctx, path, want)
		if failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", name, failure))
		}
		rows = append(rows, []string{name, seconds(cost.cpu), seconds(cost.elapsed)})
		r.atMost("check's peak: "+name, cost.peak, target, mebibytes)
	}
	for _, in := range checkInputs() {
		if in.text == nil {
			measure(in.name, "-", in.want, in.target)
			continue
		}
		if err := c.write(map[string]string{"large/input.yaml": in.text()}); err != nil {
			return err
		}
		measure(in.name, "large/input.yaml", in.want, in.target)
		measure(in.name+", in a kustomization", "large", in.wantBuilt, in.target)
	}
	table([]string{"Input", "CPU time", "Elapsed"}, rows)
	return errors.Join(err, c.overlays(ctx, r))
}

// checker runs the hostfence that is in its folder, on files there.
type checker struct{ dir string }

func (c checker) write(files map[string]string) (err error) {
	for name, text := range files {
		path := filepath.Join(c.dir, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
	}
	return err
}

// check fails unless the command prints want. For the path "-", standard input never ends.
func (c checker) check(ctx context.Context, path, want string) (commandCost, error) {
	command := exec.CommandContext(ctx, "./hostfence", "check", "-f", "tenants.yaml", "-f", path)
	if path == "-" {
		command.Stdin = comments{}
	}
	return c.run(command, want)
}

// commandCost has the peak of resident memory in MiB.
type commandCost struct {
	peak         float64
	cpu, elapsed time.Duration
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.1f s", d.Seconds()) }

// run samples the peak, since the peak that the kernel gives at the exit includes the parent's.
func (c checker) run(command *exec.Cmd, want string) (cost commandCost, err error) {
	var output bytes.Buffer
	command.Dir, command.Stdout, command.Stderr = c.dir, &output, &output
	start := time.Now()
	if err := command.Start(); err != nil {
		return cost, err
	}
	exited := make(chan struct{})
	go func() { _ = command.Wait(); close(exited) }()
	for running := true; running; {
		if now, err := memoryOf(command.Process.Pid); err == nil {
			cost.peak = max(cost.peak, now.peak)
		}
		if cost.peak > checkMemoryCap || time.Since(start) > checkTimeCap {
			_ = command.Process.Kill() // It may have ended just now.
		}
		select {
		case <-exited:
			running = false
		case <-time.After(5 * time.Millisecond):
		}
	}
	cost.cpu, cost.elapsed = command.ProcessState.UserTime()+command.ProcessState.SystemTime(), time.Since(start)
	if !strings.Contains(output.String(), want) {
		return cost, fmt.Errorf("%s without %q: %.300s", command.ProcessState, want, &output)
	}
	return cost, nil
}

// comments never ends.
type comments struct{}

func (comments) Read(p []byte) (int, error) { return copy(p, bytes.Repeat([]byte("#\n"), len(p))), nil }
