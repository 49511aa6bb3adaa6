package tenants

import (
	"context"
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

// terminal runs kubectl and hostfence with one user's credentials. It ends a command that hangs, but lets `kubectl delete` wait for a namespace.
type terminal struct{ *controlplane.User }

func terminalOf(name string, groups ...string) terminal {
	GinkgoHelper()
	u, err := cluster.User(name, groups...)
	Expect(err).NotTo(HaveOccurred())
	return terminal{u}
}

func (t terminal) run(stdin, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, emptying)
	defer cancel()
	return cluster.Run(ctx, stdin, program, append(args, "--kubeconfig", t.Kubeconfig)...)
}

func (t terminal) kubectl(args ...string) (string, error) {
	return t.run("", cluster.Binaries.Kubectl, args...)
}

func (t terminal) hostfence(args ...string) (string, error) {
	return t.run("", cluster.Managers[0].Binary(), args...)
}

// refused expects the command to exit with 1, and returns what it printed.
func refused(output string, err error) string {
	GinkgoHelper()
	Expect(err).To(MatchError("exit status 1"), output)
	return output
}

// namespaceManifest is a Namespace with the tenant's label, and the ttl unless that is empty.
func namespaceManifest(tenant, name, lifetime string) string {
	text := fmt.Sprintf("apiVersion: v1\nkind: Namespace\nmetadata:\n  name: %s\n  labels: {%s: %s}\n", name, TenantLabel, tenant)
	if lifetime != "" {
		text += fmt.Sprintf("  annotations: {%s: %s}\n", ttl, lifetime)
	}
	return text
}

// submit runs kubectl create or apply on the manifest.
func (t terminal) submit(verb, manifest string) (string, error) {
	return t.run(manifest, cluster.Binaries.Kubectl, verb, "-f", "-")
}

// follow lists that one namespace, as `kubectl delete` does while it waits.
func (t terminal) follow(name string) error {
	return t.Client.List(ctx, &corev1.NamespaceList{}, client.MatchingFields{metav1.ObjectNameField: name})
}

func (t terminal) listAll() error { return t.Client.List(ctx, &corev1.NamespaceList{}) }

