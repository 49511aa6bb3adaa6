package render_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

func TestAnAbsolutePathMustBeInTheRepository(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "pod.yaml")
	if err := os.WriteFile(outside, []byte(pod("out", "a")), 0o644); err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{"resources: [PATH]", "patches: [{path: PATH}]", "configMapGenerator: [{name: x, files: [key=PATH]}]", "transformers: [PATH]"} {
		enter(t, files{"kustomization.yaml": strings.ReplaceAll(text, "PATH", outside)})
		if got := outcome("."); len(got) != 1 || !strings.HasSuffix(got[0], fmt.Sprintf("%q is outside the repository, so it was not read", outside)) {
			t.Errorf("%s: got %q", text, got)
		}
	}
}

func TestNoProgramIsRun(t *testing.T) {
	bin := t.TempDir()
	for _, name := range []string{"git", "helm", "docker", "plugin"} {
		if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n: > "+bin+"/ran\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", bin)
	function := func(list, spec string) string {
		return fmt.Sprintf("%s: [%q]", list, "{apiVersion: example.com/v1, kind: Plugin, metadata: {name: x, annotations: {config.kubernetes.io/function: '"+spec+"'}}}")
	}
	for _, text := range []string{
		"resources: ['file://" + bin + "']", "components: ['git::file://" + bin + "']", "helmCharts: [{name: c}]", "helmChartInflationGenerator: [{chartName: c}]",
		"generators: ['{apiVersion: builtin, kind: HelmChartInflationGenerator, metadata: {name: x}, name: c}']",
		function("generators", "exec: {path: plugin}"), function("transformers", "container: {image: plugin}"),
	} {
		enter(t, files{"kustomization.yaml": text})
		got := outcome(".")
		if ran := os.Remove(filepath.Join(bin, "ran")) == nil; ran || len(got) != 1 || !strings.HasPrefix(got[0], "gap ") {
			t.Errorf("%s: want one gap and no program, got %q", text, got)
		}
	}
}

func TestNothingIsDownloaded(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	builtin := func(list, kind, fields string) string {
		return fmt.Sprintf("%s: ['{apiVersion: builtin, kind: %s, metadata: {name: x}, %s}']", list, kind, fields)
	}
	for _, text := range []string{
		"resources: [URL]", "Resources: [URL]", "bases: [URL]", "components: [URL]", "crds: [URL]", "configurations: [URL]", "generators: [URL]", "transformers: [URL]", "validators: [URL]",
		"patches: [{path: URL}]", "patchesJson6902: [{path: URL, target: {name: x}}]", "patchesStrategicMerge: [URL]", "replacements: [{path: URL}]", "openapi: {path: URL}",
		"configMapGenerator: [{name: x, files: [URL]}]", `configMapGenerator: [{name: x, files: ["key=` + server.URL + `"]}]`, "secretGenerator: [{name: x, envs: [URL]}]", "secretGenerator: [{name: x, env: URL}]",
		builtin("transformers", "PatchTransformer", "path: URL"), builtin("transformers", "PatchStrategicMergeTransformer", "paths: [URL]"),
		builtin("transformers", "ReplacementTransformer", "replacements: [{path: URL}]"), builtin("transformers", "ValueAddTransformer", "targetFilePath: URL"),
		builtin("generators", "ConfigMapGenerator", "files: [URL]"),
	} {
		enter(t, files{"kustomization.yaml": strings.ReplaceAll(text, "URL", `"`+server.URL+`/a/b"`)})
		if got := outcome("."); len(got) != 1 || !strings.HasPrefix(got[0], "gap ") || requests.Swap(0) > 0 {
			t.Errorf("%s: want one gap and no request, got %q", text, got)
		}
	}
}

func TestAKustomizationThatIsAlsoAResourceDownloadsNothing(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("there was a request") }))
	defer server.Close()
	enter(t, files{
		"kustomization.yaml":      "resources: [base, base/kustomization.yaml]",
		"base/kustomization.yaml": "kind: Kustomization\nmetadata: {name: base}\nresources: ['" + server.URL + "']",
	})
	if got, want := outcome("."), fmt.Sprintf("gap base/kustomization.yaml:3 resources[0]: %q is remote", server.URL); !slices.Contains(got, want) {
		t.Errorf("want %q, got %q", want, got)
	}
}
