package survey

import (
	"context"
	"fmt"
	"slices"
	"time"

	networkingv1 "k8s.io/api/networking/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/admission"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/hosts/policy"
	"github.com/hostfence/hostfence/internal/ownership"
)

// FetchForRequests reads all that decides a request: namespaces, Tenants, the HostClaims that could cover host (all if it
// is empty), stored objects and parents. For a user who may not list those across the cluster, it reads the named Tenant,
// the namespaces in more, and the namespaces of the files with their objects. From then on, an object from a file is
// judged as a request to this cluster, which is an update if the cluster has one of that name.
func (s *Survey) FetchForRequests(ctx context.Context, c *Cluster, tenant string, host hostname.Name, more ...string) error {
	requests, namespaces := len(s.objects), s.objectNamespaces()
	if err := s.FetchVisibleNamespaces(ctx, c, slices.Concat(namespaces, more)); err != nil {
		return err
	}
	if err := s.FetchTenants(ctx, c, tenant); err != nil {
		return err
	}
	if err := s.FetchClaims(ctx, c, host); err != nil {
		return err
	}
	if err := s.FetchVisibleObjects(ctx, c, namespaces); err != nil {
		return err
	}
	stored := map[claims.Ref]*claims.Object{}
	for _, o := range s.objects[requests:] {
		o.referenceOnly, stored[o.Ref] = true, o.Object
	}
	for _, o := range s.objects[:requests] {
		o.request, o.before = true, stored[o.Ref]
	}
	s.cluster = c
	if err := s.fetchStoredSubjects(ctx, c); err != nil {
		return err
	}
	return s.FetchParents(ctx, c)
}

// admit judges the object as a dry run. If it is admitted, admit adds
// the new claims to the inventory, where the objects after it in the input meet them.
func (s *Survey) admit(ctx context.Context, p *policy.Policy, o *object) (policy.Review, error) {
	write := admission.HostWrite{Policy: p, Object: o.Ref, Next: s.version(o.Object), DryRun: true}
	if o.before != nil {
		write.Stored = s.version(o.before)
	}
	review, err := s.judge().Hosts(ctx, write)
	if err == nil && !slices.ContainsFunc(review.Findings, review.Denies) {
		s.storeAdded(o, review.Findings)
	}
	return review, err
}

func (s *Survey) version(o *claims.Object) admission.Version {
	return admission.Version{Rules: o.Rules, Claims: s.Inventory.Resolve(o, nil)}
}

// storeAdded stores the claims that a request adds, as an object of their own that is newer than all others.
func (s *Survey) storeAdded(o *object, findings []policy.Finding) {
	s.admitted++
	added := &claims.Object{Ref: o.Ref, Age: ageOfUnapplied(s.admitted)}
	added.Name = fmt.Sprintf("%s (request %d)", o.Name, s.admitted)
	if o.Listeners != nil {
		added.Listeners = map[string]hostname.Name{}
	}
	for _, f := range findings {
		if f.Added {
			added.Claims = append(added.Claims, f.Claim)
		}
	}
	s.Inventory.SetObject(added)
}

// asParent is what the inventory has of a Gateway or ListenerSet that is still to be judged: its new
// listeners, for the routes of the input, with only the claims that it has stored.
func (o *object) asParent() *claims.Object {
	parent := *o.Object
	parent.Claims = nil
	if o.before != nil {
		parent.Claims, parent.Age = o.before.Claims, o.before.Age
	}
	return &parent
}

// ageOfUnapplied returns the age of an object from a file: newer than every stored one, in the order of the input.
func ageOfUnapplied(serial int) claims.Age {
	return claims.Age{Created: time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC), Serial: uint64(serial)}
}

// fetchStoredSubjects reads the stored version of each object that breaks a rule, since an update is judged on the values that it adds.
// A DeploymentConfig has none: each rollout creates a ReplicationController.
func (s *Survey) fetchStoredSubjects(ctx context.Context, c *Cluster) error {
	rulesOf := s.rulesByTenant()
	for _, o := range s.subjects {
		r := rulesOf[s.labels[o.Namespace]]
		if r == nil || o.notJudged != nil || o.Kind != o.kind.Kind || o.Name == "" || len(rest.IsValidPathSegmentName(o.Name)) > 0 || len(o.violations(ctx, r, nil)) == 0 {
			continue
		}
		stored := o.kind.New().(client.Object)
		if err := c.Get(ctx, client.ObjectKey{Namespace: o.Namespace, Name: o.Name}, stored); err == nil {
			o.stored = stored
		} else if !absentOrHidden(err) {
			return fmt.Errorf("reading %s: %w", o.Ref, err)
		}
	}
	return nil
}

// askWebhook serves a user who may not see all that decides who holds a name, such as a tenant's member: it tries
// a name that looks free in a dry run. It returns the webhook's message if the name is claimed. If the dry run
// shows neither, it sets Unconfirmed.
func (s *Survey) askWebhook(ctx context.Context, p *policy.Policy, namespace string, f policy.Finding) (denial string) {
	if s.cluster == nil || !s.Ownership || (!s.ClaimsHidden && !s.partial) || !f.Added || !ownership.AppliesTo(p, f) {
		return ""
	}
	// The webhook knows neither a namespace that only the files put in the tenant, nor their Tenants.
	if t := s.tenants[p.Tenant]; t == nil || t.fromFile() || s.labels[namespace] != p.Tenant {
		s.Unconfirmed = true
		return ""
	}
	err := s.cluster.Create(ctx, dryRunObject(namespace, f.Host), client.DryRunAll)
	if cause, claimed := apierrors.StatusCause(err, metav1.CauseType(v1beta3.HostClaimed)); claimed {
		return cause.Message
	}
	s.Unconfirmed = s.Unconfirmed || err != nil
	return ""
}

// dryRunObject is the smallest object that claims the host with its reach.
func dryRunObject(namespace string, host hostname.Pattern) client.Object {
	meta := metav1.ObjectMeta{Namespace: namespace, GenerateName: "hostfence-trial-"}
	if host.Reach == hostname.AnyDepth {
		return &gatewayv1.HTTPRoute{ObjectMeta: meta, Spec: gatewayv1.HTTPRouteSpec{Hostnames: []gatewayv1.Hostname{gatewayv1.Hostname(host.Name)}}}
	}
	return &networkingv1.Ingress{ObjectMeta: meta, Spec: networkingv1.IngressSpec{Rules: []networkingv1.IngressRule{{Host: string(host.Name)}}}}
}
