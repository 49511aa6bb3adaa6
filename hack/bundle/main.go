// Command bundle generates the OLM bundle from config/, or validates it. It runs in the
// repository's top directory and reads `kustomize build config/base` from standard input.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
)

func main() {
	version := flag.String("version", "", "the operator's version, such as 1.2.3")
	image := flag.String("image", "", "the manager's image")
	flag.Parse()
	if err := run(flag.Arg(0), *version, *image); err != nil {
		fmt.Fprintln(os.Stderr, "bundle:", err)
		os.Exit(1)
	}
}

func run(verb, version, image string) error {
	if verb != "generate" && verb != "validate" {
		return errors.New("usage: kustomize build config/base | bundle [-version VERSION -image IMG] generate|validate")
	}
	src, err := readSource(os.Stdin, "config")
	if err != nil {
		return err
	}
	if verb == "generate" {
		files, err := generate(src, version, image)
		if err != nil {
			return err
		}
		return files.replace("bundle")
	}
	if err := validate("bundle", src); err != nil {
		return err
	}
	fmt.Println("bundle/ passes the default and OperatorHub validators, and agrees with config/.")
	return nil
}
