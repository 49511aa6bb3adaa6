package main

import "context"

// onboarding shows one Tenant yielding namespaces and bindings, then a change of policy previewed and audited.
func onboarding(ctx context.Context, t *terminal) {
	const tighten = "patch tenant red --type=merge --patch-file=hack/demo/manifests/red-tighter.yaml"

	t.say("One Tenant onboards a team: namespaces, access and hostnames.")
	t.cat("config/samples/onboarding.yaml")
	t.succeeds(ctx, "apply -f config/samples/onboarding.yaml")
	t.succeeds(ctx, "wait --for=condition=Ready tenant/red")
	t.succeeds(ctx, "get namespaces -l stakater.com/tenant=red", "red-dev", "red-prod")
	t.succeeds(ctx, "get rolebindings -n red-prod", "ClusterRole/admin", "ClusterRole/edit", "ClusterRole/view")
	t.succeeds(ctx, "apply -f hack/demo/manifests/red-ingress.yaml")
	t.succeeds(ctx, "wait --for=jsonpath={.status.hosts.inUse}=1 tenant/red")

	t.say("What would a tighter policy break? A dry run answers.")
	t.cat("hack/demo/manifests/red-tighter.yaml")
	t.succeeds(ctx, tighten+" --dry-run=server", "Impact: Ingress red-prod/blog")

	t.say("Once it is applied the Ingress stays, and shows as a violation.")
	t.succeeds(ctx, tighten)
	t.succeeds(ctx, "wait --for=jsonpath={.status.hosts.violationCount}=1 tenant/red")
	t.succeeds(ctx, "get tenants", "VIOLATIONS")
	t.succeeds(ctx, "events -n red-prod --for=ingress/blog", "HostNotAllowed")
}
