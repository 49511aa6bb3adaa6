package invented

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/access"
)

// team takes the tenant's name, the fields of its host policy, and any other fields.
const team = `
namespaces: {withTenantPrefix: [dev, prod]}
accessControl: {owners: {groups: [%[1]s-leads]}, editors: {groups: [%[1]s-team]}}
imageRegistries: {allowed: [registry.example.com/%[1]s]}
network: {isolate: true}
hostValidationConfig: {%[2]s}
%[3]s`

func (c *Cluster) addTeam(name, hosts, more string) *v1beta3.Tenant {
	return c.AddTenant(name, fmt.Sprintf(team, name, hosts, more))
}

// Company has seven tenants, and one of each thing that a report shows.
func Company() *Cluster {
	c := New()
	const exception = `exceptions: [{host: %s, until: "2027-%sT18:00:00Z", reason: %s}]`
	shop := c.addTeam("shop", "exclusiveDomains: [shop.example.com], allowed: [www.example.com]", "desc: The storefront and its API")
	SetQuota(shop, "large", "requests.cpu 29500m/32", "requests.memory 46Gi/64Gi", "pods 112/200", "requests.storage 180Gi/500Gi")
	c.AddIngress("shop-prod", "storefront", "www.example.com", "shop.example.com", "cart.shop.example.com", "images.shop.example.com")
	c.AddIngress("shop-prod", "api", "api.shop.example.com")
	c.AddIngress("shop-dev", "previews", "*.preview.shop.example.com")

	payments := c.addTeam("payments", "exclusiveDomains: [pay.shop.example.com], denyWildcards: true", "desc: Checkout and refunds")
	SetQuota(payments, "medium", "requests.cpu 6/16", "requests.memory 14Gi/32Gi", "pods 21/100", "requests.storage 20Gi/200Gi")
	c.AddIngress("payments-prod", "checkout", "pay.shop.example.com", "refunds.pay.shop.example.com", "hooks.pay.shop.example.com")

	support := c.addTeam("support", "allowedDomains: [apps.example.com], "+fmt.Sprintf(exception, "help.example.org", "03-10", "Moving to help.apps.example.com"), "")
	SetQuota(support, "small", "requests.cpu 1500m/4", "requests.memory 5Gi/8Gi", "pods 7/20")
	c.AddIngress("support-prod", "desk", "help.apps.example.com", "help.example.org", "news.apps.example.com", "chat.apps.example.com")

	marketing := c.addTeam("marketing", "allowedDomains: [apps.example.com], "+fmt.Sprintf(exception, "spring.example.org", "03-04", "Spring campaign"), "desc: Campaigns and the blog")
	SetQuota(marketing, "small", "requests.cpu 2200m/4", "requests.memory 6Gi/8Gi", "pods 20/20")
	c.AddIngress("marketing-prod", "blog", "blog.apps.example.com", "news.apps.example.com")
	c.AddIngress("marketing-prod", "campaigns", "spring.example.org", "winter.example.org")
	c.Access.Rows = append(c.Access.Rows, access.Row{Tenant: "marketing", Namespace: "marketing-prod", Kind: "ServiceAccount",
		Subject: "system:serviceaccount:marketing-prod:ci", Role: "ClusterRole/edit", Source: access.FromRoleBinding, Binding: "deploy"})

	search := c.addTeam("search", "allowedDomains: [search.example.com]", "")
	SetQuota(search, "medium", "requests.cpu 9/16", "requests.memory 22Gi/32Gi", "pods 34/100", "requests.storage 120Gi/200Gi")
	c.AddIngress("search-prod", "query", "query.search.example.com", "index.search.example.com")
	c.AddPod("search-dev", "cache-0", "docker.io/library/redis:7")
	c.AddPod("search-dev", "cache-1", "docker.io/library/redis:7")

	c.addTeam("docs", "allowed: [docs.example.com, manual.example.com]", "")
	c.AddIngress("docs-prod", "site", "docs.example.com")
	for i := range 3 {
		c.AddPod("docs-prod", fmt.Sprint("site-", i), "registry.example.com/docs/site")
	}

	analytics := c.addTeam("analytics", "allowedDomains: [apps.example.com]", "")
	SetQuota(analytics, "medium", "requests.cpu 4/16", "requests.memory 12Gi/32Gi", "pods 9/100", "requests.storage 175Gi/200Gi")
	analytics.Status.Conditions[0] = metav1.Condition{Type: v1beta3.ConditionReady, Status: metav1.ConditionFalse,
		Reason: v1beta3.ReasonCopySourceMissing, Message: `The Secret "warehouse" does not exist.`}
	c.AddIngress("analytics-prod", "dashboards", "dashboards.apps.example.com")

	c.AddIngress("default", "console", "console.example.com")
	c.Access.ClusterWide = []access.Row{
		{Kind: "Group", Subject: "auditors", Role: "ClusterRole/hostfence-auditor", Source: access.FromClusterRoleBinding, Binding: "auditors"},
		{Kind: "Group", Subject: "platform-team", Role: "ClusterRole/cluster-admin", Source: access.FromClusterRoleBinding, Binding: "platform"},
	}
	return c
}

// Large has tenants from team-0 up, each with ten names and an Ingress for each. Every fiftieth also uses a name of the one before it.
func Large(tenants int) *Cluster {
	c := New()
	for i := range tenants {
		name := fmt.Sprint("team-", i)
		t := c.addTeam(name, fmt.Sprintf("exclusiveDomains: [%s.example.com]", name), "")
		SetQuota(t, "medium", fmt.Sprintf("requests.cpu %d/16", i%17), fmt.Sprintf("requests.memory %dGi/32Gi", i%31), fmt.Sprintf("pods %d/100", i%97))
		for n := range 10 {
			c.AddIngress(name+"-prod", fmt.Sprint("site-", n), fmt.Sprintf("site-%d.%s.example.com", n, name))
		}
		if i%50 == 49 {
			c.AddIngress(name+"-dev", "stray", fmt.Sprintf("site-0.team-%d.example.com", i-1))
		}
	}
	return c
}
