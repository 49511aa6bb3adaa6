package apply

import (
	"reflect"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/tenancy/quota"
)

func objectsOf(name, pods string) (all []client.Object) {
	in, ns := inputs(name), namespaceOf(name)
	in.Quota = quotaOf(pods)
	ns.Annotations = map[string]string{"pods": pods}
	in.Tenant.Status.Quota = &corev1.ResourceQuotaStatus{Hard: quotaOf(pods).Spec.ResourceQuota.Hard}
	in.Tenant.Status.Conditions = []metav1.Condition{{Type: "Ready", Reason: "Reconciled", Message: name}}
	inside := tenancy.Desired(in, ns)
	for _, item := range slices.Concat(inside.Guards, inside.Access, tenancy.Desired(in, nil).Access) {
		all = append(all, item.Object)
	}
	all[1].(*corev1.ResourceQuota).Status.Hard = quotaOf(pods).Spec.ResourceQuota.Hard
	return append(all, ns, in.Tenant)
}

func sameMap[M ~map[K]V, K comparable, V any](a, b M) bool {
	return reflect.ValueOf(a).Pointer() == reflect.ValueOf(b).Pointer()
}

func TestTheCacheSharesFiguresAndPeersThatAreEqual(t *testing.T) {
	g := NewWithT(t)
	transform := CacheOptions(time.Hour).DefaultTransform
	figures := func(used string) corev1.ResourceQuotaStatus {
		return corev1.ResourceQuotaStatus{Hard: quotaOf("10").Spec.ResourceQuota.Hard, Used: quotaOf(used).Spec.ResourceQuota.Hard}
	}
	policyOf := func(tenant string) *networkingv1.NetworkPolicy {
		for _, item := range tenancy.Desired(inputs(tenant), namespaceOf(tenant)).Guards {
			if policy, is := item.Object.(*networkingv1.NetworkPolicy); is {
				return policy
			}
		}
		t.Fatalf("%s is given no NetworkPolicy", tenant)
		return nil
	}
	stored := &corev1.ResourceQuota{ObjectMeta: metav1.ObjectMeta{Name: quota.ObjectName}, Status: figures("3")}
	tenant := &v1beta3.Tenant{Status: v1beta3.TenantStatus{Quota: new(figures("3"))}}
	totals := &v1beta1.Quota{Status: v1beta1.QuotaStatus{Tenants: map[string]corev1.ResourceQuotaStatus{"red": figures("3"), "blue": figures("4")}}}
	red, blue := policyOf("red"), policyOf("blue")
	for _, o := range []client.Object{stored, tenant, totals, red, blue} {
		want := clone(o)
		g.Expect(transform(o)).To(Equal(want))
	}
	g.Expect(sameMap(stored.Status.Used, tenant.Status.Quota.Used)).To(BeTrue())
	g.Expect(sameMap(stored.Status.Used, totals.Status.Tenants["red"].Used)).To(BeTrue())
	g.Expect(sameMap(stored.Status.Hard, totals.Status.Tenants["blue"].Hard)).To(BeTrue())
	g.Expect(red.Spec.Ingress[0].From[1].NamespaceSelector).To(BeIdenticalTo(blue.Spec.Ingress[0].From[1].NamespaceSelector))
}

func TestTheCacheSharesEqualPartsAndChangesNoValue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		transform := CacheOptions(time.Hour).DefaultTransform
		cached := func(tenant, pods string) *corev1.ResourceQuota {
			all, want := objectsOf(tenant, pods), objectsOf(tenant, pods)
			for i, o := range all {
				if got, err := transform(o); err != nil || !reflect.DeepEqual(got, want[i]) {
					t.Errorf("got %v and %v, want %v", got, err, want[i])
				}
			}
			if !sameMap(all[0].GetLabels(), all[1].GetLabels()) {
				t.Errorf("two objects of %s have a copy each of its label", tenant)
			}
			return all[1].(*corev1.ResourceQuota)
		}
		red, blue := cached("red", "10"), cached("blue", "10")
		cached("green", "20")
		if !sameMap(red.Spec.Hard, blue.Status.Hard) {
			t.Error("equal limits are kept twice")
		}
		<-time.After(2 * rememberParts)
		if sameMap(red.Spec.Hard, cached("red", "10").Spec.Hard) {
			t.Error("a part is remembered for good")
		}
	})
}
