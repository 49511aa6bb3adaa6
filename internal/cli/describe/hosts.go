package describe

import "github.com/hostfence/hostfence/internal/hosts/policy"

// Allowance says in one sentence which names a Tenant's policy admits.
func Allowance(p *policy.Policy) string {
	if len(p.Errors) > 0 {
		return "Allowed: no new name, since the policy is invalid."
	}
	if lines := p.Allowance(); len(lines) > 0 {
		return lines[0]
	}
	return "Allowed: any name that no other tenant holds."
}
