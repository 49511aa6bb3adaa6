package translate

import (
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	// placeholderGeneration marks a placeholder. The API server stores no negative generation.
	placeholderGeneration = -1
	// smallObject is the encoded size up to which an object takes little more memory than its placeholder.
	smallObject = 1024
)

// Reduce returns a Secret, ConfigMap, Service or EndpointSlice with only the fields that a translation reads.
// own is the gateway's namespace, whose Services and handovers stay whole. So does every other kind.
func Reduce(o Object, own string) Object {
	if IsPlaceholder(o) || keptWhole(o, own) {
		return o
	}
	switch o := o.(type) {
	case *corev1.Secret:
		return &corev1.Secret{ObjectMeta: identity(o), Type: o.Type, Data: onlyKeys(o.Data, corev1.TLSCertKey, corev1.TLSPrivateKeyKey)}
	case *corev1.ConfigMap:
		return &corev1.ConfigMap{ObjectMeta: identity(o), Data: onlyKeys(o.Data, CAKey)}
	case *corev1.Service:
		return &corev1.Service{ObjectMeta: identity(o), Spec: corev1.ServiceSpec{
			Type: o.Spec.Type, ClusterIP: o.Spec.ClusterIP, IPFamilies: o.Spec.IPFamilies, Ports: o.Spec.Ports,
		}}
	case *discoveryv1.EndpointSlice:
		slice := &discoveryv1.EndpointSlice{ObjectMeta: identity(o), Ports: o.Ports}
		for _, e := range o.Endpoints {
			if len(e.Addresses) > 0 {
				slice.Endpoints = append(slice.Endpoints, discoveryv1.Endpoint{Addresses: []string{e.Addresses[0]}, Conditions: e.Conditions})
			}
		}
		return slice
	}
	return o
}

// ReduceUnused is Reduce for an object that nothing may refer to. A Service or EndpointSlice that is not small becomes a placeholder, and
// so does the metadata of a Secret or ConfigMap. A placeholder has a name and a version, and no content. A translation treats its
// Reference as missing, and lists it in Result.Unread if it needs it.
func ReduceUnused(o Object, own string) Object {
	if keptWhole(o, own) {
		return o
	}
	placeholder := identity(o)
	placeholder.Generation = placeholderGeneration
	o = Reduce(o, own)
	switch o := o.(type) {
	case *metav1.PartialObjectMetadata:
		return &metav1.PartialObjectMetadata{TypeMeta: o.TypeMeta, ObjectMeta: placeholder}
	case *corev1.Service:
		if o.Size() > smallObject {
			return &corev1.Service{ObjectMeta: placeholder}
		}
	case *discoveryv1.EndpointSlice:
		if o.Size() > smallObject {
			return &discoveryv1.EndpointSlice{ObjectMeta: placeholder}
		}
	}
	return o
}

// IsPlaceholder reports whether ReduceUnused has taken the object's content.
func IsPlaceholder(o Object) bool { return o.GetGeneration() == placeholderGeneration }

func keptWhole(o Object, own string) bool {
	switch o := o.(type) {
	case *corev1.Service, *discoveryv1.EndpointSlice:
		return o.GetNamespace() == own
	case *corev1.ConfigMap:
		return o.Namespace == own && o.Name == HandoversName
	}
	_, referable := ReferenceTo(o)
	return !referable
}

func identity(o Object) metav1.ObjectMeta {
	id := metav1.ObjectMeta{Namespace: o.GetNamespace(), Name: o.GetName(), UID: o.GetUID(), ResourceVersion: o.GetResourceVersion(), CreationTimestamp: o.GetCreationTimestamp()}
	if _, isSlice := o.(*discoveryv1.EndpointSlice); isSlice {
		id.Labels = onlyKeys(o.GetLabels(), discoveryv1.LabelServiceName)
	}
	return id
}

func onlyKeys[V any](all map[string]V, keys ...string) (kept map[string]V) {
	for _, key := range keys {
		if value, has := all[key]; has {
			if kept == nil {
				kept = map[string]V{}
			}
			kept[key] = value
		}
	}
	return kept
}
