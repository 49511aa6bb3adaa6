package controlplane

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/procfs"
	"k8s.io/apimachinery/pkg/util/wait"
)

var workerProcesses = regexp.MustCompile(`worker_processes (\d+);`)

// AwaitReload returns once a reload that is under way has ended. Until then, for 100 ms or more, NGINX's old workers
// accept connections beside the new ones. It does not wait for an NGINX that it cannot find in /proc.
func (g *Gateway) AwaitReload(ctx context.Context) error {
	return wait.PollUntilContextTimeout(ctx, 10*time.Millisecond, startTimeout, true, func(context.Context) (bool, error) {
		accepting := g.acceptingWorkers()
		return accepting == 0 || accepting <= g.configuredWorkers(), nil
	})
}

func (g *Gateway) acceptingWorkers() (accepting int) {
	master, err := g.NGINXPID()
	if err != nil {
		return 0
	}
	all, _ := procfs.AllProcs()
	for _, proc := range all {
		if stat, err := proc.Stat(); err != nil || stat.PPID != master {
			continue
		}
		// The title is empty once the worker has exited.
		if title, _ := proc.CmdLine(); len(title) > 0 && !strings.Contains(title[0], "is shutting down") {
			accepting++
		}
	}
	return accepting
}

// configuredWorkers is zero while nginx.conf is being written.
func (g *Gateway) configuredWorkers() (workers int) {
	conf, _ := os.ReadFile(filepath.Join(g.NGINXDir, "nginx.conf"))
	if found := workerProcesses.FindSubmatch(conf); found != nil {
		workers, _ = strconv.Atoi(string(found[1]))
	}
	return workers
}
