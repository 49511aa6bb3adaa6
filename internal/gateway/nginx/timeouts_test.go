package nginx

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/hostfence/hostfence/internal/gateway/model"
)

const (
	// large is more than the sockets between a client and a backend hold.
	large = 64 << 20
	// patience is shorter than every timeout that NGINX has by default, so a directive that is missing fails a test.
	patience = 45 * time.Second
)

// backends starts a backend that speaks both protocols, and returns it as an HTTP/1.1 one and as an HTTP/2 one.
func (r *rig) backends(handler http.HandlerFunc) (plain, h2c []model.Backend) {
	server := httptest.NewUnstartedServer(handler)
	server.Config.Protocols = new(http.Protocols)
	server.Config.Protocols.SetHTTP1(true)
	server.Config.Protocols.SetUnencryptedHTTP2(true)
	server.Start()
	r.t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	addresses := []netip.AddrPort{server.Listener.Addr().(*net.TCPAddr).AddrPort()}
	return []model.Backend{{Weight: 1, Addresses: addresses}}, []model.Backend{{Weight: 1, Addresses: addresses, Forwarding: model.Forwarding{HTTP2: true}}}
}

// loadShortened serves both backends, the second under /h2c, with one duration of the rendered text made shorter.
func (r *rig) loadShortened(handler http.HandlerFunc, written, shorter string) {
	plain, h2c := r.backends(handler)
	matches := []model.Match{{Path: "/h2c", Rule: &model.Rule{Backends: h2c}}, {Rule: &model.Rule{Backends: plain}}}
	rendered := Render(model.Config{Servers: []model.Server{{Port: model.Port{Number: 80}, Matches: matches}}}, r.settings)
	rendered.Text = bytes.ReplaceAll(rendered.Text, []byte(written), []byte(shorter))
	r.Expect(r.Activate(r.t.Context(), rendered)).To(BeTrue())
}

// post announces a body, and sends as much of it as sent says. It reads nothing.
func (r *rig) post(path string, announced, sent int) net.Conn {
	conn, err := net.Dial("tcp", r.settings.HTTP.String())
	r.Expect(err).NotTo(HaveOccurred())
	r.t.Cleanup(func() { _ = conn.Close() })
	r.Expect(conn.SetDeadline(time.Now().Add(patience))).To(Succeed())
	_, err = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: calm\r\nContent-Length: %d\r\n\r\n", path, announced)
	r.Expect(err).NotTo(HaveOccurred())
	go func() { _, _ = conn.Write(make([]byte, sent)) }()
	return conn
}

// answerOn returns the status and the size of the next answer.
func (r *rig) answerOn(conn net.Conn) [2]int {
	resp, err := http.ReadResponse(bufio.NewReader(conn), nil)
	r.Expect(err).NotTo(HaveOccurred())
	size, err := io.Copy(io.Discard, resp.Body)
	r.Expect(err).NotTo(HaveOccurred())
	r.Expect(resp.Body.Close()).To(Succeed())
	return [2]int{resp.StatusCode, int(size)}
}

func TestABackendMayPauseAnUploadForAnHour(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil)
	r.loadShortened(func(http.ResponseWriter, *http.Request) { <-t.Context().Done() }, "_send_timeout 1h", "_send_timeout 100ms")
	for _, path := range []string{"/", "/h2c"} {
		r.Expect(r.answerOn(r.post(path, large, large))[0]).To(Equal(http.StatusGatewayTimeout), path)
	}
}

func TestAClientMayPauseForAMinute(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil)
	resume, cut := make(chan struct{}), make(chan string, 8)
	r.loadShortened(func(w http.ResponseWriter, req *http.Request) {
		if strings.HasSuffix(req.URL.Path, "/paused") {
			select {
			case <-resume:
			case <-t.Context().Done():
			}
		}
		_, err := io.Copy(io.Discard, req.Body)
		if err == nil && strings.HasSuffix(req.URL.Path, "/download") {
			_, err = w.Write(make([]byte, large))
		}
		if err != nil {
			cut <- req.URL.Path
		}
	}, "_timeout 60s", "_timeout 2s")

	// These three outlast the minute: the first waits for its backend, and the others are streams to an HTTP/2 backend.
	paused, silent, unread := r.post("/paused", large, large), r.post("/h2c/upload", 2, 1), r.post("/h2c/download", 0, 0)
	for path, announced := range map[string]int{"/upload": 1, "/download": 0} {
		r.post(path, announced, 0)
		r.Eventually(cut, patience/2).Should(Receive(Equal(path)))
	}
	close(resume)
	r.Expect(io.WriteString(silent, "x")).To(Equal(1))
	r.Expect(r.answerOn(paused)).To(Equal([2]int{http.StatusOK, 0}))
	r.Expect(r.answerOn(silent)).To(Equal([2]int{http.StatusOK, 0}))
	r.Expect(r.answerOn(unread)).To(Equal([2]int{http.StatusOK, large}))
}

func TestAnIdleConnectionIsKeptFor620Seconds(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil)
	r.loadShortened(func(http.ResponseWriter, *http.Request) {}, "keepalive_timeout 620s", "keepalive_timeout 620ms")
	began := time.Now()
	conn := r.post("/", 0, 0)
	r.Expect(r.answerOn(conn)[0]).To(Equal(http.StatusOK))
	r.Expect(io.ReadAll(conn)).To(BeEmpty())
	r.Expect(time.Since(began)).To(BeNumerically(">", 600*time.Millisecond))
}

func TestAnIdleConnectionKeepsNoWorkerDraining(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil)
	r.load(0, model.Edge{})
	conn := r.post("/", 0, 0)
	r.Expect(r.answerOn(conn)[0]).To(Equal(http.StatusOK))
	r.load(1, model.Edge{})
	r.Expect(io.ReadAll(conn)).To(BeEmpty())
	r.Eventually(r.Draining).Should(BeEmpty())
}
