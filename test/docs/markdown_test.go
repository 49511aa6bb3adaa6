package docs

import (
	"strings"
)

// A sample is a complete manifest on a page.
type sample struct {
	line     int
	manifest string
	// Denial is what the page says that kubectl prints. It is empty if the manifest must be accepted.
	Denial string
}

type fence struct {
	line           int
	language, text string
}

// samplesIn returns the yaml blocks that have an apiVersion and a kind, in page order. A denial is the next block,
// if that is console or text and begins with "Error from server", after any lines that show the command.
func samplesIn(page string) []sample {
	var samples []sample
	fences := fencesIn(page)
	for i, f := range fences {
		if f.language != "yaml" || !hasTopLevel(f.text, "apiVersion") || !hasTopLevel(f.text, "kind") {
			continue
		}
		s := sample{line: f.line, manifest: f.text}
		if i+1 < len(fences) && (fences[i+1].language == "console" || fences[i+1].language == "text") {
			output := fences[i+1].text
			for strings.HasPrefix(output, "$ ") {
				_, output, _ = strings.Cut(output, "\n")
			}
			if strings.HasPrefix(output, "Error from server") {
				s.Denial = strings.TrimSpace(output)
			}
		}
		samples = append(samples, s)
	}
	return samples
}

func hasTopLevel(manifest, key string) bool { return strings.Contains("\n"+manifest, "\n"+key+":") }

func fencesIn(page string) []fence {
	var (
		fences []fence
		open   *fence
		indent string
	)
	for i, line := range strings.Split(page, "\n") {
		before, language, found := strings.Cut(line, "```")
		isFence := found && strings.TrimSpace(before) == ""
		switch {
		case isFence && open == nil:
			open, indent = &fence{line: i + 1, language: strings.TrimSpace(language)}, before
		case isFence:
			fences, open = append(fences, *open), nil
		case open != nil:
			open.text += strings.TrimPrefix(line, indent) + "\n"
		}
	}
	return fences
}
