package enforcement

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/config/policy"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/tenancy"
)

// conditions must all hold for the API server to call a webhook. The self-check compares their
// text, so after any edit it reports WebhookChanged until the installer and the managers are of one version.
type conditions []admissionv1.MatchCondition

const (
	specDiffers             = "object.?spec != oldObject.?spec"
	annotationsDiffer       = "object.metadata.?annotations != oldObject.metadata.?annotations"
	specOrAnnotationsDiffer = specDiffers + " || " + annotationsDiffer
	// keyDiffers compares the annotation that the variable key names.
	keyDiffers = "object.metadata.?annotations[?key] != oldObject.metadata.?annotations[?key]"
)

var (
	//go:embed host-change.cel
	hostChangeCEL string
	//go:embed annotation-change.cel
	annotationChangeCEL string

	commentLine = regexp.MustCompile(`(?m)^ *//.*\n`)
	// hyphenated is a step such as .?server-snippets, which CEL would read as a subtraction.
	hyphenated = regexp.MustCompile(`\.\?(\w+-[\w-]+)`)
)

func specChanges() admissionv1.MatchCondition {
	return admissionv1.MatchCondition{Name: "spec-changes", Expression: "oldObject == null || " + specDiffers}
}

// notJustFinalizing lets a finalizer be removed from a terminating object, so that deletion works while hostfence is down.
func notJustFinalizing() admissionv1.MatchCondition {
	return admissionv1.MatchCondition{Name: "not-just-finalizing", Expression: "!has(oldObject.metadata.deletionTimestamp) || " + specOrAnnotationsDiffer}
}

// statusMayChangeHosts holds if an annotation changes, or a Route's status gains a host.
// It never holds up OpenShift's routers, or anybody else who only repeats spec.host there.
func statusMayChangeHosts() admissionv1.MatchCondition {
	return admissionv1.MatchCondition{Name: "annotations-change", Expression: annotationsDiffer + " || " +
		"request.kind.kind == 'Route' && !('system:serviceaccounts:openshift-ingress' in request.userInfo.?groups.orValue([])) && " +
		"[object.?status.?ingress.orValue([])].exists(next, [oldObject.?status.?ingress.orValue([])].exists(stored, " +
		"size(next) > 64 || size(stored) > 64 || " +
		"next.exists(a, a.?host.orValue('') != '' && a.?host != object.spec.?host && !stored.exists(b, a.?host == b.?host))))"}
}

func annotatedClaimsChange() admissionv1.MatchCondition {
	return admissionv1.MatchCondition{Name: "claims-may-change", Expression: strings.NewReplacer(
		"DNS_KEYS", constantList(claims.DNSAnnotations()), "KEY_DIFFERS", keyDiffers, "SNIPPET_KEY", claims.SnippetKey,
	).Replace(withoutComments(annotationChangeCEL))}
}

func kindIn(sources []v1alpha1.HostSource) admissionv1.MatchCondition {
	var kinds []string
	for _, s := range sources {
		kinds = append(kinds, s.Kind+"."+s.Group)
	}
	return admissionv1.MatchCondition{Name: "listed-kind", Expression: "request.kind.kind + '.' + request.kind.group in " + escapedList(kinds)}
}

func changesToValueWithoutDomain(annotations []string) admissionv1.MatchCondition {
	return admissionv1.MatchCondition{Name: "listed-annotation-changes", Expression: escapedList(annotations) + ".exists(key, " +
		"object.metadata.?annotations[?key].hasValue() && " + keyDiffers + " && " +
		"!object.metadata.annotations[key].matches('" + claims.HasDomain + "'))"}
}

// membershipChanges holds if a namespace is new, or its tenant label or one of hostfence's annotations on it changes.
func membershipChanges() admissionv1.MatchCondition {
	const label = ".metadata.?labels[?'" + v1beta3.TenantLabel + "']"
	return admissionv1.MatchCondition{Name: "membership-changes", Expression: "oldObject == null || " +
		"object" + label + " != oldObject" + label + " || " + constantList(tenancy.Marks()) + ".exists(key, " + keyDiffers + ")"}
}

