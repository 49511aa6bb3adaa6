package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/hostfence/hostfence/internal/cli/access"
	"github.com/hostfence/hostfence/internal/cli/cluster"
	"github.com/hostfence/hostfence/internal/cli/describe"
)

type accessOptions struct {
	inputs
	output   format
	subjects []string
}

func accessCommand() *cobra.Command {
	var o accessOptions
	cmd := &cobra.Command{
		Use:   "access",
		Short: "List who has which role in the tenants' namespaces, and where it comes from",
		Long: "List who has which role in the tenants' namespaces, and where it comes from: the Tenant, the defaults or another binding.\n" +
			"It goes by the stored bindings. What a Tenant gives and no binding does yet is listed apart.\n\n" +
			"ClusterRoleBindings hold in every namespace, shown as *. Only JSON and YAML list the routine ones: those of Kubernetes' own\n" +
			"components, for discovery, and for members to read their Tenant and use self-service.\n\n" +
			"Kubernetes does not know who is in a group, so give --subject a user and each of their groups. It adds the built-in ones,\n" +
			"such as system:authenticated. A ServiceAccount is system:serviceaccount:NAMESPACE:NAME.\n" +
			"The exit code is 2 if something could not be read.",
		Example: "  hostfence access --tenant shop\n  hostfence access --subject amy --subject shop-leads -o json",
		Args:    cobra.NoArgs,
		RunE:    o.run,
	}
	o.bindTenant(cmd, "show only this tenant")
	cmd.Flags().StringArrayVar(&o.subjects, "subject", nil, "show only this user, group or ServiceAccount; may be repeated")
	o.bindCluster(cmd)
	o.output.bind(cmd, "table", "json", "yaml")
	return cmd
}

func (o *accessOptions) run(cmd *cobra.Command, _ []string) error {
	s, listing, err := o.gather(cmd)
	if err != nil {
		return err
	}
	if len(o.subjects) > 0 {
		listing.Keep(o.subjects)
	}
	if err := writeAs(o.output, cmd.OutOrStdout(), listing, writeAccess); err != nil || len(listing.Unread) == 0 {
		return err
	}
	return incomplete(s, listing.Unread)
}

func (o *accessOptions) gather(cmd *cobra.Command) (s *cluster.State, listing access.Listing, err error) {
	scope, namespace := cluster.Scope{Reach: cluster.Visible, Tenant: o.tenant, OnlyTenants: true}, o.overrides.Context.Namespace
	if namespace != "" {
		scope.Reach, scope.Namespaces = cluster.Named, []string{namespace}
	}
	o.progress = progressOn(cmd.ErrOrStderr())
	defer o.progress.show("")
	snapshot, err := o.liveSnapshot(cmd.Context())
	if err != nil {
		return nil, listing, err
	}
	switch s, err = snapshot.Load(cmd.Context(), scope); {
	case err != nil:
	case s.NotInstalled:
		err = errors.New("hostfence is not installed in this cluster, so no namespace is a tenant's")
	case o.checkTenantOrRemains(s) != nil:
		err = fmt.Errorf("--tenant: Tenant %q does not exist, or you may not read it", o.tenant)
	case namespace != "" && !s.HasNamespace(namespace):
		err = fmt.Errorf("namespace %q does not exist, or you may not read it", namespace)
	case namespace != "" && (s.TenantOf[namespace] == "" || o.tenant != "" && s.TenantOf[namespace] != o.tenant):
		err = fmt.Errorf("namespace %q is not in %s; name another with -n", namespace, cmp.Or(o.tenant, "a tenant"))
	default:
		listing, err = access.Read(cmd.Context(), s, access.Scope{Tenant: o.tenant, Namespace: namespace})
	}
	return s, listing, err
}

func writeAccess(w io.Writer, l access.Listing) error {
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	write := func(title string, rows []access.Row) {
		if len(rows) == 0 {
			return
		}
		_, _ = fmt.Fprint(table, title) // Flush returns the error.
		writeCells(table, "TENANT", "NAMESPACE", "KIND", "SUBJECT", "ROLE", "FROM")
		for _, r := range rows {
			from := cell(r.From())
			if r.Suspended {
				from += " (suspended: reads only)"
			}
			_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", cell(cmp.Or(r.Tenant, "*")), cell(cmp.Or(r.Namespace, "*")), cell(r.Kind), cell(r.Subject), cell(r.Role), from)
		}
		_, _ = fmt.Fprintln(table)
	}
	write("", append(l.Rows, l.ClusterWide...))
	write("Not in force; the Tenant's status says why:\n", l.Pending)
	write("Not confirmed, since you may not list the RoleBindings:\n", l.Unconfirmed)
	_, _ = fmt.Fprintf(table, "%s in tenants' namespaces, and %d in all namespaces.\n", describe.Plural(len(l.Rows), "role"), len(l.ClusterWide))
	if len(l.Routine) > 0 {
		_, _ = fmt.Fprintln(table, "-o json also lists the routine ClusterRoleBindings.")
	}
	return table.Flush()
}
