package cli

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/rogpeppe/go-internal/testscript"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/yaml"

	"github.com/hostfence/hostfence/internal/testing/controlplane"
)

// auditorsQuestions gives its script the command `contexts FILE`, which writes a kubeconfig. In that, east is
// the cluster, west a second API server without a manager, and down a server that only fails.
func auditorsQuestions(t *testing.T, east *controlplane.ControlPlane) {
	west := startCluster(t, controlplane.Options{Bare: true, WithoutOptionalCRDs: true})
	down := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }))
	t.Cleanup(down.Close)
	config := clientcmdapi.NewConfig()
	config.Clusters["down"], config.Contexts["down"] = &clientcmdapi.Cluster{Server: down.URL}, &clientcmdapi.Context{Cluster: "down"}
	for name, cp := range map[string]*controlplane.ControlPlane{"east": east, "west": west} {
		own, err := clientcmd.LoadFromFile(cp.Admin.Kubeconfig)
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		config.Clusters[name], config.AuthInfos[name] = own.Clusters[own.CurrentContext], own.AuthInfos[own.CurrentContext]
		config.Contexts[name] = &clientcmdapi.Context{Cluster: name, AuthInfo: name}
	}
	cmds := commands()
	cmds["contexts"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(clientcmd.WriteToFile(*config, ts.MkAbs(args[0])))
	}
	runScript(t, east, "auditor", cmds)
}

func TestTheAuditorOnlyReadsAndReadsNoSecret(t *testing.T) {
	g := NewWithT(t)
	text, err := os.ReadFile(filepath.Join("..", "..", "config", "rbac", "auditor.yaml"))
	g.Expect(err).NotTo(HaveOccurred())
	var role rbacv1.ClusterRole
	g.Expect(yaml.UnmarshalStrict(text, &role)).To(Succeed())
	g.Expect(role.Rules).To(HaveEach(And(
		HaveField("Verbs", ConsistOf("get", "list")),
		HaveField("Resources", HaveEach(Not(MatchRegexp(`secrets|configmaps|[*/]`)))),
	)))
}
