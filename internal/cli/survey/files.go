package survey

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/manifest"
	"github.com/hostfence/hostfence/internal/cli/render"
	"github.com/hostfence/hostfence/internal/gateway/translate"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/tenancy/rulepolicy"
)

// ReadFiles adds all that the files hold, with kustomizations built. Objects without a namespace get the one
// given. What cannot be read becomes a finding.
func (s *Survey) ReadFiles(paths []string, stdin io.Reader, namespace string) {
	kinds := claims.KindsByName()
	input, nonEmpty := render.New(paths, stdin), map[string]bool{}
	s.readConfig(input)
	input.Unrendered = func(u manifest.Unrendered) {
		nonEmpty[u.File] = true
		s.addUnrendered(u)
	}
	var add func(d manifest.Document) error
	add = func(d manifest.Document) error {
		nonEmpty[d.File] = true
		kind, claimsHosts := s.Extractor.Find(kinds, d.GVK.GroupKind())
		subject, err := s.addSubject(d, namespace)
		if err != nil {
			return err
		}
		if claimsHosts && kind.Reads(d.GVK.Version) && !s.Extractor.Ignores(kind) {
			if kept, err := s.addObject(d, kind, namespace); kept || err != nil {
				return err
			}
		}
		switch {
		case d.GVK == v1alpha1.GroupVersion.WithKind("RouteService"):
			s.addPlacement(d, namespace, true)
			return s.addRouteService(d, namespace)
		case translate.NewHostless(d.GVK.GroupKind()) != nil:
			s.addPlacement(d, namespace, true)
			return s.addHostless(d, namespace)
		case claimsHosts && (kind.Reads(d.GVK.Version) || s.Extractor.Ignores(kind)):
			s.addPlacement(d, namespace, true)
			s.countAsOtherKind(subject)
			return nil
		case claimsHosts || hasWrongGroup(d.GVK):
			s.judgedOnRead++
			s.report(finding(NotJudged, d.At("apiVersion"), claims.Ref{Kind: d.GVK.Kind}, "apiVersion", reasonNoVersion,
				fmt.Sprintf("%q is not a version of this kind that hostfence knows; use the one that the cluster serves.", d.GVK.GroupVersion())))
			return nil
		case d.GVK.Kind == "Template" && (d.GVK.Group == "template.openshift.io" || d.GVK.Group == "" && d.Has("objects")):
			s.read(d.ReadTemplate, add)
			return nil
		case s.addGenerator(d):
			return nil
		case !slices.Contains([]string{"Tenant." + v1beta3.GroupVersion.Group, "Namespace", configKind + "." + v1alpha1.GroupVersion.Group}, d.GVK.GroupKind().String()):
			s.addPlacement(d, namespace, subject != nil)
			s.countAsOtherKind(subject)
		}
		return s.addMembership(d)
	}
	s.read(input.Read, add)
	for _, gap := range input.NotRendered {
		s.judgedOnRead++
		s.report(finding(NotJudged, gap.Position, claims.Ref{Kind: gap.Kind, Namespace: gap.Namespace, Name: gap.Name}, gap.Field, reasonNotRendered, gap.Message))
	}
	for _, file := range input.Sources {
		nonEmpty[file] = true
	}
	s.reportEmpty(paths, nonEmpty)
}

// countAsOtherKind is for an object that claims no host. Its subject is nil if no rule applies to its kind.
func (s *Survey) countAsOtherKind(o *subject) {
	s.otherKinds++
	if o != nil {
		o.otherKind = true
	}
}

// ReadTenants adds only the Tenants and Namespaces of the files.
func (s *Survey) ReadTenants(paths []string, stdin io.Reader) error {
	input := render.New(paths, stdin)
	s.readConfig(input)
	s.read(input.Read, s.addMembership)
	var errs []error
	for _, f := range s.findings.kept {
		if f.Level == Unreadable {
			errs = append(errs, &manifest.Error{Position: f.Position(), Problem: f.Message + BuiltFor(f.Overlay)})
		}
	}
	if len(errs) == 0 && len(paths) > 0 && len(s.tenants) == 0 && s.config.File == "" {
		return errors.New("the files given with -f hold no Tenant")
	}
	return errors.Join(errs...)
}

