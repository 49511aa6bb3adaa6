package cli

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/hostfence/hostfence/api/v1beta3"
	verdicts "github.com/hostfence/hostfence/internal/cli/check"
	"github.com/hostfence/hostfence/internal/testing/controlplane"
	"github.com/hostfence/hostfence/internal/testing/fixture"
)

var (
	previewSeed   = flag.Uint64("previews.seed", 1, "the seed of the random clusters that the previews are tried on")
	previewRounds = flag.Int("previews.rounds", 4, "how often each of those clusters is edited")
)

// previews compares each preview with what then happens. The sites share no name, so
// that one run of a command and one wait for the manager serve them all.
type previews struct {
	*WithT
	t     *testing.T
	cp    *controlplane.ControlPlane
	sites []*site
	// seen counts the outcomes, so that the test fails if the sites become too tame to tell anything.
	seen map[string]int
}

func previewsAgree(t *testing.T, cp *controlplane.ControlPlane) {
	p := &previews{WithT: NewWithT(t), t: t, cp: cp, seen: map[string]int{}}
	p.SetDefaultEventuallyTimeout(30 * time.Second)
	p.SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	// On OpenShift, an editor may read Routes.
	p.Expect(cp.Client().Create(t.Context(), &rbacv1.ClusterRole{
		ObjectMeta: metav1.ObjectMeta{Name: "edit-routes", Labels: map[string]string{"rbac.authorization.k8s.io/aggregate-to-edit": "true"}},
		Rules:      []rbacv1.PolicyRule{{APIGroups: []string{"route.openshift.io"}, Resources: []string{"routes"}, Verbs: []string{"list"}}},
	})).To(Succeed())
	for i := range uint64(10) {
		s := newSite(fmt.Sprint("site", i), rand.New(rand.NewPCG(*previewSeed, i)))
		for _, object := range s.initial() {
			p.Expect(cp.Client().Create(t.Context(), object)).To(Succeed())
		}
		p.sites = append(p.sites, s)
	}
	for round := range *previewRounds {
		t.Logf("round %d", round)
		p.editTenants()
		p.explain(round)
		p.request()
	}
	t.Log(p.seen)
	for _, outcome := range []string{"own impact", "impact on others", "no impact", "explain: yes", "explain: no", "request: denied", "request: admitted"} {
		p.Expect(p.seen).To(HaveKey(outcome))
	}
}

// editTenants holds the dry run of a Tenant to `audit -f`, and that to the statuses which the manager then writes.
func (p *previews) editTenants() {
	ctx, before := p.t.Context(), p.settle()
	var edits []client.Object
	for _, s := range p.sites {
		edits = append(edits, s.edit())
	}
	after := p.audit(edits...)
	for i, s := range p.sites {
		tenant := edits[i].(*v1beta3.Tenant)
		want := s.impact(tenant, before, after)
		var warnings []string
		p.Expect(p.write(controlplane.RecordWarnings(ctx, &warnings), tenant, true)).To(Succeed())
		got := slices.DeleteFunc(warnings, func(w string) bool { return !strings.HasPrefix(w, "Impact:") })
		if more := len(want) - 8; more > 0 {
			p.Expect(got).To(HaveLen(9), s.describe(tenant))
			p.Expect(append(want, fmt.Sprintf("Impact: %d more are not shown.", more))).To(ContainElements(got), s.describe(tenant))
		} else {
			p.Expect(got).To(ConsistOf(want), s.describe(tenant))
		}
		p.count(len(want) == 0, "no impact", "own impact")
		if slices.ContainsFunc(want, func(line string) bool { return strings.Contains(line, " of tenant ") }) {
			p.seen["impact on others"]++
		}
		p.Expect(p.write(ctx, tenant, false)).To(Succeed())
		s.accept(tenant)
	}
	happened := p.settle()
	for _, s := range p.sites {
		p.Expect(s.own(happened)).To(ConsistOf(s.own(after)), s.describe(nil))
	}
}

