package tenants

import (
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
)

var _ = Describe("Somebody else's object that looks like hostfence's", func() {
	It("causes no pass outside every tenant", func() {
		ns := cluster.NewNamespace(ctx, "")
		named := func(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: ns, Name: name} }
		all := []client.Object{
			&networkingv1.NetworkPolicy{ObjectMeta: named("hostfence-isolation")},
			&corev1.LimitRange{ObjectMeta: named("hostfence-quota")},
			&corev1.ResourceQuota{ObjectMeta: named("hostfence-quota")},
			&rbacv1.RoleBinding{ObjectMeta: named("hostfence-owners"), RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: "view"}},
		}
		for _, o := range all {
			Expect(cluster.Create(ctx, o)).To(Succeed())
		}
		// A retry would be one pass every 200 ms, and only a pass reads from the API server.
		passes := func() float64 {
			return cluster.Metrics(ctx).Sum("controller_runtime_reconcile_total", controlplane.Labels{"controller": "tenant"})
		}
		previous := -1.0
		Eventually(func() (added float64) {
			now := passes()
			added, previous = now-previous, now
			return added
		}).WithPolling(time.Second).Should(BeZero())
		for _, o := range all {
			Expect(lookUp(o)).To(Succeed())
		}
	})

	It("stays whole, as do others' annotations on hostfence's own", func() {
		t := newTeam("dev").onboard()
		notes := map[string]string{"note": strings.Repeat("x", 200<<10)}
		theirs := &rbacv1.RoleBinding{
			ObjectMeta: metav1.ObjectMeta{Namespace: t.ns("dev"), Name: "theirs", Labels: map[string]string{tenancy.OwnerLabel: t.Name}, Annotations: notes},
			RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: "view"},
		}
		ours := &rbacv1.RoleBinding{ObjectMeta: metav1.ObjectMeta{Namespace: t.ns("dev"), Name: "hostfence-owners"}}
		Expect(cluster.Create(ctx, theirs)).To(Succeed())
		defer func() { Expect(cluster.Delete(ctx, theirs)).To(Succeed()) }()
		Expect(cluster.Edit(ctx, ours, func() { ours.Annotations = notes })).To(Succeed())

		t.change(func(s *v1beta3.TenantSpec) { s.AccessControl.Owners = v1beta3.Members{Users: []string{"eve"}} })
		for _, b := range []*rbacv1.RoleBinding{theirs, ours} {
			b.Annotations = nil
			Expect(cluster.Get(ctx, client.ObjectKeyFromObject(b), b)).To(Succeed())
			Expect(b.Annotations).To(Equal(notes))
		}
		Expect(ours.Subjects).To(ConsistOf(HaveField("Name", "eve")))
	})
})
