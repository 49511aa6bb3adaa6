// Package cli tests the commands as people run them, offline and on a real API server.
package cli

import (
	"context"
	"flag"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/hostfence/hostfence/internal/cli"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
	"github.com/hostfence/hostfence/internal/testing/fixture"
)

var update = flag.Bool("update", false, "rewrite the transcripts in testdata and docs/reference/cli.md with what the commands print")

func TestMain(m *testing.M) {
	run := func() { os.Exit(cli.Main(context.Background(), os.Args, "v1.2.3")) }
	testscript.Main(m, map[string]func(){"hostfence": run, "kubectl-hostfence": run, "kubectl_complete-hostfence": run})
}

func TestOffline(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/offline", UpdateScripts: *update, Cmds: commands(), Setup: func(env *testscript.Env) error {
		root, err := filepath.Abs("../..")
		env.Setenv("ROOT", root)
		return err
	}})
}

// The parts take turns on one cluster. The first audits all of it, and the last uninstalls hostfence.
func TestCluster(t *testing.T) {
	// No HostClaim may be released between a preview and the write that it is compared with.
	cp := startCluster(t, controlplane.Options{
		ControllerManager: true, Controllers: []string{"resourcequota"}, ManagerArgs: []string{"--leader-elect=false", "--claim-grace-period=1h"},
	})
	cmds := commands()
	cmds["bulk"] = func(ts *testscript.TestScript, _ bool, args []string) { ts.Check(createBulk(t.Context(), cp, args[0])) }
	script := func(name string) func(*testing.T) { return func(t *testing.T) { runScript(t, cp, name, cmds) } }
	t.Run("installed", script("installed"))
	t.Run("check and the API server agree on objects", func(t *testing.T) { objectsAgree(t, cp) })
	t.Run("check and the API server agree on Tenants", func(t *testing.T) { tenantsAgree(t, cp) })
	t.Run("every preview is what then happens", func(t *testing.T) { previewsAgree(t, cp) })
	t.Run("a move from Capsule", script("capsule"))
	t.Run("auditor", func(t *testing.T) { auditorsQuestions(t, cp) })
	t.Run("uninstalled", script("uninstalled"))
}

func startCluster(t *testing.T, options controlplane.Options) *controlplane.ControlPlane {
	g := NewWithT(t)
	options.Thrifty = true
	cp, err := controlplane.Start(t.Context(), options)
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { g.Expect(cp.Stop()).To(Succeed()) })
	return cp
}

func runScript(t *testing.T, cp *controlplane.ControlPlane, name string, cmds map[string]func(*testscript.TestScript, bool, []string)) {
	member, err := cp.User("shop-developer")
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/cluster/" + name + ".txtar"}, UpdateScripts: *update, Cmds: cmds,
		Setup: func(env *testscript.Env) error {
			env.Setenv("ROOT", cp.Root)
			env.Setenv("KUBECONFIG", cp.Admin.Kubeconfig)
			env.Setenv("MEMBER", member.Kubeconfig)
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("PATH", env.WorkDir+"/.bin:"+env.Getenv("PATH"))
			if err := os.Mkdir(env.WorkDir+"/.bin", 0o700); err != nil {
				return err
			}
			return os.Symlink(cp.Binaries.Kubectl, env.WorkDir+"/.bin/kubectl")
		},
	})
}

// createBulk fills a page of 500 Ingresses, and puts the one for stray.example.net on the next.
func createBulk(ctx context.Context, cp *controlplane.ControlPlane, namespace string) error {
	for range 500 {
		if err := cp.Client().Create(ctx, fixture.Ingress(namespace, "www.bulk.example.com")); err != nil {
			return err
		}
	}
	last := fixture.Ingress(namespace, "stray.example.net")
	last.Name = "zebra"
	return cp.Client().Create(ctx, last)
}
