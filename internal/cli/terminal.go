package cli

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"
)

// printable escapes whatever a terminal would act on. All text from files and
// clusters passes through it.
func printable(text string) string {
	return escape(text, func(r rune) string { return strings.Trim(strconv.QuoteRuneToASCII(r), "'") })
}

// cell is printable, and quotes text that could pass for several cells of a table, or for none.
func cell(text string) string {
	if text == "" || strings.ContainsAny(text, ` "`) {
		return strconv.Quote(text)
	}
	return printable(text)
}

// writeCells writes one row to a tabwriter, whose Flush returns the error.
func writeCells(table io.Writer, texts ...string) {
	cells := make([]string, len(texts))
	for i, text := range texts {
		cells[i] = cell(text)
	}
	_, _ = fmt.Fprintln(table, strings.Join(cells, "\t"))
}

func escape(text string, spell func(rune) string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if strconv.IsPrint(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(spell(r))
		}
	}
	return b.String()
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// colour is an ANSI colour code.
type colour string

const (
	red    colour = "31"
	green  colour = "32"
	yellow colour = "33"
)

// A painter gives text a colour, if its output may have one.
type painter func(c colour, text string) string

func painterFor(w io.Writer) painter {
	if !isTerminal(w) || os.Getenv("NO_COLOR") != "" {
		return func(_ colour, text string) string { return text }
	}
	return func(c colour, text string) string { return "\x1b[" + string(c) + "m" + text + "\x1b[0m" }
}

// progress keeps one line of a terminal up to date while the cluster is read. The zero value shows nothing.
type progress struct{ terminal io.Writer }

func progressOn(w io.Writer) progress {
	if !isTerminal(w) {
		return progress{}
	}
	return progress{w}
}

// show replaces the line. The empty text clears it.
func (p progress) show(text string) {
	if p.terminal != nil {
		_, _ = io.WriteString(p.terminal, "\r\x1b[K"+text)
	}
}
