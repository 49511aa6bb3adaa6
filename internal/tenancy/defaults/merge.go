package defaults

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unique"

	"github.com/hostfence/hostfence/api/v1beta3"
)

// The values of the struct tag "defaults".
const (
	// addsUp marks a list to which the default entries are added.
	addsUp = "add"
	// isRegex marks a regular expression, in which a dot in the tenant's name must match only itself.
	isRegex = "regex"
)

// merger goes by the types alone, so that a new field of TenantSpec needs no code here.
type merger struct {
	tenant string
	// paths are the fields that it has filled in.
	paths []string
}

// merge fills into own what it lacks of given. It replaces the pointers, maps and lists that it meets, and writes through none.
func (m *merger) merge(path, tag string, own, given reflect.Value) {
	switch {
	case given.IsZero():
	case hasFields(given.Type()):
		for i := range given.NumField() {
			if declared := given.Type().Field(i); !given.Field(i).IsZero() {
				m.merge(childPath(path, declared), declared.Tag.Get("defaults"), own.Field(i), given.Field(i))
			}
		}
	case given.Kind() == reflect.Pointer && hasFields(given.Type().Elem()) && !given.Elem().IsZero():
		merged := reflect.New(given.Type().Elem())
		if !own.IsNil() {
			merged.Elem().Set(own.Elem())
		}
		m.merge(path, tag, merged.Elem(), given.Elem())
		own.Set(merged)
	case given.Kind() == reflect.Map:
		m.mergeMap(path, own, m.expand(given))
	case tag == addsUp:
		for i := range given.Len() {
			m.note(fmt.Sprintf("%s[%d]", path, own.Len()+i))
		}
		if own.Len() == 0 {
			own.Set(m.expand(given))
		} else {
			own.Set(reflect.AppendSlice(own.Slice3(0, own.Len(), own.Len()), m.expand(given)))
		}
	case !own.IsZero():
	case tag == isRegex:
		own.SetString(withName(given.String(), regexp.QuoteMeta(m.tenant)))
		m.note(path)
	default:
		own.Set(m.expand(given))
		m.note(path)
	}
}

func (m *merger) mergeMap(path string, own, given reflect.Value) {
	first := len(m.paths)
	for key := range given.Seq() {
		if !own.MapIndex(key).IsValid() {
			m.note(path + "[" + key.String() + "]")
		}
	}
	slices.Sort(m.paths[first:])
	merged := given
	if own.Len() > 0 {
		merged = reflect.MakeMap(given.Type())
		for _, from := range []reflect.Value{given, own} {
			for key, value := range from.Seq2() {
				merged.SetMapIndex(key, value)
			}
		}
	}
	own.Set(merged)
}

func (m *merger) note(path string) { m.paths = append(m.paths, unique.Make(path).Value()) }

// hasFields is true for the structs of the Tenant's API. Any other, such as a toleration, is one value.
func hasFields(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.PkgPath() == reflect.TypeFor[v1beta3.TenantSpec]().PkgPath()
}

func childPath(parent string, declared reflect.StructField) string {
	if name, _, _ := strings.Cut(declared.Tag.Get("json"), ","); name != "" {
		return parent + "." + name
	}
	return parent
}
