package defaults

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/hostfence/hostfence/api/v1beta3"
)

var (
	nameVariable = regexp.MustCompile(`\{\{ *TENANT\.NAME *\}\}`)
	// userVariable is expanded later, for each sandbox.
	userVariable = regexp.MustCompile(`\{\{ *TENANT\.USERNAME *\}\}`)
	anyVariable  = regexp.MustCompile(`\{\{[^{}]*\}\}`)
	// tenantVariable is for free text, which may hold another program's template.
	tenantVariable = regexp.MustCompile(`(?i)\{\{\s*tenant[._][^{}]*\}\}`)
)

func withName(text, name string) string { return nameVariable.ReplaceAllLiteralString(text, name) }

// eachText calls visit for every string in v, the keys of maps included.
func eachText(path string, v reflect.Value, visit func(path, text string)) {
	switch v.Kind() {
	case reflect.String:
		visit(path, v.String())
	case reflect.Pointer:
		eachText(path, v.Elem(), visit)
	case reflect.Struct:
		for declared, value := range v.Fields() {
			eachText(childPath(path, declared), value, visit)
		}
	case reflect.Slice:
		for i := range v.Len() {
			eachText(fmt.Sprintf("%s[%d]", path, i), v.Index(i), visit)
		}
	case reflect.Map:
		for _, key := range sortedKeys(v) {
			visit(path, key.String())
			eachText(path+"["+key.String()+"]", v.MapIndex(key), visit)
		}
	}
}

func sortedKeys(m reflect.Value) []reflect.Value {
	return slices.SortedFunc(m.Seq(), func(a, b reflect.Value) int { return cmp.Compare(a.String(), b.String()) })
}

// expand returns v with the tenant's name in place of the variable. A value without one is returned as it is, so that all tenants share it.
func (m *merger) expand(v reflect.Value) reflect.Value {
	hasVariable := false
	eachText("", v, func(_, text string) { hasVariable = hasVariable || strings.Contains(text, "{{") })
	if !hasVariable {
		return v
	}
	expanded := reflect.New(v.Type()).Elem()
	switch v.Kind() {
	case reflect.String:
		expanded.SetString(withName(v.String(), m.tenant))
	case reflect.Pointer:
		expanded.Set(reflect.New(v.Type().Elem()))
		expanded.Elem().Set(m.expand(v.Elem()))
	case reflect.Struct:
		for i := range v.NumField() {
			expanded.Field(i).Set(m.expand(v.Field(i)))
		}
	case reflect.Slice:
		expanded.Set(reflect.MakeSlice(v.Type(), v.Len(), v.Len()))
		for i := range v.Len() {
			expanded.Index(i).Set(m.expand(v.Index(i)))
		}
	case reflect.Map:
		expanded.Set(reflect.MakeMap(v.Type()))
		for _, key := range sortedKeys(v) { // Two keys may become one.
			expanded.SetMapIndex(m.expand(key), m.expand(v.MapIndex(key)))
		}
	}
	return expanded
}

// Validate finds the unknown variables, and the entries that only one tenant could have. path is that of the defaults.
func Validate(path *field.Path, spec v1beta3.TenantSpec) (errs field.ErrorList) {
	refuse := func(at, text, fix string) {
		errs = append(errs, field.Invalid(path.Child(strings.TrimPrefix(at, ".")), text, fix))
	}
	eachText("", reflect.ValueOf(spec), func(at, text string) {
		rest, unknown := withName(text, ""), anyVariable
		if strings.HasPrefix(at, ".namespaces.metadata.sandbox.") {
			rest = userVariable.ReplaceAllString(rest, "")
		}
		if at == ".desc" || strings.Contains(at, ".annotations[") {
			unknown = tenantVariable
		}
		switch fixed := !nameVariable.MatchString(text); {
		case unknown.MatchString(rest):
			refuse(at, text, fmt.Sprintf("%.80s is not a variable here; write {{ TENANT.NAME }} for the tenant's name", unknown.FindString(rest)))
		case fixed && strings.HasPrefix(at, ".namespaces.withoutTenantPrefix["):
			refuse(at, text, "a namespace belongs to one tenant; put {{ TENANT.NAME }} in its name, or list it in that Tenant")
		case fixed && strings.HasPrefix(at, ".hostValidationConfig.exclusiveDomains["):
			refuse(at, text, "an exclusive domain belongs to one tenant; put {{ TENANT.NAME }} in it, or move it to allowedDomains")
		}
	})
	return errs
}
