package main

import (
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"
)

// report collects each target with what was measured. A miss is printed, and is
// no error: the benchmark is not a test.
type report struct {
	// rows are those that are not printed yet.
	rows   [][]string
	missed int
}

// atMost takes a limit of zero for a ratio that has no target.
func (r *report) atMost(what string, got, limit float64, unit string) {
	if limit == 0 && unit == times {
		r.rows = append(r.rows, []string{what, fmt.Sprintf("%.2f%s", got, unit), "none", ""})
		return
	}
	r.add(what, got, "at most", limit, unit, got <= limit)
}

func (r *report) atLeast(what string, got, limit float64, unit string) {
	r.add(what, got, "at least", limit, unit, got >= limit)
}

func (r *report) add(what string, got float64, bound string, limit float64, unit string, met bool) {
	if !met {
		r.missed++
	}
	digits := 0
	if unit == times {
		digits = 2
	}
	r.rows = append(r.rows, []string{what, fmt.Sprintf("%.*f%s", digits, got, unit), fmt.Sprintf("%s %g%s", bound, limit, unit),
		map[bool]string{true: "met", false: "MISSED"}[met]})
}

// The units of targets.
const (
	times     = "×"
	mebibytes = " MiB"
)

func (r *report) print() {
	if len(r.rows) > 0 {
		table([]string{"What", "Measured", "Target", ""}, r.rows)
	}
	r.rows = nil
}

func table(head []string, rows [][]string) {
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	_, _ = fmt.Fprintln(w)
	for _, row := range append([][]string{head}, rows...) {
		_, _ = fmt.Fprintln(w, strings.Join(row, "\t"))
	}
	_ = w.Flush()
}

func progress(format string, args ...any) {
	fmt.Fprintf(os.Stderr, time.Now().Format(time.TimeOnly)+" "+format+"\n", args...)
}

func ms(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }

func ratio(a, b time.Duration) float64 { return float64(a) / float64(b) }
