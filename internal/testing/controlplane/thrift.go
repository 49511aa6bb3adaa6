package controlplane

import (
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// runtimeSettings returns the environment that Options.Thrifty adds for Kubernetes' programs and for commands.
// With one thread for Go code, a request passes from goroutine to goroutine without waking another thread.
// Managers and gateways keep every core, so that their races stay real.
func (cp *ControlPlane) runtimeSettings() []string {
	if !cp.thrifty {
		return nil
	}
	return []string{"GOMAXPROCS=1", "GOGC=400"}
}

// Shrink removes what decides nothing from a CRD: its descriptions, and the versions that it neither serves nor stores.
// They are most of Gateway API's bytes, and the API server copies all of a CRD for each write of its status.
func Shrink(crd *apiextensionsv1.CustomResourceDefinition) {
	crd.Spec.Versions = slices.DeleteFunc(crd.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool {
		return !v.Served && !v.Storage
	})
	for _, version := range crd.Spec.Versions {
		if version.Schema != nil {
			removeDescriptions(version.Schema.OpenAPIV3Schema)
		}
	}
}

func removeDescriptions(schema *apiextensionsv1.JSONSchemaProps) {
	if schema == nil {
		return
	}
	schema.Description = ""
	for name, property := range schema.Properties {
		removeDescriptions(&property)
		schema.Properties[name] = property
	}
	if schema.Items != nil {
		removeDescriptions(schema.Items.Schema)
	}
	if schema.AdditionalProperties != nil {
		removeDescriptions(schema.AdditionalProperties.Schema)
	}
}
