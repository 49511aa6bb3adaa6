package policy

import (
	"slices"
	"strings"

	"github.com/hostfence/hostfence/api/v1beta3"
)

// FromDefaults reports whether a field of hostValidationConfig, such as allowedDomains, is the defaults' and not the Tenant's.
func (p *Policy) FromDefaults(field string) bool {
	return p.defaults.Sets("hostValidationConfig." + field)
}

// DefaultGrants returns the fields of hostValidationConfig that admit names, and are the defaults'.
func (p *Policy) DefaultGrants() []string {
	grants := []string{"allowed", "allowedDomains", "exclusiveDomains", "allowedRegex"}
	return slices.DeleteFunc(grants, func(field string) bool { return !p.FromDefaults(field) })
}

// DefaultGrantsNote is the sentence that names the DefaultGrants after "Allowed:". It is empty if there are none.
func (p *Policy) DefaultGrantsNote() string {
	grants := p.DefaultGrants()
	if len(grants) == 0 {
		return ""
	}
	return "This is set in " + v1beta3.DefaultsField + " (" + strings.Join(grants, ", ") + ")."
}

// whoSets is the subject of a sentence about a field of hostValidationConfig.
func (p *Policy) whoSets(field string) string {
	if p.FromDefaults(field) {
		return v1beta3.DefaultsField
	}
	return "its Tenant"
}
