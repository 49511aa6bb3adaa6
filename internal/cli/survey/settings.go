package survey

import (
	"cmp"
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/internal/cli/manifest"
	"github.com/hostfence/hostfence/internal/cli/render"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/inventory/watch"
	"github.com/hostfence/hostfence/internal/settings"
)

const configKind = "HostfenceConfig"

// FetchSettings reads the cluster's HostfenceConfig, if it has one that the user may read,
// and its IngressClasses. Call it before reading files, whose own win.
func (s *Survey) FetchSettings(ctx context.Context, c *Cluster) error {
	s.live = true
	if err := s.fetchIngressClasses(ctx, c); err != nil {
		return err
	}
	var config v1alpha1.HostfenceConfig
	if err := c.Get(ctx, client.ObjectKey{Name: v1alpha1.ConfigName}, &config); absentOrHidden(err) {
		return nil
	} else if err != nil {
		return fmt.Errorf("reading the HostfenceConfig: %w", err)
	}
	s.inputs.Namespace = config.Status.Namespace
	// The status has what the manager judges by, even if its version has other defaults.
	if config.Status.InForce != nil && config.Status.ObservedGeneration == config.Generation {
		config.Spec = *config.Status.InForce
	}
	s.inputs.Spec = ptr.Deref(settings.LastGood(&config), s.inputs.Spec)
	s.Settings = s.inputs.Settings()
	return nil
}

// FetchOpenShift looks for SCCs, and reads the routers' domains unless the settings name them.
func (s *Survey) FetchOpenShift(ctx context.Context, c *Cluster) (err error) {
	if err := s.fetchSCCs(c); err != nil {
		return err
	}
	if len(s.Settings.Hosts.RouteDomains) == 0 {
		s.inputs.OpenShift, err = watch.ReadOpenShift(ctx, c)
		s.Settings, s.routeDomainsHidden = s.inputs.Settings(), apierrors.IsForbidden(err)
	}
	return err
}

// readConfig looks ahead for a HostfenceConfig and IngressClasses, since they decide how everything
// else is read. What is wrong with a HostfenceConfig is reported later, by checkConfig.
func (s *Survey) readConfig(input *render.Input) {
	input.Mentioning([]string{configKind, ingressClassKind}, func(d manifest.Document) {
		s.readIngressClass(d)
		if config, err := decodeConfig(d); err == nil && d.GVK.Kind == configKind {
			s.inputs.Spec, s.inputs.Namespace = config.Spec, cmp.Or(config.Status.Namespace, s.inputs.Namespace)
			s.Settings, s.config = s.inputs.Settings(), d.Position
		}
	})
}

func (s *Survey) checkConfig(d manifest.Document) error {
	config, err := decodeConfig(d)
	if err == nil && d.Position != s.config && (d.Overlay == "" || !equality.Semantic.DeepEqual(config.Spec, s.inputs.Spec)) {
		s.report(finding(Warning, d.Position, claims.Ref{Kind: configKind, Name: config.Name}, "metadata.name", reasonPolicyWarning,
			fmt.Sprintf("this HostfenceConfig is also defined at %s%s; only that one is used.", s.config, BuiltFor(s.config.Overlay))))
	}
	return err
}

// decodeConfig refuses invalid settings too, since judging by others than the user gave would be a wrong result.
func decodeConfig(d manifest.Document) (config v1alpha1.HostfenceConfig, err error) {
	if d.GVK.GroupVersion() != v1alpha1.GroupVersion {
		return config, &manifest.Error{Position: d.At("apiVersion"), Problem: "apiVersion: a HostfenceConfig needs " + v1alpha1.GroupVersion.String()}
	}
	if err := decodeStrictly(d, &config); err != nil {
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
