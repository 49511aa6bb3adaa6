package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/cluster"
	"github.com/hostfence/hostfence/internal/cli/describe"
	"github.com/hostfence/hostfence/internal/tenancy"
)

// memberOptions are the flags of the commands with which a member works on their own tenant.
type memberOptions struct {
	inputs
	output format
}

func (o *memberOptions) bind(cmd *cobra.Command) {
	o.bindTenant(cmd, "the tenant; needed only if you belong to several")
	o.bindCluster(cmd)
}

// membership is a user's view of their tenant.
type membership struct {
	*cluster.Snapshot
	// tenant has the spec in force.
	tenant *v1beta3.Tenant
}

// open adds the settings and the defaults to what readTenant returns.
func (o *memberOptions) open(ctx context.Context, cmd *cobra.Command, namespace string) (*membership, error) {
	c, tenant, err := o.readTenant(ctx, namespace)
	if err != nil {
		return nil, err
	}
	snapshot, err := cluster.New(ctx, o.settings, c)
	if err != nil {
		return nil, err
	}
	warnOfHiddenDefaults(cmd, snapshot)
	return &membership{Snapshot: snapshot, tenant: snapshot.InForce(tenant)}, nil
}

// readTenant connects, and reads the Tenant that --tenant names, as it is written. Without that flag it is the user's only
// Tenant, or else the one with the longest name that namespace begins with.
func (in *inputs) readTenant(ctx context.Context, namespace string) (*cluster.Client, *v1beta3.Tenant, error) {
	c, err := in.connect()
	if err != nil {
		return nil, nil, err
	}
	name := in.tenant
	if name == "" {
		names, err := readableTenants(ctx, c)
		if err != nil {
			return nil, nil, fmt.Errorf("finding your tenant: %w; name it with --tenant", err)
		}
		for _, each := range names {
			if len(names) == 1 || strings.HasPrefix(namespace, each+"-") && len(each) > len(name) {
				name = each
			}
		}
		if name == "" {
			return nil, nil, fmt.Errorf("you may read %s; name yours with --tenant", describe.Plural(len(names), "Tenant"))
		}
	}
	tenant := &v1beta3.Tenant{}
	if err := c.Get(ctx, client.ObjectKey{Name: name}, tenant); err != nil {
		return nil, nil, fmt.Errorf("reading Tenant %q: %w", name, err)
	}
	return c, tenant, nil
}

// readableTenants asks for the user's rights if they may not list Tenants, since a member's role names theirs.
func readableTenants(ctx context.Context, c client.Client) ([]string, error) {
	names := sets.New[string]()
	var tenants v1beta3.TenantList
	err := c.List(ctx, &tenants)
	for _, t := range tenants.Items {
		names.Insert(t.Name)
	}
	if apierrors.IsForbidden(err) {
		review := &authorizationv1.SelfSubjectRulesReview{Spec: authorizationv1.SelfSubjectRulesReviewSpec{Namespace: metav1.NamespaceDefault}}
		err = c.Create(ctx, review)
		for _, rule := range review.Status.ResourceRules {
			if slices.Contains(rule.APIGroups, v1beta3.GroupVersion.Group) && slices.Contains(rule.Resources, "tenants") {
				names.Insert(rule.ResourceNames...)
			}
		}
	}
	return sets.List(names), err
}

// tenantNamespace is one entry of `namespace list -o json`.
type tenantNamespace struct {
	Name string `json:"name"`
	// Kind is listed, self-service, sandbox or labelled. It is unknown if the user may not read the namespace.
	Kind    string       `json:"kind"`
	Status  string       `json:"status"`
	Expires *metav1.Time `json:"expires,omitempty"`

	// labels has only those that are certain, if the user may not read the namespace.
	labels map[string]string
	// fromDefaults is true if the defaults list it.
	fromDefaults bool
}

// namespacesOf reads the tenant's namespaces one by one, since a member may not list namespaces.
func namespacesOf(ctx context.Context, c client.Reader, t *v1beta3.Tenant) ([]tenantNamespace, error) {
	all := []tenantNamespace{}
	for _, name := range t.Status.DeployedNamespaces {
		var ns corev1.Namespace
		err := c.Get(ctx, client.ObjectKey{Name: name}, &ns)
		entry := tenantNamespace{Name: name, Kind: describe.NamespaceKind(t, &ns), Status: string(ns.Status.Phase), labels: ns.Labels}
		switch {
		case apierrors.IsNotFound(err):
			continue
		case apierrors.IsForbidden(err):
			entry.Kind, entry.Status = "unknown", "NoAccess"
			entry.labels = map[string]string{corev1.LabelMetadataName: name, v1beta3.TenantLabel: t.Name}
		case err != nil:
			return nil, fmt.Errorf("reading namespace %q: %w", name, err)
		case entry.Kind == "listed":
			entry.fromDefaults = t.Defaulted.Sets("namespaces.withTenantPrefix")
			if slices.Contains(t.Spec.Namespaces.WithoutTenantPrefix, name) {
				entry.fromDefaults = t.Defaulted.Sets("namespaces.withoutTenantPrefix")
			}
		}
		if expiry := tenancy.Expiry(&ns); !expiry.IsZero() {
			entry.Expires = &metav1.Time{Time: expiry}
		}
		all = append(all, entry)
	}
	return all, nil
}

func writeNamespaces(w io.Writer, all []tenantNamespace) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "NAME\tKIND\tSTATUS\tEXPIRES") // Flush returns the error.
	for _, ns := range all {
		expires := "never"
		if ns.Expires != nil {
			expires = ns.Expires.UTC().Format(time.RFC3339)
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", printable(ns.Name), ns.Kind, printable(ns.Status), expires)
	}
	return table.Flush()
}
