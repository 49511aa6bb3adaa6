package apply

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/internal/tenancy"
)

// everyKind returns what a tenant is given, which has an object of each of tenancy.Kinds.
func everyKind(g *WithT) []tenancy.Item {
	in := inputs("red")
	in.Quota = quotaOf("5")
	inside := tenancy.Desired(in, namespaceOf("red"))
	all := slices.Concat(inside.Guards, inside.Access, tenancy.Desired(in, nil).Access)
	for _, kind := range tenancy.Kinds() {
		g.Expect(all).To(ContainElement(HaveField("Kind", BeIdenticalTo(kind))))
	}
	return all
}

func cached(g *WithT, o client.Object) client.Object {
	kept, err := CacheOptions(time.Hour).DefaultTransform(clone(o))
	g.Expect(err).NotTo(HaveOccurred())
	return kept.(client.Object)
}

var padding = strings.Repeat("x", 200<<10)

func TestTheCacheKeepsOnlyTheNameOfAnothersObjectWithOurLabel(t *testing.T) {
	g := NewWithT(t)
	for _, item := range everyKind(g) {
		o, want := item.Object, clone(item.Kind.Empty)
		for _, each := range []client.Object{o, want} {
			each.SetNamespace(namespace)
			each.SetName("theirs")
			each.SetResourceVersion("7")
		}
		o.SetAnnotations(map[string]string{"note": padding})
		o.SetFinalizers([]string{padding})
		o.SetOwnerReferences([]metav1.OwnerReference{{Name: padding}})
		g.Expect(cached(g, o)).To(Equal(want))
	}
}

func TestTheCacheKeepsNoAnnotationOfABindingOrOfAnUnlabelledGuard(t *testing.T) {
	g := NewWithT(t)
	for _, item := range everyKind(g) {
		if item.Kind.Guard {
			item.Object.SetLabels(nil)
		}
		item.Object.SetAnnotations(map[string]string{"note": padding})
		kept := cached(g, item.Object)
		g.Expect(json.Marshal(kept)).To(WithTransform(func(text []byte) int { return len(text) }, BeNumerically("<", 1<<10)))
		item.Object.SetAnnotations(nil)
		g.Expect(kept).To(BeEquivalentTo(item.Object))
	}
}
