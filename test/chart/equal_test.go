package chart

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func TestChartEqualsKustomize(t *testing.T) {
	built := map[string]string{}
	for _, c := range []struct {
		values, namespace string
		dirs              []string
	}{
		{"{}", "hostfence-system", []string{"default"}},
		{"certificates: selfManaged", "platform", []string{"default"}},
		{"certificates: certManager", "platform", []string{"overlays/cert-manager"}},
		{"certificates: openshift", "platform", []string{"overlays/openshift"}},
		{"gateway: {enabled: true}", "platform", []string{"default", "gateway"}},
		{"monitoring: {enabled: true}", "platform", []string{"default", "monitoring"}},
		{"{certificates: certManager, gateway: {enabled: true}, monitoring: {enabled: true}}", "123", []string{"overlays/cert-manager", "gateway", "monitoring"}},
	} {
		t.Run(c.values+" in "+c.namespace, func(t *testing.T) {
			var manifests string
			for _, dir := range c.dirs {
				if built[dir] == "" {
					built[dir] = kustomize(t, dir)
				}
				manifests += "---\n" + built[dir]
			}
			want := parse(t, strings.NewReplacer(
				"namespace: hostfence-system", `namespace: "`+c.namespace+`"`, "hostfence-system", c.namespace).Replace(manifests))
			for key, object := range want {
				switch object.GetKind() {
				case "Namespace":
					delete(want, key)
				case "CustomResourceDefinition":
					NewWithT(t).Expect(unstructured.SetNestedField(object.Object, "keep", "metadata", "annotations", "helm.sh/resource-policy")).To(Succeed())
				}
			}
			if diff := cmp.Diff(want, render(t, c.namespace, c.values)); diff != "" {
				t.Errorf("run `make chart`, or make the same change in config/helm/templates (-kustomize +helm):\n%s", diff)
			}
		})
	}
}
