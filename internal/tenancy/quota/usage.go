package quota

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime/schema"
	podresource "k8s.io/component-helpers/resource"
	"k8s.io/utils/ptr"
)

// Usage is what Kubernetes will book for one object. Its own evaluators are in k8s.io/kubernetes, which cannot be imported.
// A mistake here can refuse an object, but never overshoots a budget. The zero Usage is that of no object.
type Usage struct {
	amounts corev1.ResourceList
	// scopes has the values with which the object is in each scope. A scope that takes no value is there only if the
	// object is in it, and then has "". One that takes values is there for every object of its kind.
	scopes map[corev1.ResourceQuotaScope][]string
	// perhaps, if set, returns the most that a write can book, where that depends on Kubernetes's version or on other objects.
	perhaps func(before Usage, limits corev1.ResourceList) corev1.ResourceList
	// containers are a Pod's.
	containers []corev1.Container
}

const (
	countPrefix = "count/"
	// openShiftImageStreams is OpenShift's own name for count/imagestreams.image.openshift.io.
	openShiftImageStreams = "openshift.io/imagestreams"
)

// shortCounts returns the names without countPrefix that limit a number of objects, by resource.
func shortCounts() map[string]corev1.ResourceName {
	return map[string]corev1.ResourceName{
		"configmaps": corev1.ResourceConfigMaps, "secrets": corev1.ResourceSecrets, "resourcequotas": corev1.ResourceQuotas,
		"replicationcontrollers": corev1.ResourceReplicationControllers, "imagestreams.image.openshift.io": openShiftImageStreams,
	}
}

// CountsOtherKind reports whether the limit is on the number of objects other than Pods, PersistentVolumeClaims, Services and ResourceClaims.
func CountsOtherKind(name corev1.ResourceName) bool {
	if counted, isCount := strings.CutPrefix(string(name), countPrefix); isCount {
		return !slices.Contains([]string{"pods", "persistentvolumeclaims", "services", DeviceClaims}, counted)
	}
	return slices.Contains(slices.Collect(maps.Values(shortCounts())), name)
}

// AddTo returns the total with the object's amounts, whatever its scopes.
func (u Usage) AddTo(total corev1.ResourceList) corev1.ResourceList { return sum(total, u.amounts) }

func number(n int) resource.Quantity { return *resource.NewQuantity(int64(n), resource.DecimalSI) }

// Count is the Usage of an object that is only counted.
func Count(of schema.GroupResource) Usage {
	amounts := corev1.ResourceList{corev1.ResourceName(countPrefix + of.String()): number(1)}
	if short, has := shortCounts()[of.String()]; has {
		amounts[short] = number(1)
	}
	u := Usage{amounts: amounts}
	if of.Group == "image.openshift.io" && slices.Contains([]string{"imagestreamimports", "imagestreamtags", "imagetags"}, of.Resource) {
		// Each of these makes its ImageStream, if that is missing.
		u.perhaps = func(Usage, corev1.ResourceList) corev1.ResourceList {
			return corev1.ResourceList{openShiftImageStreams: number(1)}
		}
	}
	return u
}

// PodUsage takes a Pod as a validating webhook gets it, with its defaults and its QoS class.
func PodUsage(pod *corev1.Pod) Usage {
	u := Count(corev1.Resource("pods"))
	if pod.Status.Phase != corev1.PodSucceeded && pod.Status.Phase != corev1.PodFailed {
		u.amounts[corev1.ResourcePods] = number(1)
		options := podresource.PodResourcesOptions{UseStatusResources: true}
		maps.Copy(u.amounts, compute(podresource.PodRequests(pod, options), podresource.PodLimits(pod, options)))
		u.containers = slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers)
		u.perhaps = func(before Usage, _ corev1.ResourceList) corev1.ResourceList {
			return raised(u.containers, before.containers)
		}
	}

	lifetime, class := corev1.ResourceQuotaScopeNotTerminating, corev1.ResourceQuotaScopeNotBestEffort
	if pod.Spec.ActiveDeadlineSeconds != nil {
		lifetime = corev1.ResourceQuotaScopeTerminating
	}
	if pod.Status.QOSClass == corev1.PodQOSBestEffort {
		class = corev1.ResourceQuotaScopeBestEffort
	}
	u.scopes = map[corev1.ResourceQuotaScope][]string{
		lifetime: {""}, class: {""}, corev1.ResourceQuotaScopePriorityClass: nonEmpty(pod.Spec.PriorityClassName),
	}
	if affinity := pod.Spec.Affinity; affinity != nil &&
		(crossesNamespaces(affinity.PodAffinity) || crossesNamespaces((*corev1.PodAffinity)(affinity.PodAntiAffinity))) {
		u.scopes[corev1.ResourceQuotaScopeCrossNamespacePodAffinity] = []string{""}
	}
	return u
}

