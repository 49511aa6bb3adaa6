package capsule

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hostfence/hostfence/api/v1beta3"
)

// imagePrefix matches a regex for all the images under a fixed path, such as ^ghcr\.io/red/.*$.
var imagePrefix = regexp.MustCompile(`^\^?((?:[-a-z0-9_:/]|\\?\.)+)/\.[*+]\$?$`)

func (c *converter) convertRegistries() {
	const listByName = "%q is left out. Add the registries or paths that it should admit to imageRegistries; `hostfence audit -f` lists the images that need one."
	field, superseded, from := "spec.rules", "", c.from.Spec.ContainerRegistries
	var allowed []string
	if from != nil {
		field, superseded = "spec.containerRegistries", "spec.containerRegistries"
		for i, entry := range from.Allowed {
			if entry == "" || strings.Contains(entry, "/") {
				c.note(Changed, indexed(field+".allowed", i), "%q is left out, since Capsule compares only the registry's host, and so admitted nothing by it. Add it if it was meant.", entry)
			} else {
				allowed = append(allowed, entry)
			}
		}
		if from.AllowedRegex != "" {
			c.note(Stricter, field+".allowedRegex", listByName, from.AllowedRegex)
		}
	}
	grants, limited := c.grantsOf("workloads.registries", superseded, func(r rule) []match { return r.Enforce.Workloads.Registries })
	for _, g := range grants {
		for _, image := range g.Exact {
			c.note(Stricter, g.field+".exact", listByName, image)
		}
		if found := imagePrefix.FindStringSubmatch(c.withTenant(g.Exp)); found != nil {
			prefix := strings.ReplaceAll(found[1], `\`, "")
			allowed = append(allowed, prefix)
			c.lost(present(strings.Contains(prefix, "/")), Looser, g.field+".exp", "a path also admits the one image that has that path as its name. Make sure that there is none.")
		} else if g.Exp != "" {
			c.note(Stricter, g.field+".exp", listByName, g.Exp)
		}
	}
	if from == nil && !limited {
		return
	}
	c.to.ImageRegistries = c.allowList(field, allowed, func(l *v1beta3.AllowList) v1beta3.TenantSpec { return v1beta3.TenantSpec{ImageRegistries: l} })
	if slices.ContainsFunc(c.to.ImageRegistries.Allowed, func(entry string) bool { return strings.HasPrefix(strings.TrimPrefix(entry, "index."), "docker.io") }) {
		c.note(Looser, field, "docker.io also admits an image that names no registry, such as nginx. Make sure that the nodes pull those from Docker Hub.")
	}
}
