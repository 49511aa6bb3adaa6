package report

import (
	"cmp"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	psa "k8s.io/pod-security-admission/api"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/check"
	"github.com/hostfence/hostfence/internal/cli/describe"
	"github.com/hostfence/hostfence/internal/hosts/policy"
)

// Tone says how a thing is going. It is a class in page.css.
type Tone string

// The tones.
const (
	Good    Tone = "good"
	Warning Tone = "warn"
	Bad     Tone = "bad"
)

// Tenant is one row of the overview, and one section.
type Tenant struct {
	Party
	Description string
	State       State
	// ViolationCount is as audit counts. Violations has those with the same words together.
	ViolationCount int
	Violations     []Violation
	Budget         Budget
	Namespaces     []Namespace
	Access         []Grant
	// Rules are the fields that the Tenant or the defaults set, and Unset what holds without the others.
	Rules, Unset []describe.Rule
	Allowance    string
	Names        []Name
	// Ending are those of Exceptions that end soon. Both have the first to end first.
	Exceptions, Ending []Exception
}

// State says whether a tenant is ready, and if not, why.
type State struct {
	Tone      Tone
	Word, Why string
}

// Namespace has no PodSecurity if its level is the cluster's, or unknown.
type Namespace struct {
	Name, Kind, PodSecurity string
	Terminating             bool
}

// Exception has the time that it has left, in words.
type Exception struct {
	policy.Exception
	Left string
	Soon bool
}

func (in Input) tenant(party Party, hosts []check.Host, breaches []check.Breach, bindings []binding) *Tenant {
	stored, namespaces := in.Tenant(party.Name), in.Inventory.Namespaces(party.Name)
	t := &Tenant{Party: party, State: stateOf(stored, in.KnowsTenant(party.Name)), Names: namesOf(hosts), Access: grantsOf(bindings, namespaces)}
	t.Violations, t.ViolationCount = in.violations(hosts, breaches)
	t.Budget = in.budget(party.Name)
	if stored == nil {
		for _, name := range namespaces {
			t.Namespaces = append(t.Namespaces, Namespace{Name: name, Kind: "labelled"})
		}
		return t
	}
	t.Description = stored.Spec.Desc
	for _, name := range namespaces {
		t.Namespaces = append(t.Namespaces, in.namespace(stored, name))
	}
	for _, r := range describe.Rules(stored) {
		if r.Value != nil {
			t.Rules = append(t.Rules, r)
		} else {
			t.Unset = append(t.Unset, r)
		}
	}
	p := in.Inventory.Policy(party.Name)
	t.Allowance = describe.Allowance(p)
	soon := len(p.ExceptionsEndingBy(in.At.Add(policy.ExceptionNotice)))
	for i, e := range p.Exceptions() {
		t.Exceptions = append(t.Exceptions, Exception{e, timeLeft(e.Until.Sub(in.At)), i < soon})
	}
	t.Ending = t.Exceptions[:soon]
	return t
}

func stateOf(t *v1beta3.Tenant, known bool) State {
	if !known {
		return State{Warning, "Unknown", "Its Tenant could not be read, so its objects are not judged."}
	} else if t == nil {
		return State{Bad, "No Tenant", "Its namespaces have its label, but there is no such Tenant."}
	}
	switch c := meta.FindStatusCondition(t.Status.Conditions, v1beta3.ConditionReady); {
	case c == nil || c.ObservedGeneration != t.Generation:
		return State{Warning, "Pending", "hostfence has not applied this version of the Tenant yet."}
	case c.Status != metav1.ConditionTrue:
		return State{Bad, "Not ready", c.Reason + ": " + c.Message}
	case t.Spec.Suspended != nil:
		return State{Tone: Warning, Word: "Suspended"} // Its violation says why.
	}
	return State{Tone: Good, Word: "Ready"}
}

func (in Input) namespace(t *v1beta3.Tenant, name string) Namespace {
	ns, read := in.Namespaces[name]
	switch {
	case !read:
		return Namespace{Name: name, Kind: "not created yet"}
	case !ns.Stored:
		return Namespace{Name: name, Kind: "not read"}
	}
	kind := describe.NamespaceKind(t, &metav1.ObjectMeta{Name: name, Labels: ns.Labels, Annotations: ns.Annotations})
	return Namespace{name, kind, ns.Labels[psa.EnforceLevelLabel], ns.Terminating}
}

func timeLeft(d time.Duration) string {
	switch {
	case d < time.Hour:
		return "under an hour"
	case d < 48*time.Hour:
		return describe.Plural(int(d.Hours()), "hour")
	}
	return describe.Plural(int(d.Hours()/24), "day")
}

// worstFirst puts a tenant that is not ready first, then goes by violations, by what needs action soon, and by the fullest limit.
func worstFirst(a, b *Tenant) int {
	first := func(is func(*Tenant) bool) int {
		switch {
		case is(a) == is(b):
			return 0
		case is(a):
			return -1
		}
		return 1
	}
	return cmp.Or(
		first(func(t *Tenant) bool { return t.State.Tone == Bad }),
		cmp.Compare(b.ViolationCount, a.ViolationCount),
		first(func(t *Tenant) bool { return t.State.Tone == Warning }),
		first(func(t *Tenant) bool { return t.Budget.Fullest >= 100 }),
		cmp.Compare(len(b.Ending), len(a.Ending)),
		cmp.Compare(b.Budget.Fullest, a.Budget.Fullest),
	)
}
