package install

import (
	"path"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	flowcontrolv1 "k8s.io/api/flowcontrol/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta1"
	"github.com/hostfence/hostfence/api/v1beta3"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

// purgingTeam has the most to lose in an uninstall: hostfence created its namespace, and holds a finalizer to delete it.
func (s *site) purgingTeam() *Tenant {
	GinkgoHelper()
	team := s.AbsentTenant(ctx)
	team.Namespace = team.Name + "-prod"
	tenant := team.Object(&Policy{AllowedDomains: []string{team.Domain}})
	tenant.Spec.Namespaces = v1beta3.Namespaces{WithTenantPrefix: []string{"prod"}, OnDeletePurgeNamespaces: new(true), SelfService: &v1beta3.SelfService{Max: 1}}
	tenant.Spec.AccessControl.Owners.Users = []string{"lead"}
	tenant.Spec.Network = v1beta3.Network{Isolate: new(true), DenyExternalIPs: new(true)}
	tenant.Spec.Quota, tenant.Spec.Namespaces.WithTenantPrefix = team.Name, []string{"prod", "dev"}
	budget := &v1beta1.Quota{ObjectMeta: metav1.ObjectMeta{Name: team.Name}}
	budget.Spec.ResourceQuota.Hard = corev1.ResourceList{corev1.ResourcePods: resource.MustParse("2")}
	Eventually(s.Create).WithArguments(ctx, budget).Should(Succeed())
	Expect(s.Create(ctx, tenant)).To(Succeed())
	team.AwaitReady(ctx, metav1.ConditionTrue)
	Expect(team.Stored(ctx).Finalizers).To(ConsistOf("hostfence.dev/purge-namespaces"))
	Eventually(s.DryRun).WithArguments(ctx, Ingress(team.Namespace, team.Outside("shop"))).Should(BeDenied(v1beta3.HostNotAllowed))
	Eventually(func() error { return s.Create(ctx, Ingress(team.Namespace, team.Host("shop"))) }).Should(Succeed())
	Eventually(s.tryExternalIP).WithArguments(team).Should(MatchError(ContainSubstring("ExternalIPDenied")))
	Eventually(s.tryNamespaceOutside).Should(MatchError(ContainSubstring("NamespaceNotAllowed")))
	// prod starts with a lease of one Pod, and must ask for the second.
	for range 2 {
		Eventually(s.startPod).WithArguments(team.Namespace).Should(Succeed())
	}
	// The Pod is never admitted, but the reason differs until dev's quota is counted, and if the webhook misses its one second.
	Eventually(func() error {
		err := s.startPod(team.Name + "-dev")
		Expect(err).To(HaveOccurred())
		return err
	}).Should(BeDenied("QuotaExceeded"))
	return team
}

func (s *site) startPod(namespace string) error {
	return s.Create(ctx, &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, GenerateName: "pod-"},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "app"}}},
	})
}

// tryNamespaceOutside asks, as the team's owner, for a namespace that has no tenant.
func (s *site) tryNamespaceOutside() error {
	lead, err := s.User("lead")
	if err != nil {
		return err
	}
	return lead.Client.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "outside"}}, client.DryRunAll)
}

func (s *site) tryExternalIP(team *Tenant) error {
	return s.DryRun(ctx, &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: team.Namespace, Name: "external"},
		Spec:       corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: 80}}, ExternalIPs: []string{"192.0.2.1"}},
	})
}

