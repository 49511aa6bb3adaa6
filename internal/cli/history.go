package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/internal/cli/describe"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/ownership/hostclaim"
)

// historyReport is `history -o json`.
type historyReport struct {
	Host string `json:"host"`
	// Tenant is set if only that tenant's part is shown.
	Tenant string `json:"tenant,omitempty"`
	// Changes are sorted, the oldest first.
	Changes []historyEntry `json:"changes"`
	// Unread are the namespaces whose Events the user may not list, with "*" for all at once.
	Unread []string `json:"unread,omitempty"`
}

type historyEntry struct {
	Change string `json:"change"`
	v1alpha1.HolderChange
	// Source is "HostClaim", or "Event in" and a namespace.
	Source string `json:"source"`
}

func historyCommand() *cobra.Command {
	var o memberOptions
	cmd := &cobra.Command{
		Use:   "history HOST",
		Short: "Show who took, moved and released a hostname",
		Long: "Show who took, moved and released a hostname, from its HostClaim and from the Events that the cluster still has.\n" +
			"A tenant's member sees that tenant's part, as does anyone with --tenant.",
		Example:           "  hostfence history shop.example.com\n  hostfence history '*.shop.example.com' --tenant shop -o json",
		Args:              oneHost,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              o.history,
	}
	o.bind(cmd)
	o.output.bind(cmd, "text", "json", "yaml")
	return cmd
}

func (o *memberOptions) history(cmd *cobra.Command, args []string) error {
	host, err := hostname.Parse(args[0])
	if err != nil {
		return fmt.Errorf("%.300q: %w", args[0], err)
	}
	r := historyReport{Host: string(host), Changes: []historyEntry{}}
	if o.tenant == "" {
		err = o.readAll(cmd.Context(), &r)
	}
	if o.tenant != "" || apierrors.IsForbidden(err) {
		err = o.readOwn(cmd.Context(), &r)
	}
	if err != nil {
		return err
	}
	// A change can be in several sources. The stable sort keeps the one that was read first.
	slices.SortStableFunc(r.Changes, func(a, b historyEntry) int { return a.Time.Compare(b.Time.Time) })
	r.Changes = slices.CompactFunc(r.Changes, func(a, b historyEntry) bool { return a.Time.Equal(&b.Time) })
	return writeAs(o.output, cmd.OutOrStdout(), r, writeHistory)
}

// readAll reads the most trusted source first: the HostClaim, then the Events in the namespace default,
// then the Events in all namespaces, which tenants can write too.
func (o *memberOptions) readAll(ctx context.Context, r *historyReport) error {
	c, err := o.connect()
	if err != nil {
		return err
	}
	var claim v1alpha1.HostClaim
	if err := c.Get(ctx, client.ObjectKey{Name: hostclaim.ObjectName(hostname.Name(r.Host))}, &claim); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("reading the HostClaim: %w", err)
	}
	for _, change := range claim.Spec.History {
		r.Changes = append(r.Changes, historyEntry{hostclaim.Verb(change), change, "HostClaim"})
	}
	if err := r.addEvents(ctx, c, corev1.NamespaceDefault); err != nil {
		return err
	}
	return r.addEvents(ctx, c, corev1.NamespaceAll)
}

func (o *memberOptions) readOwn(ctx context.Context, r *historyReport) error {
	c, tenant, err := o.readTenant(ctx, o.overrides.Context.Namespace)
	if err != nil {
		return err
	}
	r.Tenant = tenant.Name
	for _, namespace := range tenant.Status.DeployedNamespaces {
		if err := r.addEvents(ctx, c, namespace); err != nil {
			return err
		}
	}
	// A namespace that came from another tenant has that tenant's Events too.
	r.Changes = slices.DeleteFunc(r.Changes, func(e historyEntry) bool { return e.From != r.Tenant && e.To != r.Tenant })
	return nil
}

func (r *historyReport) addEvents(ctx context.Context, c client.Reader, namespace string) error {
	var events corev1.EventList
	err := c.List(ctx, &events, client.InNamespace(namespace), client.MatchingLabels(hostclaim.EventLabels(hostname.Name(r.Host))))
	if apierrors.IsForbidden(err) {
		r.Unread = append(r.Unread, cmp.Or(namespace, "*"))
	} else if err != nil {
		return fmt.Errorf("listing Events: %w", err)
	}
	for i, e := range events.Items {
		if change, ok := hostclaim.ChangeIn(&events.Items[i]); ok {
			r.Changes = append(r.Changes, historyEntry{hostclaim.Verb(change), change, "Event in " + e.Namespace})
		}
	}
	return nil
}

func writeHistory(w io.Writer, r historyReport) error {
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	line := func(format string, values ...any) { _, _ = fmt.Fprintf(table, format+"\n", values...) } // Flush returns the error.
	if len(r.Changes) == 0 {
		line("No change of %q is on record. Events expire, and a released name has no HostClaim; the manager's log has every change.", r.Host)
	} else {
		line("TIME\tCHANGE\tFROM\tTO\tCAUSE\tOBJECT\tSOURCE")
	}
	cell := func(text string) string { return cmp.Or(printable(text), "-") }
	for _, e := range r.Changes {
		object := ""
		if e.Object.Name != "" {
			object = claims.Ref(e.Object).String()
		}
		line("%s\t%s\t%s\t%s\t%s\t%s\t%s", e.Time.UTC().Format(time.RFC3339), e.Change, cell(e.From), cell(e.To), cell(string(e.Cause)), cell(object), e.Source)
	}
	if r.Tenant != "" {
		line("\nOnly the part of tenant %q is shown.", r.Tenant)
	}
	if len(r.Unread) > 0 {
		line("You may not read the Events of these namespaces: %s.", describe.QuotedList(r.Unread, ""))
	}
	return table.Flush()
}