func (s *Survey) read(each func(visit func(manifest.Document)) []*manifest.Error, add func(manifest.Document) error) {
	unreadable := func(e *manifest.Error) {
		s.report(finding(Unreadable, e.Position, claims.Ref{}, "", reasonUnreadable, e.Problem))
	}
	errs := each(func(d manifest.Document) {
		if err := add(d); err != nil {
			e := &manifest.Error{Position: d.Position, Problem: err.Error()}
			errors.As(err, &e)
			unreadable(e)
		}
	})
	for _, e := range errs {
		unreadable(e)
	}
}

// hasWrongGroup recognises a judged kind with no API group or a removed one, such as an
// Ingress in extensions/v1beta1.
func hasWrongGroup(gvk schema.GroupVersionKind) bool {
	return !strings.Contains(gvk.Group, ".") &&
		(slices.ContainsFunc(claims.Kinds(), func(k claims.Kind) bool { return k.Origin == claims.Core && k.Kind == gvk.Kind }) ||
			slices.ContainsFunc(rulepolicy.Kinds(), func(k rulepolicy.Kind) bool { return k.Kind == gvk.Kind && k.Group != gvk.Group }))
}

func (s *Survey) addMembership(d manifest.Document) error {
	switch {
	case d.GVK.Group == "" && d.GVK.Kind == "Namespace":
		var ns metav1.PartialObjectMetadata
		if err := decode(d, &ns); err != nil {
			return err
		}
		s.labels[ns.Name] = cmp.Or(tenancy.Of(ns.Labels), s.labels[ns.Name])
		s.fileLabels[ns.Name] = ns.Labels
	case d.GVK == v1beta3.GroupVersion.WithKind("Tenant"):
		return s.addTenant(d)
	case d.GVK.Kind == "Tenant" && (d.GVK.Group == v1beta3.GroupVersion.Group || d.GVK.Group == ""):
		return &manifest.Error{Position: d.At("apiVersion"), Problem: "apiVersion: a Tenant needs " + v1beta3.GroupVersion.String()}
	case d.GVK.Kind == configKind:
		return s.checkConfig(d)
	default:
		return checkSpelling(d)
	}
	return nil
}

// reportEmpty warns of a path that gave nothing. nonEmpty has the files that gave an object or a finding.
// An empty pipe is the only sign of a failed command before it. A single file without objects, such as
// a values.yaml that a glob matched, matters only if there is nothing else to check.
func (s *Survey) reportEmpty(paths []string, nonEmpty map[string]bool) {
	for _, f := range s.findings.kept {
		nonEmpty[f.File] = true
	}
	hasContent := map[string]bool{}
	for file := range nonEmpty {
		for path := filepath.Clean(file); !hasContent[path]; path = filepath.Dir(path) {
			hasContent[path] = true
			if strings.HasSuffix(path, "..") {
				break
			}
		}
	}
	nothingElse := s.holdsNoObject()
	for _, path := range paths {
		message := "this folder holds no object; check the path, and that its manifests end in .yaml, .yml or .json."
		if path == "-" {
			path, message = manifest.Stdin, "standard input held no object; check the command that feeds it."
		} else if info, err := os.Stat(path); err != nil || !info.IsDir() {
			if message = "this file holds no object; check the path, or the command that wrote it."; !nothingElse {
				continue
			}
		}
		if !hasContent[filepath.Clean(path)] {
			hasContent[filepath.Clean(path)] = true
			s.report(finding(Warning, manifest.Position{File: path}, claims.Ref{}, "", reasonNoInput, message))
		}
	}
}

func (s *Survey) holdsNoObject() bool {
	return s.judgedOnRead+s.otherKinds == 0 && !slices.ContainsFunc(s.objects, func(o *object) bool { return !o.referenceOnly })
}
