package nginx

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	// acceptOverlap is how long NGINX lets old workers accept connections beside the new ones.
	acceptOverlap = 100 * time.Millisecond
	// maxAcceptOverlap keeps an old worker that is stuck from holding up every change.
	maxAcceptOverlap = 2 * time.Second
)

// workers returns the state of each living child of the master, as /proc has it.
func (p *process) workers() map[int]rune {
	states := map[int]rune{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if state, living := p.workerState(pid); living {
				states[pid] = state
			}
		}
	}
	return states
}

func (p *process) workerState(pid int) (state rune, living bool) {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	var parent int
	_, err := fmt.Sscanf(string(stat[bytes.LastIndexByte(stat, ')')+1:]), " %c %d", &state, &parent)
	return state, err == nil && parent == p.master.Pid && state != 'Z'
}

// accepting returns the workers that no reload has replaced yet.
func (p *process) accepting() []int {
	workers := p.workers()
	p.draining.mu.Lock()
	defer p.draining.mu.Unlock()
	for _, g := range p.draining.generations {
		for _, pid := range g.pids {
			delete(workers, pid)
		}
	}
	return slices.Sorted(maps.Keys(workers))
}

// awaitDraining returns once the replaced workers accept no more connections. On a busy machine that takes longer than acceptOverlap.
func awaitDraining(replaced []int) {
	time.Sleep(acceptOverlap)
	ctx, cancel := context.WithTimeout(context.Background(), maxAcceptOverlap)
	defer cancel()
	for _, pid := range replaced {
		_ = wait.PollUntilContextCancel(ctx, 2*time.Millisecond, true, func(context.Context) (bool, error) {
			title, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/cmdline") // It is empty once the worker has exited.
			return len(title) == 0 || bytes.Contains(title, []byte("is shutting down")), nil
		})
	}
}
