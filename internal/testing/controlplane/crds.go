package controlplane

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// CRDs names third-party CRDs as a Go module, a space, and a pattern of files in it. A module that go.mod
// lacks has a version. Further words are kinds, and leave out the files' other CRDs.
type CRDs string

// The optional CRDs. Installing one over another of the same name replaces it.
const (
	RouteCRD    CRDs = "github.com/openshift/api route/v1/zz_generated.crd-manifests/routes.crd.yaml"
	GatewayCRDs CRDs = "sigs.k8s.io/gateway-api config/crd/standard/*.yaml"
	// OpenShiftIngressCRD and IngressControllerCRD say which domains OpenShift's routers serve.
	OpenShiftIngressCRD  CRDs = "github.com/openshift/api config/v1/zz_generated.crd-manifests/*_ingresses.crd.yaml"
	IngressControllerCRD CRDs = "github.com/openshift/api operator/v1/zz_generated.crd-manifests/*_ingresscontrollers.crd.yaml"
	// ExperimentalTLSRouteCRD also serves v1alpha2 and v1alpha3.
	ExperimentalTLSRouteCRD CRDs = "sigs.k8s.io/gateway-api config/crd/experimental/*_tlsroutes.yaml"
)

// OtherKindCRDs are those of the projects whose kinds are built in.
func OtherKindCRDs() []CRDs {
	return []CRDs{
		"istio.io/api@v1.32.0 kubernetes/customresourcedefinitions.gen.yaml Gateway VirtualService",
		"github.com/traefik/traefik/v3@v3.8.0 docs/content/reference/dynamic-configuration/traefik.io_ingressroute*.yaml IngressRoute IngressRouteTCP",
		"github.com/projectcontour/contour@v1.33.8 examples/contour/01-crds.yaml HTTPProxy",
		"knative.dev/serving@v0.51.0 config/core/300-resources/domain-mapping.yaml",
		"github.com/cert-manager/cert-manager@v1.21.3 deploy/crds/cert-manager.io_certificate*.yaml",
		"github.com/traefik/traefik/v2@v2.11.53 docs/content/reference/dynamic-configuration/traefik.containo.us_ingressroute*.yaml IngressRoute IngressRouteTCP",
		"github.com/hostfence/hostfence internal/testing/controlplane/testdata/schemaless.yaml",
		"github.com/apache/apisix-ingress-controller@v1.8.4 samples/deploy/crd/v1/Apisix*.yaml ApisixRoute ApisixTls",
		"sigs.k8s.io/external-dns@v0.24.0 config/crd/standard/dnsendpoints.*.yaml",
		"sigs.k8s.io/gateway-api@v1.4.1 config/crd/experimental/*_xlistenersets.yaml",
	}
}

// InstallCRDs returns once the API server serves the CRDs.
func (cp *ControlPlane) InstallCRDs(ctx context.Context, sets ...CRDs) error {
	crds, err := ReadCRDs(ctx, sets...)
	if err != nil {
		return err
	}
	if cp.thrifty {
		for _, crd := range crds {
			Shrink(crd)
		}
	}
	_, err = envtest.InstallCRDs(cp.Admin.Config, envtest.CRDInstallOptions{CRDs: crds, MaxTime: startTimeout})
	return err
}

// RemoveCRDs returns once the CRDs and their objects are gone.
func (cp *ControlPlane) RemoveCRDs(ctx context.Context, sets ...CRDs) error {
	crds, err := ReadCRDs(ctx, sets...)
	if err != nil {
		return err
	}
	for _, crd := range crds {
		if err := cp.Client().Delete(ctx, crd); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	for _, crd := range crds {
		err := poll(ctx, func(ctx context.Context) (bool, error) {
			err := cp.Client().Get(ctx, client.ObjectKeyFromObject(crd), crd)
			return apierrors.IsNotFound(err), client.IgnoreNotFound(err)
		})
		if err != nil {
			return fmt.Errorf("waiting for %s to go: %w", crd.Name, err)
		}
	}
	return nil
}

// ReadCRDs reads the CRDs from the module cache.
func ReadCRDs(ctx context.Context, sets ...CRDs) (all []*apiextensionsv1.CustomResourceDefinition, err error) {
	for _, set := range sets {
		words := strings.Fields(string(set))
		module, pattern, kinds := words[0], words[1], words[2:]
		dir, err := moduleDir(ctx, module)
		if err != nil {
			return nil, err
		}
		var options envtest.CRDInstallOptions
		if options.Paths, _ = filepath.Glob(filepath.Join(dir, pattern)); len(options.Paths) == 0 {
			return nil, fmt.Errorf("module %s has no %s: run `go mod download`", module, pattern)
		}
		// ReadCRDFiles skips other kinds, such as the admission policy among the Gateway API's files.
		if err := envtest.ReadCRDFiles(&options); err != nil {
			return nil, err
		}
		for _, crd := range options.CRDs {
			if len(kinds) == 0 || slices.Contains(kinds, crd.Spec.Names.Kind) {
				all = append(all, forOldestKubernetes(crd))
			}
		}
	}
	return all, nil
}

// forOldestKubernetes drops OpenShift's check of an IngressController's domain, whose CEL is too new for Kubernetes 1.31.
func forOldestKubernetes(crd *apiextensionsv1.CustomResourceDefinition) *apiextensionsv1.CustomResourceDefinition {
	if crd.Name == "ingresscontrollers.operator.openshift.io" {
		fields := crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"].Properties
		domain := fields["domain"]
		domain.XValidations = nil
		fields["domain"] = domain
	}
	return crd
}

// moduleDir downloads a module that is named with a version.
func moduleDir(ctx context.Context, module string) (string, error) {
	if !strings.Contains(module, "@") {
		return run(ctx, "", "go", "list", "-m", "-f", "{{.Dir}}", module)
	}
	// For a module that needs a newer Go to be built, this reports an error after downloading it. Only its YAML is wanted.
	_, downloadErr := run(ctx, os.TempDir(), "go", "mod", "download", module)
	cache, err := run(ctx, "", "go", "env", "GOMODCACHE")
	dir := filepath.Join(cache, module)
	if _, missing := os.Stat(dir); missing != nil {
		return "", errors.Join(downloadErr, err, missing)
	}
	return dir, nil
}
