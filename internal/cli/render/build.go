package render

import (
	"cmp"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/hostfence/hostfence/internal/cli/manifest"
)

// A build is one folder, as kustomize or a deployer renders it. A deployer in a plain file is a build with no folder or objects.
type build struct {
	repo *repository
	// file is the folder's kustomization, if it has one.
	folder, file string
	// deployment is nil unless a deployer asks for the build.
	deployment *deployment
	// depth counts the deployers that led here.
	depth int
	// at is where a failure is reported.
	at manifest.Position

	used    map[string]bool
	objects []object
	gaps    []Gap
	errs    []*manifest.Error
	deploys []*build
}

func runBuild(repo *repository, folder string, d *deployment) *build {
	b := &build{repo: repo, folder: folder, file: kustomizationIn(folder), deployment: d, used: map[string]bool{}}
	b.at = manifest.Position{File: repo.name(b.file), Line: 1, Overlay: repo.name(folder)}
	if d != nil {
		b.at, b.depth = d.by.At(d.field), d.parent.depth+1
		b.at.Overlay = fmt.Sprintf("%s by %s %s", repo.name(folder), d.by.GVK.Kind, strings.TrimPrefix(d.by.Text("metadata.namespace")+"/"+d.by.Text("metadata.name"), "/"))
	}
	repo.reach(folder, b.used)
	b.run()
	return b
}

// missesObject matches the errors of kustomize that a gap can cause.
var missesObject = regexp.MustCompile(`no matches for Id|nothing selected by|does not exist; cannot merge or replace|cannot be mapped to a field|does not match a config with`)

// sourceMark matches sourceAnnotation where an error prints an object.
var sourceMark = regexp.MustCompile(regexp.QuoteMeta(sourceAnnotation) + `:\d+ ?`)

func (b *build) run() {
	v := newView(b)
	err := v.render()
	if err != nil && len(b.gaps) > 0 && missesObject.MatchString(err.Error()) {
		v = newView(b)
		v.partial = true
		err = v.render()
	}
	if err == nil {
		return
	}
	b.objects = nil
	failure := b.at
	message := "kustomize cannot build this: " + strings.Join(strings.Fields(strings.ReplaceAll(err.Error(), b.repo.workingDir+string(os.PathSeparator), "")), " ")
	if v.problem == nil && v.partial && missesObject.MatchString(message) {
		failure.Overlay = ""
		b.gaps = append(b.gaps, Gap{Position: failure, Message: "it needs an object that was not built; " + KustomizeHint + " Without that object, " + message})
		return
	}
	if strings.Contains(message, "already defined") {
		v.problem = cmp.Or(v.repeatedKey(), v.problem)
	}
	// Kustomize names a patch that it cannot parse, but neither the line nor the cause.
	if v.malformed != nil && strings.Contains(message, filepath.Base(v.malformed.File)) {
		v.problem = cmp.Or(v.problem, v.malformed)
	}
	problem := cmp.Or(v.problem, &manifest.Error{Position: failure, Problem: sourceMark.ReplaceAllString(message, "")})
	problem.Overlay = b.at.Overlay
	b.errs = append(b.errs, problem)
}

// globals guards the state that kustomize and its libraries keep for the whole process.
var globals sync.Mutex

// render fills the build's objects. Kustomize prints advice on deprecated fields, which is dropped, and panics on some input.
func (v *view) render() (err error) {
	globals.Lock()
	defer globals.Unlock()
	stderr, logs := os.Stderr, log.Writer()
	os.Stderr, jsonpatch.AccumulatedCopySizeLimit = nil, 1<<20
	log.SetOutput(io.Discard)
	defer func() {
		os.Stderr = stderr
		log.SetOutput(logs)
		if v.ownSchema {
			openapi.ResetOpenAPI()
		}
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	read := v.kustomize
	if v.deployment != nil && v.deployment.directory != nil {
		read = v.readDirectory
	}
	built, err := read(v.folder)
	for i := 0; err == nil && i < len(built); i++ {
		err = v.addObject(built[i])
	}
	return err
}

// kustomize lets a kustomization name files above its folder, as Flux does. The view keeps it within the repository.
func (v *view) kustomize(folder string) ([]*resource.Resource, error) {
	options := krusty.MakeDefaultOptions()
	options.LoadRestrictions = types.LoadRestrictionsNone
	built, err := krusty.MakeKustomizer(options).Run(v, folder)
	if err != nil {
		return nil, err
	}
	return built.Resources(), nil
}

// readDirectory takes files as they are, as Argo CD does with a folder that has no kustomization.
func (v *view) readDirectory(folder string) (all []*resource.Resource, err error) {
	for _, file := range v.listFolder(folder) {
		v.resources[resolve(folder, file)] = true
		if _, err := v.ReadFile(resolve(folder, file)); err != nil {
			return nil, err
		}
	}
	if d := v.deployment; len(v.sources)+len(v.gaps) == 0 {
		v.gaps = append(v.gaps, gapAt(d.by, d.field, "it takes no object from this folder; correct the path, or add its repository with -f."))
	}
	for _, s := range v.sources {
		all = append(all, &resource.Resource{RNode: *s.node})
	}
	return all, nil
}
