//go:build e2e

package e2e

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/internal/testing/controlplane"
	"github.com/hostfence/hostfence/internal/testing/traffic"
)

// address says where this machine reaches a Service's port: at its load balancer, or else at its node port on a node that runs one of its Pods.
func (s *scene) address(ctx context.Context, namespace, name string, port int32) string {
	GinkgoHelper()
	service := &corev1.Service{}
	Expect(s.platform.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, service)).To(Succeed())
	if balancers := service.Status.LoadBalancer.Ingress; len(balancers) > 0 {
		return net.JoinHostPort(cmp.Or(balancers[0].IP, balancers[0].Hostname), fmt.Sprint(port))
	}
	at := slices.IndexFunc(service.Spec.Ports, func(p corev1.ServicePort) bool { return p.Port == port && p.NodePort != 0 })
	Expect(at).NotTo(Equal(-1), "the Service %s/%s has neither a load balancer nor a node port for port %d", namespace, name, port)
	pods := s.readyPods(ctx, namespace, service.Spec.Selector)
	Expect(pods).NotTo(BeEmpty(), "the Service %s/%s has no ready Pod", namespace, name)
	return net.JoinHostPort(pods[0].Status.HostIP, fmt.Sprint(service.Spec.Ports[at].NodePort))
}

func (s *scene) readyPods(ctx context.Context, namespace string, labels client.MatchingLabels) []corev1.Pod {
	GinkgoHelper()
	var pods corev1.PodList
	Expect(s.platform.List(ctx, &pods, client.InNamespace(namespace), labels)).To(Succeed())
	return slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool {
		return pod.DeletionTimestamp != nil || !slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
			return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
		})
	})
}

// A visitor sends every request to the ports 80 and 443 of one Service, whatever the URL's host.
type visitor struct{ *traffic.Client }

// visitorOf trusts only ca. With nil it takes any certificate.
func (s *scene) visitorOf(ctx context.Context, namespace, service string, ca *traffic.CA) visitor {
	GinkgoHelper()
	v := visitor{traffic.NewClient(&controlplane.Gateway{
		HTTPAddress: s.address(ctx, namespace, service, 80), HTTPSAddress: s.address(ctx, namespace, service, 443),
	}, ca)}
	DeferCleanup(v.CloseIdleConnections)
	return v
}

// visitor sends its requests to hostfence's gateway.
func (s *scene) visitor(ctx context.Context, ca *traffic.CA) visitor {
	GinkgoHelper()
	return s.visitorOf(ctx, hostfence.namespace, "hostfence-gateway", ca)
}

func (v visitor) get(ctx context.Context, url string) (traffic.Answer, error) {
	return v.Send(ctx, http.MethodGet, url, "")
}

// servedSerial fails unless the certificate is for the host, and from the authority that the visitor trusts.
func (v visitor) servedSerial(ctx context.Context, host string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "https://"+host+"/", nil)
	if err != nil {
		return "", err
	}
	response, err := v.Do(request)
	if err != nil {
		return "", err
	}
	return response.TLS.PeerCertificates[0].SerialNumber.String(), response.Body.Close()
}
