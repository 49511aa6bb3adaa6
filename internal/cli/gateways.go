package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/gateway/translate"
	"github.com/hostfence/hostfence/internal/wording"
)

// gatewaysOpenTo returns the shared listeners, which come from the Tenant's status since a member may not list
// the platform's Gateways, and then those in the tenant's namespaces that the user may read.
func gatewaysOpenTo(ctx context.Context, c client.Reader, settings v1alpha1.GatewaySettings, shared v1beta3.OpenListeners, namespaces []tenantNamespace) (v1beta3.OpenListeners, error) {
	var gateways []gatewayv1.Gateway
	labelsOf := map[string]labels.Set{}
	for _, ns := range namespaces {
		var list gatewayv1.GatewayList
		if err := c.List(ctx, &list, client.InNamespace(ns.Name)); meta.IsNoMatchError(err) {
			break
		} else if err != nil && !apierrors.IsForbidden(err) {
			return v1beta3.OpenListeners{}, fmt.Errorf("listing Gateways in namespace %q: %w", ns.Name, err)
		}
		gateways, labelsOf[ns.Name] = append(gateways, list.Items...), ns.labels
	}
	own := translate.OpenListeners(settings, gateways, labelsOf)
	return v1beta3.OpenListeners{Listeners: slices.Concat(shared.Listeners, own.Listeners), MoreListeners: shared.MoreListeners + own.MoreListeners}, nil
}

func listenerLines(open v1beta3.OpenListeners) (all []string) {
	for _, l := range open.Listeners {
		line := fmt.Sprintf("%s, listener %s: %s on port %d for %s", l.Gateway, l.Name, l.Protocol, l.Port, cmp.Or(l.Hostname, "any name"))
		if len(l.Namespaces) > 0 {
			line += ", only from " + strings.Join(l.Namespaces, ", ")
		}
		all = append(all, line+wording.AndMore(int(l.MoreNamespaces)))
	}
	if open.MoreListeners > 0 {
		return append(all, fmt.Sprintf("and %d more", open.MoreListeners))
	} else if len(all) == 0 {
		return []string{"none"}
	}
	return all
}
