package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/hostfence/hostfence/internal/cli/check"
	"github.com/hostfence/hostfence/internal/cli/cluster"
	"github.com/hostfence/hostfence/internal/cli/describe"
)

type auditOptions struct {
	inputs
	output         format
	grouping       grouping
	violationsOnly bool
}

// auditReport is `audit -o json`.
type auditReport struct {
	Summary struct {
		Hosts          int `json:"hosts"`
		Violations     int `json:"violations"`
		NotJudged      int `json:"notJudged"`
		RuleViolations int `json:"ruleViolations,omitempty"`
		DisputedNames  int `json:"disputedNames,omitempty"`
		// KindsNotJudged are those that the user may not list.
		KindsNotJudged []string `json:"kindsNotJudged,omitempty"`
		// Unread has those kinds, and all else that the user was refused. That makes the audit Incomplete, unless
		// it is a member's of their own namespace: no member may read everything.
		Unread     []string `json:"unread,omitempty"`
		Incomplete bool     `json:"incomplete,omitempty"`
	} `json:"summary"`
	Hosts []check.Host   `json:"hosts"`
	Rules []check.Breach `json:"rules,omitempty"`
}

func (r *auditReport) violated() bool {
	return r.Summary.Violations+r.Summary.RuleViolations+r.Summary.DisputedNames > 0
}

func (r *auditReport) checkComplete(s *cluster.State) error {
	if !r.Summary.Incomplete {
		return nil
	}
	return incomplete(s, r.Summary.Unread)
}

func auditCommand() *cobra.Command {
	o := auditOptions{inputs: inputs{contexts: new([]string)}}
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "List every host in the cluster by tenant, with all violations",
		Long: "List every host in the cluster by tenant, with all violations, and what breaks a Tenant's rules.\nWith -n, only that namespace is read.\n\n" +
			"With several --context, it audits each cluster, and lists the names that different tenants hold or reserve in different clusters.\n" +
			"Tenants of one name count as one. JSON then has clusters and clashes.\n\n" +
			"JSON also has rules and disputed, and in its summary ruleViolations, disputedNames, unread for all that you may not read, and incomplete.\n" +
			"The exit code is 0 if all is clean, 1 if there are violations, disputed names or clashes, and 2 if anything could not be read.\n" +
			"A member's audit of their own namespace needs only their Tenant, and says what it left out.",
		Example: "  hostfence audit\n  hostfence audit -f tenants/ --violations\n  hostfence audit --context east --context west --violations",
		Args:    cobra.NoArgs,
		RunE:    o.run,
	}
	o.bind(cmd, "Tenants to use in place of the cluster's, or before hostfence is installed", "show only this tenant")
	o.output.bind(cmd, "table", "json", "yaml")
	o.grouping.bind(cmd)
	cmd.Flags().BoolVar(&o.violationsOnly, "violations", false, "show only the violations and the disputed names")
	return cmd
}

func (o *auditOptions) run(cmd *cobra.Command, _ []string) error {
	if err := o.grouping.validate(); err != nil {
		return err
	}
	var contexts []string
	for _, name := range *o.contexts {
		if !slices.Contains(contexts, name) {
			contexts = append(contexts, name)
		}
	}
	if len(contexts) > 1 {
		return o.runOnClusters(cmd, contexts)
	}
	r, s, err := o.audit(cmd)
	if err != nil {
		return err
	}
	if err := o.checkTenantOrRemains(s); err != nil {
		return errors.Join(err, r.checkComplete(s))
	}
	if err := cmp.Or(writeAs(o.output, cmd.OutOrStdout(), r, writeTable), r.checkComplete(s)); err != nil || !r.violated() {
		return err
	}
	return exit(exitViolations)
}

// audit judges one cluster. What the user may not read of it is in the report, and is no error.
func (o *auditOptions) audit(cmd *cobra.Command) (*auditReport, *cluster.State, error) {
	s, breaches, err := o.gather(cmd)
	if err != nil {
		return nil, nil, err
	}
	hosts, err := o.grouping.hosts(cmd.Context(), s)
	if err != nil {
		return nil, nil, err
	}
	r, disputed := &auditReport{Rules: breaches}, sets.New[string]()
	r.Summary.RuleViolations, r.Summary.KindsNotJudged = len(breaches), s.Unlisted
	r.Hosts = slices.DeleteFunc(hosts, func(h check.Host) bool { return o.tenant != "" && h.Tenant != o.tenant })
	for _, h := range r.Hosts {
		if h.Reason != "" {
			r.Summary.Violations++
		} else if !h.Judged {
			r.Summary.NotJudged++
		}
		if h.Disputed {
			disputed.Insert(h.Host)
		}
	}
	r.Summary.Hosts, r.Summary.DisputedNames = len(r.Hosts), len(disputed)
	r.Hosts = slices.DeleteFunc(r.Hosts, func(h check.Host) bool { return o.violationsOnly && h.Reason == "" && !h.Disputed })
	r.Summary.Unread = s.Unread()
	if r.Summary.Incomplete, err = o.isIncomplete(cmd, s); err != nil {
		return nil, nil, err
	}
	return r, s, nil
}

