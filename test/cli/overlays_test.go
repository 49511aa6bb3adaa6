package cli

import (
	"fmt"
	"path"
	"slices"
	"testing/fstest"

	"pgregory.net/rapid"
)

// overlayTenants refuse some of what a tree holds in each of their namespaces, and admit some.
const overlayTenants = `apiVersion: tenantoperator.stakater.com/v1beta3
kind: Tenant
metadata: {name: shop}
spec:
  namespaces: {withTenantPrefix: [prod, test]}
  hostValidationConfig: {allowedDomains: [shop.example.com], allowedRegex: '[a-z]+-shop-prod\.apps\.example\.net'}
  imageRegistries: {allowed: [images.example.com/shop]}
  network: {denyNodePorts: true}
---
apiVersion: tenantoperator.stakater.com/v1beta3
kind: Tenant
metadata: {name: blog}
spec:
  namespaces: {withTenantPrefix: [prod]}
  hostValidationConfig: {allowedDomains: [blog.example.com]}
  imageRegistries: {allowed: [images.example.com/blog]}
`

// A tree is a repository of bases, components, overlays, and stacks of overlays.
type tree struct {
	files   fstest.MapFS
	folders []string
	// roots are the folders that no kustomization includes.
	roots []string
}

func drawTree(t *rapid.T) *tree {
	r := &tree{files: fstest.MapFS{"tenants.yaml": {Data: []byte(overlayTenants)}}}
	bases := []string{r.addBase(t, "cart"), r.addBase(t, "news")}
	var overlays []string
	for _, name := range []string{"a", "m", "z"} {
		folder, included := "overlays/"+name, rapid.Permutation(bases).Draw(t, "bases")[:rapid.IntRange(1, 2).Draw(t, "count")]
		text := r.include(included...) + r.drawChanges(t, folder, path.Base(included[0]))
		if rapid.Bool().Draw(t, "component") {
			component := "components/" + name
			r.addKustomization(component, "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n"+r.drawChanges(t, component, path.Base(included[0])))
			text += "components: [../../" + component + "]\n"
		}
		r.addKustomization(folder, text)
		overlays, r.roots = append(overlays, folder), append(r.roots, folder)
	}
	// A stack fails to build if its overlays give one base the same names.
	if rapid.Bool().Draw(t, "stack") {
		r.addKustomization("stacks/all", r.include(rapid.Permutation(overlays).Draw(t, "stacked")[:2]...)+drawOption(t, "nameSuffix: -v2\n", "namespace: shop-test\n"))
		r.roots = append(r.roots, "stacks/all")
	}
	return r
}

func (r *tree) write(file, format string, args ...any) {
	r.files[file] = &fstest.MapFile{Data: fmt.Appendf(nil, format, args...)}
}

func (r *tree) addKustomization(folder, text string) {
	r.write(folder+"/kustomization.yaml", "%s", text)
	r.folders = append(r.folders, folder)
}

// include returns the resources of a kustomization that includes the folders, which are then no roots.
func (r *tree) include(folders ...string) string {
	r.roots = slices.DeleteFunc(r.roots, func(root string) bool { return slices.Contains(folders, root) })
	text := "resources:\n"
	for _, folder := range folders {
		text += "  - ../../" + folder + "\n"
	}
	return text
}

func (r *tree) addBase(t *rapid.T, name string) string {
	const object = "apiVersion: %s\nkind: %s\nmetadata: {name: %s}\nspec: %s\n"
	folder := "bases/" + name
	r.write(folder+"/Deployment.yaml", object, "apps/v1", "Deployment", name, "{template: {spec: {containers: [{name: app, image: "+drawImage(t)+"}]}}}")
	r.write(folder+"/Service.yaml", object, "v1", "Service", name, "{ports: [{port: 80}]}")
	r.write(folder+"/Ingress.yaml", object, "networking.k8s.io/v1", "Ingress", name, "{rules: [{host: "+drawHost(t)+"}]}")
	r.write(folder+"/Route.yaml", object, "route.openshift.io/v1", "Route", name, "{to: {name: "+name+"}}")
	r.addKustomization(folder, "resources: [Deployment.yaml, Service.yaml, Ingress.yaml, Route.yaml]\n"+drawOption(t, "namespace: shop-test\n"))
	r.roots = append(r.roots, folder)
	return folder
}

// drawChanges returns the fields with which the kustomization in folder changes objects, among them those of the named base.
func (r *tree) drawChanges(t *rapid.T, folder, base string) string {
	const inline = "  - {target: {kind: %s}, patch: '- {op: add, path: %s, value: %s}'}\n"
	patches := drawOption(t, fmt.Sprintf(inline, "Service", "/spec/type", "NodePort"), fmt.Sprintf(inline, "Service", "/spec/type", "ClusterIP")) +
		drawOption(t, fmt.Sprintf(inline, "Ingress", "/spec/rules/0", "{host: "+drawHost(t)+"}")) +
		drawOption(t, fmt.Sprintf(inline, "Deployment", "/spec/template/spec/hostNetwork", "true"))
	if rapid.Bool().Draw(t, "patch file") {
		r.write(folder+"/sidecar.yaml", "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: any}\nspec: {template: {spec: {containers: [{name: sidecar, image: %s}]}}}\n", drawImage(t))
		patches += "  - {path: sidecar.yaml, target: {kind: Deployment, name: " + base + "}}\n"
	}
	return "commonAnnotations: {example.com/folder: " + folder + "}\npatches:\n" + patches +
		drawOption(t, "namespace: shop-prod\n", "namespace: blog-prod\n", "namespace: shop-test\n") +
		drawOption(t, "namePrefix: "+path.Base(folder)+"-\n") +
		drawOption(t, "images: [{name: "+drawImage(t)+", newName: "+drawImage(t)+"}]\n")
}

// drawOption returns one of the texts, or none.
func drawOption(t *rapid.T, texts ...string) string {
	return rapid.SampledFrom(append(texts, "")).Draw(t, "option")
}

func drawOwner(t *rapid.T) string {
	return rapid.SampledFrom([]string{"shop", "blog", "other"}).Draw(t, "owner")
}

func drawImage(t *rapid.T) string { return "images.example.com/" + drawOwner(t) + "/app" }

func drawHost(t *rapid.T) string { return "www." + drawOwner(t) + ".example.com" }
