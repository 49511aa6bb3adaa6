//go:build e2e

package e2e

import (
	"context"
	"regexp"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/hostfence/hostfence/api/v1beta1"
	"github.com/hostfence/hostfence/api/v1beta3"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

// onboardUnderEveryRule gives the team a Quota, and rules that its application passes and cert-manager's solver does not.
// The Quota and the team's only priority class have the neighbour's name.
func (s *scene) onboardUnderEveryRule(ctx context.Context, n *neighbour, ingressClass string) *team {
	GinkgoHelper()
	name := metav1.ObjectMeta{Name: n.name}
	quota := &v1beta1.Quota{ObjectMeta: name}
	quota.Spec.ResourceQuota.Hard = corev1.ResourceList{corev1.ResourcePods: resource.MustParse("5")}
	n.add(ctx, quota, &schedulingv1.PriorityClass{ObjectMeta: name})
	n.values["INGRESS_CLASS"], n.values["APP_REPOSITORY"] = ingressClass, regexp.MustCompile(`(:[^/:]*)?(@.*)?$`).ReplaceAllString(image("APP_IMG"), "")
	t := s.onboard(ctx, "strict")
	Expect(s.change(ctx, t, func(spec *v1beta3.TenantSpec) {
		Expect(yaml.UnmarshalStrict([]byte(n.render("rules.yaml")), spec)).To(Succeed())
	})).To(Succeed())
	Eventually(s.condition).WithArguments(ctx, t, v1beta3.ConditionQuotaEnforced).Should(HaveField("Status", metav1.ConditionTrue))
	Eventually(try).WithArguments(ctx, t.developer, Ingress(t.namespace, t.host("www"))).Should(MatchError(Mention("IngressClassNotAllowed")))
	return t
}

// deployUnderEveryRule deploys an application that passes the rules of onboardUnderEveryRule.
func (t *team) deployUnderEveryRule(ctx context.Context, n *neighbour, name string) {
	GinkgoHelper()
	app := application(t.namespace, name, 1)
	app.Spec.Template.Spec.ServiceAccountName, app.Spec.Template.Spec.PriorityClassName = name, n.name
	create(ctx, t.developer, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: t.namespace, Name: name}})
	t.deploy(ctx, app)
}
