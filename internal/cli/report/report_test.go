package report_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/access"
	"github.com/hostfence/hostfence/internal/cli/report"
	"github.com/hostfence/hostfence/internal/testing/invented"
)

func tenantIn(page *report.Page, name string) *report.Tenant {
	for _, t := range page.Tenants {
		if t.Name == name {
			return t
		}
	}
	return nil
}

func outline(domains []*report.Domain, indent string) (text string) {
	for _, d := range domains {
		text += fmt.Sprintf("%s%s [%s]", indent, d.Name(), d.Holder.Name)
		for _, n := range d.Notes {
			text += "; " + n.Text
			for _, p := range n.Parties {
				text += " " + p.Name
			}
		}
		text += "\n" + outline(d.Below, indent+"  ")
		for _, g := range d.Groups {
			text += fmt.Sprintf("%s  %s [%s]\n", indent, strings.Join(g.Labels, " "), g.Holder.Name)
		}
	}
	return text
}

func TestTree(t *testing.T) {
	g, page := NewWithT(t), report.Build(invented.Company().Input(""))
	g.Expect(page.Totals).To(Equal(report.Totals{NotReady: 1, Violations: 4, Disputes: 1, Ending: 2, Names: 21}))
	g.Expect(outline(page.Domains, "")).To(Equal(`example.com []
  apps.example.com []; open to analytics marketing support
    news.apps.example.com [support]; disputed by marketing
    dashboards [analytics]
    blog [marketing]
    chat help [support]
  shop.example.com [shop]; exclusive domain
    pay.shop.example.com [payments]; delegated from shop; exclusive domain
      hooks refunds [payments]
    *.preview api cart images [shop]
  manual.example.com [docs]; listed, not in use
  search.example.com [search]; allowed domain
    index query [search]
  docs [docs]
  console [outside every tenant]
  www [shop]
example.org []
  winter.example.org []; used in violation by marketing
  spring [marketing]
  help [support]
`))
}

func TestSharedNamesAndDisputesOutsideTenants(t *testing.T) {
	c := invented.New()
	for _, name := range []string{"blue", "red"} {
		c.AddTenant(name, "{namespaces: {withTenantPrefix: [prod]}, hostValidationConfig: {allowedDomains: [a.test], shared: [www.a.test]}}")
		c.AddIngress(name+"-prod", "web", "www.a.test")
	}
	c.AddIngress("old", "web", "b.test")
	c.AddIngress("older", "web", "b.test")
	NewWithT(t).Expect(outline(report.Build(c.Input("")).Domains, "")).To(Equal(`b.test [outside every tenant]; disputed by namespace old namespace older
a.test []; open to blue red
  www.a.test [blue]; also used by red
`))
}

func TestViolationsHaveTheirFix(t *testing.T) {
	g, page := NewWithT(t), report.Build(invented.Company().Input(""))
	g.Expect(tenantIn(page, "marketing").Violations).To(HaveExactElements(
		HaveField("Fix", `Take the name off the object, or list "news.apps.example.com" in allowed of Tenant "marketing" and not of "support", or in shared of both.`),
		Equal(report.Violation{Objects: []string{"Ingress marketing-prod/campaigns"}, Problem: report.Problem{
			Reason: "HostNotAllowed", Field: "spec.rules[1].host", Detail: `tenant "marketing" may not use "winter.example.org".`,
			Fix: `Take the name off the object, or add "winter.example.org" to allowed, or a domain above it to allowedDomains, in spec.hostValidationConfig of Tenant "marketing".`,
		}}),
	))
	search := tenantIn(page, "search")
	g.Expect(search.ViolationCount).To(Equal(2))
	g.Expect(search.Violations).To(HaveExactElements(HaveField("Objects", []string{"Pod search-dev/cache-0", "Pod search-dev/cache-1"})))
	g.Expect(search.Violations[0].Fix).To(Equal(`Change the object or the rule. Allowed: "registry.example.com/search". The rule is imageRegistries in the Tenant.`))
}

func TestATenantsOwnPageNamesNoRival(t *testing.T) {
	g, page := NewWithT(t), report.Build(invented.Company().Input("marketing"))
	var html strings.Builder
	g.Expect(page.Write(&html)).To(Succeed())
	_, body, _ := strings.Cut(html.String(), "<main>")
	body, _, _ = strings.Cut(body, "</main>")
	g.Expect(body).NotTo(MatchRegexp(`support|shop|analytics|payments|console`))
	g.Expect(outline(page.Domains, "")).To(ContainSubstring("news.apps.example.com [another tenant]; disputed by marketing\n"))
	g.Expect(page.Totals).To(Equal(report.Totals{Violations: 2, Disputes: 1, Ending: 1, Names: 4}))
}

