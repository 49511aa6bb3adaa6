package quota

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

var _ = Describe("A copy", func() {
	It("counts against the budget, and one that does not fit keeps no member out", func() {
		source := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{
			Namespace: controlplane.Namespace, Name: UniqueName("source"), Labels: map[string]string{"hostfence.dev/copyable": "true"},
		}}
		Expect(cluster.Create(ctx, source)).To(Succeed())
		findCopy := func(namespace string) error {
			return cluster.Get(ctx, client.ObjectKey{Namespace: namespace, Name: source.Name}, &corev1.Secret{})
		}
		// Without a Lease both replicas may create a copy, and Kubernetes then books it twice. So the budget has room to spare.
		t := newTeam(1, "secrets", "10")
		setSecrets := func(count string) {
			t.editQuota(func(s *v1beta1.QuotaSpec) { s.ResourceQuota.Hard = amounts("secrets", count) })
			Eventually(func() string { return new(t.stored().Status.Quota.Hard["secrets"]).String() }).Should(Equal(count))
		}
		t.editTenant(func(s *v1beta3.TenantSpec) {
			s.Copies, s.Namespaces.SelfService = []v1beta3.Copy{{Kind: "Secret", Name: source.Name}}, &v1beta3.SelfService{}
		})
		t.await("Ready", "Reconciled")
		Eventually(t.hostfence).WithArguments("namespace", "create", "fits").Should(HaveSuffix("created"))
		Expect(findCopy(t.name + "-fits")).To(Succeed())

		setSecrets("2")
		t.await("QuotaEnforced", "Reconciled")
		Expect(t.hostfence("namespace", "create", "full")).To(HaveSuffix("created"))
		Expect(t.await("Ready", "CopyFailed").Message).To(Mention(t.name+"-full/"+source.Name, "QuotaExceeded"))
		setSecrets("10")
		t.await("Ready", "Reconciled")
		Expect(findCopy(t.name + "-full")).To(Succeed())
	})
})
