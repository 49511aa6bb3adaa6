package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// page runs sections of a page, given its path and their headings. A yaml block that begins
// with "# FILE" is saved as that file, a console block is a transcript, and an sh block must succeed.
func page(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	for _, heading := range args[1:] {
		_, section, _ := strings.Cut(text, "\n## "+heading+"\n")
		section, _, _ = strings.Cut(section, "\n## ")
		blocks := regexp.MustCompile("(?s)```(yaml|console|sh)\n(.*?)```").FindAllStringSubmatch(section, -1)
		if len(blocks) == 0 {
			ts.Fatalf("%s has no sample under %q", args[0], heading)
		}
		for _, block := range blocks {
			if got := runBlock(ts, block[1], block[2]); got != block[2] && *update {
				ts.Check(os.WriteFile(args[0], []byte(strings.Replace(ts.ReadFile(args[0]), block[2], got, 1)), 0o600))
			} else if got != block[2] {
				ts.Fatalf("the page says:\n%s\nbut the commands give:\n%s", block[2], got)
			}
		}
	}
}

// runBlock returns the block as it should read.
func runBlock(ts *testscript.TestScript, language, text string) string {
	first, _, _ := strings.Cut(text, "\n")
	switch file, named := strings.CutPrefix(first, "# "); {
	case language == "console":
		return replayed(ts, text)
	case language == "sh":
		if output, err := shell(ts, "set -e\n"+text).CombinedOutput(); err != nil {
			ts.Fatalf("%s: %v\n%s", text, err, output)
		}
	case named:
		ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(file)), 0o700))
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(text), 0o600))
	}
	return text
}
