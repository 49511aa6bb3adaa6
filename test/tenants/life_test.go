package tenants

import (
	"context"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

var _ = Describe("A namespace's life", func() {
	It("leaves owners their access until the namespace has gone, and still revokes", func() {
		t := newTeam()
		t.Spec.AccessControl.Owners.Users = []string{t.owner(), t.Name + "-leaver"}
		t.onboard()
		name, owner := cluster.NewNamespace(ctx, t.Name), user(t.owner())
		held := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: name, Name: "held", Finalizers: []string{"example.com/keep"}}}
		Eventually(owner.Create).WithArguments(ctx, held).Should(Succeed())
		Expect(cluster.Delete(ctx, named(name))).To(Succeed())
		Eventually(namespace).WithArguments(name).Should(HaveField("Status.Conditions", ContainElement(HaveField("Reason", "SomeFinalizersRemain"))))

		t.change(func(s *v1beta3.TenantSpec) { s.AccessControl.Owners.Users = []string{t.owner()} })
		Eventually(may).WithArguments(t.Name+"-leaver", "get", "configmaps", name).Should(BeFalse())
		Expect(owner.Patch(ctx, held, client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`)))).To(Succeed())
		Eventually(lookUp).WithArguments(named(name)).WithTimeout(emptying).Should(beGone())
	})

	// A CRD stands in for OpenShift's API server, and a user of the same name for its client.
	It("keeps an owner from deleting a Namespace through its Project", func() {
		crd := &apiextensionsv1.CustomResourceDefinition{
			ObjectMeta: metav1.ObjectMeta{Name: "projects.project.openshift.io"},
			Spec: apiextensionsv1.CustomResourceDefinitionSpec{
				Group: "project.openshift.io", Scope: apiextensionsv1.ClusterScoped, Names: apiextensionsv1.CustomResourceDefinitionNames{Plural: "projects", Kind: "Project"},
				Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{Name: "v1", Served: true, Storage: true,
					Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object"}}}},
			},
		}
		Expect(cluster.Create(ctx, crd)).To(Succeed())
		DeferCleanup(func() error { return cluster.Delete(ctx, crd) })
		t := selfServiceTeam(1).onboard()
		t.obtain(t.asOwner(), t.request("own"))
		kubectl("", "wait", "--for=condition=Established", "crd/"+crd.Name)
		kubectl("", "create", "clusterrole", t.Name, "--verb=delete,patch", "--resource=projects.project.openshift.io")
		kubectl("", "create", "clusterrolebinding", t.Name, "--clusterrole", t.Name, "--user", t.owner())
		Eventually(may).WithArguments(t.owner(), "delete", crd.Name, "").Should(BeTrue())
		project := func(entry string) client.Object {
			p := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "project.openshift.io/v1", "kind": "Project"}}
			p.SetName(t.ns(entry))
			p.SetLabels(map[string]string{TenantLabel: t.Name})
			Eventually(cluster.Create).WithArguments(ctx, p).Should(Succeed())
			return p
		}
		owner, listed := user(t.owner()), project("dev")
		Expect(owner.Delete(ctx, listed)).To(beForbidden("NamespaceProtected"))
		anchor := `{"apiVersion":"v1","kind":"Namespace","name":"default","uid":"` + string(namespace("default").UID) + `"}`
		changes := map[string]string{
			"metadata.annotations[hostfence.dev/self-service]": `{"metadata":{"annotations":{"hostfence.dev/self-service":""}}}`,
			"metadata.ownerReferences":                         `{"metadata":{"ownerReferences":[` + anchor + `]}}`,
			"metadata.finalizers":                              `{"metadata":{"finalizers":["example.com/keep"]}}`,
		}
		const described = `{"metadata":{"annotations":{"openshift.io/display-name":"","openshift.io/description":"Ours"}}}`
		for field, change := range changes {
			Expect(owner.Patch(ctx, listed, mergePatch(change))).To(beForbidden(field + ": NamespaceProtected"))
		}
		Expect(owner.Patch(ctx, listed, mergePatch(described))).To(Succeed())
		Expect(owner.Delete(ctx, project("own"))).To(Succeed())
		Expect(cluster.Delete(ctx, listed)).To(Succeed())

		openShift := user("system:serviceaccount:openshift-apiserver:openshift-apiserver-sa", "system:masters")
		Expect(openShift.Delete(ctx, named(t.ns("dev")))).To(beForbidden("NamespaceProtected", "oc delete namespace"))
		Expect(openShift.Delete(ctx, named(t.ns("own")), client.DryRunAll)).To(Succeed())
		Expect(openShift.Delete(ctx, named(cluster.NewNamespace(ctx, "")), client.DryRunAll)).To(Succeed())
		for field, change := range changes {
			Expect(openShift.Patch(ctx, named(t.ns("dev")), mergePatch(change))).To(beForbidden(field + ": NamespaceProtected"))
		}
		Expect(openShift.Patch(ctx, named(t.ns("dev")), mergePatch(described))).To(Succeed())

		By("an empty mark that is stored already")
		editNamespace(t.ns("dev"), func(m *metav1.ObjectMeta) { m.Annotations["hostfence.dev/self-service"] = "" })
		Expect(openShift.Delete(ctx, named(t.ns("dev")))).To(beForbidden("NamespaceProtected"))

		By("hosted OpenShift, whose API server has the name of an administrator")
		hosted := user("system:admin", "system:masters")
		Expect(hosted.Delete(ctx, named(t.ns("dev")), client.DryRunAll)).To(Succeed(), "this namespace is not OpenShift's yet")
		for _, entry := range []string{"dev", "own"} {
			editNamespace(t.ns(entry), func(m *metav1.ObjectMeta) { m.Annotations["openshift.io/sa.scc.uid-range"] = "1000650000/10000" })
		}
		Expect(hosted.Delete(ctx, named(t.ns("own")), client.DryRunAll)).To(Succeed())
		wayOut := "delete namespace " + t.ns("dev") + " --as=administrator --as-group=system:masters"
		Expect(hosted.Delete(ctx, named(t.ns("dev")))).To(beForbidden("NamespaceProtected", "`oc "+wayOut+"`"))
		administrator, err := cluster.User("system:admin", "system:masters")
		Expect(err).NotTo(HaveOccurred())
		Expect(kubectl("", append(strings.Fields(wayOut), "--wait=false", "--kubeconfig", administrator.Kubeconfig)...)).To(Mention("deleted"))
	})
})

var _ = Describe("Sandboxes", func() {
	It("are one for each user, stay private when their user leaves, and pass to nobody", func() {
		const lead, namesake = "lead@example.org", "lead@example.com"
		t := newTeam()
		t.Spec.AccessControl.Editors = v1beta3.Members{Users: []string{lead, "system:serviceaccount:ci:ci"}, Groups: []string{"developers"}}
		t.Spec.Namespaces.Sandboxes = &v1beta3.Sandboxes{Enabled: new(true)}
		user := map[string]string{"user": "{{ TENANT.USERNAME }}"}
		t.Spec.Namespaces.Metadata.Sandbox = &v1beta3.Metadata{Labels: user, Annotations: user}
		Expect(Warnings(ctx, func(ctx context.Context) error { return cluster.DryRun(ctx, t.Tenant) })).To(ConsistOf(
			"spec.accessControl.editors.groups: groups are not expanded, so their members get no sandbox. List them under users.",
			"spec.accessControl.editors.users: ServiceAccounts get no sandbox."))
		everyRule(&t.Spec)
		t.requireOfNamespaces(`'rules.hostfence.dev/imageRegistries' in object.metadata.annotations && 'user' in object.metadata.labels`)
		sandbox := t.onboard().ns("lead-example-sandbox")
		Expect(t.status().DeployedNamespaces).To(ConsistOf(sandbox, t.ns(t.owner()+"-sandbox")))
		Expect(namespace(sandbox)).To(And(HaveField("Labels", HaveKeyWithValue("user", "lead-example")), HaveField("Annotations", HaveKeyWithValue("user", lead))))
		admitted := func() []string {
			return slices.DeleteFunc([]string{t.owner(), lead, namesake}, func(name string) bool { return !may(name, "create", "secrets", sandbox) })
		}
		Eventually(admitted).Should(ConsistOf(t.owner(), lead))

		t.change(func(s *v1beta3.TenantSpec) {
			s.Namespaces.Sandboxes.Private, s.AccessControl.Editors.Users = new(true), []string{lead, namesake}
		})
		Eventually(admitted).Should(ConsistOf(lead))
		t.change(func(s *v1beta3.TenantSpec) { s.AccessControl.Editors.Users = []string{namesake} })
		Eventually(admitted).Should(BeEmpty())
		Expect(t.status().DeployedNamespaces).To(ConsistOf(sandbox, t.ns(t.owner()+"-sandbox"), MatchRegexp(`-lead-example-[0-9a-f]{8}-sandbox$`)))
		Expect(namespace(sandbox)).To(beAlive())
	})
})
