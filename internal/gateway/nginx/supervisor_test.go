package nginx

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"

	"github.com/hostfence/hostfence/internal/gateway/model"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
)

// rig is an NGINX for the tenants "noisy" and "calm", whose hosts are their names. Their backend never ends /stream.
type rig struct {
	*WithT
	*Supervisor
	t        *testing.T
	settings Settings
	backend  netip.AddrPort
	client   *http.Client

	dropped, ended, cut atomic.Int64
	limited             atomic.Value
}

func newRig(t *testing.T, accessLog io.Writer) *rig {
	r := &rig{WithT: NewWithT(t), t: t, client: &http.Client{Timeout: time.Minute, Transport: &http.Transport{DisableKeepAlives: true}}}
	r.SetDefaultEventuallyTimeout(20 * time.Second)
	backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		for name, values := range req.URL.Query() {
			w.Header()[name] = values
		}
		_, _ = io.WriteString(w, req.URL.Path)
		if _ = http.NewResponseController(w).Flush(); req.URL.Path == "/stream" {
			<-req.Context().Done()
		}
	}))
	t.Cleanup(backend.Close)
	r.backend = backend.Listener.Addr().(*net.TCPAddr).AddrPort()

	binary, err := controlplane.FindNGINX(t.Context())
	r.Expect(err).NotTo(HaveOccurred())
	dir, err := os.MkdirTemp("", "nginx")
	r.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { r.Expect(os.RemoveAll(dir)).To(Succeed()) })
	workdir, err := NewWorkdir(binary, dir)
	r.Expect(err).NotTo(HaveOccurred())
	r.settings = Settings{Workers: 1, AccessLog: accessLog != nil}
	r.settings.Features, err = Detect(t.Context(), binary)
	r.Expect(err).NotTo(HaveOccurred())
	for _, address := range []*Address{&r.settings.HTTP, &r.settings.HTTPS} {
		reserved, release, err := controlplane.ReservePort()
		r.Expect(err).NotTo(HaveOccurred())
		t.Cleanup(func() { r.Expect(release.Close()).To(Succeed()) })
		address.IP, address.Port = reserved.Addr(), reserved.Port()
	}

	r.Supervisor = &Supervisor{
		Workdir: workdir, Log: logr.Discard(), AccessLog: accessLog,
		Dropped: func(string) { r.dropped.Add(1) }, Limited: func(tenant string) { r.limited.Store(tenant) },
		EndedWorkers: func(workers, connections int) { r.ended.Add(int64(workers)); r.cut.Add(int64(connections)) },
	}
	t.Cleanup(func() { r.current.Load().stop(0) })
	return r
}

// load has a different configuration for each n.
func (r *rig) load(n int, edge model.Edge) {
	c := model.Config{Edge: edge}
	for _, tenant := range []string{"noisy", "calm"} {
		rule := &model.Rule{Tenant: tenant, Backends: []model.Backend{{Weight: int32(1 + n), Addresses: []netip.AddrPort{r.backend}}}}
		c.Servers = append(c.Servers, model.Server{Port: model.Port{Number: 80}, Hosts: []hostname.Name{hostname.Name(tenant)}, Matches: []model.Match{{Rule: rule}}})
	}
	rendered := Render(c, r.settings)
	r.Expect(r.Test(r.t.Context(), rendered)).To(Succeed())
	r.Expect(r.Activate(r.t.Context(), rendered)).To(BeTrue())
}

// open returns once the answer has begun. ended is set when it ends.
func (r *rig) open(host, target string) (status int, ended *atomic.Bool) {
	req, _ := http.NewRequestWithContext(r.t.Context(), http.MethodGet, "http://"+r.settings.HTTP.String()+target, nil)
	req.Host, ended = host, &atomic.Bool{}
	resp, err := r.client.Do(req) //nolint:bodyclose // The goroutine closes it.
	r.Expect(err).NotTo(HaveOccurred())
	go func() { _, _ = io.Copy(io.Discard, resp.Body); _ = resp.Body.Close(); ended.Store(true) }()
	return resp.StatusCode, ended
}

func (r *rig) status(host, target string) int {
	status, _ := r.open(host, target)
	return status
}

func TestRequestsPerTenant(t *testing.T) {
	r := newRig(t, nil)
	edge := model.Edge{RequestsPerTenant: 3}
	for n := range 3 { // Those of draining workers count too.
		r.load(n, edge)
		r.Expect(r.status("noisy", "/stream")).To(Equal(http.StatusOK))
	}
	r.Expect(r.status("noisy", "/")).To(Equal(http.StatusServiceUnavailable))
	r.Expect(r.status("calm", "/")).To(Equal(http.StatusOK))
	r.Eventually(r.limited.Load).Should(Equal("noisy"))
}

