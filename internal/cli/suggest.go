package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hostfence/hostfence/internal/cli/cluster"
	"github.com/hostfence/hostfence/internal/cli/describe"
	"github.com/hostfence/hostfence/internal/cli/suggest"
)

type suggestOptions struct {
	inputs
	grouping grouping
	all      bool
	capsule  bool
}

func suggestCommand() *cobra.Command {
	var o suggestOptions
	cmd := &cobra.Command{
		Use:   "suggest [NAMESPACE...]",
		Short: "Print a Tenant whose policy admits what is in use now, and little else",
		Long: "Print a Tenant whose policy admits what is in use now, and little else. With --all, print one for each group of namespaces.\n\n" +
			"A new Tenant is in Warn mode. An existing one is printed whole, so that applying it only adds grants and namespaces.\n" +
			"It permits what is in use and refused by default, and sets ownersMayBind if a RoleBinding names people, unless those fields are set.\n\n" +
			"Comments point out catch-alls, malformed names, names that others use too, and what gets no grant: a name with an exception, or a wildcard only in a certificate.\n\n" +
			"--from-capsule converts Capsule's Tenants instead: the cluster's, or with -f only those of the files, which may also hold Namespaces and classes.\n" +
			"A comment names each field that comes out Looser, Stricter or Changed, or is Unknown.",
		Example: "  hostfence suggest --all --by-label team > tenants.yaml\n  hostfence suggest --tenant shop\n" +
			"  hostfence suggest shop-dev shop-prod --tenant shop | kubectl apply --dry-run=server -f -\n  hostfence suggest --from-capsule > tenants.yaml",
		ValidArgsFunction: o.completeNamespaces(),
		RunE:              o.run,
	}
	o.bind(cmd, "Tenants to use in place of the cluster's", "the Tenant to print; by default that of the first namespace, or its name")
	o.grouping.bind(cmd)
	cmd.Flags().BoolVar(&o.all, "all", false, "print a Tenant for each group of namespaces, and list the names that several groups use")
	cmd.Flags().BoolVar(&o.capsule, "from-capsule", false, "convert Capsule's Tenants, of the cluster or of -f, into Tenants and Quotas")
	return cmd
}

func (o *suggestOptions) run(cmd *cobra.Command, named []string) error {
	if n := o.overrides.Context.Namespace; n != "" {
		named = append(named, strings.Split(n, ",")...)
		o.overrides.Context.Namespace = ""
	}
	switch chosen := len(named) > 0 || o.tenant != ""; {
	case o.capsule && (len(named) > 0 || o.all || o.grouping.Label != "" || len(o.grouping.Exclude) > 0):
		return errors.New("--from-capsule converts every Tenant, or that of --tenant; leave out the namespaces, --all, --by-label and --exclude")
	case o.capsule:
		return o.convertCapsule(cmd)
	case o.all && chosen:
		return errors.New("--all drafts every Tenant; leave out --tenant and the namespaces, or leave out --all")
	case o.all:
		return o.suggestAll(cmd)
	case o.grouping.Label != "" || len(o.grouping.Exclude) > 0:
		return errors.New("--by-label and --exclude need --all")
	case !chosen:
		return errors.New("name a tenant with --tenant, or some namespaces; or draft every Tenant with --all")
	}
	s, err := o.load(cmd, true, cluster.Scope{Reach: cluster.VisibleOrTenant, Namespaces: named})
	if err != nil {
		return err
	}
	tenant, groups, err := o.target(s, named)
	if err = cmp.Or(err, s.CheckListed()); err != nil {
		return err
	}
	needs, err := suggest.FetchNeeds(cmd.Context(), s, groups, groups.Members()[tenant]...)
	if err != nil {
		return err
	}
	draft := suggest.UsesOf(s, groups).DraftAlone(tenant)
	if len(s.Unlisted) > 0 {
		draft.Notes = append(draft.Notes, "You may not list "+strings.Join(s.Unlisted, ", ")+", so what they need is missing here.")
	}
	return writeDraft(cmd.OutOrStdout(), draft, needs[tenant])
}

