// Package uninstall removes what a manager has written, and no installer knows of. Every step can be repeated.
package uninstall

import (
	"context"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/gateway/certmanager"
	"github.com/hostfence/hostfence/internal/gateway/issuance"
	"github.com/hostfence/hostfence/internal/tenancy"
)

type object = metav1.PartialObjectMetadata

type cluster struct {
	client.Client
	timeout time.Duration
	say     func(line string)
}

// Run tells say of each change. timeout bounds each of its two waits. It changes nothing while a manager may run, which would undo its work.
func Run(ctx context.Context, c client.Client, timeout time.Duration, say func(line string)) error {
	u := cluster{c, timeout, say}
	if err := u.awaitNone(ctx, u.managers, "remove the manager first, with the installer that made it"); err != nil {
		return err
	}
	for _, step := range []func(context.Context) error{u.deleteGiven, u.deleteCopies, u.deleteIssued, u.clearNamespaces, u.releaseTenants, u.deleteDefinitions} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return u.awaitNone(ctx, u.definitions, "remove the finalizers of its objects")
}

// managers returns the manager's Deployment and Pods.
func (u cluster) managers(ctx context.Context) ([]object, error) {
	selector := client.MatchingLabels{"app.kubernetes.io/name": "hostfence", "app.kubernetes.io/component": "manager"}
	deployments, err := u.list(ctx, &appsv1.Deployment{}, selector)
	if err != nil {
		return nil, err
	}
	pods, err := u.list(ctx, &corev1.Pod{}, selector, client.MatchingFields{"status.phase": string(corev1.PodRunning)})
	if err != nil {
		return nil, err
	}
	return u.outsideTenants(ctx, append(deployments, pods...))
}

// outsideTenants drops the objects in tenants' namespaces, where anybody can set the labels that they were found by.
func (u cluster) outsideTenants(ctx context.Context, objects []object) ([]object, error) {
	fenced, err := u.list(ctx, &corev1.Namespace{}, client.HasLabels{v1beta3.TenantLabel})
	return slices.DeleteFunc(objects, func(o object) bool {
		return slices.ContainsFunc(fenced, func(ns object) bool { return ns.Name == o.Namespace })
	}), err
}

// deleteGiven deletes the bindings before the guards, so that no member is left in a namespace without limits.
// The garbage collector would not get to them all: guards have no owner, and the others lose their owner's CRD.
func (u cluster) deleteGiven(ctx context.Context) error {
	for _, guards := range []bool{false, true} {
		for _, kind := range tenancy.Kinds() {
			if kind.Guard != guards {
				continue
			}
			stored, err := u.list(ctx, kind.Empty, client.HasLabels{tenancy.OwnerLabel})
			if err != nil {
				return err
			}
			if err := u.delete(ctx, slices.DeleteFunc(stored, func(o object) bool { return !kind.Manages(&o) })); err != nil {
				return err
			}
		}
	}
	ledgers, err := u.list(ctx, &coordinationv1.Lease{}, client.HasLabels{tenancy.OwnerLabel})
	if err != nil {
		return err
	}
	return u.delete(ctx, ledgers)
}

// deleteIssued deletes the Certificates of the gateway's routes, which cert-manager would go on renewing, and then their Secrets.
func (u cluster) deleteIssued(ctx context.Context) error {
	certificate := &object{TypeMeta: metav1.TypeMeta{APIVersion: certmanager.GroupVersion.String(), Kind: "Certificate"}}
	for _, empty := range []client.Object{certificate, &corev1.Secret{}} {
		stored, err := u.list(ctx, empty, client.HasLabels{issuance.TenantLabel})
		if client.IgnoreNotFound(err) != nil && !meta.IsNoMatchError(err) {
			return err
		}
		if stored, err = u.outsideTenants(ctx, slices.DeleteFunc(stored, func(o object) bool { return !issuance.IsName(o.Name) })); err != nil {
			return err
		}
		if err := u.delete(ctx, stored); err != nil {
			return err
		}
	}
	return nil
}

// clearNamespaces looks at every namespace, since one may have lost its tenant label while no manager ran.
func (u cluster) clearNamespaces(ctx context.Context) error {
	namespaces, err := u.list(ctx, &corev1.Namespace{})
	if err != nil {
		return err
	}
	return u.edit(ctx, namespaces, "cleared of rules", tenancy.ClearRules)
}

// releaseTenants removes hostfence's finalizers, which would hold the CRD for ever.
func (u cluster) releaseTenants(ctx context.Context) error {
	tenants, err := u.list(ctx, &v1beta3.Tenant{})
	if meta.IsNoMatchError(err) {
		return nil
	} else if err != nil {
		return client.IgnoreNotFound(err)
	}
	return u.edit(ctx, tenants, "cleared of its finalizer", func(m *metav1.ObjectMeta) {
		m.Finalizers = slices.DeleteFunc(m.Finalizers, func(name string) bool { return strings.HasPrefix(name, v1alpha1.GroupVersion.Group+"/") })
	})
}

func (u cluster) deleteDefinitions(ctx context.Context) error {
	crds, err := u.definitions(ctx)
	if err != nil {
		return err
	}
	return u.delete(ctx, crds)
}

// definitions returns hostfence's CRDs. It shares the Tenants' group with other products, so there it goes by name.
func (u cluster) definitions(ctx context.Context) ([]object, error) {
	crds, err := u.list(ctx, &apiextensionsv1.CustomResourceDefinition{})
	return slices.DeleteFunc(crds, func(crd object) bool {
		plural, group, _ := strings.Cut(crd.Name, ".")
		return group != v1alpha1.GroupVersion.Group && (group != v1beta3.GroupVersion.Group || plural != "tenants" && plural != "quotas")
	}), err
}
