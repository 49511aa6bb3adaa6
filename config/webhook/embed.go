// Package webhook gives the manager the generated webhook configuration, so that
// what it registers under OLM is what the other installers apply.
package webhook

import _ "embed"

//go:embed manifests.yaml
var manifests string

// Manifests is the ValidatingWebhookConfiguration, as YAML.
func Manifests() string { return manifests }
