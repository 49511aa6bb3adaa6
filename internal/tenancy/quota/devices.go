package quota

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// DeviceClaims is the resource of ResourceClaims, with its group.
const DeviceClaims = "resourceclaims." + resourcev1.GroupName

// DeviceClaim is what counts of a ResourceClaim, in any version of its API.
type DeviceClaim struct {
	Spec struct {
		Devices struct {
			Requests []deviceRequest `json:"requests"`
		} `json:"devices"`
	} `json:"spec"`
}

// deviceRequest is a request or one of its alternatives. Before v1beta2, a request had the fields of Exactly itself.
type deviceRequest struct {
	Class          corev1.ResourceName             `json:"deviceClassName"`
	Mode           resourcev1.DeviceAllocationMode `json:"allocationMode"`
	Count          int                             `json:"count"`
	Exactly        *deviceRequest                  `json:"exactly"`
	FirstAvailable []deviceRequest                 `json:"firstAvailable"`
}

// byClass returns the most devices that the request can get of each class.
func (r deviceRequest) byClass() corev1.ResourceList {
	switch {
	case r.Exactly != nil:
		return r.Exactly.byClass()
	case len(r.FirstAvailable) > 0:
		var most corev1.ResourceList
		for _, alternative := range r.FirstAvailable {
			most = sum(most, Above(alternative.byClass(), most))
		}
		return most
	case r.Mode == resourcev1.DeviceAllocationModeAll:
		return corev1.ResourceList{r.Class: number(resourcev1.AllocationResultsMaxSize)}
	default:
		return corev1.ResourceList{r.Class: number(r.Count)}
	}
}

// DeviceUsage is that of a ResourceClaim.
func DeviceUsage(claim *DeviceClaim) Usage {
	var byClass corev1.ResourceList
	for _, request := range claim.Spec.Devices.Requests {
		byClass = sum(byClass, request.byClass())
	}
	u := Count(schema.ParseGroupResource(DeviceClaims))
	var total resource.Quantity
	for class, devices := range byClass {
		u.amounts[class+corev1.ResourceName(corev1.ResourceClaimsPerClass)], total = devices, plus(total, devices)
	}
	// With the feature DRAExtendedResource, devices also count as extended resources: under the name of their class, and under one that the class chooses.
	u.perhaps = func(_ Usage, limits corev1.ResourceList) corev1.ResourceList {
		extended := corev1.ResourceList{}
		for name := range limits {
			if class, ofClass := strings.CutPrefix(string(name), corev1.ResourceImplicitExtendedClaimsPerClass); ofClass {
				extended[name] = byClass[corev1.ResourceName(class)]
			} else if strings.HasPrefix(string(name), corev1.DefaultResourceRequestsPrefix) && strings.Contains(string(name), "/") {
				extended[name] = total
			}
		}
		return extended
	}
	return u
}
