package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/survey"
)

type suggestOptions struct {
	inputs
	grouping grouping
	all      bool
}

func suggestCommand() *cobra.Command {
	var o suggestOptions
	cmd := &cobra.Command{
		Use:   "suggest [NAMESPACE...]",
		Short: "Print a Tenant whose policy admits what is in use now, and little else",
		Long: "Print a Tenant whose policy admits what is in use now, and little else. With --all, print one for each group of namespaces.\n\n" +
			"A new Tenant is in Warn mode. An existing one is printed whole, so that applying it only adds grants and namespaces.\n" +
			"It permits what is in use and refused by default, and sets ownersMayBind if a RoleBinding names people, unless those fields are set.\n\n" +
			"Comments point out catch-alls, malformed names, names that others use too, and what gets no grant: a name with an exception, or a wildcard only in a certificate.",
		Example: "  hostfence suggest --all --by-label team > tenants.yaml\n  hostfence suggest --tenant shop\n" +
			"  hostfence suggest shop-dev shop-prod --tenant shop | kubectl apply --dry-run=server -f -",
		ValidArgsFunction: o.completeNamespaces(),
		RunE:              o.run,
	}
	o.bind(cmd, "Tenants to use in place of the cluster's", "the Tenant to print; by default that of the first namespace, or its name")
	o.grouping.bind(cmd)
	cmd.Flags().BoolVar(&o.all, "all", false, "print a Tenant for each group of namespaces, and list the names that several groups use")
	return cmd
}

func (o *suggestOptions) run(cmd *cobra.Command, named []string) error {
	if n := o.overrides.Context.Namespace; n != "" {
		named = append(named, strings.Split(n, ",")...)
		o.overrides.Context.Namespace = ""
	}
	switch chosen := len(named) > 0 || o.tenant != ""; {
	case o.all && chosen:
		return errors.New("--all drafts every Tenant; leave out --tenant and the namespaces, or leave out --all")
	case o.all:
		return o.suggestAll(cmd)
	case o.grouping.Label != "" || len(o.grouping.Exclude) > 0:
		return errors.New("--by-label and --exclude need --all")
	case !chosen:
		return errors.New("name a tenant with --tenant, or some namespaces; or draft every Tenant with --all")
	}
	ctx := cmd.Context()
	s, cluster, err := o.liveSurvey(cmd)
	if err != nil {
		return err
	}
	if err := s.FetchVisibleNamespaces(ctx, cluster, named); err != nil {
		return err
	}
	if err := s.FetchTenants(ctx, cluster, o.tenant); err != nil && !errors.Is(err, survey.ErrNotInstalled) {
		return err
	}
	s.BuildInventory("")
	tenant, groups, err := o.target(s, named)
	if err != nil {
		return err
	}
	namespaces := groups.Members()[tenant]
	if err := s.FetchVisibleObjects(ctx, cluster, namespaces); err != nil {
		return err
	}
	if err := cmp.Or(s.CheckListed(), s.FetchParents(ctx, cluster), s.FetchBindings(ctx, cluster, namespaces...)); err != nil {
		return err
	}
	s.BuildInventory("")
	if err := s.FetchWorkloads(ctx, cluster, groups, namespaces...); err != nil {
		return err
	}
	draft := s.NameUses(groups).DraftAlone(tenant)
	if len(s.Unlisted) > 0 {
		draft.Notes = append(draft.Notes, "You may not list "+strings.Join(s.Unlisted, ", ")+", so what they need is missing here.")
	}
	return writeDraft(cmd.OutOrStdout(), s, tenant, namespaces, draft)
}

