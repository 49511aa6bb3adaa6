package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/hostfence/hostfence/internal/cli/cluster"
	"github.com/hostfence/hostfence/internal/cli/describe"
	"github.com/hostfence/hostfence/internal/ownership"
)

// clustersReport is `audit -o json` with several contexts.
type clustersReport struct {
	Clusters []clusterAudit `json:"clusters"`
	Clashes  []clash        `json:"clashes"`
}

type clusterAudit struct {
	Context string `json:"context"`
	// Error says why the cluster was not read, or not all of it. Audit is nil in the first case.
	Error string       `json:"error,omitempty"`
	Audit *auditReport `json:"audit,omitempty"`

	state *cluster.State
}

// A clash is a name that one tenant has in one cluster, and another tenant in another. OtherHost is that name, or a wildcard over it.
type clash struct {
	Host         string `json:"host"`
	Context      string `json:"context"`
	Tenant       string `json:"tenant"`
	OtherHost    string `json:"otherHost"`
	OtherContext string `json:"otherContext"`
	OtherTenant  string `json:"otherTenant"`
}

// runOnClusters audits each cluster that answers, and compares those.
func (o *auditOptions) runOnClusters(cmd *cobra.Command, contexts []string) error {
	switch {
	case o.overrides.Context.Namespace != "":
		return errors.New("-n reads too little to compare clusters; give one --context, or narrow with --tenant")
	case slices.Contains(contexts, ""):
		return errors.New("--context: one is empty; name each context, as kubectl config get-contexts lists them")
	case o.overrides.Context.Cluster != "":
		return errors.New("--cluster would make every --context the same cluster; leave it out")
	}
	var r clustersReport
	var errs []error
	var noTenant error
	hasTenant, violated := false, false
	for _, name := range contexts {
		o.overrides.CurrentContext = name
		a, err := clusterAudit{Context: name}, error(nil)
		if a.Audit, a.state, err = o.audit(cmd); err == nil {
			missing := o.checkTenantOrRemains(a.state)
			hasTenant, noTenant = hasTenant || missing == nil, cmp.Or(noTenant, missing)
			violated, err = violated || a.Audit.violated(), a.Audit.checkComplete(a.state)
		}
		if err != nil {
			a.Error, errs = err.Error(), append(errs, fmt.Errorf("context %q: %w", name, err))
		}
		r.Clusters = append(r.Clusters, a)
	}
	if !hasTenant { // One cluster that has the tenant is enough.
		errs = append(errs, noTenant)
	}
	r.Clashes = slices.DeleteFunc(clashesOf(r.Clusters), func(c clash) bool {
		return o.tenant != "" && c.Tenant != o.tenant && c.OtherTenant != o.tenant
	})
	if err := errors.Join(append(errs, writeAs(o.output, cmd.OutOrStdout(), r, writeClusters))...); err != nil || !violated && len(r.Clashes) == 0 {
		return err
	}
	return exit(exitViolations)
}

// clashesOf is sorted by name, and has a clash that both clusters see only once.
func clashesOf(clusters []clusterAudit) []clash {
	all, seen := []clash{}, map[clash]bool{}
	for _, a := range clusters {
		for _, b := range clusters {
			if a.Context == b.Context || a.state == nil || b.state == nil {
				continue
			}
			var found []ownership.Clash
			a.state.Inventory.Read(func(here ownership.World) {
				b.state.Inventory.Read(func(there ownership.World) { found = ownership.Clashes(here, there) })
			})
			for _, f := range found {
				if c := (clash{string(f.Here.Name), a.Context, f.Here.Tenant, string(f.There.Name), b.Context, f.There.Tenant}); !seen[c] {
					all, seen[clash{c.OtherHost, c.OtherContext, c.OtherTenant, c.Host, c.Context, c.Tenant}] = append(all, c), true
				}
			}
		}
	}
	slices.SortStableFunc(all, func(a, b clash) int { return cmp.Compare(a.Host, b.Host) })
	return all
}

func writeClusters(w io.Writer, r clustersReport) error {
	compared := 0
	for _, a := range r.Clusters {
		_, _ = fmt.Fprintf(w, "Context %s:\n", cell(a.Context)) // A later write returns the error.
		if a.Audit == nil {
			_, _ = fmt.Fprintln(w, "Not read.")
		} else if err := writeTable(w, a.Audit); err != nil {
			return err
		} else {
			compared++
		}
		_, _ = fmt.Fprintln(w)
	}
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	if len(r.Clashes) > 0 {
		writeCells(table, "HOST", "CONTEXT", "TENANT", "OTHER-HOST", "OTHER-CONTEXT", "OTHER-TENANT")
		for _, c := range r.Clashes {
			writeCells(table, c.Host, c.Context, c.Tenant, c.OtherHost, c.OtherContext, c.OtherTenant)
		}
		_, _ = fmt.Fprintln(table)
	}
	names := slices.CompactFunc(slices.Clone(r.Clashes), func(a, b clash) bool { return a.Host == b.Host })
	_, _ = fmt.Fprintf(table, "Compared %d of %d clusters: %s that different tenants hold.\n", compared, len(r.Clusters), describe.Plural(len(names), "name"))
	return table.Flush()
}
