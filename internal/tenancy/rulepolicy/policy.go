// Package rulepolicy runs admission policies of config/policy without a cluster, with the API server's own compiler: each
// that has a variable `report`. It knows no rule: a policy says which kinds are judged, in which namespaces, and what is wrong with an object.
//
// The policies are built into the program, so one that cannot be read or compiled is a bug, and panics.
package rulepolicy

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apiserver/pkg/admission/plugin/cel"

	"github.com/hostfence/hostfence/config/policy"
	"github.com/hostfence/hostfence/internal/scheme"
)

var (
	reporters = sync.OnceValue(readReporters)
	kinds     = sync.OnceValue(findKinds)
)

// A reporter is a policy that has the variable `report`.
type reporter struct {
	resources  []admissionv1.NamedRuleWithOperations
	namespaces labels.Selector
	// canWarn and canDeny say whether a binding of the policy has that action.
	canWarn, canDeny bool
	// compiled waits for the first object to judge, since compiling takes longer than most commands do.
	compiled func() cel.ConditionEvaluator
}

func readReporters() (all []*reporter) {
	policies, bindings, err := policy.Manifests()
	utilruntime.Must(err)
	for _, p := range policies {
		if !slices.ContainsFunc(p.Spec.Variables, func(v admissionv1.Variable) bool { return v.Name == "report" }) {
			continue
		}
		selector, err := metav1.LabelSelectorAsSelector(p.Spec.MatchConstraints.NamespaceSelector)
		utilruntime.Must(err)
		can := func(action admissionv1.ValidationAction) bool {
			return slices.ContainsFunc(bindings, func(b admissionv1.ValidatingAdmissionPolicyBinding) bool {
				return b.Spec.PolicyName == p.Name && slices.Contains(b.Spec.ValidationActions, action)
			})
		}
		all = append(all, &reporter{
			resources: p.Spec.MatchConstraints.ResourceRules, namespaces: selector, canWarn: can(admissionv1.Warn), canDeny: can(admissionv1.Deny),
			compiled: sync.OnceValue(func() cel.ConditionEvaluator { return compile(p.Spec.Variables, "variables.report") }),
		})
	}
	return all
}

func (r *reporter) appliesTo(namespace *corev1.Namespace) bool {
	return r.namespaces.Matches(labels.Set(namespace.Labels))
}

// Kind is a kind that a policy judges.
type Kind struct {
	schema.GroupVersionKind
	Resource  schema.GroupVersionResource
	goType    reflect.Type
	reporters []*reporter
}

// New returns an empty object of the kind.
func (k Kind) New() runtime.Object { return reflect.New(k.goType).Interface().(runtime.Object) }

// IsStored is false for a Binding, which can only be created, and never read.
func (k Kind) IsStored() bool { return k.goType != reflect.TypeFor[corev1.Binding]() }

// Kinds are in the policies' order, each in version v1. Do not change the slice.
func Kinds() []Kind { return kinds() }

// Find returns false for a kind that no policy judges.
func Find(kind schema.GroupKind) (Kind, bool) {
	i := slices.IndexFunc(kinds(), func(k Kind) bool { return k.GroupKind() == kind })
	if i < 0 {
		return Kind{}, false
	}
	return kinds()[i], true
}

func findKinds() (all []Kind) {
	goTypes := scheme.New().AllKnownTypes()
	kindOf := map[schema.GroupVersionResource]schema.GroupVersionKind{}
	for kind := range goTypes {
		// The library's guess is right for ingresses, and a plain s for gateways.
		plural, singular := meta.UnsafeGuessKindToResource(kind)
		kindOf[plural], kindOf[kind.GroupVersion().WithResource(singular.Resource+"s")] = kind, kind
	}
	for _, r := range reporters() {
		for _, rule := range r.resources {
			for _, name := range rule.Resources {
				resource := schema.GroupVersionResource{Group: rule.APIGroups[0], Version: "v1", Resource: name}
				if i := slices.IndexFunc(all, func(k Kind) bool { return k.Resource == resource }); i >= 0 {
					all[i].reporters = append(all[i].reporters, r)
				} else if kind, known := kindOf[resource]; known {
					all = append(all, Kind{kind, resource, goTypes[kind], []*reporter{r}})
				} else if !strings.Contains(name, "/") {
					panic("the scheme has no kind for " + resource.String())
				}
			}
		}
	}
	return all
}
