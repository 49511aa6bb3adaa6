package quota

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"
)

func decode[T any](t *testing.T, text string) *T {
	t.Helper()
	object := new(T)
	NewWithT(t).Expect(yaml.UnmarshalStrict([]byte(text), object)).To(Succeed())
	return object
}

func TestGrowth(t *testing.T) {
	pod := func(text string) Usage { return PodUsage(decode[corev1.Pod](t, text)) }
	claim := func(text string) Usage { return ClaimUsage(decode[corev1.PersistentVolumeClaim](t, text)) }
	service := func(text string) Usage { return ServiceUsage(decode[corev1.Service](t, text)) }
	const (
		pods    = "hard: {pods: 9}\n"
		notHigh = "scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: NotIn, values: [high]}]}"
		high    = "scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}]}"
	)
	for sentence, c := range map[string]struct {
		spec         string
		next, before Usage
		want         string
		uncertain    bool
	}{
		"a Pod counts its largest phase, and its overhead": {
			spec: "hard: {cpu: 9, requests.cpu: 9, limits.memory: 9Gi, requests.example.com/gpu: 9, count/pods: 9, secrets: 9}",
			next: pod(`spec: {overhead: {cpu: 100m}, initContainers: [{resources: {requests: {cpu: 2}}}], ` +
				`containers: [{resources: {requests: {cpu: 1, example.com/gpu: 1}, limits: {memory: 1Gi}}}]}`),
			want: "count/pods=1,cpu=2100m,limits.memory=1Gi,requests.cpu=2100m,requests.example.com/gpu=1"},
		"a resize counts the difference": {spec: "hard: {cpu: 9, pods: 9}", want: "cpu=2",
			before: pod("spec: {containers: [{resources: {requests: {cpu: 1}}}]}"), next: pod("spec: {containers: [{resources: {requests: {cpu: 3}}}]}")},
		"a Pod in the scope counts":  {spec: pods + "scopes: [BestEffort, NotTerminating]", next: pod("status: {qosClass: BestEffort}"), want: "pods=1"},
		"one outside it does not":    {spec: pods + "scopes: [BestEffort]", next: pod("status: {qosClass: Burstable}")},
		"one that enters it does":    {spec: pods + "scopes: [Terminating]", before: pod("{}"), next: pod("spec: {activeDeadlineSeconds: 5}"), want: "pods=1"},
		"a selected class counts":    {spec: pods + high, next: pod("spec: {priorityClassName: high}"), want: "pods=1"},
		"another class does not":     {spec: pods + high, next: pod("spec: {priorityClassName: low}")},
		"nor does an excluded one":   {spec: pods + notHigh, next: pod("spec: {priorityClassName: high}")},
		"no class is not excluded":   {spec: pods + notHigh, next: pod("{}"), want: "pods=1"},
		"affinity is left undecided": {spec: pods + "scopes: [CrossNamespacePodAffinity]", next: pod("spec: {affinity: {}}"), want: "pods=1", uncertain: true},
		"a claim counts for its class too": {
			spec: "hard: {requests.storage: 9Gi, fast.storageclass.storage.k8s.io/persistentvolumeclaims: 9, slow.storageclass.storage.k8s.io/requests.storage: 9Gi}",
			next: claim("spec: {storageClassName: fast, resources: {requests: {storage: 2Gi}}}"),
			want: "fast.storageclass.storage.k8s.io/persistentvolumeclaims=1,requests.storage=2Gi"},
		"a claim is in no scope of Pods": {spec: "hard: {count/persistentvolumeclaims: 9}\n" + notHigh, next: claim("{}")},
		"a new type counts its node ports": {spec: "hard: {services: 9, services.nodeports: 9, services.loadbalancers: 9}",
			before: service("spec: {ports: [{}, {}]}"), next: service("spec: {type: LoadBalancer, ports: [{}, {}]}"), want: "services.loadbalancers=1,services.nodeports=2"},
		"unless none is allocated": {spec: "hard: {services.nodeports: 9}", want: "services.nodeports=1",
			next: service("spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, ports: [{}, {nodePort: 30000}]}")},
		"a Secret has two names":  {spec: "hard: {secrets: 9, count/secrets: 9}", next: Count(corev1.Resource("secrets")), want: "count/secrets=1,secrets=1"},
		"another group's has not": {spec: "hard: {secrets: 9}", next: Count(schema.GroupResource{Group: "example.com", Resource: "secrets"})},
		"a count is in no scope":  {spec: "hard: {count/secrets: 9}\nscopes: [NotTerminating]", next: Count(corev1.Resource("secrets"))},
	} {
		t.Run(sentence, func(t *testing.T) {
			g := NewWithT(t)
			amounts, certain := Growth(&corev1.ResourceQuota{Spec: *decode[corev1.ResourceQuotaSpec](t, c.spec)}, c.next, c.before)
			g.Expect(format(amounts)).To(Equal(c.want))
			g.Expect(certain).To(Equal(!c.uncertain))
		})
	}
}
