package ownership_test

import (
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/hostfence/hostfence/api/v1alpha1"
	"github.com/hostfence/hostfence/api/v1beta3"
	"github.com/hostfence/hostfence/internal/hosts/claims"
	"github.com/hostfence/hostfence/internal/hosts/hostname"
	"github.com/hostfence/hostfence/internal/inventory"
	"github.com/hostfence/hostfence/internal/ownership"
)

// claim reads "*.d" as an Ingress's wildcard and "**.d" as Gateway API's. A host
// that begins "gen" is a generated one, and a wildcard that ends in "!" beats exact names.
func claim(host string) claims.Claim {
	host, beats := strings.CutSuffix(host, "!")
	reach := hostname.OneLabel
	if strings.HasPrefix(host, "**") {
		host, reach = host[1:], hostname.AnyDepth
	}
	return claims.Claim{Host: hostname.Name(host).Reaching(reach), Generated: strings.HasPrefix(host, "gen"), BeatsExactNames: beats}
}

// cluster builds an inventory from facts such as "a uses x.dev", oldest first.
// Tenants a and b have the domain dev, m lists only a name of its own, open has no
// policy, warn is m in Warn mode, gone has no Tenant, and platform is no tenant.
// Each has a namespace of its own name, which "a joins b" moves.
func cluster(facts string) *inventory.Inventory {
	inv := inventory.New()
	configs := map[string]*v1beta3.HostValidationConfig{
		"a": {AllowedDomains: []string{"dev"}}, "b": {AllowedDomains: []string{"dev"}}, "m": {Allowed: []string{"m.org"}},
		"open": nil, "warn": {Allowed: []string{"warn.org"}, Mode: v1beta3.ModeWarn},
	}
	var deleted []string
	for i, fact := range strings.Split(facts, ", ") {
		words := strings.Fields(fact)
		who, verb, host := words[0], words[1], words[2]
		at, c := time.Unix(int64(i+1), 0), claim(host)
		o := &claims.Object{Ref: claims.Ref{Kind: "Ingress", Namespace: who, Name: strconv.Itoa(i)}, Age: claims.Age{Created: at}}
		if _, known := inv.TenantOf(who); !known && who != "platform" {
			inv.SetNamespace(who, who)
		}
		switch verb {
		case "lists":
			configs[who].Allowed = append(configs[who].Allowed, host)
		case "excepts":
			configs[who].Exceptions = append(configs[who].Exceptions, v1beta3.HostException{Host: host, Until: "2030-01-01T00:00:00Z"})
		case "excepted":
			configs[who].Exceptions = append(configs[who].Exceptions, v1beta3.HostException{Host: host, Until: "2010-01-01T00:00:00Z"})
		case "excludes":
			configs[who].ExclusiveDomains = append(configs[who].ExclusiveDomains, host)
		case "breaks":
			configs[who].AllowedRegex = "("
		case "is":
			deleted = append(deleted, who)
		case "denies":
			configs[who].DenyWildcards = new(true)
		case "shares":
			configs[who].Shared = append(configs[who].Shared, host)
		case "generates":
			configs[who].AllowGeneratedHosts = new(true)
		case "recorded":
			inv.SetRecord(c.Host.Name, &ownership.Record{Host: c.Host, Tenant: who, Right: v1alpha1.RightMatched, Since: at, Version: "1"}, "1")
		case "joins":
			inv.SetNamespace(who, host)
		case "solves":
			c.Solver = true
		case "listens":
			o.Listeners = map[string]hostname.Name{"web": c.Host.Name}
		case "certifies":
			c.Source = claims.FromTLS
		case "catches":
			c = claims.Claim{CatchAll: true}
		}
		if strings.Contains("uses solves listens certifies catches", verb) {
			o.Claims = []claims.Claim{c}
			inv.SetObject(o)
		}
	}
	for name, config := range configs {
		t := &v1beta3.Tenant{}
		t.Name, t.UID, t.Spec.HostValidationConfig = name, types.UID(name), config
		inv.SetTenant(t)
	}
	for _, name := range deleted {
		inv.DeleteTenant(name)
	}
	inv.SetTime(time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC))
	return inv
}
