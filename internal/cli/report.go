package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/hostfence/hostfence/internal/cli/access"
	"github.com/hostfence/hostfence/internal/cli/check"
	"github.com/hostfence/hostfence/internal/cli/cluster"
	"github.com/hostfence/hostfence/internal/cli/report"
)

type reportOptions struct {
	inputs
	grouping grouping
}

func reportCommand() *cobra.Command {
	var o reportOptions
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Write one HTML page of the tenants, their access, names and violations",
		Long: "Write one HTML page of the tenants, their access, names and violations. It needs no server and loads nothing.\n" +
			"With --tenant it is that tenant's own page, which does not say who else holds or uses a name.\n\n" +
			"The exit code is 0 if all is clean, 1 if there are violations or disputed names, and 2 if something could not be read.\n" +
			"What you may not read is named on the page, which is still written. For a member's own page that is no failure.",
		Example: "  hostfence report > report.html\n  hostfence report --tenant red > red.html",
		Args:    cobra.NoArgs,
		RunE:    o.run,
	}
	o.bindTenant(cmd, "write only this tenant's page, which its members can do too")
	o.settings.Bind(cmd.Flags())
	o.bindCluster(cmd)
	cobra.CheckErr(cmd.Flags().MarkHidden("namespace"))
	o.grouping.bind(cmd)
	return cmd
}

func (o *reportOptions) run(cmd *cobra.Command, _ []string) error {
	if cmd.Flags().Changed("namespace") {
		return errors.New("-n: a report covers whole tenants; name one with --tenant")
	} else if isTerminal(cmd.OutOrStdout()) {
		return fmt.Errorf("the report is an HTML page; write it to a file, as in %s > report.html", cmd.CommandPath())
	} else if err := o.grouping.validate(); err != nil {
		return err
	}
	in, err := o.gather(cmd)
	if err != nil {
		return err
	}
	page := report.Build(in)
	if err := page.Write(cmd.OutOrStdout()); err != nil {
		return err
	}
	if len(page.Unread) > 0 {
		// No member may read everything, so their own page is no failure. It says what it lacks.
		namespace := ""
		if own := in.Inventory.Namespaces(o.tenant); o.tenant != "" && len(own) > 0 {
			namespace = own[0]
		}
		if member, err := isMember(cmd.Context(), in.State, namespace); !member {
			return cmp.Or(err, incomplete(in.State, page.Unread))
		}
	}
	if page.Totals.Violations+page.Totals.Disputes > 0 {
		return exit(exitViolations)
	}
	return nil
}

func (o *reportOptions) gather(cmd *cobra.Command) (in report.Input, err error) {
	o.progress = progressOn(cmd.ErrOrStderr())
	defer o.progress.show("")
	s, err := o.state(cmd)
	if err != nil {
		return in, err
	}
	raw, _ := o.clientConfig().RawConfig() // It has been loaded. In a Pod there is none, and no context's name.
	in = report.Input{State: s, Cluster: cmp.Or(o.overrides.CurrentContext, raw.CurrentContext), Only: o.tenant, Use: report.Use{}}
	if in.Hosts, err = o.grouping.hosts(cmd.Context(), s); err != nil {
		return in, err
	}
	if in.Breaches, err = check.Breaches(cmd.Context(), s, "", o.tenant, in.Use.Count); err != nil {
		return in, err
	}
	in.Access, err = access.Read(cmd.Context(), s, access.Scope{Tenant: o.tenant})
	return in, err
}

// state reads the whole cluster if the user may. For a member, it reads the namespaces that the Tenant's status names.
func (o *reportOptions) state(cmd *cobra.Command) (*cluster.State, error) {
	var scope cluster.Scope
	if o.tenant != "" {
		_, t, err := o.readTenant(cmd.Context(), "")
		if err != nil {
			return nil, fmt.Errorf("--tenant: %w", err)
		}
		scope = cluster.Scope{Reach: cluster.Visible, Namespaces: t.Status.DeployedNamespaces}
	}
	s, err := o.load(cmd, true, scope)
	switch {
	case apierrors.IsForbidden(err):
		return nil, fmt.Errorf("%w; ask for the ClusterRole hostfence-auditor, or as a member name your tenant with --tenant", err)
	case err != nil:
		return nil, err
	case s.NotInstalled:
		return nil, errors.New("hostfence is not installed in this cluster; hostfence audit lists its hosts without it")
	}
	return s, nil
}
