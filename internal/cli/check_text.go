package cli

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/check"
	"github.com/hostfence/hostfence/internal/cli/cluster"
	"github.com/hostfence/hostfence/internal/cli/describe"
)

// writeReport prints each finding on one line, in the form that editors and CI logs link.
func writeReport(w io.Writer, s *cluster.State, r check.Report) error {
	out, paint := bufio.NewWriter(w), painterFor(w)
	labels := map[check.Level]string{
		check.Unreadable: paint(red, "error"),
		check.Violation:  paint(red, "error"),
		check.Warning:    paint(yellow, "warning"),
		check.NotJudged:  paint(yellow, "not judged"),
		check.Note:       "note",
	}
	refused := sets.New[string]()
	for _, f := range r.Findings {
		_, _ = fmt.Fprintf(out, "%s: %s: %s\n", printable(f.Position().String()), labels[f.Level], printable(sentence(f)))
		if f.Reason == string(v1beta3.HostNotAllowed) || f.Reason == string(v1beta3.HostRequired) {
			refused.Insert(f.Tenant)
		}
	}
	for _, tenant := range sets.List(refused) {
		p := s.Inventory.Policy(tenant)
		_, _ = fmt.Fprintf(out, "\nTenant %q. %s\n", tenant, printable(strings.TrimSpace(p.Allowance()[0]+" "+p.DefaultGrantsNote())))
	}
	if len(r.Findings) > 0 {
		_, _ = fmt.Fprintln(out)
	}
	_, _ = fmt.Fprint(out, coverage(r.Summary))
	_, _ = fmt.Fprintln(out, summary(r.Summary, paint))
	return out.Flush()
}

// sentence renders a finding without its file, line and level.
func sentence(f check.Finding) string {
	if f.Level == check.Unreadable {
		return f.Message + cluster.BuiltFor(f.Overlay)
	}
	object := describe.Object(f.Kind, f.Namespace, f.Name)
	return strings.Join(slices.DeleteFunc([]string{object, f.Field, f.Reason, f.Message}, func(part string) bool { return part == "" }), ": ") + cluster.BuiltFor(f.Overlay)
}

// coverage is a line on what was left out and why. It is empty if nothing was.
func coverage(n check.Summary) string {
	if n.NotJudged+n.OtherKinds == 0 {
		return ""
	}
	line := "Judged " + describe.Plural(n.Judged, "object") + "."
	var why []string
	for _, reason := range slices.Sorted(maps.Keys(n.NotJudgedByReason)) {
		why = append(why, fmt.Sprint(n.NotJudgedByReason[reason], " ", reason))
	}
	if why != nil {
		line += " Not judged: " + strings.Join(why, ", ") + "."
	}
	if n.OtherKinds > 0 {
		line += " Skipped " + describe.Plural(n.OtherKinds, "object") + " of other kinds."
	}
	return line + "\n"
}

func summary(n check.Summary, paint painter) string {
	outcome, shade := []string{describe.Plural(n.Violations, "violation"), describe.Plural(n.Warnings, "warning")}, green
	if n.NotJudged > 0 {
		outcome, shade = append(outcome, describe.Plural(n.NotJudged, "object")+" not judged"), yellow
	}
	if n.Unreadable > 0 {
		outcome = append(outcome, describe.Plural(n.Unreadable, "error")+" in reading")
	}
	if n.Violations+n.Unreadable > 0 {
		shade = red
	}
	return fmt.Sprintf("Read %s and %s: %s.", describe.Plural(n.Tenants, "Tenant"), describe.Plural(n.Objects, "object"), paint(shade, strings.Join(outcome, ", ")))
}
