//go:build !linux

package nginx

import (
	"os"
	"syscall"
)

// The gateway is meant for Linux. Elsewhere, workers may outlive a killed master.

func ownProcessGroup() *syscall.SysProcAttr { return nil }

func killGroup(leader *os.Process) { _ = leader.Kill() }

// reopenLogs is SIGUSR1 on macOS and the BSDs. Windows has no name for it.
const reopenLogs = syscall.Signal(30)

func maxFiles() int { return 0 }

func largePipe() (r, w *os.File, capacity int, err error) {
	r, w, err = os.Pipe()
	return r, w, usualPipe, err
}

func memoryOf(int) int64 { return 0 }

func clientsOf([]int) int { return 0 }
