package settings

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
)

func TestWhichDefaultsHold(t *testing.T) {
	type last = v1alpha1.LastDefaultsSpec
	of := func(quota, version string) last {
		return last{Defaults: &v1beta3.TenantSpec{Quota: quota}, ConfigVersion: version}
	}
	config := func(text string) *v1alpha1.HostfenceConfig {
		c := &v1alpha1.HostfenceConfig{Spec: specOf(t, text)}
		c.ResourceVersion, c.Status.InForce = "9", new(specOf(t, "tenants: {defaults: {quota: status}}"))
		return c
	}
	stored, malformed := &v1alpha1.LastDefaults{Spec: of("stored", "5")}, config("gateway: {className: A}")
	for sentence, c := range map[string]struct {
		config      *v1alpha1.HostfenceConfig
		stored      *v1alpha1.LastDefaults
		known, want last
	}{
		"a well-formed config decides":          {config("tenants: {defaults: {quota: new}}"), stored, of("known", "7"), of("new", "9")},
		"one without defaults ends them":        {config("{}"), stored, of("known", "7"), last{ConfigVersion: "9"}},
		"a start without one reads the copy":    {nil, stored, last{}, stored.Spec},
		"so does one with a malformed config":   {malformed, stored, last{}, stored.Spec},
		"without a copy, that reads the status": {malformed, nil, last{}, of("status", "")},
		"a deletion keeps what is not copied":   {nil, stored, of("known", "7"), of("known", "7")},
		"so does the deletion of the copy":      {nil, nil, of("known", "7"), of("known", "7")},
		"a later copy wins":                     {nil, stored, of("known", "3"), stored.Spec},
	} {
		NewWithT(t).Expect(LastDefaults(c.config, c.stored, c.known)).To(Equal(c.want), sentence)
	}
}

func TestDefaultsAreJudgedAsATenantsSpec(t *testing.T) {
	for text, want := range map[string]string{
		"namespaces: {withoutTenantPrefix: ['kube-{{ TENANT.NAME }}']}":        "namespaces.withoutTenantPrefix[0]",
		"namespaces: {withoutTenantPrefix: [shared]}":                          "namespaces.withoutTenantPrefix[0]",
		"hostValidationConfig: {allowedDomains: ['*.{{ TENANT.NAME }}.test']}": "hostValidationConfig.allowedDomains[0]",
		"imageRegistries: {allowed: ['https://ghcr.io']}":                      "imageRegistries.allowed[0]",
		"accessControl: {owners: {groups: [' ']}}":                             "accessControl.owners.groups[0]",
	} {
		NewWithT(t).Expect(Validate(specOf(t, "tenants: {defaults: {"+text+"}}"))).To(ConsistOf(HaveField("Field", "spec.tenants.defaults."+want)), text)
	}
}
