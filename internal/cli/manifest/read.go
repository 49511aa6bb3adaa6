// Package manifest finds Kubernetes objects in files as people save them, and
// remembers the line that each field came from.
package manifest

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

const (
	// maxFileBytes bounds one file, or standard input. It is read in parts of chunkBytes.
	maxFileBytes, chunkBytes = 480 << 20, 1 << 20
	// maxObjectBytes bounds what is parsed at once. The API server stops at 3 MiB.
	maxObjectBytes = 4 << 20
	// maxEntries bounds it too, as fits counts them.
	maxEntries = 300_000
	// maxValues bounds an object that is decoded, where an empty container takes over a kilobyte to judge.
	maxValues = 100_000
	// maxObjects bounds the objects of one file.
	maxObjects = 500_000
	// maxErrors is how many errors a file may have before the rest of it is left unread.
	maxErrors = 1000
	// Aliases may grow a document by maxAliasGrowth times, up to maxExpandedBytes and maxDepth levels.
	maxAliasGrowth, maxExpandedBytes, maxDepth = 100, 16 << 20, 20_000
)

// Input is some files and folders, "-" being standard input.
type Input struct {
	// Unrendered, if set, gets what another tool turns into objects. Otherwise that is skipped, or is an error.
	Unrendered func(Unrendered)
	// Skip, if set, is asked about each file and folder before it is read.
	Skip func(path string) bool

	paths []string
	// pipes remember what a path held, for those that a second Read would find empty.
	pipes map[string]func() ([]byte, error)
}

// NewInput reads nothing yet.
func NewInput(paths []string, stdin io.Reader) *Input {
	in := &Input{paths: paths, pipes: map[string]func() ([]byte, error){}}
	for _, path := range paths {
		in.pipes[path] = sync.OnceValues(func() ([]byte, error) { return readFile(path) })
	}
	in.pipes["-"] = sync.OnceValues(func() ([]byte, error) { return readText(stdin) })
	return in
}

// Read visits every object. Lists are visited item by item. An error costs only the document
// that it is in, unless it says that the rest of the file was not read.
func (in *Input) Read(visit func(Document)) []*Error { return in.Mentioning([]string{""}, visit) }

// Mentioning visits the objects of the documents that contain one of the words. It does not parse the others.
func (in *Input) Mentioning(words []string, visit func(Document)) []*Error {
	w := walker{Input: in, words: words, visit: visit, seen: map[string]bool{}}
	for _, path := range in.paths {
		if path != "-" {
			w.walk(path, true)
		} else if w.markSeen(path) {
			w.read(Stdin, true, in.pipes[path])
		}
	}
	return w.errs
}

type walker struct {
	*Input
	words []string
	visit func(Document)
	seen  map[string]bool
	errs  []*Error
}

// walk reads a named path whatever it is. In a folder it reads only regular
// files with a manifest's extension, so that a pipe left there cannot block it.
func (w *walker) walk(path string, named bool) {
	if w.Skip != nil && w.Skip(path) {
		return
	}
	wanted := named || hasManifestName(path)
	switch info, err := os.Stat(path); {
	case err != nil && wanted:
		w.fail(path, err)
	case err != nil:
	case info.IsDir() && (named || !strings.HasPrefix(filepath.Base(path), ".")) && w.markSeen(Canonical(path)):
		entries, err := os.ReadDir(path)
		w.fail(path, err)
		for _, entry := range entries {
			w.walk(filepath.Join(path, entry.Name()), false)
		}
	case info.Mode().IsRegular() && (wanted || w.Unrendered != nil && hasSourceName(path)) && w.markSeen(Canonical(path)):
		w.read(path, named, func() ([]byte, error) { return readFile(path) })
	case named && w.markSeen(Canonical(path)):
		w.read(path, named, w.pipes[path])
	}
}

func readFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return readText(f)
}

func (w *walker) read(name string, named bool, load func() ([]byte, error)) {
	text, err := load()
	w.fail(name, err)
	if err != nil || w.Unrendered != nil && w.readAsSource(name, named, text) {
		return
	}
	f := file{at: Position{File: name}, named: named, visit: w.visit, unrendered: w.Unrendered}
	for doc := range documents(text) {
		if !f.abandoned && slices.ContainsFunc(w.words, func(word string) bool { return bytes.Contains(doc.text, []byte(word)) }) {
			f.readDocument(doc)
		}
	}
	w.errs = append(w.errs, f.errs...)
}

// markSeen reports whether the key is new.
func (w *walker) markSeen(key string) bool {
	seen := w.seen[key]
	w.seen[key] = true
	return !seen
}

// fail does nothing if err is nil.
func (w *walker) fail(name string, err error) {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		w.errs = append(w.errs, &Error{Position{File: name}, err.Error()})
	}
}

// hasManifestName leaves out the "._" metadata files that macOS puts in archives.
func hasManifestName(path string) bool {
	return IsKustomization(path) || slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path))) &&
		!strings.HasPrefix(filepath.Base(path), "._")
}

// Canonical gives one name to all the ways of reaching a file.
func Canonical(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
