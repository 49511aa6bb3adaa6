package promises

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

// withdrawn are the documented names that this version gives up on purpose, or gives another default, each as its facts in documented.txt begin.
// CHANGELOG.md must name the last word of each, beside the step to take.
var withdrawn = []string{
	"hostfence manager --route-domains", "hostfence gateway --route-domains", "values.routeDomains",
	"hostfence manager --host-annotations", "hostfence gateway --host-annotations", "values.hostAnnotations",
	"hostfence manager --host-ownership", "hostfence gateway --host-ownership", "values.hostOwnership",
	"hostfence manager --gateway-class", "hostfence gateway --gateway-class", "values.gateway.class",
	"hostfence gateway --hairpinning", "hostfence gateway --hairpinning-allowlist", "values.gateway.routeServices.hairpinning",
	"hostfence gateway --platform-namespaces", "values.gateway.routeServices.platformNamespaces",
	"hostfence audit --context",
	"hostfence gateway --shutdown-delay", "values.priorityClassName", "values.gateway.priorityClassName",
}

var (
	flagName   = regexp.MustCompile(`--[-a-z]+`)
	metricName = regexp.MustCompile(`hostfence_[a-z_]+`)
)

// documentedFacts returns the commands, flags, exit codes, Helm values and metrics of the checkout that the cluster runs.
func documentedFacts(c checkout, cluster *Cluster) []string {
	return slices.Concat(commandFacts(c, helpPages(cluster)), exitFacts(cluster, binary(cluster)), chartValueFacts(c), metricFacts(scrape(cluster)))
}

// shownInManual leaves out the flags that the manual does not name, and fails if it names a metric that no fact has.
func shownInManual(c checkout, facts []string) []string {
	manual := c.read("README.md")
	for _, page := range c.files(".md", "docs") {
		manual += c.read(page)
	}
	Expect(lost(metricName.FindAllString(manual, -1), metricName.FindAllString(strings.Join(facts, "\n"), -1))).To(BeEmpty())
	flags := flagName.FindAllString(manual, -1)
	return slices.DeleteFunc(facts, func(fact string) bool {
		flag := flagName.FindString(fact)
		if strings.Contains(fact, " is also ") {
			return flag == "--help"
		}
		return strings.Contains(fact, " takes ") && (flag == "--help" || !slices.Contains(flags, flag))
	})
}

func chartValueFacts(c checkout) []string {
	return valueFacts("values", must(yaml.YAMLToJSON([]byte(c.read("config/helm/values.yaml")))))
}

func valueFacts(path string, value json.RawMessage) (facts []string) {
	if value[0] != '{' || string(value) == "{}" {
		return []string{path + " defaults to " + string(value)}
	}
	for name, child := range decode[map[string]json.RawMessage](value) {
		facts = append(facts, valueFacts(path+"."+name, child)...)
	}
	return facts
}

// isAbout reports whether the fact is about the name, or about a Helm value below it.
func isAbout(fact, name string) bool {
	return strings.HasPrefix(fact, name+" ") || strings.HasPrefix(fact, name+".")
}

// describeDocumented compares today's names with those that the last release's manual shows.
func describeDocumented(cluster func() *Cluster) {
	promised := func() []string {
		return slices.DeleteFunc(record("testdata").facts("documented.txt"), func(fact string) bool {
			return slices.ContainsFunc(withdrawn, func(name string) bool { return isAbout(fact, name) })
		})
	}
	var facts []string
	var pages map[string]string
	BeforeAll(func() { facts, pages = documentedFacts(today(), cluster()), helpPages(cluster()) })

	It("keeps its commands, flags, exit codes, Helm values and metrics", func() { Expect(lost(promised(), facts)).To(BeEmpty()) })

	It("has a step in the changelog for each name that is withdrawn, and lists no other", func() {
		gone := lost(record("testdata").facts("documented.txt"), facts)
		for _, name := range withdrawn {
			Expect(gone).To(ContainElement(Satisfy(func(fact string) bool { return isAbout(fact, name) })), name)
			Expect(today().read("CHANGELOG.md")).To(ContainSubstring("`" + strings.TrimPrefix(name[strings.LastIndex(name, " ")+1:], "values.") + "`"))
		}
	})

	const grace = "hostfence manager --claim-grace-period takes duration, by default 50s"
	DescribeTable("notices a flag", func(old, new, want string) {
		Expect(lost(promised(), commandFacts(today(), pages))).NotTo(ContainElement(want))
		Expect(lost(promised(), commandFacts(todayWith(old, new), pages))).To(ContainElement(want))
	},
		Entry("that is renamed", "--claim-grace-period", "--grace", grace),
		Entry("of another type", "--claim-grace-period duration", "--claim-grace-period int", grace),
		Entry("with another default", "(default 50s)", "(default 40s)", grace),
		Entry("without its letter", "-f, --filename", "    --filename", "hostfence check --filename is also -f"),
	)

	DescribeTable("notices a Helm value", func(old, new string) {
		Expect(lost(promised(), chartValueFacts(todayWith(old, new)))).To(ContainElement(`values.certificates defaults to "selfManaged"`))
	},
		Entry("that is renamed", "certificates:", "issuer:"),
		Entry("with another default", "certificates: selfManaged", "certificates: certManager"),
	)

	It("notices a program that always exits with 0", func() {
		Expect(lost(promised(), exitFacts(cluster(), "true"))).To(ContainElement("hostfence audit, given a violation, exits with 1"))
	})

	It("notices a metric that is gone or lacks a label", func() {
		scraped := scrape(cluster())
		delete(scraped["gateway"], "hostfence_gateway_nginx_restarts_total")
		scraped["manager"]["hostfence_tenant_violations"].Metric[0].Label = nil
		Expect(lost(promised(), metricFacts(scraped))).To(ContainElements(
			"hostfence_gateway_nginx_restarts_total is a counter of the gateway",
			"hostfence_tenant_violations has the label tenant",
		))
	})
}
