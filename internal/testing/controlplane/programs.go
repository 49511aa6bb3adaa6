package controlplane

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// A program is one that the tests need beside Kubernetes.
type program struct {
	name string
	// conda is its package on conda-forge, if there is one.
	conda string
	// install puts it into prefix/bin where there is no micromamba, or no such package. The folder exists.
	install func(ctx context.Context, prefix string) error
}

// find returns the program's absolute path. It looks on the PATH and under bin/, and installs it into bin/ if neither has it.
func (p program) find(ctx context.Context) (string, error) {
	if found, err := exec.LookPath(p.name); err == nil {
		return filepath.Abs(found)
	}
	root, err := repositoryRoot(ctx)
	if err != nil {
		return "", err
	}
	unlock, err := lockBin(root)
	if err != nil {
		return "", err
	}
	defer unlock()
	conda, other := filepath.Join(root, "bin", "conda-"+p.name), filepath.Join(root, "bin", "own-"+p.name)
	for _, prefix := range []string{conda, other} {
		if found, err := exec.LookPath(filepath.Join(prefix, "bin", p.name)); err == nil {
			return found, nil
		}
	}

	fmt.Fprintf(os.Stderr, "Installing %s into bin/\n", p.name)
	prefix := conda
	if _, err = exec.LookPath("micromamba"); err == nil && p.conda != "" {
		_, err = run(ctx, root, "micromamba", "create", "--yes", "--quiet", "--prefix", prefix, "-c", "conda-forge", p.conda)
	} else {
		prefix = other
		if err = errors.Join(os.RemoveAll(prefix), os.MkdirAll(filepath.Join(prefix, "bin"), 0o755)); err == nil {
			err = p.install(ctx, prefix)
		}
	}
	if err != nil {
		return "", fmt.Errorf("cannot install %s; put it on the PATH: %w", p.name, err)
	}
	return exec.LookPath(filepath.Join(prefix, "bin", p.name))
}

// fromGoModule builds a command in a module of its own, since `go install` refuses one whose go.mod has a replace.
func fromGoModule(command, version string) func(context.Context, string) error {
	return func(ctx context.Context, prefix string) error {
		return runEach(ctx, prefix,
			[]string{"go", "mod", "init", "program"},
			[]string{"go", "get", command + "@" + version},
			[]string{"go", "build", "-o", "bin/", command})
	}
}

// fromDebian takes a file from a package of Debian or Ubuntu. It keeps package lists of its own, so that it needs no root.
func fromDebian(name, file string) func(context.Context, string) error {
	return func(ctx context.Context, prefix string) error {
		if err := os.MkdirAll(filepath.Join(prefix, "lists", "partial"), 0o755); err != nil {
			return err
		}
		lists, cache := "-oDir::State::Lists="+filepath.Join(prefix, "lists"), "-oDir::Cache="+prefix
		return runEach(ctx, prefix,
			[]string{"apt-get", lists, cache, "update"},
			[]string{"apt-get", lists, cache, "download", name},
			[]string{"sh", "-c", "dpkg-deb --extract " + name + "_*.deb . && mv " + file + " bin/"})
	}
}

func runEach(ctx context.Context, dir string, commands ...[]string) error {
	for _, command := range commands {
		if _, err := run(ctx, dir, command[0], command[1:]...); err != nil {
			return err
		}
	}
	return nil
}