var _ = Describe("Members' daily work", func() {
	It("keeps an owner entry to the names that it matches, also while no manager runs", func() {
		t := selfServiceTeam(5)
		name := t.Name + "-ci"
		t.Spec.AccessControl.Viewers.Users = []string{name}
		t.Spec.AccessControl.Bindings = []v1beta3.Binding{
			{Groups: []string{name}, Role: v1beta3.RoleOwner, Namespaces: []string{t.ns("pr-*")}},
			{Groups: []string{name}, Role: v1beta3.RoleEditor, Namespaces: []string{t.ns("feature*")}},
		}
		t.onboard().obtain(t.asOwner(), t.request("feature"))
		ci, owner, preview, feature := terminalOf(name, name), terminalOf(t.owner()), t.ns("pr-1"), t.ns("feature")
		Expect(ci.hostfence("namespace", "create", preview)).To(Equal("namespace/" + preview + " created"))
		Expect(ci.kubectl("label", "namespace", preview, "example.com/pr=1")).To(HaveSuffix("labeled"))

		denial := func(namespace string) string {
			return fmt.Sprintf(`metadata.name: NamespaceNotAllowed: in tenant %q you own only the namespaces that match %s, and not %q. `+
				`Use such a name, or ask your platform team to extend spec.accessControl.bindings.`, t.Name, t.ns("pr-*"), namespace)
		}
		Expect(refused(ci.submit("create", namespaceManifest(t.Name, t.ns("feature-2"), "")))).To(HaveSuffix(denial(t.ns("feature-2"))))
		for _, args := range [][]string{{"create", t.ns("feature-2")}, {"create", feature}, {"delete", feature}, {"delete", t.ns("dev")}} {
			Expect(refused(ci.hostfence("namespace", args[0], args[1]))).To(HaveSuffix(denial(args[1])))
		}

		By("following only its own")
		Eventually(ci.follow).WithArguments(preview).Should(Succeed())
		Eventually(owner.follow).WithArguments(feature).Should(Succeed())
		Expect([]error{ci.follow(feature), ci.listAll(), owner.follow(t.ns("dev")), owner.listAll()}).To(HaveEach(beForbidden("cannot list")))

		By("stopping the manager")
		func() {
			Expect(cluster.Managers[0].Stop()).To(Succeed())
			defer restart()
			Expect(ci.Client.Create(ctx, t.request("feature-2"))).To(MatchError(Mention("failed calling webhook")))
			Expect(ci.Client.Create(ctx, named(t.ns("pr-2")))).To(beForbidden("NamespaceNotAllowed"))
			Expect(ci.Client.Delete(ctx, named(feature))).To(beForbidden("cannot delete"))
			Expect(patchMetadata(ci.Client, feature, `{"annotations":{"hostfence.dev/ttl":"1s"}}`)).To(beForbidden("cannot patch"))
		}()

		By("taking the entry out")
		t.change(func(s *v1beta3.TenantSpec) { s.AccessControl.Bindings = nil })
		Eventually(ci.follow).WithArguments(preview).Should(beForbidden("cannot list"))
		Eventually(ci.Client.Delete).WithArguments(ctx, named(preview), client.DryRunAll).Should(beForbidden("cannot delete"))
		Eventually(ci.Client.Create).WithArguments(ctx, t.request("pr-2")).Should(beForbidden("cannot create"))
	})

	It("lets members, and nobody else, list and apply namespaces while tenants.namespacesVisible is on", func() {
		t := selfServiceTeam(1)
		t.Spec.AccessControl.Bindings = []v1beta3.Binding{{Users: []string{t.Name + "-viewer"}, Role: v1beta3.RoleViewer, Namespaces: []string{t.ns("dev")}}}
		t.onboard().asOwner()
		owner, viewer, stranger := terminalOf(t.owner()), terminalOf(t.Name+"-viewer"), terminalOf(UniqueName("stranger"))
		Expect(owner.listAll()).To(beForbidden("cannot list"))

		config := &v1alpha1.HostfenceConfig{ObjectMeta: metav1.ObjectMeta{Name: v1alpha1.ConfigName}}
		config.Spec.Tenants.NamespacesVisible = true
		Expect(cluster.Create(ctx, config)).To(Succeed())
		DeferCleanup(cluster.Delete, ctx, config)
		Eventually(viewer.listAll).Should(Succeed())
		Expect(viewer.kubectl("get", "ns", "-o", "name")).To(Mention("namespace/default", "namespace/"+t.ns("dev")))
		Expect(stranger.listAll()).To(beForbidden("cannot list"))
		Expect(owner.submit("apply", namespaceManifest(t.Name, t.ns("a"), ""))).To(Equal("namespace/" + t.ns("a") + " created"))
		Expect(owner.hostfence("namespace", "create", "a")).To(HaveSuffix("exists"))
		Expect(owner.submit("apply", namespaceManifest(t.Name, t.ns("a"), "1h"))).To(HaveSuffix("configured"))

		t.change(func(s *v1beta3.TenantSpec) { s.AccessControl.Bindings = nil })
		Eventually(viewer.listAll).Should(beForbidden("cannot list"))
		Expect(owner.listAll()).To(Succeed())
		Expect(cluster.Edit(ctx, config, func() { config.Spec.Tenants = v1alpha1.TenantSettings{} })).To(Succeed())
		Eventually(owner.listAll).Should(beForbidden("cannot list"))
	})

	It("gives a new namespace defaultTTL, and holds owners to maxTTL", func() {
		t := selfServiceTeam(3).onboard()
		owner, old, fresh := t.asOwner(), t.request("old"), t.request("fresh")
		t.obtain(owner, old)
		limit := func(usual, longest string) func(*v1beta3.TenantSpec) {
			return func(s *v1beta3.TenantSpec) {
				s.Namespaces.SelfService.DefaultTTL, s.Namespaces.SelfService.MaxTTL = usual, longest
			}
		}
		Expect(t.write(ctx, limit("3h", "2h"))).To(MatchError(Mention("spec.namespaces.selfService.defaultTTL", "longer than maxTTL")))
		t.change(limit("1h", "2h"))
		const tooLong = "metadata.annotations[hostfence.dev/ttl]: MetadataNotAllowed: the ttl must be set, and at most 2h. " +
			"Shorten it, or ask your platform team to raise spec.namespaces.selfService.maxTTL."
		shell := terminalOf(t.owner())
		Expect(refused(shell.submit("create", namespaceManifest(t.Name, fresh.Name, "121m")))).To(HaveSuffix(tooLong))
		t.obtain(owner, fresh)
		Expect(namespace(fresh.Name).Annotations).To(HaveKeyWithValue(ttl, "1h"))

		Expect(refused(shell.kubectl("annotate", "namespace", fresh.Name, ttl+"-"))).To(HaveSuffix(tooLong))
		Expect(refused(shell.hostfence("namespace", "create", fresh.Name, "--ttl", "2h1s"))).To(HaveSuffix(tooLong))
		Expect(patchMetadata(owner, fresh.Name, `{"annotations":{"hostfence.dev/ttl":"3 days"}}`)).To(beForbidden("MetadataNotAllowed: this is not a time to live"))
		Expect(patchMetadata(owner, fresh.Name, `{"annotations":{"hostfence.dev/max-ttl":null}}`)).To(beForbidden("[hostfence.dev/max-ttl]: MetadataNotAllowed"))
		Expect(patchMetadata(owner, fresh.Name, `{"annotations":{"hostfence.dev/ttl":"120m"}}`)).To(Succeed())
		Expect(patchMetadata(cluster, fresh.Name, `{"annotations":{"hostfence.dev/ttl":"9h"}}`)).To(Succeed())
		for _, name := range []string{fresh.Name, old.Name} {
			Expect(patchMetadata(owner, name, `{"labels":{"example.com/pr":"1"}}`)).To(Succeed(), "a ttl that is left as it is")
		}
		Expect(patchMetadata(owner, old.Name, `{"annotations":{"hostfence.dev/ttl":"3h"}}`)).To(beForbidden(tooLong))

		t.change(limit("1s", ""))
		brief := t.request("brief")
		Expect(owner.Create(ctx, brief)).To(Succeed())
		Eventually(purged).WithArguments(brief.Name).Should(BeTrue())
		Expect(namespace(old.Name).Annotations).NotTo(HaveKey(ttl))
		Expect(patchMetadata(owner, fresh.Name, `{"annotations":{"hostfence.dev/ttl":null}}`)).To(Succeed())
	})
})
