package tenant

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/event"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/controllers/apply"
	"github.com/hostfence/hostfence/internal/tenancy/defaults"
)

type givenDefaults struct {
	apply.DefaultsFeed
	given *defaults.Defaults
}

func (f givenDefaults) Defaults() *defaults.Defaults { return f.given }

func TestAChangeOfTheDefaultsWaitsForEveryRevocation(t *testing.T) {
	g, q := NewWithT(t), priorityqueue.New[ctrl.Request]("")
	defer q.ShutDown()
	viewers := func(name string, generation int64, groups ...string) *v1beta3.Tenant {
		t := &v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: name, Generation: generation}}
		t.Spec.AccessControl.Viewers.Groups = groups
		return t
	}
	h := tenantHandler{clients: apply.Clients{Feed: givenDefaults{given: defaults.New(&viewers("", 0, "a").Spec)}}}
	defaultsChanged(q, viewers("default-adds", 1, "a"), viewers("default-adds", 1, "a", "b"))
	h.Update(t.Context(), event.UpdateEvent{ObjectOld: viewers("adds", 1), ObjectNew: viewers("adds", 2, "a", "b")}, q)
	defaultsChanged(q, viewers("default-removes", 1, "a"), viewers("default-removes", 1, "b"))
	h.Update(t.Context(), event.UpdateEvent{ObjectOld: viewers("overrides", 1), ObjectNew: viewers("overrides", 2, "b")}, q)

	g.Eventually(q.Len).Should(Equal(4))
	for _, want := range []string{"overrides", "default-removes", "adds", "default-adds"} {
		next, _ := q.Get()
		g.Expect(next.Name).To(Equal(want))
	}
}
