package cli

import (
	"bufio"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hostfence/hostfence/internal/cli/capsule"
	"github.com/hostfence/hostfence/internal/cli/describe"
	"github.com/hostfence/hostfence/internal/cli/render"
)

// convertCapsule prints nothing unless all of the input was read.
func (o *suggestOptions) convertCapsule(cmd *cobra.Command) error {
	s, err := o.snapshot(cmd, len(o.files) == 0)
	if err != nil {
		return err
	}
	source := capsule.NewSource()
	if s.Client != nil {
		err = source.Fetch(cmd.Context(), s.Client)
	} else {
		input := render.New(o.files, cmd.InOrStdin())
		err = s.ReadAll(input, source.Add)
		for _, gap := range input.NotRendered {
			source.Notes = append(source.Notes, fmt.Sprintf("Not read: %s: %s", gap.Position, gap.Message))
		}
	}
	if err != nil {
		return err
	}
	drafts, err := source.Convert(s)
	if err != nil {
		return err
	} else if len(drafts) == 0 {
		return errors.New("found no Tenant of capsule.clastix.io to convert")
	}
	if drafts = slices.DeleteFunc(drafts, func(d *capsule.Draft) bool { return o.tenant != "" && d.Tenant.Name != o.tenant }); len(drafts) == 0 {
		return fmt.Errorf("--tenant: Capsule has no Tenant %q", o.tenant)
	}
	out, count := bufio.NewWriter(cmd.OutOrStdout()), map[capsule.Effect]int{}
	writeComments(out, source.Preface())
	for _, d := range drafts {
		if d.Quota != nil {
			_, _ = fmt.Fprintln(out, "---") // Flush returns the error.
			err = errors.Join(err, writeYAML(out, d.Quota))
		}
		_, _ = fmt.Fprintln(out, "---")
		for _, note := range d.Notes {
			count[note.Effect]++
			writeComments(out, []string{note.String()})
		}
		err = errors.Join(err, writeYAML(out, d.Tenant))
	}
	if err = errors.Join(err, out.Flush()); err == nil {
		cmd.PrintErrf("Converted %s. Read the comments: %d looser, %d unknown, %d stricter, %d changed.\n",
			describe.Plural(len(drafts), "Tenant"), count[capsule.Looser], count[capsule.Unknown], count[capsule.Stricter], count[capsule.Changed])
	}
	return err
}