// compute gives requests and limits the names that a ResourceQuota has for them.
func compute(requests, limits corev1.ResourceList) corev1.ResourceList {
	amounts := corev1.ResourceList{}
	for name, amount := range requests {
		amounts["requests."+name] = amount
		if !strings.Contains(string(name), "/") {
			amounts[name] = amount
		}
	}
	for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourceEphemeralStorage} {
		amounts["limits."+name] = limits[name]
	}
	return amounts
}

// raised adds up what a resize gives each container. Kubernetes 1.34 does not set what it takes from another against that.
func raised(next, before []corev1.Container) (total corev1.ResourceList) {
	for i := range min(len(next), len(before)) {
		is, was := next[i].Resources, before[i].Resources
		total = sum(total, Above(compute(is.Requests, is.Limits), compute(was.Requests, was.Limits)))
	}
	return total
}

func crossesNamespaces(affinity *corev1.PodAffinity) bool {
	crosses := func(t corev1.PodAffinityTerm) bool { return len(t.Namespaces) > 0 || t.NamespaceSelector != nil }
	return affinity != nil && (slices.ContainsFunc(affinity.RequiredDuringSchedulingIgnoredDuringExecution, crosses) ||
		slices.ContainsFunc(affinity.PreferredDuringSchedulingIgnoredDuringExecution, func(t corev1.WeightedPodAffinityTerm) bool { return crosses(t.PodAffinityTerm) }))
}

func nonEmpty(values ...string) []string {
	return slices.DeleteFunc(values, func(value string) bool { return value == "" })
}

// ClaimUsage is that of a PersistentVolumeClaim.
func ClaimUsage(claim *corev1.PersistentVolumeClaim) Usage {
	u := Count(corev1.Resource("persistentvolumeclaims"))
	size := larger(*claim.Spec.Resources.Requests.Storage(), *claim.Status.AllocatedResources.Storage()).DeepCopy()
	size.RoundUp(0)
	prefixes := []string{""}
	if class := cmp.Or(claim.Annotations[corev1.BetaStorageClassAnnotation], ptr.Deref(claim.Spec.StorageClassName, "")); class != "" {
		prefixes = append(prefixes, class+".storageclass.storage.k8s.io/")
	}
	for _, prefix := range prefixes {
		u.amounts[corev1.ResourceName(prefix)+corev1.ResourcePersistentVolumeClaims] = number(1)
		u.amounts[corev1.ResourceName(prefix)+corev1.ResourceRequestsStorage] = size
	}
	u.scopes = map[corev1.ResourceQuotaScope][]string{corev1.ResourceQuotaScopeVolumeAttributesClass: nonEmpty(
		ptr.Deref(claim.Spec.VolumeAttributesClassName, ""), ptr.Deref(claim.Status.CurrentVolumeAttributesClassName, ""),
		ptr.Deref(claim.Status.ModifyVolumeStatus, corev1.ModifyVolumeStatus{}).TargetVolumeAttributesClassName)}
	return u
}

// ServiceUsage is that of a Service.
func ServiceUsage(service *corev1.Service) Usage {
	u := Count(corev1.Resource("services"))
	u.amounts[corev1.ResourceServices] = number(1)
	ports := service.Spec.Ports
	switch service.Spec.Type {
	case corev1.ServiceTypeLoadBalancer:
		u.amounts[corev1.ResourceServicesLoadBalancers] = number(1)
		if allocate := service.Spec.AllocateLoadBalancerNodePorts; allocate != nil && !*allocate {
			ports = slices.DeleteFunc(slices.Clone(ports), func(p corev1.ServicePort) bool { return p.NodePort == 0 })
		}
	case corev1.ServiceTypeNodePort:
	default:
		ports = nil
	}
	u.amounts[corev1.ResourceServicesNodePorts] = number(len(ports))
	return u
}
