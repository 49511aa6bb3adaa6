package suggest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	psa "k8s.io/pod-security-admission/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/check"
	"github.com/hostfence/hostfence/internal/cli/cluster"
	"github.com/hostfence/hostfence/internal/tenancy/rulepolicy"
	"github.com/hostfence/hostfence/internal/tenancy/rules"
)

// Needs are what a group runs, and a Tenant refuses unless it says so.
type Needs struct {
	namespaces []string
	rules      *check.Rules
	// Each of these names the first object with that need.
	privileged, systemPriority, externalIPs string
	priorityClasses                         sets.Set[string]
	bindings                                refusedBindings
	pools                                   usedPools
}

// FetchNeeds reads what each group runs in these namespaces. The empty name means all.
func FetchNeeds(ctx context.Context, s *cluster.State, groups Groups, namespaces ...string) (map[string]*Needs, error) {
	all := map[string]*Needs{}
	for group, members := range groups.Members() {
		all[group] = &Needs{namespaces: members, rules: check.RulesOf(s, inForce(s, group)), priorityClasses: sets.New("")}
	}
	for _, kind := range rulepolicy.Kinds() {
		add := func(o client.Object) {
			if n := all[groups[o.GetNamespace()]]; n != nil {
				n.add(ctx, kind, o)
			}
		}
		for _, namespace := range namespaces {
			var err error
			if kind.Kind == "RoleBinding" {
				err = cluster.Each(ctx, s.Client, "RoleBindings", &rbacv1.RoleBindingList{}, namespace, add)
			} else if kind.Kind == "Service" || hasPods(kind.New()) {
				err = s.EachStored(ctx, kind, namespace, add)
			}
			if apierrors.IsForbidden(err) { // Only for RoleBindings: EachStored notes a refusal.
				for _, n := range all {
					n.bindings.hidden = true
				}
			} else if err != nil {
				return nil, err
			}
		}
	}
	return all, ctx.Err()
}

func hasPods(empty runtime.Object) bool {
	_, spec := check.PodOf(empty)
	_, optionalTemplate := empty.(*corev1.ReplicationController)
	return spec != nil || optionalTemplate
}

func (n *Needs) add(ctx context.Context, kind rulepolicy.Kind, o client.Object) {
	if b, isBinding := o.(*rbacv1.RoleBinding); isBinding {
		n.bindings.add(ctx, kind, b)
		return
	}
	_, spec := check.PodOf(o)
	if spec != nil {
		n.priorityClasses.Insert(spec.PriorityClassName)
	}
	for _, v := range n.rules.StoredViolations(ctx, kind, o) {
		var need *string
		switch {
		case v.Rule == "nodePools":
			need = n.pools.add(v, spec)
		case v.Reason == "NodeNotAllowed", v.Reason == check.ReasonPodSecurity && n.givesBaseline(o.GetNamespace()):
			need = &n.privileged
			n.pools.passesTaints = n.pools.passesTaints || v.Reason == "NodeNotAllowed"
		case v.Reason == "PriorityClassNotAllowed" && strings.HasPrefix(v.Value, "system-"):
			need = &n.systemPriority
		case v.Reason == "ExternalIPDenied":
			need = &n.externalIPs
		}
		if need != nil && *need == "" {
			*need = fmt.Sprintf("%s %s/%s (%s)", kind.Kind, o.GetNamespace(), o.GetName(), strings.TrimSpace(v.Field+" "+v.Value))
		}
	}
}

// givesBaseline is false for a namespace whose level is somebody else's, or the cluster's. That level held before there was a Tenant.
func (n *Needs) givesBaseline(namespace string) bool {
	own := rules.PodSecurityLabels(n.rules.WithPodSecurity(namespace))
	return own[psa.EnforceLevelLabel] == string(psa.LevelBaseline) || own[psa.WarnLevelLabel] == string(psa.LevelBaseline)
}

// draftRules permits what the group runs, and says why. It changes no field that is set.
func (n *Needs) draftRules(spec *v1beta3.TenantSpec) (notes []string) {
	if n.privileged != "" && spec.PodSecurity.Level == "" {
		spec.PodSecurity.Level = v1beta3.PodSecurityPrivileged
		notes = append(notes, n.privileged+" needs podSecurity.level: privileged, with which members can take over a node. Remove it once nothing needs it.")
		if stricter := slices.DeleteFunc(slices.Clone(n.namespaces), n.hasNoStricterLevel); len(stricter) > 0 {
			notes = append(notes, "privileged replaces the stricter level of "+strings.Join(stricter, ", ")+". To keep that, give what needs privileged a Tenant of its own.")
		}
	}
	if n.systemPriority != "" && (spec.PodPriorityClasses == nil || len(spec.PodPriorityClasses.Allowed) == 0) {
		spec.PodPriorityClasses = &v1beta3.AllowList{Allowed: sets.List(n.priorityClasses)}
		notes = append(notes, n.systemPriority+" needs podPriorityClasses, which lists every class in use. A Pod of a system- class can evict any other.")
	}
	if n.externalIPs != "" && spec.Network.DenyExternalIPs == nil {
		spec.Network.DenyExternalIPs = new(false)
		notes = append(notes, n.externalIPs+" needs denyExternalIPs: false, with which members can take the traffic for any address.")
	}
	return append(notes, n.pools.draft(spec)...)
}

// hasNoStricterLevel is false for a namespace whose level is not the Tenant's default, and which privileged would loosen.
func (n *Needs) hasNoStricterLevel(namespace string) bool {
	level := psa.Level(n.rules.WithPodSecurity(namespace).Labels[psa.EnforceLevelLabel])
	return level != psa.LevelRestricted && (level != psa.LevelBaseline || n.givesBaseline(namespace))
}
