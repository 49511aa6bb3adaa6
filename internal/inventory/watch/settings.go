package watch

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	networkingv1 "k8s.io/api/networking/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/internal/settings"
)

// +kubebuilder:rbac:groups=hostfence.dev,resources=hostfenceconfigs;lastdefaults,verbs=get;list;watch
// +kubebuilder:rbac:groups=config.openshift.io,resources=ingresses,verbs=get;list;watch
// +kubebuilder:rbac:groups=operator.openshift.io,resources=ingresscontrollers,verbs=get;list;watch
// +kubebuilder:rbac:groups=networking.k8s.io,resources=ingressclasses,verbs=get;list;watch

// liveSettings has the settings in force, and makes new ones whenever an input changes.
type liveSettings struct {
	current atomic.Pointer[settings.Settings]

	mu       sync.Mutex
	inputs   settings.Inputs
	watchers []func()
	// config and storedDefaults are nil while the cluster has none.
	config         *v1alpha1.HostfenceConfig
	storedDefaults *v1alpha1.LastDefaults
	lastDefaults   atomic.Pointer[v1alpha1.LastDefaultsSpec]
}

// Settings returns those in force. They are complete once Wait has returned.
func (l *liveSettings) Settings() *settings.Settings { return l.current.Load() }

// LastDefaults returns the Tenants' defaults in force, as they are to be stored. They must not be changed.
func (l *liveSettings) LastDefaults() v1alpha1.LastDefaultsSpec {
	return ptr.Deref(l.lastDefaults.Load(), v1alpha1.LastDefaultsSpec{})
}

// WatchSettings has changed called after each change of the settings. It must not block for long.
func (l *liveSettings) WatchSettings(changed func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.watchers = append(l.watchers, changed)
}

func (l *liveSettings) update(change func(*settings.Inputs)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change(&l.inputs)
	last := settings.LastDefaults(l.config, l.storedDefaults, l.LastDefaults())
	l.lastDefaults.Store(&last)
	inputs := l.inputs
	inputs.Spec.Tenants.Defaults = last.Defaults
	next := inputs.Settings()
	if reflect.DeepEqual(next, l.Settings()) {
		return
	}
	l.current.Store(next)
	for _, changed := range l.watchers {
		changed()
	}
}

func (l *liveSettings) setConfig(all []*v1alpha1.HostfenceConfig) {
	l.update(func(in *settings.Inputs) {
		if l.config = first(all); l.config == nil {
			in.Spec = v1alpha1.HostfenceConfigSpec{}
		} else if len(settings.Validate(all[0].Spec)) == 0 || reflect.ValueOf(in.Spec).IsZero() {
			// After a restart, only the status knows what a malformed spec has replaced.
			in.Spec = ptr.Deref(settings.LastGood(all[0]), in.Spec)
		}
	})
}

func (l *liveSettings) setLastDefaults(all []*v1alpha1.LastDefaults) {
	l.update(func(*settings.Inputs) { l.storedDefaults = first(all) })
}

func first[T any](all []*T) *T {
	if len(all) == 0 {
		return nil
	}
	return all[0]
}

// followSettings calls changed now, and after each change before the other watchers. No two calls overlap.
func (l *liveSettings) followSettings(changed func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.watchers = slices.Insert(l.watchers, 0, changed)
	changed()
}

func (l *liveSettings) setIngress(all []*configv1.Ingress) {
	l.update(func(in *settings.Inputs) {
		in.OpenShift.Ingress = configv1.IngressSpec{}
		for _, config := range all {
			if config.Name == "cluster" {
				in.OpenShift.Ingress = config.Spec
			}
		}
	})
}

func (l *liveSettings) setIngressControllers(all []*operatorv1.IngressController) {
	l.update(func(in *settings.Inputs) { in.OpenShift.Controllers = all })
}

func (l *liveSettings) setIngressClasses(all []*networkingv1.IngressClass) {
	l.update(func(in *settings.Inputs) { in.IngressClasses = all })
}

// ReadOpenShift reads once what a Feed follows. It returns what it could read, beside any error.
func ReadOpenShift(ctx context.Context, c client.Reader) (o settings.OpenShift, err error) {
	var config configv1.Ingress
	if err := c.Get(ctx, client.ObjectKey{Name: "cluster"}, &config); meta.IsNoMatchError(err) || apierrors.IsNotFound(err) {
		return o, nil
	} else if err != nil {
		return o, fmt.Errorf("reading OpenShift's ingress domain (set --route-domains to skip this): %w", err)
	}
	o.Ingress = config.Spec
	var controllers operatorv1.IngressControllerList
	if err := c.List(ctx, &controllers); err != nil && !meta.IsNoMatchError(err) {
		return o, fmt.Errorf("reading OpenShift's IngressControllers (set --route-domains to skip this): %w", err)
	}
	for i := range controllers.Items {
		o.Controllers = append(o.Controllers, &controllers.Items[i])
	}
	return o, nil
}
