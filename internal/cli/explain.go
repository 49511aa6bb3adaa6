package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/internal/cli/check"
	"github.com/hostfence/hostfence/internal/cli/cluster"
	"github.com/hostfence/hostfence/internal/cli/describe"
	"github.com/hostfence/hostfence/internal/gateway/model"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
)

type explainOptions struct{ inputs }

func explainCommand() *cobra.Command {
	var o explainOptions
	cmd := &cobra.Command{
		Use:   "explain HOST",
		Short: "Say whether a tenant may use a hostname, and why",
		Long: "Say whether a tenant may use a hostname, and why. A tenant member's rights are enough.\n" +
			"Outside every tenant, say who holds the name and which tenants may use it.\n\n" +
			"The exit code is 0 if the name would be admitted, and 1 if it would be denied.",
		Example:           "  hostfence explain shop.example.com -n shop-prod\n  hostfence explain shop.example.com -f tenant.yaml",
		Args:              oneHost,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              o.run,
	}
	o.bind(cmd, "take Tenants from this file or folder, and not from a cluster", "the tenant to ask about; by default that of the namespace")
	return cmd
}

func oneHost(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("name one host, as in: %s shop.example.com", cmd.CommandPath())
	}
	return nil
}

func (o *explainOptions) run(cmd *cobra.Command, args []string) error {
	host, err := hostname.Parse(args[0])
	if err != nil {
		return fmt.Errorf("%.300q: %w", args[0], err)
	}
	s, namespace, err := o.gather(cmd, host)
	if err != nil {
		return err
	} else if s.NotInstalled {
		return cluster.ErrNotInstalled
	}
	out, hostLine, holder := cmd.OutOrStdout(), textSection("Host:", string(host)), textSection("Holder:", holderOf(s, host))
	// A user who may read every Tenant of a cluster need not choose one.
	if s.Client != nil && s.AllTenants && s.TenantOf[namespace]+o.tenant+o.overrides.Context.Namespace == "" {
		users, err := check.Users(cmd.Context(), s, host)
		if err != nil {
			return err
		}
		return writeSections(out, 11, []section{hostLine, holder, textSection("May use:", users)})
	}
	tenant, err := o.tenantOf(s, namespace)
	if err != nil {
		return err
	}
	e, err := check.Explain(cmd.Context(), s, tenant, namespace, host)
	if err != nil {
		return err
	}
	hairpins := []string{e.Hairpin}
	if s.Client != nil && o.tenant == "" {
		hairpins = append(hairpins, routeServiceCalls(cmd.Context(), s.Client, namespace, host)...)
	}
	sections := []section{
		hostLine,
		textSection("Tenant:", tenant),
		{"May use:", []string{painterFor(out)(map[bool]colour{true: green, false: red}[e.Admitted], printable(e.Verdict))}},
		textSection("To permit:", e.Remedy),
		textSection("Passes:", e.Required),
		textSection("Hairpins:", hairpins...),
		holder,
	}
	if err := writeSections(out, 11, sections); err != nil || e.Admitted {
		return err
	}
	return exit(exitViolations)
}

// gather reads the files if there are any, and otherwise the cluster. It returns the namespace that the user asks about.
func (o *explainOptions) gather(cmd *cobra.Command, host hostname.Name) (*cluster.State, string, error) {
	if len(o.files) > 0 {
		s, err := o.load(cmd, false, cluster.Scope{})
		return s, o.overrides.Context.Namespace, err
	}
	snapshot, err := o.liveSnapshot(cmd.Context())
	namespace, _, namespaceErr := o.clientConfig().Namespace()
	if err = cmp.Or(err, namespaceErr); err != nil {
		return nil, "", err
	}
	warnOfHiddenDefaults(cmd, snapshot)
	s, err := snapshot.Load(cmd.Context(), cluster.Scope{Reach: cluster.Visible, Namespaces: []string{namespace}, Tenant: o.tenant, Host: host})
	return s, namespace, err
}

func holderOf(s *cluster.State, host hostname.Name) string {
	switch {
	case !s.Ownership:
		return "names have no holders (hosts.ownership is false)"
	case s.Client == nil:
		return "unknown without a cluster"
	case s.ClaimsHidden:
		return "unknown, since you may not read HostClaims"
	}
	return check.Holder(s, host)
}

// routeServiceCalls says how the namespace's RouteServices reach the host now, if they can be read.
func routeServiceCalls(ctx context.Context, c client.Reader, namespace string, host hostname.Name) (lines []string) {
	var services v1alpha1.RouteServiceList
	if c.List(ctx, &services, client.InNamespace(namespace)) != nil {
		return nil
	}
	for _, service := range services.Items {
		if endpoint, _ := model.ParseEndpoint(service.Spec); endpoint.Host == host && service.Status.Resolution != "" {
			lines = append(lines, fmt.Sprintf("RouteService %q is %s now (%s)", service.Name, service.Status.Resolution, service.Status.Reason))
		}
	}
	return lines
}

func (o *explainOptions) tenantOf(s *cluster.State, namespace string) (string, error) {
	if o.tenant != "" {
		return o.tenant, o.checkTenant(s)
	}
	switch tenant, known := s.Inventory.TenantOf(namespace); {
	case namespace == "" && len(s.Tenants) == 1:
		return s.TenantNames()[0], nil
	case namespace == "":
		return "", fmt.Errorf("the files hold %s; choose one with --tenant or -n", describe.Plural(len(s.Tenants), "Tenant"))
	case !known && len(o.files) > 0:
		return "", fmt.Errorf("no Tenant in the files lists namespace %q; add its Namespace with -f, or name a tenant with --tenant", namespace)
	case !known:
		return "", fmt.Errorf("namespace %q does not exist, or you may not read it; name another with -n, or a tenant with --tenant", namespace)
	case tenant == "":
		return "", fmt.Errorf("namespace %q belongs to no tenant, so hostfence does not judge it; name another with -n, or a tenant with --tenant", namespace)
	case !s.KnowsTenant(tenant):
		return "", fmt.Errorf("namespace %q belongs to Tenant %q, which could not be read; give its file with -f", namespace, tenant)
	default:
		return tenant, nil
	}
}
