package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	verdicts "github.com/hostfence/hostfence/internal/cli/check"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
	"github.com/hostfence/hostfence/internal/testing/fixture"
)

// objectsAgree applies in order what check reads at once, and compares verdict, field, reason and message.
func objectsAgree(t *testing.T, cp *controlplane.ControlPlane) {
	objects, cases := world(), objectCases()
	for _, c := range cases {
		objects = append(objects, c.object)
	}
	findings := check(t, cp, objects...)
	for _, object := range world() {
		NewWithT(t).Expect(cp.Client().Create(t.Context(), object)).To(Succeed())
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			g := NewWithT(t)
			var offline, outcome []string
			for _, f := range findings {
				// A note is about what the gateway serves, which admission does not judge.
				if f.Name == c.object.GetName() && f.Level != verdicts.Note {
					// The cluster does not tell one tenant the name of another.
					message, _, _ := strings.Cut(f.Message, " The other side is ")
					offline = append(offline, fmt.Sprintf("%s %s: %s: %s", f.Level, f.Field, f.Reason, message))
					outcome = append(outcome, fmt.Sprint(f.Level, " ", f.Reason))
				}
			}
			g.Expect(strings.Join(outcome, ", ")).To(Equal(c.want))
			// The manager may not have seen the objects before this one yet.
			g.Eventually(func() []string { return verdict(t.Context(), cp, c.object, client.DryRunAll) }, 30*time.Second).Should(ConsistOf(offline))
			g.Expect(verdict(t.Context(), cp, c.object)).To(ConsistOf(offline))
		})
	}
}

func verdict(ctx context.Context, cp *controlplane.ControlPlane, object client.Object, options ...client.CreateOption) (all []string) {
	var warnings []string
	err := cp.Client().Create(controlplane.RecordWarnings(ctx, &warnings), object.DeepCopyObject().(client.Object), options...)
	for _, cause := range fixture.Causes(err) {
		all = append(all, fmt.Sprintf("violation %s: %s: %s", cause.Field, cause.Type, cause.Message))
	}
	if err != nil && len(all) == 0 {
		all = append(all, err.Error())
	}
	for _, w := range warnings {
		all = append(all, "warning "+w)
	}
	return all
}

// tenantsAgree compares the fields for which a Tenant is refused. Where the CRD's schema refuses one, the words are Kubernetes' own.
func tenantsAgree(t *testing.T, cp *controlplane.ControlPlane) {
	for _, c := range tenantCases() {
		t.Run(c.name, func(t *testing.T) {
			g := NewWithT(t)
			var offline, online []string
			err := cp.Client().Create(t.Context(), c.object.DeepCopyObject().(client.Object), client.DryRunAll)
			for _, cause := range fixture.Causes(err) {
				online = append(online, cause.Field)
			}
			for _, f := range check(t, cp, append(world(), c.object)...) {
				if f.Level != verdicts.Violation {
					continue
				}
				if offline = append(offline, f.Field); strings.Contains(fmt.Sprint(err), "admission webhook") {
					g.Expect(err).To(MatchError(ContainSubstring(f.Message)))
				}
			}
			g.Expect(strings.Join(slices.Compact(offline), ", ")).To(Equal(c.want), "check")
			g.Expect(strings.Join(slices.Compact(online), ", ")).To(Equal(c.want), "the API server: %v", err)
			g.Expect(err == nil).To(Equal(c.want == ""), "the API server: %v", err)
		})
	}
}

// check pipes the objects to `hostfence check`, and requires the exit code to fit the findings.
func check(t *testing.T, cp *controlplane.ControlPlane, objects ...client.Object) []verdicts.Finding {
	g := NewWithT(t)
	var input bytes.Buffer
	for _, object := range objects {
		kind, err := cp.Client().GroupVersionKindFor(object)
		g.Expect(err).NotTo(HaveOccurred())
		object.GetObjectKind().SetGroupVersionKind(kind)
		g.Expect(json.NewEncoder(&input).Encode(object)).To(Succeed())
	}
	cmd := exec.CommandContext(t.Context(), "hostfence", "check", "-f", "-", "-o", "json")
	cmd.Stdin = &input
	output, err := cmd.Output()
	var report verdicts.Report
	g.Expect(json.Unmarshal(output, &report)).To(Succeed(), "%v", err)
	g.Expect(cmd.ProcessState.ExitCode()).To(Equal(min(report.Summary.Violations, 1)), "%s", output)
	return report.Findings
}
