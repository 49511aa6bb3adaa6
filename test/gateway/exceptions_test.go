package gateway

import (
	"context"
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
	. "github.com/hostfence/hostfence/internal/testing/fixture"
)

var _ = It("An exception ends by itself, and not before its time, on the webhook and in NGINX", func() {
	const notice = 14 * 24 * time.Hour
	t := cluster.NewTenant(ctx)
	old, next := t.Outside("www"), t.Outside("next")
	except := func(host string, until time.Time) v1beta3.HostException {
		return v1beta3.HostException{Host: host, Until: until.UTC().Format(time.RFC3339), Reason: "moving"}
	}
	grant := func(all ...v1beta3.HostException) {
		t.SetPolicy(ctx, &Policy{AllowedDomains: []string{t.Domain}, Exceptions: all})
	}
	hosts := func() v1beta3.HostsStatus { return t.Stored(ctx).Status.Hosts }
	expiring := func() float64 {
		return cluster.Metrics(ctx).Sum("hostfence_tenant_exceptions_expiring", controlplane.Labels{"tenant": t.Name})
	}

	distant := except(old, time.Now().Add(notice+time.Hour))
	grant(distant)
	Expect(Warnings(ctx, func(ctx context.Context) error { return cluster.DryRun(ctx, Ingress(t.Namespace, old)) })).To(ConsistOf(
		fmt.Sprintf(`spec.rules[0].host: tenant %q may use %q only until %s, by an exception ("moving").`, t.Name, old, distant.Until)))
	s := siteOf(t, old, t.Host("app"))
	route := s.serve()
	s.route(t.Host("app"), Rule("/", s.web))
	awaitOnBoth(t.Host("app"), ComeFrom(t.Name))
	Eventually(func() []string {
		return Warnings(ctx, func(ctx context.Context) error {
			return cluster.Edit(ctx, route, func() { route.Labels = map[string]string{"edit": UniqueName("n")} })
		})
	}, "30s", "250ms").Should(ContainElement(Mention(old, distant.Until)), "an update that leaves the hosts alone")
	Expect(hosts()).To(And(HaveField("ExpiringExceptions", BeEmpty()), HaveField("Violations", BeEmpty())))
	Expect(expiring()).To(BeZero())

	soon := except(old, time.Now().Add(time.Hour))
	grant(soon)
	Eventually(hosts).Should(HaveField("ExpiringExceptions", ConsistOf(soon)))
	Eventually(expiring).Should(BeEquivalentTo(1))

	By("moving the end to a few seconds from now")
	end := time.Now().Add(4 * time.Second).Truncate(time.Second)
	ending, later := except(old, end), except(next, end.Add(notice+3*time.Second))
	grant(later, ending)
	generation := t.Stored(ctx).Generation

	for _, url := range []string{"http://" + old, "https://" + old} {
		Eventually(anyone.Send).WithArguments(ctx, "GET", url, "").Should(HaveStatus(404), url)
		Expect(time.Now()).To(BeTemporally(">=", end))
	}
	Eventually(cluster.DryRun).WithArguments(ctx, Ingress(t.Namespace, old)).Should(
		BeDenied(v1beta3.HostNotAllowed, "Its exception ended at "+ending.Until))
	expectOnBoth(t.Host("app"), ComeFrom(t.Name))
	Eventually(hosts).Should(And(
		HaveField("Violations", ContainElement(v1beta3.HostViolation{Kind: "HTTPRoute", Namespace: t.Namespace, Name: route.Name, Host: old, Reason: v1beta3.HostNotAllowed})),
		HaveField("ExpiringExceptions", ConsistOf(later))))
	Expect(t.Stored(ctx).Generation).To(Equal(generation))
})
