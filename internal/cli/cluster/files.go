package cluster

import (
	"cmp"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/decode"
	"github.com/hostfence/hostfence/internal/cli/manifest"
	"github.com/hostfence/hostfence/internal/cli/render"
	"github.com/hostfence/hostfence/internal/tenancy"
)

// ReadTenants adds only the settings, Tenants and Namespaces of the files.
func (s *Snapshot) ReadTenants(input *render.Input) error {
	err := s.ReadAll(input, s.Add)
	if err == nil && len(s.Tenants) == 0 && s.ConfigAt.File == "" {
		return errors.New("the files given with -f hold no Tenant")
	}
	return err
}

// ReadAll takes the settings of the files, and gives add every document. It returns all the errors.
func (c *Config) ReadAll(input *render.Input, add func(manifest.Document) error) error {
	c.ReadConfig(input)
	var errs []error
	ReadEach(input.Read, add, func(e *manifest.Error) {
		errs = append(errs, &manifest.Error{Position: e.Position, Problem: e.Problem + BuiltFor(e.Overlay)})
	})
	return errors.Join(errs...)
}

// ReadEach gives add the documents that read visits, and fail the errors of both.
func ReadEach(read func(visit func(manifest.Document)) []*manifest.Error, add func(manifest.Document) error, fail func(*manifest.Error)) {
	unread := read(func(d manifest.Document) {
		if err := add(d); err != nil {
			e := &manifest.Error{Position: d.Position, Problem: err.Error()}
			errors.As(err, &e)
			fail(e)
		}
	})
	for _, e := range unread {
		fail(e)
	}
}

// BuiltFor names the overlay at the end of a message. It is empty for an object that was not built.
func BuiltFor(overlay string) string {
	if overlay == "" {
		return ""
	}
	return " (built for " + overlay + ")"
}

// Add takes a Namespace or a Tenant. Of any other document it only says whether it is a malformed HostfenceConfig, or misspelt.
func (s *Snapshot) Add(d manifest.Document) error {
	switch {
	case d.GVK.Group == "" && d.GVK.Kind == "Namespace":
		var ns metav1.PartialObjectMetadata
		if err := decode.Whole(d, &ns); err != nil {
			return err
		}
		s.Namespaces[ns.Name] = Namespace{Tenant: cmp.Or(tenancy.Of(ns.Labels), s.Namespaces[ns.Name].Tenant), Labels: ns.Labels}
	case d.GVK == v1beta3.GroupVersion.WithKind("Tenant"):
		t := &v1beta3.Tenant{}
		if err := decode.Strictly(d, t); err != nil {
			return err
		}
		t.UID = ""       // A compiled policy is reused while UID and generation match, and editing a file changes neither.
		t.Namespace = "" // kustomize gives one to every kind that it does not know.
		s.Tenants[t.Name], s.AllTenants = &Tenant{Tenant: s.InForce(t), Written: t, Document: d, Replaces: s.Tenants[t.Name]}, true
	case d.GVK.Kind == "Tenant" && (d.GVK.Group == v1beta3.GroupVersion.Group || d.GVK.Group == ""):
		return d.Invalid("apiVersion", "a Tenant needs %s", v1beta3.GroupVersion)
	case d.GVK.Kind == ConfigKind:
		return s.noteConfig(d)
	default:
		return decode.CheckKind(d)
	}
	return nil
}
