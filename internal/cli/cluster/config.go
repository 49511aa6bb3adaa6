package cluster

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/decode"
	"github.com/hostfence/hostfence/internal/cli/manifest"
	"github.com/hostfence/hostfence/internal/cli/render"
	"github.com/hostfence/hostfence/internal/inventory/watch"
	"github.com/hostfence/hostfence/internal/settings"
	"github.com/hostfence/hostfence/internal/tenancy/defaults"
)

// ConfigKind is the kind that holds the settings.
const ConfigKind = "HostfenceConfig"

// Config is the settings, and what else is true of the whole cluster.
type Config struct {
	*settings.Settings
	// ConfigAt is the HostfenceConfig in use, if it came from a file. UnusedConfigs are the others that would differ.
	ConfigAt      manifest.Position
	UnusedConfigs []manifest.Position
	// HasSCCs is true on OpenShift, where a Tenant without podSecurity gets no level.
	HasSCCs bool
	// These are true if the cluster refused to show its IngressClasses, and OpenShift its routers' domains.
	IngressClassesHidden, RouteDomainsHidden bool

	// ConfigHidden is true if the cluster refused to show its HostfenceConfig.
	ConfigHidden bool
	// DefaultsHidden is true if the cluster refused to show the Tenants' defaults, so that it may have some.
	DefaultsHidden bool

	inputs settings.Inputs
	// storedDefaults are the cluster's, even if a file has others.
	storedDefaults *defaults.Defaults
}

// fetch reads what the user may read.
func (c *Config) fetch(ctx context.Context, from *Client) error {
	err := Each(ctx, from, "IngressClasses", &networkingv1.IngressClassList{}, "", c.setIngressClass)
	if c.IngressClassesHidden = apierrors.IsForbidden(err); err != nil && !c.IngressClassesHidden {
		return err
	}
	var config v1alpha1.HostfenceConfig
	configErr := from.Get(ctx, client.ObjectKey{Name: v1alpha1.ConfigName}, &config)
	if configErr != nil && !AbsentOrHidden(configErr) {
		return fmt.Errorf("reading the HostfenceConfig: %w", configErr)
	}
	c.ConfigHidden = apierrors.IsForbidden(configErr)
	tenantDefaults, err := c.fetchDefaults(ctx, from, &config, configErr)
	if err != nil {
		return err
	}
	// The status has what the manager judges by, even if its version has other defaults.
	if config.Status.InForce != nil && config.Status.ObservedGeneration == config.Generation {
		config.Spec = *config.Status.InForce
	}
	c.inputs.Namespace, c.inputs.Spec = config.Status.Namespace, ptr.Deref(settings.LastGood(&config), c.inputs.Spec)
	c.inputs.Spec.Tenants.Defaults, c.storedDefaults = tenantDefaults, defaults.New(tenantDefaults)

	_, err = from.RESTMapper().RESTMapping(schema.GroupKind{Group: "security.openshift.io", Kind: "SecurityContextConstraints"})
	c.HasSCCs = err == nil
	if err != nil && !AbsentOrHidden(err) {
		return fmt.Errorf("looking for OpenShift's SecurityContextConstraints: %w", err)
	}
	if len(c.inputs.Settings().Hosts.RouteDomains) > 0 {
		return nil
	}
	c.inputs.OpenShift, err = watch.ReadOpenShift(ctx, from)
	if c.RouteDomainsHidden = apierrors.IsForbidden(err); c.RouteDomainsHidden {
		return nil
	}
	return err
}

// fetchDefaults returns the Tenants' defaults in force. The manager's copy, which every member may read, stands in for
// a config that is malformed, deleted or hidden. configErr is from reading the config.
func (c *Config) fetchDefaults(ctx context.Context, from *Client, config *v1alpha1.HostfenceConfig, configErr error) (*v1beta3.TenantSpec, error) {
	if configErr != nil {
		config = nil
	} else if len(settings.Validate(config.Spec)) == 0 {
		return config.Spec.Tenants.Defaults, nil
	}
	last := &v1alpha1.LastDefaults{}
	if err := from.Get(ctx, client.ObjectKey{Name: v1alpha1.ConfigName}, last); AbsentOrHidden(err) {
		last, c.DefaultsHidden = nil, config == nil && apierrors.IsForbidden(err)
	} else if err != nil {
		return nil, fmt.Errorf("reading the Tenants' defaults: %w", err)
	}
	return settings.LastDefaults(config, last, v1alpha1.LastDefaultsSpec{}).Defaults, nil
}

// ReadConfig looks ahead for a HostfenceConfig and IngressClasses, since they decide how everything else is read.
// It passes over what is malformed, which Add reports.
func (c *Config) ReadConfig(input *render.Input) {
	input.Mentioning([]string{ConfigKind, "IngressClass"}, func(d manifest.Document) {
		var class networkingv1.IngressClass
		if d.GVK == networkingv1.SchemeGroupVersion.WithKind("IngressClass") && decode.Whole(d, &class) == nil && class.Spec.Controller != "" {
			c.setIngressClass(&class)
		} else if config, err := decodeConfig(d); err == nil && d.GVK.Kind == ConfigKind {
			c.inputs.Spec, c.inputs.Namespace, c.ConfigAt = config.Spec, cmp.Or(config.Status.Namespace, c.inputs.Namespace), d.Position
		}
	})
	c.Settings = c.inputs.Settings()
}

func (c *Config) setIngressClass(class *networkingv1.IngressClass) {
	others := slices.DeleteFunc(c.inputs.IngressClasses, func(other *networkingv1.IngressClass) bool { return other.Name == class.Name })
	c.inputs.IngressClasses = append(others, class)
}

func (c *Config) noteConfig(d manifest.Document) error {
	config, err := decodeConfig(d)
	if err == nil && d.Position != c.ConfigAt && (d.Overlay == "" || !equality.Semantic.DeepEqual(config.Spec, c.inputs.Spec)) {
		c.UnusedConfigs = append(c.UnusedConfigs, d.Position)
	}
	return err
}

// decodeConfig refuses invalid settings too, since judging by others than the user gave would be a wrong result.
func decodeConfig(d manifest.Document) (config v1alpha1.HostfenceConfig, err error) {
	if d.GVK.GroupVersion() != v1alpha1.GroupVersion {
		return config, d.Invalid("apiVersion", "a HostfenceConfig needs %s", v1alpha1.GroupVersion)
	}
	if err := decode.Strictly(d, &config); err != nil {
		return config, err
	}
	errs := settings.Validate(config.Spec)
	if config.Name != v1alpha1.ConfigName {
		errs = field.ErrorList{field.Invalid(field.NewPath("metadata", "name"), config.Name, "a cluster has one HostfenceConfig; name it cluster")}
	}
	if len(errs) > 0 {
		return config, &manifest.Error{Position: d.At(errs[0].Field), Problem: errs[0].Error()}
	}
	return config, nil
}
