package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/spf13/cobra"
	"sigs.k8s.io/yaml"
)

// format is the value of --output.
type format struct {
	name    string
	choices []string
}

// bind makes the first choice the default.
func (f *format) bind(cmd *cobra.Command, choices ...string) {
	f.name, f.choices = choices[0], choices
	cmd.Flags().VarP(f, "output", "o", strings.Join(choices, ", "))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
}

func (f *format) String() string { return f.name }

func (*format) Type() string { return "format" }

func (f *format) Set(name string) error {
	if !slices.Contains(f.choices, name) {
		return fmt.Errorf("use one of %s", strings.Join(f.choices, ", "))
	}
	f.name = name
	return nil
}

// writeJSON also escapes the control characters that JSON permits and terminals obey.
func writeJSON[T any](w io.Writer, value T) error {
	encoded, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	for line := range bytes.SplitSeq(encoded, []byte{'\n'}) {
		_, _ = fmt.Fprintln(out, escape(string(line), spellInJSON)) // Flush returns the error.
	}
	return out.Flush()
}

func spellInJSON(r rune) (spelled string) {
	for _, unit := range utf16.AppendRune(nil, r) {
		spelled += fmt.Sprintf(`\u%04x`, unit)
	}
	return spelled
}

func writeYAML[T any](w io.Writer, value T) error {
	var encoded strings.Builder
	if err := writeJSON(&encoded, value); err != nil {
		return err
	}
	converted, err := yaml.JSONToYAML([]byte(encoded.String()))
	if err == nil {
		_, err = w.Write(converted)
	}
	return err
}
