package webhooks

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/audit"
	"github.com/hostfence/hostfence/internal/settings"
	"github.com/hostfence/hostfence/internal/tenancy"
	"github.com/hostfence/hostfence/internal/tenancy/defaults"
)

// maxLiveWarnings ends the search of the API server for what new defaults would break.
const maxLiveWarnings = 8

// judgeConfig refuses a malformed HostfenceConfig, and warns of what the defaults of a valid one would do to the Tenants.
func (h *tenants) judgeConfig(ctx context.Context, req webhook.AdmissionRequest, config, stored *v1alpha1.HostfenceConfig) (verdict, error) {
	if errs := settings.Validate(config.Spec); len(errs) > 0 {
		if stored != nil && equality.Semantic.DeepEqual(stored.Spec, config.Spec) {
			return admit(), nil
		}
		return invalid(v1alpha1.ReasonSpecInvalid, kindOf(req), config.Name, errs), nil
	}
	return admit(h.defaultsWarnings(ctx, defaults.New(config.Spec.Tenants.Defaults), ptr.Deref(req.DryRun, false))...), nil
}

// defaultsWarnings asks the API server only for a dry run: with many Tenants that takes all its time, for which a revocation must not wait.
func (h *tenants) defaultsWarnings(ctx context.Context, next *defaults.Defaults, dryRun bool) []string {
	current := h.feed.Settings()
	if current.Defaults.Digest() == next.Digest() {
		return nil
	}
	impactCtx, cancel := context.WithTimeout(ctx, warningBudget)
	defer cancel()
	var all v1beta3.TenantList
	if err := h.cached.List(impactCtx, &all, client.UnsafeDisableDeepCopy); err != nil {
		return []string{"hostfence could not tell what the change would break: " + err.Error()}
	}
	slices.SortFunc(all.Items, func(a, b v1beta3.Tenant) int { return strings.Compare(a.Name, b.Name) })
	changes := audit.ChangesOf(all.Items, current.Defaults, next)
	if len(changes) == 0 {
		return nil
	}
	warnings := audit.New(h.feed.Inventory, current).ImpactOfAll(impactCtx, changes)
	if dryRun {
		warnings = append(warnings, h.liveWarnings(ctx, changes)...)
	}
	return append(warnings, fmt.Sprintf("Impact: this changes the spec in force of %d of %d Tenants. `hostfence audit -f` with this file judges their workloads too.", len(changes), len(all.Items)))
}

// liveWarnings are about missing Quotas, running Pods and the other bindings of removed members.
func (h *tenants) liveWarnings(ctx context.Context, changes []audit.Change) (all []string) {
	ctx, cancel := context.WithTimeout(ctx, warningBudget)
	defer cancel()
	quotas := map[string]bool{}
	for i, c := range changes {
		if len(all) >= maxLiveWarnings || ctx.Err() != nil {
			return append(all[:min(len(all), maxLiveWarnings)], fmt.Sprintf("Impact: Quotas, Pods and bindings were looked at for only %d of %d Tenants, so there may be more.", i, len(changes)))
		}
		if name := c.After.Spec.Quota; name != c.Before.Spec.Quota && !quotas[name] {
			quotas[name] = true
			for _, warning := range missingQuota(ctx, h.cached, h.live, c.After) {
				all = append(all, strings.Replace(warning, "spec.", "spec.tenants.defaults.", 1))
			}
		}
		namespaces := h.feed.Namespaces(c.After.Name)
		all = slices.Concat(all, searchBindings(ctx, h.live, tenancy.Removed(c.Before, c.After), namespaces), h.podSecurity.Warnings(ctx, c.After, namespaces))
	}
	return all
}
