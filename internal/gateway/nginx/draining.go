package nginx

import (
	"cmp"
	"os"
	"slices"
	"sync"
	"syscall"
	"time"
)

// Generation is the workers that one reload replaced. They keep their configuration in memory until their last request ends.
type Generation struct {
	// Causes are those of the Rendered that replaced them.
	Causes  []string
	Workers int
	// Bytes is their proportional set size: a page that they share counts once.
	Bytes int64

	pids []int
	// acceptedFor is how long they accepted new connections.
	acceptedFor time.Duration
}

// draining has the generations of one master, oldest first.
type draining struct {
	mu          sync.Mutex
	generations []Generation
}

// Draining measures the generations that still have requests. It does not wait for a reload.
func (s *Supervisor) Draining() []Generation {
	p := s.current.Load()
	if !p.running() {
		return nil
	}
	p.draining.mu.Lock()
	defer p.draining.mu.Unlock()
	p.measureDraining()
	return slices.Clone(p.draining.generations)
}

// measureDraining needs p.draining.mu.
func (p *process) measureDraining() {
	var remaining []Generation
	for _, g := range p.draining.generations {
		pids := g.pids
		g.pids, g.Bytes = nil, 0
		for _, pid := range pids {
			if _, living := p.workerState(pid); living {
				g.pids, g.Bytes = append(g.pids, pid), g.Bytes+memoryOf(pid)
			}
		}
		if g.Workers = len(g.pids); g.Workers > 0 {
			remaining = append(remaining, g)
		}
	}
	p.draining.generations = remaining
}

// limitDraining adds the replaced workers as a generation, and ends generations until the rest are within r's limits.
func (p *process) limitDraining(replaced []int, r Rendered) (workers, connections int) {
	p.draining.mu.Lock()
	defer p.draining.mu.Unlock()
	p.draining.generations = append(p.draining.generations, Generation{Causes: r.Causes, pids: replaced, acceptedFor: time.Since(p.loadedAt)})
	p.loadedAt = time.Now()
	p.measureDraining()

	var ended []int
	p.draining.generations, ended = withinLimits(p.draining.generations, r.drainingWorkers, r.drainingBytes)
	if len(ended) == 0 {
		return 0, 0
	}
	connections = clientsOf(ended)
	for _, pid := range ended {
		if worker, err := os.FindProcess(pid); err == nil {
			_ = worker.Signal(syscall.SIGTERM)
			_ = worker.Release()
		}
	}
	return len(ended), connections
}

// withinLimits chooses the workers to end. The newest generation always stays, and the newer half goes last, so that ordinary requests finish.
// Of the older half, the one that accepted connections for the shortest time goes first, so that a burst of changes does not end the long
// streams from before it. A limit of zero is none.
func withinLimits(all []Generation, maxWorkers int, maxBytes int64) (kept []Generation, ended []int) {
	over := func() bool {
		workers, bytes := 0, int64(0)
		for _, g := range kept {
			workers, bytes = workers+g.Workers, bytes+g.Bytes
		}
		return (maxWorkers > 0 && workers > maxWorkers) || (maxBytes > 0 && bytes > maxBytes)
	}
	for kept = slices.Clone(all); len(kept) > 1 && over(); {
		older := kept[:(len(kept)+1)/2]
		briefest := slices.MinFunc(older, func(a, b Generation) int { return cmp.Compare(a.acceptedFor, b.acceptedFor) })
		i := slices.IndexFunc(older, func(g Generation) bool { return g.acceptedFor == briefest.acceptedFor })
		kept, ended = slices.Delete(kept, i, i+1), append(ended, briefest.pids...)
	}
	return kept, ended
}
