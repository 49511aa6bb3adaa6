// Package defaults gives the spec in force: a Tenant's own, with the HostfenceConfig's tenants.defaults filled in.
package defaults

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/hostfence/hostfence/api/v1beta3"
)

// schemaMax is what the API server writes into a selfService without a max. A file gets it here, so that both are judged alike.
const schemaMax = 10

// Defaults are immutable. nil stands for none.
type Defaults struct {
	spec   v1beta3.TenantSpec
	digest string
}

// New returns nil for a spec that is nil or sets nothing.
func New(spec *v1beta3.TenantSpec) *Defaults {
	if spec == nil || reflect.ValueOf(*spec).IsZero() {
		return nil
	}
	d := &Defaults{spec: *spec.DeepCopy()}
	d.spec.Namespaces.SelfService = withMax(d.spec.Namespaces.SelfService)
	text, _ := json.Marshal(d.spec) // It was decoded from JSON.
	d.digest = fmt.Sprintf("%.16x", sha256.Sum256(text))
	return d
}

// Digest is the same for equal defaults, and empty for none.
func (d *Defaults) Digest() string {
	if d == nil {
		return ""
	}
	return d.digest
}

// Apply returns the Tenant with the spec in force, and with Defaulted saying what came from d. A field that the Tenant
// sets wins at any depth, as does a key of a map. A list wins whole, unless its field has the tag defaults:"add": the
// default entries then follow the Tenant's. An empty string counts as unset.
//
// t is as it was written, or already the result of these defaults. The result shares memory with t and with
// every other tenant's, so its spec must not be changed.
func (d *Defaults) Apply(t *v1beta3.Tenant) *v1beta3.Tenant {
	if d == nil || t.Defaulted.Digest == d.digest {
		return t
	}
	inForce := *t
	if d.spec.Namespaces.SelfService != nil {
		inForce.Spec.Namespaces.SelfService = withMax(t.Spec.Namespaces.SelfService)
	}
	m := merger{tenant: t.Name}
	m.merge("spec", "", reflect.ValueOf(&inForce.Spec).Elem(), reflect.ValueOf(&d.spec).Elem())
	inForce.Defaulted = v1beta3.Defaulted{Digest: d.digest, Paths: m.paths}
	return &inForce
}

func withMax(s *v1beta3.SelfService) *v1beta3.SelfService {
	if s == nil {
		return nil
	}
	filled := *s
	filled.Max = cmp.Or(s.Max, schemaMax)
	return &filled
}

// QuotaUsers says which of the Tenants that name no Quota get this one by default: all, or only the one of that name, or none.
func (d *Defaults) QuotaUsers(quota string) (all bool, only string) {
	if d == nil || d.spec.Quota == "" {
		return false, ""
	}
	fixed := nameVariable.Split(d.spec.Quota, -1)
	if len(fixed) == 1 {
		return d.spec.Quota == quota, ""
	}
	if length := (len(quota) - len(strings.Join(fixed, ""))) / (len(fixed) - 1); length > 0 {
		if name := quota[len(fixed[0]):][:length]; strings.Join(fixed, name) == quota {
			return false, name
		}
	}
	return false, ""
}
