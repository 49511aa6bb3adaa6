package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	olm "github.com/operator-framework/api/pkg/operators/v1alpha1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/hostfence/hostfence/internal/enforcement"
)

const (
	// managerName names the Deployment, its ServiceAccount and its roles.
	managerName = "hostfence-manager"
	// certificateRole names the roles and bindings that let the manager issue its certificate.
	certificateRole = "hostfence-certificate"
	// sourcesRole names the Role and the RoleBinding that let the manager read the sources of copies.
	sourcesRole = "hostfence-copy-sources"
	// ownCertificateLabel keeps the Pods of 0.2.0, which have only OLM's certificate, out of the bundle's Service.
	ownCertificateLabel = "hostfence.dev/own-certificate"
)

// source is what config/ says about an installation.
type source struct {
	csv          olm.ClusterServiceVersion
	icon         []byte
	samples      []*unstructured.Unstructured
	deployment   appsv1.Deployment
	clusterRules []rbacv1.PolicyRule
	rules        []rbacv1.PolicyRule
	// service is in front of the webhooks, which the manager registers itself.
	service corev1.Service
	// objects go into the bundle as they are, without their namespace.
	objects []*unstructured.Unstructured
}

// readSource reads the rendered config/base, and under dir the OLM files and the rights for the certificate.
func readSource(base io.Reader, dir string) (*source, error) {
	src := &source{}
	objects, err := decode(base)
	if err != nil {
		return nil, fmt.Errorf("reading config/base: %w", err)
	}
	for _, file := range []string{"default/certificate.yaml", "olm/role.yaml"} {
		more, err := decodeFiles(filepath.Join(dir, file))
		if err != nil {
			return nil, err
		}
		objects = append(objects, more...)
	}
	for _, o := range objects {
		if err := src.place(o); err != nil {
			return nil, fmt.Errorf("%s %s: %w", o.GetKind(), o.GetName(), err)
		}
	}
	if len(src.deployment.Spec.Template.Spec.Containers) != 1 {
		return nil, fmt.Errorf("config/base needs the Deployment %s, with one container", managerName)
	}
	if src.samples, err = decodeFiles(filepath.Join(dir, "olm", "samples.yaml")); err != nil {
		return nil, err
	}
	if src.icon, err = os.ReadFile(filepath.Join(dir, "olm", "icon.svg")); err != nil {
		return nil, err
	}
	csv, err := os.ReadFile(filepath.Join(dir, "olm", "csv.yaml"))
	if err != nil {
		return nil, err
	}
	if err := yaml.UnmarshalStrict(csv, &src.csv); err != nil {
		return nil, fmt.Errorf("config/olm/csv.yaml: %w", err)
	}
	return src, nil
}

// place files the object under the part of the bundle that it belongs to. An unknown
// object is an error, so that none is left out unnoticed.
func (s *source) place(o *unstructured.Unstructured) error {
	switch o.GetKind() + "/" + o.GetName() {
	case "Namespace/hostfence-system", "ServiceAccount/" + managerName,
		"ClusterRoleBinding/" + managerName, "ClusterRoleBinding/" + certificateRole, "RoleBinding/" + managerName:
		return nil // OLM makes its own.
	case "Secret/hostfence-webhook-cert":
		return nil // The manager makes it. OLM v0 would empty it at each upgrade.
	case "Service/" + enforcement.ServiceName:
		s.ship(o)
		return errors.Join(unstructured.SetNestedField(o.Object, "true", "spec", "selector", ownCertificateLabel), convert(o, &s.service))
	case "Role/" + certificateRole, "Role/" + sourcesRole:
		s.ship(o) // OLM would grant a CSV's permissions in every namespace.
		return nil
	case "RoleBinding/" + certificateRole, "RoleBinding/" + sourcesRole:
		s.ship(o)
		// Without a namespace, a ServiceAccount is in the binding's own.
		return unstructured.SetNestedSlice(o.Object, []any{map[string]any{"kind": rbacv1.ServiceAccountKind, "name": managerName}}, "subjects")
	case "Deployment/" + managerName:
		return convert(o, &s.deployment)
	case "ClusterRole/" + managerName, "ClusterRole/" + certificateRole, "ClusterRole/hostfence-olm":
		var role rbacv1.ClusterRole
		err := convert(o, &role)
		s.clusterRules = append(s.clusterRules, role.Rules...)
		return err
	case "Role/" + managerName:
		var role rbacv1.Role
		err := convert(o, &role)
		s.rules = role.Rules
		return err
	case "ValidatingWebhookConfiguration/" + enforcement.InstalledName:
		s.leaveToManager("validatingwebhookconfigurations", o.GetName())
		return nil
	}
	switch o.GetKind() {
	case "ResourceQuota", "FlowSchema", "PriorityLevelConfiguration":
		return nil // A bundle cannot hold config/manager/priority.yaml, so the manual has a step for it.
	case "ValidatingAdmissionPolicy":
		s.leaveToManager("validatingadmissionpolicies", o.GetName())
		return nil
	case "ValidatingAdmissionPolicyBinding":
		s.leaveToManager("validatingadmissionpolicybindings", o.GetName())
		return nil
	case "CustomResourceDefinition", "ClusterRole", "ClusterRoleBinding", "PodDisruptionBudget", "Service":
		s.ship(o)
		return nil
	}
	return errors.New("it has no place in the bundle; give it one in hack/bundle/source.go")
}

func (s *source) ship(o *unstructured.Unstructured) {
	o.SetNamespace("")
	s.objects = append(s.objects, o)
}

// leaveToManager lets the manager write an object that a bundle cannot hold. Setting an owner needs the right to delete.
func (s *source) leaveToManager(resource, name string) {
	s.clusterRules = append(s.clusterRules, rbacv1.PolicyRule{
		APIGroups: []string{admissionv1.GroupName}, Resources: []string{resource}, ResourceNames: []string{name}, Verbs: []string{"create", "patch", "delete"},
	})
}

func convert[T any](o *unstructured.Unstructured, into *T) error {
	return runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(o.Object, into, true)
}

func decodeFiles(pattern string) ([]*unstructured.Unstructured, error) {
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		return nil, fmt.Errorf("no file matches %s", pattern)
	}
	var all []*unstructured.Unstructured
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		objects, err := decode(bytes.NewReader(text))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		all = append(all, objects...)
	}
	return all, nil
}

func decode(r io.Reader) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	for decoder := yaml.NewYAMLToJSONDecoder(r); ; {
		o := &unstructured.Unstructured{}
		switch err := decoder.Decode(o); {
		case errors.Is(err, io.EOF):
			return objects, nil
		case err != nil:
			return nil, err
		case len(o.Object) > 0:
			objects = append(objects, o)
		}
	}
}