func TestWorkersHaveRoomBeyondOneTenant(t *testing.T) {
	r := newRig(t, nil)
	r.load(0, model.Edge{RequestsPerTenant: 2048})
	r.Expect(r.current.Load().workers()).To(HaveLen(1))
	files := min(24832, r.settings.MaxFiles)
	for pid := range r.current.Load().workers() {
		r.Expect(os.ReadFile(fmt.Sprintf("/proc/%d/limits", pid))).To(MatchRegexp(`Max open files +%d +%[1]d `, files))
	}
	connections, _ := Features{}.capacity(10_000)
	r.Expect(connections).To(Equal(80_000))
}

func TestBackendsCannotSteerNGINX(t *testing.T) {
	r := newRig(t, nil)
	r.load(0, model.Edge{})
	for _, header := range []string{"X-Accel-Redirect=/elsewhere", "X-Accel-Redirect=@ambiguous", "X-Accel-Buffering=yes", "X-Accel-Limit-Rate=1", "X-Accel-Charset=koi8-r"} {
		// A buffered stream would not begin, and one at a byte a second would take minutes.
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		req, _ := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+r.settings.HTTP.String()+"/stream?Content-Type=text/html&"+header, nil)
		req.Host = "noisy"
		resp, err := r.client.Do(req)
		r.Expect(err).NotTo(HaveOccurred(), header)
		body, _ := io.ReadAll(io.LimitReader(resp.Body, int64(len("/stream"))))
		r.Expect(resp.Body.Close()).To(Succeed())
		cancel()
		r.Expect(resp.Header.Get("Content-Type")+" "+string(body)).To(Equal("text/html /stream"), header)
	}
}

func TestDrainingWorkersAreBounded(t *testing.T) {
	r := newRig(t, nil)
	edge := model.Edge{DrainingWorkers: 4}
	r.load(0, edge)
	_, calmEnded := r.open("calm", "/stream")
	r.current.Load().loadedAt = time.Now().Add(-time.Hour)
	var lastEnded *atomic.Bool
	for n := 1; n <= 8; n++ {
		_, lastEnded = r.open("noisy", "/stream")
		r.load(n, edge)
	}
	r.Eventually(r.current.Load().workers).Should(HaveLen(1 + 4))
	r.Expect(r.ended.Load()).To(BeEquivalentTo(4))
	r.Expect(calmEnded.Load()).To(BeFalse(), "the stream from before the changes")
	r.Expect(lastEnded.Load()).To(BeFalse(), "the newest stream")
}

func TestAnUnreadAccessLogStopsNothing(t *testing.T) {
	unread, accessLog := io.Pipe()
	r := newRig(t, accessLog)
	t.Cleanup(func() { _ = unread.Close() })
	seen := &recorder{}
	r.Answered = seen.count
	r.load(0, model.Edge{})
	path := "/" + strings.Repeat("x", 16000)
	requests := 2 * maxQueuedBytes / len(path)
	for range requests {
		r.Expect(r.status("calm", path)).To(Equal(http.StatusOK))
	}
	r.Eventually(seen.counted).Should(HaveLen(requests))
	r.Eventually(r.dropped.Load).Should(BeNumerically(">", 0))
	r.Expect(bufio.NewReader(unread).ReadString('\n')).To(And(HavePrefix(`{"time"`), HaveSuffix("}\n")))
}

func TestAReloadWaitsForAnOldWorkerThatStillAcceptsButNotForEver(t *testing.T) {
	r := newRig(t, nil)
	r.load(0, model.Edge{})
	for pid := range r.current.Load().workers() {
		r.Expect(syscall.Kill(pid, syscall.SIGSTOP)).To(Succeed())
		t.Cleanup(func() { _ = syscall.Kill(pid, syscall.SIGCONT) })
	}
	began := time.Now()
	r.load(1, model.Edge{})
	r.Expect(time.Since(began)).To(BeNumerically(">=", maxAcceptOverlap))
}

func TestProbesReachNGINX(t *testing.T) {
	r := newRig(t, nil)
	ready := func() error { return r.Ready(httptest.NewRequest(http.MethodGet, "/", nil)) }
	alive := func() error {
		ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
		defer cancel()
		return r.Alive(ctx)
	}
	r.Expect(alive()).To(Succeed())
	r.Expect(ready()).To(MatchError(errNotServing))
	r.load(0, model.Edge{})
	p := r.current.Load()
	faults := map[int]error{p.master.Pid: errNoMaster}
	for pid := range p.workers() {
		faults[pid] = errNoWorker
	}
	r.Expect(faults).To(HaveLen(2))
	for pid, fault := range faults {
		r.Expect(syscall.Kill(pid, syscall.SIGSTOP)).To(Succeed())
		r.Eventually(alive).Should(MatchError(fault))
		r.Expect(ready()).To(MatchError(fault))
		r.Expect(syscall.Kill(pid, syscall.SIGCONT)).To(Succeed())
		r.Eventually(alive).Should(Succeed())
		r.Eventually(ready).Should(Succeed())
	}
}
