package cli

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/utils/ptr"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/describe"
	"github.com/hostfence/hostfence/internal/hosts/policy"
)

// description is `describe -o json`. A new topic is a field here, filled in by describe and shown by writeDescription.
type description struct {
	Tenant      string               `json:"tenant"`
	Suspended   *v1beta3.Suspension  `json:"suspended,omitempty"`
	Namespaces  []tenantNamespace    `json:"namespaces"`
	Members     []grant              `json:"members"`
	SelfService *v1beta3.SelfService `json:"selfService,omitempty"`
	// Hosts is nil if the tenant may use any name that is free.
	Hosts      *v1beta3.HostValidationConfig `json:"hosts,omitempty"`
	HostsInUse int32                         `json:"hostsInUse"`
	Gateways   v1beta3.OpenListeners         `json:"gateways"`
	// Quota is nil if the tenant names none.
	Quota  *describe.QuotaUse `json:"quota,omitempty"`
	Rules  []describe.Rule    `json:"rules"`
	Copies []v1beta3.Copy     `json:"copies,omitempty"`
	// FromDefaults are the fields that the HostfenceConfig's tenants.defaults gives.
	FromDefaults []string `json:"fromDefaults,omitempty"`
	// Rules has these too. An empty list allows everything.
	Registries            []string `json:"registries,omitempty"`
	StorageClasses        []string `json:"storageClasses,omitempty"`
	IngressClasses        []string `json:"ingressClasses,omitempty"`
	GatewayClasses        []string `json:"gatewayClasses,omitempty"`
	PriorityClasses       []string `json:"priorityClasses,omitempty"`
	DeniedServiceAccounts []string `json:"deniedServiceAccounts,omitempty"`
}

func describeCommand() *cobra.Command {
	var o memberOptions
	cmd := &cobra.Command{
		Use:     "describe [TENANT]",
		Short:   "Show what your tenant has and may use",
		Example: "  hostfence describe\n  hostfence describe red -o json",
		Args:    cobra.MaximumNArgs(1),
		RunE:    o.describe,
	}
	o.bind(cmd)
	o.output.bind(cmd, "text", "json", "yaml")
	return cmd
}

func (o *memberOptions) describe(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		o.tenant = args[0]
	}
	m, err := o.open(cmd.Context(), cmd, o.overrides.Context.Namespace)
	if err != nil {
		return err
	}
	c, t := m.Client, m.tenant
	allowed := func(list *v1beta3.AllowList) []string { return ptr.Deref(list, v1beta3.AllowList{}).Allowed }
	s := t.Spec
	d := description{
		Tenant: t.Name, SelfService: s.Namespaces.SelfService, Hosts: s.HostValidationConfig, HostsInUse: t.Status.Hosts.InUse, Quota: describe.Quota(t),
		Registries: allowed(s.ImageRegistries), StorageClasses: allowed(s.StorageClasses), IngressClasses: allowed(s.IngressClasses),
		GatewayClasses: allowed(s.GatewayClasses), PriorityClasses: allowed(s.PodPriorityClasses),
		DeniedServiceAccounts: ptr.Deref(s.ServiceAccounts, v1beta3.DenyList{}).Denied,
		Members:               grantsOf(t), Rules: describe.Rules(t), FromDefaults: t.Defaulted.Paths, Suspended: s.Suspended, Copies: s.Copies,
	}
	if d.Namespaces, err = namespacesOf(cmd.Context(), c, t); err != nil {
		return err
	}
	if d.Gateways, err = gatewaysOpenTo(cmd.Context(), c, m.Gateway, t.Status.SharedGateways, d.Namespaces); err != nil {
		return err
	}
	return writeAs(o.output, cmd.OutOrStdout(), d, writeDescription)
}

func writeDescription(w io.Writer, d description) error {
	defaulted := v1beta3.Defaulted{Paths: d.FromDefaults}
	var namespaces []string
	used := 0
	for _, ns := range d.Namespaces {
		namespaces = append(namespaces, describe.Marked(fmt.Sprintf("%s (%s)", ns.Name, ns.Kind), ns.fromDefaults))
		if ns.Kind == "self-service" {
			used++
		}
	}
	if namespaces == nil {
		namespaces = []string{"none"}
	}
	selfService := []string{"off"}
	if s := d.SelfService; s != nil {
		selfService = []string{
			describe.Marked(fmt.Sprintf("%d of %d namespaces", used, s.Max), defaulted.Sets("namespaces.selfService.max")),
			describe.Marked("labels and annotations: "+describe.QuotedList(s.AllowedMetadata, "none"), defaulted.Sets("namespaces.selfService.allowedMetadata")),
		}
	}
	hosts := policy.For(&v1beta3.Tenant{Spec: v1beta3.TenantSpec{HostValidationConfig: d.Hosts}, Defaulted: defaulted}).At(time.Now())
	hostLines := []string{fmt.Sprintf("%d in use", d.HostsInUse), describe.Allowance(hosts)}
	if grants := hosts.DefaultGrants(); len(grants) > 0 {
		hostLines = append(hostLines, "From the defaults: "+strings.Join(grants, ", ")+".")
	}
	for _, e := range hosts.Exceptions() {
		hostLines = append(hostLines, describe.Marked(fmt.Sprintf("%q %s.", e.Host, e.Terms()), hosts.FromDefaults("exceptions")))
	}
	var suspension []string
	if d.Suspended != nil {
		suspension = []string{describe.Marked(strconv.Quote(d.Suspended.Reason), defaulted.Sets("suspended")), "Members can only read, and no new Pod or host is admitted."}
	}
	budget := quotaLines(d.Quota)
	budget[0] = describe.Marked(budget[0], defaulted.Sets("quota"))
	return writeSections(w, 19, []section{
		textSection("Tenant:", d.Tenant),
		textSection("Suspended:", suspension...),
		textSection("Namespaces:", namespaces...),
		textSection("Members:", grantLines(d.Members)...),
		textSection("Self-service:", selfService...),
		textSection("Hosts:", hostLines...),
		textSection("Gateways:", listenerLines(d.Gateways)...),
		textSection("Copies:", copyLines(d.Copies, defaulted)...),
		textSection("Quota:", budget...),
		textSection("Rules:", ruleLines(d.Rules)...),
	})
}

func copyLines(copies []v1beta3.Copy, defaulted v1beta3.Defaulted) (lines []string) {
	for i, c := range copies {
		line := fmt.Sprintf("%s %s", c.Kind, c.Name)
		if c.ImagePullSecret {
			line += ", a pull secret of the account default"
		}
		lines = append(lines, describe.Marked(line, defaulted.Sets(fmt.Sprintf("copies[%d]", i))))
	}
	return lines
}

func ruleLines(all []describe.Rule) (lines []string) {
	for _, r := range all {
		lines = append(lines, describe.Marked(r.Field+": "+r.Text, r.FromDefaults))
	}
	return lines
}

func quotaLines(u *describe.QuotaUse) []string {
	if u == nil {
		return []string{"none"}
	}
	lines := []string{u.Name}
	for _, name := range slices.Sorted(maps.Keys(u.Hard)) {
		lines = append(lines, fmt.Sprintf("%s: %s of %s used, %s left", name, new(u.Used[name]), new(u.Hard[name]), new(u.Left[name])))
	}
	return append(lines, u.Problem)
}
