package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/check"
	"github.com/hostfence/hostfence/internal/cli/describe"
)

// Violation is one thing that is wrong, with every object that has it, such as each Pod of a Deployment.
type Violation struct {
	Problem
	Objects []string
}

// Problem is a violation without its object.
type Problem struct {
	Reason, Field, Detail string
	// Fix is empty if Detail says what to do.
	Fix string
}

// Name is a host as objects spell it, with those objects.
type Name struct {
	Host    string
	Objects []string
	// Reason is that of its first violation, if it has one.
	Reason v1beta3.HostReason
}

// namesOf takes hosts that are sorted.
func namesOf(hosts []check.Host) (all []Name) {
	for _, h := range hosts {
		if h.Host == "" {
			continue
		}
		if len(all) == 0 || all[len(all)-1].Host != h.Host {
			all = append(all, Name{Host: h.Host})
		}
		n := &all[len(all)-1]
		n.Objects, n.Reason = append(n.Objects, describe.Object(h.Kind, h.Namespace, h.Name)), cmp.Or(n.Reason, h.Reason)
	}
	return all
}

func (in Input) violations(hosts []check.Host, breaches []check.Breach) (all []Violation, count int) {
	at := map[Problem]int{}
	add := func(p Problem, object string) {
		count++
		if _, seen := at[p]; !seen {
			at[p], all = len(all), append(all, Violation{Problem: p})
		}
		all[at[p]].Objects = append(all[at[p]].Objects, object)
	}
	for _, h := range hosts {
		if h.Reason == "" {
			continue
		}
		p := problemOf(string(h.Reason), h.Message)
		// The remedy for a name that is taken says who has it, which its rival is not told.
		if h.Remedy != "" && (in.Only == "" || h.Reason != v1beta3.HostClaimed) {
			p.Fix = "Take the name off the object, or " + h.Remedy + "."
		}
		add(p, describe.Object(h.Kind, h.Namespace, h.Name))
	}
	for _, b := range breaches {
		p := problemOf(b.Reason, b.Message)
		if b.Kind == "Tenant" {
			p.Field, p.Fix = b.Field, in.tenantFix(b)
		}
		add(p, describe.Object(b.Kind, b.Namespace, b.Name))
	}
	return all, count
}

// problemOf takes a denial's line apart: "field: Reason: detail". Another message is all detail.
func problemOf(reason, message string) Problem {
	field, detail, found := strings.Cut(message, ": "+reason+": ")
	if !found {
		return Problem{Reason: reason, Detail: message}
	}
	p := Problem{Reason: reason, Field: field, Detail: detail}
	// A rule's denial ends with what would pass. An object's own text may have these phrases too, but earlier.
	const permit = " To permit it, the Tenant needs "
	if i := strings.LastIndex(detail, " Allowed: "); i >= 0 {
		p.Detail, p.Fix = detail[:i], "Change the object or the rule."+detail[i:]
	} else if i := strings.LastIndex(detail, permit); i >= 0 {
		p.Detail, p.Fix = detail[:i], "Change the object, or give the Tenant "+detail[i+len(permit):]
	}
	return p
}

func (in Input) tenantFix(b check.Breach) string {
	where := "the Tenant"
	if t := in.Tenant(b.Tenant); t != nil && t.Defaulted.Has(b.Field) {
		where = v1beta3.DefaultsField
	}
	switch b.Reason {
	case v1beta3.ReasonQuotaNotFound:
		return fmt.Sprintf("Create the Quota %q, or name another in %s.", b.Value, where)
	case string(v1beta3.TenantSuspended):
		return "To resume, take suspended out of " + where + "."
	}
	return "Correct the field in " + where + "."
}
