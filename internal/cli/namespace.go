package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/tenancy"
)

const pollInterval = 100 * time.Millisecond

type namespaceOptions struct {
	memberOptions
	ttl                 string
	labels, annotations map[string]string
	timeout             time.Duration
	wait                bool
}

func namespaceCommand() *cobra.Command {
	var o namespaceOptions
	create := &cobra.Command{
		Use:   "create NAME",
		Short: "Create a self-service namespace, and wait until it can be used",
		Long: "Create a self-service namespace, and wait until it can be used. A name without the tenant's prefix gets it.\n" +
			"If the namespace exists, it gets the labels, annotations and ttl that are given.\n\n" +
			"The exit code is 0 once it can be used, 1 if it is refused and 2 for any other failure.",
		Example: "  hostfence namespace create red-pr-12 --ttl 72h && helm install web ./chart -n red-pr-12",
		Args:    cobra.ExactArgs(1),
		RunE:    o.runOnNamespace(o.create),
	}
	create.Flags().StringVar(&o.ttl, "ttl", "", "delete the namespace this long after its creation, such as 72h")
	create.Flags().StringToStringVar(&o.labels, "label", nil, "a label, as key=value")
	create.Flags().StringToStringVar(&o.annotations, "annotation", nil, "an annotation, as key=value")
	remove := &cobra.Command{Use: "delete NAME", Short: "Delete a self-service namespace, if it exists", Args: cobra.ExactArgs(1), RunE: o.runOnNamespace(o.remove)}
	remove.Flags().BoolVar(&o.wait, "wait", false, "return only once the namespace has gone")
	for _, each := range []*cobra.Command{create, remove} {
		each.Flags().DurationVar(&o.timeout, "timeout", 2*time.Minute, "how long to wait in all")
	}
	list := &cobra.Command{Use: "list", Short: "List your tenant's namespaces", Args: cobra.NoArgs, RunE: o.list}
	o.output.bind(list, "text", "json", "yaml")
	cmd := &cobra.Command{
		Use: "namespace", Short: "Create, list and delete your tenant's namespaces", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	for _, each := range []*cobra.Command{create, list, remove} {
		o.bind(each)
		cmd.AddCommand(each)
	}
	return cmd
}

// The command refuses these requests itself, without asking the API server.
var (
	errNotSelfService = errors.New("it is not a self-service namespace of this tenant")
	errNotOwner       = errors.New("creating namespaces is for the owners")
)

// runOnNamespace runs act on the namespace that the argument names. act returns the word to print, such as "created".
func (o *namespaceOptions) runOnNamespace(act func(context.Context, client.Client, *v1beta3.Tenant, string) (string, error)) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		ctx, cancel := context.WithTimeout(cmd.Context(), o.timeout)
		defer cancel()
		name := args[0]
		m, err := o.open(ctx, cmd, name)
		if err != nil {
			return err
		}
		c, tenant := m.Client, m.tenant
		if !strings.HasPrefix(name, tenant.Name+"-") {
			name = tenant.Name + "-" + name
		}
		outcome, err := act(ctx, c, tenant, name)
		if apierrors.IsForbidden(err) || errors.Is(err, errNotSelfService) || errors.Is(err, errNotOwner) || errors.As(err, new(tenancy.Refusal)) {
			for line := range strings.SplitSeq(fmt.Sprintf("namespace %q: %v", name, err), "\n") {
				cmd.PrintErrln("hostfence:", printable(line))
			}
			return exit(exitViolations)
		} else if err != nil {
			return fmt.Errorf("namespace %q: %w", name, err)
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "namespace/%s %s\n", printable(name), outcome)
		return err
	}
}

func (o *namespaceOptions) create(ctx context.Context, c client.Client, tenant *v1beta3.Tenant, name string) (outcome string, err error) {
	given := metav1.ObjectMeta{Labels: o.labels, Annotations: o.annotations}
	if o.ttl != "" {
		if _, err := tenancy.ParseTTL(o.ttl); err != nil {
			return "", fmt.Errorf("--ttl: %w", err)
		}
		metav1.SetMetaDataAnnotation(&given, tenancy.TTL, o.ttl)
	}
	if tenant.Spec.Namespaces.SelfService == nil {
		return "", fmt.Errorf("%w: ask your platform team to set spec.namespaces.selfService of Tenant %q", errNotSelfService, tenant.Name)
	}
	if err := checkSuspension(ctx, c, tenant, "create"); err != nil {
		return "", err
	}
	if owner, err := permitted(ctx, c, authorizationv1.ResourceAttributes{Verb: "create", Resource: "namespaces"}); err != nil || !owner {
		return "", cmp.Or(err, fmt.Errorf("%w of Tenant %q; if you are one, see its condition Ready", errNotOwner, tenant.Name))
	}
	if err := checkOwnName(ctx, c, tenant, "patch", name); err != nil {
		return "", err
	}
	outcome = "exists"
	err = wait.PollUntilContextCancel(ctx, pollInterval, true, func(ctx context.Context) (bool, error) {
		ns := &corev1.Namespace{}
		switch err := c.Get(ctx, client.ObjectKey{Name: name}, ns); {
		case err == nil && tenancy.Of(ns.Labels) != tenant.Name:
			return false, errNotSelfService
		case err == nil && awaitsMark(tenant, ns):
			return false, nil
		case err == nil:
			return updateIfUsable(ctx, c, ns, given)
		case !apierrors.IsForbidden(err) && !apierrors.IsNotFound(err):
			return false, err
		case outcome == "created":
			return false, nil
		}
		// A member gets Forbidden both for a namespace that does not exist and for one that has no bindings yet.
		ns.Name = name
		// A cluster policy may require the Tenant's metadata of a new namespace.
		own := tenancy.Metadata(tenant, &ns.ObjectMeta)
		ns.Labels, ns.Annotations = labels.Merge(own.Labels, given.Labels), labels.Merge(own.Annotations, given.Annotations)
		ns.Labels[v1beta3.TenantLabel], ns.Annotations[tenancy.SelfServiceMark] = tenant.Name, tenant.Name
		err := c.Create(ctx, ns)
		if err == nil {
			outcome = "created"
		}
		return false, client.IgnoreAlreadyExists(err)
	})
	if wait.Interrupted(err) {
		err = fmt.Errorf("it cannot be used after %s; it may be terminating or somebody else's, or see the condition Ready of Tenant %q", o.timeout, tenant.Name)
	}
	return outcome, err
}

