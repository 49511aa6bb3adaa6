package check

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
)

func inFolderOf(t *testing.T, files map[string]string) {
	g := NewWithT(t)
	t.Chdir(t.TempDir())
	for name, text := range files {
		g.Expect(os.MkdirAll(filepath.Dir(name), 0o700)).To(Succeed())
		g.Expect(os.WriteFile(name, []byte(text), 0o600)).To(Succeed())
	}
}

func TestAChartIsOneNotRenderedAndAWorkloadsTemplateAnother(t *testing.T) {
	const template = "apiVersion: v1\nkind: %s\nmetadata:\n  name: {{ .Name }}\n"
	inFolderOf(t, map[string]string{
		"chart/Chart.yaml":                   "name: web",
		"chart/templates/pod.yaml":           fmt.Sprintf(template, "Pod"),
		"chart/templates/more/settings.yaml": fmt.Sprintf(template, "ConfigMap"),
		"pod.yaml.j2":                        fmt.Sprintf(template, "Pod"),
		"settings.yaml.j2":                   fmt.Sprintf(template, "ConfigMap"),
	})
	var got []string
	for _, f := range findingsOf(t, read(emptySnapshot(t), Options{Paths: []string{"."}})) {
		got = append(got, f.File+" "+f.Reason)
	}
	NewWithT(t).Expect(got).To(HaveExactElements("chart/Chart.yaml NotRendered", "pod.yaml.j2 NotRendered"))
}

func TestEachOverlayIsJudgedAsItIsBuilt(t *testing.T) {
	const tenant = "{apiVersion: tenantoperator.stakater.com/v1beta3, kind: Tenant, metadata: {name: shop}, spec: {hostValidationConfig: {allowedDomains: [shop.dev]}}}"
	files := map[string]string{
		"base/kustomization.yaml": "resources: [all.yaml]",
		"base/all.yaml": tenant + "\n---\n{apiVersion: v1, kind: Namespace, metadata: {name: any, labels: {stakater.com/tenant: shop}}}\n---\n" +
			"{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: edge}, spec: {gatewayClassName: other, listeners: [{name: web, port: 80, protocol: HTTP}]}}\n---\n" +
			"{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: web}, spec: {parentRefs: [{name: edge, namespace: platform, sectionName: web}]}}",
	}
	for overlay, host := range map[string]string{"east": "www.shop.dev", "west": "other.dev"} {
		files[overlay+"/kustomization.yaml"] = "namespace: shop-prod\nresources: [../base]\n" +
			"transformers: [listener.yaml]"
		files[overlay+"/listener.yaml"] = "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: listener}, target: {kind: Gateway}, patch: '" +
			`[{"op": "replace", "path": "/metadata/namespace", "value": "platform"}, {"op": "add", "path": "/spec/listeners/0/hostname", "value": "` + host + `"}]'}`
	}
	g := NewWithT(t)
	inFolderOf(t, files)
	for _, paths := range [][]string{{"."}, {"east", "west"}, {"west", "base", "east"}} {
		var got []string
		for _, f := range findingsOf(t, read(emptySnapshot(t), Options{Paths: paths, Namespace: "default"})) {
			got = append(got, fmt.Sprintln(f.Position(), f.Overlay, f.Kind, f.Namespace, f.Reason, f.Host))
		}
		g.Expect(got).To(HaveExactElements(
			"base/all.yaml:5 east Gateway platform TenantUnknown \n",
			"base/all.yaml:5 west Gateway platform TenantUnknown \n",
			"base/all.yaml:7 west HTTPRoute shop-prod HostNotAllowed other.dev\n"), "%v", paths)
	}
}
