package main

import "context"

// hostPolicy shows one name admitted and another denied, as an Ingress, a Route and an HTTPRoute.
func hostPolicy(ctx context.Context, t *terminal) {
	const apply = "apply -n shop -f hack/demo/manifests/"

	t.say("The platform team says which hostnames a tenant may use, and gives it a namespace.")
	t.cat("config/samples/tenant.yaml")
	t.succeeds(ctx, "apply -f config/samples/tenant.yaml")
	t.succeeds(ctx, "wait --for=condition=Ready tenant/tenant-sample")
	t.succeeds(ctx, "apply -f hack/demo/manifests/namespace.yaml")
	t.succeeds(ctx, "get namespace shop --label-columns=stakater.com/tenant")

	t.say("app1.saap.dev matches the regex, so an Ingress, a Route and an HTTPRoute may each use it.")
	t.succeeds(ctx, apply+"app1.yaml")

	t.say("evil.example.com is denied as an Ingress,")
	t.denied(ctx, apply+"evil-ingress.yaml", "evil.example.com", "HostNotAllowed")
	t.say("as an OpenShift Route,")
	t.denied(ctx, apply+"evil-route.yaml", "evil.example.com", "HostNotAllowed")
	t.say("and as a Gateway API HTTPRoute.")
	t.denied(ctx, apply+"evil-httproute.yaml", "evil.example.com", "HostNotAllowed")

	t.say("Only the admitted objects were stored.")
	t.succeeds(ctx, "get -n shop ingresses,routes,httproutes -o name")
}
