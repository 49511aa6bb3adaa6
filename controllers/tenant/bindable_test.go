package tenant

import (
	"context"
	"errors"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/tenancy"
)

// reviewer answers a SelfSubjectRulesReview with bind on its roles.
type reviewer struct {
	client.Client
	roles []string
	err   error
}

func (r *reviewer) Create(_ context.Context, o client.Object, _ ...client.CreateOption) error {
	o.(*authorizationv1.SelfSubjectRulesReview).Status.ResourceRules = []authorizationv1.ResourceRule{{
		Verbs: []string{"bind"}, APIGroups: []string{"rbac.authorization.k8s.io"}, Resources: []string{"clusterroles"}, ResourceNames: r.roles,
	}}
	return r.err
}

func onCall(roles ...string) *v1beta3.Tenant {
	t := &v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: "red"}}
	t.Spec.AccessControl.Bindings = make([]v1beta3.Binding, len(roles))
	for i, role := range roles {
		b := &t.Spec.AccessControl.Bindings[i]
		b.Groups, b.ClusterRole = []string{"on-call"}, role
	}
	return t
}

func TestAFailedReviewNeitherGivesNorTakesAClusterRole(t *testing.T) {
	g, tenant := NewWithT(t), onCall("debugger", "profiler")
	ns := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "red-dev", Labels: map[string]string{v1beta3.TenantLabel: "red"}}}
	stored := map[string]tenancy.Objects{ns.Name: tenancy.Desired(tenancy.Inputs{Tenant: tenant, BindableRoles: sets.New("debugger")}, ns)}
	b := &bindable{client: &reviewer{err: errors.New("unavailable")}}
	roles, err := b.rolesFor(t.Context(), tenant, stored)
	g.Expect(err).To(MatchError("asking which ClusterRoles the manager may bind: unavailable"))
	g.Expect(roles).To(Equal(sets.New("debugger")))
	g.Expect(b.rolesFor(t.Context(), onCall(), stored)).To(BeEmpty(), "a Tenant without a ClusterRole needs no review")
}

func TestAWithdrawnClusterRoleIsARevocation(t *testing.T) {
	g, platform := NewWithT(t), &reviewer{roles: []string{"debugger"}}
	b, q := &bindable{client: platform}, priorityqueue.New[ctrl.Request]("")
	defer q.ShutDown()
	g.Expect(b.rolesFor(t.Context(), onCall("debugger"), nil)).To(HaveKey("debugger"))
	platform.roles, b.reviewed = nil, time.Time{}
	b.enqueueOutdated(t.Context(), q)
	g.Eventually(q.Len).Should(Equal(1))
	req, priority, _ := q.GetWithPriority()
	g.Expect(req.Name).To(Equal("red"))
	g.Expect(priority).To(Equal(priorityRevocation))
}
