package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// contender is a way of judging Ingresses, in force in one namespace.
type contender struct {
	name, namespace string
	// tenant is whose names it is asked for.
	tenant int
	denies bool
}

const celPolicyName = "CEL policy"

// The contenders, in the order of the tables.
const (
	noPolicy = iota
	celPolicy
	emptyWebhook
	hostfence
)

// addContenders gives each rival a namespace with names of a tenant that does not exist.
func (c *cluster) addContenders(ctx context.Context, empty admissionv1.WebhookClientConfig) ([]contender, error) {
	all := []contender{
		noPolicy:     {"no policy", "none", c.tenants, false},
		celPolicy:    {celPolicyName, "cel", c.tenants, true},
		emptyWebhook: {"empty webhook", "empty", c.tenants, false},
		hostfence:    {"hostfence", tenantName(0), 0, true},
	}
	for _, rival := range all[:hostfence] {
		if err := c.addNamespace(ctx, rival.namespace, rival.tenant, nil); err != nil {
			return nil, err
		}
	}
	in := func(i int) *metav1.LabelSelector {
		return &metav1.LabelSelector{MatchLabels: map[string]string{"kubernetes.io/metadata.name": all[i].namespace}}
	}
	rule := admissionv1.RuleWithOperations{
		Operations: []admissionv1.OperationType{admissionv1.Create, admissionv1.Update},
		Rule:       admissionv1.Rule{APIGroups: []string{"networking.k8s.io"}, APIVersions: []string{"v1"}, Resources: []string{"ingresses"}},
	}
	allowed := fmt.Sprintf(`(h.endsWith('.%s') || h.matches(r'%s'))`, ownDomain(c.tenants), tenant(c.tenants).Spec.HostValidationConfig.AllowedRegex)
	err := errors.Join(
		c.Create(ctx, emptyWebhookOn(empty, all[emptyWebhook].namespace, rule.Rule)),
		c.Create(ctx, &admissionv1.ValidatingAdmissionPolicy{ObjectMeta: metav1.ObjectMeta{Name: "cel"}, Spec: admissionv1.ValidatingAdmissionPolicySpec{
			MatchConstraints: &admissionv1.MatchResources{NamespaceSelector: in(celPolicy), ResourceRules: []admissionv1.NamedRuleWithOperations{{RuleWithOperations: rule}}},
			Validations: []admissionv1.Validation{{
				Expression: "object.spec.rules.map(r, r.host).all(h, " + allowed + ") && object.spec.tls.all(t, t.hosts.all(h, " + allowed + "))",
				Message:    deniedReason,
			}},
		}}),
		c.Create(ctx, &admissionv1.ValidatingAdmissionPolicyBinding{ObjectMeta: metav1.ObjectMeta{Name: "cel"}, Spec: admissionv1.ValidatingAdmissionPolicyBindingSpec{
			PolicyName: "cel", ValidationActions: []admissionv1.ValidationAction{admissionv1.Deny},
		}}),
	)
	if err != nil {
		return nil, err
	}
	// A contender that is not in force yet would win.
	return all, wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		probe := c.Create(ctx, ingress(all[emptyWebhook].namespace, probeName, "probe.example.com"), client.DryRunAll)
		return probe != nil && strings.Contains(probe.Error(), probeName) && c.forbidden(all[celPolicy])(ctx, 0) == nil, nil
	})
}
