package quota

import (
	"fmt"
	"path/filepath"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta1"
	"github.com/hostfence/hostfence/api/v1beta3"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

// hostfence runs a command as the team's owner.
func (t team) hostfence(args ...string) (string, error) {
	return cluster.Run(ctx, "", filepath.Join(cluster.Root, "bin", "hostfence"), append(args, "--as="+t.name)...)
}

var _ = Describe("A tenant's owner", func() {
	It("is held to the budget from the first moment of a self-service namespace and of a sandbox", func() {
		t := newTeam(1, "count/secrets", "1")
		user, err := cluster.User(t.name)
		Expect(err).NotTo(HaveOccurred())
		owner := user.Client
		store := func(namespace string) error {
			return owner.Create(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, GenerateName: "secret-"}})
		}
		Eventually(store).WithArguments(t.namespaces[0]).Should(Succeed())
		// The owner keeps trying from before there is access, so any moment without a limit would store a Secret.
		neverStores := func(namespace string) {
			GinkgoHelper()
			Eventually(func() error {
				err := store(namespace)
				Expect(err).To(HaveOccurred())
				return err
			}).WithPolling(time.Millisecond).Should(beOverBudget("count/secrets", "uses 1"))
		}

		t.editTenant(func(s *v1beta3.TenantSpec) {
			s.Namespaces.SelfService, s.Namespaces.Sandboxes = &v1beta3.SelfService{Max: 2}, &v1beta3.Sandboxes{Enabled: new(true)}
		})
		neverStores(t.name + "-" + t.name + "-sandbox")
		own := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: t.name + "-own", Labels: map[string]string{TenantLabel: t.name}}}
		Eventually(owner.Create).WithArguments(ctx, own).Should(Succeed())
		neverStores(own.Name)

		By("using what is free as soon as `namespace create` returns")
		Expect(cluster.DeleteAllOf(ctx, &corev1.Secret{}, client.InNamespace(t.namespaces[0]))).To(Succeed())
		Eventually(func() string { return new(counter(t.namespaces[0]).Status.Used["count/secrets"]).String() }).Should(Equal("0"))
		Expect(t.hostfence("namespace", "create", "preview")).To(HaveSuffix("created"))
		Expect(store(t.name + "-preview")).To(Succeed())
	})

	It("sees what is used and left in `hostfence describe`", func() {
		t := newTeam(2, "pods", "2", "requests.cpu", "1")
		for _, namespace := range t.namespaces {
			Expect(book(pod(namespace, "cpu", "300m"))).To(Succeed())
		}
		t.editQuota(func(s *v1beta1.QuotaSpec) { s.ResourceQuota.Hard = amounts("pods", "1", "requests.cpu", "1") })
		Eventually(t.hostfence).WithArguments("describe").Should(ContainSubstring(fmt.Sprintf(`
Quota:             %s
                   pods: 2 of 1 used, 0 left
                   requests.cpu: 600m of 1 used, 400m left
Rules:`, t.name)))
		Expect(t.hostfence("describe", "-o", "yaml")).To(ContainSubstring("  left:\n    pods: \"0\"\n    requests.cpu: 400m\n"))

		t.editTenant(func(s *v1beta3.TenantSpec) { s.Quota = "absent" })
		t.await("QuotaEnforced", "QuotaNotFound")
		Expect(t.hostfence("describe")).To(ContainSubstring(`
Quota:             absent
                   pods: 2 of 1 used, 0 left
                   requests.cpu: 600m of 1 used, 400m left
                   There is no Quota "absent". Until it is created, any earlier limits stay and no new namespace is opened to members.
Rules:`))
		listed, err := t.hostfence("audit", "-n", t.namespaces[0])
		Expect(err).To(HaveOccurred())
		Expect(listed).To(MatchRegexp(`spec\.quota +absent +QuotaNotFound`))
	})
})
