package enforcement

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/tenancy"
)

// The webhooks that the self-check or the manager's registration looks for by name.
const (
	HostsWebhook        = "hosts.hostfence.dev"
	TenantsWebhook      = "tenants.hostfence.dev"
	changedHostsWebhook = "changed-hosts.hostfence.dev"
	namespacesWebhook   = "namespaces.hostfence.dev"
)

// HostsPath is where a manager serves HostsWebhook, and every other webhook that judges hosts.
const HostsPath = "/validate-hosts"

// GrowthPath is where a manager makes room in a budget for an object.
const GrowthPath = "/validate-growth"

// webhooks lists every webhook of hostfence. The installers' manifests, the manager's handlers, what it registers at run
// time and what the self-check expects all follow from it. After a change, run `make manifests chart bundle`.
func webhooks(settings v1alpha1.HostfenceConfigSpec) []webhook {
	withHosts := slices.DeleteFunc(claims.Kinds(), claims.Kind.AnnotatedOnly)
	annotatedOnly := slices.DeleteFunc(claims.Kinds(), func(k claims.Kind) bool { return !k.AnnotatedOnly() })
	gatewayAPI := slices.DeleteFunc(slices.Clone(withHosts), func(k claims.Kind) bool { return k.Group != gatewayv1.GroupName })
	inTenants, hostsMayChange := has(v1beta3.TenantLabel), hostChange()

	return []webhook{{
		// Creates have a webhook of their own, because any match condition makes the API server convert the object for CEL.
		name: HostsWebhook, path: HostsPath, writes: true,
		rules:      kindRules(withHosts, create),
		namespaces: inTenants,
	}, {
		name: changedHostsWebhook, path: HostsPath, writes: true,
		rules:      kindRules(withHosts, update),
		namespaces: inTenants,
		when:       conditions{notJustFinalizing(), {Name: "hosts-may-change", Expression: hostsMayChange}},
	}, {
		// An update that changes no host can only draw a warning, and only in a tenant that has some to give.
		name: "unchanged-hosts.hostfence.dev", path: HostsPath, writes: true, failsOpen: true, timeoutSeconds: 5,
		rules:      kindRules(withHosts, update),
		namespaces: slices.Concat(inTenants, has(tenancy.WarningsLabel)),
		when:       conditions{notJustFinalizing(), {Name: "hosts-stay", Expression: "!(" + hostsMayChange + ")"}},
	}, {
		// In the other tenants, a new spec with the same hosts may still have a field that the gateway will not serve.
		name: "gateway-updates.hostfence.dev", path: HostsPath, writes: true, failsOpen: true, timeoutSeconds: 5,
		rules:      kindRules(gatewayAPI, update),
		namespaces: slices.Concat(inTenants, lacks(tenancy.WarningsLabel)),
		when:       conditions{notJustFinalizing(), {Name: "hosts-stay", Expression: specDiffers + " && !(" + hostsMayChange + ")"}},
	}, {
		// The status subresource of an Ingress or Route can change annotations too, and a Route's status has hosts.
		name: "host-annotations.hostfence.dev", path: HostsPath, writes: true,
		rules: slices.Concat(
			namespaced(anyVersion("networking.k8s.io"), []string{"ingresses/status"}, update),
			namespaced(anyVersion("route.openshift.io"), []string{"routes/status"}, update)),
		namespaces: inTenants,
		when:       conditions{statusMayChangeHosts()},
	}, {
		// Kinds such as Service claim hosts only through annotations: external-dns's, and routers' snippets.
		name: "dns-annotations.hostfence.dev", path: HostsPath, writes: true,
		rules:      kindRules(annotatedOnly, create, update),
		namespaces: inTenants,
		when:       conditions{annotatedClaimsChange()},
	}, {
		// The kinds in hosts.sources are selected by group and kind, not by resource, so they are judged as soon as their CRD is installed.
		name: "sources.hostfence.dev", path: HostsPath, writes: true,
		fromSettings: true, unused: len(settings.Hosts.Sources) == 0,
		rules:      sourceRules(settings.Hosts.Sources, create, update),
		namespaces: inTenants,
		when:       conditions{kindIn(settings.Hosts.Sources), {Name: "hosts-may-change", Expression: "oldObject == null || " + specOrAnnotationsDiffer}},
	}, {
		// changed-hosts gets an annotation in hosts.annotations only if its new value may have a domain. This one gets the other values.
		name: "annotations.hostfence.dev", path: HostsPath, writes: true,
		fromSettings: true, unused: len(settings.Hosts.Annotations) == 0,
		rules:      kindRules(withHosts, update),
		namespaces: inTenants,
		when:       conditions{changesToValueWithoutDomain(settings.Hosts.Annotations)},
	}, {
		// These kinds only get the gateway's warnings.
		name: "gateway-warnings.hostfence.dev", path: "/warn-gateway", failsOpen: true, timeoutSeconds: 5,
		rules:      namespaced(anyVersion(gatewayv1.GroupName), []string{"tcproutes", "udproutes", "backendtlspolicies"}, create, update),
		namespaces: inTenants,
		when:       conditions{specChanges()},
	}, {
		// These three run before the API server books the object, and move a share to its namespace if it needs one.
		// They can fail open, since the policy hostfence-quota-share refuses a booking past the share.
		name: "quota-usage.hostfence.dev", path: GrowthPath, writes: true, failsOpen: true, timeoutSeconds: 5,
		rules: slices.Concat(
			namespaced(corev1.SchemeGroupVersion, []string{"pods", "persistentvolumeclaims", "services"}, create, update),
			namespaced(corev1.SchemeGroupVersion, []string{"pods/resize", "persistentvolumeclaims/status"}, update),
			namespaced(anyVersion("resource.k8s.io"), []string{"resourceclaims"}, create)),
		namespaces: slices.Concat(inTenants, has(tenancy.BudgetUsageLabel)),
		when:       conditions{notDryRun(), usageMayGrow()},
	}, {
		// A webhook gets the whole object, so Secrets are sent only where the budget counts them.
		name: "quota-secrets.hostfence.dev", path: GrowthPath, writes: true, failsOpen: true, timeoutSeconds: 5,
		rules:      namespaced(corev1.SchemeGroupVersion, []string{"secrets"}, create),
		namespaces: slices.Concat(inTenants, has(tenancy.BudgetSecretsLabel)),
		when:       conditions{notDryRun()},
	}, {
		name: "quota-counts.hostfence.dev", path: GrowthPath, writes: true, failsOpen: true, timeoutSeconds: 5,
		rules:      namespaced(anyVersion("*"), []string{"*"}, create),
		namespaces: slices.Concat(inTenants, has(tenancy.BudgetCountsLabel)),
		when:       conditions{notDryRun(), onlyCounted()},
	}, {
		// Policies run before webhooks, so this one is called only while hostfence-quota-share is not in force.
		// No installer can put a new policy in force at the moment when it changes the webhooks.
		name: "quota-bookings.hostfence.dev", path: "/validate-quota-usage", writes: true, timeoutSeconds: 1,
		rules:      namespaced(corev1.SchemeGroupVersion, []string{"resourcequotas/status"}, update),
		namespaces: inTenants,
		objects:    has(tenancy.OwnerLabel),
		when:       bookedPastShare(),
	}, {
		// An object selector matches the old labels and the new, so removing the tenant label is seen.
		name: namespacesWebhook, path: "/validate-namespaces", writes: true,
		rules:   clusterScoped(corev1.SchemeGroupVersion, []string{"namespaces", "namespaces/status", "namespaces/finalize"}, create, update),
		objects: inTenants,
		when:    conditions{membershipChanges()},
	}, {
		// Only a changed spec is judged, so a Tenant's finalizer can always be removed.
		name: TenantsWebhook, path: "/validate-tenants",
		rules: clusterScoped(v1beta3.GroupVersion, []string{"tenants"}, create, update),
		when:  conditions{specChanges()},
	}, {
		// Deleting a Tenant only draws warnings, so it works while hostfence is down.
		name: "tenant-deletions.hostfence.dev", path: "/warn-tenant-deletions", failsOpen: true, timeoutSeconds: 3,
		rules: clusterScoped(v1beta3.GroupVersion, []string{"tenants"}, remove),
	}, {
		name: "quotas.hostfence.dev", path: "/validate-quotas",
		rules: clusterScoped(v1beta1.GroupVersion, []string{"quotas"}, create, update),
		when:  conditions{specChanges()},
	}, {
		name: "routeservices.hostfence.dev", path: "/validate-routeservices",
		rules: namespaced(v1alpha1.GroupVersion, []string{"routeservices"}, create, update),
		when:  conditions{specChanges()},
	}, {
		// A HostfenceConfig can be written while no manager runs, since it may be what a manager needs.
		// One that is malformed then changes nothing, and its status says so.
		name: "hostfenceconfigs.hostfence.dev", path: "/validate-hostfenceconfigs", failsOpen: true,
		rules: clusterScoped(v1alpha1.GroupVersion, []string{"hostfenceconfigs"}, create, update),
		when:  conditions{specChanges()},
	}}
}
