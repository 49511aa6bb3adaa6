package report

import (
	"bufio"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hostfence/hostfence/internal/cli/describe"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed page.js
	pageJS string
)

// document is what page.html is given.
type document struct {
	*Page
	// Policy lets the page's own style and script run, and nothing else run or load.
	Policy string
	Style  template.CSS
	Script template.JS
}

// Write renders the page, as one file that refers to no other.
func (p *Page) Write(w io.Writer) error {
	// A checkout on Windows may have other line ends, which a browser changes before it compares a hash.
	unix := strings.NewReplacer("\r", "").Replace
	style, script := unix(pageCSS)+barWidths(), unix(pageJS)
	policy := fmt.Sprintf("default-src 'none'; style-src '%s'; script-src '%s'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'",
		hashOf(style), hashOf(script))
	t, err := template.New("page").Funcs(template.FuncMap{"plural": describe.Plural, "join": strings.Join}).Parse(unix(pageHTML))
	if err != nil {
		return err
	}
	var text strings.Builder
	if err := t.Execute(&text, document{p, policy, template.CSS(style), template.JS(script)}); err != nil {
		return err
	}
	return writeASCII(w, text.String())
}

// barWidths are classes, because the policy allows no style attribute.
func barWidths() string {
	var css strings.Builder
	for percent := range 101 {
		fmt.Fprintf(&css, ".w%d{--w:%[1]d%%}\n", percent)
	}
	return css.String()
}

func hashOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

// writeASCII writes a page that survives a shell or a mail program which guesses its encoding. It spells out
// a character that cannot be seen, such as one that reverses the text after it.
func writeASCII(w io.Writer, html string) error {
	out := bufio.NewWriter(w) // Flush returns the error.
	for _, r := range html {
		switch {
		case r != '\n' && !strconv.IsGraphic(r):
			_, _ = out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		case r >= utf8.RuneSelf:
			_, _ = fmt.Fprintf(out, "&#%d;", r)
		default:
			_ = out.WriteByte(byte(r))
		}
	}
	return out.Flush()
}
