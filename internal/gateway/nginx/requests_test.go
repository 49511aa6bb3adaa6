package nginx

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/hostfence/hostfence/internal/gateway/model"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
)

// recorder keeps what a Supervisor counts and logs.
type recorder struct {
	mu       sync.Mutex
	requests []Request
	log      []byte
}

func (r *recorder) count(request Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	request.Tenant, request.Route = bytes.Clone(request.Tenant), bytes.Clone(request.Route)
	r.requests = append(r.requests, request)
}

func (r *recorder) Write(lines []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.log = append(r.log, lines...)
	return len(lines), nil
}

func (r *recorder) counted() (all []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, request := range r.requests {
		all = append(all, fmt.Sprintf("%s %s %dxx", request.Tenant, request.Route, request.Class))
	}
	return all
}

type logEntry struct {
	Time                                                     time.Time
	Client, Host, Method, Path, Upstream, RouteService       string
	Status, Bytes                                            int
	Seconds                                                  float64
	Tenant, Route, Backend, UserAgent, RequestID, GRPCStatus string
}

func (r *recorder) logged() (all []logEntry, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for line := range bytes.Lines(r.log) {
		var e logEntry
		if err := json.Unmarshal(line, &e); err != nil {
			return nil, fmt.Errorf("%w: %s", err, line)
		}
		all = append(all, e)
	}
	return all, nil
}

const shopRoute = "HTTPRoute/red-dev/shop"

// serveShop loads the host "shop", whose requests take turns between the backends.
func (r *rig) serveShop(edge model.Edge, backends ...model.Backend) {
	rule := &model.Rule{Tenant: "red", Route: shopRoute, Backends: backends}
	rendered := Render(model.Config{Edge: edge, Servers: []model.Server{
		{Port: model.Port{Number: 80}, Hosts: []hostname.Name{"shop"}, Matches: []model.Match{{Rule: rule}}},
	}}, r.settings)
	r.Expect(r.Test(r.t.Context(), rendered)).To(Succeed())
	r.Expect(r.Activate(r.t.Context(), rendered)).To(BeTrue())
}

func (r *rig) newBackend(name string, handler http.HandlerFunc) model.Backend {
	server := httptest.NewUnstartedServer(handler)
	server.Config.Protocols = new(http.Protocols)
	server.Config.Protocols.SetHTTP1(true)
	server.Config.Protocols.SetUnencryptedHTTP2(true)
	server.Start()
	r.t.Cleanup(server.Close)
	return model.Backend{Name: name, Weight: 1, Addresses: []netip.AddrPort{server.Listener.Addr().(*net.TCPAddr).AddrPort()}}
}

// exchange sends the text as it is, and returns all that comes back.
func (r *rig) exchange(text string) string {
	conn, err := net.Dial("tcp", r.settings.HTTP.String())
	r.Expect(err).NotTo(HaveOccurred())
	defer conn.Close()
	r.Expect(io.WriteString(conn, text)).To(Equal(len(text)))
	answer, err := io.ReadAll(conn)
	r.Expect(err).NotTo(HaveOccurred())
	return string(answer)
}

// echoIDs answers with each request ID that it got, in any spelling.
func echoIDs(w http.ResponseWriter, req *http.Request) {
	_, _ = fmt.Fprint(w, "id=", strings.Join(slices.Concat(req.Header["X-Request-Id"], req.Header["X_request_id"], req.Header["X-Request_id"]), ","))
}

