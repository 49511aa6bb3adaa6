// Package describe puts what one Tenant has into words, and has the phrases that several commands share.
package describe

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/hostfence/hostfence/api/v1beta3"
)

// Rule is one field of the spec in force.
type Rule struct {
	// Field is a path under spec, such as network.isolate.
	Field string `json:"field"`
	// Value is absent if the field is unset.
	Value        json.RawMessage `json:"value,omitempty"`
	FromDefaults bool            `json:"fromDefaults,omitempty"`

	// Text is the value, or what holds without one.
	Text string `json:"-"`
}

// inOtherSections are the fields that are no rule, or that another section of the description shows.
var inOtherSections = []string{
	"desc", "hibernation", "quota", "suspended", "namespaces.withTenantPrefix", "namespaces.withoutTenantPrefix",
	"namespaces.selfService.max", "namespaces.selfService.allowedMetadata",
	"accessControl.owners", "accessControl.editors", "accessControl.viewers", "accessControl.bindings",
	"hostValidationConfig.allowed", "hostValidationConfig.allowedDomains", "hostValidationConfig.exclusiveDomains",
	"hostValidationConfig.allowedRegex", "hostValidationConfig.exceptions",
}

// whenUnset says what holds without a field, where its type and its tag "rule" do not tell.
var whenUnset = map[string]string{
	"network.isolate":            "false",
	"network.denyExternalIPs":    "true",
	"nodePools.allowed":          "only the common nodes",
	"podSecurity.level":          "baseline, unless the namespace or the cluster has another",
	"podPriorityClasses.allowed": `any that does not begin with "system-"`,
	"rulesMode":                  string(v1beta3.ModeEnforce),
}

// Rules walks the spec's type, so that a new field is shown with no change here. It returns each field that is
// set, and each that has the tag "rule" or an entry in whenUnset, sorted.
func Rules(t *v1beta3.Tenant) (all []Rule) {
	var walk func(path string, value reflect.Value, tagged bool)
	walk = func(path string, value reflect.Value, tagged bool) {
		if slices.Contains(inOtherSections, path) {
			return
		}
		unset := value.IsZero()
		if value.Kind() == reflect.Pointer && unset {
			value = reflect.Zero(value.Type().Elem())
		}
		value = reflect.Indirect(value)
		if _, encodesItself := value.Interface().(json.Marshaler); value.Kind() == reflect.Struct && !encodesItself {
			for declared, child := range value.Fields() {
				name, _, _ := strings.Cut(declared.Tag.Get("json"), ",")
				walk(strings.Trim(path+"."+name, "."), child, tagged || declared.Tag.Get("rule") != "")
			}
		} else if !unset || tagged || whenUnset[path] != "" {
			r := Rule{Field: path, FromDefaults: t.Defaulted.Sets(path), Text: ruleText(path, value, unset)}
			if !unset {
				r.Value, _ = json.Marshal(value.Interface()) // It was decoded from JSON.
			}
			all = append(all, r)
		}
	}
	walk("", reflect.ValueOf(t.Spec), false)
	slices.SortFunc(all, func(a, b Rule) int { return strings.Compare(a.Field, b.Field) })
	return all
}

func ruleText(path string, value reflect.Value, unset bool) string {
	entries, isList := value.Interface().([]string)
	switch empty := unset || isList && len(entries) == 0; {
	case empty && whenUnset[path] != "":
		return whenUnset[path]
	case value.Kind() == reflect.Bool, value.Kind() == reflect.String && !empty:
		return fmt.Sprint(value)
	case empty && strings.HasSuffix(path, ".allowed"):
		return "any"
	case empty || isList:
		return QuotedList(entries, "none")
	}
	encoded, _ := json.Marshal(value.Interface()) // It was decoded from JSON.
	return string(encoded)
}
