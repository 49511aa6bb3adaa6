package main

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"time"
)

// checkedOverlay takes a serial number, and that of a tenant.
const checkedOverlay = `resources: [../base]
namespace: tenant-%[2]d
namePrefix: site-%[1]d-
images: [{name: registry.example.com/web, newTag: "%[1]d"}]
patches:
- patch: '{apiVersion: apps/v1, kind: Deployment, metadata: {name: web-0, namespace: tenant-0}, spec: {replicas: 3}}'
- target: {kind: Ingress}
  patch: '[{"op": "replace", "path": "/spec/rules/0/host", "value": "site-%[1]d.tenant-%[2]d.example.com"}]'
`

// overlays compares `hostfence check` on many overlays of one base with running `kustomize build` on each.
func (c checker) overlays(ctx context.Context, r *report) error {
	kustomize, err := filepath.Abs("bin/kustomize")
	if err != nil {
		return err
	}
	var rows [][]string
	cpu := map[int]time.Duration{}
	for _, count := range []int{100, 1000} {
		root := fmt.Sprintf("overlays-%d", count)
		files := map[string]string{
			root + "/base/kustomization.yaml": "resources: [deployment.yaml, service.yaml, ingress.yaml]\n",
			root + "/base/deployment.yaml":    forEachTenant(1, checkedDeployment),
			root + "/base/service.yaml":       "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web-0}, ports: [{port: 80}]}}\n",
			root + "/base/ingress.yaml":       forEachTenant(1, checkedIngress),
		}
		for n := range count {
			files[fmt.Sprintf("%s/%d/kustomization.yaml", root, n)] = fmt.Sprintf(checkedOverlay, n, n%100)
		}
		if err := c.write(files); err != nil {
			return err
		}
		cost, err := c.check(ctx, root, fmt.Sprintf(" %d objects: 0 violations", 3*count))
		if err != nil {
			return fmt.Errorf("%d overlays: %w", count, err)
		}
		var control time.Duration
		for n := range count {
			one, err := c.run(exec.CommandContext(ctx, kustomize, "build", fmt.Sprintf("%s/%d", root, n)), fmt.Sprintf("host: site-%d.", n))
			if err != nil {
				return fmt.Errorf("kustomize build: %w", err)
			}
			control += one.cpu
		}
		name := fmt.Sprintf("%d overlays", count)
		cpu[count], rows = cost.cpu, append(rows, []string{name, seconds(cost.cpu), seconds(control)})
		r.atMost("check's CPU time against kustomize build on each: "+name, ratio(cost.cpu, control), 1, times)
		r.atMost("check's peak: "+name, cost.peak, 300, mebibytes)
	}
	r.atMost("check's CPU time: 1000 overlays against 100", ratio(cpu[1000], cpu[100]), 10, times)
	table([]string{"Input", "CPU time", "CPU time of kustomize"}, rows)
	return nil
}
