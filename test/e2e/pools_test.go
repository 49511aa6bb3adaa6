//go:build e2e

package e2e

import (
	"context"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

var _ = Describe("A node pool", Label("pools"), Serial, func() {
	It("runs its tenant's Pods, and not another's", func(ctx context.Context) {
		s := newScene(ctx)
		pay := s.onboard(ctx, "pay", func(t *team, spec *v1beta3.TenantSpec) {
			spec.NodePools = &v1beta3.AllowList{Allowed: []string{t.name}}
		})
		other := s.onboard(ctx, "other")

		var nodes corev1.NodeList
		Expect(s.platform.List(ctx, &nodes)).To(Succeed())
		untainted := slices.IndexFunc(nodes.Items, func(n corev1.Node) bool { return len(n.Spec.Taints) == 0 && n.Labels[v1beta3.PoolKey] == "" })
		Expect(untainted).To(BeNumerically(">=", 0), "the scene needs a node with no taint and no pool")
		node := nodes.Items[untainted].Name
		DeferCleanup(func(ctx context.Context) {
			sh(ctx, `kubectl taint node "$1" hostfence.dev/pool-; kubectl label node "$1" hostfence.dev/pool-`, node)
		})
		sh(ctx, `kubectl label node "$1" hostfence.dev/pool="$2" && kubectl taint node "$1" hostfence.dev/pool="$2":NoSchedule`, node, pay.name)
		pods := func(ctx context.Context, t *team) ([]corev1.Pod, error) {
			var list corev1.PodList
			err := s.platform.List(ctx, &list, client.InNamespace(t.namespace))
			return list.Items, err
		}

		app := application(pay.namespace, "ledger", 1)
		spec := &app.Spec.Template.Spec
		spec.NodeSelector, spec.Tolerations = map[string]string{v1beta3.PoolKey: pay.name}, []corev1.Toleration{{Key: v1beta3.PoolKey, Value: pay.name}}
		copied := app.DeepCopy()
		pay.deploy(ctx, app)
		Expect(pods(ctx, pay)).To(ConsistOf(HaveField("Spec.NodeName", node)))

		copied.Namespace = other.namespace
		Expect(try(ctx, other.developer, copied)).To(MatchError(Mention("NodeNotAllowed")))

		By("leaving a Pod that asks for the node by name to the taint")
		copied.Spec.Template.Spec.NodeSelector = map[string]string{corev1.LabelHostname: nodes.Items[untainted].Labels[corev1.LabelHostname]}
		copied.Spec.Template.Spec.Tolerations = nil
		create(ctx, other.developer, copied)
		Eventually(pods).WithArguments(ctx, other).Should(ConsistOf(HaveField("Status.Conditions", ContainElement(And(
			HaveField("Reason", corev1.PodReasonUnschedulable), HaveField("Message", ContainSubstring("untolerated taint")))))))
	})
})
