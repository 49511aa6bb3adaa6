package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hostfence/hostfence/internal/testing/controlplane"
)

// A terminal prints commands with their real output. After the first unexpected outcome it does nothing more.
type terminal struct {
	cp  *controlplane.ControlPlane
	err error
}

func (t *terminal) say(text string) {
	if t.err == nil {
		fmt.Printf("\n# %s\n", text)
	}
}

// cat shows a file of the repository.
func (t *terminal) cat(path string) {
	if t.err != nil {
		return
	}
	var text []byte
	text, t.err = os.ReadFile(filepath.Join(t.cp.Root, path))
	fmt.Printf("$ cat %s\n%s", path, text)
}

// prepare runs kubectl for a step that the tour does not show, and expects status 0.
func (t *terminal) prepare(ctx context.Context, args string) {
	if t.err != nil {
		return
	}
	if output, err := t.cp.Kubectl(ctx, "", strings.Fields(args)...); err != nil {
		t.err = fmt.Errorf("kubectl %s: %w\n%s", args, err, output)
	}
}

// succeeds runs kubectl with space-separated arguments, and expects status 0 and output that mentions each of the words.
func (t *terminal) succeeds(ctx context.Context, args string, words ...string) {
	if t.err != nil {
		return
	}
	output, err := t.kubectl(ctx, args)
	if err != nil {
		t.err = fmt.Errorf("kubectl %s: %w", args, err)
		return
	}
	t.expect("kubectl "+args, output, words)
}

// denied runs kubectl, and expects a denial that mentions each of the words.
func (t *terminal) denied(ctx context.Context, args string, words ...string) {
	if t.err != nil {
		return
	}
	output, err := t.kubectl(ctx, args)
	if err == nil {
		t.err = fmt.Errorf("kubectl %s: admitted, but a denial was expected", args)
		return
	}
	t.expect("kubectl "+args, output, words)
}

// hostfence runs the command line as the administrator, and expects the exit code and output that mentions each of the words.
func (t *terminal) hostfence(ctx context.Context, code int, args string, words ...string) {
	if t.err != nil {
		return
	}
	cmd := exec.CommandContext(ctx, filepath.Join(t.cp.Root, "bin", "hostfence"), strings.Fields(args)...)
	cmd.Dir, cmd.Env = t.cp.Root, append(os.Environ(), "KUBECONFIG="+t.cp.Admin.Kubeconfig)
	output, err := cmd.CombinedOutput()
	show("hostfence "+args, string(output))
	if cmd.ProcessState.ExitCode() != code {
		t.err = errors.Join(fmt.Errorf("hostfence %s: exit code %d was expected", args, code), err)
		return
	}
	t.expect("hostfence "+args, string(output), words)
}

func (t *terminal) expect(command, output string, words []string) {
	for _, word := range words {
		if !strings.Contains(output, word) {
			t.err = fmt.Errorf("%s: the output does not say %q", command, word)
			return
		}
	}
}

// kubectl shows a command and its output.
func (t *terminal) kubectl(ctx context.Context, args string) (string, error) {
	output, err := t.cp.Kubectl(ctx, "", strings.Fields(args)...)
	show("kubectl "+args, output)
	return output, err
}

// shortLine matches as many words as fit in 120 columns.
var shortLine = regexp.MustCompile(`(?m)(\S.{0,119})(?: +|$)`)

// show prints a command, and its output wrapped between words and without blank lines.
func show(command, output string) {
	fmt.Println("$", command)
	for _, line := range shortLine.FindAllStringSubmatch(output, -1) {
		fmt.Println(line[1])
	}
}
