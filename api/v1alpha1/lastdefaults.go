package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
)

// LastDefaults is the manager's copy of the last well-formed tenants.defaults. It holds while the
// HostfenceConfig is deleted or malformed. To change the defaults, write the HostfenceConfig.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,path=lastdefaults,singular=lastdefaults
// +kubebuilder:validation:XValidation:rule="self.metadata.name == 'cluster'",message="a cluster has one LastDefaults, named cluster"
type LastDefaults struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec is the copy.
	// +optional
	Spec LastDefaultsSpec `json:"spec,omitzero"`
}

// LastDefaultsSpec is the defaults that one version of the HostfenceConfig had.
type LastDefaultsSpec struct {
	// defaults is absent if that version had none.
	// +optional
	Defaults *v1beta3.TenantSpec `json:"defaults,omitempty"`

	// configVersion is that HostfenceConfig's resourceVersion.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	ConfigVersion string `json:"configVersion,omitempty"`
}

// LastDefaultsList is a list of LastDefaults.
//
// +kubebuilder:object:root=true
type LastDefaultsList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []LastDefaults `json:"items"`
}
