package v1beta3

import (
	"slices"
	"strings"
)

// DefaultsField is how messages name the place where the defaults are set.
const DefaultsField = "the HostfenceConfig's tenants.defaults"

// Sets reports whether the defaults give a field under spec, such as network.isolate, or any part of it.
func (d Defaulted) Sets(field string) bool {
	path := "spec." + field
	return d.Has(path) || slices.ContainsFunc(d.Paths, func(from string) bool {
		return strings.HasPrefix(from, path+".") || strings.HasPrefix(from, path+"[")
	})
}

// Note returns the sentence, after a space, that ends a denial whose field the defaults set. It is empty if they do not.
func (d Defaulted) Note(field string) string {
	if !d.Sets(field) {
		return ""
	}
	return " The rule is " + field + " in " + DefaultsField + "."
}
