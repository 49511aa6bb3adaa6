package quota

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Unsummed returns a sentence for each limit of a tenant's counted ResourceQuotas whose sum hostfence cannot hold.
// hasCRD takes a name such as "widgets.example.com".
func Unsummed(quotas []corev1.ResourceQuota, hasCRD func(name string) (bool, error)) (sentences []string, err error) {
	quotas = slices.DeleteFunc(slices.Clone(quotas), func(q corev1.ResourceQuota) bool { return q.Name != ObjectName })
	if len(quotas) == 0 {
		return nil, nil
	}
	for _, name := range names(quotas[0].Spec.Hard) {
		if !slices.ContainsFunc(quotas, func(q corev1.ResourceQuota) bool { _, counted := q.Status.Used[name]; return counted }) {
			sentences = append(sentences, string(name)+": Kubernetes counts no such resource; correct the name, or install the kind.")
			continue
		}
		resource, isCount := strings.CutPrefix(string(name), "count/")
		if _, group, _ := strings.Cut(resource, "."); !isCount || builtIn(group) {
			continue
		}
		if custom, err := hasCRD(resource); err != nil {
			return nil, err
		} else if !custom {
			sentences = append(sentences, string(name)+": an aggregated API server stores it without asking hostfence, so each namespace may use the whole count.")
		}
	}
	return sentences, nil
}

// builtIn reports whether the API group is served by Kubernetes's or OpenShift's API server, whose bookings are held to the share.
func builtIn(group string) bool {
	return !strings.Contains(group, ".") || strings.HasSuffix(group, ".k8s.io") || strings.HasSuffix(group, ".openshift.io")
}
