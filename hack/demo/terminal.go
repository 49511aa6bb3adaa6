package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hostfence/hostfence/internal/controlplane"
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
	t.expect(args, output, words)
}

// denied runs kubectl, and expects a webhook's denial that mentions each of the words.
func (t *terminal) denied(ctx context.Context, args string, words ...string) {
	if t.err != nil {
		return
	}
	output, err := t.kubectl(ctx, args)
	if err == nil {
		t.err = fmt.Errorf("kubectl %s: admitted, but a denial was expected", args)
		return
	}
	t.expect(args, output, append([]string{"denied the request"}, words...))
}

func (t *terminal) expect(args, output string, words []string) {
	for _, word := range words {
		if !strings.Contains(output, word) {
			t.err = fmt.Errorf("kubectl %s: the output does not say %q", args, word)
			return
		}
	}
}

func (t *terminal) kubectl(ctx context.Context, args string) (string, error) {
	fmt.Println("$ kubectl", args)
	output, err := t.cp.Kubectl(ctx, "", strings.Fields(args)...)
	fmt.Println(output)
	return output, err
}
