//go:build e2e

package e2e

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"regexp"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/cert"

	"github.com/hostfence/hostfence/internal/testing/controlplane"
	"github.com/hostfence/hostfence/internal/testing/traffic"
)

const certManagerCRDs controlplane.CRDs = "github.com/cert-manager/cert-manager@v1.21.3 deploy/crds/*.yaml"

// An authority is cert-manager, with Pebble as its ACME server. The scene creates a ClusterIssuer with the neighbour's name.
type authority struct{ *neighbour }

func (s *scene) newAuthority(ctx context.Context) *authority {
	GinkgoHelper()
	return &authority{s.newNeighbour(ctx, "cert-manager", certManagerCRDs)}
}

// alias stands in for DNS records that lead to a Service.
func alias(ctx context.Context, namespace, service string, hosts ...string) corev1.HostAlias {
	GinkgoHelper()
	return corev1.HostAlias{IP: kubectl(ctx, "get", "service/"+service, "--namespace="+namespace, "--output=jsonpath={.spec.clusterIP}"), Hostnames: hosts}
}

func gatewayAlias(ctx context.Context, hosts ...string) corev1.HostAlias {
	GinkgoHelper()
	return alias(ctx, hostfence.namespace, "hostfence-gateway", hosts...)
}

// start runs both programs, each with the hosts that it can resolve, and returns the root of what Pebble issues.
func (a *authority) start(ctx context.Context, certManagerHosts, pebbleHosts []corev1.HostAlias) *traffic.CA {
	GinkgoHelper()
	for key, hosts := range map[string][]corev1.HostAlias{"CERT_MANAGER_HOSTS": certManagerHosts, "PEBBLE_HOSTS": pebbleHosts} {
		text, err := json.Marshal(hosts)
		Expect(err).NotTo(HaveOccurred())
		a.values[key] = string(text)
	}
	ca, err := traffic.NewCA()
	Expect(err).NotTo(HaveOccurred())
	secret, err := ca.Secret(a.name, "pebble", "pebble."+a.name+".svc")
	Expect(err).NotTo(HaveOccurred())
	a.values["CA_BUNDLE"] = base64.StdEncoding.EncodeToString([]byte(ca.Bundle()))
	a.add(ctx, secret)
	a.add(ctx, a.manifest("cert-manager.yaml")...)
	// A Challenge has a finalizer, so the teams go while cert-manager still runs.
	DeferCleanup(a.scene.cleanUp)
	awaitRollout(ctx, a.name, "pebble")
	awaitRollout(ctx, a.name, "cert-manager")

	var root string
	Eventually(func() (err error) {
		root, err = trySh(ctx, `kubectl get --raw "/api/v1/namespaces/$1/services/https:pebble:management/proxy/roots/0"`, a.name)
		return err
	}).Should(Succeed())
	roots, err := cert.ParseCertsPEM([]byte(root))
	Expect(err).NotTo(HaveOccurred())
	return &traffic.CA{Certificate: roots[0]}
}

func (a *authority) awaitIssuer(ctx context.Context, generation string) {
	GinkgoHelper()
	Eventually(kubectl).WithArguments(ctx, "get", "clusterissuer/"+a.name,
		`--output=jsonpath={.status.conditions[?(@.type=="Ready")]['status', 'observedGeneration']}`).Should(Equal("True " + generation))
}

// fetchedTokens returns the URL of each challenge that Pebble has tried for the host.
func (a *authority) fetchedTokens(ctx context.Context, host string) sets.Set[string] {
	GinkgoHelper()
	log := kubectl(ctx, "logs", "deployment/pebble", "--namespace="+a.name)
	return sets.New(regexp.MustCompile(`http://`+regexp.QuoteMeta(host)+`:80/\.well-known/acme-challenge/[\w-]+`).FindAllString(log, -1)...)
}

func (a *authority) showOnFailure(ctx context.Context) {
	if a != nil {
		a.neighbour.showOnFailure(ctx, "certificates,certificaterequests,orders,challenges")
	}
}
