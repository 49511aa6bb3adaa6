package capsule

import (
	"fmt"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/describe"
)

const (
	usePolicy = "Enforce it with a ValidatingAdmissionPolicy of your own, on namespaces with the label " + v1beta3.TenantLabel + "."
	notJudged = "hostfence has no such rule. " + usePolicy
	notAdded  = "hostfence changes no tenant's object. Put this in their manifests, or in a mutating policy."
	// maxUnknownFields is how many the decoder reports.
	maxUnknownFields = 100
)

// lost notes a field that is set, and whose value is not carried over.
func (c *converter) lost(set present, effect Effect, field, advice string) {
	if set {
		c.note(effect, field, "%s", advice)
	}
}

// noteLostFields names those that have no counterpart at all.
func (c *converter) noteLostFields() {
	s := c.from.Spec
	c.lost(s.ImagePullPolicies, Looser, "spec.imagePullPolicies", notJudged)
	c.lost(s.DeviceClasses != nil, Looser, "spec.deviceClasses", notJudged)
	c.lost(s.PreventDeletion, Looser, "spec.preventDeletion", "the Tenant can be deleted, which leaves its namespaces. Limit the verb delete on Tenants with RBAC.")
	c.lost(s.PodOptions, Changed, "spec.podOptions", notAdded)
	c.lost(s.Data, Changed, "spec.data", "left out, since hostfence has no templates that read it.")
	for i, r := range s.Rules {
		path, effect, advice := indexed("spec.rules", i)+".enforce", Looser, notJudged
		if r.audits() {
			effect, advice = Changed, "left out, since it only audits. Use a ValidatingAdmissionPolicy with the action Audit."
			services := r.Enforce.Services
			c.lost(len(services.Types) > 0 || services.LoadBalancers || services.ExternalNames || services.NodePorts, effect, path+".services", advice)
			c.lost(len(r.Enforce.Ingress.Hostnames) > 0, effect, path+".ingress", advice)
			c.lost(len(r.Enforce.Workloads.Registries) > 0, effect, path+".workloads.registries", advice)
		}
		c.lost(r.Enforce.Metadata, effect, path+".metadata", advice+" Fixed labels of namespaces go in namespaces.metadata, and their Pod Security level in podSecurity.")
		c.lost(r.Enforce.Workloads.Targets, effect, path+".workloads.targets", "one list of registries holds for every kind of container and for image volumes. "+usePolicy)
		c.lost(r.Enforce.Workloads.Resources, effect, path+".workloads.resources", advice)
		c.lost(r.Enforce.Workloads.QoSClasses, effect, path+".workloads.qosClasses", advice)
		c.lost(r.Enforce.Workloads.Schedulers, effect, path+".workloads.schedulers", advice)
		effect, advice = Changed, "left out, with the parts of its rule that other comments name."
		if r.enforcesWhatIsCarried() {
			effect, advice = Stricter, "a rule holds for everybody, in all of a tenant's namespaces. What this one allows is allowed to none, "+
				"and a type of Service that it denies is denied to all. Split the tenant to keep the difference."
		}
		c.lost(r.Audience, effect, indexed("spec.rules", i)+".audience", advice)
		c.lost(present(selects(r.NamespaceSelector)), effect, indexed("spec.rules", i)+".namespaceSelector", advice)
	}
	for _, field := range c.from.unknownFields {
		c.note(Unknown, field, "this version of hostfence does not know the field, and leaves it out. If it limits the tenant, that limit is lost.")
	}
	c.lost(len(c.from.unknownFields) >= maxUnknownFields, Unknown, "spec", "more fields may be unknown. Remove those that are named, and convert again.")
}

type otherKind struct {
	kind   string
	effect Effect
	advice string
}

// otherKinds are Capsule's kinds beside Tenant that give or limit something.
func otherKinds() []otherKind {
	const (
		budget = "Put each tenant's part in its Quota."
		copies = "Use copies for Secrets and ConfigMaps, and your deployment tool for the rest, NetworkPolicies included."
	)
	return []otherKind{
		{"ResourcePool", Looser, budget}, {"GlobalResourceQuota", Looser, budget},
		{"CustomQuota", Looser, budget}, {"GlobalCustomQuota", Looser, budget},
		{"GlobalTenantResource", Looser, copies}, {"TenantResource", Looser, copies},
		{"TenantOwner", Stricter, "An owner is drafted only if a Tenant's status names it. Add any other to accessControl."},
	}
}

// Preface says what differs for every tenant, and names the objects that are not converted.
func (s *Source) Preface() []string {
	lines := []string{
		"Deleting a Capsule Tenant, or its CRD, DELETES ITS NAMESPACES. Follow docs/operate/moving-in.md first.",
		"Looser for all: members may read their Tenant, owners may write Gateways and routes, and a PersistentVolume that is made available again is not kept for its tenant.",
		"Stricter for all: Pod Security is baseline where no label says otherwise, and externalIPs, system- priority classes and catch-all hosts are refused.",
		"Stricter for all: a host has one holder, host rules judge routes too, and members bind only ServiceAccounts. `hostfence audit -f` shows what would break.",
	}
	if !s.live {
		lines = append(lines, "Only files were read. From a cluster, the drafts also get the namespaces, the owners found by label, and the classes that a regex or selector admits.")
	}
	for _, other := range otherKinds() {
		var names []string
		for _, o := range s.related[other.kind] {
			names = append(names, describe.Object("", o.Namespace, o.Name))
		}
		if len(names) > 0 {
			lines = append(lines, fmt.Sprintf("%s: %s is not converted: %s. %s", other.effect, other.kind, quoted(sortedSet(names)), other.advice))
		}
	}
	return append(lines, s.Notes...)
}
