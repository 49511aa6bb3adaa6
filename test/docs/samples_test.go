// Package docs runs the samples of README.md and docs/ on a real API server.
package docs

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

func TestDocs(t *testing.T) { RunSuite(t, "Docs") }

// The pages share one cluster, README first and a folder's overview before its other pages, so a page may build on the objects of those before it.
var _ = Describe("The samples", Ordered, ContinueOnFailure, func() {
	const root = "../../"
	var cluster *Cluster
	BeforeAll(func(ctx context.Context) {
		cluster = StartCluster(ctx, controlplane.Options{ControllerManager: true, Controllers: controlplane.QuotaControllers()})
	})

	pages := manualPages(Default)
	slices.SortFunc(pages, func(a, b string) int {
		return strings.Compare(strings.TrimSuffix(a, "overview.md"), strings.TrimSuffix(b, "overview.md"))
	})
	for _, name := range append([]string{"README.md"}, pages...) {
		It("of "+name+" do what the page says", func(ctx context.Context) {
			text, err := os.ReadFile(root + name)
			Expect(err).NotTo(HaveOccurred())
			samples, err := samplesIn(string(text))
			Expect(err).NotTo(HaveOccurred(), name)
			switch name {
			case "README.md":
				Expect(samples).To(ContainElement(HaveField("Denial", Not(BeEmpty()))), "the README shows a denial")
			case "docs/start.md":
				Expect(samples).To(ContainElement(HaveField("Transcript", ContainSubstring("denied the request"))), "the start page reaches a denial")
			}
			if strings.Contains(string(text), "    defaults:\n") {
				isolateDefaults(ctx, cluster)
			}
			for _, s := range samples {
				By(fmt.Sprintf("applying %s:%d", name, s.line))
				if s.Transcript != "" {
					replay(ctx, cluster, s.Transcript)
				} else {
					apply(ctx, cluster, s)
				}
			}
		})
	}
})

// isolateDefaults gives a page that sets defaults a cluster without a HostfenceConfig or Tenants, and keeps the defaults from later pages.
func isolateDefaults(ctx context.Context, cluster *Cluster) {
	kubectl := func(ctx context.Context, args ...string) string {
		output, err := cluster.Kubectl(ctx, "", args...)
		Expect(err).NotTo(HaveOccurred(), output)
		return output
	}
	kubectl(ctx, "delete", "hostfenceconfigs,tenants", "--all")
	DeferCleanup(func(ctx context.Context) {
		kubectl(ctx, "patch", "hostfenceconfig", "cluster", "--type=merge", "-p", `{"spec": null}`)
		Eventually(kubectl).WithArguments(ctx, "get", "lastdefaults", "-o", "jsonpath={.items[*].spec.defaults}").Should(BeEmpty())
		kubectl(ctx, "delete", "hostfenceconfig", "cluster")
	})
}

func apply(ctx context.Context, cluster *Cluster, s sample) {
	var (
		output string
		err    error
	)
	run := func(flags ...string) string {
		output, err = cluster.Kubectl(ctx, s.manifest, append([]string{"apply", "-f", "-"}, flags...)...)
		return output
	}
	if strings.Contains(s.Denial, "ValidatingAdmissionPolicy") {
		// An admission policy reads the tenant's rules from the API server's cache of namespaces.
		Eventually(run).WithArguments("--dry-run=server").Should(ContainSubstring("ValidatingAdmissionPolicy"))
	}
	if strings.Contains(s.manifest, "\nkind: Pod\n") {
		awaitQuotas(ctx, cluster)
	}
	run()
	if s.Denial == "" {
		Expect(err).NotTo(HaveOccurred(), output)
		awaitTenants(ctx, cluster)
		return
	}
	// A page is free to give its manifest a file name.
	want := regexp.MustCompile(`error when creating "[^"]*"`).ReplaceAllString(s.Denial, `error when creating "STDIN"`)
	Expect(output).To(Equal(want), "kubectl printed:\n%s", output)
}

// readOnly matches the commands of a transcript that change nothing.
var readOnly = regexp.MustCompile(`^kubectl (get|auth) |^hostfence explain |--dry-run`)

// replay runs a command that changes something once, and repeats any other until it prints what the page says.
// As in test/cli, a last line such as "[exit 1]" stands for a command's failure.
func replay(ctx context.Context, cluster *Cluster, transcript string) {
	path := filepath.Dir(cluster.Binaries.Kubectl) + ":" + filepath.Join(cluster.Root, "bin")
	for _, step := range strings.Split("\n"+transcript, "\n$ ")[1:] {
		command, want, _ := strings.Cut(strings.TrimSpace(step), "\n")
		run := func() (string, error) {
			return cluster.Run(ctx, "", "sh", "-c", `PATH="$0:$PATH"; `+command+` || echo "[exit $?]"`, path)
		}
		if readOnly.MatchString(command) {
			Eventually(run).Should(Equal(want), command)
		} else {
			output, err := run()
			Expect(output, err).To(Equal(want), "%s printed:\n%s", command, output)
			awaitTenants(ctx, cluster)
		}
	}
}

// awaitQuotas waits until Kubernetes has counted every ResourceQuota. A Tenant's status does not wait long for that.
func awaitQuotas(ctx context.Context, cluster *Cluster) {
	Eventually(func(g Gomega) {
		var tenants v1beta3.TenantList
		g.Expect(cluster.List(ctx, &tenants)).To(Succeed())
		for _, tenant := range tenants.Items {
			g.Expect(tenant.Status.Conditions).NotTo(ContainElement(HaveField("Reason", v1beta3.ReasonQuotaPending)), tenant.Name)
		}
	}).Should(Succeed())
}

// awaitTenants waits until hostfence has seen the current generation of every Tenant.
func awaitTenants(ctx context.Context, cluster *Cluster) {
	Eventually(func(g Gomega) {
		var tenants v1beta3.TenantList
		g.Expect(cluster.List(ctx, &tenants)).To(Succeed())
		for _, tenant := range tenants.Items {
			g.Expect(tenant.Status.ObservedGeneration).To(Equal(tenant.Generation), tenant.Name)
		}
	}).Should(Succeed())
}
