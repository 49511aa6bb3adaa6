package check

import (
	"fmt"
	"slices"
	"sync"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	psaadmission "k8s.io/pod-security-admission/admission"
	psa "k8s.io/pod-security-admission/api"
	psapolicy "k8s.io/pod-security-admission/policy"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/tenancy/rulepolicy"
	"github.com/hostfence/hostfence/internal/tenancy/rules"
)

// ReasonPodSecurity is for a Pod that Kubernetes itself refuses.
const ReasonPodSecurity = "PodSecurityViolated"

var podSecurityChecks = sync.OnceValue(func() psapolicy.Evaluator {
	evaluator, err := psapolicy.NewEvaluator(psapolicy.DefaultChecks(), nil)
	utilruntime.Must(err)
	return evaluator
})

// PodOf returns a Pod, or an object's template for one. spec is nil for an object that has neither.
func PodOf(object runtime.Object) (meta *metav1.ObjectMeta, spec *corev1.PodSpec) {
	if object == nil {
		return nil, nil
	}
	meta, spec, _ = psaadmission.DefaultPodSpecExtractor{}.ExtractPodSpec(object) // Its error is for a kind without Pods.
	return meta, spec
}

// podSecurityViolations returns what Kubernetes holds against the object's Pods in the namespace, and did not against
// those of stored, which may be nil. The level that the namespace only warns of counts if it is the Tenant's.
func podSecurityViolations(ns *metav1.ObjectMeta, t *v1beta3.Tenant, object, stored runtime.Object) (all []rulepolicy.Violation) {
	meta, spec := PodOf(object)
	if spec == nil {
		return nil
	}
	open := psa.LevelVersion{Level: psa.LevelPrivileged, Version: psa.LatestVersion()}
	policy, _ := psa.PolicyToEvaluate(ns.Labels, psa.Policy{Enforce: open, Audit: open, Warn: open}) // A malformed label counts as restricted.
	level, enforced := policy.Enforce, true
	if t.Spec.RulesMode == v1beta3.ModeWarn && len(failedChecks(level, meta, spec)) == 0 && rules.PodSecurityLabels(ns).Has(psa.WarnLevelLabel) {
		level, enforced = policy.Warn, false
	}
	where := ""
	if level.Level == psa.Level(t.Spec.PodSecurity.Level) {
		where = t.Defaulted.Note("podSecurity.level")
	}
	var before []psapolicy.CheckResult
	if storedMeta, storedSpec := PodOf(stored); storedSpec != nil {
		before = failedChecks(level, storedMeta, storedSpec)
	}
	for _, failed := range failedChecks(level, meta, spec) {
		if slices.Contains(before, failed) {
			continue
		}
		needed := psa.LevelBaseline
		if len(failedChecks(psa.LevelVersion{Level: needed, Version: level.Version}, meta, spec)) > 0 {
			needed = psa.LevelPrivileged
		}
		all = append(all, rulepolicy.Violation{
			Field: podPath(object), Reason: ReasonPodSecurity, Value: failed.ForbiddenReason, AlwaysDenied: enforced,
			Detail: fmt.Sprintf("Pod Security %q refuses %s (%s).%s To permit it, the Tenant needs spec.podSecurity.level: %s.",
				level.String(), failed.ForbiddenReason, failed.ForbiddenDetail, where, needed),
		})
	}
	return all
}

func failedChecks(level psa.LevelVersion, meta *metav1.ObjectMeta, spec *corev1.PodSpec) []psapolicy.CheckResult {
	return slices.DeleteFunc(podSecurityChecks().EvaluatePod(level, meta, spec), func(r psapolicy.CheckResult) bool { return r.Allowed })
}

func podPath(object runtime.Object) string {
	switch object.(type) {
	case *corev1.Pod:
		return "spec"
	case *batchv1.CronJob:
		return "spec.jobTemplate.spec.template.spec"
	}
	return "spec.template.spec"
}
