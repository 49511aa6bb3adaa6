package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/hostfence/hostfence/internal/claims"
	"github.com/hostfence/hostfence/internal/gateway"
	"github.com/hostfence/hostfence/internal/hostname"
	"github.com/hostfence/hostfence/internal/watch"
)

// clusterFlags are the settings on which every command must agree with the manager.
type clusterFlags struct {
	routeDomains    []string
	hostAnnotations []string
	ownership       bool
	gatewayClass    string
}

func (f *clusterFlags) bind(flags *pflag.FlagSet) {
	flags.StringSliceVar(&f.routeDomains, "route-domains", nil, "domains under which a Route's spec.subdomain is served; on OpenShift, by default, the cluster's ingress domain")
	flags.StringSliceVar(&f.hostAnnotations, "host-annotations", nil, "more annotations whose values are lists of hostnames")
	flags.BoolVar(&f.ownership, "host-ownership", true, "give every hostname one holder, recorded in a HostClaim")
	flags.StringVar(&f.gatewayClass, "gateway-class", gateway.DefaultClass, "the GatewayClass that hostfence's gateway serves")
}

func (f *clusterFlags) feed(ctx context.Context, mgr manager.Manager) (*watch.Feed, error) {
	extractor, err := f.extractor(ctx, mgr.GetAPIReader())
	if err != nil {
		return nil, err
	}
	return watch.NewFeed(mgr, extractor, f.ownership)
}

// extractor asks the cluster for what the flags leave open.
func (f *clusterFlags) extractor(ctx context.Context, cluster client.Reader) (claims.Extractor, error) {
	e := claims.Extractor{HostAnnotations: f.hostAnnotations}
	for _, key := range f.hostAnnotations {
		if problems := validation.IsQualifiedName(strings.ToLower(key)); len(problems) > 0 {
			return e, fmt.Errorf("--host-annotations: %q is not an annotation key: %s", key, problems[0])
		}
	}
	for _, raw := range f.routeDomains {
		domain, err := hostname.Parse(raw)
		if err != nil {
			return e, fmt.Errorf("--route-domains: %q: %w", raw, err)
		}
		e.RouteDomains = append(e.RouteDomains, domain.Base())
	}
	var err error
	if len(e.RouteDomains) == 0 {
		e.RouteDomains, err = watch.RouteDomains(ctx, cluster)
	}
	return e, err
}