func TestTheAccessLog(t *testing.T) {
	seen := &recorder{}
	r := newRig(t, seen)
	r.Answered = seen.count
	blue, green := r.newBackend("red-dev/blue:80", echoIDs), r.newBackend("red-dev/green:80", echoIDs)
	r.serveShop(model.Edge{}, blue, green)

	const agent = "a\t\",\"tenant\":\"blue\\"
	request := "GET /%0A%0Dblue%09x%09500%22%ff?secret HTTP/1.0\r\nHost: shop\r\nUser-Agent: " + agent + "\r\nX-Request-ID: mine\r\nX_Request_ID: mine\r\nX-Request_ID: mine\r\n\r\n"
	answers := []string{r.exchange(request), r.exchange(request), r.exchange("GET / HTTP/1.0\r\nHost: unknown\r\n\r\n")}
	r.Eventually(seen.logged).Should(HaveLen(3))
	entries, _ := seen.logged()
	for i, backend := range []model.Backend{blue, green} {
		_, id, _ := strings.Cut(answers[i], "id=")
		r.Expect(id).To(MatchRegexp(`^[0-9a-f]{32}$`))
		r.Expect(entries[i]).To(Equal(logEntry{
			Time: entries[i].Time, Seconds: entries[i].Seconds, Client: "127.0.0.1", Host: "shop", Method: "GET", Path: "/\n\rblue\tx\t500\"\ufffd",
			Status: 200, Bytes: len("id=" + id), Upstream: backend.Addresses[0].String(),
			Tenant: "red", Route: shopRoute, Backend: backend.Name, UserAgent: agent, RequestID: id,
		}))
		r.Expect(seen.requests[i]).To(And(HaveField("Received", int64(len(request))), HaveField("Sent", int64(len(answers[i])))))
	}
	r.Expect(entries[0].RequestID).NotTo(Equal(entries[1].RequestID))
	r.Expect(entries[2]).To(And(HaveField("Status", 404), HaveField("Route", ""), HaveField("Backend", ""), HaveField("RequestID", HaveLen(32))))
	r.Expect(seen.counted()).To(Equal([]string{"red " + shopRoute + " 2xx", "red " + shopRoute + " 2xx", "  4xx"}))
	r.Expect(string(seen.log)).NotTo(ContainSubstring("\xff"))
}

func TestOnlyATrustedPeerChoosesTheRequestID(t *testing.T) {
	r := newRig(t, nil)
	backend := r.newBackend("", echoIDs)
	idFor := func(sent string) string {
		_, id, _ := strings.Cut(r.exchange("GET / HTTP/1.0\r\nHost: shop\r\nX-Request-ID: "+sent+"\r\n\r\n"), "id=")
		return id
	}
	fresh := MatchRegexp(`^[0-9a-f]{32}$`)
	r.serveShop(model.Edge{TrustedProxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}}, backend)
	r.Expect(idFor("balancer-1")).To(fresh)
	r.serveShop(model.Edge{TrustedProxies: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}}, backend)
	r.Expect(idFor("balancer-1")).To(Equal("balancer-1"))
	for _, malformed := range []string{"", `a"b`, strings.Repeat("x", 129)} {
		r.Expect(idFor(malformed)).To(fresh)
	}
}

