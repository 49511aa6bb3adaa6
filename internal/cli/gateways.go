package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/internal/gateway/translate"
)

// openGateways is where a tenant may attach routes.
type openGateways struct {
	Listeners []openListener `json:"listeners"`
	// Incomplete is true if the user may not list the cluster's Gateways, so that only those in the tenant's namespaces were read.
	Incomplete bool `json:"incomplete,omitempty"`
}

type openListener struct {
	// Gateway is "namespace/name".
	Gateway  string                 `json:"gateway"`
	Name     gatewayv1.SectionName  `json:"name"`
	Protocol gatewayv1.ProtocolType `json:"protocol"`
	Port     int32                  `json:"port"`
	Hostname gatewayv1.Hostname     `json:"hostname,omitempty"`
	// Namespaces are those of the tenant's whose routes it takes.
	Namespaces []string `json:"namespaces"`
}

func gatewaysOpenTo(ctx context.Context, c client.Reader, settings v1alpha1.GatewaySettings, namespaces []tenantNamespace) (openGateways, error) {
	gateways, incomplete, err := readableGateways(ctx, c, namespaces)
	if err != nil {
		return openGateways{}, fmt.Errorf("listing Gateways: %w", err)
	}
	open := openGateways{Listeners: []openListener{}, Incomplete: incomplete}
	for _, g := range gateways {
		var scope translate.Scope // Another controller's class follows Gateway API, as the default profile does.
		if string(g.Spec.GatewayClassName) == settings.ClassName {
			scope.GatewaySettings = settings
		}
		for _, l := range g.Spec.Listeners {
			entry := openListener{Gateway: g.Namespace + "/" + g.Name, Name: l.Name, Protocol: l.Protocol, Port: l.Port, Hostname: ptr.Deref(l.Hostname, "")}
			for _, ns := range namespaces {
				if scope.AllowsRoutes(g.Namespace, l, ns.Name, ns.labels) {
					entry.Namespaces = append(entry.Namespaces, ns.Name)
				}
			}
			if len(entry.Namespaces) > 0 {
				open.Listeners = append(open.Listeners, entry)
			}
		}
	}
	slices.SortStableFunc(open.Listeners, func(a, b openListener) int { return cmp.Compare(a.Gateway, b.Gateway) })
	return open, nil
}

// readableGateways falls back to the tenant's namespaces if the user may not list all Gateways. A cluster without the kind has none.
func readableGateways(ctx context.Context, c client.Reader, namespaces []tenantNamespace) (all []gatewayv1.Gateway, incomplete bool, _ error) {
	var list gatewayv1.GatewayList
	if err := c.List(ctx, &list); meta.IsNoMatchError(err) {
		return nil, false, nil
	} else if !apierrors.IsForbidden(err) {
		return list.Items, false, err
	}
	for _, ns := range namespaces {
		var own gatewayv1.GatewayList
		if err := c.List(ctx, &own, client.InNamespace(ns.Name)); err != nil && !apierrors.IsForbidden(err) {
			return nil, true, err
		}
		all = append(all, own.Items...)
	}
	return all, true, nil
}

// lines names a listener's namespaces only if they are fewer than the tenant has.
func (o openGateways) lines(namespaces int) (all []string) {
	for _, l := range o.Listeners {
		line := fmt.Sprintf("%s, listener %s: %s on port %d for %s", l.Gateway, l.Name, l.Protocol, l.Port, cmp.Or(l.Hostname, "any name"))
		if len(l.Namespaces) < namespaces {
			line += ", only from " + strings.Join(l.Namespaces, ", ")
		}
		all = append(all, line)
	}
	if o.Incomplete {
		return append(all, "You may not list Gateways outside the tenant; ask your platform team which are shared.")
	} else if len(all) == 0 {
		return []string{"none"}
	}
	return all
}