// target returns the name of the Tenant to print, and each namespace's tenant, with the named namespaces given to that Tenant.
func (o *suggestOptions) target(s *cluster.State, named []string) (string, suggest.Groups, error) {
	name, groups := o.tenant, maps.Clone(s.TenantOf)
	if name == "" {
		name = cmp.Or(groups[named[0]], named[0])
	}
	if members := len(s.Inventory.Namespaces(name)); s.Tenant(name) == nil && (len(named)+members == 0 || (members > 0 && !s.KnowsTenant(name))) {
		return "", nil, fmt.Errorf("no Tenant %q could be read; name its namespaces, or give its file with -f", name)
	}
	for _, namespace := range named {
		switch owner, known := s.Inventory.TenantOf(namespace); {
		case !known:
			return "", nil, fmt.Errorf("namespace %q does not exist, or you may not read it", namespace)
		case owner != "" && owner != name:
			return "", nil, fmt.Errorf("namespace %q belongs to tenant %q, not %q", namespace, owner, name)
		}
		groups[namespace] = name
	}
	return name, groups, nil
}

func writeDraft(w io.Writer, draft *suggest.Draft, needs *suggest.Needs) error {
	t, notes := draft.Tenant(needs)
	writeComments(w, notes)
	return writeYAML(w, t)
}

func writeComments(w io.Writer, lines []string) {
	for _, line := range lines {
		_, _ = fmt.Fprintln(w, "#", printable(line)) // The write that follows returns the error.
	}
}

// suggestAll fails unless it reads everything: a name that it missed could be drafted for somebody else.
func (o *suggestOptions) suggestAll(cmd *cobra.Command) error {
	if err := o.grouping.validate(); err != nil {
		return err
	}
	o.progress = progressOn(cmd.ErrOrStderr())
	s, err := o.load(cmd, true, cluster.Scope{})
	o.progress.show("")
	if err != nil {
		return err
	} else if !s.AllTenants {
		return errors.New("--all needs the right to list Tenants")
	}
	groups, notes, err := o.grouping.groups(s)
	if err != nil {
		return err
	}
	needs, err := suggest.FetchNeeds(cmd.Context(), s, groups, "")
	o.progress.show("")
	if err != nil {
		return err
	} else if len(s.Unlisted) > 0 {
		return errors.New("--all needs the right to list, in every namespace, " + strings.Join(s.Unlisted, ", "))
	}
	nameUses, out := suggest.UsesOf(s, groups), bufio.NewWriter(cmd.OutOrStdout())
	disputes := nameUses.Disputes()
	writeComments(out, append(notes, describeDisputes(disputes)...))
	for _, tenant := range slices.Sorted(maps.Keys(needs)) {
		_, _ = fmt.Fprintln(out, "---")
		if err := writeDraft(out, nameUses.DraftAmongAll(tenant), needs[tenant]); err != nil {
			return err
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	cmd.PrintErrf("Drafted %s for %s, with %s to decide.\n", describe.Plural(len(needs), "Tenant"), describe.Plural(len(groups), "namespace"), describe.Plural(len(disputes), "disputed name"))
	return nil
}

func describeDisputes(disputes []suggest.Dispute) (lines []string) {
	if len(disputes) > 0 {
		lines = append(lines, "Several groups use each of these names, so no draft adds it. Put it in allowed of the Tenant that keeps it.")
	}
	for _, d := range disputes {
		lines = append(lines, fmt.Sprintf("Disputed: %q, oldest use first:", d.Name))
		for _, u := range d.Uses {
			lines = append(lines, fmt.Sprintf("  %s (%s)", u.Object.Ref, cmp.Or(u.Group, "the platform")))
		}
	}
	return lines
}
