package gateway

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	v1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/gateway/nginx"
	"github.com/hostfence/hostfence/internal/gateway/routeservice"
	"github.com/hostfence/hostfence/internal/gateway/translate"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/inventory"
	"github.com/hostfence/hostfence/internal/ownership"
	"github.com/hostfence/hostfence/internal/settings"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
)

// rig is a loader with a real NGINX, and a cluster in memory. Each tenant has one namespace of its name, and the host NAME.test.
type rig struct {
	*WithT
	*loader
	t        *testing.T
	world    *inventory.Inventory
	recorded *events.FakeRecorder

	mu   sync.Mutex
	snap translate.Snapshot
}

func (r *rig) take(context.Context) (translate.Snapshot, bool, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	snap := r.snap
	snap.Namespaces = maps.Clone(snap.Namespaces)
	return snap, true, nil
}

func (r *rig) translate(snap translate.Snapshot) translate.Result {
	return translate.Translate(snap, r.world.Read)
}

func newRig(t *testing.T, tenants ...string) *rig {
	ctrl.SetLogger(logr.Discard())
	r := &rig{WithT: NewWithT(t), t: t, world: inventory.New(), recorded: events.NewFakeRecorder(100)}
	r.SetDefaultEventuallyTimeout(30 * time.Second)
	binary, err := controlplane.FindNGINX(t.Context())
	r.Expect(err).NotTo(HaveOccurred())
	t.Setenv("REAL_NGINX", binary)
	dir, err := os.MkdirTemp("", "nginx")
	r.Expect(err).NotTo(HaveOccurred())
	workdir, err := nginx.NewWorkdir("testdata/nginx.sh", dir)
	r.Expect(err).NotTo(HaveOccurred())

	registry := prometheus.NewRegistry()
	r.loader = &loader{
		snapshots: r, settings: nginx.Settings{Workers: 1}, events: r.recorded, metrics: newMetrics(registry), publish: func(*served) {},
		nginx: &nginx.Supervisor{Workdir: workdir, Log: logr.Discard(), AccessLog: io.Discard, Restarted: func() { t.Error("NGINX died") }},
		proxy: routeservice.NewProxy(routeservice.Options{}, &routeservice.Keyring{}, logr.Discard(), registry),
	}
	r.limits = &limitReporter{events: r.recorded, metrics: r.metrics, reported: cache.NewExpiring()}
	for _, address := range []*nginx.Address{&r.settings.HTTP, &r.settings.HTTPS} {
		reserved, release, err := controlplane.ReservePort()
		r.Expect(err).NotTo(HaveOccurred())
		t.Cleanup(func() { r.Expect(release.Close()).To(Succeed()) })
		address.IP, address.Port = reserved.Addr(), reserved.Port()
	}
	stopped := make(chan error)
	go func() { stopped <- r.nginx.Start(t.Context()) }()
	t.Cleanup(func() { r.Expect(errors.Join(<-stopped, os.RemoveAll(dir))).To(Succeed()) })

	defaults := settings.Inputs{}.Settings()
	r.snap = translate.Snapshot{
		Settings: defaults.Gateway, Limits: defaults.Limits, Namespaces: map[string]translate.Namespace{},
		Class: &v1.GatewayClass{Spec: v1.GatewayClassSpec{ControllerName: translate.ControllerName}},
	}
	for _, tenant := range tenants {
		r.world.SetNamespace(tenant, tenant)
		r.allow(tenant, tenant+".test")
		r.route(tenant, "/first")
	}
	r.Expect(r.reconcile()).To(BeZero())
	return r
}

func (r *rig) allow(tenant, host string) {
	r.world.SetTenant(&v1beta3.Tenant{
		ObjectMeta: metav1.ObjectMeta{Name: tenant}, Spec: v1beta3.TenantSpec{HostValidationConfig: &v1beta3.HostValidationConfig{Allowed: []string{host}}},
	})
	r.changes.note(nil)
}

