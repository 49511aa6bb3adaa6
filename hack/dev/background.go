package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// start replaces any earlier control plane, and runs this program again as `serve` in a session of its own.
func start() error {
	if err := stop(); err != nil {
		return err
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	log, err := os.Create(logFile)
	if err != nil {
		return err
	}
	defer log.Close()
	self, err := os.Executable()
	if err != nil {
		return err
	}

	args := slices.Clone(os.Args[1:])
	args[slices.Index(args, "start")] = "serve"
	cmd := exec.Command(self, args...)
	cmd.Stderr = log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	fmt.Println("Starting etcd, kube-apiserver and hostfence")
	if err := cmd.Start(); err != nil {
		return err
	}
	if printed, _ := io.Copy(os.Stdout, stdout); printed > 0 {
		return nil
	}
	err = cmd.Wait()
	output, _ := os.ReadFile(logFile)
	return fmt.Errorf("the control plane did not start: %w\n%s", err, output)
}

// stop returns once the launcher has ended. The launcher holds a lock on its pid file,
// so the id in a file left by a crash is never signalled.
func stop() error {
	file, err := os.Open(pidFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()

	if syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) != nil {
		text, err := io.ReadAll(file)
		if err != nil {
			return err
		}
		pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
		if err != nil {
			return fmt.Errorf("%s: %w", pidFile, err)
		}
		if err := syscall.Kill(pid, syscall.SIGTERM); err != nil {
			return err
		}
		if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX); err != nil {
			return err
		}
		fmt.Println("Stopped the local control plane")
	}
	return os.Remove(pidFile)
}
