package cli

import (
	"cmp"
	"errors"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hostfence/hostfence/internal/cli/check"
	"github.com/hostfence/hostfence/internal/cli/cluster"
)

// softMemoryLimit has the collector work harder on a large input, where it would otherwise let the heap double.
const softMemoryLimit = 212 << 20

type checkOptions struct {
	inputs
	output       format
	live, strict bool
	at           time.Time
}

func checkCommand() *cobra.Command {
	var o checkOptions
	cmd := &cobra.Command{
		Use:   "check -f PATH...",
		Short: "Judge manifests as the cluster would, without one",
		Long: "Judge manifests as the cluster would, without one. They are judged in order, as if they were created.\n" +
			"With --live, a violation that is already stored is only a warning, and a member's new names are tried in a dry run.\n\n" +
			"An object without a namespace gets that of -n, or default. A namespace's tenant comes from its label, the Tenants' lists or --tenant.\n" +
			"Leave the platform's own objects out. A field that a Tenant or RouteService does not have is unreadable.\n\n" +
			"JSON has the findings, and a summary with judged, notJudgedByReason and otherKinds. SARIF is version 2.1.0.\n" +
			"The exit code is 0 if all is clean, 1 if there are violations and 2 if something could not be read.",
		Example: "  hostfence check -f tenants/ -f apps/\n  helm template shop ./chart | hostfence check -f tenant.yaml -f - --tenant shop",
		RunE:    o.run,
	}
	o.bind(cmd, "file, folder or - for standard input", "the tenant of every object that has no other")
	o.output.bind(cmd, "text", "json", "sarif")
	cmd.Flags().BoolVar(&o.live, "live", false, "take Tenants, and what else the files lack, from the cluster")
	cmd.Flags().BoolVar(&o.strict, "strict", false, "exit with 1 also for a warning, or an object that was not judged")
	cmd.Flags().TimeVar(&o.at, "at", time.Time{}, []string{time.RFC3339, time.DateOnly}, "judge exceptions as of this time or UTC date, such as 2027-03-01T00:00:00Z; by default now")
	return cmd
}

func (o *checkOptions) run(cmd *cobra.Command, morePaths []string) error {
	if o.files = append(o.files, morePaths...); len(o.files) == 0 {
		return errors.New("nothing to check; name files or folders with -f, or standard input with -f -")
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softMemoryLimit)
	}
	report, s, err := o.judge(cmd)
	if err != nil {
		return err
	}
	if report.Unconfirmed {
		cmd.PrintErrln("hostfence: you may neither see who holds some names nor try them in a dry run, so one that another tenant holds is not reported")
	}
	if len(s.Unlisted) > 0 && report.Summary.Violations > 0 {
		cmd.PrintErrln("hostfence: you may not list " + strings.Join(s.Unlisted, ", ") + ", so any of those is judged as new, even if it is stored")
	}
	// An unreadable file may hold the Tenant, so report the file and not a missing Tenant.
	if err := o.checkTenant(s); err != nil && report.Summary.Unreadable == 0 {
		return err
	}

	switch out := cmd.OutOrStdout(); o.output.name {
	case "json":
		err = writeJSON(out, report)
	case "sarif":
		err = writeJSON(out, sarifOf(report))
	default:
		err = writeReport(out, s, report)
	}
	switch n := report.Summary; {
	case err != nil:
		return err
	case n.Unreadable > 0:
		return exit(exitFailed)
	case n.Violations > 0 || (o.strict && n.Warnings+n.NotJudged > 0):
		return exit(exitViolations)
	}
	return nil
}

func (o *checkOptions) judge(cmd *cobra.Command) (check.Report, *cluster.State, error) {
	namespace := cmp.Or(o.overrides.Context.Namespace, metav1.NamespaceDefault)
	s, err := o.snapshot(cmd, o.live)
	if err == nil && o.live {
		namespace, _, err = o.clientConfig().Namespace()
	}
	if err != nil {
		return check.Report{}, nil, err
	}
	if cmd.Flags().Changed("at") {
		s.At = o.at
	}
	return check.Files(cmd.Context(), s, check.Options{Paths: o.files, Stdin: cmd.InOrStdin(), Namespace: namespace, Tenant: o.tenant})
}
