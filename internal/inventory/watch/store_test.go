package watch

import (
	"runtime"
	"strconv"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/inventory"
	"github.com/hostfence/hostfence/internal/settings"
)

func TestOnlyAnnotatedServicesAreKept(t *testing.T) {
	kind, inForce, into := claims.KindsByName()[schema.GroupKind{Kind: "Service"}], &liveSettings{}, inventory.New()
	inForce.update(func(*settings.Inputs) {})
	s := objectStore(kind, inForce, into, newPacer())
	service := func(i int, annotations map[string]string) claims.Resource {
		r := kind.New()
		r.SetNamespace("red")
		r.SetName("web-" + strconv.Itoa(i))
		r.SetAnnotations(annotations)
		return r
	}
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	const count = 10_000
	before := heap()
	var listed []any
	for i := range count {
		listed = append(listed, service(i, nil))
	}
	_ = s.Replace(listed, "")
	for i := range count {
		_ = s.Add(service(count+i, nil))
	}
	if grown := heap() - before; grown > 8*count {
		t.Errorf("%d Services without annotations take %d bytes", 2*count, grown)
	}

	_ = s.Update(service(0, map[string]string{claims.DNSAnnotations()[0]: "a.dev"}))
	if kept := len(into.Entries("red")); kept != 1 {
		t.Errorf("%d Services are kept after one was annotated", kept)
	}
	_ = s.Update(service(0, nil))
	if kept := len(into.Entries("red")); kept != 0 {
		t.Errorf("%d Services are kept after the annotation was removed", kept)
	}
}

func TestASmallStoreReportsAllItsObjectsAfterEachChange(t *testing.T) {
	g := NewWithT(t)
	object := func(namespace, version string) *corev1.ConfigMap {
		return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "default", ResourceVersion: version}}
	}
	var reported []*corev1.ConfigMap
	s := smallStore(func(all []*corev1.ConfigMap) { reported = all })

	g.Expect(s.Replace([]any{object("a", "1")}, "1")).To(Succeed())
	g.Expect(s.Add(object("b", "2"))).To(Succeed())
	earlier := reported
	g.Expect(s.Update(object("a", "3"))).To(Succeed())
	g.Expect(reported).To(ConsistOf(object("a", "3"), object("b", "2")))
	g.Expect(s.Delete(object("b", "4"))).To(Succeed())
	g.Expect(reported).To(ConsistOf(object("a", "3")))
	g.Expect(earlier).To(ConsistOf(object("a", "1"), object("b", "2")), "what was reported is never changed")
}

func TestANewObjectCountsTowardsItsOwnTenantsBurst(t *testing.T) {
	kind, inForce, into, pacer := claims.KindsByName()[schema.GroupKind{Group: "networking.k8s.io", Kind: "Ingress"}], &liveSettings{}, inventory.New(), newPacer()
	inForce.update(func(*settings.Inputs) {})
	into.SetNamespace("red-dev", "red")
	g, ingress := NewWithT(t), kind.New()
	ingress.SetNamespace("red-dev")
	g.Expect(objectStore(kind, inForce, into, pacer).Add(ingress)).To(Succeed())
	g.Expect(pacer.bursts).To(And(HaveLen(1), HaveKey("red")))
}
