package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/cluster"
	"github.com/hostfence/hostfence/internal/cli/render"
	"github.com/hostfence/hostfence/internal/settings"
)

// defaultTimeout bounds each request, unless --request-timeout is given.
const defaultTimeout = time.Minute

// inputs are the flags that say where a command's Tenants and objects come from.
type inputs struct {
	settings   settings.Flags
	files      []string
	tenant     string
	kubeconfig string
	overrides  clientcmd.ConfigOverrides
	progress   progress
	// contexts is set for a command that takes --context several times. It puts each into overrides in turn.
	contexts *[]string
	// built is what the files hold. It is kept for the next context, since a pipe can be read only once.
	built *render.Input
}

func (in *inputs) bind(cmd *cobra.Command, filesUsage, tenantUsage string) {
	cmd.Flags().StringArrayVarP(&in.files, "filename", "f", nil, filesUsage)
	in.settings.Bind(cmd.Flags())
	in.bindTenant(cmd, tenantUsage)
	in.bindCluster(cmd)
}

func (in *inputs) bindTenant(cmd *cobra.Command, usage string) {
	cmd.Flags().StringVar(&in.tenant, "tenant", "", usage)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("tenant", in.completeNames(v1beta3.GroupVersion.WithKind("TenantList"))))
}

// bindCluster adds only the flags that kubectl has too.
func (in *inputs) bindCluster(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&in.kubeconfig, "kubeconfig", "", "kubeconfig file; by default $KUBECONFIG or ~/.kube/config")
	if in.contexts != nil {
		flags.StringArrayVar(in.contexts, "context", nil, "kubeconfig context; repeat it to compare clusters")
	} else {
		flags.StringVar(&in.overrides.CurrentContext, "context", "", "kubeconfig context")
	}
	flags.StringVarP(&in.overrides.Context.Namespace, "namespace", "n", "", "namespace")
	flags.StringVar(&in.overrides.Context.Cluster, "cluster", "", "kubeconfig cluster")
	flags.StringVar(&in.overrides.Context.AuthInfo, "user", "", "kubeconfig user")
	flags.StringVar(&in.overrides.AuthInfo.Impersonate, "as", "", "user to impersonate")
	flags.StringArrayVar(&in.overrides.AuthInfo.ImpersonateGroups, "as-group", nil, "group to impersonate")
	flags.StringVar(&in.overrides.Timeout, "request-timeout", "", "how long to wait for each request; by default a minute")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("namespace", in.completeNamespaces()))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("context", in.completeContexts))
}

func (in *inputs) clientConfig() clientcmd.ClientConfig {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = in.kubeconfig
	if in.contexts != nil && len(*in.contexts) > 0 {
		in.overrides.CurrentContext = cmp.Or(in.overrides.CurrentContext, (*in.contexts)[0])
	}
	return clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &in.overrides)
}

func (in *inputs) connect() (*cluster.Client, error) {
	log.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	cfg, err := in.clientConfig().ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("no cluster is configured; set KUBECONFIG or --kubeconfig")
	} else if err != nil {
		return nil, fmt.Errorf("reading the kubeconfig: %w", err)
	}
	cfg.QPS, cfg.WarningHandler = -1, rest.NoWarnings{}
	if in.overrides.Timeout == "" {
		cfg.Timeout = defaultTimeout
	}
	return cluster.Connect(cfg, in.progress.show)
}

// liveSnapshot connects, and reads the cluster's settings.
func (in *inputs) liveSnapshot(ctx context.Context) (*cluster.Snapshot, error) {
	c, err := in.connect()
	if err != nil {
		return nil, err
	}
	return cluster.New(ctx, in.settings, c)
}

// snapshot returns one that holds only the settings: the cluster's if live is true. It says what the user may not read of those.
func (in *inputs) snapshot(cmd *cobra.Command, live bool) (*cluster.Snapshot, error) {
	if !live {
		return cluster.New(cmd.Context(), in.settings, nil)
	}
	s, err := in.liveSnapshot(cmd.Context())
	if err != nil {
		return nil, err
	}
	if s.IngressClassesHidden {
		cmd.PrintErrln("hostfence: you may not list IngressClasses, so an Ingress's wildcard may take more names than is reported")
	}
	warnOfHiddenDefaults(cmd, s)
	if s.RouteDomainsHidden {
		cmd.PrintErrln("hostfence: you may not read OpenShift's ingress domain; set --route-domains if Routes use subdomains or generated hosts")
	}
	return s, nil
}

func warnOfHiddenDefaults(cmd *cobra.Command, s *cluster.Snapshot) {
	if s.DefaultsHidden {
		cmd.PrintErrln("hostfence: you may not read " + v1beta3.DefaultsField + ", so what it gives a Tenant is missing here")
	}
}

// load reads the Tenants of the files, and then the cluster if live is true.
func (in *inputs) load(cmd *cobra.Command, live bool, scope cluster.Scope) (*cluster.State, error) {
	s, err := in.snapshot(cmd, live)
	if err != nil {
		return nil, err
	}
	if len(in.files) > 0 {
		if in.built == nil {
			in.built = render.New(in.files, cmd.InOrStdin())
		}
		if err := s.ReadTenants(in.built); err != nil {
			return nil, err
		}
	}
	scope.Tenant = in.tenant
	return s.Load(cmd.Context(), scope)
}

// checkTenant returns an error if --tenant names a Tenant that does not exist.
func (in *inputs) checkTenant(s *cluster.State) error {
	if in.tenant == "" || s.Tenant(in.tenant) != nil {
		return nil
	}
	return fmt.Errorf("--tenant: Tenant %q is not among those that could be read; check the name, or give its file with -f", in.tenant)
}

// checkTenantOrRemains also accepts a deleted Tenant, whose namespaces keep its label and their objects.
func (in *inputs) checkTenantOrRemains(s *cluster.State) error {
	if s.KnowsTenant(in.tenant) && len(s.Inventory.Namespaces(in.tenant)) > 0 {
		return nil
	}
	return in.checkTenant(s)
}

const completionTimeout = 3 * time.Second

func (in *inputs) completeContexts(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	raw, _ := in.clientConfig().RawConfig()
	return slices.Sorted(maps.Keys(raw.Contexts)), cobra.ShellCompDirectiveNoFileComp
}

func (in *inputs) completeNamespaces() cobra.CompletionFunc {
	return in.completeNames(corev1.SchemeGroupVersion.WithKind("NamespaceList"))
}

// completeNames offers nothing if the cluster does not answer quickly.
func (in *inputs) completeNames(kind schema.GroupVersionKind) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
		ctx, cancel := context.WithTimeout(cmd.Context(), completionTimeout)
		defer cancel()
		in.overrides.Timeout = completionTimeout.String()
		list := &metav1.PartialObjectMetadataList{}
		list.SetGroupVersionKind(kind)
		if c, err := in.connect(); err == nil && c.List(ctx, list) == nil {
			for _, item := range list.Items {
				names = append(names, item.Name)
			}
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}
