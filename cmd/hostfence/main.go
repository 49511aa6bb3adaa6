// Command hostfence is the operator, its gateway and its command line.
package main

import (
	"context"
	"os"

	"github.com/hostfence/hostfence/internal/cli"
)

// version is set by the linker in a release build.
var version string

func main() {
	os.Exit(cli.Main(context.Background(), os.Args, version, managerCommand(), gatewayCommand()))
}
