package render_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hostfence/hostfence/internal/cli/manifest"
	"github.com/hostfence/hostfence/internal/cli/render"
)

type files = map[string]string

func pod(name, image string) string {
	return "apiVersion: v1\nkind: Pod\nmetadata: {name: " + name + "}\nspec:\n  containers:\n  - name: web\n    image: " + image + "\n"
}

func flux(name, spec string) string {
	return "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: " + name + ", namespace: flux}\nspec: " + spec + "\n"
}

func argo(source string) string {
	return "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: app}\nspec: {destination: {namespace: red}, source: " + source + "}\n"
}

func settings(image string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: vars, namespace: flux}\ndata: {image: " + image + "}\n"
}

// enter writes a repository and makes it the working folder. A text that begins with "->" is a link.
func enter(t *testing.T, tree files) {
	t.Helper()
	root := filepath.Join(t.TempDir(), "repository")
	for name, text := range tree {
		path := filepath.Join(root, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if target, isLink := strings.CutPrefix(text, "->"); err == nil && isLink {
			err = os.Symlink(target, path)
		} else if err == nil {
			err = os.WriteFile(path, []byte(text), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(root)
}

// outcome has a line for each container, gap and error.
func outcome(paths ...string) (lines []string) {
	in := render.New(paths, nil)
	errs := in.Read(func(d manifest.Document) {
		for i := 0; d.Has(fmt.Sprintf("spec.containers[%d]", i)); i++ {
			field := fmt.Sprintf("spec.containers[%d].image", i)
			lines = append(lines, fmt.Sprintf("%s [%s] %s/%s %s", d.At(field), d.At(field).Overlay, d.Text("metadata.namespace"), d.Text("metadata.name"), d.Text(field)))
		}
		if d.GVK.Kind == "Pod" && d.Has("metadata.annotations") {
			lines = append(lines, "annotations on "+d.Text("metadata.name"))
		}
	})
	for _, gap := range in.NotRendered {
		cause, _, _ := strings.Cut(gap.Message, ";")
		lines = append(lines, fmt.Sprintf("gap %s %s: %s", gap.Position, gap.Field, cause))
	}
	for _, e := range errs {
		lines = append(lines, "error "+e.Error())
	}
	return lines
}

func TestWhatIsApplied(t *testing.T) {
	const overLimit = "this build is over the limit of 10000 files, 64 MiB, 10000 objects or 500000 YAML nodes; render it first, and pipe the result into -f -"
	const tab = "invalid YAML: found character that cannot start any token; indent with spaces, not tabs"
	bomb := "a0: &a0 [x, x]\n"
	doubling := files{"0/kustomization.yaml": "resources: []"}
	for i := 1; i <= 30; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i, i, i-1, i-1)
		doubling[fmt.Sprintf("%d/kustomization.yaml", i)] = fmt.Sprintf("resources: [../%d, ../%d]", i-1, i-1)
	}
	for name, test := range map[string]struct {
		tree files
		want []string
	}{
		"a base is built for each overlay, a patch is no object, and another file is plain": {files{
			"base/kustomization.yaml": "resources: [pod.yaml]", "base/pod.yaml": "# A comment.\n---\n" + pod("p", "a"), "base/other.yaml": pod("other", "o"),
			"red/kustomization.yaml":  "namespace: red\nbases: [../base]\nimages: [{name: a, newName: b}]",
			"blue/kustomization.yaml": "namePrefix: x-\nresources: [../base]\npatches: [{path: patch.yaml}]", "blue/patch.yaml": strings.Replace(pod("p", "c"), "web", "first", 1),
		}, []string{"base/pod.yaml:7 [blue] /x-p c", "base/pod.yaml:9 [blue] /x-p a", "base/pod.yaml:9 [red] red/p b", "base/other.yaml:7 [] /other o"}},
		"the items of a list keep their lines through a JSON patch": {files{
			"kustomization.yaml": "resources: [list.yaml]\npatches: [{target: {kind: Pod}, patch: '[{\"op\": \"add\", \"path\": \"/metadata/annotations\", \"value\": {}}]'}]",
			"list.yaml":          "apiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: Pod, metadata: {name: p}, spec: &s {containers: [{image: a}]}}\n- {apiVersion: v1, kind: Pod, metadata: {name: q},\n   spec: *s}\n",
		}, []string{"list.yaml:4 [.] /p a", "list.yaml:4 [.] /q a"}},
		"what needs a network or a program is one gap each, and the rest is built": {files{
			"a/kustomization.yaml": "resources: [../base]", "b/kustomization.yaml": "resources: [../base]",
			"base/kustomization.yaml": "resources:\n- pod.yaml\n- file://git:secret@/absent/b\nhelmCharts: [{name: c}]\ngenerators: [plugin.yaml]\npatches: [{path: patch.yaml}]",
			"base/pod.yaml":           pod("p", "a"), "base/patch.yaml": pod("remote", "r") + "---\n" + pod("p", "b"), "base/plugin.yaml": "{apiVersion: example.com/v1, kind: Plugin, metadata: {name: x}}",
		}, []string{"base/pod.yaml:7 [a] /p b", "base/pod.yaml:7 [b] /p b", `gap base/kustomization.yaml:3 resources[1]: "file:///absent/b" is remote`,
			"gap base/kustomization.yaml:4 helmCharts[0]: its objects come from a Helm chart", "gap base/kustomization.yaml:5 generators[0]: this needs a program or a download"}},
		"a syntax error in a kustomization or a patch has its line and its fix": {files{
			"a/kustomization.yaml": "resources: []\nimages:\n\t- name: a", "b/patch.yaml": "kind: Pod\nspec:\n\ta: 1",
			"b/kustomization.yaml": "resources: [pod.yaml]\npatches: [{path: patch.yaml}]", "b/pod.yaml": pod("p", "a"),
			"c/kustomization.yaml": "resources: [pod.yaml]\nconfigMapGenerator: [{name: c, files: [data.yaml]}]", "c/pod.yaml": pod("p", "a"), "c/data.yaml": "a: b: c",
		}, []string{"c/pod.yaml:7 [c] /p a", "error a/kustomization.yaml:3: " + tab, "error b/patch.yaml:3: " + tab}},
		"a built-in transformer runs, from a folder too": {files{
			"kustomization.yaml": "resources: [pod.yaml]\ntransformers: [t]", "pod.yaml": pod("p", "a"), "t/kustomization.yaml": "resources: [t.yaml]",
			"t/t.yaml": "{apiVersion: builtin, kind: ImageTagTransformer, metadata: {name: t}, imageTag: {name: a, newName: b}}",
		}, []string{"pod.yaml:7 [.] /p b"}},
		"nothing outside the repository is read": {files{
			"../out/kustomization.yaml": "resources: [pod.yaml]", "../out/pod.yaml": pod("out", "a"), "link.yaml": "->../out/pod.yaml", "pod.yaml": pod("p", "a"),
			"kustomization.yaml": "resources:\n- ../out\n- link.yaml\n- pod.yaml",
		}, []string{"pod.yaml:7 [.] /p a", `gap kustomization.yaml:2 resources[0]: "../out" is outside the repository, so it was not read`,
			`gap kustomization.yaml:3 resources[1]: "link.yaml" is outside the repository, so it was not read`, "gap link.yaml : this link leads outside the repository, so it was not read"}},
		"a transformer cannot read outside the repository": {files{
			"../patch.yaml": pod("p", "b"), "pod.yaml": pod("p", "a"), "t.yaml": "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: t}, path: link}", "link": "->../patch.yaml",
			"kustomization.yaml": "resources: [pod.yaml]\ntransformers: [t.yaml]",
		}, []string{"error link: it is outside the repository"}},
		"a failed build has kustomize's error, and its files are not judged unbuilt": {files{
			"a/kustomization.yaml": "resources: [pod.yaml]\nimagez: []", "a/pod.yaml": pod("p", "a"), "pod.yaml": pod("q", "b"),
		}, []string{"pod.yaml:7 [] /q b", `error a/kustomization.yaml:1: kustomize cannot build this: invalid Kustomization: json: unknown field "imagez"`}},
		"a component that nothing includes is a gap": {files{"kustomization.yaml": "kind: Component\nresources: [pod.yaml]", "pod.yaml": pod("p", "a")},
			[]string{"gap kustomization.yaml:1 : no kustomization in the input includes this component"}},
		"aliases in a resource are bounded": {files{"kustomization.yaml": "resources: [pod.yaml]", "pod.yaml": pod("p", "a") + bomb},
			[]string{"error pod.yaml:1: aliases expand this document past the limit of 100 times its size or 16 MiB"}},
		"aliases in an inline patch are bounded": {files{"kustomization.yaml": fmt.Sprintf("patches: [{patch: %q}]", pod("p", "a")+bomb)},
			[]string{"error kustomization.yaml:1: " + overLimit}},
		"bases that double at each level are bounded": {doubling, []string{"error 30/kustomization.yaml:1: " + overLimit}},
		"a folder that is its own transformer is a cycle": {files{"kustomization.yaml": "transformers: [.]"},
			[]string{"error kustomization.yaml:1: kustomize cannot build this: cycle detected: . is among its own plugins"}},
		"a deployer that makes a new one of itself is bounded": {files{"a/sync.yaml": flux("a", "{path: a, postBuild: {substitute: {v: '${v}x'}}}")},
			[]string{"error a/sync.yaml:1: this is over the limit of 10000 folders to deploy, or of 50 deployers in a chain; look for a cycle, or check fewer at once"}},
		"an overlay that copies a value from a remote base is a gap, and others are built": {files{
			"a/kustomization.yaml": "resources: [pod.yaml, 'file:///absent/b']\nreplacements: [{source: {name: remote}, targets: [{select: {name: p}, fieldPaths: [spec.containers.0.image]}]}]",
			"a/pod.yaml":           pod("p", "placeholder"), "b/kustomization.yaml": "resources: [pod.yaml]", "b/pod.yaml": pod("q", "a"),
		}, []string{"b/pod.yaml:7 [b] /q a", "gap a/kustomization.yaml:1 : it needs an object that was not built", `gap a/kustomization.yaml:1 resources[1]: "file:///absent/b" is remote`}},
		"deployers that deploy each other are built once": {files{
			"a/sync.yaml": flux("b", "{path: b, targetNamespace: red}"), "b/sync.yaml": flux("a", "{path: a}"), "b/pod.yaml": pod("p", "a"),
		}, []string{"b/pod.yaml:7 [b by Kustomization flux/b] red/p a"}},
		"a deployer cannot reach outside the repository": {files{
			"../out/pod.yaml": pod("out", "a"), "../extra/kustomization.yaml": "kind: Component\nresources: [../out/pod.yaml]", "site/pod.yaml": pod("p", "a"),
			"a.yaml": flux("a", "{path: ../out}"), "b.yaml": flux("b", "{path: site, components: [../../extra]}"), "c.yaml": argo("{path: link}"), "link": "->../out",
		}, []string{"site/pod.yaml:7 [site by Kustomization flux/b] /p a", `gap a.yaml:4 spec.path: it deploys the folder "out" of a repository, which is not in the input`,
			`gap b.yaml:4 spec.path: "../../extra" is outside the repository, so it was not read`,
			`gap c.yaml:4 spec.source.path: it deploys the folder "link" of a repository, which is not in the input`, "gap link : this link leads outside the repository, so it was not read"}},
		"Flux's variables: escaped, unset, and switched off": {files{
			"sync.yaml": flux("a", "{path: site, postBuild: {substitute: {tag: v2}}}"), "site/a.yaml": pod("p", "a$${tag}${unset}:${tag}"),
			"site/b.yaml": pod("q, labels: {kustomize.toolkit.fluxcd.io/substitute: disabled}", "a:${tag}"),
		}, []string{"site/a.yaml:7 [site by Kustomization flux/a] /p a${tag}:v2", "site/b.yaml:7 [site by Kustomization flux/a] /q a:${tag}"}},
		"Argo CD's patches, components and namespace": {files{
			"app.yaml":                argo("{path: site, kustomize: {namespace: blue, namePrefix: x-, components: [../extra], patches: [{target: {name: p}, patch: '- {op: replace, path: /spec/containers/0/image, value: b}'}]}}"),
			"site/kustomization.yaml": "namePrefix: own-\nresources: [pod.yaml]", "site/pod.yaml": pod("p", "a"),
			"extra/kustomization.yaml": "kind: Component\nresources: [pod.yaml]", "extra/pod.yaml": pod("q", "e"),
		}, []string{"site/pod.yaml:7 [site by Application app] blue/x-p b", "extra/pod.yaml:7 [site by Application app] blue/x-q e"}},
		"a path is not looked for in each folder above the deployer": {files{"tenants/base/sync.yaml": flux("a", "{path: ./staging}"), "tenants/staging/pod.yaml": pod("p", "a")},
			[]string{"tenants/staging/pod.yaml:7 [] /p a", `gap tenants/base/sync.yaml:4 spec.path: it deploys the folder "staging" of a repository, which is not in the input`}},
		"Argo CD takes no path above the root": {files{"app.yaml": argo("{path: ../site}"), "site/pod.yaml": pod("p", "a")},
			[]string{"site/pod.yaml:7 [] /p a", "gap app.yaml:4 spec.source.path: Argo CD refuses a path that is absolute or leaves the repository"}},
		"a deployer's image keeps the parts of the kustomization's that it does not set": {files{
			"a.yaml": flux("a", "{path: site, images: [{name: a, newTag: v2}]}"), "b.yaml": flux("b", "{path: site, images: [{name: a, newName: c}]}"),
			"c.yaml": argo("{path: site, kustomize: {images: ['a=*:v3']}}"), "d.yaml": argo("{path: site, kustomize: {images: ['a:v4']}}"),
			"site/kustomization.yaml": "resources: [pod.yaml]\nimages: [{name: a, newName: b, newTag: v1}]", "site/pod.yaml": pod("p", "a"),
		}, []string{"site/pod.yaml:7 [site by Kustomization flux/a] /p b:v2", "site/pod.yaml:7 [site by Kustomization flux/b] /p c:v1",
			"site/pod.yaml:7 [site by Application app] red/p b:v3", "site/pod.yaml:7 [site by Application app] red/p a:v4"}},
		"a folder overrides Argo CD's options, for all Applications and then for one": {files{
			"app.yaml": argo("{path: site, kustomize: {namePrefix: x-, images: ['a=b']}}"), "site/kustomization.yaml": "resources: [pod.yaml]", "site/pod.yaml": pod("p", "a"),
			"site/.argocd-source.yaml": "kustomize: {nameSuffix: -y, images: ['a=c']}", "site/.argocd-source-app.yaml": "kustomize: {images: ['a=d']}",
			"site/.argocd-source-other.yaml": "kustomize: {images: ['a=e']}",
		}, []string{"site/pod.yaml:7 [site by Application app] red/x-p-y d"}},
		"Jsonnet, and a folder that gives Argo CD nothing, are gaps": {files{
			"a.yaml": argo("{path: site}"), "site/main.jsonnet": "{}", "site/pod.yaml": pod("p", "a"), "b.yaml": argo("{path: empty}"), "empty/README.md": "",
		}, []string{"site/pod.yaml:7 [site by Application app] red/p a", `gap a.yaml:4 spec.source.path: "main.jsonnet" is a Jsonnet program`, "gap b.yaml:4 spec.source.path: it takes no object from this folder"}},
		"Flux edits the kustomization, which is then not built by itself": {files{
			"sync.yaml":               flux("site", "{path: ./site, targetNamespace: red, images: [{name: a, newName: c}], components: [../extra]}"),
			"site/kustomization.yaml": "namespace: blue\nresources: [pod.yaml]\nimages: [{name: a, newName: b}]", "site/pod.yaml": pod("p", "a"),
			"extra/kustomization.yaml": "kind: Component\nresources: [pod.yaml]", "extra/pod.yaml": pod("q", "e"),
		}, []string{"site/pod.yaml:7 [site by Kustomization flux/site] red/p c", "extra/pod.yaml:7 [site by Kustomization flux/site] red/q e"}},
		"Flux's bootstrap deploys itself, and each cluster has its own variables": {files{
			"one/system/kustomization.yaml": "resources: [sync.yaml]", "one/system/sync.yaml": flux("system", "{path: one}"), "one/vars.yaml": settings("a"), "two/vars.yaml": settings("b"),
			"one/apps.yaml": flux("apps", "{path: apps, postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}}"),
			"two/apps.yaml": flux("apps", "{path: apps, postBuild: {substitute: {tag: v2}, substituteFrom: [{kind: ConfigMap, name: vars}]}}"),
			"apps/pod.yaml": pod("p", "${image}:${tag:=v1}"),
		}, []string{"apps/pod.yaml:7 [apps by Kustomization flux/apps] /p b:v2", "apps/pod.yaml:7 [apps by Kustomization flux/apps] /p a:v1"}},
		"a variable that a Secret may set is left": {files{
			"sync.yaml": flux("a", "{path: apps, postBuild: {substitute: {tag: v2}, substituteFrom: [{kind: Secret, name: vars}]}}"), "apps/pod.yaml": pod("p", "${image:=a}:${tag}"),
		}, []string{"apps/pod.yaml:7 [apps by Kustomization flux/a] /p ${image:=a}:v2"}},
		"another repository's folder or root is a gap": {files{"sync.yaml": flux("a", "{path: absent}") + "---\n" + flux("b", "{path: ./, targetNamespace: red}"), "pod.yaml": pod("p", "a")},
			[]string{"pod.yaml:7 [] /p a", `gap sync.yaml:4 spec.path: it deploys the folder "absent" of a repository, which is not in the input`,
				`gap sync.yaml:9 spec.path: it deploys the folder "." of a repository, which is not in the input`}},
		"Argo CD gives a namespace to the objects without one, in the files that it takes": {files{
			"app.yaml": argo("{path: site, directory: {exclude: '{x,y}.*'}}"), "site/a.yaml": pod("p", "a"), "site/b.yaml": pod("q, namespace: blue", "a"), "site/x.yaml": pod("x", "a"), "site/z/z.yaml": pod("z", "a"),
		}, []string{"site/a.yaml:7 [site by Application app] red/p a", "site/b.yaml:7 [site by Application app] blue/q a", "site/x.yaml:7 [] /x a", "site/z/z.yaml:7 [] /z a"}},
		"two clusters that share a folder of deployers each have their variables": {files{
			"one/sync.yaml": flux("all", "{path: shared}") + "---\n" + settings("a"), "two/sync.yaml": flux("all", "{path: shared}") + "---\n" + settings("b"),
			"shared/apps.yaml": flux("apps", "{path: apps, postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}}"), "apps/pod.yaml": pod("p", "${image}"),
		}, []string{"apps/pod.yaml:7 [apps by Kustomization flux/apps] /p a", "apps/pod.yaml:7 [apps by Kustomization flux/apps] /p b"}},
		"Flux's patches reach a file whose name begins with a dot": {files{
			"sync.yaml":      flux("a", "{path: site, patches: [{target: {kind: Pod}, patch: '- {op: replace, path: /spec/containers/0/image, value: b}'}], components: [absent], ignoreMissingComponents: true}"),
			"site/.pod.yaml": pod("p", "a"),
		}, []string{"site/.pod.yaml:7 [site by Kustomization flux/a] /p b"}},
		"Flux's Kustomization may be saved as kustomization.yaml": {files{
			"a/kustomization.yaml": flux("a", "{path: site, targetNamespace: red}"), "b/c/kustomization.yaml": flux("b", "{path: site, targetNamespace: blue}"),
			"b/kustomization.yaml": "resources: [c/kustomization.yaml]", "site/pod.yaml": pod("p", "a"),
		}, []string{"site/pod.yaml:7 [site by Kustomization flux/b] blue/p a", "site/pod.yaml:7 [site by Kustomization flux/a] red/p a"}},
		"replicas for a remote base's Deployment do not fail the build": {files{
			"kustomization.yaml": "resources: [pod.yaml, 'file:///absent/b']\nreplicas: [{name: remote, count: 2}]", "pod.yaml": pod("p", "a"),
		}, []string{"pod.yaml:7 [.] /p a", `gap kustomization.yaml:1 resources[1]: "file:///absent/b" is remote`}},
		"Argo CD's folder keeps an object with no metadata": {files{"app.yaml": argo("{path: site}"), "site/a.yaml": "{apiVersion: v1, kind: Pod, spec: {containers: [{image: a}]}}"},
			[]string{"site/a.yaml:1 [site by Application app] red/ a"}},
		"each source of an Application is deployed or is a gap": {files{
			"app.yaml": argo("{}, sources: [{chart: c}, {ref: values}, {path: site}, {plugin: {name: x}}, null]"), "site/a.yaml": pod("p", "a"),
		}, []string{"site/a.yaml:7 [site by Application app] red/p a", "gap app.yaml:4 spec.sources[0]: its objects come from a Helm chart", "gap app.yaml:4 spec.sources[3].plugin: its objects come from a plugin"}},
		"Argo CD's kustomize options": {files{
			"app.yaml": argo("{path: site, kustomize: {nameSuffix: -x, images: ['a=r.example:5000/b:2']}}"), "site/kustomization.yaml": "resources: [pod.yaml]", "site/pod.yaml": pod("p", "a:1"),
		}, []string{"site/pod.yaml:7 [site by Application app] red/p-x r.example:5000/b:2"}},
	} {
		t.Run(name, func(t *testing.T) {
			enter(t, test.tree)
			if diff := cmp.Diff(test.want, outcome(".")); diff != "" {
				t.Error(diff)
			}
			paths, _ := filepath.Glob("*")
			paths = slices.DeleteFunc(paths, func(path string) bool { return strings.HasPrefix(path, "link") })
			if len(paths) < 10 {
				forwards := outcome(paths...)
				slices.Reverse(paths)
				if diff := cmp.Diff(forwards, outcome(paths...)); diff != "" {
					t.Errorf("the order of the paths matters: %s", diff)
				}
			}
		})
	}
}

func TestFilesSavedOnWindowsGiveTheSameResult(t *testing.T) {
	tree := files{
		"sync.yaml":               flux("a", "{path: site, postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}}"),
		"vars/kustomization.yaml": "namespace: flux\nconfigMapGenerator:\n- {name: vars, envs: [vars.env], options: {disableNameSuffixHash: true}}\n", "vars/vars.env": "tag=v1\n",
		"site/kustomization.yaml": "resources:\n- pods.yaml\npatches:\n- path: merge.yaml\n- {path: ops.json, target: {name: r}}\n",
		"site/pods.yaml":          pod("p", "a") + "---\n" + pod("q", "a") + "---\n" + pod("r", "a"),
		"site/merge.yaml":         "---\n" + pod("p", "b:${tag}") + "---\n" + pod("q", "c"),
		"site/ops.json":           "[\n" + `{"op": "replace", "path": "/spec/containers/0/image", "value": "d"}` + "\n]\n",
	}
	const by = " [site by Kustomization flux/a] "
	for range 2 {
		enter(t, tree)
		if diff := cmp.Diff([]string{"site/pods.yaml:7" + by + "/p b:v1", "site/pods.yaml:15" + by + "/q c", "site/pods.yaml:23" + by + "/r d"}, outcome(".")); diff != "" {
			t.Error(diff)
		}
		for name, text := range tree {
			tree[name] = "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")
		}
	}
}

func TestARenamedNamespaceKeepsItsLabels(t *testing.T) {
	enter(t, files{"kustomization.yaml": "namespace: new\nresources: [ns.yaml]", "ns.yaml": "{apiVersion: v1, kind: Namespace, metadata: {name: old, labels: {tenant: red}}}"})
	var got []string
	render.New([]string{"."}, nil).Read(func(d manifest.Document) {
		got = append(got, d.Text("metadata.name"), d.Text("metadata.labels.tenant"))
	})
	if diff := cmp.Diff([]string{"new", "red"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestADeployerSetsLabelsAndReplicas(t *testing.T) {
	for deployer, want := range map[string][]string{
		flux("a", "{path: site, commonMetadata: {labels: {team: red}, annotations: {note: hi}}}"):                                      {"red", "", "hi", "1"},
		argo("{path: site, kustomize: {commonLabels: {team: red}, commonAnnotations: {note: hi}, replicas: [{name: web, count: 3}]}}"): {"red", "red", "hi", "3"},
	} {
		enter(t, files{"sync.yaml": deployer, "site/kustomization.yaml": "resources: [web.yaml]", "site/web.yaml": "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 1}}"})
		var got []string
		render.New([]string{"."}, nil).Read(func(d manifest.Document) {
			if d.GVK.Kind == "Deployment" {
				got = append(got, d.Text("metadata.labels.team"), d.Text("spec.template.metadata.labels.team"), d.Text("metadata.annotations.note"), d.Text("spec.replicas"))
			}
		})
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s%s", deployer, diff)
		}
	}
}

func TestAFailedBuildSaysWhy(t *testing.T) {
	for kustomization, want := range map[string]string{
		"resources: [absent.yaml]":                            "absent.yaml is not a file",
		"resources: [pod.yaml, pod.yaml]":                     "may not add resource with an already registered id",
		"resources: [pod.yaml]\npatches: [{path: other.yml}]": "no resource matches strategic merge patch",
		"patches: [other.yml]":                                "cannot unmarshal string",
		"resources: [repeated.txt]":                           `repeated.txt:8: "image" is given twice`,
		"resources: [nameless.txt]":                           "missing metadata.name",
	} {
		enter(t, files{
			"kustomization.yaml": kustomization, "pod.yaml": pod("p", "a"), "other.yml": pod("other", "a"),
			"repeated.txt": pod("p", "a") + "    image: b\n", "nameless.txt": "{apiVersion: v1, kind: Pod, metadata: {}}",
		})
		if got := outcome("kustomization.yaml"); len(got) != 1 || !strings.HasPrefix(got[0], "error ") || !strings.Contains(got[0], want) {
			t.Errorf("%s: want one error with %q, got %q", kustomization, want, got)
		}
	}
}

func TestAPatchInTheOldFormIsNoObject(t *testing.T) {
	enter(t, files{"kustomization.yaml": "patches: [patch.yaml]", "patch.yaml": pod("p", "a")})
	if got := outcome("."); len(got) != 1 || !strings.HasPrefix(got[0], "error kustomization.yaml:1: kustomize cannot build this: ") {
		t.Errorf("got %q", got)
	}
}

func TestAFolderThatIsGivenMayBeADeployersRepository(t *testing.T) {
	enter(t, files{"fleet/clusters/sync.yaml": flux("a", "{path: site, targetNamespace: red}"), "fleet/site/pod.yaml": pod("p", "a")})
	if diff := cmp.Diff([]string{"fleet/site/pod.yaml:7 [fleet/site by Kustomization flux/a] red/p a"}, outcome("fleet")); diff != "" {
		t.Error(diff)
	}
}

func TestACycleIsOneError(t *testing.T) {
	enter(t, files{
		"a/kustomization.yaml": "resources: [../b]", "b/kustomization.yaml": "resources: [../a, ../0]",
		"0/kustomization.yaml": "resources: [pod.yaml]", "0/pod.yaml": pod("p", "a"),
	})
	if got := outcome("."); len(got) != 1 || !strings.HasPrefix(got[0], "error a/kustomization.yaml:1: ") || !strings.Contains(got[0], "cycle detected") {
		t.Errorf("got %q", got)
	}
}
