package report

import (
	"slices"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/check"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/ownership"
)

// Note is one statement about a name, such as "delegated by" and a tenant.
type Note struct {
	// Class is one in page.css, or empty for a plain note.
	Class   string
	Text    string
	Parties []Party
	// More counts the parties that are left out.
	More int
}

// The classes of notes.
const (
	dispute    = "dispute"
	delegation = "delegation"
	violation  = "violation"
)

// maxGrantees bounds the tenants that a domain names as those it is open to.
const maxGrantees = 6

// facts are what objects and Tenants say about one name. Each list of tenants is sorted.
type facts struct {
	uses                       []check.Host
	listed, exclusive, granted []string
}

func (in Input) factsByName(shown parties) map[hostname.Name]*facts {
	all := map[hostname.Name]*facts{}
	of := func(name hostname.Name) *facts {
		if all[name] == nil {
			all[name] = &facts{}
		}
		return all[name]
	}
	for _, h := range in.Hosts {
		if h.Claimed != "" {
			of(h.Claimed).uses = append(of(h.Claimed).uses, h)
		}
	}
	for _, tenant := range in.TenantNames() {
		if _, isShown := shown[tenant]; !isShown {
			continue
		}
		p := in.Inventory.Policy(tenant)
		for _, name := range p.ExclusiveDomains() {
			of(name).exclusive = append(of(name).exclusive, tenant)
		}
		if p.Hosts == nil {
			continue
		}
		for _, name := range p.Hosts.Allowed() {
			of(name).listed = append(of(name).listed, tenant)
		}
		for _, name := range p.Hosts.Domains() {
			of(name).granted = append(of(name).granted, tenant)
		}
	}
	return all
}

// holderOf returns "" for a name that is held outside every tenant, and false for one that nobody holds.
func (in Input) holderOf(w ownership.World, name hostname.Name, f *facts) (tenant string, held bool) {
	if in.Ownership {
		if tenant := ownership.Holder(w, name); tenant != "" {
			return tenant, true
		}
		if reserved := ownership.ReservedFor(w, name); len(reserved) > 0 {
			return reserved[0], true
		}
		if slices.ContainsFunc(w.Uses(name), ownership.Use.Outside) {
			return "", true
		}
	}
	// No HostClaim is kept for a certificate or the platform's listener, nor for any name while ownership is off.
	if i := slices.IndexFunc(f.uses, func(h check.Host) bool { return h.Reason == "" }); i >= 0 {
		return f.uses[i].Tenant, true
	}
	if len(f.granted) == 1 && len(f.uses) == 0 {
		return f.granted[0], true
	}
	return "", false
}

// notesOn says all about a name except who holds it. above is the one tenant that has the nearest granted domain, or "".
func (in Input) notesOn(shown parties, f *facts, holder string, held bool, above string) (all []Note) {
	add := func(class, text string, tenants ...string) {
		if len(tenants) == 0 {
			return
		}
		n := Note{Class: class, Text: text}
		if class == "" && len(tenants) > maxGrantees {
			tenants, n.More = tenants[:maxGrantees], len(tenants)-maxGrantees
		}
		for _, tenant := range slices.Compact(tenants) {
			n.Parties = append(n.Parties, shown.of(tenant))
		}
		all = append(all, n)
	}
	var rivals, refused, others []string
	var namespaces []Party
	for _, h := range f.uses {
		switch {
		case h.Disputed:
			namespaces = append(namespaces, Party{Name: "namespace " + h.Namespace})
		case h.Reason == v1beta3.HostClaimed, h.Reason != "" && held && h.Tenant != holder:
			rivals = append(rivals, h.Tenant)
		case h.Reason != "":
			refused = append(refused, h.Tenant)
		case h.Tenant != holder:
			others = append(others, h.Tenant)
		}
	}
	add(dispute, "disputed by", rivals...)
	if namespaces != nil {
		all = append(all, Note{Class: dispute, Text: "disputed by", Parties: slices.Compact(namespaces)})
	}
	add(violation, "used in violation by", refused...)
	if in.Ownership && above != "" && above != holder && slices.Contains(slices.Concat(f.listed, f.exclusive), holder) {
		add(delegation, "delegated from", above)
	}
	if len(f.exclusive) > 0 {
		all = append(all, Note{Text: "exclusive domain"})
	} else if len(f.listed) > 0 && len(f.uses) == 0 {
		all = append(all, Note{Text: "listed, not in use"})
	}
	if slices.Equal(f.granted, []string{holder}) {
		all = append(all, Note{Text: "allowed domain"})
	} else {
		add("", "open to", f.granted...)
	}
	add("", "also used by", others...)
	return all
}
