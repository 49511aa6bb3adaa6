//go:build e2e

package e2e

import (
	"context"
	"os"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

var (
	shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)\n```")
	yamlBlock  = regexp.MustCompile("(?s)```yaml(?: fragment)?\n(.*?)\n```")
)

// manual returns the shell commands under one heading of a page's chapter.
func manual(page, chapter, heading string) (commands []string) {
	GinkgoHelper()
	text, err := os.ReadFile(page)
	Expect(err).NotTo(HaveOccurred())
	_, section, _ := strings.Cut(string(text), "\n## "+chapter+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	_, section, _ = strings.Cut(section, "\n### "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n#")
	for _, block := range shellBlock.FindAllStringSubmatch(section, -1) {
		commands = append(commands, strings.Split(block[1], "\n")...)
	}
	Expect(commands).NotTo(BeEmpty(), "%s has no commands under %q in %q", page, heading, chapter)
	return commands
}

// follow runs commands in a folder, and returns what they print.
func follow(ctx context.Context, folder string, commands ...string) (printed string) {
	GinkgoHelper()
	for _, command := range commands {
		By(command)
		printed += sh(ctx, `cd "$1"; `+command, folder) + "\n"
	}
	return printed
}

// A page is a page of the manual, whose examples are given a scene's names.
type page struct {
	path  string
	names *strings.Replacer
}

// example returns the object of the page's manifests that has this kind and, after the replacements, this name.
func (p page) example(kind, name string) client.Object {
	GinkgoHelper()
	text, err := os.ReadFile(p.path)
	Expect(err).NotTo(HaveOccurred())
	var found []client.Object
	for _, block := range yamlBlock.FindAllStringSubmatch(string(text), -1) {
		for _, object := range objectsIn(p.names.Replace(block[1])) {
			if object.GetObjectKind().GroupVersionKind().Kind == kind && object.GetName() == name {
				found = append(found, object)
			}
		}
	}
	Expect(found).To(HaveLen(1), "%s must show one %s named %s", p.path, kind, name)
	return found[0]
}
