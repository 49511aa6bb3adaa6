package capsule

import (
	"slices"
	"strings"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/hosts/policy"
)

const hostnamesField = "spec.ingressOptions.allowedHostnames"

func (c *converter) convertHosts() {
	options := c.from.Spec.IngressOptions
	if scope := options.HostnameCollisionScope; scope != "" && scope != "Disabled" {
		c.note(Looser, "spec.ingressOptions.hostnameCollisionScope", "a name has one holder, but paths are not compared: a tenant's Ingresses may repeat a host and path. "+
			"Leave that to the ingress controller.")
	}
	field, superseded := "spec.rules", ""
	if options.AllowedHostnames != nil {
		field, superseded = hostnamesField, hostnamesField
	}
	grants, limited := c.grantsOf("ingress.hostnames", superseded, func(r rule) []match { return r.Enforce.Ingress.Hostnames })
	if from := options.AllowedHostnames; from != nil {
		grants, limited = []grant{{match{Exact: from.Allowed, Exp: from.AllowedRegex}, field}}, true
	}
	if !limited {
		// denyWildcards without a grant draws a policy warning, and any grant would refuse names that Capsule admits.
		c.lost(!present(options.AllowWildcardHostnames), Looser, "spec.ingressOptions.allowWildcardHostnames",
			"wildcards are admitted while the tenant has no hostValidationConfig. Give it one with its domains and denyWildcards; `hostfence suggest --tenant` drafts it.")
		return
	}
	c.noteHostKinds()
	to := &v1beta3.HostValidationConfig{}
	if !options.AllowWildcardHostnames {
		to.DenyWildcards = new(true)
	}
	admits := func(field, value string, part v1beta3.HostValidationConfig) bool {
		part.DenyWildcards = to.DenyWildcards
		return c.admits(Stricter, field, value, v1beta3.TenantSpec{HostValidationConfig: &part})
	}
	for _, g := range grants {
		for _, entry := range g.Exact {
			if name, filled := c.filledIn(g.field, entry); filled && admits(g.field, name, v1beta3.HostValidationConfig{Allowed: []string{name}}) {
				to.Allowed = append(to.Allowed, strings.ToLower(name))
				c.lost(name != strings.ToLower(name), Looser, g.field, "letter case is ignored, so a name with capitals now admits its host. Remove it if it should not.")
			}
		}
		if regex, filled := c.filledIn(g.field, g.Exp); filled && regex != "" {
			joined := regex
			if to.AllowedRegex != "" {
				joined = to.AllowedRegex + "|" + regex
			}
			if admits(g.field, regex, v1beta3.HostValidationConfig{AllowedRegex: joined}) {
				to.AllowedRegex = joined
				c.note(Changed, g.field, "%q must now match the whole name, ignores letter case and admits no wildcard. Prefer allowedDomains where it fits.", regex)
			}
		}
	}
	to.Allowed = sortedSet(to.Allowed)
	if to.AllowedRegex == "" {
		to.Allowed = c.orPlaceholder(field, to.Allowed)
	}
	c.to.HostValidationConfig = to
}

// noteHostKinds names the rules that allow names only in some kinds.
func (c *converter) noteHostKinds() {
	var first []string
	for i, r := range c.from.Spec.Rules {
		if !r.allows() || len(r.Enforce.Ingress.Hostnames) == 0 {
			continue
		}
		field, kinds := indexed("spec.rules", i)+".enforce.ingress.types", sortedSet(r.Enforce.Ingress.Types)
		if first == nil {
			first = kinds
		}
		if slices.Equal(first, kinds) {
			c.note(Stricter, field, "the host policy judges every kind, not only %s. Add the names that others use.", quoted(kinds))
		} else {
			c.note(Looser, field, "a name that is allowed in one kind is allowed in all. %s", usePolicy)
		}
	}
}

// shareHosts lets tenants that list the same name all use it, as in Capsule.
func shareHosts(all []*converter) {
	listedBy := map[string][]*converter{}
	var names []string
	for _, c := range all {
		if hosts := c.to.HostValidationConfig; hosts != nil {
			for _, name := range hosts.Allowed {
				listedBy[name], names = append(listedBy[name], c), append(names, name)
			}
		}
	}
	for _, name := range sortedSet(names) {
		if len(listedBy[name]) == 1 || name == policy.Placeholder {
			continue
		}
		for _, c := range listedBy[name] {
			c.to.HostValidationConfig.Shared = append(c.to.HostValidationConfig.Shared, name)
			c.note(Looser, hostnamesField, "%d tenants list %q, so they share it, and each can take the others' paths. Leave it to one of them if you can.", len(listedBy[name]), name)
		}
	}
}
