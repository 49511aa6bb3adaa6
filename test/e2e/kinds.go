package e2e

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/hostfence/hostfence/internal/testing/controlplane"
)

// ensureRouteKinds installs, for the length of the scene, those of Route, Gateway and HTTPRoute that the cluster does not serve.
func (s *scene) ensureRouteKinds(ctx context.Context) {
	added := s.addKinds(ctx, controlplane.RouteCRD,
		"sigs.k8s.io/gateway-api config/crd/standard/*_gateways.yaml", "sigs.k8s.io/gateway-api config/crd/standard/*_httproutes.yaml")
	DeferCleanup(func(ctx context.Context) { s.remove(ctx, added...) })
}

// addKinds installs and returns those of the CRDs that the cluster does not have.
func (s *scene) addKinds(ctx context.Context, sets ...controlplane.CRDs) (added []client.Object) {
	GinkgoHelper()
	crds, err := controlplane.ReadCRDs(ctx, sets...)
	Expect(err).NotTo(HaveOccurred())
	var missing []*apiextensionsv1.CustomResourceDefinition
	for _, crd := range crds {
		_, err := s.platform.RESTMapper().RESTMapping(schema.GroupKind{Group: crd.Spec.Group, Kind: crd.Spec.Names.Kind})
		if !meta.IsNoMatchError(err) {
			Expect(err).NotTo(HaveOccurred())
			continue
		}
		controlplane.Shrink(crd)
		Expect(s.platform.Create(ctx, crd)).To(Succeed())
		missing, added = append(missing, crd), append(added, crd)
	}
	Expect(envtest.WaitForCRDs(s.config, missing, envtest.CRDInstallOptions{MaxTime: time.Minute, PollInterval: 100 * time.Millisecond})).To(Succeed())
	return added
}
