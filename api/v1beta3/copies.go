package v1beta3

// CopyKind is the kind of a source and of its copies.
// +kubebuilder:validation:Enum=Secret;ConfigMap
type CopyKind string

// The kinds that can be copied.
const (
	CopySecret    CopyKind = "Secret"
	CopyConfigMap CopyKind = "ConfigMap"
)

// Copy names a source in hostfence's namespace that has the label hostfence.dev/copyable: "true".
type Copy struct {
	// kind is Secret or ConfigMap.
	// +required
	Kind CopyKind `json:"kind"`

	// name is that of the source, and of each copy.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	// imagePullSecret adds the copy of a Secret to the imagePullSecrets of the ServiceAccount default.
	// +optional
	ImagePullSecret bool `json:"imagePullSecret,omitempty"`
}
