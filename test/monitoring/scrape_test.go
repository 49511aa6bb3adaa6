package monitoring

import (
	"crypto/tls"
	"maps"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// A series is its labels, with the name under __name__.
type series map[string]string

// A target is a replica as a ServiceMonitor has Prometheus scrape it.
type target struct {
	job, url, token string
	client          *http.Client
}

// serviceMonitor has the fields that decide what is scraped and how.
type serviceMonitor struct {
	Spec struct {
		Selector  metav1.LabelSelector
		Endpoints []struct {
			Port, Scheme  string
			TLSConfig     struct{ InsecureSkipVerify bool }
			Authorization struct{ Credentials corev1.SecretKeySelector }
		}
	}
}

// targets follows each ServiceMonitor to its Service and to the account behind its Secret.
func targets() (all []target) {
	GinkgoHelper()
	must(cluster.Kubectl(ctx, "", "apply", "-f", "config/rbac/metrics-reader.yaml", "-f", "config/monitoring/account.yaml"))
	secret := manifests[corev1.Secret]("Secret", "monitoring/account.yaml")[0]
	account := must(cluster.ServiceAccount(ctx, secret.Namespace, secret.Annotations[corev1.ServiceAccountNameKey]))
	addresses := map[string]string{"manager": cluster.Managers[0].MetricsAddress, "gateway": cluster.Gateways[0].MetricsAddress}
	services := manifests[corev1.Service]("Service", "manager/metrics-service.yaml", "webhook/service.yaml", "gateway/services.yaml")

	for _, monitor := range manifests[serviceMonitor]("ServiceMonitor", "monitoring/service-monitors.yaml") {
		selector, endpoint := must(metav1.LabelSelectorAsSelector(&monitor.Spec.Selector)), monitor.Spec.Endpoints[0]
		Expect(endpoint.Authorization.Credentials).To(And(HaveField("Name", secret.Name), HaveField("Key", corev1.ServiceAccountTokenKey)))
		transport := &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: endpoint.TLSConfig.InsecureSkipVerify}}
		for _, service := range services {
			for _, port := range service.Spec.Ports {
				if selector.Matches(labels.Set(service.Labels)) && port.Name == endpoint.Port {
					url := endpoint.Scheme + "://" + addresses[service.Spec.Selector["app.kubernetes.io/component"]] + "/metrics"
					all = append(all, target{service.Name, url, account.Config.BearerToken, &http.Client{Transport: transport}})
				}
			}
		}
	}
	Expect(all).To(HaveLen(len(addresses)))
	return all
}

// scrape returns no metrics unless the status is 200.
func (t target) scrape() (status int, families map[string]*dto.MetricFamily) {
	GinkgoHelper()
	request := must(http.NewRequestWithContext(ctx, http.MethodGet, t.url, nil))
	if t.token != "" {
		request.Header.Set("Authorization", "Bearer "+t.token)
	}
	response, err := t.client.Do(request)
	Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return response.StatusCode, nil
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	return response.StatusCode, must(parser.TextToMetricFamilies(response.Body))
}

// apiServerMetrics returns the API server's metrics about the webhooks that it calls.
func apiServerMetrics() map[string]*dto.MetricFamily {
	GinkgoHelper()
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families := must(parser.TextToMetricFamilies(strings.NewReader(must(cluster.Kubectl(ctx, "", "get", "--raw", "/metrics")) + "\n")))
	maps.DeleteFunc(families, func(name string, _ *dto.MetricFamily) bool {
		return !strings.HasPrefix(name, "apiserver_admission_webhook_")
	})
	return families
}

// seriesOf adds the target labels that the queries use, as Prometheus would.
func seriesOf(job string, families map[string]*dto.MetricFamily) (all []series) {
	for name, family := range families {
		samples := must(expfmt.ExtractSamples(&expfmt.DecodeOptions{}, family))
		Expect(samples).NotTo(BeEmpty(), name)
		for _, sample := range samples {
			s := series{"job": job, "pod": job + "-0"}
			for label, value := range sample.Metric {
				s[string(label)] = string(value)
			}
			all = append(all, s)
		}
	}
	return all
}
