package survey

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/settings"
)

func findingsOf(t *testing.T, s *Survey) []Finding {
	s.BuildInventory("")
	report, err := s.Check(t.Context())
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return report.Findings
}

func TestAnObjectFarPastTheLimitIsReadWholeOnlyForACluster(t *testing.T) {
	var names []string
	for i := range 100 {
		names = append(names, fmt.Sprintf("h%d.shop.dev", i))
	}
	input := strings.Join([]string{
		"", tenantWith("shop", "allowedDomains: [shop.dev]"),
		"{apiVersion: hostfence.dev/v1alpha1, kind: HostfenceConfig, metadata: {name: cluster}, spec: {limits: {namesPerObject: 2}}}",
		"{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: web}, spec: {issuerRef: {kind: ClusterIssuer}, dnsNames: [" + strings.Join(names, ",") + "]}}",
	}, "\n---\n")
	for live, read := range map[bool]int{false: 2*namesReadFactor + 1, true: len(names)} {
		s, g := New(settings.Flags{}), NewWithT(t)
		s.live = live
		s.ReadFiles([]string{"-"}, strings.NewReader(input), "shop")
		g.Expect(s.objects[0].Claims).To(HaveLen(read))
		g.Expect(findingsOf(t, s)).To(ConsistOf(And(HaveField("Level", Violation), HaveField("Reason", string(v1beta3.HostInvalid)))))
	}
}

func TestAnUpdateIsJudgedOnThePortsThatItAdds(t *testing.T) {
	const (
		tenant = "{apiVersion: tenantoperator.stakater.com/v1beta3, kind: Tenant, metadata: {name: shop}, " +
			"spec: {namespaces: {withoutTenantPrefix: [shop]}, podSecurity: {level: privileged}, network: {denyHostPorts: true, denyNodePorts: true}}}"
		service = "{apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop}, spec: {type: %s, ports: [%s]}}"
		pods    = "{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: web, namespace: shop}, spec: {template: {spec: {containers: [{ports: [%s]}]}}}}"
	)
	for name, c := range map[string]struct {
		stored, next string
		want         []string
	}{
		"a second hostPort": {
			fmt.Sprintf(pods, "{hostPort: 80}"), fmt.Sprintf(pods, "{hostPort: 80}, {hostPort: 81}"), []string{"violation HostPortDenied", "warning HostPortDenied"},
		},
		"a second node port": {fmt.Sprintf(service, "NodePort", "{port: 80}"), fmt.Sprintf(service, "NodePort", "{port: 80}, {port: 81}"), []string{"violation NodePortDenied"}},
		"as many node ports": {fmt.Sprintf(service, "LoadBalancer", "{port: 80}"), fmt.Sprintf(service, "NodePort", "{port: 80}"), []string{"warning NodePortDenied"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := surveyOf(t, nil, tenant, c.next)
			s.subjects[0].stored = surveyOf(t, nil, c.stored).subjects[0].object()
			var got []string
			for _, f := range findingsOf(t, s) {
				got = append(got, string(f.Level)+" "+f.Reason)
			}
			NewWithT(t).Expect(got).To(Equal(c.want))
		})
	}
}

func TestAuditAndLiveChecksTolerateARenewal(t *testing.T) {
	const (
		solver = "{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: renewal, namespace: shop}, " +
			"spec: {rules: [{host: %s, http: {paths: [{path: /.well-known/acme-challenge/token, pathType: Exact}]}}]}}"
		site = "old.test"
	)
	for host, want := range map[string]v1beta3.HostReason{site: "", "new.test": v1beta3.HostNotAllowed} {
		g, s := NewWithT(t), surveyOf(t, nil, tenantWith("shop", "allowedDomains: [shop.dev]"), ingressIn("shop", site), fmt.Sprintf(solver, host))
		g.Expect(s.Hosts(t.Context())).To(ContainElement(And(HaveField("Name", "renewal"), HaveField("Reason", want))))

		s.objects[0].referenceOnly, s.objects[1].request = true, true
		var got v1beta3.HostReason
		for _, f := range findingsOf(t, s) {
			got += v1beta3.HostReason(f.Reason)
		}
		g.Expect(got).To(Equal(want))
	}
}
