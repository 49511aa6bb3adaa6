package rulepolicy

import "testing"

func TestServiceAccounts(t *testing.T) {
	denial := func(path, account string) []string {
		return []string{path + `.serviceAccountName: ServiceAccountDenied: tenant "red" may not use "` + account + `". Allowed: any but "default", "admin". The rule is serviceAccounts in the Tenant.`}
	}
	judgeAll(t, "serviceAccounts: {denied: [default, admin]}", map[string]write{
		"a part of a listed name passes":                {object: pod("serviceAccountName: adm")},
		"a listed account is refused":                   {object: pod("serviceAccountName: admin"), want: denial("spec", "admin")},
		"a Pod that names none runs as default":         {object: pod(""), want: denial("spec", "default")},
		"the deprecated field names the account":        {object: pod("serviceAccount: admin"), want: denial("spec", "admin")},
		"serviceAccountName overrides the deprecated":   {object: pod("serviceAccount: admin, serviceAccountName: web")},
		"a controller without a template has no Pod":    {object: "ReplicationController spec: {replicas: 2}"},
		"an update may keep its account":                {stored: deployment(""), object: deployment("serviceAccountName: default")},
		"an update may not take another listed account": {stored: deployment(""), object: deployment("serviceAccountName: admin"), want: denial("spec.template.spec", "admin")},
	})
}
