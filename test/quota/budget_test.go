package quota

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

func claim(namespace, size string) client.Object {
	return &corev1.PersistentVolumeClaim{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: UniqueName("claim")},
		Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}, StorageClassName: new("fast"),
			Resources: corev1.VolumeResourceRequirements{Requests: amounts("storage", size)},
		},
	}
}

func moveTo(tenant, namespace string) {
	GinkgoHelper()
	ns := read(&corev1.Namespace{}, "", namespace)
	Expect(cluster.Edit(ctx, ns, func() {
		if delete(ns.Labels, TenantLabel); tenant != "" {
			ns.Labels[TenantLabel] = tenant
		}
	})).To(Succeed())
}

var _ = Describe("A budget", func() {
	It("holds for each sort of resource, and a denial gives the figures", func() {
		const fast = "fast.storageclass.storage.k8s.io/requests.storage"
		t := newTeam(2, "requests.cpu", "1", fast, "10Gi", "count/secrets", "1")
		a, b := t.namespaces[0], t.namespaces[1]
		secret := func(namespace string) client.Object {
			return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "one"}}
		}
		for _, o := range []client.Object{pod(a, "cpu", "700m"), claim(a, "7Gi"), secret(a)} {
			Expect(book(o)).To(Succeed())
		}

		err := book(pod(b, "cpu", "301m"))
		detail := fmt.Sprintf("tenant %q requested 301m, uses 700m in all its namespaces, and is allowed 1.", t.name)
		Expect(err).To(MatchError(`admission webhook "quota-usage.hostfence.dev" denied the request: requests.cpu: QuotaExceeded: ` +
			detail + " Free some, or ask your platform team for more."))
		Expect(Causes(err)).To(ConsistOf(metav1.StatusCause{Type: "QuotaExceeded", Field: "requests.cpu", Message: detail}))
		Expect(book(claim(b, "4Gi"))).To(beOverBudget(fast, "requested 4Gi, uses 7Gi", "allowed 10Gi"))
		Expect(book(secret(b))).To(beOverBudget("count/secrets"))
		Expect(cluster.DryRun(ctx, secret(b))).To(Succeed(), "a dry run books nothing, and so sees only its own namespace")

		Expect(book(pod(b, "cpu", "300m"))).To(Succeed())
		Expect(book(claim(b, "3Gi"))).To(Succeed())
	})

	It("moves for an update that makes an object count for more", func() {
		t := newTeam(2, "services.nodeports", "3", "requests.storage", "10Gi")
		a, b := t.namespaces[0], t.namespaces[1]
		expose := func(namespace string, ports ...int32) error {
			s := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "web"}}
			for _, port := range ports {
				s.Spec.Ports = append(s.Spec.Ports, corev1.ServicePort{Name: fmt.Sprint("port-", port), Port: port})
			}
			Expect(book(s)).To(Succeed())
			return cluster.Patch(ctx, s, merge(`{"spec":{"type":"NodePort"}}`))
		}
		Expect(expose(a, 80, 81, 82)).To(Succeed())
		Expect(expose(b, 80)).To(beOverBudget("services.nodeports", "requested 1, uses 3"))

		class := &storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{Name: "fast"}, Provisioner: "example.com/disk", AllowVolumeExpansion: new(true)}
		disk := claim(a, "1Gi")
		Expect(cluster.Create(ctx, class)).To(Succeed())
		Expect(book(disk)).To(Succeed())
		Expect(cluster.Status().Patch(ctx, disk, merge(`{"status":{"phase":"Bound"}}`))).To(Succeed())
		Expect(cluster.Patch(ctx, disk, merge(`{"spec":{"resources":{"requests":{"storage":"9Gi"}}}}`))).To(Succeed())
		Expect(cluster.Patch(ctx, disk, merge(`{"spec":{"resources":{"requests":{"storage":"11Gi"}}}}`))).To(beOverBudget("requested 2Gi, uses 9Gi"))
	})

	It("moves for a claim that gets its class later, or a larger volume than it asked for", func() {
		const fast = "fast.storageclass.storage.k8s.io/requests.storage"
		t := newTeam(2, fast, "10Gi")
		disk := claim(t.namespaces[0], "8Gi").(*corev1.PersistentVolumeClaim)
		disk.Spec.StorageClassName = nil
		Expect(book(disk)).To(Succeed())
		Expect(cluster.Patch(ctx, disk, merge(`{"spec":{"storageClassName":"fast"}}`))).To(Succeed())
		Expect(book(claim(t.namespaces[1], "3Gi"))).To(beOverBudget(fast, "uses 8Gi"))
		Expect(cluster.Status().Patch(ctx, disk, merge(`{"status":{"allocatedResources":{"storage":"10Gi"}}}`))).To(Succeed())
	})

	Context("since Kubernetes 1.34", func() {
		BeforeEach(func() {
			server, err := discovery.NewDiscoveryClientForConfigOrDie(cluster.Config()).ServerVersion()
			Expect(err).NotTo(HaveOccurred())
			if version.MustParse(server.GitVersion).LessThan(version.MajorMinor(1, 34)) {
				Skip("this Kubernetes is older")
			}
		})

		It("moves for a ResourceClaim's devices", func() {
			const gpus = "gpu.deviceclass.resource.k8s.io/devices"
			t := newTeam(2, gpus, "4", "requests.example.com/gpu", "1")
			ask := func(namespace string, count int64) error {
				return book(&resourcev1.ResourceClaim{
					ObjectMeta: metav1.ObjectMeta{Namespace: namespace, GenerateName: "claim-"},
					Spec: resourcev1.ResourceClaimSpec{Devices: resourcev1.DeviceClaim{Requests: []resourcev1.DeviceRequest{
						{Name: "gpu", Exactly: &resourcev1.ExactDeviceRequest{DeviceClassName: "gpu", Count: count}},
					}}},
				})
			}
			Expect(ask(t.namespaces[0], 3)).To(Succeed())
			Expect(ask(t.namespaces[1], 2)).To(beOverBudget(gpus, "requested 2, uses 3"))
		})

		It("moves for a resize that gives one container what it takes from another", func() {
			t := newTeam(2, "requests.cpu", "4")
			p := pod(t.namespaces[0], "cpu", "2")
			p.Spec.Containers = append(p.Spec.Containers, corev1.Container{Name: "other", Image: "app", Resources: corev1.ResourceRequirements{Requests: amounts("cpu", "1")}})
			Expect(book(p)).To(Succeed())
			for _, c := range p.Spec.Containers {
				p.Status.ContainerStatuses = append(p.Status.ContainerStatuses, corev1.ContainerStatus{Name: c.Name, Resources: &c.Resources})
			}
			Expect(cluster.Status().Update(ctx, p)).To(Succeed())
			first, second := &p.Spec.Containers[0], &p.Spec.Containers[1]
			first.Resources, second.Resources = second.Resources, first.Resources
			Expect(cluster.SubResource("resize").Update(ctx, p)).To(Succeed())
		})
	})

	It("admits a lone Pod at the first try, right after another namespace's is deleted", func() {
		t := newTeam(4, "requests.cpu", "10")
		for i := range 12 {
			large := pod(t.namespaces[i%4], "cpu", "6")
			Expect(book(large)).To(Succeed(), "Pod %d", i+1)
			Expect(cluster.Delete(ctx, large)).To(Succeed())
		}
	})

	It("calls no manager for a sole namespace, and sends a Secret only if it counts them", func() {
		sole, shared, counting := newTeam(1, "pods", "4", "secrets", "4"), newTeam(2, "pods", "4", "count/jobs.batch", "4"), newTeam(2, "secrets", "4", "count/jobs.batch", "4")
		calls := func() (total float64) {
			for _, manager := range cluster.Managers {
				metrics, err := manager.Metrics(ctx)
				Expect(err).NotTo(HaveOccurred())
				for _, kind := range []string{"Pod", "Secret"} {
					total += metrics.Sum("hostfence_admission_verdicts_total", controlplane.Labels{"kind": kind})
				}
			}
			return total
		}
		before := calls()
		start(sole.namespaces[0], 4)
		for _, namespace := range []string{shared.namespaces[0], sole.namespaces[0]} {
			Expect(book(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "one"}})).To(Succeed())
		}
		Expect(calls()).To(Equal(before))
		start(shared.namespaces[0], 1)
		Expect(calls()).To(Equal(before + 1))
		Expect(book(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: counting.namespaces[0], Name: "one"}})).To(Succeed())
		Expect(calls()).To(Equal(before + 2))
	})

	It("has a sole namespace ask for room until its share is the whole budget, also after a raise", func() {
		t := plan(1)
		growsTo := func(budget int64, change func()) {
			GinkgoHelper()
			restore := breakManagers(func(api *controlplane.APIProxy) *controlplane.Fault {
				return api.Hang(func(r *request.RequestInfo) bool { return r.Resource == "leases" && r.Name == objectName+"-"+t.name })
			})
			change()
			Eventually(findCounter).WithArguments(t.namespaces[0]).Should(Succeed())
			Eventually(func() int64 { return counter(t.namespaces[0]).Status.Hard.Pods().Value() }).Should(Equal(budget))
			Eventually(labelsOf).WithArguments(t.namespaces[0]).Should(haveBudgetLabel())
			restore()
			start(t.namespaces[0], 1)
			Eventually(labelsOf).WithArguments(t.namespaces[0]).ShouldNot(haveBudgetLabel())
		}
		growsTo(1, func() {
			Expect(cluster.Create(ctx, t.quota("pods", "1"))).To(Succeed())
			Expect(cluster.Create(ctx, t.tenant())).To(Succeed())
		})
		growsTo(2, func() { t.editQuota(func(s *v1beta1.QuotaSpec) { s.ResourceQuota.Hard = amounts("pods", "2") }) })
	})

	It("is each tenant's own, and shows in both statuses and the gauges without a write for each Pod", func() {
		red, blue := newTeam(2, "pods", "30"), plan(1)
		other := blue.tenant()
		other.Spec.Quota = red.name
		Expect(cluster.Create(ctx, other)).To(Succeed())
		blue.await("QuotaEnforced", "Reconciled")
		watcher, err := client.NewWithWatch(cluster.Config(), client.Options{Scheme: cluster.Scheme()})
		Expect(err).NotTo(HaveOccurred())
		var writes []func() int
		for _, list := range []client.ObjectList{&v1beta3.TenantList{}, &v1beta1.QuotaList{}} {
			w, err := watcher.Watch(ctx, list, client.MatchingFields{"metadata.name": red.name})
			Expect(err).NotTo(HaveOccurred())
			DeferCleanup(w.Stop)
			seen := make(chan struct{}, 100)
			go func() {
				for range w.ResultChan() {
					seen <- struct{}{}
				}
			}()
			writes = append(writes, func() int { return len(seen) })
		}

		began := time.Now()
		start(red.namespaces[0], 20)
		start(red.namespaces[1], 10)
		start(blue.namespaces[0], 3)

		red30 := corev1.ResourceQuotaStatus{Hard: amounts("pods", "30"), Used: amounts("pods", "30")}
		Eventually(func() v1beta1.QuotaStatus { return read(&v1beta1.Quota{}, "", red.name).Status }).Should(Equal(v1beta1.QuotaStatus{
			TenantCount: 2, Tenants: map[string]corev1.ResourceQuotaStatus{red.name: red30, blue.name: {Hard: red30.Hard, Used: amounts("pods", "3")}},
		}))
		Expect(red.stored().Status.Quota).To(Equal(&red30))
		for _, count := range writes {
			Eventually(count).Should(BeNumerically(">", 1))
			Expect(count()).To(BeNumerically("<", 10+time.Since(began).Seconds()/2))
		}
		gauge := func(name string) float64 {
			return cluster.Metrics(ctx).Sum("hostfence_tenant_quota_"+name, controlplane.Labels{"tenant": blue.name, "resource": "pods"})
		}
		Eventually(gauge).WithArguments("used").Should(BeEquivalentTo(3))
		Expect(gauge("hard")).To(BeEquivalentTo(30))

		blue.editTenant(func(s *v1beta3.TenantSpec) { s.Quota = "" })
		Eventually(findCounter).WithArguments(blue.namespaces[0]).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))
		Eventually(blue.stored).Should(HaveField("Status", And(HaveField("Quota", BeNil()), HaveField("Conditions", Not(ContainElement(HaveField("Type", "QuotaEnforced")))))))
		Eventually(gauge).WithArguments("hard").Should(BeZero())
	})

	It("evicts nothing when it is lowered below use, and blocks only growth", func() {
		t := newTeam(2, "pods", "10")
		a, b := t.namespaces[0], t.namespaces[1]
		start(a, 3)
		start(b, 3)
		t.setPods("4")
		Expect(pods(a, b)).To(HaveLen(6))
		Expect(book(pod(a))).To(beOverBudget("uses 6", "allowed 4"))
		running := &pods(a)[0]
		Expect(cluster.Edit(ctx, running, func() { running.Labels = map[string]string{"edited": "yes"} })).To(Succeed())

		shrink(a, 0)
		start(a, 1)
		Expect(book(pod(b))).To(beOverBudget("uses 4"))
		t.setPods("5")
		start(b, 1)
	})

	It("counts a busy namespace from when it joins until it leaves", func() {
		t, next, busy := newTeam(1, "pods", "4"), newTeam(1, "pods", "3"), cluster.NewNamespace(ctx, "")
		start(t.namespaces[0], 2)
		start(busy, 3)
		used := func(t team) int64 { return t.stored().Status.Quota.Used.Pods().Value() }

		moveTo(t.name, busy)
		Eventually(used).WithArguments(t).Should(BeEquivalentTo(5))
		Expect(book(pod(t.namespaces[0]))).To(beOverBudget("uses 5"))
		Expect(pods(busy)).To(HaveLen(3))

		before := counter(busy).UID
		moveTo(next.name, busy)
		Eventually(used).WithArguments(next).Should(BeEquivalentTo(3))
		Expect(counter(busy).UID).To(Equal(before), "it was never without a ResourceQuota")
		Expect(book(pod(next.namespaces[0]))).To(beOverBudget(next.name, "uses 3"))
		start(t.namespaces[0], 2)

		moveTo("", busy)
		Eventually(findCounter).WithArguments(busy).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))
		start(next.namespaces[0], 3)
	})
})
