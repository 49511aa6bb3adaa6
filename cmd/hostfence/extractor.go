package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/internal/claims"
	"github.com/hostfence/hostfence/internal/hostname"
	"github.com/hostfence/hostfence/internal/watch"
)

// extractorFlags are the settings that decide what an object claims.
type extractorFlags struct {
	routeDomains    []string
	hostAnnotations []string
}

func (f *extractorFlags) bind(flags *pflag.FlagSet) {
	flags.StringSliceVar(&f.routeDomains, "route-domains", nil, "domains under which a Route's spec.subdomain is served; on OpenShift, by default, the cluster's ingress domain")
	flags.StringSliceVar(&f.hostAnnotations, "host-annotations", nil, "more annotations whose values are lists of hostnames")
}

// extractor asks the cluster for what the flags leave open.
func (f *extractorFlags) extractor(ctx context.Context, cluster client.Reader) (claims.Extractor, error) {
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
