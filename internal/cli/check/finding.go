package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/cli/manifest"
	"github.com/hostfence/hostfence/internal/hosts/claims"
)

// Level says how a finding counts.
type Level string

// The levels.
const (
	// Unreadable is input that could not be read.
	Unreadable Level = "unreadable"
	// Violation is what the cluster would deny, or the gateway would not serve.
	Violation Level = "violation"
	// Warning is what the cluster would admit with a warning.
	Warning Level = "warning"
	// NotJudged is an object that is not judged in full, or something that stands for objects which are not in the input.
	NotJudged Level = "notJudged"
	// Note is what matters only under a condition that the input does not show, or needs no correction. It never fails a check.
	Note Level = "note"
)

// The reasons that only the command line gives. All others are also given in a cluster.
const (
	reasonUnreadable    = "Unreadable"
	reasonPolicyWarning = "PolicyWarning"
	reasonExcepted      = "HostExcepted"
	reasonWildcard      = "WildcardOverlap"
	reasonNoTenant      = "TenantUnknown"
	reasonNoParent      = "ParentUnknown"
	reasonNoInput       = "InputEmpty"
	reasonNoVersion     = "VersionUnknown"
	reasonNotRendered   = "NotRendered"
	reasonVariable      = "VariableUnresolved"
	reasonEncrypted     = "Encrypted"
	reasonIncomplete    = "ObjectIncomplete"
	reasonNoRouteDomain = "RouteDomainUnknown"
	reasonNoNamespace   = "NamespaceUnknown"
	reasonOtherTenant   = "NamespaceOfOtherTenant"
)

// Finding is one thing to tell the user. Its JSON is `check -o json`.
type Finding struct {
	Level     Level  `json:"level"`
	File      string `json:"file"`
	Line      int    `json:"line,omitempty"`
	Overlay   string `json:"overlay,omitempty"`
	Kind      string `json:"kind,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name,omitempty"`
	Tenant    string `json:"tenant,omitempty"`
	Field     string `json:"field,omitempty"`
	Host      string `json:"host,omitempty"`
	Reason    string `json:"reason"`
	Message   string `json:"message"`
}

func finding(level Level, at manifest.Position, ref claims.Ref, field, reason, message string) Finding {
	return Finding{
		Level: level, File: at.File, Line: at.Line, Overlay: at.Overlay, Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name,
		Field: field, Reason: reason, Message: message,
	}
}

// Position is in the source file, also for an object that was built.
func (f Finding) Position() manifest.Position {
	return manifest.Position{File: f.File, Line: f.Line, Overlay: f.Overlay}
}

// Summary counts a check's input and findings.
type Summary struct {
	Tenants int `json:"tenants"`
	// Objects counts those of a kind that hostfence judges and what stands for them. It is Judged plus NotJudged.
	Objects    int `json:"objects"`
	NotJudged  int `json:"notJudged"`
	Violations int `json:"violations"`
	Warnings   int `json:"warnings"`
	Unreadable int `json:"unreadable"`
	Judged     int `json:"judged"`
	// OtherKinds counts the objects that claim no host and that no rule applies to, such as ConfigMaps.
	OtherKinds int `json:"otherKinds"`
	// NotJudgedByReason divides NotJudged.
	NotJudgedByReason map[string]int `json:"notJudgedByReason,omitempty"`
}

// Report is the outcome of a check.
type Report struct {
	Summary Summary `json:"summary"`
	// Findings are sorted by file, line and overlay.
	Findings []Finding `json:"findings"`
	// Unconfirmed is true if a name was taken for free though the user could neither see its holder nor ask the webhook.
	Unconfirmed bool `json:"-"`
}

// findings counts every finding, and keeps the first limit of each level. A flood of warnings therefore hides no violation.
type findings struct {
	limit   int
	kept    []Finding
	counts  map[Level]int
	summary Summary
	// omitted counts those that are not kept, of which the first was at firstOmitted.
	omitted      int
	firstOmitted manifest.Position
}

func (l *findings) report(all ...Finding) {
	for _, f := range all {
		if f.Level == NotJudged {
			l.summary.NotJudgedByReason[f.Reason]++
		}
		if l.counts[f.Level]++; l.counts[f.Level] <= l.limit {
			l.kept = append(l.kept, f)
		} else if l.omitted++; l.omitted == 1 {
			l.firstOmitted = f.Position()
		}
	}
}

// list returns those that were kept, sorted, and then one that says how many were not. It is never nil.
func (l *findings) list() []Finding {
	all := append([]Finding{}, l.kept...)
	slices.SortStableFunc(all, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Overlay, b.Overlay), cmp.Compare(a.Level, b.Level))
	})
	if l.omitted > 0 {
		all = append(all, finding(Warning, l.firstOmitted, claims.Ref{}, "", string(v1beta3.LimitExceeded), fmt.Sprintf(
			"%d more findings are counted and not listed, since the limit is %d of each level. Fix these first, or raise limits.findingsPerCheck in HostfenceConfig.",
			l.omitted, l.limit)))
	}
	return all
}

func isNotJudged(f Finding) bool { return f.Level == NotJudged }
