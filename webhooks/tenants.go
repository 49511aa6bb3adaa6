package webhooks

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/admission"
	"github.com/hostfence/hostfence/internal/audit"
	"github.com/hostfence/hostfence/internal/enforcement/podsecurity"
	"github.com/hostfence/hostfence/internal/inventory/watch"
	"github.com/hostfence/hostfence/internal/tenancy"
)

// warningBudget bounds each search for warnings, whose work grows with the cluster.
const warningBudget = 2 * time.Second

// tenants refuses a malformed Tenant, and warns of what writing a valid one would do.
type tenants struct {
	feed         *watch.Feed
	cached, live client.Reader
	podSecurity  podsecurity.Preview
}

func (h *tenants) judge(ctx context.Context, req webhook.AdmissionRequest, tenant, stored *v1beta3.Tenant) (verdict, error) {
	judge := admission.Judge{Inventory: h.feed.Inventory, Settings: h.feed.Settings()}
	tenant = judge.Settings.InForce(tenant)
	if stored != nil {
		stored = judge.Settings.InForce(stored)
	}
	switch judged := judge.Tenant(admission.TenantWrite{Stored: stored, Next: tenant}); {
	case len(judged.Refused) == 0:
		return admit(append(h.otherBindings(ctx, stored, tenant), h.warnings(ctx, judge, tenant, judged)...)...), nil
	case len(judged.After.Errors) > 0:
		return invalid(v1beta3.ReasonPolicyInvalid, kindOf(req), tenant.Name, judged.Refused), nil
	default:
		return invalid(v1beta3.ReasonSpecInvalid, kindOf(req), tenant.Name, judged.Refused), nil
	}
}

// otherBindings warns of the RoleBindings that still name a member whom the write removes. stored is nil for a new Tenant.
func (h *tenants) otherBindings(ctx context.Context, stored, tenant *v1beta3.Tenant) []string {
	if stored == nil {
		return nil
	}
	return searchBindings(ctx, h.live, tenancy.Removed(stored, tenant), h.feed.Namespaces(tenant.Name))
}

// warnings come most urgent first, since the API server cuts a long list.
func (h *tenants) warnings(ctx context.Context, judge admission.Judge, tenant *v1beta3.Tenant, judged admission.TenantVerdict) []string {
	auditor := audit.New(judge.Inventory, judge.Settings)
	impactCtx, cancel := context.WithTimeout(ctx, warningBudget)
	defer cancel()
	all := slices.Concat(judge.RequiredServiceWarnings(tenant), judge.BindingWarnings(tenant), auditor.Impact(impactCtx, tenant, judged.After), missingQuota(ctx, h.cached, h.live, tenant))
	podsCtx, cancel := context.WithTimeout(ctx, warningBudget)
	defer cancel()
	all = append(all, h.podSecurity.Warnings(podsCtx, tenant, judge.Inventory.Namespaces(tenant.Name))...)
	for _, w := range admission.TenantWarnings(tenant, judged.After) {
		all = append(all, w.String())
	}

	overlapCtx, cancel := context.WithTimeout(ctx, warningBudget)
	defer cancel()
	all = append(all, auditor.OverlapWarnings(overlapCtx, judged.Before, judged.After)...)
	for _, err := range judged.Tolerated {
		all = append(all, err.Error())
	}
	return all
}

// warnOfDeletion says what deleting a Tenant does. Unlike a judge, it admits the request after an error too.
func (h *tenants) warnOfDeletion(ctx context.Context, req webhook.AdmissionRequest) webhook.AdmissionResponse {
	ctx, cancel := context.WithTimeout(ctx, warningBudget)
	defer cancel()
	var tenant v1beta3.Tenant
	var members corev1.NamespaceList
	defaults, err := h.feed.LiveDefaults(ctx)
	if err = cmp.Or(err, json.Unmarshal(req.OldObject.Raw, &tenant)); err == nil {
		tenant = *defaults.Apply(&tenant)
		err = h.live.List(ctx, &members, client.MatchingLabels{v1beta3.TenantLabel: tenant.Name})
	}
	if err != nil {
		logFor(ctx, req).Error(err, "Could not preview a deletion")
		return admit("hostfence could not tell what becomes of the Tenant's namespaces: " + err.Error()).Response
	}
	var names []string
	for _, ns := range members.Items {
		if !tenancy.Purges(&tenant, &ns) {
			names = append(names, ns.Name)
		}
	}
	stillBound := searchBindings(ctx, h.live, tenancy.Removed(&tenant, &v1beta3.Tenant{}), names)
	return admit(append(tenancy.DeletionWarnings(&tenant, members.Items), stillBound...)...).Response
}
