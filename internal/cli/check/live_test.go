package check

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/cluster"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/settings"
)

func emptySnapshot(t *testing.T) *cluster.Snapshot {
	s, err := cluster.New(t.Context(), settings.Flags{}, nil)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return s
}

func readText(t *testing.T, text, namespace string) *input {
	return read(emptySnapshot(t), Options{Paths: []string{"-"}, Stdin: strings.NewReader(text), Namespace: namespace})
}

func readAll(t *testing.T, manifests ...string) *input {
	return readText(t, "---\n"+strings.Join(manifests, "\n---\n"), "default")
}

// findingsOf lists nothing, even if the input has a Client.
func findingsOf(t *testing.T, in *input) []Finding {
	report, err := in.check(t.Context(), in.Index(""), "")
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return report.Findings
}

// oneObject is a cluster that answers every Get with the same object.
type oneObject struct {
	client.Client
	encoded []byte
}

func (c oneObject) Get(_ context.Context, _ client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	return json.Unmarshal(c.encoded, into)
}

func ingressIn(namespace string, hosts ...string) string {
	return fmt.Sprintf("{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web, namespace: %s}, spec: {rules: [{host: '%s'}]}}",
		namespace, strings.Join(hosts, "'}, {host: '"))
}

func tenantWith(name, policy string) string {
	return fmt.Sprintf("{apiVersion: tenantoperator.stakater.com/v1beta3, kind: Tenant, metadata: {name: %s}, "+
		"spec: {namespaces: {withoutTenantPrefix: [%[1]s]}, hostValidationConfig: {%s}}}", name, policy)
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
	for c, want := range map[*cluster.Client]int{nil: 2*namesReadFactor + 1, {}: len(names)} {
		s, g := emptySnapshot(t), NewWithT(t)
		s.Client = c
		in := read(s, Options{Paths: []string{"-"}, Stdin: strings.NewReader(input), Namespace: "shop"})
		g.Expect(in.objects[0].Claims).To(HaveLen(want))
		g.Expect(findingsOf(t, in)).To(ConsistOf(And(HaveField("Level", Violation), HaveField("Reason", string(v1beta3.HostInvalid)))))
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
			in := readAll(t, tenant, c.next)
			in.Client = &cluster.Client{Client: oneObject{encoded: readAll(t, c.stored).subjects[0].encoded}}
			var got []string
			for _, f := range findingsOf(t, in) {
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
		g, policy, renewal := NewWithT(t), tenantWith("shop", "allowedDomains: [shop.dev]"), fmt.Sprintf(solver, host)
		stored, audited := readAll(t, ingressIn("shop", site), renewal).objects, readAll(t, policy)
		audited.Stored = []*claims.Object{stored[0].Object, stored[1].Object}
		g.Expect(Hosts(t.Context(), audited.Index(""))).To(ContainElement(And(HaveField("Name", "renewal"), HaveField("Reason", want))))

		in := readAll(t, policy, renewal)
		in.Client, in.Stored = &cluster.Client{}, audited.Stored[:1]
		var got v1beta3.HostReason
		for _, f := range findingsOf(t, in) {
			got += v1beta3.HostReason(f.Reason)
		}
		g.Expect(got).To(Equal(want))
	}
}