// explain asks about half of the sites, as the administrator and as a member in turn.
func (p *previews) explain(round int) {
	for i, s := range p.sites {
		if (i+round)%2 == 1 {
			continue
		}
		namespace, host := s.tenantNamespace(), s.host()
		args := []string{"explain", host, "-n", namespace}
		if i%4 < 2 {
			args = append(args, "--as", siteMember)
		}
		output, code := p.hostfence(nil, args...)
		causes := fixture.Causes(p.cp.Client().Create(p.t.Context(), fixture.Ingress(namespace, host), client.DryRunAll))
		p.Expect(code).To(Equal(len(causes)), "%v\n%s\n%v\n%s", args, output, causes, s.describe(nil))
		for _, cause := range causes {
			p.Expect(string(output)).To(ContainSubstring("May use:   no, %s: %s\n", cause.Type, cause.Message))
		}
		p.count(code == 0, "explain: yes", "explain: no")
	}
}

// request holds `check --live` to real writes: new objects, changed ones and unchanged ones.
func (p *previews) request() {
	var objects []client.Object
	for _, s := range p.sites {
		objects = append(objects, s.request())
	}
	asAdmin, asMember := p.check(objects), p.check(objects, "--as", siteMember)
	errs := make([]error, len(objects))
	var writing sync.WaitGroup
	for i, object := range objects {
		writing.Go(func() { errs[i] = p.write(p.t.Context(), object, false) })
	}
	writing.Wait()
	for i, s := range p.sites {
		var denials []string
		for _, cause := range fixture.Causes(errs[i]) {
			denials = append(denials, fmt.Sprintf("%s: %s: %s", cause.Field, cause.Type, cause.Message))
		}
		p.Expect(errs[i] == nil).To(Equal(denials == nil), "%v", errs[i])
		p.Expect(asAdmin[objects[i].GetName()]).To(ConsistOf(denials), s.describe(objects[i]))
		p.Expect(asMember[objects[i].GetName()]).To(ConsistOf(denials), "as a member: %s", s.describe(objects[i]))
		if p.count(errs[i] == nil, "request: admitted", "request: denied"); errs[i] == nil {
			s.accept(objects[i])
		}
	}
}

func (p *previews) count(holds bool, yes, no string) {
	p.seen[map[bool]string{true: yes, false: no}[holds]]++
}

// check returns the violations of each object by its name.
func (p *previews) check(objects []client.Object, args ...string) map[string][]string {
	output, code := p.hostfence(objects, append([]string{"check", "--live", "-f", "-", "-o", "json"}, args...)...)
	var report verdicts.Report
	p.Expect(json.Unmarshal(output, &report)).To(Succeed())
	p.Expect(code).To(Equal(min(report.Summary.Violations, 1)))
	violations := map[string][]string{}
	for _, f := range report.Findings {
		if message, _, _ := strings.Cut(f.Message, " The other side is "); f.Level == verdicts.Violation {
			violations[f.Name] = append(violations[f.Name], fmt.Sprintf("%s: %s: %s", f.Field, f.Reason, message))
		}
	}
	return violations
}

// audit returns the sites' violations, with these Tenants in place of the cluster's.
func (p *previews) audit(tenants ...client.Object) (all []violation) {
	args := []string{"audit", "--violations", "-o", "json"}
	if len(tenants) > 0 {
		args = append(args, "-f", "-")
	}
	output, _ := p.hostfence(tenants, args...)
	var report struct{ Hosts []verdicts.Host }
	p.Expect(json.Unmarshal(output, &report)).To(Succeed())
	for _, h := range report.Hosts {
		if h.Reason != "" && strings.HasPrefix(h.Tenant, "site") {
			all = append(all, violation{h.Tenant, v1beta3.HostViolation{Kind: h.Kind, Namespace: h.Namespace, Name: h.Name, Host: h.Host, Reason: h.Reason}})
		}
	}
	return all
}

// hostfence pipes the objects to the command, which must not fail to read anything.
func (p *previews) hostfence(objects []client.Object, args ...string) (output []byte, code int) {
	var input, stderr bytes.Buffer
	for _, object := range objects {
		kind, err := p.cp.Client().GroupVersionKindFor(object)
		p.Expect(err).NotTo(HaveOccurred())
		object.GetObjectKind().SetGroupVersionKind(kind)
		p.Expect(json.NewEncoder(&input).Encode(object)).To(Succeed())
	}
	cmd := exec.CommandContext(p.t.Context(), "hostfence", append(args, "--kubeconfig", p.cp.Admin.Kubeconfig)...)
	cmd.Stdin, cmd.Stderr = &input, &stderr
	output, err := cmd.Output()
	p.Expect(cmd.ProcessState.ExitCode()).To(BeElementOf(0, 1), "%v: %v: %s", args, err, &stderr)
	return output, cmd.ProcessState.ExitCode()
}
