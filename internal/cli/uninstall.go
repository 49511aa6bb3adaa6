package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/hostfence/hostfence/internal/cli/uninstall"
)

func uninstallCommand() *cobra.Command {
	var (
		in        inputs
		confirmed bool
		timeout   time.Duration
	)
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Delete every Tenant and all that it gave, once the manager is gone",
		Long: "Delete hostfence's CRDs with every Tenant, the bindings, NetworkPolicies and quota objects that Tenants gave,\n" +
			"the rules and Pod Security labels that hostfence wrote on namespaces, and the certificates that were issued for routes.\n" +
			"Namespaces stay, with what tenants put in them.\n\n" +
			"Remove the manager first, with the installer that made it. After a failure, run the command again.",
		Example: "  helm uninstall hostfence --namespace hostfence-system\n  hostfence uninstall --yes",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case cmd.Flags().Changed("namespace"):
				return errors.New("uninstall acts on the whole cluster; leave out --namespace")
			case timeout <= 0:
				return fmt.Errorf("--timeout is %s; use a positive duration", timeout)
			case !confirmed:
				return errors.New("this deletes every Tenant, Quota and HostClaim, and revokes all members' access; to go ahead, add --yes")
			}
			cluster, err := in.connect()
			if err != nil {
				return err
			}
			return uninstall.Run(cmd.Context(), cluster, timeout, func(line string) { fmt.Fprintln(cmd.OutOrStdout(), printable(line)) })
		},
	}
	in.bindCluster(cmd)
	cmd.Flags().BoolVar(&confirmed, "yes", false, "go ahead; without it nothing is changed")
	cmd.Flags().DurationVar(&timeout, "timeout", 2*time.Minute, "how long to wait for the manager to end, and then for the CRDs to go")
	return cmd
}
