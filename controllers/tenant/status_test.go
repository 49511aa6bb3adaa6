package tenant

import (
	"errors"
	"reflect"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/controllers"
	"github.com/hostfence/hostfence/controllers/apply"
)

func TestWhenReadyIsWritten(t *testing.T) {
	audited := metav1.Condition{Type: v1beta3.ConditionHostsCompliant, ObservedGeneration: 2}
	divided := metav1.Condition{Type: v1beta3.ConditionQuotaEnforced, ObservedGeneration: 2}
	notFound := metav1.Condition{Type: v1beta3.ConditionQuotaEnforced, ObservedGeneration: 2, Reason: "QuotaNotFound"}
	for sentence, test := range map[string]struct {
		outcome outcome
		quota   string
		reports []metav1.Condition
		reason  string
	}{
		"after the audit":                      {reports: []metav1.Condition{audited}, reason: "Reconciled"},
		"not after that of an earlier spec":    {reports: []metav1.Condition{{Type: audited.Type, ObservedGeneration: 1}}},
		"not before the budget is divided":     {quota: "small", reports: []metav1.Condition{audited}},
		"after the budget is divided":          {quota: "small", reports: []metav1.Condition{audited, divided}, reason: "Reconciled"},
		"with a missing Quota":                 {outcome: outcome{quotaMissing: true}, quota: "small", reports: []metav1.Condition{audited, notFound}, reason: "QuotaNotFound"},
		"not before a new Quota is divided":    {quota: "small", reports: []metav1.Condition{audited, notFound}},
		"not while a dropped Quota is shown":   {reports: []metav1.Condition{audited, divided}},
		"not by a pass that will be repeated":  {outcome: outcome{failure: controllers.ErrStale}, reports: []metav1.Condition{audited}},
		"at once after a failure":              {outcome: outcome{failure: errors.New("refused")}, reason: "ReconcileFailed"},
		"at once when a namespace is not ours": {outcome: outcome{refused: field.ErrorList{{}}}, reason: "NamespaceRefused"},
	} {
		p := &apply.Pass{Tenant: &v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Generation: 2}}}
		p.Tenant.Spec.Quota, p.Tenant.Status.Conditions = test.quota, test.reports
		test.outcome.report(p)
		reason := ""
		if ready := meta.FindStatusCondition(p.Status.Conditions, v1beta3.ConditionReady); ready != nil {
			reason = ready.Reason
		}
		if reason != test.reason || (p.Status.ObservedGeneration == 2) != (reason != "") {
			t.Errorf("%s: got %q at generation %d", sentence, reason, p.Status.ObservedGeneration)
		}
	}
}

func TestTheBudgetWaitsUnlessReadyMayHideAFailure(t *testing.T) {
	g, failure, tenant := NewWithT(t), errors.New("refused"), &v1beta3.Tenant{}
	byField := map[string]outcome{
		"policyErrors": {policyErrors: field.ErrorList{{}}},
		"invalid":      {invalid: field.ErrorList{{}}},
		"refused":      {refused: field.ErrorList{{}}},
		"failure":      {failure: failure},
		"namespaces":   {namespaces: []string{"red-dev"}},
		"quotaMissing": {quotaMissing: true},
		"bindManifest": {bindManifest: "kind: List"},
		"copies":       {copies: copying{missing: []string{"registry"}}},
		"copies.taken": {copies: copying{taken: []string{"registry"}}},
		"copies.unfit": {copies: copying{unfit: []string{"registry"}}},
	}
	for declared := range reflect.TypeFor[outcome]().Fields() {
		g.Expect(byField).To(HaveKey(declared.Name), "a new field may bring a new reason")
	}
	p := &apply.Pass{Tenant: tenant}
	g.Expect(p.ProvisioningMayHaveFailed()).To(BeFalse(), "before Ready is written")
	for name, seen := range byField {
		reason, _ := seen.readiness(tenant)
		seen.failure = failure
		withFailure, _ := seen.readiness(tenant)
		tenant.Status.Conditions = []metav1.Condition{{Type: v1beta3.ConditionReady, Reason: reason}}
		g.Expect(p.ProvisioningMayHaveFailed()).To(Equal(reason == withFailure), "%s gives %s", name, reason)
	}
}

func TestQuickRetriesThatCureNothingBecomeAFailure(t *testing.T) {
	g, now := NewWithT(t), time.Unix(1e9, 0)
	var r retries
	g.Expect(r.limit("red", controllers.ErrStale, now)).To(Satisfy(controllers.CuredByRetry))
	now = now.Add(retryPatience)
	g.Expect(r.limit("blue", controllers.ErrStale, now)).To(Satisfy(controllers.CuredByRetry))
	g.Expect(r.limit("red", controllers.ErrStale, now)).To(And(MatchError(controllers.ErrStale.Error()), Not(Satisfy(controllers.CuredByRetry))))
	g.Expect(r.limit("red", nil, now)).To(Succeed())
	g.Expect(r.limit("red", controllers.ErrStale, now)).To(Satisfy(controllers.CuredByRetry), "a success starts the wait again")
}
