package tenant

import (
	"context"
	"fmt"
	"sync"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/controllers"
	"github.com/hostfence/hostfence/internal/tenancy"
)

// +kubebuilder:rbac:groups=authorization.k8s.io,resources=selfsubjectrulesreviews,verbs=create

const (
	// reviewLife is how long one answer serves all passes. Without bind the manager cannot even take a
	// subject out of a RoleBinding, so a revocation must soon learn that the right has gone.
	reviewLife = time.Second
	// reviewPeriod is how often the manager asks while a Tenant names a ClusterRole. Watching would mean caching all of the cluster's RBAC.
	reviewPeriod = 5 * time.Second
)

// bindable knows which ClusterRoles the platform lets the manager bind, and which Tenants that concerns.
type bindable struct {
	client client.Client
	// tenants has a roleUse for each Tenant that names a ClusterRole.
	tenants sync.Map

	mu       sync.Mutex
	reviewed time.Time
	roles    sets.Set[string]
	err      error
}

// roleUse has the ClusterRoles that a Tenant named in its last pass, and those of them that it was given.
type roleUse struct{ named, given sets.Set[string] }

// rolesFor returns those of the Tenant's ClusterRoles that may be bound. With an error it returns
// those that are bound already, so that nobody loses access and revoking still works.
func (b *bindable) rolesFor(ctx context.Context, t *v1beta3.Tenant, stored map[string]tenancy.Objects) (sets.Set[string], error) {
	named := tenancy.ClusterRoles(tenancy.Grants(t))
	if len(named) == 0 {
		b.tenants.Delete(t.Name)
		return nil, nil
	}
	roles, err := b.review(ctx)
	if err != nil {
		roles = tenancy.BoundRoles(stored)
	}
	given := named.Intersection(roles)
	b.tenants.Store(t.Name, roleUse{named, given})
	return given, err
}

// givenTo returns what rolesFor last returned for the tenant.
func (b *bindable) givenTo(tenant string) sets.Set[string] {
	value, _ := b.tenants.Load(tenant)
	use, _ := value.(roleUse)
	return use.given
}

// review asks the API server for the manager's rules, unless it has just done so.
func (b *bindable) review(ctx context.Context) (sets.Set[string], error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if time.Since(b.reviewed) < reviewLife {
		return b.roles, b.err
	}
	ctx, cancel := context.WithTimeout(ctx, reviewPeriod)
	defer cancel()
	// The answer adds the rights in one namespace to the cluster-wide ones. No tenant can give a right in this one.
	review := &authorizationv1.SelfSubjectRulesReview{Spec: authorizationv1.SelfSubjectRulesReviewSpec{Namespace: metav1.NamespaceSystem}}
	if b.err = b.client.Create(ctx, review); b.err != nil {
		b.err = fmt.Errorf("asking which ClusterRoles the manager may bind: %w", b.err)
	}
	var rules []rbacv1.PolicyRule
	for _, r := range review.Status.ResourceRules {
		rules = append(rules, rbacv1.PolicyRule{Verbs: r.Verbs, APIGroups: r.APIGroups, Resources: r.Resources, ResourceNames: r.ResourceNames})
	}
	b.reviewed, b.roles = time.Now(), tenancy.BindableRoles(rules)
	return b.roles, b.err
}

// Start implements source.Source.
func (b *bindable) Start(ctx context.Context, q controllers.Queue) error {
	go wait.UntilWithContext(ctx, func(ctx context.Context) { b.enqueueOutdated(ctx, q) }, reviewPeriod)
	return nil
}

func (*bindable) String() string { return "bindable ClusterRoles" }

// enqueueOutdated enqueues each Tenant with a ClusterRole that the platform has allowed or withdrawn since its last pass.
func (b *bindable) enqueueOutdated(ctx context.Context, q controllers.Queue) {
	for tenant, value := range b.tenants.Range {
		roles, err := b.review(ctx)
		if err != nil {
			log.FromContext(ctx).Error(err, "Could not check the Tenants' ClusterRoles")
			return
		}
		use := value.(roleUse)
		if allowed := use.named.Intersection(roles); !allowed.IsSuperset(use.given) {
			enqueue(q, tenant.(string), priorityRevocation)
		} else if !allowed.Equal(use.given) {
			q.Add(controllers.Request(tenant.(string)))
		}
	}
}
