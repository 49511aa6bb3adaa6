// Package decode turns a document into a typed object, and refuses what the API server would refuse as malformed.
package decode

import (
	"bytes"
	"cmp"
	stdjson "encoding/json"
	"errors"
	"regexp"
	"slices"

	"sigs.k8s.io/json"

	"github.com/hostfence/hostfence/internal/cli/manifest"
)

// maxVariables is how many fields of one object may hold a variable in place of a number, before the rest is left undecoded.
const maxVariables = 32

// variable matches what Flux, envsubst, kustomize, template engines, Argo CD's Vault plugin and SOPS replace.
var variable = regexp.MustCompile(`\$[{(A-Za-z_]|\{\{|<path:|^ENC\[`)

// variableError is a field that cannot be decoded because it still holds a variable.
type variableError struct{ field string }

func (e *variableError) Error() string {
	return e.field + ": it holds a variable; substitute variables first"
}

// IsVariable reports whether the text holds something that another tool replaces.
func IsVariable(text string) bool { return variable.MatchString(text) }

// HasVariable is IsVariable for a scalar field.
func HasVariable(d manifest.Document, field string) bool { return IsVariable(d.Text(field)) }

// Partly is Whole, but leaves out the fields that a variable keeps from being decoded, and returns the first of them.
func Partly[T any](d manifest.Document, into T) (unresolved string, err error) {
	err = cmp.Or(checkNamespaceKey(d), Whole(d, into))
	if e, found := errors.AsType[*variableError](err); found {
		return e.field, nil
	}
	return "", err
}

// Whole ignores unknown fields, which may be from a newer version of the kind.
func Whole[T any](d manifest.Document, into T) (firstVariable error) {
	data, err := d.JSON()
	err = cmp.Or(err, checkExponents(d, data))
	for i := 0; err == nil && i < maxVariables; i++ {
		err = explainType(d, data, json.UnmarshalCaseSensitivePreserveInts(data, into))
		unresolved, found := errors.AsType[*variableError](err)
		if !found {
			break
		}
		firstVariable, data, err = cmp.Or(firstVariable, err), withNull(data, unresolved.field), nil
	}
	if err == nil && d.Text("metadata.generateName") == "" {
		err = checkName(d)
	}
	return cmp.Or(err, firstVariable)
}

func checkName(d manifest.Document) error {
	if d.Text("metadata.name") != "" {
		return nil
	}
	return d.Invalid("metadata.name", "every %s needs a name", d.GVK.Kind)
}

// withNull replaces the string at a field.
func withNull(data []byte, field string) []byte {
	pathTo(data, func(path string, token stdjson.Token, end int64) bool {
		if text, err := stdjson.Marshal(token); err == nil && path == field {
			data = slices.Concat(bytes.TrimSuffix(data[:end], text), []byte("null"), data[end:])
		}
		return path == field
	})
	return data
}

// Strictly refuses an unknown field, as the API server does: in a policy, a
// misspelt field would otherwise loosen it in silence.
func Strictly[T any](d manifest.Document, into T) error {
	data, err := d.JSON()
	if err != nil {
		return err
	}
	unknown, err := json.UnmarshalStrict(data, into, json.DisallowUnknownFields)
	if field := json.FieldError(nil); err == nil && len(unknown) > 0 && errors.As(unknown[0], &field) {
		return d.Invalid(field.FieldPath(), "a %s has no such field; check its spelling and indentation", d.GVK.Kind)
	}
	return cmp.Or(explainType(d, data, err), checkName(d))
}