// target returns the name of the Tenant to print, and each namespace's tenant, with the named namespaces given to that Tenant.
func (o *suggestOptions) target(s *survey.Survey, named []string) (string, survey.Groups, error) {
	name, groups := o.tenant, s.Adopted()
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

// writeDraft prints the Tenant as it is stored, if it is, with the draft's policy and the namespaces that it lacks.
func writeDraft(w io.Writer, s *survey.Survey, name string, namespaces []string, draft *survey.Draft) error {
	// A new Tenant only warns, since a team also runs what is not stored now, such as a CI job's Pod.
	t := &v1beta3.Tenant{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: v1beta3.TenantSpec{RulesMode: v1beta3.ModeWarn}}
	t.SetGroupVersionKind(v1beta3.GroupVersion.WithKind("Tenant"))
	if stored := s.Tenant(name); stored != nil {
		t.Labels, t.Annotations, t.Spec = stored.Labels, maps.Clone(stored.Annotations), *stored.Spec.DeepCopy()
		delete(t.Annotations, corev1.LastAppliedConfigAnnotation)
	}
	t.Spec.HostValidationConfig = &draft.HostValidationConfig
	t.Spec.Namespaces.WithoutTenantPrefix = append(t.Spec.Namespaces.WithoutTenantPrefix, slices.DeleteFunc(slices.Clone(namespaces), func(namespace string) bool {
		owner, _ := s.Inventory.TenantOf(namespace)
		return owner == name
	})...)
	writeComments(w, append(draft.Notes, s.DraftRules(t)...))
	writeComments(w, s.DraftAccess(&t.Spec.AccessControl, namespaces))
	return writeYAML(w, t)
}

func writeComments(w io.Writer, lines []string) {
	for _, line := range lines {
		_, _ = fmt.Fprintln(w, "#", printable(line)) // The write that follows returns the error.
	}
}

func (o *suggestOptions) suggestAll(cmd *cobra.Command) error {
	if err := o.grouping.validate(); err != nil {
		return err
	}
	s, cluster, err := o.liveSurvey(cmd)
	if err != nil {
		return err
	}
	done := showProgress(cmd.ErrOrStderr(), cluster)
	err = fetchAll(cmd.Context(), s, cluster)
	if done(); err != nil {
		return err
	}
	s.BuildInventory("")
	groups, notes, err := o.grouping.groups(s)
	if err != nil {
		return err
	}
	if err := cmp.Or(s.FetchWorkloads(cmd.Context(), cluster, groups, ""), checkAllListed(s)); err != nil {
		return err
	}
	nameUses, members, out := s.NameUses(groups), groups.Members(), bufio.NewWriter(cmd.OutOrStdout())
	disputes := nameUses.Disputes()
	writeComments(out, append(notes, describeDisputes(disputes)...))
	for _, tenant := range slices.Sorted(maps.Keys(members)) {
		_, _ = fmt.Fprintln(out, "---")
		if err := writeDraft(out, s, tenant, members[tenant], nameUses.DraftAmongAll(tenant)); err != nil {
			return err
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	cmd.PrintErrf("Drafted %s for %s, with %s to decide.\n", plural(len(members), "Tenant"), plural(len(groups), "namespace"), plural(len(disputes), "disputed name"))
	return nil
}

// fetchAll fails unless it reads everything: a name that it missed could be drafted for somebody else.
func fetchAll(ctx context.Context, s *survey.Survey, cluster *survey.Cluster) error {
	if err := s.FetchNamespaces(ctx, cluster, nil); err != nil {
		return err
	}
	if err := s.FetchTenants(ctx, cluster, ""); err != nil && !errors.Is(err, survey.ErrNotInstalled) {
		return err
	}
	if !s.AllTenants {
		return errors.New("--all needs the right to list Tenants")
	}
	if err := cmp.Or(s.FetchObjects(ctx, cluster, ""), s.FetchBindings(ctx, cluster, "")); err != nil {
		return err
	}
	if err := checkAllListed(s); err != nil {
		return err
	}
	return s.FetchParents(ctx, cluster)
}

func checkAllListed(s *survey.Survey) error {
	if len(s.Unlisted) > 0 {
		return errors.New("--all needs the right to list, in every namespace, " + strings.Join(s.Unlisted, ", "))
	}
	return nil
}

func describeDisputes(disputes []survey.Dispute) (lines []string) {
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
