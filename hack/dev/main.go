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

type settings struct {
	replicas, httpPort, httpsPort int
	gatewayArgs                   string
}

func main() {
	var s settings
	flag.IntVar(&s.replicas, "replicas", 1, "number of managers")
	flag.IntVar(&s.httpPort, "http-port", 18080, "the gateway's HTTP port on 127.0.0.1")
	flag.IntVar(&s.httpsPort, "https-port", 18443, "the gateway's HTTPS port on 127.0.0.1")
	flag.StringVar(&s.gatewayArgs, "gateway-args", "", "flags for the gateway, separated by spaces")
	flag.Parse()
	if err := run(flag.Args(), s); err != nil {
		fmt.Fprintln(os.Stderr, "dev:", err)
		os.Exit(1)
	}
}

func run(args []string, s settings) error {
	if s.replicas < 1 {
		return fmt.Errorf("replicas must be 1 or more, not %d", s.replicas)
	}
	if len(args) > 0 {
		switch args[0] {
		case "start":
			return start()
		case "serve":
			return serve(s, args[1:])
		case "stop":
			return stop()
		}
	}
	return errors.New("usage: dev [flags] start [manager flags] | dev stop")
}
