package cli

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/hostfence/hostfence/internal/cli/check"
)

// These types are the part of SARIF 2.1.0 that code scanning needs.

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name  string      `json:"name"`
			Rules []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	Results []sarifResult `json:"results"`
}

type sarifRule struct {
	ID string `json:"id"`
}

type sarifResult struct {
	RuleID  string `json:"ruleId"`
	Level   string `json:"level"`
	Message struct {
		Text string `json:"text"`
	} `json:"message"`
	Locations [1]struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region"`
		} `json:"physicalLocation"`
	} `json:"locations"`
}

func sarifOf(report check.Report) sarifLog {
	levels := map[check.Level]string{check.Unreadable: "error", check.Violation: "error", check.Note: "note"}
	run := sarifRun{Results: []sarifResult{}}
	driver := &run.Tool.Driver
	driver.Name, driver.Rules = "hostfence", []sarifRule{}
	for _, f := range report.Findings {
		if rule := (sarifRule{f.Reason}); !slices.Contains(driver.Rules, rule) {
			driver.Rules = append(driver.Rules, rule)
		}
		result := sarifResult{RuleID: f.Reason, Level: cmp.Or(levels[f.Level], "warning")}
		result.Message.Text = sentence(f)
		place := &result.Locations[0].Physical
		place.Artifact.URI, place.Region.StartLine = uriOf(f.File), max(f.Line, 1)
		run.Results = append(run.Results, result)
	}
	return sarifLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{run}}
}

// uriOf is relative to the working folder where it can be, as code scanning expects.
func uriOf(file string) string {
	if wd, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(wd, file); err == nil && filepath.IsLocal(relative) {
			file = relative
		}
	}
	u := url.URL{Path: filepath.ToSlash(filepath.Clean(file))}
	if filepath.IsAbs(file) {
		u.Scheme = "file"
	}
	return u.String()
}
