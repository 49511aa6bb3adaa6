// Package config writes the status of the HostfenceConfig, and the copy of its Tenants' defaults.
// It does not put the settings in force: each process's watch.Feed does.
package config

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/controllers"
	"github.com/hostfence/hostfence/internal/inventory/watch"
	"github.com/hostfence/hostfence/internal/settings"
)

// +kubebuilder:rbac:groups=hostfence.dev,resources=hostfenceconfigs/status,verbs=update

type reconciler struct {
	client client.Client
	feed   *watch.Feed
}

// Setup adds the HostfenceConfig controller to the manager.
func Setup(mgr ctrl.Manager, feed *watch.Feed) error {
	b := ctrl.NewControllerManagedBy(mgr).
		For(&v1alpha1.HostfenceConfig{}).
		Watches(&v1alpha1.LastDefaults{}, &handler.EnqueueRequestForObject{}).
		WatchesRawSource(controllers.OnSettingsChange(feed, v1alpha1.ConfigName))
	return controllers.Complete(b, "hostfenceconfig", &reconciler{client: mgr.GetClient(), feed: feed}, controller.Options{})
}

// Reconcile stores the defaults first, so that whoever sees them in the status can delete the HostfenceConfig.
func (r *reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	storeErr := r.storeDefaults(ctx)
	if controllers.CuredByRetry(storeErr) {
		return ctrl.Result{}, storeErr
	}
	next, err := r.writeStatus(ctx, req)
	return next, errors.Join(storeErr, err)
}

func (r *reconciler) writeStatus(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	var config v1alpha1.HostfenceConfig
	if err := r.client.Get(ctx, req.NamespacedName, &config); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	status := configStatus(&config, r.feed.Settings())
	var next ctrl.Result
	if sources := r.feed.PlatformSources(); len(sources) == 0 {
		meta.RemoveStatusCondition(&status.Conditions, v1alpha1.ConditionSourcesWatched)
	} else {
		watched := sourcesWatched(sources, status.Namespace)
		watched.ObservedGeneration, next.RequeueAfter = config.Generation, sourcesRecheck
		meta.SetStatusCondition(&status.Conditions, watched)
	}
	if equality.Semantic.DeepEqual(status, config.Status) {
		return next, nil
	}
	config.Status = status
	return next, client.IgnoreNotFound(r.client.Status().Update(ctx, &config))
}

func configStatus(config *v1alpha1.HostfenceConfig, inForce *settings.Settings) v1alpha1.HostfenceConfigStatus {
	status := v1alpha1.HostfenceConfigStatus{
		ObservedGeneration: config.Generation,
		Conditions:         slices.Clone(config.Status.Conditions),
		Namespace:          inForce.Namespace,
		InForce:            inForce.DeepCopy(),
	}
	ready := metav1.Condition{
		Type: v1alpha1.ConditionReady, Status: metav1.ConditionTrue, ObservedGeneration: config.Generation,
		Reason: v1beta3.ReasonReconciled, Message: "The settings are in force.",
	}
	if errs := settings.Validate(config.Spec); len(errs) > 0 {
		ready.Status, ready.Reason = metav1.ConditionFalse, v1alpha1.ReasonSpecInvalid
		ready.Message = fmt.Sprintf("The last good settings stay in force. %.2000s", errs.ToAggregate())
	}
	meta.SetStatusCondition(&status.Conditions, ready)
	return status
}

// sourcesRecheck is how often the state of the watches on the kinds in hosts.sources is read. It costs no request.
const sourcesRecheck = time.Second

// sourcesRole is a format that takes the RBAC rules, and hostfence's namespace. The gateway judges again what it serves, so it reads the kinds too.
const sourcesRole = `apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: hostfence-sources}
rules:
%s---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: hostfence-sources}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: hostfence-sources}
subjects:
- {kind: ServiceAccount, name: hostfence-manager, namespace: %[2]s}
- {kind: ServiceAccount, name: hostfence-gateway, namespace: %[2]s}
`

// sourcesWatched returns the condition SourcesWatched. If a kind may not be read, the message has a ClusterRole to apply.
// That role names every source, so that applying it over an earlier one takes no right away.
func sourcesWatched(sources []watch.SourceState, namespace string) metav1.Condition {
	var forbidden, sentences []string
	var reason, rules string
	for _, s := range sources {
		if s.Resource != "" {
			rules += fmt.Sprintf("- {apiGroups: [%s], resources: [%s], verbs: [get, list, watch]}\n", s.Group, s.Resource)
		}
		switch {
		case apierrors.IsForbidden(s.Err):
			forbidden = append(forbidden, s.String())
		case s.Err != nil:
			reason, sentences = cmp.Or(reason, v1alpha1.ReasonSourceUnread), append(sentences, fmt.Sprintf("%s is not watched: %.150s.", s.GroupKind, s.Err))
		case s.Resource == "":
			reason, sentences = cmp.Or(reason, v1alpha1.ReasonSourceNotServed), append(sentences,
				fmt.Sprintf("The cluster has no namespaced kind %s: install its CRD, or correct the entry.", s.GroupKind))
		}
	}
	if len(forbidden) > 0 {
		reason, sentences = v1alpha1.ReasonSourceForbidden, append(sentences, "hostfence may not read "+strings.Join(forbidden, ", ")+
			". Writes are judged, but stored objects hold no name and are not audited. Apply this:\n"+fmt.Sprintf(sourcesRole, rules, namespace))
	}
	if reason == "" {
		return metav1.Condition{Type: v1alpha1.ConditionSourcesWatched, Status: metav1.ConditionTrue, Reason: v1beta3.ReasonReconciled, Message: "Every kind in hosts.sources is watched."}
	}
	return metav1.Condition{Type: v1alpha1.ConditionSourcesWatched, Status: metav1.ConditionFalse, Reason: reason, Message: strings.Join(sentences, " ")}
}
