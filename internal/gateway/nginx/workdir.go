package nginx

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"k8s.io/client-go/util/cert"
)

const (
	runningConf   = "nginx.conf"
	candidateConf = "candidate.conf"
)

// loadTimeout bounds testing the configuration, and loading it. NGINX normally needs about a twentieth of this time.
func (r Rendered) loadTimeout() time.Duration {
	return 15*time.Second + time.Duration(len(r.Text))*2*time.Second>>20 + time.Duration(len(r.certificates))*20*time.Millisecond
}

// Rejection is the error for a configuration that NGINX refuses, exits on, or takes too long to load.
type Rejection struct {
	// Reloading is true if the configuration passed `nginx -t`, and failed only when it was loaded.
	Reloading bool
	// Version is that of the configuration.
	Version string
	Output  string
}

func (r *Rejection) Error() string { return "NGINX refused the configuration: " + r.Output }

// Workdir is a folder from which one NGINX runs. Only its owner can read it.
type Workdir struct {
	binary, path string
}

// NewWorkdir prepares the folder, with a self-signed certificate for unknown hosts.
func NewWorkdir(binary, path string) (Workdir, error) {
	binary, err := exec.LookPath(binary)
	if err != nil {
		return Workdir{}, err
	}
	var w Workdir
	var binaryErr, pathErr error
	w.binary, binaryErr = filepath.Abs(binary)
	w.path, pathErr = filepath.Abs(path)
	chain, key, certErr := cert.GenerateSelfSignedCertKey("hostfence.invalid", nil, nil)
	if err := errors.Join(binaryErr, pathErr, certErr, os.MkdirAll(w.File("certs"), 0o700)); err != nil {
		return w, err
	}
	return w, errors.Join(
		os.WriteFile(w.File(fallbackCertificate), slices.Concat(chain, key), 0o600),
		os.WriteFile(w.File(http1.include()), http1.fixedHeaders(), 0o600),
		os.WriteFile(w.File(http2.include()), http2.fixedHeaders(), 0o600),
	)
}

// File is the path of a file in the folder.
func (w Workdir) File(name string) string { return filepath.Join(w.path, name) }

// Test has NGINX check the configuration, and leaves the running one alone.
func (w Workdir) Test(ctx context.Context, r Rendered) error {
	if err := w.writeCertificates(r); err != nil {
		return err
	}
	if err := os.WriteFile(w.File(candidateConf), r.Text, 0o600); err != nil {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, r.loadTimeout())
	defer cancel()
	out, err := w.command(limited, candidateConf, "-t", "-q").CombinedOutput()
	switch exit, ran := errors.AsType[*exec.ExitError](err); {
	case err == nil:
		return nil
	case ctx.Err() != nil || !ran:
		return fmt.Errorf("testing the configuration: %w", errors.Join(err, ctx.Err()))
	case limited.Err() != nil:
		return &Rejection{Version: r.Version, Output: fmt.Sprintf("the test took more than %s", r.loadTimeout().Round(time.Second))}
	case !exit.Exited():
		return &Rejection{Version: r.Version, Output: "the test ended with " + exit.String()}
	}
	out = bytes.Join(slices.DeleteFunc(slices.Collect(bytes.Lines(out)), isHashAdvice), nil)
	return &Rejection{Version: r.Version, Output: string(bytes.TrimSpace(out))}
}

func (w Workdir) command(ctx context.Context, conf string, args ...string) *exec.Cmd {
	global := "daemon off;"
	if os.Geteuid() == 0 {
		global += " user root;" // As "nobody", workers could not enter this folder.
	}
	cmd := exec.CommandContext(ctx, w.binary, append(args, "-p", w.path, "-c", w.File(conf), "-e", "stderr", "-g", global)...)
	cmd.Dir, cmd.WaitDelay = w.path, time.Second
	return cmd
}

func (w Workdir) writeCertificates(r Rendered) error {
	for file, c := range r.certificates {
		if info, err := os.Stat(w.File(file)); err == nil && info.Size() == int64(len(c.PEM)) {
			continue
		}
		if err := os.WriteFile(w.File(file), c.PEM, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// dropCertificates deletes the files of the certificates that r does not use.
func (w Workdir) dropCertificates(r Rendered) {
	entries, _ := os.ReadDir(w.File("certs"))
	for _, entry := range entries {
		if file := "certs/" + entry.Name(); file != fallbackCertificate && r.certificates[file] == nil {
			_ = os.Remove(w.File(file))
		}
	}
}
