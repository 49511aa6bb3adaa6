package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/creack/pty"
	. "github.com/onsi/gomega"
	"github.com/rogpeppe/go-internal/testscript"
)

func commands() map[string]func(*testscript.TestScript, bool, []string) {
	return map[string]func(*testscript.TestScript, bool, []string){"replay": replay, "page": page, "eventually": eventually}
}

// replay runs the commands of a transcript and prints it anew, for cmp to compare.
// "$ " begins a shell command, and "tty$ " one on a terminal. Standard output comes
// next, then standard error with "! " before each line, then any exit code but 0.
func replay(ts *testscript.TestScript, _ bool, args []string) {
	_, err := io.WriteString(ts.Stdout(), replayed(ts, ts.ReadFile(args[0])))
	ts.Check(err)
}

func replayed(ts *testscript.TestScript, transcript string) string {
	var out strings.Builder
	for line := range strings.Lines(transcript) {
		prompt, command, found := strings.Cut(line, "$ ")
		run := map[string]func(*exec.Cmd, io.Writer) error{"": onPipes, "tty": onTerminal}[prompt]
		if !found || run == nil {
			continue
		}
		out.WriteString(line)
		err := run(shell(ts, command), &out)
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			fmt.Fprintf(&out, "[exit %d]\n", exit.ExitCode())
		} else {
			ts.Check(err)
		}
	}
	if out.Len() == 0 {
		ts.Fatalf("the transcript has no command")
	}
	text := regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:]{8}Z`).ReplaceAllString(out.String(), "<time>")
	return strings.NewReplacer("\x1b", "<ESC>", "\r", "<CR>").Replace(text)
}

func shell(ts *testscript.TestScript, command string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir, cmd.Env = ts.MkAbs("."), []string{"TERM=xterm", "GOGC=400"}
	for _, name := range []string{"PATH", "HOME", "ROOT", "KUBECONFIG", "MEMBER", "GOCOVERDIR"} {
		cmd.Env = append(cmd.Env, name+"="+ts.Getenv(name))
	}
	return cmd
}

func onPipes(cmd *exec.Cmd, out io.Writer) error {
	var stderr strings.Builder
	cmd.Stdout, cmd.Stderr = out, &stderr
	err := cmd.Run()
	for line := range strings.Lines(stderr.String()) {
		_, _ = io.WriteString(out, "! "+line)
	}
	return err
}

func onTerminal(cmd *exec.Cmd, out io.Writer) error {
	terminal, err := pty.Start(cmd)
	if err != nil {
		return err
	}
	defer terminal.Close()
	shown, err := io.ReadAll(terminal)
	if errors.Is(err, syscall.EIO) { // So Linux reports that the other end has closed.
		err = nil
	}
	_, _ = out.Write(bytes.ReplaceAll(shown, []byte("\r\n"), []byte("\n")))
	return errors.Join(err, cmd.Wait())
}

// eventually repeats a shell command until it succeeds.
func eventually(ts *testscript.TestScript, _ bool, args []string) {
	NewGomega(func(message string, _ ...int) { ts.Fatalf("%s", message) }).Eventually(func(g Gomega) {
		output, err := shell(ts, args[0]).CombinedOutput()
		g.Expect(err).NotTo(HaveOccurred(), string(output))
	}, time.Minute, 400*time.Millisecond).Should(Succeed())
}
