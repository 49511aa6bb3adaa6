package gateway

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/internal/testing/controlplane"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
	"github.com/hostfence/hostfence/internal/testing/traffic"
)

// steadily asks for the site from several clients, on new and on reused connections, until the
// function that it returns is called. That one expects every answer to have come from the site's backend.
func steadily(s *site) (finish func()) {
	running, stop := context.WithCancel(ctx)
	DeferCleanup(stop)
	var clients sync.WaitGroup
	var answered atomic.Int64
	failures := make(chan string, 4)
	for _, scheme := range []string{"http://", "https://"} {
		for _, reuse := range []bool{false, true} {
			c := traffic.NewClient(gateway, ca)
			c.Transport.DisableKeepAlives = !reuse
			clients.Go(func() {
				defer c.CloseIdleConnections()
				for pace := time.Tick(5 * time.Millisecond); running.Err() == nil; <-pace {
					// A POST, which the client does not repeat by itself.
					if answer, err := c.SendWithoutWaiting(ctx, "POST", scheme+s.host, "body"); err != nil || answer.Seen.Backend != s.Name {
						failures <- fmt.Sprintf("%s, reusing connections %t: status %d, error %v", scheme, reuse, answer.Status, err)
						return
					}
					answered.Add(1)
				}
			})
		}
	}
	return func() {
		GinkgoHelper()
		stop()
		clients.Wait()
		Expect(failures).NotTo(Receive())
		Expect(answered.Load()).To(BeNumerically(">=", cap(failures)))
	}
}

var _ = Describe("NGINX", func() {
	It("fails no request while it reloads", func() {
		s := newSite()
		route := s.serve()
		before, finish := reloads("success"), steadily(s)
		for i := range 8 {
			name := fmt.Sprint("version-", i)
			setRules(route, Rule("/", s.web), Rule("/new", s.backend(name)))
			awaitRoute(route, "ResolvedRefs", "True", "ResolvedRefs")
			expectOnBoth(s.host+"/new", ComeFrom(name))
		}
		finish()
		Expect(reloads("success")).To(BeNumerically(">=", before+8))
	})

	It("gives no answer from the old configuration once a test's client has had one from the new", func() {
		s := newSite()
		route := s.serve()
		setRules(route, Rule("/", s.backend("next")))
		Eventually(anyone.Send).WithArguments(ctx, "GET", "http://"+s.host, "").WithPolling(time.Millisecond).Should(ComeFrom("next"))
		for range 50 {
			Expect(anyone.SendWithoutWaiting(ctx, "GET", "http://"+s.host, "")).To(ComeFrom("next"))
		}
	})

	It("is not reloaded for a change that leaves the configuration as it is", func() {
		s := newSite()
		route := s.serve()
		before := reloads("success")
		Expect(cluster.Edit(ctx, route, func() { route.Spec.Rules[0].Name = new(v1.SectionName("named")) })).To(Succeed())
		Expect(route.Generation).To(BeEquivalentTo(2))
		s.backend("unused")
		awaitRoute(route, "Accepted", "True", "Accepted")
		Expect(reloads("success")).To(Equal(before))
	})

	It("comes back when it is killed, and takes the next change", func() {
		const restarts = "hostfence_gateway_nginx_restarts_total"
		s := newSite()
		route := s.serve()
		before := metric(restarts, nil)
		master, err := gateway.NGINXPID()
		Expect(err).NotTo(HaveOccurred())
		Expect(syscall.Kill(master, syscall.SIGKILL)).To(Succeed())

		Eventually(metric).WithArguments(restarts, controlplane.Labels{}).Should(Equal(before + 1))
		Expect(gateway.NGINXPID()).NotTo(Equal(master))
		expectOnBoth(s.host, ComeFrom(s.Name))
		setRules(route, Rule("/", s.backend("next")))
		awaitOnBoth(s.host, ComeFrom("next"))
	})

	It("serves a renewed certificate, and keeps keys private and no longer than needed", func() {
		s := newSite()
		s.serve()
		secret := &corev1.Secret{}
		Expect(cluster.Get(ctx, client.ObjectKey{Namespace: s.Namespace, Name: "public"}, secret)).To(Succeed())
		// A line from the middle of the key, in the encoding that the gateway writes.
		pair, err := tls.X509KeyPair(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey])
		Expect(err).NotTo(HaveOccurred())
		der, err := x509.MarshalPKCS8PrivateKey(pair.PrivateKey)
		Expect(err).NotTo(HaveOccurred())
		key := base64.StdEncoding.EncodeToString(der)[64:128]
		Eventually(modesOfFilesWith).WithArguments(key).Should(ConsistOf(fs.FileMode(0o600)))
		Expect(gateway.Logs()).NotTo(ContainSubstring(key))

		otherCA, err := traffic.NewCA()
		Expect(err).NotTo(HaveOccurred())
		renewed, err := otherCA.Secret(s.Namespace, "public", s.host)
		Expect(err).NotTo(HaveOccurred())
		Expect(cluster.Update(ctx, renewed)).To(Succeed())
		Eventually(traffic.NewClient(gateway, otherCA).Send).WithArguments(ctx, "GET", "https://"+s.host, "").Should(ComeFrom(s.Name))
		Eventually(modesOfFilesWith).WithArguments(key).Should(BeEmpty())
	})
})

func modesOfFilesWith(text string) (modes []fs.FileMode, err error) {
	err = filepath.Walk(gateway.NGINXDir, func(path string, info fs.FileInfo, err error) error {
		if err != nil || !info.Mode().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		if strings.Contains(string(content), text) {
			modes = append(modes, info.Mode())
		}
		return err
	})
	return modes, err
}