// bookedPastShare returns the conditions on which the policy hostfence-quota-share refuses a write.
var bookedPastShare = sync.OnceValue(func() conditions {
	policies, _, err := policy.Manifests()
	utilruntime.Must(err)
	i := slices.IndexFunc(policies, func(p admissionv1.ValidatingAdmissionPolicy) bool { return p.Name == "hostfence-quota-share" })
	return policies[i].Spec.MatchConditions
})

// notDryRun leaves out what books nothing.
func notDryRun() admissionv1.MatchCondition {
	return admissionv1.MatchCondition{Name: "not-a-dry-run", Expression: "!request.?dryRun.orValue(false)"}
}

// usageMayGrow holds for a new object, and for an update that can make it count for more, or in another scope.
func usageMayGrow() admissionv1.MatchCondition {
	return admissionv1.MatchCondition{Name: "usage-may-grow", Expression: "oldObject == null || request.?subResource.orValue('') == 'resize' || " +
		"['activeDeadlineSeconds', 'resources', 'storageClassName', 'volumeAttributesClassName', 'type', 'ports', 'allocateLoadBalancerNodePorts']" +
		".exists(field, object.spec[?field] != oldObject.spec[?field]) || request.?subResource.orValue('') == 'status' && " +
		"['allocatedResources', 'currentVolumeAttributesClassName', 'modifyVolumeStatus'].exists(field, object.?status[?field] != oldObject.?status[?field])"}
}

// onlyCounted leaves out the kinds that have another webhook, and those that Kubernetes never counts.
func onlyCounted() admissionv1.MatchCondition {
	return admissionv1.MatchCondition{Name: "only-counted", Expression: "!(request.resource.group in ['events.k8s.io', 'authorization.k8s.io']) && " +
		"!(request.resource.group == 'resource.k8s.io' && request.resource.resource == 'resourceclaims') && " +
		"!(request.resource.group == '' && request.resource.resource in ['pods', 'persistentvolumeclaims', 'services', 'secrets', 'events', 'bindings'])"}
}

// hostChange returns host-change.cel, with the parts that follow from the claims package filled in.
func hostChange() string {
	keys, prefixes := claims.AnnotationsRead()
	builtInKey := "key in " + constantList(keys)
	for _, prefix := range prefixes {
		builtInKey += " ||\n      key.lowerAscii().startsWith('" + prefix + "')"
	}
	var otherKinds []string
	for _, k := range claims.Kinds() {
		if len(k.Fields) > 0 {
			otherKinds = append(otherKinds, fmt.Sprintf("request.kind.group == '%s' && request.kind.kind == '%s' ?\n      %s :", k.Group, k.Kind, anyDiffers(k.SpecPaths())))
		}
	}
	return strings.NewReplacer("BUILT_IN_KEY", builtInKey, "HAS_DOMAIN", claims.HasDomain, "OTHER_KINDS", strings.Join(otherKinds, "\n    "),
		"SNIPPET_KEY", claims.SnippetKey, "REWRITE_SUFFIX", claims.RewriteSuffix, "UNSAFE_IN_PATH", claims.UnsafeInPath).
		Replace(withoutComments(hostChangeCEL))
}

// anyDiffers compares paths such as spec.routes[].match in the specs next and stored. A list within a list is compared whole, which bounds the cost.
func anyDiffers(paths []string) string {
	if len(paths) == 0 {
		return "false"
	}
	var terms []string
	for _, path := range paths {
		optional := strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(path, "spec"), "[]"), ".", ".?")
		optional = hyphenated.ReplaceAllString(optional, "[?'$1']")
		if parts := strings.Split(optional, "[]"); len(parts) == 1 {
			terms = append(terms, fmt.Sprintf("next%s != stored%[1]s", optional))
		} else {
			terms = append(terms, fmt.Sprintf("[[next, stored].map(spec, spec%s.orValue([]))].exists(both, "+
				"both.exists(list, size(list) > 256) || both[0].map(e, e%s) != both[1].map(e, e%[2]s))", parts[0], parts[1]))
		}
	}
	return strings.Join(terms, " ||\n      ")
}

func withoutComments(cel string) string {
	return strings.TrimSpace(commentLine.ReplaceAllString(cel, ""))
}

// constantList writes constants of ours as a CEL list. Text from the settings needs escapedList.
func constantList(items []string) string { return "['" + strings.Join(items, "', '") + "']" }

func escapedList(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = strconv.Quote(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
