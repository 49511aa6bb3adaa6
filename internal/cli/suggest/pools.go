package suggest

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/tenancy/rulepolicy"
)

// usedPools are the node pools that a group's workloads select or tolerate without leave.
type usedPools struct {
	names []string
	// named is the first object that names a pool, and everyPool the first whose operator reaches them all.
	named, everyPool string
	// passesTaints is set if a workload needs the level privileged to get onto a node.
	passesTaints bool
}

// add takes a violation of nodePools by the Pod. It returns where to name the object, or nil for one that only lacks a selector.
func (u *usedPools) add(v rulepolicy.Violation, pod *corev1.PodSpec) *string {
	switch {
	case strings.HasSuffix(v.Field, ".operator"):
		return &u.everyPool
	case v.Value == "" || strings.HasSuffix(v.Field, ".nodeName"):
		return nil
	}
	u.names = extend(u.names, poolsOf(pod))
	return &u.named
}

// poolsOf returns every pool that the Pod names. A denial has only the first of each term.
func poolsOf(pod *corev1.PodSpec) []string {
	all := []string{pod.NodeSelector[v1beta3.PoolKey]}
	for _, t := range pod.Tolerations {
		if t.Key == v1beta3.PoolKey {
			all = append(all, t.Value)
		}
	}
	if pod.Affinity == nil || pod.Affinity.NodeAffinity == nil || pod.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution == nil {
		return all
	}
	for _, term := range pod.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms {
		for _, e := range term.MatchExpressions {
			if e.Key == v1beta3.PoolKey && e.Operator == corev1.NodeSelectorOpIn {
				all = append(all, e.Values...)
			}
		}
	}
	return all
}

// draft lists the pools and the common nodes, unless the spec has a list.
func (u *usedPools) draft(spec *v1beta3.TenantSpec) (notes []string) {
	if u.named != "" && (spec.NodePools == nil || len(spec.NodePools.Allowed) == 0) {
		spec.NodePools = &v1beta3.AllowList{Allowed: sets.List(sets.New(u.names...).Insert(""))}
		notes = append(notes, u.named+` needs nodePools, which lists every pool in use. Remove those that are another team's, and "" to keep Pods off the common nodes.`)
		if u.passesTaints {
			notes = append(notes, "With nodePools, a Pod with nodeName or a toleration without a key must select its pool, even if it is privileged.")
		}
	}
	if u.everyPool != "" {
		notes = append(notes, u.everyPool+" reaches every node pool, which no Tenant permits. Name the pools there.")
	}
	return notes
}