// route has the tenant redirect one path. An empty one deletes its route.
func (r *rig) route(tenant, path string) {
	meta := func(name string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Namespace: tenant, Name: name, UID: types.UID(tenant + "/" + name)}
	}
	objects := []translate.Object{&v1.Gateway{ObjectMeta: meta("gw"), Spec: v1.GatewaySpec{
		GatewayClassName: settings.DefaultGatewayClass,
		Listeners:        []v1.Listener{{Name: "http", Protocol: v1.HTTPProtocolType, Port: 80, Hostname: new(v1.Hostname(tenant + ".test"))}},
	}}}
	if path != "" {
		objects = append(objects, &v1.HTTPRoute{ObjectMeta: meta("web"), Spec: v1.HTTPRouteSpec{
			CommonRouteSpec: v1.CommonRouteSpec{ParentRefs: []v1.ParentReference{{Name: "gw"}}},
			Rules: []v1.HTTPRouteRule{{
				Matches: []v1.HTTPRouteMatch{{Path: &v1.HTTPPathMatch{Value: &path}}},
				Filters: []v1.HTTPRouteFilter{{Type: v1.HTTPRouteFilterRequestRedirect, RequestRedirect: &v1.HTTPRequestRedirectFilter{Scheme: new("https")}}},
			}},
		}})
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.snap.Namespaces[tenant] = translate.Namespace{Tenant: tenant, Objects: objects}
	r.changes.note(nil)
}

// reconcile returns how soon the loader wants to run again.
func (r *rig) reconcile() (time.Duration, error) {
	result, err := r.Reconcile(r.t.Context(), ctrl.Request{})
	return result.RequeueAfter, err
}

func (r *rig) answers(tenant, path string) (bool, error) {
	req, _ := http.NewRequestWithContext(r.t.Context(), http.MethodGet, "http://"+r.settings.HTTP.String()+path, nil)
	req.Host, req.Close = tenant+".test", true
	resp, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		return false, err
	}
	return resp.StatusCode == http.StatusFound, resp.Body.Close()
}

func TestATestThatHangsAndIsKilled(t *testing.T) {
	r := newRig(t, "noisy", "calm", "revoked", "deleted")
	r.Expect(os.WriteFile(r.nginx.File("broken"), nil, 0o600)).To(Succeed())
	r.route("noisy", "/fatal")
	r.route("calm", "/second")
	done := make(chan error, 1)
	go func() { _, err := r.reconcile(); done <- err }()
	r.Eventually(r.nginx.File).WithArguments("hanging").Should(BeAnExistingFile())

	t.Log("Revocations do not wait for it")
	r.allow("revoked", "other.test")
	r.route("deleted", "")
	for _, tenant := range []string{"revoked", "deleted"} {
		r.Eventually(r.answers).WithArguments(tenant, "/first").Should(BeFalse())
	}
	r.Expect(r.answers("calm", "/first")).To(BeTrue())
	r.Expect(done).NotTo(Receive())

	t.Log("Its cause is left out")
	r.Expect(os.WriteFile(r.nginx.File("die"), nil, 0o600)).To(Succeed())
	r.Expect(<-done).To(Succeed())
	r.Expect(r.recorded.Events).To(Receive(ContainSubstring("the test ended with signal: killed")))
	r.Expect(r.last.LeftOut).To(Equal(map[string]bool{"noisy": true}))
	r.Expect(r.answers("calm", "/second")).To(BeTrue())
	r.Expect(r.answers("deleted", "/first")).To(BeFalse())
	r.Expect(r.reconcile()).To(And(BeNumerically(">", 0), BeNumerically("<=", firstRetry)))

	t.Log("It is retried, ever less often, until it passes")
	r.retryAt, r.dueAt = time.Now(), time.Now()
	r.Expect(r.reconcile()).To(BeNumerically(">", firstRetry))
	r.Expect(r.answers("noisy", "/fatal")).To(BeFalse())
	r.Expect(os.Remove(r.nginx.File("broken"))).To(Succeed())
	r.retryAt, r.dueAt = time.Now(), time.Now()
	r.Expect(r.reconcile()).To(BeZero())
	r.Expect(r.answers("noisy", "/fatal")).To(BeTrue())
}

func TestReloadsPerTenant(t *testing.T) {
	r := newRig(t, "noisy", "calm")
	r.snap.Limits.GatewayReloadsPerMinute = 2
	edit := func(tenant string, n int) {
		r.route(tenant, fmt.Sprint("/v", n))
		r.Expect(r.reconcile()).Error().NotTo(HaveOccurred())
	}
	for n := range 5 {
		edit("noisy", n)
	}
	r.Expect(r.answers("noisy", "/v1")).To(BeTrue())
	r.Expect(r.reconcile()).To(BeNumerically("~", 15*time.Second, 15*time.Second))
	r.Expect(r.recorded.Events).To(Receive(And(HavePrefix("Warning LimitExceeded"), ContainSubstring(`Tenant "noisy" has reached its limit of 2 reloads`))))

	t.Log("Neither another tenant's change nor a revocation waits")
	edit("calm", 0)
	r.Expect(r.answers("calm", "/v0")).To(BeTrue())
	r.allow("noisy", "other.test")
	r.Expect(r.reconcile()).NotTo(BeZero())
	r.Expect(r.answers("noisy", "/v1")).To(BeFalse())

	t.Log("The last change is loaded when its turn comes")
	r.allow("noisy", "noisy.test")
	r.Expect(r.reconcile()).NotTo(BeZero())
	r.pace, r.dueAt = pace{}, time.Now()
	r.Expect(r.reconcile()).To(BeZero())
	r.Expect(r.answers("noisy", "/v4")).To(BeTrue())
}

