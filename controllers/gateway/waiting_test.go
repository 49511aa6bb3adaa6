package gateway

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/internal/gateway/nginx"
	"github.com/hostfence/hostfence/internal/gateway/translate"
	testtraffic "github.com/hostfence/hostfence/internal/testing/traffic"
)

// waitingRig has the tenant noisy, which serves /v0 and waits to serve /v1. Its listener takes routes from namespaces with
// the label open. The returned function sets or removes that, and reconciles.
func waitingRig(t *testing.T) (r *rig, label func(open bool)) {
	r = newRig(t, "noisy")
	r.snap.Limits.GatewayReloadsPerMinute = 1
	label = func(open bool) {
		namespace := r.snap.Namespaces["noisy"]
		namespace.Labels = nil
		if open {
			namespace.Labels = map[string]string{"open": "true"}
		}
		namespace.Objects[0].(*v1.Gateway).Spec.Listeners[0].AllowedRoutes = &v1.AllowedRoutes{Namespaces: &v1.RouteNamespaces{
			From: new(v1.NamespacesFromSelector), Selector: &metav1.LabelSelector{MatchLabels: map[string]string{"open": "true"}},
		}}
		r.snap.Namespaces["noisy"] = namespace
		r.changes.note(nil)
		r.Expect(r.reconcile()).Error().NotTo(HaveOccurred())
	}
	for n := range 2 {
		r.route("noisy", fmt.Sprint("/v", n))
		label(true)
	}
	r.Expect(r.waiting).To(HaveKey("noisy"))
	r.Expect(r.answers("noisy", "/v0")).To(BeTrue())
	return r, label
}

func TestAWaitingTenantsDeletionDoesNotWait(t *testing.T) {
	r, label := waitingRig(t)
	r.route("noisy", "")
	label(true)
	r.Expect(r.answers("noisy", "/v0")).To(BeFalse())
	r.Expect(r.causes).To(ConsistOf(earlyCause("noisy")))

	r.route("noisy", "/v2")
	label(true)
	r.Expect(r.answers("noisy", "/v2")).To(BeFalse(), "its wait goes on")
	r.Expect(r.reconcile()).To(BeNumerically("<=", time.Minute), "and is no longer")
}

func TestAWaitingTenantsLabelsCannotReloadWithoutLimit(t *testing.T) {
	r, label := waitingRig(t)
	label(false)
	for _, path := range []string{"/v0", "/v1"} {
		r.Expect(r.answers("noisy", path)).To(BeFalse(), "the first change does not wait")
	}

	reloadedAt := r.reloadedAt
	for _, open := range []bool{true, false, true} {
		label(open)
	}
	r.Expect(r.reloadedAt).To(Equal(reloadedAt))

	r.pace, r.dueAt = pace{}, time.Now()
	r.Expect(r.reconcile()).Error().NotTo(HaveOccurred())
	r.Expect(r.answers("noisy", "/v1")).To(BeTrue())
}

func TestAnIssuedCertificateCountsAsItsTenantsReloadAndWaits(t *testing.T) {
	r := newRig(t, "red")
	r.snap.Service.Namespace, r.handovers.currentFor = "own", func() time.Duration { return 0 }
	gateway := &v1.Gateway{ObjectMeta: metav1.ObjectMeta{Namespace: "own", Name: "shared", UID: "shared"}, Spec: v1.GatewaySpec{
		GatewayClassName: v1.ObjectName(r.snap.Settings.ClassName),
		Listeners: []v1.Listener{{
			Protocol: v1.HTTPSProtocolType, Port: 443, AllowedRoutes: &v1.AllowedRoutes{Namespaces: &v1.RouteNamespaces{From: new(v1.NamespacesFromAll)}},
			TLS: &v1.ListenerTLSConfig{Options: map[v1.AnnotationKey]v1.AnnotationValue{translate.IssuerOption: "acme"}},
		}},
	}}
	route := r.snap.Namespaces["red"].Objects[1].(*v1.HTTPRoute)
	route.Spec.ParentRefs, route.Spec.Hostnames = []v1.ParentReference{{Name: "shared", Namespace: new(v1.Namespace("own"))}}, []v1.Hostname{"red.test"}
	load := func(objects ...translate.Object) (reloaded bool) {
		before := r.reloadedAt
		r.snap.Namespaces["own"] = translate.Namespace{Objects: append(objects, gateway)}
		r.changes.note(nil)
		r.Expect(r.reconcile()).Error().NotTo(HaveOccurred())
		return r.reloadedAt.After(before)
	}
	ca, err := testtraffic.NewCA()
	r.Expect(err).NotTo(HaveOccurred())
	issued := func(version string) *corev1.Secret {
		secret, err := ca.Secret("own", r.last.result.Demand.Needs[0].Name(), "red.test")
		r.Expect(err).NotTo(HaveOccurred())
		secret.UID, secret.ResourceVersion = "secret", version
		return secret
	}
	load()

	r.snap.Limits.GatewayReloadsPerMinute = 1
	r.Expect(load(issued("1"))).To(BeTrue())
	renewed := issued("2")
	r.Expect(load(renewed)).To(BeFalse(), "the first certificate took the tenant's one reload")
	r.pace = pace{}
	r.Expect(load(renewed)).To(BeTrue())
}

func TestWhichDeletionsGoEarly(t *testing.T) {
	named := func(name string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Namespace: "red", Name: name, UID: "gone"}
	}
	route, used := &v1.HTTPRoute{ObjectMeta: named("web")}, &corev1.Secret{ObjectMeta: named("used")}
	read, _ := translate.ReferenceTo(used)
	for name, c := range map[string]struct {
		deleted translate.Object
		// cause is that of the old workers, which are at their limit.
		cause string
		want  bool
	}{
		"a route, whatever edits have left behind":        {route, "red", true},
		"a Secret in use":                                 {used, "red", true},
		"an unused Secret":                                {&corev1.Secret{ObjectMeta: named("unused")}, "red", false},
		"a route, once deletions have used up their part": {route, earlyCause("red"), false},
	} {
		l := &loader{waiting: map[string]string{"red": drainingWorkersField}}
		l.last.Namespaces = map[string]translate.Namespace{"red": {Tenant: "red", Objects: []translate.Object{c.deleted}}}
		l.last.result.Reads = map[translate.Reference]bool{read: true}
		snap := translate.Snapshot{Namespaces: map[string]translate.Namespace{"red": {Tenant: "red"}}}
		snap.Limits.GatewayReloadsPerMinute, snap.Limits.GatewayDrainingWorkers = 30, 60
		early := l.goingEarly(snap, usageOf([]nginx.Generation{{Causes: []string{c.cause}, Workers: 60}}), time.Now())
		NewWithT(t).Expect(early.Has("red")).To(Equal(c.want), name)
	}
}
