//go:build e2e

package e2e

import (
	"context"
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
	"github.com/hostfence/hostfence/internal/testing/traffic"
)

// requireFirewall makes every request to the team pass a route service in the neighbour's namespace. The service answers 401
// to all but getWithBadge, and so to a certificate authority. It returns the team that runs the service.
func (s *scene) requireFirewall(ctx context.Context, n *neighbour, t *team) *team {
	GinkgoHelper()
	security := s.onboard(ctx, "security")
	host := security.host("firewall")
	security.openGateway(ctx, host)
	n.values["FIREWALL_NAMESPACE"], n.values["FIREWALL_HOST"] = security.namespace, host
	create(ctx, security.developer, n.manifest("firewall.yaml")[0])
	security.deploy(ctx, application(security.namespace, "firewall", 1))

	config := &v1alpha1.HostfenceConfig{ObjectMeta: metav1.ObjectMeta{Name: v1alpha1.ConfigName}}
	if apierrors.IsNotFound(s.platform.Get(ctx, client.ObjectKeyFromObject(config), config)) {
		n.add(ctx, config)
	}
	// The settings are put back after this node's context has ended.
	(&Cluster{Client: s.platform}).Configure(context.WithoutCancel(ctx), func(spec *v1alpha1.HostfenceConfigSpec) {
		if hairpinning := &spec.Gateway.RouteServices.Hairpinning; !hairpinning.Enabled || len(hairpinning.Allowlist) > 0 {
			hairpinning.Enabled, hairpinning.Allowlist = true, append(hairpinning.Allowlist, host)
		}
	})
	service := &v1alpha1.RouteService{ObjectMeta: metav1.ObjectMeta{Namespace: n.name, Name: "firewall"}}
	service.Spec.URL, service.Spec.Protocol = "https://"+host+"/check", v1alpha1.ProtocolForwardAuth
	n.add(ctx, service)
	Expect(s.change(ctx, t, func(spec *v1beta3.TenantSpec) {
		spec.RouteServices.Required = v1beta3.RouteServiceReference{Namespace: n.name, Name: service.Name}
	})).To(Succeed())
	Eventually(s.condition).WithArguments(ctx, t, v1beta3.ConditionReady).Should(HaveField("Status", metav1.ConditionTrue))
	return security
}

func (v visitor) getWithBadge(ctx context.Context, url string) (traffic.Answer, error) {
	return v.Send(ctx, http.MethodGet, url, "", "X-Badge: staff")
}
