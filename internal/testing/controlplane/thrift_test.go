package controlplane

import (
	"testing"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

func TestShrinkKeepsAllThatDecides(t *testing.T) {
	g := NewWithT(t)
	var crd, want apiextensionsv1.CustomResourceDefinition
	g.Expect(yaml.UnmarshalStrict([]byte(`
spec:
  versions:
  - {name: v1alpha1}
  - {name: v1beta1, storage: true}
  - name: v1
    served: true
    schema:
      openAPIV3Schema:
        description: A route.
        properties:
          description: {description: A field of that name., maxLength: 9}
          hosts: {items: {description: A host., x-kubernetes-validations: [{rule: self != ''}]}}
          labels: {additionalProperties: {description: A value., default: none}}
`), &crd)).To(Succeed())
	g.Expect(yaml.UnmarshalStrict([]byte(`
spec:
  versions:
  - {name: v1beta1, storage: true}
  - name: v1
    served: true
    schema:
      openAPIV3Schema:
        properties:
          description: {maxLength: 9}
          hosts: {items: {x-kubernetes-validations: [{rule: self != ''}]}}
          labels: {additionalProperties: {default: none}}
`), &want)).To(Succeed())
	Shrink(&crd)
	g.Expect(crd).To(Equal(want))
}
