// Package v1alpha1 holds hostfence's own kinds.
//
// +kubebuilder:object:generate=true
// +groupName=hostfence.dev
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion identifies this API.
var GroupVersion = schema.GroupVersion{Group: "hostfence.dev", Version: "v1alpha1"}

// AddToScheme registers the kinds of this API.
func AddToScheme(s *runtime.Scheme) error {
	s.AddKnownTypes(GroupVersion, &HostClaim{}, &HostClaimList{}, &RouteService{}, &RouteServiceList{}, &HostfenceConfig{}, &HostfenceConfigList{}, &LastDefaults{}, &LastDefaultsList{})
	metav1.AddToGroupVersion(s, GroupVersion)
	return nil
}
