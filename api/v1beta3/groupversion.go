// Package v1beta3 holds the Tenant API. Its group and version are those of
// Stakater's Multi-Tenant Operator, so that manifests written for it apply unchanged.
//
// +kubebuilder:object:generate=true
// +groupName=tenantoperator.stakater.com
package v1beta3

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion identifies this API.
var GroupVersion = schema.GroupVersion{Group: "tenantoperator.stakater.com", Version: "v1beta3"}

// AddToScheme registers the kinds of this API.
func AddToScheme(s *runtime.Scheme) error {
	s.AddKnownTypes(GroupVersion, &Tenant{}, &TenantList{})
	metav1.AddToGroupVersion(s, GroupVersion)
	return nil
}
