package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	routev1 "github.com/openshift/api/route/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
)

func (s *soak) createTenants(ctx context.Context) error {
	for _, name := range tenants() {
		p := policyFor(name, true, true)
		s.ledger.proposed(name, p)
		if err := errors.Join(
			s.cp.Client().Create(ctx, &v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: v1beta3.TenantSpec{HostValidationConfig: p}}),
			s.cp.Client().Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{v1beta3.TenantLabel: name}}}),
		); err != nil {
			return err
		}
	}
	return nil
}

// write creates, updates and deletes the writer's own object of each kind in each tenant.
func (s *soak) write(ctx context.Context, writer int) {
	random, c := s.random(writer), s.cp.Client()
	for pause(ctx, 20*time.Millisecond) {
		tenant := pick(random, tenants())
		host, remove := pick(random, namesFor(tenant)), random.IntN(2) == 0
		// A name in steady use never changes hands, so most contested ones are new to everybody every few seconds.
		if round := int(time.Since(s.began) / (3 * time.Second)); random.IntN(4) > 0 && !under(host, delegated) {
			host = strings.Replace(host, "."+contested, fmt.Sprintf("%d.%s", round%16, contested), 1)
		}
		object := pick(random, []client.Object{&networkingv1.Ingress{}, &routev1.Route{}, &gatewayv1.HTTPRoute{}})
		object.SetNamespace(tenant)
		object.SetName(fmt.Sprint("writer-", writer))

		verb, err := "read", c.Get(ctx, client.ObjectKeyFromObject(object), object)
		switch {
		case apierrors.IsNotFound(err):
			if !setHost(object, host) {
				continue
			}
			verb, err = "create", c.Create(ctx, object)
		case err != nil:
		case remove:
			verb, err = "delete", c.Delete(ctx, object)
		case useOf(object).host == host || !setHost(object, host):
			continue
		default:
			verb, err = "update", c.Update(ctx, object)
		}
		if err == nil {
			s.ledger.saw(useOf(object))
		}
		if ctx.Err() == nil {
			s.ledger.count(verb + ": " + outcome(err))
		}
	}
}

func outcome(err error) string {
	if err == nil {
		return "done"
	}
	for _, known := range []string{"HostClaimed", "HostNotAllowed", "WildcardDenied", "QuotaExceeded", "ShareExceeded", "could not decide", "failed calling webhook"} {
		if strings.Contains(err.Error(), known) {
			return known
		}
	}
	if reason := apierrors.ReasonForError(err); reason != "" {
		return string(reason)
	}
	return "no answer"
}

// editPolicies repeats each edit until it is known to be stored.
func (s *soak) editPolicies(ctx context.Context) {
	random := s.random(writers)
	for pause(ctx, time.Second) {
		name := pick(random, tenants())
		p := policyFor(name, random.IntN(2) == 0, random.IntN(2) == 0)
		s.ledger.proposed(name, p)
		for s.setPolicy(ctx, name, p) != nil {
			if !pause(ctx, 100*time.Millisecond) {
				return
			}
		}
		s.ledger.replaced(name)
		s.ledger.count("policy change: done")
	}
}

func (s *soak) setPolicy(ctx context.Context, name string, p *v1beta3.HostValidationConfig) error {
	var tenant v1beta3.Tenant
	if err := s.cp.Client().Get(ctx, client.ObjectKey{Name: name}, &tenant); err != nil {
		return err
	}
	tenant.Spec.HostValidationConfig = p.DeepCopy()
	return s.cp.Client().Update(ctx, &tenant)
}
