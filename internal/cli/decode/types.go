package decode

import (
	"bytes"
	"cmp"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/hostfence/hostfence/internal/cli/manifest"
)

const aQuantity = "a quantity such as 500m or 1Gi"

// explainType puts a type error in the terms of the file, not of Go.
func explainType(d manifest.Document, data []byte, err error) error {
	if bad, ok := errors.AsType[*time.ParseError](err); ok {
		field := pathTo(data, func(_ string, token stdjson.Token, _ int64) bool { return token == bad.Value })
		return d.Invalid(field, "it must be a time such as 2026-01-31T12:00:00Z")
	}
	if errors.Is(err, resource.ErrFormatWrong) || errors.Is(err, resource.ErrNumeric) || errors.Is(err, resource.ErrSuffix) {
		return wrongType(d, aQuantity, pathTo(data, func(path string, token stdjson.Token, _ int64) bool {
			_, err := resource.ParseQuantity(fmt.Sprint(token))
			_, nested := token.(stdjson.Delim)
			return err != nil && token != nil && !nested && quantityField.MatchString(path)
		}))
	}
	var mismatch *stdjson.UnmarshalTypeError
	if !errors.As(err, &mismatch) {
		return err
	}
	want := "a whole number, without quotes"
	switch mismatch.Type.Kind() {
	case reflect.String:
		want = "text; put the value in quotes if it is one"
	case reflect.Bool:
		want = "true or false, without quotes"
	case reflect.Slice:
		want = "a list, such as [a, b]"
	case reflect.Struct, reflect.Map:
		want = "a mapping of keys to values"
	default:
	}
	var path []string
	for part := range strings.SplitSeq(mismatch.Field, ".") {
		// Embedded structs appear in the path under their Go names.
		if part != "" && (part[0] < 'A' || part[0] > 'Z') {
			path = append(path, part)
		}
	}
	// The decoder's path has no indices and no map keys, but it does say how far it had read.
	field := strings.Join(path, ".")
	return wrongType(d, want, cmp.Or(pathTo(data, func(path string, _ stdjson.Token, end int64) bool {
		return end >= mismatch.Offset && strings.HasPrefix(subscript.ReplaceAllString(path, ""), field)
	}), field))
}

// checkExponents refuses a quantity such as 1e-999999999, which Kubernetes' parser would write out digit by digit.
func checkExponents(d manifest.Document, data []byte) error {
	if !hugeExponent.Match(data) {
		return nil
	}
	field := pathTo(data, func(path string, token stdjson.Token, _ int64) bool {
		return quantityField.MatchString(path) && hugeExponent.MatchString(fmt.Sprintf("%q", token))
	})
	if field == "" {
		return nil
	}
	return wrongType(d, aQuantity, field)
}

func wrongType(d manifest.Document, want, field string) error {
	if HasVariable(d, field) {
		return &variableError{field}
	}
	return d.Invalid(field, "it must be %s", want)
}

var (
	subscript     = regexp.MustCompile(`\[[^\]]*\]`)
	quantityField = regexp.MustCompile(`\.(requests|limits|overhead|capacity|hard|min|max|default|defaultRequest|maxLimitRequestRatio)(\.\w+|\[[^\]]+\])$|\.(sizeLimit|divisor)$`)
	hugeExponent  = regexp.MustCompile(`" *[-+]?[0-9.]*[eE][-+]?[0-9]{4,} *"`)
	plainKey      = regexp.MustCompile(`^\w+$`)
)

// pathTo is the path of the first value in data that is wanted, or "". wanted
// gets each value's first token and the offset of that token's end.
func pathTo(data []byte, wanted func(path string, token stdjson.Token, end int64) bool) string {
	decoder := stdjson.NewDecoder(bytes.NewReader(data))
	var search func(path string) string
	search = func(path string) string {
		token, err := decoder.Token()
		if err != nil || path != "" && wanted(path, token, decoder.InputOffset()) {
			return path
		}
		if _, nested := token.(stdjson.Delim); !nested {
			return ""
		}
		for i := 0; decoder.More(); i++ {
			step := fmt.Sprintf("[%d]", i)
			if token == stdjson.Delim('{') {
				key, _ := decoder.Token()
				if step = fmt.Sprintf("[%s]", key); plainKey.MatchString(fmt.Sprint(key)) {
					step = fmt.Sprintf(".%s", key)
				}
			}
			if found := search(strings.TrimPrefix(path+step, ".")); found != "" {
				return found
			}
		}
		_, _ = decoder.Token() // The closing bracket.
		return ""
	}
	return search("")
}
