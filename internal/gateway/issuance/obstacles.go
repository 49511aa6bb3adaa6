package issuance

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/internal/gateway/certmanager"
)

// maxQuote bounds how many bytes of another program's error a message has.
const maxQuote = 600

// Observed is what the gateway knows of cert-manager in its own namespace.
type Observed struct {
	// Installed is true if the API server serves Certificates, and Read once they have been listed.
	Installed, Read bool
	Certificates    []certmanager.Certificate
	Requests        []certmanager.CertificateRequest
	Orders          []certmanager.Order
	Challenges      []certmanager.Challenge
	// CreateErrors has, by name, why the last attempt to create a Certificate failed.
	CreateErrors map[string]string
}

// Obstacle is what keeps a certificate from being issued or renewed. It is zero if nothing does.
type Obstacle struct{ reason, detail string }

// Obstacles returns that of each need, by its name.
func Obstacles(d Demand, o Observed, limits v1alpha1.Limits, now time.Time) map[string]Obstacle {
	requests, orders, challenges := newestByOwner(o.Requests), newestByOwner(o.Orders), newestByOwner(o.Challenges)
	stored := map[string]Obstacle{}
	for _, c := range o.Certificates {
		request := requests[c.UID]
		order := orders[request.UID]
		stored[c.Name] = obstacleOf(c.Status, request.Status, order.Status, challenges[order.UID].Status)
	}
	all, refused := map[string]Obstacle{}, Decide(d, false, o.Certificates, limits, now).refused
	for _, need := range d.Needs {
		name := need.Name()
		obstacle, exists := stored[name]
		switch {
		case !o.Installed:
			obstacle = Obstacle{reasonMissing, "cert-manager is not installed; ask your platform team to install it"}
		case !o.Read:
			obstacle = Obstacle{reasonPending, "the gateway has not been able to list its Certificates yet"}
		case exists:
		case refused[name] != "":
			obstacle = Obstacle{reasonLimit, refused[name]}
		case o.CreateErrors[name] != "":
			obstacle = Obstacle{reasonFailed, "the gateway cannot create its Certificate: " + oneLine(o.CreateErrors[name])}
		default:
			obstacle = Obstacle{reasonPending, "its Certificate is about to be created"}
		}
		all[name] = obstacle
	}
	return all
}

// newestByOwner returns the newest object that each owner controls.
func newestByOwner[T any, P interface {
	*T
	metav1.Object
}](objects []T) map[types.UID]T {
	objects = slices.Clone(objects)
	slices.SortFunc(objects, func(a, b T) int {
		return cmp.Or(P(&a).GetCreationTimestamp().Compare(P(&b).GetCreationTimestamp().Time), cmp.Compare(P(&a).GetName(), P(&b).GetName()))
	})
	newest := map[types.UID]T{}
	for i := range objects {
		if owner := metav1.GetControllerOfNoCopy(P(&objects[i])); owner != nil {
			newest[owner.UID] = objects[i]
		}
	}
	return newest
}

// obstacleOf quotes the object that is nearest to the cause. A Certificate says only that its Secret is missing while its
// Challenge cannot reach the name, and only that the Order is invalid once the authority has refused the Challenge.
func obstacleOf(certificate, request certmanager.Status, order, challenge certmanager.ACMEStatus) Obstacle {
	if meta.IsStatusConditionTrue(certificate.Conditions, "Ready") && meta.FindStatusCondition(certificate.Conditions, "Issuing") == nil {
		return Obstacle{}
	}
	if challenge.State == "valid" {
		challenge.Reason = ""
	}
	refusal := cmp.Or(messageIf(request, "Denied", metav1.ConditionTrue), messageIf(request, "InvalidRequest", metav1.ConditionTrue))
	reason := reasonPending
	if hasFailed(challenge) || hasFailed(order) || refusal != "" || meta.IsStatusConditionFalse(certificate.Conditions, "Issuing") {
		reason = reasonFailed
	}
	words := cmp.Or(challenge.Reason, order.Reason, refusal, messageIf(request, "Ready", metav1.ConditionFalse),
		messageIf(certificate, "Issuing", metav1.ConditionFalse), messageIf(certificate, "Ready", metav1.ConditionFalse))
	if words == "" {
		return Obstacle{reason, "cert-manager has not issued it yet"}
	}
	return Obstacle{reason, "cert-manager says: " + oneLine(words)}
}

func hasFailed(s certmanager.ACMEStatus) bool {
	return slices.Contains([]string{"invalid", "errored", "expired"}, s.State)
}

// messageIf is empty unless the condition has that status.
func messageIf(s certmanager.Status, kind string, status metav1.ConditionStatus) string {
	if c := meta.FindStatusCondition(s.Conditions, kind); c != nil && c.Status == status {
		return c.Message
	}
	return ""
}

// oneLine shortens text, which may quote any web server, and leaves only printable characters in it.
func oneLine(text string) string {
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
	if len(text) > maxQuote {
		return strings.ToValidUTF8(text[:maxQuote], "") + " [cut]"
	}
	return strings.TrimSuffix(text, ".")
}
