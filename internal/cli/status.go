package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/enforcement"
	"github.com/hostfence/hostfence/internal/tenancy"
)

type statusOptions struct {
	inputs
	output format
}

// statusReport is `status -o json`.
type statusReport struct {
	Enforced enforcement.Result `json:"enforced"`
	// Deployments is nil if the user may not list them.
	Deployments []deployment `json:"deployments"`
	// Manager is nil unless one answered.
	Manager *enforcement.Replica `json:"manager"`
}

type deployment struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Replicas  int32  `json:"replicas"`
	Ready     int32  `json:"ready"`
}

func statusCommand() *cobra.Command {
	var o statusOptions
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Prove that hostfence enforces, and show its replicas and settings",
		Long: "Prove that hostfence enforces, with a dry run that a manager must deny, and show its replicas and settings.\n" +
			"With -n, the dry run is sent to that tenant's namespace, where a member needs the right to write Ingresses.\n\nJSON has enforced, deployments and manager.\n" +
			"The exit code is 0 if it enforces, 1 if it does not and 2 if that could not be found out.",
		Example: "  hostfence status\n  hostfence status -n store-prod -o json",
		Args:    cobra.NoArgs,
		RunE:    o.run,
	}
	o.bindCluster(cmd)
	o.output.bind(cmd, "text", "json", "yaml")
	return cmd
}

func (o *statusOptions) run(cmd *cobra.Command, _ []string) error {
	cluster, err := o.connect()
	if err != nil {
		return err
	}
	namespace, err := o.probeNamespace(cmd.Context(), cluster)
	if err != nil {
		return err
	}
	var r statusReport
	r.Enforced, r.Manager = enforcement.Check(cmd.Context(), cluster, namespace)
	if r.Deployments, err = deployments(cmd.Context(), cluster); err != nil && !apierrors.IsForbidden(err) {
		return fmt.Errorf("listing Deployments: %w", err)
	}
	if err := writeAs(o.output, cmd.OutOrStdout(), r, writeStatus); err != nil || r.Enforced.Enforced() {
		return err
	}
	if r.Enforced.Status == metav1.ConditionFalse {
		return exit(exitViolations)
	}
	return exit(exitFailed)
}

func (o *statusOptions) probeNamespace(ctx context.Context, c client.Reader) (string, error) {
	name := o.overrides.Context.Namespace
	if name == "" {
		name, err := enforcement.AnyTenantNamespace(ctx, c)
		if apierrors.IsForbidden(err) {
			err = fmt.Errorf("%w; with a tenant member's rights, name a namespace with -n", err)
		}
		return name, err
	}
	var namespace corev1.Namespace
	if err := c.Get(ctx, client.ObjectKey{Name: name}, &namespace); err != nil {
		return "", fmt.Errorf("-n: %w", err)
	}
	if tenancy.Of(namespace.Labels) == "" {
		return "", fmt.Errorf("-n: namespace %q has no label %s, so nothing in it is judged; name a tenant's namespace, or none", name, v1beta3.TenantLabel)
	}
	return name, nil
}

func deployments(ctx context.Context, c client.Reader) ([]deployment, error) {
	var list appsv1.DeploymentList
	if err := c.List(ctx, &list, client.MatchingLabels{"app.kubernetes.io/name": "hostfence"}); err != nil {
		return nil, err
	}
	all := []deployment{}
	for _, d := range list.Items {
		all = append(all, deployment{Namespace: d.Namespace, Name: d.Name, Replicas: ptr.Deref(d.Spec.Replicas, 1), Ready: d.Status.ReadyReplicas})
	}
	return all, nil
}

func writeStatus(w io.Writer, r statusReport) error {
	colours := map[metav1.ConditionStatus]colour{metav1.ConditionTrue: green, metav1.ConditionFalse: red, metav1.ConditionUnknown: yellow}
	verdict := printable(fmt.Sprintf("%s (%s)", r.Enforced.Status, r.Enforced.Reason))
	sections := []section{
		{"Enforced:", []string{painterFor(w)(colours[r.Enforced.Status], verdict), printable(r.Enforced.Message)}},
		textSection("Cause:", r.Enforced.Cause),
		textSection("Replicas:", replicaLines(r.Deployments)...),
	}
	if r.Manager == nil {
		const unknown = "unknown: no manager answered"
		return writeSections(w, 15, append(sections, textSection("Kinds judged:", unknown), textSection("Settings:", unknown)))
	}
	var settings strings.Builder
	if err := writeYAML(&settings, r.Manager.Settings); err != nil {
		return err
	}
	kinds := strings.Join(r.Manager.Kinds, ", ")
	if !r.Enforced.Enforced() {
		kinds += ", as far as the webhooks send them"
	}
	return writeSections(w, 15, append(sections,
		textSection("Kinds judged:", kinds),
		section{"Namespace:", []string{printable(r.Manager.Namespace)}},
		section{"Settings:", strings.Split(strings.TrimSpace(settings.String()), "\n")},
	))
}

func replicaLines(all []deployment) (lines []string) {
	if all == nil {
		return []string{"unknown: you may not list Deployments"}
	}
	if len(all) == 0 {
		return []string{"no Deployment has the label app.kubernetes.io/name=hostfence"}
	}
	for _, d := range all {
		lines = append(lines, fmt.Sprintf("%s/%s: %d of %d ready", d.Namespace, d.Name, d.Ready, d.Replicas))
	}
	return lines
}
