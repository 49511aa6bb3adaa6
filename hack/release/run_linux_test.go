package main

import (
	"errors"
	"flag"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"
	"k8s.io/client-go/util/cert"

	"github.com/hostfence/hostfence/internal/testing/controlplane"
)

var release = flag.String("archive", "", "run this archive of `make image`, relative to the repository, confined to its own files")

// arbitraryUID is of the kind that OpenShift picks: in no passwd file, and with group 0.
const arbitraryUID = 1000680000

// A container is the manager's image, unpacked.
type container struct {
	dir    string
	config v1.Config
}

func TestManagerImageUnderAnArbitraryUID(t *testing.T) {
	c := unpackManager(t)
	NewWithT(t).Expect(c.config.User).To(Equal("65532:65532"))

	t.Run("reports the image's version", func(t *testing.T) {
		g := NewWithT(t)
		version := c.config.Labels["org.opencontainers.image.version"]
		g.Expect(checkVersion(version)).To(Succeed())
		output, err := c.command("version").CombinedOutput()
		g.Expect(err).NotTo(HaveOccurred(), "%s", output)
		g.Expect(string(output)).To(ContainSubstring("hostfence " + version))
	})

	t.Run("becomes ready as a manager, and stops on SIGTERM", func(t *testing.T) {
		g := NewWithT(t)
		cp, err := controlplane.Start(t.Context(), controlplane.Options{WithoutOptionalCRDs: true, Thrifty: true})
		g.Expect(err).NotTo(HaveOccurred())
		t.Cleanup(func() { g.Expect(cp.Stop()).To(Succeed()) })
		account, err := cp.ServiceAccount(t.Context(), controlplane.Namespace, "hostfence-manager")
		g.Expect(err).NotTo(HaveOccurred())
		kubeconfig, err := os.ReadFile(account.Kubeconfig)
		g.Expect(err).NotTo(HaveOccurred())
		certificate, key, err := cert.GenerateSelfSignedCertKey("localhost", nil, nil)
		g.Expect(err).NotTo(HaveOccurred())
		for name, content := range map[string][]byte{"kubeconfig": kubeconfig, "tls.crt": certificate, "tls.key": key} {
			path := filepath.Join(c.dir, name)
			g.Expect(errors.Join(os.WriteFile(path, content, 0o644), os.Chmod(path, 0o644))).To(Succeed())
		}

		// The launcher's manager gives up its Lease and its addresses to this one.
		old := cp.Managers[0]
		g.Expect(old.Stop()).To(Succeed())
		g.Expect(net.Dial("tcp", old.ProbeAddress)).Error().To(MatchError(syscall.ECONNREFUSED))
		manager, err := gexec.Start(c.command(append(c.config.Cmd, "--kubeconfig=kubeconfig", "--webhook-cert-dir=.", "--shutdown-delay=0",
			"--webhook-bind-address="+old.WebhookAddress, "--metrics-bind-address="+old.MetricsAddress, "--health-probe-bind-address="+old.ProbeAddress,
		)...), nil, nil)
		g.Expect(err).NotTo(HaveOccurred())
		t.Cleanup(func() { <-manager.Kill().Exited })
		logs := func() string { return string(manager.Err.Contents()) }
		g.Eventually(http.Get, time.Minute, 50*time.Millisecond).WithArguments("http://"+old.ProbeAddress+"/readyz").Should(HaveHTTPStatus(http.StatusOK), logs)
		g.Eventually(manager.Err, time.Minute).Should(gbytes.Say("(?i)acquired lease"))
		g.Eventually(manager.Terminate(), time.Minute).Should(gexec.Exit(0), logs)
	})
}

// unpackManager builds an archive unless -archive names one. It compiles without a release's environment,
// which would miss the build cache and take minutes.
func unpackManager(t *testing.T) container {
	g := NewWithT(t)
	path := filepath.Join(root, *release)
	if *release == "" {
		binary, err := compile(root, "1.2.3-test", nil)
		g.Expect(err).NotTo(HaveOccurred())
		built := builder{root, "1.2.3-test", map[platform][]byte{{"linux", runtime.GOARCH}: binary}}
		image, err := built.managerImage(runtime.GOARCH)
		g.Expect(err).NotTo(HaveOccurred())
		path = archiveOf(t, "hostfence:test", image)
	}
	_, images := openArchive(t, path)
	g.Expect(images).To(HaveKey("linux/" + runtime.GOARCH))
	image := images["linux/"+runtime.GOARCH]
	file, err := image.ConfigFile()
	g.Expect(err).NotTo(HaveOccurred())
	return container{dir: untar(t, mutate.Extract(image)), config: file.Config}
}

// command runs the entrypoint in the image's top folder, with the image's environment alone.
func (c container) command(args ...string) *exec.Cmd {
	attributes := &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: arbitraryUID}, Pdeathsig: syscall.SIGKILL}
	if os.Geteuid() != 0 {
		attributes.Cloneflags, attributes.Credential.NoSetGroups = syscall.CLONE_NEWUSER, true
		attributes.UidMappings = []syscall.SysProcIDMap{{ContainerID: arbitraryUID, HostID: os.Geteuid(), Size: 1}}
		attributes.GidMappings = []syscall.SysProcIDMap{{ContainerID: 0, HostID: os.Getegid(), Size: 1}}
	}
	cmd := exec.Command("."+c.config.Entrypoint[0], args...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = c.dir, append([]string{}, c.config.Env...), attributes
	// Only a release build is static, and so able to run without the machine's libraries.
	if *release != "" {
		attributes.Chroot, cmd.Dir = c.dir, "/"
	}
	return cmd
}
