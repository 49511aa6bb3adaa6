package cli

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/hostfence/hostfence/internal/testing/controlplane"
	"github.com/hostfence/hostfence/internal/testing/seeded"
)

// printedReport is what a script reads of `check -o json`.
type printedReport struct {
	Summary  struct{ Judged, Violations int }
	Findings []printedFinding
}

type printedFinding struct {
	File, Overlay, Level, Kind, Namespace, Name, Tenant, Field, Reason, Message string
}

func TestCheckAgreesWithKubectlKustomize(t *testing.T) {
	binaries, err := controlplane.FindBinaries(t.Context())
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	reasons := map[string]bool{}
	seeded.Check(t, 10, func(rt *rapid.T) {
		g, r, dir := NewWithT(rt), drawTree(rt), t.TempDir()
		g.Expect(os.CopyFS(dir, r.files)).To(Succeed())
		got := checkIn(rt, dir, nil, rapid.Permutation(append(r.folders, "tenants.yaml")).Draw(rt, "paths")...)
		g.Expect(checkIn(rt, dir, nil, ".")).To(Equal(got), "the order of -f matters")

		var want printedReport
		for _, root := range r.roots {
			built, err := exec.CommandContext(rt.Context(), binaries.Kubectl, "kustomize", path.Join(dir, root)).Output()
			if err != nil {
				want.Findings = append(want.Findings, printedFinding{Overlay: root, Level: "unreadable", Reason: "Unreadable"})
				continue
			}
			piped := checkIn(rt, dir, built, "tenants.yaml", "-")
			want.Summary.Judged += piped.Summary.Judged
			want.Summary.Violations += piped.Summary.Violations
			for _, f := range piped.Findings {
				f.File, f.Overlay = f.Kind+".yaml", root
				want.Findings = append(want.Findings, f)
			}
		}
		for i := range got.Findings {
			f := &got.Findings[i]
			if f.File = path.Base(f.File); f.Level == "unreadable" {
				g.Expect(f.Message).To(MatchRegexp("already registered id|ID conflict"))
				f.File, f.Message = "", ""
			}
			reasons[f.Reason] = true
		}
		g.Expect(got.Findings).To(ConsistOf(want.Findings))
		g.Expect(got.Summary).To(Equal(want.Summary))
	})
	for _, reason := range []string{"HostNotAllowed", "RegistryNotAllowed", "NodePortDenied"} {
		NewWithT(t).Expect(reasons).To(HaveKey(reason), "no tree gave this denial")
	}
}

// checkIn runs `hostfence check` in a folder, and requires the exit code to fit the findings.
func checkIn(t *rapid.T, dir string, stdin []byte, paths ...string) (report printedReport) {
	cmd := exec.CommandContext(t.Context(), "hostfence", strings.Fields("check -o json --route-domains apps.example.net -f "+strings.Join(paths, " -f "))...)
	cmd.Dir, cmd.Stdin = dir, bytes.NewReader(stdin)
	output, err := cmd.Output()
	g := NewWithT(t)
	g.Expect(json.Unmarshal(output, &report)).To(Succeed(), "%v", err)
	code := min(report.Summary.Violations, 1)
	if slices.ContainsFunc(report.Findings, func(f printedFinding) bool { return f.Level == "unreadable" }) {
		code = 2
	}
	g.Expect(cmd.ProcessState.ExitCode()).To(Equal(code), "%s", output)
	return report
}
