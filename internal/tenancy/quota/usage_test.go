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
	devices := func(requests string) Usage {
		return DeviceUsage(decode[DeviceClaim](t, "spec: {devices: {requests: "+requests+"}}"))
	}
	const (
		gpus    = "gpu.deviceclass.resource.k8s.io/devices"
		crosses = "scopes: [CrossNamespacePodAffinity]"
		gold    = "hard: {requests.storage: 9}\nscopeSelector: {matchExpressions: [{scopeName: VolumeAttributesClass, operator: In, values: [gold]}]}"
		pods    = "hard: {pods: 9}\n"
		notHigh = "scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: NotIn, values: [high]}]}"
		high    = "scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}]}"
	)
	for sentence, c := range map[string]struct {
		spec         string
		next, before Usage
		want, extra  string
	}{
		"a Pod counts its largest phase, and its overhead": {
			spec: "hard: {cpu: 9, requests.cpu: 9, limits.memory: 9Gi, requests.example.com/gpu: 9, count/pods: 9, secrets: 9}",
			next: pod(`spec: {overhead: {cpu: 100m}, initContainers: [{resources: {requests: {cpu: 2}}}], ` +
				`containers: [{resources: {requests: {cpu: 1, example.com/gpu: 1}, limits: {memory: 1Gi}}}]}`),
			want: "count/pods=1,cpu=2100m,limits.memory=1Gi,requests.cpu=2100m,requests.example.com/gpu=1"},
		"a resize counts the difference": {spec: "hard: {cpu: 9, pods: 9}", want: "cpu=2",
			before: pod("spec: {containers: [{resources: {requests: {cpu: 1}}}]}"), next: pod("spec: {containers: [{resources: {requests: {cpu: 3}}}]}")},
		"a Pod in the scope counts": {spec: pods + "scopes: [BestEffort, NotTerminating]", next: pod("status: {qosClass: BestEffort}"), want: "pods=1"},
		"one outside it does not":   {spec: pods + "scopes: [BestEffort]", next: pod("status: {qosClass: Burstable}")},
		"one that enters it does":   {spec: pods + "scopes: [Terminating]", before: pod("{}"), next: pod("spec: {activeDeadlineSeconds: 5}"), want: "pods=1"},
		"a selected class counts":   {spec: pods + high, next: pod("spec: {priorityClassName: high}"), want: "pods=1"},
		"another class does not":    {spec: pods + high, next: pod("spec: {priorityClassName: low}")},
		"nor does an excluded one":  {spec: pods + notHigh, next: pod("spec: {priorityClassName: high}")},
		"no class is not excluded":  {spec: pods + notHigh, next: pod("{}"), want: "pods=1"},
		"affinity within the namespace does not cross": {spec: pods + crosses,
			next: pod("spec: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{}]}}}")},
		"a preference against another one does": {spec: pods + crosses, want: "pods=1",
			next: pod("spec: {affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{podAffinityTerm: {namespaceSelector: {}}}]}}}")},
		"a Pod's own resources count, and huge pages": {spec: "hard: {cpu: 9, hugepages-2Mi: 1Gi, requests.hugepages-2Mi: 1Gi}",
			next: pod("spec: {resources: {requests: {cpu: 3}}, containers: [{resources: {requests: {cpu: 1, hugepages-2Mi: 4Mi}}}]}"),
			want: "cpu=3,hugepages-2Mi=4Mi,requests.hugepages-2Mi=4Mi"},
		"what a resize moves between containers may count": {spec: "hard: {cpu: 9}", extra: "cpu=2",
			before: pod("spec: {containers: [{resources: {requests: {cpu: 3}}}, {resources: {requests: {cpu: 1}}}]}"),
			next:   pod("spec: {containers: [{resources: {requests: {cpu: 1}}}, {resources: {requests: {cpu: 3}}}]}")},
		"a claim that takes the selected attributes counts whole": {spec: gold, want: "requests.storage=2",
			before: claim("spec: {resources: {requests: {storage: 2}}}"), next: claim("spec: {volumeAttributesClassName: gold, resources: {requests: {storage: 2}}}")},
		"one that still has them counts too": {spec: gold, want: "requests.storage=2",
			next: claim("{spec: {volumeAttributesClassName: tin, resources: {requests: {storage: 2}}}, status: {currentVolumeAttributesClassName: gold}}")},
		"one with other attributes does not": {spec: gold, next: claim("spec: {volumeAttributesClassName: tin, resources: {requests: {storage: 2}}}")},
		"devices count by class, in the old form and the new": {spec: "hard: {" + gpus + ": 99, count/resourceclaims.resource.k8s.io: 9}",
			next: devices("[{deviceClassName: gpu, count: 1}, {exactly: {deviceClassName: gpu, allocationMode: All}}, {exactly: {deviceClassName: nic, count: 4}}]"),
			want: "count/resourceclaims.resource.k8s.io=1," + gpus + "=33"},
		"alternatives count the largest": {spec: "hard: {" + gpus + ": 9}", want: gpus + "=3",
			next: devices("[{firstAvailable: [{deviceClassName: gpu, count: 2}, {deviceClassName: gpu, count: 3}, {deviceClassName: gpu, count: 1}]}]")},
		"devices may count as extended resources": {
			spec:  "hard: {requests.cpu: 9, requests.example.com/gpu: 9, requests.deviceclass.resource.kubernetes.io/gpu: 9, requests.deviceclass.resource.kubernetes.io/tpu: 9}",
			next:  devices("[{exactly: {deviceClassName: gpu, count: 2}}, {exactly: {deviceClassName: nic, count: 1}}]"),
			extra: "requests.deviceclass.resource.kubernetes.io/gpu=2,requests.example.com/gpu=3"},
		"a tag may make its ImageStream": {spec: "hard: {openshift.io/imagestreams: 9}", extra: "openshift.io/imagestreams=1",
			next: Count(schema.GroupResource{Group: "image.openshift.io", Resource: "imagestreamtags"})},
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
			amounts, extra := Growth(&corev1.ResourceQuota{Spec: *decode[corev1.ResourceQuotaSpec](t, c.spec)}, c.next, c.before)
			g.Expect(format(amounts)).To(Equal(c.want))
			g.Expect(format(extra)).To(Equal(c.extra))
		})
	}
}
