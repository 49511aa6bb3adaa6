package main

import (
	"context"
	"fmt"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
)

const deniedReason = string(v1beta3.HostNotAllowed)

func (c *cluster) served(who contender) request {
	return func(ctx context.Context, n int) error {
		return c.Create(ctx, ingress(who.namespace, "twin", servedHost(who.tenant, n)), client.DryRunAll)
	}
}

func (c *cluster) updated(who contender) request {
	return func(ctx context.Context, n int) error {
		changed := ingress(who.namespace, fmt.Sprint("app-", n%hostsPerTenant), servedHost(who.tenant, n))
		changed.Annotations = map[string]string{"revision": fmt.Sprint(n)}
		return c.Update(ctx, changed)
	}
}

// forbidden fails unless a contender that has a policy denies the name.
func (c *cluster) forbidden(who contender) request {
	return func(ctx context.Context, _ int) error {
		err := c.Create(ctx, ingress(who.namespace, "evil", "evil.example.net"), client.DryRunAll)
		switch {
		case !who.denies:
			return err
		case err == nil || !strings.Contains(err.Error(), deniedReason):
			return fmt.Errorf("%s should deny with %s, and gave: %v", who.name, deniedReason, err) //nolint:errorlint // It may be nil.
		}
		return nil
	}
}

func (c *cluster) ownName(who contender) request {
	return c.created(who, "own", ownDomain(who.tenant))
}

func (c *cluster) pacedName(who contender) request {
	return c.created(who, "paced", ownDomain(who.tenant))
}

func (c *cluster) contestedName(who contender) request { return c.created(who, "open", commonDomain) }

// created spreads hostfence's new objects over the tenants, as a cluster's are.
func (c *cluster) created(who contender, prefix, domain string) request {
	return func(ctx context.Context, n int) error {
		namespace, domain, name := who.namespace, domain, fmt.Sprintf("%s-%s-%d", prefix, who.namespace, n)
		if who.tenant < c.tenants {
			if namespace = tenantName(n % c.tenants); domain != commonDomain {
				domain = ownDomain(n % c.tenants)
			}
		}
		return c.Create(ctx, ingress(namespace, name, name+"."+domain))
	}
}

// tenantWritten adds a name to a policy, and waits for nothing but the answer.
func (c *cluster) tenantWritten(ctx context.Context, n int) error {
	patch := fmt.Sprintf(`{"spec":{"hostValidationConfig":{"allowed":["%s.example.org","v%d.example.org"]}}}`, tenantName(1), n)
	return c.Patch(ctx, tenant(1), client.RawPatch("application/merge-patch+json", []byte(patch)))
}
