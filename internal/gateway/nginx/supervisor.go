package nginx

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	// watchInterval is how often a dead NGINX is looked for, and started again.
	watchInterval = 200 * time.Millisecond
	// DefaultDrainTimeout is the DrainTimeout of a Supervisor that sets none.
	DefaultDrainTimeout = 30 * time.Second
)

var (
	errExited     = errors.New("NGINX has exited")
	errNotServing = errors.New("NGINX has not loaded a configuration")
)

// Supervisor keeps one NGINX serving the last configuration that it accepted.
type Supervisor struct {
	Workdir
	Log       logr.Logger
	AccessLog io.Writer
	// DrainTimeout is how long requests under way may take to finish once the context of Start has ended.
	DrainTimeout time.Duration
	// Restarted is called whenever NGINX had to be started again.
	Restarted func()
	// These may be nil, and must not block. Dropped is called for each line that the log "access" or "error" loses, Limited for
	// each request past its tenant's limit, and EndedWorkers with the draining workers that a reload has ended, and their clients' connections.
	// Answered is called once for each request of a client, within a second of its end.
	Answered     func(Request)
	Dropped      func(log string)
	Limited      func(tenant string)
	EndedWorkers func(workers, connections int)

	accessLines, errorLines logQueue
	backends                backendNames
	// entry is the memory in which readRequest writes each line of the access log.
	entry []byte

	mu       sync.Mutex
	lastGood Rendered
	// loadUncertain is set while NGINX may have loaded something other than lastGood.
	loadUncertain, stopped bool
	current                atomic.Pointer[process]
}

// Serves reports whether NGINX runs with r.
func (s *Supervisor) Serves(r Rendered) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.serves(r)
}

func (s *Supervisor) serves(r Rendered) bool {
	return r.Version == s.lastGood.Version && !s.loadUncertain && s.current.Load().running()
}

// DropUnusedKeys deletes the files of the certificates that are not served. No Test may be under way.
func (s *Supervisor) DropUnusedKeys() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dropCertificates(s.lastGood)
}

// Activate returns once NGINX serves r, and says whether that took a reload. After an error, which is a *Rejection if r is the cause,
// the previous configuration stays. An earlier Test must have written r's certificates. Another Test may be running.
func (s *Supervisor) Activate(ctx context.Context, r Rendered) (reloaded bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopped {
		return false, errExited
	}
	s.backends.update(r.backends, time.Now())
	if s.serves(r) {
		return false, nil
	}
	if err := s.activate(ctx, r); err != nil {
		if !errors.As(err, new(*Rejection)) {
			s.loadUncertain = true
			return false, err
		}
		// Restore nginx.conf, so that an administrator who reads it or sends SIGHUP gets what is served.
		return false, errors.Join(err, os.WriteFile(s.File(runningConf), s.lastGood.Text, 0o600))
	}
	s.lastGood, s.loadUncertain = r, false
	return true, nil
}

func (s *Supervisor) activate(ctx context.Context, r Rendered) error {
	if err := os.WriteFile(s.File(runningConf), r.Text, 0o600); err != nil {
		return err
	}
	if p := s.current.Load(); p.running() {
		replaced := p.accepting()
		if err := p.reload(); err != nil {
			return err
		}
		if err := p.awaitVersion(ctx, s.Workdir, r); err != nil {
			return err
		}
		awaitDraining(replaced)
		workers, connections := p.limitDraining(replaced, r)
		if s.EndedWorkers != nil {
			s.EndedWorkers(workers, connections)
		}
		return nil
	}
	p, err := s.start(s.readRequest, s.relayError)
	if err != nil {
		return err
	}
	if err := p.awaitVersion(ctx, s.Workdir, r); err != nil {
		p.stop(0)
		return err
	}
	previous := s.current.Swap(p)
	if previous != nil {
		s.Restarted()
	}
	return nil
}

// Start restarts NGINX whenever it dies, and stops it gracefully when ctx ends.
func (s *Supervisor) Start(ctx context.Context) error {
	wait.UntilWithContext(ctx, s.restartIfDead, watchInterval)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stopped = true
	s.current.Load().stop(cmp.Or(s.DrainTimeout, DefaultDrainTimeout))
	return nil
}

func (s *Supervisor) restartIfDead(ctx context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lastGood.Version == "" || s.current.Load().running() {
		return
	}
	s.Log.Error(errExited, "Starting NGINX again")
	if err := errors.Join(s.writeCertificates(s.lastGood), s.activate(ctx, s.lastGood)); err != nil {
		s.Log.Error(err, "NGINX did not start")
	}
}

// NeedLeaderElection is false: every replica has its own NGINX.
func (*Supervisor) NeedLeaderElection() bool { return false }
