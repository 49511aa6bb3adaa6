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
)

// Usage is what Kubernetes will book for one object. Its own evaluators are in k8s.io/kubernetes, which cannot be imported.
// A mistake here can refuse an object, but never overshoots a budget. The zero Usage is that of no object.
type Usage struct {
	amounts corev1.ResourceList
	// scopes has the value of each scope that the object is in, or "" if the scope takes none.
	scopes map[corev1.ResourceQuotaScope]string
	// undecided says of a scope that only Kubernetes knows whether the object is in it. It is nil for a kind without scopes.
	undecided func(corev1.ResourceQuotaScope) bool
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

// CountsOtherKind reports whether the limit is on the number of objects other than Pods, PersistentVolumeClaims and Services.
func CountsOtherKind(name corev1.ResourceName) bool {
	if counted, isCount := strings.CutPrefix(string(name), countPrefix); isCount {
		return counted != "pods" && counted != "persistentvolumeclaims" && counted != "services"
	}
	return slices.Contains(slices.Collect(maps.Values(shortCounts())), name)
}

func number(n int) resource.Quantity { return *resource.NewQuantity(int64(n), resource.DecimalSI) }

// Count is the Usage of an object that is only counted.
func Count(of schema.GroupResource) Usage {
	amounts := corev1.ResourceList{corev1.ResourceName(countPrefix + of.String()): number(1)}
	if short, has := shortCounts()[of.String()]; has {
		amounts[short] = number(1)
	}
	return Usage{amounts: amounts}
}

// PodUsage takes a Pod as a validating webhook gets it, with its defaults and its QoS class.
func PodUsage(pod *corev1.Pod) Usage {
	u := Count(corev1.Resource("pods"))
	if pod.Status.Phase != corev1.PodSucceeded && pod.Status.Phase != corev1.PodFailed {
		u.amounts[corev1.ResourcePods] = number(1)
		options := podresource.PodResourcesOptions{UseStatusResources: true}
		for name, amount := range podresource.PodRequests(pod, options) {
			u.amounts["requests."+name] = amount
			if !strings.Contains(string(name), "/") {
				u.amounts[name] = amount
			}
		}
		limits := podresource.PodLimits(pod, options)
		for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourceEphemeralStorage} {
			u.amounts["limits."+name] = limits[name]
		}
	}

	lifetime, class := corev1.ResourceQuotaScopeNotTerminating, corev1.ResourceQuotaScopeNotBestEffort
	if pod.Spec.ActiveDeadlineSeconds != nil {
		lifetime = corev1.ResourceQuotaScopeTerminating
	}
	if pod.Status.QOSClass == corev1.PodQOSBestEffort {
		class = corev1.ResourceQuotaScopeBestEffort
	}
	u.scopes = map[corev1.ResourceQuotaScope]string{lifetime: "", class: ""}
	if pod.Spec.PriorityClassName != "" {
		u.scopes[corev1.ResourceQuotaScopePriorityClass] = pod.Spec.PriorityClassName
	}
	u.undecided = func(scope corev1.ResourceQuotaScope) bool {
		return scope == corev1.ResourceQuotaScopeCrossNamespacePodAffinity && pod.Spec.Affinity != nil
	}
	return u
}

// ClaimUsage is that of a PersistentVolumeClaim.
func ClaimUsage(claim *corev1.PersistentVolumeClaim) Usage {
	u := Count(corev1.Resource("persistentvolumeclaims"))
	size := larger(*claim.Spec.Resources.Requests.Storage(), *claim.Status.AllocatedResources.Storage()).DeepCopy()
	size.RoundUp(0)
	prefixes := []string{""}
	if class := cmp.Or(claim.Annotations[corev1.BetaStorageClassAnnotation], *cmp.Or(claim.Spec.StorageClassName, new(""))); class != "" {
		prefixes = append(prefixes, class+".storageclass.storage.k8s.io/")
	}
	for _, prefix := range prefixes {
		u.amounts[corev1.ResourceName(prefix)+corev1.ResourcePersistentVolumeClaims] = number(1)
		u.amounts[corev1.ResourceName(prefix)+corev1.ResourceRequestsStorage] = size
	}
	u.undecided = func(scope corev1.ResourceQuotaScope) bool {
		return scope == corev1.ResourceQuotaScopeVolumeAttributesClass
	}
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

// Growth returns what the ResourceQuota will book when an object's Usage changes from before to next.
// If that is not certain, it is the most that it can be.
func Growth(q *corev1.ResourceQuota, next, before Usage) (amounts corev1.ResourceList, certain bool) {
	in, certain := next.within(&q.Spec)
	if !in {
		return nil, true
	}
	if wasIn, _ := before.within(&q.Spec); !wasIn {
		before = Usage{}
	}
	amounts = Above(next.amounts, before.amounts)
	maps.DeleteFunc(amounts, func(name corev1.ResourceName, _ resource.Quantity) bool {
		_, limited := q.Spec.Hard[name]
		return !limited
	})
	return amounts, certain
}

func (u Usage) within(spec *corev1.ResourceQuotaSpec) (in, certain bool) {
	var terms []corev1.ScopedResourceSelectorRequirement
	for _, scope := range spec.Scopes {
		terms = append(terms, corev1.ScopedResourceSelectorRequirement{ScopeName: scope, Operator: corev1.ScopeSelectorOpExists})
	}
	if spec.ScopeSelector != nil {
		terms = append(terms, spec.ScopeSelector.MatchExpressions...)
	}
	certain = true
	for _, term := range terms {
		value, has := u.scopes[term.ScopeName]
		holds := has && (len(term.Values) == 0 || slices.Contains(term.Values, value))
		negated := term.Operator == corev1.ScopeSelectorOpNotIn || term.Operator == corev1.ScopeSelectorOpDoesNotExist
		switch {
		case u.undecided == nil:
			return false, true
		case u.undecided(term.ScopeName):
			certain = false
		case holds == negated:
			return false, true
		case negated && (u.scopes == nil || term.ScopeName != corev1.ResourceQuotaScopePriorityClass):
			return false, true // It is a scope of another kind.
		}
	}
	return true, certain
}