// expectCleanRemoval runs remove, and fails if that leaves anything of hostfence's or takes anything of a user's.
func (s *site) expectCleanRemoval(remove func()) {
	GinkgoHelper()
	before := s.belongings()
	Expect(before).To(ContainElements(s.team.Namespace, HavePrefix(s.team.Namespace+"/")))
	Expect(s.leftovers()).To(ContainElements(
		HavePrefix("validatingwebhookconfiguration"), HavePrefix("validatingadmissionpolicy."), HavePrefix("networkpolicy"), HavePrefix("rolebinding"), HavePrefix("customresourcedefinition")))
	Expect(s.rulesOnNamespaces()).To(ContainElements("rules.hostfence.dev/mode", "rules.hostfence.dev/denyNodeAccess", "pod-security.kubernetes.io/enforce"))
	remove()
	Expect(s.rulesOnNamespaces()).To(BeEmpty())
	Expect(s.kubectl("get", "secrets,configmaps", "--all-namespaces", "--selector=hostfence.dev/copy", "--output=name")).To(BeEmpty())
	Eventually(s.leftovers).Should(BeEmpty())
	Expect(s.belongings()).To(ConsistOf(before))
	s.expectUnfenced()
}

func (s *site) expectUnfenced() {
	GinkgoHelper()
	Eventually(s.caBundles).Should(BeEmpty())
	Eventually(s.startPod).WithArguments(s.team.Name + "-dev").Should(Succeed())
	Eventually(s.policies).Should(BeEmpty())
	Eventually(s.tryNamespaceOutside).Should(MatchError(ContainSubstring(`cannot create resource "namespaces"`)), "the right must go with the policy that confines it")
	Eventually(s.tryExternalIP).WithArguments(s.team).Should(Succeed())
	Eventually(s.DryRun).WithArguments(ctx, Ingress(s.team.Namespace, s.team.Outside("shop"))).Should(Succeed())
}

// policies names hostfence's admission policies, and then its bindings.
func (s *site) policies() (names []string) {
	GinkgoHelper()
	for _, object := range s.names(admissionv1.SchemeGroupVersion, "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding") {
		if name := path.Base(object); strings.HasPrefix(name, "hostfence") {
			names = append(names, name)
		}
	}
	return names
}

// belongings lists every Ingress, and every namespace that is neither hostfence's nor terminating.
func (s *site) belongings() (names []string) {
	GinkgoHelper()
	var namespaces corev1.NamespaceList
	Expect(s.List(ctx, &namespaces)).To(Succeed())
	for _, namespace := range namespaces.Items {
		if namespace.DeletionTimestamp == nil && namespace.Name != s.namespace {
			names = append(names, namespace.Name)
		}
	}
	var ingresses networkingv1.IngressList
	Expect(s.List(ctx, &ingresses)).To(Succeed())
	for _, ingress := range ingresses.Items {
		names = append(names, ingress.Namespace+"/"+ingress.Name)
	}
	return names
}

func (s *site) leftovers() []string {
	GinkgoHelper()
	all := slices.Concat(
		s.names(admissionv1.SchemeGroupVersion, "ValidatingWebhookConfiguration", "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding"),
		s.names(apiextensionsv1.SchemeGroupVersion, "CustomResourceDefinition"),
		s.names(appsv1.SchemeGroupVersion, "Deployment"),
		s.names(coordinationv1.SchemeGroupVersion, "Lease"),
		s.names(corev1.SchemeGroupVersion, "ResourceQuota", "LimitRange", "Service", "Secret"),
		s.names(flowcontrolv1.SchemeGroupVersion, "FlowSchema", "PriorityLevelConfiguration"),
		s.names(networkingv1.SchemeGroupVersion, "NetworkPolicy"),
		s.names(rbacv1.SchemeGroupVersion, "ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding"))
	return slices.DeleteFunc(all, func(name string) bool {
		return !strings.Contains(name, "hostfence") && !strings.Contains(name, "stakater")
	})
}

// names lists the kinds in every namespace, in the form of `kubectl get --output=name`.
func (s *site) names(version schema.GroupVersion, kinds ...string) (names []string) {
	GinkgoHelper()
	for _, kind := range kinds {
		var list metav1.PartialObjectMetadataList
		list.SetGroupVersionKind(version.WithKind(kind + "List"))
		Expect(s.List(ctx, &list)).To(Succeed())
		for _, item := range list.Items {
			names = append(names, strings.ToLower(version.WithKind(kind).GroupKind().String())+"/"+item.Name)
		}
	}
	return names
}