func TestReloadsThatNoTenantPaysForAreSpaced(t *testing.T) {
	r := newRig(t, "noisy", "calm")
	r.snap.Ownership = true
	r.route("platform", "/")
	catchAll := r.snap.Namespaces["platform"].Objects
	catchAll[0].(*v1.Gateway).Spec.Listeners[0].Hostname = nil
	catchAll[1].(*v1.HTTPRoute).Spec.Rules[0].Filters[0].RequestRedirect.Hostname = new(v1.PreciseHostname("default.test"))
	r.snap.Namespaces["platform"] = translate.Namespace{Objects: catchAll}
	hold := func(host string) {
		pattern := hostname.Pattern{Name: hostname.Name(host + ".test")}
		r.world.SetRecord(pattern.Name, &ownership.Record{Host: pattern, Tenant: "noisy", Right: v1alpha1.RightListed, Version: "1"}, "1")
		r.world.SetObject(&claims.Object{Ref: claims.Ref{Kind: "Ingress", Namespace: "noisy", Name: host}, Claims: []claims.Claim{{Host: pattern}}})
		r.changes.note(nil)
	}
	r.world.SetTenant(&v1beta3.Tenant{
		ObjectMeta: metav1.ObjectMeta{Name: "noisy"}, Spec: v1beta3.TenantSpec{HostValidationConfig: &v1beta3.HostValidationConfig{AllowedDomains: []string{"noisy.test"}}},
	})
	r.Expect(r.reconcile()).To(BeZero())
	r.Expect(r.answers("a.noisy", "/")).To(BeTrue(), "the platform's route takes what nobody holds")

	hold("a.noisy")
	r.Expect(r.reconcile()).To(BeZero())
	r.Expect(r.answers("a.noisy", "/")).To(BeFalse())
	r.Expect(r.nextUnchargedReload).To(Equal(r.reloadedAt.Add(unchargedInterval)))

	r.nextUnchargedReload = time.Now().Add(time.Hour)
	hold("b.noisy")
	r.Expect(r.reconcile()).To(BeNumerically(">", time.Minute))
	r.Expect(r.answers("b.noisy", "/")).To(BeTrue())

	t.Log("A tenant's change does not wait, and takes the name along")
	r.route("calm", "/second")
	r.Expect(r.reconcile()).To(BeZero())
	r.Expect(r.answers("calm", "/second")).To(BeTrue())
	r.Expect(r.answers("b.noisy", "/")).To(BeFalse())

	t.Log("While old workers are short of room, it waits as long as a tenant's change")
	r.snap.Limits.GatewayDrainingWorkers = 2
	r.keepWorker()
	r.route("calm", "/third")
	r.Expect(r.reconcile()).Error().NotTo(HaveOccurred())
	r.nextUnchargedReload = time.Time{}
	hold("c.noisy")
	r.Expect(r.reconcile()).NotTo(BeZero())
	r.Expect(r.answers("c.noisy", "/")).To(BeTrue())
	r.reloadedAt, r.dueAt = r.reloadedAt.Add(-drainingInterval), time.Now()
	r.Expect(r.reconcile()).Error().NotTo(HaveOccurred())
	r.Expect(r.answers("c.noisy", "/")).To(BeFalse())
}

// keepWorker leaves a request unfinished, which keeps the present worker for some seconds after a reload.
func (r *rig) keepWorker() {
	conn, err := net.Dial("tcp", r.settings.HTTP.String())
	r.Expect(err).NotTo(HaveOccurred())
	r.t.Cleanup(func() { _ = conn.Close() })
	r.Expect(io.WriteString(conn, "GET / HTTP/1.1\r\n")).NotTo(BeZero())
	r.Expect(r.answers("calm", "/")).Error().NotTo(HaveOccurred())
}
