package policy

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
)

// The CRD's schema has these limits too.
const (
	maxExceptions   = 1000
	maxReasonLength = 256
)

// ExceptionNotice is how long before its end an exception is reported.
const ExceptionNotice = 14 * 24 * time.Hour

// Exception admits one name for a while.
type Exception struct {
	Host hostname.Name
	// Until is the first moment at which the name is no longer admitted.
	Until  time.Time
	Reason string
}

// End is Until as messages give it.
func (e Exception) End() string { return e.Until.UTC().Format(time.RFC3339) }

// Terms says how long the name may be used, and why. It follows `may use "a.dev"`.
func (e Exception) Terms() string {
	text := "only until " + e.End() + ", by an exception"
	if e.Reason != "" {
		text += fmt.Sprintf(" (%q)", e.Reason)
	}
	return text
}

// exceptions are those of one policy, at one moment.
type exceptions struct {
	// all are sorted, the first to end first. Those before ended are over.
	all   []Exception
	ended int
	index map[hostname.Name]int
}

func compileExceptions(path *field.Path, entries []v1beta3.HostException, errs *field.ErrorList) (x exceptions) {
	if len(entries) > maxExceptions {
		*errs = append(*errs, field.TooMany(path, len(entries), maxExceptions))
		return x
	}
	var bad field.ErrorList
	x.index = make(map[hostname.Name]int, len(entries))
	for i, entry := range entries {
		at := path.Index(i)
		name, err := hostname.Parse(entry.Host)
		if first, repeated := x.index[name]; err != nil {
			bad = append(bad, field.Invalid(at.Child("host"), entry.Host, err.Error()))
		} else if repeated {
			bad = append(bad, field.Invalid(at.Child("host"), entry.Host, fmt.Sprintf("entry %d has this name too; change that entry's until instead", first)))
		}
		until, err := time.Parse(time.RFC3339, entry.Until)
		if err != nil {
			bad = append(bad, field.Invalid(at.Child("until"), entry.Until, `write a date, a time and a zone, as in "2027-03-01T00:00:00Z"`))
		}
		if len([]rune(entry.Reason)) > maxReasonLength {
			bad = append(bad, field.TooLongCharacters(at.Child("reason"), "", maxReasonLength))
		}
		x.all, x.index[name] = append(x.all, Exception{name, until, entry.Reason}), i
	}
	*errs = append(*errs, bad[:min(len(bad), maxErrors)]...)
	slices.SortFunc(x.all, func(a, b Exception) int { return cmp.Or(a.Until.Compare(b.Until), cmp.Compare(a.Host, b.Host)) })
	for i, e := range x.all {
		x.index[e.Host] = i
	}
	return x
}

// At returns the policy without the exceptions that have ended by then. It returns p itself if none more has.
func (p *Policy) At(now time.Time) *Policy {
	ending := p.ExceptionsEndingBy(now)
	if len(ending) == 0 {
		return p
	}
	later, hosts := *p, *p.Hosts
	hosts.exceptions.ended += len(ending)
	later.Hosts = &hosts
	return &later
}

// Exceptions are those in force, the first to end first. Callers must not change them.
func (p *Policy) Exceptions() []Exception {
	if p.Hosts == nil {
		return nil
	}
	return p.Hosts.exceptions.all[p.Hosts.exceptions.ended:]
}

// ExceptionsEndingBy returns those of Exceptions that are over at that time.
func (p *Policy) ExceptionsEndingBy(t time.Time) []Exception {
	all := p.Exceptions()
	if i := slices.IndexFunc(all, func(e Exception) bool { return e.Until.After(t) }); i >= 0 {
		return all[:i]
	}
	return all
}

// Exception returns the exception in force without which the policy would not admit the claim.
func (m *Matcher) Exception(c claims.Claim) (Exception, bool) {
	if i, found := m.exceptions.index[c.Host.Name]; found && i >= m.exceptions.ended && m.checkWithoutExceptions(c) != "" {
		return m.exceptions.all[i], true
	}
	return Exception{}, false
}

// EndedException returns the name's exception if it is over.
func (m *Matcher) EndedException(name hostname.Name) (Exception, bool) {
	if i, found := m.exceptions.index[name]; found && i < m.exceptions.ended {
		return m.exceptions.all[i], true
	}
	return Exception{}, false
}

// ExceptionWarning is the sentence for a finding that only an exception admits, and otherwise "".
func (p *Policy) ExceptionWarning(f Finding) string {
	if f.Reason != "" || p.Hosts == nil {
		return ""
	}
	if e, found := p.Hosts.Exception(f.Claim); found {
		return fmt.Sprintf("tenant %q may use %q %s.", p.Tenant, e.Host, e.Terms())
	}
	return ""
}

// ExceptionWarnings has one line for each name that only an exception admits.
func (r Review) ExceptionWarnings() (lines []string) {
	if len(r.Policy.Exceptions()) == 0 {
		return nil
	}
	seen := map[hostname.Name]bool{}
	for _, f := range r.Findings {
		if warning := r.Policy.ExceptionWarning(f); warning != "" && !seen[f.Host.Name] {
			seen[f.Host.Name], lines = true, append(lines, f.Field+": "+warning)
		}
	}
	if more := len(lines) - maxWarnings; more > 0 {
		lines = append(lines[:maxWarnings], fmt.Sprintf("%d more names with an exception are not shown.", more))
	}
	return lines
}