// awaitsMark reports whether ns was admitted as self-service and the manager has yet to mark it. With
// tenants.namespacesVisible a member can read such a one. The Tenant must have been read first.
func awaitsMark(tenant *v1beta3.Tenant, ns *corev1.Namespace) bool {
	return !tenancy.IsSelfService(ns) && slices.ContainsFunc(tenant.Status.NamespaceReservations, func(r v1beta3.NamespaceReservation) bool { return r.UID == ns.UID })
}

// updateIfUsable gives ns the metadata, and reports whether it can be used. It waits out a namespace that is terminating.
func updateIfUsable(ctx context.Context, c client.Client, ns *corev1.Namespace, given metav1.ObjectMeta) (bool, error) {
	if ns.DeletionTimestamp != nil {
		return false, nil
	}
	if ns.Annotations[tenancy.SelfServiceMark] == "" {
		return false, errNotSelfService
	}
	// hostfence writes this binding last: after the rules, and after the other bindings.
	err := c.Get(ctx, client.ObjectKey{Namespace: ns.Name, Name: tenancy.SelfServiceBinding}, &rbacv1.RoleBinding{})
	if apierrors.IsNotFound(err) || apierrors.IsForbidden(err) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	if may, err := permitted(ctx, c, authorizationv1.ResourceAttributes{Verb: "patch", Resource: "namespaces", Namespace: ns.Name, Name: ns.Name}); !may {
		return false, err
	}
	next := ns.DeepCopy()
	next.Labels, next.Annotations = labels.Merge(ns.Labels, given.Labels), labels.Merge(ns.Annotations, given.Annotations)
	if equality.Semantic.DeepEqual(ns, next) {
		return true, nil
	}
	return true, c.Patch(ctx, next, client.MergeFrom(ns))
}

func permitted(ctx context.Context, c client.Client, to authorizationv1.ResourceAttributes) (bool, error) {
	review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: &to}}
	err := c.Create(ctx, review)
	return review.Status.Allowed, err
}

func (o *namespaceOptions) remove(ctx context.Context, c client.Client, tenant *v1beta3.Tenant, name string) (string, error) {
	if err := cmp.Or(checkSuspension(ctx, c, tenant, "delete"), checkOwnName(ctx, c, tenant, "delete", name)); err != nil {
		return "", err
	}
	ns := &corev1.Namespace{}
	// gone falls back on the Tenant's status, since a member may not ask for a namespace that does not exist.
	gone := func(ctx context.Context) (bool, error) {
		err := c.Get(ctx, client.ObjectKey{Name: name}, ns)
		if !apierrors.IsForbidden(err) {
			return err != nil, client.IgnoreNotFound(err)
		}
		now := &v1beta3.Tenant{}
		err = c.Get(ctx, client.ObjectKeyFromObject(tenant), now)
		reserved := slices.ContainsFunc(now.Status.NamespaceReservations, func(r v1beta3.NamespaceReservation) bool { return r.Name == name })
		return !reserved && !slices.Contains(now.Status.DeployedNamespaces, name), err
	}
	if absent, err := gone(ctx); absent || err != nil {
		return "is not in the tenant", err
	}
	if ns.Name == "" || awaitsMark(tenant, ns) {
		return "", errors.New("you have no access to it; if it is being created or deleted, try again")
	}
	if !tenancy.IsSelfService(ns) || tenancy.Of(ns.Labels) != tenant.Name {
		return "", errNotSelfService
	}
	if ns.DeletionTimestamp == nil {
		if err := c.Delete(ctx, ns, client.Preconditions{UID: &ns.UID}); client.IgnoreNotFound(err) != nil {
			return "", err
		}
	}
	if o.wait {
		if err := wait.PollUntilContextCancel(ctx, pollInterval, true, gone); err != nil {
			return "", fmt.Errorf("waiting for it to go: %w; its conditions say what is left", err)
		}
	}
	return "deleted", nil
}

func (o *namespaceOptions) list(cmd *cobra.Command, _ []string) error {
	m, err := o.open(cmd.Context(), cmd, o.overrides.Context.Namespace)
	if err != nil {
		return err
	}
	all, err := namespacesOf(cmd.Context(), m.Client, m.tenant)
	if err != nil {
		return err
	}
	return writeAs(o.output, cmd.OutOrStdout(), all, writeNamespaces)
}
