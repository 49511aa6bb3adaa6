package rules

import (
	"fmt"
	"maps"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
)

const (
	// onlyPoolLabel names the pool on which every Pod of the namespace must run.
	onlyPoolLabel = prefix + "onlyPool"

	// The API server's plugins PodNodeSelector and PodTolerationRestriction add these to each new Pod. OpenShift runs both.
	nodeSelector       = "scheduler.alpha.kubernetes.io/node-selector"
	defaultTolerations = "scheduler.alpha.kubernetes.io/defaultTolerations"
	// OpenShift ignores projectSelector in a namespace that has nodeSelector.
	projectSelector = "openshift.io/node-selector"
)

// OnlyPool returns the pool that the cluster is asked to fill in. It is empty if Pods have a choice,
// and under Warn, which must neither move nor refuse a Pod.
func (r *Rules) OnlyPool() string {
	if r.Mode == v1beta3.ModeWarn {
		return ""
	}
	pool, _ := strconv.Unquote(r.annotations[prefix+"nodePools"]) // It fails for any other number of entries.
	return pool
}

// SetPlacement asks the cluster to fill in the pool that the namespace's rules name, if any. It replaces and hides nobody else's annotation.
func SetPlacement(ns *metav1.ObjectMeta) {
	for key, value := range placementFor(ns.Labels[onlyPoolLabel]) {
		if _, taken := ns.Annotations[key]; !taken && (key != nodeSelector || ns.Annotations[projectSelector] == "") {
			metav1.SetMetaDataAnnotation(ns, key, value)
		}
	}
}

// Placement returns the annotations that SetPlacement wrote, and that nobody has changed since.
func Placement(ns *metav1.ObjectMeta) map[string]string {
	own := placementFor(ns.Labels[onlyPoolLabel])
	maps.DeleteFunc(own, func(key, value string) bool { return ns.Annotations[key] != value })
	return own
}

// HasOnlyPool reports whether a namespace with these labels has something for ClearPlacement to remove.
func HasOnlyPool(labels map[string]string) bool { return labels[onlyPoolLabel] != "" }

// ClearPlacement removes what Placement returns, and the label that names the pool. So the same annotations
// are somebody else's if they are set again. Call it before the namespace's rules change.
func ClearPlacement(ns *metav1.ObjectMeta) {
	for key := range Placement(ns) {
		delete(ns.Annotations, key)
	}
	delete(ns.Labels, onlyPoolLabel)
}

// AboutPlacement reports whether a cluster may fill in a Pod's selector or tolerations from this annotation of its namespace.
func AboutPlacement(key string) bool {
	return key == projectSelector || key == nodeSelector || key == defaultTolerations
}

func placementFor(pool string) map[string]string {
	if pool == "" {
		return nil
	}
	return map[string]string{
		nodeSelector:       v1beta3.PoolKey + "=" + pool,
		defaultTolerations: fmt.Sprintf(`[{"key":%q,"operator":"Equal","value":%q}]`, v1beta3.PoolKey, pool),
	}
}
