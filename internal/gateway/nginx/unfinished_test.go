package nginx

import (
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	h2 "golang.org/x/net/http2"

	"github.com/hostfence/hostfence/internal/gateway/model"
)

func TestUnfinishedRequestsAreClosedWithinTenSeconds(t *testing.T) {
	const (
		request = "GET / HTTP/1.1\r\nHost: calm\r\n"
		// The start of a TLS record of 512 bytes, and of the ClientHello in it.
		hello = "\x16\x03\x01\x02\x00\x01\x00\x01\xfc\x03\x03"
		// The preface, empty settings, and the start of a HEADERS frame with a field of 120 bytes.
		frames = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\x00\x00\x00\x04\x00\x00\x00\x00\x00" + "\x00\x01\x00\x01\x05\x00\x00\x00\x01\x00\x01a\x78"
	)
	r := newRig(t, nil)
	r.load(0, model.Edge{})
	plain, secure := r.settings.HTTP.String(), r.settings.HTTPS.String()
	var clients sync.WaitGroup
	for name, c := range map[string]struct{ address, alpn, start, trickle string }{
		"silent":             {address: plain},
		"silent before TLS":  {address: secure},
		"silent after TLS":   {secure, "http/1.1", "", ""},
		"a header":           {plain, "", request + "X-Slow: ", "x"},
		"a second request":   {plain, "", request + "\r\n" + request + "X-Slow: ", "x"},
		"a large header":     {plain, "", request + "X-Slow: " + strings.Repeat("x", 8000), "x"},
		"a hello":            {secure, "", hello, "x"},
		"a header over TLS":  {secure, "http/1.1", request + "X-Slow: ", "x"},
		"a header in HTTP/2": {secure, "h2", frames, "x"},
	} {
		conn, err := net.Dial("tcp", c.address)
		r.Expect(err).NotTo(HaveOccurred())
		began := time.Now()
		r.Expect(conn.SetDeadline(began.Add(12 * time.Second))).To(Succeed())
		if c.alpn != "" {
			conn = tls.Client(conn, &tls.Config{InsecureSkipVerify: true, NextProtos: []string{c.alpn}})
		}
		r.Expect(io.WriteString(conn, c.start)).To(Equal(len(c.start)), name)
		clients.Go(func() {
			for range time.Tick(500 * time.Millisecond) {
				if _, err := io.WriteString(conn, c.trickle); err != nil {
					return
				}
			}
		})
		clients.Go(func() {
			awaitEnd(conn, c.alpn)
			if open := time.Since(began); open < 5*time.Second || open > 10*time.Second {
				t.Errorf("%s: closed after %s", name, open)
			}
			_ = conn.Close()
		})
	}
	r.Expect(r.status("calm", "/")).To(Equal(http.StatusOK))
	clients.Wait()
}

// awaitEnd returns when the connection closes. In HTTP/2 only the request is reset, and its connection is then an idle one.
func awaitEnd(conn net.Conn, alpn string) {
	if alpn != "h2" {
		_, _ = io.Copy(io.Discard, conn)
		return
	}
	for frames := h2.NewFramer(io.Discard, conn); ; {
		if frame, err := frames.ReadFrame(); err != nil || frame.Header().Type == h2.FrameRSTStream {
			return
		}
	}
}