// isIncomplete is false for a member's audit of their own namespace, and tells them what it leaves out.
func (o *auditOptions) isIncomplete(cmd *cobra.Command, s *cluster.State) (bool, error) {
	if len(s.Unread()) == 0 {
		return false, nil
	}
	if member, err := isMember(cmd.Context(), s, o.overrides.Context.Namespace); !member {
		return true, err
	}
	if s.Ownership && s.ClaimsHidden {
		cmd.PrintErrln("hostfence: you may not read HostClaims, so a name that another tenant holds is not reported")
	}
	if s.ConfigHidden && s.ConfigAt.File == "" {
		cmd.PrintErrln("hostfence: you may not read the HostfenceConfig, so its settings are missing here")
	}
	if len(s.Hidden) > 0 {
		cmd.PrintErrln("hostfence: you may not read some " + strings.Join(s.Hidden, ", ") + ", so what depends on those may be misjudged")
	}
	return false, nil
}

func (o *auditOptions) gather(cmd *cobra.Command) (*cluster.State, []check.Breach, error) {
	scope, namespace := cluster.Scope{}, o.overrides.Context.Namespace
	if namespace != "" {
		scope = cluster.Scope{Reach: cluster.Named, Namespaces: []string{namespace}}
	}
	o.progress = progressOn(cmd.ErrOrStderr())
	defer o.progress.show("")
	s, err := o.load(cmd, true, scope)
	switch {
	case apierrors.IsForbidden(err):
		return nil, nil, fmt.Errorf("%w; ask for the ClusterRole hostfence-auditor, or as a member name a namespace with -n", err)
	case err != nil:
		return nil, nil, err
	case s.NotInstalled && o.tenant != "":
		return nil, nil, cluster.ErrNotInstalled
	case s.NotInstalled:
		where := "this cluster"
		if len(*o.contexts) > 1 {
			where = "context " + cell(o.overrides.CurrentContext)
		}
		cmd.PrintErrln("hostfence: no Tenant exists, since hostfence is not installed in " + where + "; preview some with -f")
	}
	if namespace != "" && !s.HasNamespace(namespace) {
		return nil, nil, fmt.Errorf("namespace %q does not exist, or you may not read it", namespace)
	}
	breaches, err := check.Breaches(cmd.Context(), s, namespace, o.tenant)
	return s, breaches, cmp.Or(err, s.CheckListed())
}

func writeTable(w io.Writer, r *auditReport) error {
	table, paint := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0), painterFor(w)
	if len(r.Hosts) > 0 {
		_, _ = fmt.Fprintln(table, "TENANT\tHOST\tKIND\tNAMESPACE\tNAME\tSTATUS")
	}
	for _, h := range r.Hosts {
		status := "OK"
		switch {
		case h.Holder != "":
			status = paint(red, fmt.Sprintf("%s (%s)", h.Reason, printable(h.Holder)))
		case h.Reason != "":
			status = paint(red, string(h.Reason))
		case h.Disputed:
			status = paint(red, "disputed")
		case !h.Judged:
			status = "not judged"
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", printable(cmp.Or(h.Tenant, "<none>")), printable(cmp.Or(h.Host, "<none>")), h.Kind, printable(h.Namespace), printable(h.Name), status)
	}
	if len(r.Hosts) > 0 {
		_, _ = fmt.Fprintln(table)
	}
	_, _ = fmt.Fprintf(table, "%s: %s, %d not judged.\n", describe.Plural(r.Summary.Hosts, "host"), describe.Plural(r.Summary.Violations, "violation"), r.Summary.NotJudged)
	if n := r.Summary.DisputedNames; n > 0 {
		_, _ = fmt.Fprintf(table, "%s, which several groups of namespaces use.\n", describe.Plural(n, "disputed name"))
	}
	if r.Summary.Incomplete {
		_, _ = fmt.Fprintln(table, paint(red, "This audit is incomplete, so there may be other violations."))
	} else if kinds := r.Summary.KindsNotJudged; len(kinds) > 0 {
		_, _ = fmt.Fprintf(table, "Not judged, since you may not list them: %s.\n", printable(strings.Join(kinds, ", ")))
	}
	if len(r.Rules) > 0 {
		_, _ = fmt.Fprintln(table, "\nTENANT\tKIND\tNAMESPACE\tNAME\tFIELD\tVALUE\tSTATUS")
		for _, b := range r.Rules {
			_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\n", printable(b.Tenant), b.Kind, printable(cmp.Or(b.Namespace, "<none>")), printable(b.Name),
				b.Field, printable(cmp.Or(b.Value, "<none>")), paint(red, b.Reason))
		}
		_, _ = fmt.Fprintf(table, "\nRules: %s.\n", describe.Plural(len(r.Rules), "violation"))
	}
	return table.Flush()
}
