package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
)

// noisyLabel marks the Tenants that a noise creates.
const noisyLabel = "bench.hostfence.dev/noisy"

// noisyTenant makes one noise. Its namespace has its name.
type noisyTenant struct {
	*stage
	// domain is short, so that an annotation holds it 36,000 times.
	name, domain string
	// figures are those that only this noise has.
	figures []figure
	tally
}

// tally counts requests by their answer. A refusal is no error: it is how a limit works.
type tally struct {
	mu      sync.Mutex
	answers map[string]int
}

func (s *stage) noisyTenant(n int) *noisyTenant {
	return &noisyTenant{stage: s, name: fmt.Sprint("noisy-", n), domain: strconv.FormatInt(int64(n), 36) + ".io"}
}

func (t *noisyTenant) object() *v1beta3.Tenant {
	return &v1beta3.Tenant{
		ObjectMeta: metav1.ObjectMeta{Name: t.name, Labels: map[string]string{noisyLabel: ""}},
		Spec:       v1beta3.TenantSpec{HostValidationConfig: &v1beta3.HostValidationConfig{AllowedDomains: []string{t.domain}}},
	}
}

func (t *noisyTenant) arrive(ctx context.Context) error {
	return errors.Join(
		t.Create(ctx, t.object()),
		t.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: t.name, Labels: map[string]string{v1beta3.TenantLabel: t.name}}}),
	)
}

func (t *noisyTenant) leave(ctx context.Context) error {
	err := t.DeleteAllOf(ctx, &v1beta3.Tenant{}, client.HasLabels{noisyLabel})
	err = errors.Join(err, t.DeleteAllOf(ctx, &networkingv1.Ingress{}, client.InNamespace(unjudged)), t.DeleteAllOf(ctx, &networkingv1.NetworkPolicy{}, client.InNamespace(unjudged)))
	for _, kind := range []client.Object{
		&networkingv1.Ingress{}, &v1.HTTPRoute{}, &v1.Gateway{}, &corev1.Secret{}, &corev1.ConfigMap{}, &corev1.Service{}, &discoveryv1.EndpointSlice{}, &rbacv1.RoleBinding{},
	} {
		err = errors.Join(err, t.DeleteAllOf(ctx, kind, client.InNamespace(t.name)))
	}
	return err
}

// note counts an answer, and returns the error only if it did not come from the API server.
func (t *tally) note(err error) error {
	answer := "accepted"
	if refusal := (*apierrors.StatusError)(nil); errors.As(err, &refusal) {
		answer = string(refusal.ErrStatus.Reason)
		if details := refusal.ErrStatus.Details; details != nil && len(details.Causes) > 0 && details.Causes[0].Type != "" {
			answer = string(details.Causes[0].Type)
		}
	} else if err != nil {
		return err
	}
	t.count(answer)
	return nil
}

func (t *tally) count(answer string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.answers == nil {
		t.answers = map[string]int{}
	}
	t.answers[answer]++
}

func (t *tally) outcome() string {
	var parts []string
	for _, answer := range slices.Sorted(maps.Keys(t.answers)) {
		parts = append(parts, fmt.Sprintf("%s: %d", answer, t.answers[answer]))
	}
	return strings.Join(parts, "; ")
}

// createEach creates count objects, four at a time.
func (t *noisyTenant) createEach(ctx context.Context, count int, object func(n int) client.Object) error {
	return parallel(ctx, 4, count, func(ctx context.Context, n int) error { return t.note(t.Create(ctx, object(n))) })
}

// ingressOf has a rule for each of count names.
func (t *noisyTenant) ingressOf(count int, host func(n int) string) *networkingv1.Ingress {
	object := &networkingv1.Ingress{ObjectMeta: metav1.ObjectMeta{Namespace: t.name, GenerateName: "noise-"}}
	for n := range count {
		object.Spec.Rules = append(object.Spec.Rules, networkingv1.IngressRule{Host: host(n)})
	}
	return object
}

// createNames creates Ingresses with that many distinct names each.
func (t *noisyTenant) createNames(ctx context.Context, ingresses, names int) error {
	return t.createEach(ctx, ingresses, func(i int) client.Object {
		return t.ingressOf(names, func(n int) string { return fmt.Sprintf("app-%d-%d.%s", i, n, t.domain) })
	})
}

// repeating is an Ingress whose external-dns annotation has the name that many times.
func (t *noisyTenant) repeating(name string, count int) *networkingv1.Ingress {
	object := t.ingressOf(1, func(int) string { return "www." + t.domain })
	object.Annotations = map[string]string{"external-dns.alpha.kubernetes.io/hostname": strings.Repeat(name+",", count)}
	return object
}

// editTenant changes the policy a few times, each of which has all of the tenant's names judged again.
func (t *noisyTenant) editTenant(ctx context.Context) error {
	return parallel(ctx, 1, 3, func(ctx context.Context, n int) error {
		return t.note(t.Patch(ctx, t.object(), mergePatch(`{"spec":{"hostValidationConfig":{"allowed":["v%d.%s"]}}}`, n, t.domain)))
	})
}