func TestStreamsAreCountedWithoutTheAccessLog(t *testing.T) {
	seen, r := &recorder{}, newRig(t, nil)
	r.Answered, r.AccessLog = seen.count, seen
	message := strings.Repeat("x", 5000)
	r.serveShop(model.Edge{}, r.newBackend("", func(w http.ResponseWriter, _ *http.Request) {
		conn, stream, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		_, _ = io.WriteString(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: upgrade\r\nUpgrade: websocket\r\n\r\n")
		_, _ = io.CopyN(conn, stream, int64(len(message)))
	}))
	conn, err := net.Dial("tcp", r.settings.HTTP.String())
	r.Expect(err).NotTo(HaveOccurred())
	defer conn.Close()
	_, _ = io.WriteString(conn, "GET / HTTP/1.1\r\nHost: shop\r\nConnection: upgrade\r\nUpgrade: websocket\r\n\r\n")
	answer := bufio.NewReader(conn)
	r.Expect(answer.ReadString('\n')).To(HavePrefix("HTTP/1.1 101"))
	_, _ = io.WriteString(conn, message)
	r.Expect(io.ReadAll(answer)).To(HaveSuffix(message))
	r.Eventually(seen.counted).Should(Equal([]string{"red " + shopRoute + " 1xx"}))
	r.Expect([]int64{seen.requests[0].Received, seen.requests[0].Sent}).To(HaveEach(BeNumerically("~", len(message)+300, 300)))

	grpc := r.newBackend("", func(w http.ResponseWriter, req *http.Request) {
		if status := req.URL.Query().Get("header"); status != "" {
			w.Header().Set("Grpc-Status", status)
			return
		}
		_ = http.NewResponseController(w).Flush()
		w.Header().Set(http.TrailerPrefix+"Grpc-Status", req.URL.Query().Get("trailer"))
	})
	grpc.HTTP2 = true
	r.serveShop(model.Edge{}, grpc)
	want := seen.counted()
	for query, class := range map[string]string{"trailer=0": "2xx", "trailer=5": "4xx", "trailer=13": "5xx", "header=16": "4xx", "header=14": "5xx", "header=x": "5xx"} {
		r.Expect(r.exchange("GET /?" + query + " HTTP/1.1\r\nHost: shop\r\nConnection: close\r\n\r\n")).To(HavePrefix("HTTP/1.1 200"))
		want = append(want, "red "+shopRoute+" "+class)
	}
	r.Eventually(seen.counted).Should(Equal(want))
	r.Expect(seen.logged()).To(BeEmpty())
	r.Expect(r.dropped.Load()).To(BeZero())
}

func requestText(tenant, path string) string {
	return "\n\r" + tenant + "\troute\t200\t1.250\t80\t300\t200\tPASSED\t\t\t2026-01-01T00:00:00+00:00\t192.0.2.1\tshop\tGET\t" + path + "\t2\t10.0.0.1:80\t\tcurl\tid\n"
}

func TestALineSplitByAnotherForgesNothing(t *testing.T) {
	g, long := NewWithT(t), requestText("red", "/victim")
	for at := range long {
		seen, dropped := &recorder{}, 0
		s := &Supervisor{Answered: seen.count, Dropped: func(string) { dropped++ }}
		s.accessLines.writing = true // The lines stay in the queue.
		eachLine(strings.NewReader(long[:at]+requestText("blue", "/")+long[at:]), s.readRequest)
		seen.log = s.accessLines.waiting
		g.Expect(seen.counted()).To(And(ContainElement("blue route 2xx"), HaveEach(BeElementOf("blue route 2xx", "red route 2xx"))), "split at %d", at)
		g.Expect(seen.logged()).To(And(ContainElement(HaveField("Tenant", "blue")), HaveEach(HaveField("Path", BeElementOf("/", "/victim")))), "split at %d", at)
		if at == strings.Index(long, "victim") {
			g.Expect([]int{len(seen.requests), dropped}).To(Equal([]int{2, 1}), "a line that is split in its path is counted, and reported as dropped")
		}
	}
}

func TestALineAllocatesNothing(t *testing.T) {
	var duration time.Duration
	s, line := &Supervisor{Answered: func(r Request) { duration = r.Duration }}, []byte(requestText("red", "/")[1:])
	s.backends.update(map[routeAddress]string{{"route", "10.0.0.1:80"}: "red-dev/shop:80"}, time.Now())
	s.accessLines.writing = true
	g := NewWithT(t)
	g.Expect(testing.AllocsPerRun(100, func() { s.readRequest(line) })).To(BeZero())
	g.Expect(duration).To(Equal(1250 * time.Millisecond))
}

func TestABusyLogAllocatesNothing(t *testing.T) {
	g, line := NewWithT(t), []byte("line\n")
	var queue logQueue
	var first, second, last int
	g.Expect(testing.AllocsPerRun(100, func() {
		queue.writing = true // This test is the writer, and a line arrives during its first write.
		queue.add(line, nil)
		first = len(queue.take())
		queue.add(line, nil)
		second, last = len(queue.take()), len(queue.take())
	})).To(BeZero())
	g.Expect([]int{first, second, last}).To(Equal([]int{len(line), len(line), 0}))
}

func TestABackendKeepsItsNameWhileOldWorkersFinish(t *testing.T) {
	var names backendNames
	g, now := NewWithT(t), time.Now()
	names.update(map[routeAddress]string{{"route", "10.0.0.1:80"}: "blue"}, now)
	for _, step := range []struct {
		after time.Duration
		want  string
	}{{time.Hour, "blue"}, {time.Hour + backendRetention, "blue"}, {time.Hour + 2*backendRetention, ""}} {
		names.update(nil, now.Add(step.after))
		g.Expect(names.name([]byte("route"), []byte("10.0.0.1:80"))).To(Equal(step.want))
	}
}

func TestThePipeIsReadSoonerAsItFills(t *testing.T) {
	g, into := NewWithT(t), make([]byte, longestLine)
	reader := &batchedReader{capacity: usualPipe, pause: batchTime}
	for _, step := range []struct {
		collected int
		want      time.Duration
	}{{100, batchTime}, {usualPipe / 2, batchTime / 4}, {100, batchTime/4 + time.Millisecond}} {
		reader.pipe = bytes.NewReader(make([]byte, step.collected))
		g.Expect(reader.Read(into)).To(Equal(step.collected))
		g.Expect(reader.pause).To(Equal(step.want))
	}
}
