package enforcement

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	networkingv1ac "k8s.io/client-go/applyconfigurations/networking/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
)

// RBAC cannot limit a POST to one name, but it can limit an apply that creates.
// +kubebuilder:rbac:groups=networking.k8s.io,resources=ingresses,resourceNames=hostfence-probe,verbs=create;patch
// +kubebuilder:rbac:groups="",resources=namespaces,verbs=create

// probeName is the name of the objects in the dry runs.
const probeName = "hostfence-probe"

// probe tries the host webhook. If there is no tenant's namespace to try it in, or something else
// refuses the Ingress first, such as a policy engine, it tries the namespace webhook.
// If the Ingress is admitted the check has failed, and the namespace webhook is tried only to get a manager's Answer.
func probe(ctx context.Context, c client.Client, namespace string) (Result, *Answer) {
	var ofIngress Result
	if namespace != "" {
		// A tenant may store an Ingress of this name. A new host each time keeps the dry run from being an update that changes nothing.
		ingress := networkingv1ac.Ingress(probeName, namespace).WithSpec(networkingv1ac.IngressSpec().
			WithRules(networkingv1ac.IngressRule().WithHost("probe-" + rand.String(12) + ".hostfence.invalid")))
		reply := c.Apply(ctx, ingress, client.DryRunAll, client.FieldOwner(probeName), client.ForceOwnership)
		result, answer := outcome(HostsWebhook, reply)
		if result.Reason == v1beta3.ReasonCheckFailed {
			// Over a stored Ingress the dry run is an update, which has a webhook of its own.
			result, answer = outcome(changedHostsWebhook, reply)
		}
		if result.Enforced() || result.Reason == v1beta3.ReasonWebhookUnreachable {
			return result, answer
		}
		ofIngress = result
	}
	labelled := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: probeName, Labels: map[string]string{v1beta3.TenantLabel: probeName}}}
	result, answer := outcome(namespacesWebhook, c.Create(ctx, labelled, client.DryRunAll))
	switch {
	case ofIngress.Reason == v1beta3.ReasonProbeAdmitted:
		return ofIngress, answer
	case result.Status == ofIngress.Status:
		result.Cause = ofIngress.Cause + "; " + result.Cause
	}
	return result, answer
}

// outcome reads the API server's reply to a dry run that the webhook must deny. Only the start of
// a message is the API server's own. The rest may come from anybody's policy.
func outcome(webhook string, err error) (Result, *Answer) {
	if err == nil {
		return notEnforced(v1beta3.ReasonProbeAdmitted, fmt.Sprintf("The API server admitted a dry run that %s must deny.", webhook)), nil
	}
	var status metav1.Status
	if refusal := (*apierrors.StatusError)(nil); errors.As(err, &refusal) {
		status = refusal.Status()
	}
	denied := strings.HasPrefix(status.Message, fmt.Sprintf("admission webhook %q denied the request", webhook))
	switch answer := answerIn(err); {
	case denied && answer != nil:
		return enforced(), answer
	case denied, strings.HasPrefix(status.Message, fmt.Sprintf("Internal error occurred: failed calling webhook %q", webhook)):
		result := notEnforced(v1beta3.ReasonWebhookUnreachable, fmt.Sprintf(
			"The API server gets no verdict from %s, so it refuses every write that needs one. Check the managers, their certificate and the network path.", webhook))
		result.Cause = err.Error()
		return result, nil
	}
	return unknown("The dry run failed before hostfence was asked.", err), nil
}

// answerCause is the type of the status cause that holds an Answer, as JSON.
const answerCause metav1.CauseType = "SelfCheck"

// Answer is what a manager sends with its denial of a probe. It is never stored, so it cannot outlive the manager.
type Answer struct {
	Inspection Result  `json:"inspection"`
	Replica    Replica `json:"replica"`
}

// Replica says which kinds a manager judges, and by which settings. Any tenant's member can ask for it, so it holds nothing secret.
type Replica struct {
	// Namespace is hostfence's own.
	Namespace string `json:"namespace"`
	// Kinds are those that claim hosts, that the cluster serves and that the manager may read.
	Kinds    []string                     `json:"kinds"`
	Settings v1alpha1.HostfenceConfigSpec `json:"settings"`
}

// IsProbe reports whether the request is one of Check's dry runs. Anybody may send one, and gains only a denial.
func IsProbe(req admissionv1.AdmissionRequest) bool {
	return req.Name == probeName && ptr.Deref(req.DryRun, false) && (req.Kind.Kind == "Ingress" || req.Kind.Kind == "Namespace")
}

// Denial is the response to a probe.
func (a Answer) Denial() admissionv1.AdmissionResponse {
	encoded, _ := json.Marshal(a) // Plain data always encodes.
	return admissionv1.AdmissionResponse{Result: &metav1.Status{
		Status: metav1.StatusFailure, Code: http.StatusForbidden, Reason: metav1.StatusReasonForbidden,
		Message: fmt.Sprintf("metadata.name: hostfence checks itself with dry runs named %q, and denies them all. Use another name.", probeName),
		Details: &metav1.StatusDetails{Causes: []metav1.StatusCause{{Type: answerCause, Message: string(encoded)}}},
	}}
}

// answerIn returns nil unless the error is a manager's denial of a probe.
func answerIn(err error) *Answer {
	var a Answer
	if cause, found := apierrors.StatusCause(err, answerCause); !found || json.Unmarshal([]byte(cause.Message), &a) != nil {
		return nil
	}
	return &a
}
