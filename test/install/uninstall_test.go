package install

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// uninstall follows the manual under the heading, and fails unless the removal is clean. A stand-in
// runs in place of the commands that contain its key. The managers are killed, so none releases a finalizer.
func (s *site) uninstall(heading string, standIns map[string]func()) {
	GinkgoHelper()
	reader := &upgrade{site: s, checkout: GinkgoT().TempDir()}
	Expect(os.Mkdir(filepath.Join(reader.checkout, "dist"), 0o755)).To(Succeed())
	s.kubectl("kustomize", "config/default", "--output="+filepath.Join(reader.checkout, "dist", "install.yaml"))
	s.expectCleanRemoval(func() {
		s.kill()
	commands:
		for _, command := range commandsIn("operations.md", "Uninstall", heading) {
			By(command)
			for key, standIn := range standIns {
				if strings.Contains(command, key) {
					standIn()
					continue commands
				}
			}
			reader.step(strings.ReplaceAll(command, "hostfence-system", s.namespace))
		}
	})
}

// issuedForRoute stores a Certificate and a Secret like the gateway's, and returns a function that lists what is left of them.
func (s *site) issuedForRoute(namespace string) (left func() string) {
	GinkgoHelper()
	const metadata = "metadata: {name: route-0123456789abcdef0123-01234567, labels: {hostfence.dev/certificate-for: red}}"
	output, err := s.Kubectl(ctx, "apiVersion: cert-manager.io/v1\nkind: Certificate\n"+metadata+"\nspec: {secretName: tls, issuerRef: {name: acme}}\n"+
		"---\napiVersion: v1\nkind: Secret\n"+metadata, "apply", "--namespace="+namespace, "--filename=-")
	Expect(err).NotTo(HaveOccurred(), output)
	return func() string {
		return s.kubectl("get", "certificates,secrets", "--namespace="+namespace, "--selector=hostfence.dev/certificate-for", "--output=jsonpath={.items[*].kind}")
	}
}

// applyPriority takes the manual's step for what a bundle cannot hold.
func (s *site) applyPriority() {
	GinkgoHelper()
	text, err := os.ReadFile("../../config/manager/priority.yaml")
	Expect(err).NotTo(HaveOccurred())
	output, err := s.Kubectl(ctx, strings.ReplaceAll(string(text), "hostfence-system", s.namespace), "apply", "--filename=-")
	Expect(err).NotTo(HaveOccurred(), output)
}

// rulesOnNamespaces returns the keys of rules and of Pod Security on the team's namespaces.
func (s *site) rulesOnNamespaces() (keys []string) {
	GinkgoHelper()
	var namespaces corev1.NamespaceList
	Expect(s.List(ctx, &namespaces)).To(Succeed())
	for _, ns := range namespaces.Items {
		for _, entries := range []map[string]string{ns.Labels, ns.Annotations} {
			for key := range entries {
				if strings.HasPrefix(key, "rules.hostfence.dev/") || strings.HasPrefix(key, "pod-security.") && strings.HasPrefix(ns.Name, s.team.Name) {
					keys = append(keys, key)
				}
			}
		}
	}
	return keys
}

// tryPodOnNode is a dry run of a Pod that both the default rules and Pod Security's baseline refuse.
func (s *site) tryPodOnNode(namespace string) error {
	return s.DryRun(ctx, &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "on-node"},
		Spec:       corev1.PodSpec{NodeName: "node-1", HostNetwork: true, Containers: []corev1.Container{{Name: "app", Image: "app"}}},
	})
}
