// Command dev keeps a local control plane in the background, for `make dev` and `make dev-stop`.
// Run it from the repository's top directory.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
)

const (
	dir     = ".dev"
	pidFile = dir + "/launcher.pid"
	logFile = dir + "/launcher.log"
)

func main() {
	replicas := flag.Int("replicas", 1, "number of managers")
	flag.Parse()
	if err := run(flag.Args(), *replicas); err != nil {
		fmt.Fprintln(os.Stderr, "dev:", err)
		os.Exit(1)
	}
}

func run(args []string, replicas int) error {
	if replicas < 1 {
		return fmt.Errorf("replicas must be 1 or more, not %d", replicas)
	}
	if len(args) > 0 {
		switch args[0] {
		case "start":
			return start()
		case "serve":
			return serve(replicas, args[1:])
		case "stop":
			return stop()
		}
	}
	return errors.New("usage: dev [-replicas N] start [manager flags] | dev stop")
}
