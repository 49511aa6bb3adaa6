package check

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/cluster"
	"github.com/hostfence/hostfence/internal/cli/decode"
	"github.com/hostfence/hostfence/internal/tenancy/quota"
)

// checkQuotas warns, as the webhook does, of a file's Tenant whose Quota is neither in the cluster nor among written.
func (c *checker) checkQuotas(ctx context.Context, written map[string]bool) error {
	for _, name := range c.TenantNames() {
		t := c.Tenants[name]
		if c.Client == nil || !t.FromFile() || t.Spec.Quota == "" || written[t.Spec.Quota] || decode.IsVariable(t.Spec.Quota) {
			continue
		}
		missing := len(rest.IsValidPathSegmentName(t.Spec.Quota)) > 0
		if !missing {
			switch err := c.Client.Get(ctx, client.ObjectKey{Name: t.Spec.Quota}, &v1beta1.Quota{}); {
			case apierrors.IsForbidden(err):
				missing = lacksQuota(t)
			case cluster.AbsentOrHidden(err):
				missing = true
			case err != nil:
				return fmt.Errorf("reading Quota %q: %w", t.Spec.Quota, err)
			}
		}
		if missing {
			c.report(tenantFinding(t, Warning, "spec.quota", v1beta3.ReasonQuotaNotFound, quota.NotFound(t.Spec.Quota)))
		}
	}
	return nil
}
