package controlplane

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// A tether ends child processes when the launcher ends, even by SIGKILL. envtest offers no hook for that, so each
// program starts through a script that leaves a watcher on a FIFO. Only the launcher holds the FIFO's writing end.
// When that closes, the watcher kills the program's process group. The watcher is in that group, so the group's id
// cannot have been reused.
type tether struct {
	dir  string
	fifo *os.File
}

// A run with --help gets no watcher: envtest makes one to probe the flags, and does not give it a process group.
const tetherScript = `#!/bin/sh
if [ "$1" != --help ]; then
	exec 9<%s
	(read -r _ <&9; kill -s KILL -- -$$) >/dev/null 2>&1 &
fi
%s exec %s "$@" 9<&-
`

func newTether(dir string) (*tether, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	path := filepath.Join(dir, "fifo")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		return nil, fmt.Errorf("creating %s: %w", path, err)
	}
	fifo, err := os.OpenFile(path, os.O_RDWR, 0)
	return &tether{dir: dir, fifo: fifo}, err
}

// wrap returns a script that becomes program, keeping its process id, with env added to its environment.
// Start it as the leader of a process group.
func (t *tether) wrap(program string, env ...string) (string, error) {
	// A fork while the script is open for writing would make it "text file busy".
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	script := filepath.Join(t.dir, filepath.Base(program))
	if _, err := os.Stat(script); err == nil {
		return script, nil
	}
	return script, os.WriteFile(script, fmt.Appendf(nil, tetherScript, quote(t.fifo.Name()), strings.Join(env, " "), quote(program)), 0o700)
}

func (t *tether) cut() error {
	if err := t.fifo.Close(); err != nil {
		return err
	}
	return os.RemoveAll(t.dir)
}

func quote(word string) string {
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
