package check

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/cluster"
	"github.com/hostfence/hostfence/internal/cli/manifest"
	"github.com/hostfence/hostfence/internal/cli/render"
	"github.com/hostfence/hostfence/internal/gateway/translate"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/tenancy/rulepolicy"
)

// input sorts the documents of files by how each is judged.
type input struct {
	*cluster.Snapshot
	*findings
	// namespace is that of an object which names none.
	namespace string
	kinds     map[schema.GroupKind]claims.Kind
	// nonEmpty has the files that gave an object, and charts each Chart.yaml that is reported.
	nonEmpty, charts map[string]bool
	// quotas has the names of the files' Quotas.
	quotas map[string]bool

	objects []*object
	// hostless are the objects that claim no host and have a field that the gateway does not accept.
	hostless   []*object
	subjects   []*subject
	placements []placement
}

// read adds all that the files hold, with kustomizations built. What cannot be read becomes a finding.
func read(s *cluster.Snapshot, o Options) *input {
	files := render.New(o.Paths, o.Stdin)
	s.ReadConfig(files)
	in := &input{Snapshot: s, namespace: o.Namespace, kinds: claims.KindsByName(), nonEmpty: map[string]bool{}, charts: map[string]bool{}, quotas: map[string]bool{}}
	in.findings = &findings{limit: int(s.Limits.FindingsPerCheck), counts: map[Level]int{}, summary: Summary{NotJudgedByReason: map[string]int{}}}
	files.Unrendered = in.addUnrendered
	cluster.ReadEach(files.Read, in.add, in.reportUnreadable)
	for _, gap := range files.NotRendered {
		in.skip(gap.Position, claims.Ref{Kind: gap.Kind, Namespace: gap.Namespace, Name: gap.Name}, gap.Field, reasonNotRendered, gap.Message)
	}
	for _, at := range s.UnusedConfigs {
		in.report(finding(Warning, at, claims.Ref{Kind: cluster.ConfigKind, Name: v1alpha1.ConfigName}, "metadata.name", reasonPolicyWarning,
			fmt.Sprintf("this HostfenceConfig is also defined at %s%s; only that one is used.", s.ConfigAt, cluster.BuiltFor(s.ConfigAt.Overlay))))
	}
	for _, file := range files.Sources {
		in.nonEmpty[file] = true
	}
	in.reportEmpty(o.Paths)
	return in
}

func (in *input) reportUnreadable(e *manifest.Error) {
	in.report(finding(Unreadable, e.Position, claims.Ref{}, "", reasonUnreadable, e.Problem))
}

// skip counts an object, or what stands for some, as not judged.
func (in *input) skip(at manifest.Position, ref claims.Ref, field, reason, message string) {
	in.summary.Objects++
	in.report(finding(NotJudged, at, ref, field, reason, message))
}

func (in *input) add(d manifest.Document) error {
	in.nonEmpty[d.File] = true
	if d.GVK == v1beta1.GroupVersion.WithKind("Quota") {
		in.quotas[refOf(d).Name] = true
	}
	subject, err := in.addSubject(d)
	if err != nil {
		return err
	}
	kind, claimsHosts := in.Extractor.Find(in.kinds, d.GVK.GroupKind())
	if claimsHosts && kind.Reads(d.GVK.Version) && !in.Extractor.Ignores(kind) {
		if kept, err := in.addObject(d, kind); kept || err != nil {
			return err
		}
	}
	switch {
	case d.GVK == v1alpha1.GroupVersion.WithKind("RouteService"):
		return in.addRouteService(d)
	case translate.NewHostless(d.GVK.GroupKind()) != nil:
		return in.addHostless(d)
	case claimsHosts && (kind.Reads(d.GVK.Version) || in.Extractor.Ignores(kind)):
		in.addOtherKind(d, subject, true)
	case claimsHosts || hasWrongGroup(d.GVK):
		in.skip(d.At("apiVersion"), claims.Ref{Kind: d.GVK.Kind}, "apiVersion", reasonNoVersion,
			fmt.Sprintf("%q is not a version of this kind that hostfence knows; use the one that the cluster serves.", d.GVK.GroupVersion()))
	case d.GVK.Kind == "Template" && (d.GVK.Group == "template.openshift.io" || d.GVK.Group == "" && d.Has("objects")):
		cluster.ReadEach(d.ReadTemplate, in.addFromTemplate, in.reportUnreadable)
	case in.addGenerator(d):
	case slices.Contains([]string{"Tenant." + v1beta3.GroupVersion.Group, "Namespace", cluster.ConfigKind + "." + v1alpha1.GroupVersion.Group}, d.GVK.GroupKind().String()):
		return in.Add(d)
	default:
		in.addOtherKind(d, subject, subject != nil)
		return in.Add(d)
	}
	return nil
}

// addFromTemplate leaves out deployers and settings, which take effect before any Template is read.
func (in *input) addFromTemplate(d manifest.Document) error {
	if !render.IsDeployer(d) && d.GVK.Kind != cluster.ConfigKind {
		return in.add(d)
	}
	in.skip(d.Position, refOf(d), "", reasonNotRendered, "this kind is not followed inside a Template; "+render.PipeHint)
	return nil
}

// addOtherKind is for an object that claims no host. Its subject is nil if no rule applies to its kind.
func (in *input) addOtherKind(d manifest.Document, o *subject, namespaced bool) {
	in.addPlacement(d, namespaced)
	in.summary.OtherKinds++
	if o != nil {
		o.otherKind = true
	}
}

// hasWrongGroup recognises a judged kind with no API group or a removed one, such as an
// Ingress in extensions/v1beta1.
func hasWrongGroup(gvk schema.GroupVersionKind) bool {
	return !strings.Contains(gvk.Group, ".") &&
		(slices.ContainsFunc(claims.Kinds(), func(k claims.Kind) bool { return k.Origin == claims.Core && k.Kind == gvk.Kind }) ||
			slices.ContainsFunc(rulepolicy.Kinds(), func(k rulepolicy.Kind) bool { return k.Kind == gvk.Kind && k.Group != gvk.Group }))
}

// reportEmpty warns of a path that gave nothing.
// An empty pipe or file is the only sign of a failed command before it. A file with other content, such as
// a values.yaml that a glob matched, matters only if there is nothing else to check.
func (in *input) reportEmpty(paths []string) {
	for _, f := range in.kept {
		in.nonEmpty[f.File] = true
	}
	hasContent := map[string]bool{}
	for file := range in.nonEmpty {
		for path := filepath.Clean(file); !hasContent[path]; path = filepath.Dir(path) {
			hasContent[path] = true
			if strings.HasSuffix(path, "..") {
				break
			}
		}
	}
	for _, path := range paths {
		message := "this folder holds no object; check the path, and that its manifests end in .yaml, .yml or .json."
		if path == "-" {
			path, message = manifest.Stdin, "standard input held no object; check the command that feeds it."
		} else if info, err := os.Stat(path); err != nil || !info.IsDir() {
			message = "this file holds no object; check the path, or the command that wrote it."
			if (err != nil || info.Size() > 0) && !in.holdsNoObject() {
				continue
			}
		}
		if !hasContent[filepath.Clean(path)] {
			hasContent[filepath.Clean(path)] = true
			in.report(finding(Warning, manifest.Position{File: path}, claims.Ref{}, "", reasonNoInput, message))
		}
	}
}

func (in *input) holdsNoObject() bool { return in.summary.Objects+in.summary.OtherKinds == 0 }
