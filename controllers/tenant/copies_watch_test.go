package tenant

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hostfence/hostfence/internal/tenancy"
)

func TestTheCacheKeepsTheContentOnlyOfWhatMayBeCopied(t *testing.T) {
	g, content := NewWithT(t), map[string][]byte{"key": []byte("value")}
	bare := func(name string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Namespace: "platform", Name: name, ResourceVersion: "7"}
	}
	labelled := func(name string) metav1.ObjectMeta {
		m := bare(name)
		m.Labels, m.Annotations = map[string]string{tenancy.CopyableLabel: "true"}, map[string]string{"note": "long"}
		return m
	}
	g.Expect(trimToSource(&corev1.Secret{ObjectMeta: labelled("registry"), Data: content})).To(And(HaveField("Data", content), HaveField("Annotations", BeEmpty())))
	g.Expect(trimToSource(&corev1.Secret{ObjectMeta: labelled("hostfence-ca"), Data: content})).To(Equal(&corev1.Secret{ObjectMeta: bare("hostfence-ca")}))
	g.Expect(trimToSource(&metav1.PartialObjectMetadata{ObjectMeta: labelled("default")})).To(Equal(&metav1.PartialObjectMetadata{ObjectMeta: bare("default")}))
}