func TestUse(t *testing.T) {
	bars := func(c *invented.Cluster) (all []string) {
		for _, b := range report.Build(c.Input("")).Tenants[0].Budget.Bars {
			all = append(all, strings.TrimSpace(fmt.Sprintf("%s %s/%s %d %s", b.Label, b.Used, b.Limit, b.Percent, b.Tone)))
		}
		return all
	}
	g, c := NewWithT(t), invented.New()
	red := c.AddTenant("red", "namespaces: {withTenantPrefix: [dev, prod]}")
	for _, namespace := range []string{"red-dev", "red-prod", "red-prod"} {
		c.AddPod(namespace, "web", "web")
	}
	g.Expect(bars(c)).To(Equal([]string{"CPU 0.75/ 0", "Memory 1.1 GiB/ 0", "Pods 3/ 0", "Storage 0/ 0"}), "with no Quota")

	c.Unlisted = []string{"pods"}
	invented.SetQuota(red, "small", "cpu 3999m/4", "pods 3/2", "services.nodeports 0/0", "secrets 1/0")
	g.Expect(bars(c)).To(Equal([]string{
		"CPU 3.999/4 99 warn", "Memory not read/ 0", "Pods 3/2 150 bad", "Storage 0/ 0", "secrets 1/0 999 bad", "services.nodeports 0/0 0 good",
	}))
}

func TestStatesAndTheirOrder(t *testing.T) {
	g, c := NewWithT(t), invented.New()
	c.AddTenant("calm", "{}").Status.Conditions = []metav1.Condition{
		{Type: v1beta3.ConditionReady, Status: metav1.ConditionTrue},
		{Type: v1beta3.ConditionEnforced, Status: metav1.ConditionFalse, Reason: "WebhookMissing", Message: "It is gone."},
	}
	c.AddTenant("deleted", "namespaces: {withTenantPrefix: [prod]}")
	c.AddIngress("deleted-prod", "web", "a.test")
	delete(c.Tenants, "deleted")
	c.AddTenant("edited", "{}").Generation++
	c.AddTenant("ending", `hostValidationConfig: {allowed: [e.test], exceptions: [{host: b.test, until: "2027-03-15T11:00:00Z"}, `+
		`{host: c.test, until: "2027-03-16T00:00:00Z"}, {host: d.test, until: "2027-02-01T00:00:00Z"}]}`)
	invented.SetQuota(c.AddTenant("full", "{}"), "small", "pods 2/2")
	invented.SetQuota(c.AddTenant("half", "{}"), "small", "pods 1/2")
	page := report.Build(c.Input(""))
	var states []string
	for _, t := range page.Tenants {
		states = append(states, t.Name+": "+t.State.Word)
	}
	g.Expect(states).To(Equal([]string{"deleted: No Tenant", "edited: Pending", "full: Ready", "ending: Ready", "half: Ready", "calm: Ready"}))
	g.Expect(page.NotEnforced).To(Equal("WebhookMissing: It is gone."))
	g.Expect(tenantIn(page, "ending").Exceptions).To(HaveLen(2))
	g.Expect(tenantIn(page, "ending").Ending).To(HaveExactElements(HaveField("Left", "13 days")))
}

func TestAccess(t *testing.T) {
	c := invented.New()
	c.AddTenant("red", "{namespaces: {withTenantPrefix: [dev, prod]}, accessControl: {owners: {groups: [leads]}}}")
	c.Access.Pending = []access.Row{{Tenant: "red", Namespace: "red-dev", Kind: "User", Subject: "ci", Role: "ClusterRole/deploy", Source: access.FromDefaults}}
	NewWithT(t).Expect(report.Build(c.Input("")).Tenants[0].Access).To(Equal([]report.Grant{
		{Kind: "User", Subject: "ci", Role: "ClusterRole/deploy", Source: "defaults", Where: "red-dev", Caveat: "not bound yet"},
		{Kind: "Group", Subject: "leads", Role: "owner", Source: "Tenant", Where: "its 2 namespaces"},
	}))
}
