package nginx

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/hostfence/hostfence/internal/gateway/model"
)

const maxSocketPath = len(syscall.RawSockaddrUnix{}.Path) - 1

// process is one NGINX master and its workers.
type process struct {
	master *os.Process
	// fatal has the lines in which NGINX gives up on a configuration.
	fatal  chan string
	exited chan struct{}
	// masterUnresponsive is set if the master did not answer the last liveness probe.
	masterUnresponsive, reloading atomic.Bool

	// loadedAt is when the present workers started.
	loadedAt time.Time
	draining draining
}

// start runs NGINX, and passes each line of its two logs to a function, which must not block.
func (w Workdir) start(accessLog, errorLog func(line []byte)) (*process, error) {
	if socket := w.File(versionSocket); len(socket) > maxSocketPath {
		return nil, fmt.Errorf("%s is longer than the %d bytes of a socket's path; use a folder with a shorter one", socket, maxSocketPath)
	}
	// An NGINX that was killed leaves its sockets behind.
	for _, socket := range []string{refusedSocket, unreadySocket, model.HairpinSocket, versionSocket} {
		_ = os.Remove(w.File(socket))
	}

	cmd := w.command(context.Background(), runningConf)
	cmd.SysProcAttr = ownProcessGroup()
	stdout, stdoutWriter, capacity, err := largePipe()
	if err != nil {
		return nil, fmt.Errorf("making a pipe for the access log: %w", err)
	}
	stderr, stderrWriter := io.Pipe()
	cmd.Stdout, cmd.Stderr = stdoutWriter, stderrWriter

	p := &process{fatal: make(chan string, 8), exited: make(chan struct{}), loadedAt: time.Now()}
	started := make(chan error)
	go func() {
		defer close(p.exited)
		defer stdout.Close()
		// The parent-death signal is tied to the thread that started the child.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		p.master, _ = cmd.Process, stdoutWriter.Close()
		started <- err
		if err != nil {
			return
		}
		var relays sync.WaitGroup
		relays.Go(func() { eachLine(&batchedReader{pipe: stdout, capacity: capacity}, accessLog) })
		relays.Go(func() { eachLine(stderr, func(line []byte) { errorLog(line); p.noteFatal(line) }) })
		_ = cmd.Wait()
		killGroup(cmd.Process) // Workers outlive a master that was killed, and keep its ports.
		_ = stderrWriter.Close()
		relays.Wait()
	}()
	return p, <-started
}

func (p *process) noteFatal(line []byte) {
	// Only the first "[" can begin the level: a later one may be a client's text.
	if _, rest, _ := bytes.Cut(line, []byte("[")); bytes.HasPrefix(rest, []byte("emerg]")) {
		select {
		case p.fatal <- string(bytes.TrimSpace(line)):
		default:
		}
	}
}

func (p *process) running() bool {
	if p == nil {
		return false
	}
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

func (p *process) reload() error {
	for len(p.fatal) > 0 {
		<-p.fatal
	}
	return p.master.Signal(syscall.SIGHUP)
}

// stop lets requests finish for the grace period, and then kills NGINX.
func (p *process) stop(grace time.Duration) {
	if !p.running() {
		return
	}
	_ = p.master.Signal(syscall.SIGQUIT)
	select {
	case <-p.exited:
	case <-time.After(grace):
		killGroup(p.master)
		<-p.exited
	}
}

// awaitVersion returns once a worker reports r's version. It kills an NGINX that takes too long, which would obey no further signal.
func (p *process) awaitVersion(ctx context.Context, w Workdir, r Rendered) error {
	p.reloading.Store(true)
	defer p.reloading.Store(false)
	rejection := func(output string) error { return &Rejection{Reloading: true, Version: r.Version, Output: output} }
	for overdue := time.After(r.loadTimeout()); w.version(ctx) != r.Version; {
		select {
		case line := <-p.fatal:
			return rejection(line)
		case <-p.exited:
			if len(p.fatal) == 0 {
				return rejection("NGINX exited while loading it")
			}
		case <-overdue:
			p.stop(0)
			return rejection(fmt.Sprintf("loading took more than %s", r.loadTimeout().Round(time.Second)))
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(5 * time.Millisecond):
		}
	}
	return nil
}

// version asks a worker for the Version of the configuration that it has. It is empty if none answers.
func (w Workdir) version(ctx context.Context) string {
	client := http.Client{Timeout: time.Second, Transport: &http.Transport{
		DisableKeepAlives: true,
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", w.File(versionSocket))
		},
	}}
	req, _ := http.NewRequestWithContext(ctx, http.MethodGet, "http://nginx/", nil)
	resp, err := client.Do(req)
	if err != nil {
		return ""
	}
	defer func() { _ = resp.Body.Close() }()
	body, _ := io.ReadAll(resp.Body)
	return string(body)
}
