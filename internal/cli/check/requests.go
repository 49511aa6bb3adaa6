package check

import (
	"context"
	"fmt"
	"slices"
	"time"

	networkingv1 "k8s.io/api/networking/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/admission"
	"github.com/hostfence/hostfence/internal/cli/cluster"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/hosts/policy"
	"github.com/hostfence/hostfence/internal/ownership"
)

// admit judges the object as a dry run. If it is admitted, admit adds
// the new claims to the inventory, where the objects after it in the input meet them.
func (c *checker) admit(ctx context.Context, p *policy.Policy, o *object) (policy.Review, error) {
	write := admission.HostWrite{Policy: p, Object: o.Ref, Next: c.version(o.Object), DryRun: true}
	if o.Before != nil {
		write.Stored = c.version(o.Before)
	}
	review, err := c.Judge().Hosts(ctx, write)
	if err == nil && !slices.ContainsFunc(review.Findings, review.Denies) {
		c.storeAdded(o, review.Findings)
	}
	return review, err
}

func (c *checker) version(o *claims.Object) admission.Version {
	return admission.Version{Rules: o.Rules, Claims: c.Inventory.Resolve(o, nil)}
}

// storeAdded stores the claims that a request adds, as an object of their own that is newer than all others.
func (c *checker) storeAdded(o *object, findings []policy.Finding) {
	c.admitted++
	added := &claims.Object{Ref: o.Ref, Age: ageOfUnapplied(c.admitted)}
	added.Name = fmt.Sprintf("%s (request %d)", o.Name, c.admitted)
	if o.Listeners != nil {
		added.Listeners = map[string]hostname.Name{}
	}
	for _, f := range findings {
		if f.Added {
			added.Claims = append(added.Claims, f.Claim)
		}
	}
	c.Inventory.SetObject(added)
}

// ageOfUnapplied returns the age of an object from a file: newer than every stored one, in the order of the input.
func ageOfUnapplied(serial int) claims.Age {
	return claims.Age{Created: time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC), Serial: uint64(serial)}
}

// askWebhook serves a user who may not see all that decides who holds a name, such as a tenant's member: it tries
// a name that looks free in a dry run. It returns the webhook's message if the name is claimed. If the dry run
// shows neither, the name is unconfirmed.
func askWebhook(ctx context.Context, s *cluster.State, p *policy.Policy, namespace string, f policy.Finding) (denial string, unconfirmed bool) {
	if s.Client == nil || !s.Ownership || (!s.ClaimsHidden && !s.Partial) || !f.Added || !ownership.AppliesTo(p, f) {
		return "", false
	}
	// The webhook knows neither a namespace that only the files put in the tenant, nor their Tenants.
	if t := s.Tenants[p.Tenant]; t == nil || t.FromFile() || s.Namespaces[namespace].Tenant != p.Tenant {
		return "", true
	}
	err := s.Client.Create(ctx, dryRunObject(namespace, f.Host), client.DryRunAll)
	if cause, claimed := apierrors.StatusCause(err, metav1.CauseType(v1beta3.HostClaimed)); claimed {
		return cause.Message, false
	}
	return "", err != nil
}

// dryRunObject is the smallest object that claims the host with its reach.
func dryRunObject(namespace string, host hostname.Pattern) client.Object {
	meta := metav1.ObjectMeta{Namespace: namespace, GenerateName: "hostfence-trial-"}
	if host.Reach == hostname.AnyDepth {
		return &gatewayv1.HTTPRoute{ObjectMeta: meta, Spec: gatewayv1.HTTPRouteSpec{Hostnames: []gatewayv1.Hostname{gatewayv1.Hostname(host.Name)}}}
	}
	return &networkingv1.Ingress{ObjectMeta: meta, Spec: networkingv1.IngressSpec{Rules: []networkingv1.IngressRule{{Host: string(host.Name)}}}}
}
