package nginx

import (
	"math"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// ownProcessGroup lets NGINX be killed together with its workers, and makes it end when hostfence does.
func ownProcessGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
}

func killGroup(leader *os.Process) { _ = syscall.Kill(-leader.Pid, syscall.SIGKILL) }

const reopenLogs = syscall.SIGUSR1

func maxFiles() int {
	var limit syscall.Rlimit
	_ = syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) // It fails only for an unknown resource.
	return int(min(limit.Max, math.MaxInt32))
}

// largePipe holds what NGINX logs between two reads. It bypasses Go's network poller, which every write would wake.
func largePipe() (r, w *os.File, capacity int, err error) {
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
		return nil, nil, 0, err
	}
	// This is the most that Linux allows by default. A smaller pipe is only read more often.
	if capacity, err = unix.FcntlInt(uintptr(ends[0]), unix.F_SETPIPE_SZ, 1<<20); err != nil {
		capacity = usualPipe
	}
	return os.NewFile(uintptr(ends[0]), "|0"), os.NewFile(uintptr(ends[1]), "|1"), capacity, nil
}
