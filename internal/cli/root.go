// Package cli holds the commands that people run: check, explain, audit, access, report, suggest, status, namespace, describe, history, uninstall and version.
package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

// The exit codes.
const (
	exitClean      = 0
	exitViolations = 1
	exitFailed     = 2
)

// exit is an error that only sets the exit code. The command has already printed its result.
type exit int

func (e exit) Error() string { return fmt.Sprint("exit code ", int(e)) }

// Main runs the command line, program name included, and returns the exit code.
// version is empty unless the build set one. more holds extra subcommands.
func Main(ctx context.Context, args []string, version string, more ...*cobra.Command) int {
	root := &cobra.Command{
		Use:           "hostfence",
		Short:         "Give each tenant of a Kubernetes cluster its namespaces, access, budget, rules and hostnames",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(append(more, checkCommand(), explainCommand(), auditCommand(), accessCommand(), reportCommand(), suggestCommand(), statusCommand(),
		namespaceCommand(), describeCommand(), historyCommand(), uninstallCommand(), versionCommand(version))...)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})

	program, args := strings.TrimSuffix(filepath.Base(args[0]), ".exe"), args[1:]
	if strings.HasPrefix(program, "kubectl") {
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl hostfence"}
	}
	if program == "kubectl_complete-hostfence" { // The name under which kubectl asks a plugin for completions.
		args = append([]string{cobra.ShellCompRequestCmd}, args...)
	}
	root.SetArgs(args)

	err := root.ExecuteContext(ctx)
	if code := exit(exitClean); err == nil || errors.As(err, &code) {
		return int(code)
	}
	for line := range strings.Lines(err.Error()) {
		if line = strings.TrimSpace(line); line != "" {
			root.PrintErrln("hostfence:", printable(line))
		}
	}
	return exitFailed
}

func versionCommand(version string) *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if info, ok := debug.ReadBuildInfo(); ok && version == "" {
				version = info.Main.Version
			}
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "hostfence", version)
			return err
		},
	}
}
