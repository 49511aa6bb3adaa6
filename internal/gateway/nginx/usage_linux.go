package nginx

import (
	"fmt"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// memoryOf returns the process's proportional set size, or its resident size where that cannot be read. It is zero once the process has ended.
func memoryOf(pid int) int64 {
	proc, err := procfs.NewProc(pid)
	if err != nil {
		return 0
	}
	if rollup, err := proc.ProcSMapsRollup(); err == nil {
		return int64(rollup.Pss)
	}
	stat, _ := proc.Stat()
	return int64(stat.ResidentMemory())
}

// clientsOf counts the open TCP connections that the processes have accepted, and not those that they have dialled.
func clientsOf(pids []int) (clients int) {
	fs, err := procfs.NewDefaultFS()
	if err != nil {
		return 0
	}
	held := map[string]bool{}
	for _, pid := range pids {
		if proc, err := fs.Proc(pid); err == nil {
			targets, _ := proc.FileDescriptorTargets()
			for _, target := range targets {
				held[target] = true
			}
		}
	}
	v4, _ := fs.NetTCP()  //nolint:staticcheck // Slow with many sockets, but it is read only when workers are ended, and netlink needs another module.
	v6, _ := fs.NetTCP6() //nolint:staticcheck // The same.
	sockets, listening := append(v4, v6...), map[uint64]bool{}
	for _, s := range sockets {
		listening[s.LocalPort] = listening[s.LocalPort] || s.St == unix.BPF_TCP_LISTEN
	}
	for _, s := range sockets {
		if s.St == unix.BPF_TCP_ESTABLISHED && listening[s.LocalPort] && held[fmt.Sprintf("socket:[%d]", s.Inode)] {
			clients++
		}
	}
	return clients
}
